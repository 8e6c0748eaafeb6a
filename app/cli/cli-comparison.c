/* Reads two sides for compare, and for render. */

#include "analysis/compare/sl-comparison-text.h"
#include "cli.h"

#include <glib/gi18n.h>

static double threshold = 100 * SL_DEFAULT_THRESHOLD;

const GOptionEntry cli_comparison_options[] = {
  { "threshold", 0, 0, G_OPTION_ARG_DOUBLE, &threshold, N_ ("The least change that counts (25)"), N_ ("PERCENT") },
  { 0 },
};

static gboolean
open_run (Cli *cli, SlSide *const sides[2], guint side, SlRunRequest *request, GError **error)
{
  if (!cli_has_stack_options ())
    {
      cli->options.never_jumps = TRUE;
      if (!cli_open_any (cli, sl_query_get_needs (cli->query).kinds | SL_RUN_KINDS, error)
          || !sl_side_check_format (sides[side], sl_store_get_format (cli->store), error)
          || (side == 1 && !sl_run_sorts_check (sides[0]->sort, sl_run_sort_of (cli->store), error)))
        return FALSE;
      if (sl_run_sort_of (cli->store) != SL_RUN_OF_STACKS)
        return TRUE;
    }
  if (cli->query->filter == NULL)
    return cli_open_for_stacks (cli, &request->stacks, error);
  return SL_FAIL (error, SL_ERROR_ABSENT, _ ("It is compared by its stacks, and --filter chooses spans."));
}

static gboolean
read_run (Cli *cli, guint side, gpointer data, GError **error)
{
  SlSide **sides = data;
  SlRunRequest request = { cli->query,
                           { .window = cli_get_window (cli) },
                           cli->has_grouping || cli->has_kind || cli->query->name != NULL || cli->query->filter != NULL,
                           cli_shows_firmware () };
  g_auto (SlRun) run = { 0 };

  return open_run (cli, sides, side, &request, error) && cli_read_run (cli, &request, &run, error)
         && sl_side_add_run (sides[side], &run, error);
}

SlComparison *
cli_compare_runs (const Cli *cli, GError **error)
{
  g_autoptr (SlSide) a = sl_side_new (), b = sl_side_new ();
  SlSide *sides[] = { a, b };

  if (!(threshold >= 0 && threshold <= 1e6))
    return SL_FAIL_NULL (error, SL_ERROR_USAGE, _ ("--threshold takes a percentage, such as 25."));
  for (guint side = 0; side < 2; side++)
    if (!cli_read_side (cli, side, CLI_ALL_RUNS, read_run, sides, error))
      return NULL;

  SlComparison *comparison = sl_comparison_new (sides, threshold / 100, error);
  g_auto (GStrv) caveats = comparison != NULL ? sl_comparison_dup_caveats (comparison) : NULL;

  for (guint i = 0; caveats != NULL && caveats[i] != NULL; i++)
    cli_say (_ ("warning: %s"), caveats[i]);
  return comparison;
}
