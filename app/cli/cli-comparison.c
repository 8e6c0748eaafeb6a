/* Reads two runs for compare, and for render. */

#include "cli.h"

#include <glib/gi18n.h>

static double threshold = 100 * SL_DEFAULT_THRESHOLD;

const GOptionEntry cli_comparison_options[] = {
  { "threshold", 0, 0, G_OPTION_ARG_DOUBLE, &threshold, N_ ("The least change of a mean that counts (25)"),
    N_ ("PERCENT") },
  { 0 },
};

/* Unless the options choose spans, a boot is its path after the firmware. */
static gboolean
read_spans (Cli *cli, SlSide *side, GError **error)
{
  g_autoptr (SlBoot) boot = cli->has_grouping || cli->has_kind || cli->query->name != NULL || cli->query->filter != NULL
                                ? NULL
                                : sl_boot_new (cli->store);
  SlRange window = cli_get_window (cli);

  if (cli_has_stack_options ())
    {
      g_set_error (error, SL_ERROR, SL_ERROR_ABSENT,
                   _ ("It is compared by its spans. --value and the options for stacks are for two profiles."));
      return FALSE;
    }
  if (boot != NULL)
    {
      cli_print_warnings (cli);
      return sl_side_read_boot (
          side, boot,
          (SlRange){ cli_shows_firmware () ? window.from : MAX (window.from, boot->firmware_end), window.to }, error);
    }

  SlStats *stats = cli_compute_stats (cli, error);

  *side = sl_side_new (cli->store, window, stats, NULL);
  return stats != NULL;
}

static gboolean
read_side (Cli clis[2], guint index, gpointer data, GError **error)
{
  SlSide *sides = data;
  Cli *cli = &clis[index];

  if (!cli_open_any (cli, sl_query_get_needs (cli->query).kinds | SL_KIND_BIT (SL_KIND_PATH), error)
      || (index == 1 && !sl_run_sorts_check (sides[0].sort, sl_run_sort_of (cli->store), error)))
    return FALSE;

  if (sl_run_sort_of (cli->store) == SL_RUN_OF_PROFILE && cli->query->filter != NULL)
    g_set_error (error, SL_ERROR, SL_ERROR_ABSENT, _ ("This is a profile, and --filter chooses spans."));
  else if (sl_run_sort_of (cli->store) == SL_RUN_OF_PROFILE)
    sides[index] = sl_side_new (cli->store, SL_RANGE_ALL, NULL, cli_compute_stacks (cli, error));
  else
    read_spans (cli, &sides[index], error);
  g_clear_pointer (&cli->store, sl_store_unref);
  return *error == NULL;
}

SlComparison *
cli_compare_runs (const Cli *cli, GError **error)
{
  Cli clis[2] = { 0 };
  SlSide sides[2] = { 0 };
  SlComparison *comparison = NULL;

  if (!(threshold >= 0 && threshold <= 1e6))
    g_set_error (error, SL_ERROR, SL_ERROR_USAGE, _ ("--threshold takes a percentage, such as 25."));
  else if (cli_read_sides (cli, clis, read_side, sides, error))
    comparison = sl_comparison_new (sides, threshold / 100, error);
  for (guint side = 0; side < 2; side++)
    {
      sl_side_clear (&sides[side]);
      cli_clear (&clis[side]);
    }

  g_auto (GStrv) caveats = comparison != NULL ? sl_comparison_dup_caveats (comparison) : NULL;

  for (guint i = 0; caveats != NULL && caveats[i] != NULL; i++)
    cli_say (_ ("warning: %s"), caveats[i]);
  return comparison;
}
