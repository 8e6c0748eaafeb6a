/* Reads two sides for compare, and for render. */

#include "analysis/compare/sl-comparison-text.h"
#include "cli.h"

#include <glib/gi18n.h>

static double threshold = 100 * SL_DEFAULT_THRESHOLD;

const GOptionEntry cli_comparison_options[] = {
  { "threshold", 0, 0, G_OPTION_ARG_DOUBLE, &threshold, N_ ("The least change that counts (25)"), N_ ("PERCENT") },
  { 0 },
};

typedef struct
{
  Cli *cli;
  guint side;
  SlSide **sides;
  SlRunRequest request;
  SlRun run;
  GThread *thread; /* that prepares it; or NULL */
} Reading;

typedef SL_VEC (Reading) Readings;

static gboolean
open_for_spans (Cli *cli, GError **error)
{
  cli->options.never_jumps = TRUE;
  return cli_open_any (cli, sl_query_get_needs (cli->query).kinds | SL_RUN_KINDS, error);
}

/* Does what one thread must do alone, and says nothing. What fails here fails again in the run's turn. */
static gpointer
prepare (gpointer data)
{
  Reading *self = data;

  if (open_for_spans (self->cli, NULL) && sl_run_sort_of (self->cli->store) == SL_RUN_OF_BOOT
      && !self->request.wants_spans)
    sl_run_read (&self->run, self->cli->store, &self->request, NULL, NULL, NULL);
  return NULL;
}

/* A server records for one at a time, and a pipe may wait for the one before it. */
static gboolean
can_prepare (const Reading *self)
{
  const char *path = sl_input_get_path (self->cli->inputs->pdata[0]);

  return !cli_has_stack_options () && !g_str_equal (path, "-")
         && g_file_test (path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR);
}

static void
await_preparation (Reading *self)
{
  g_clear_pointer (&self->thread, g_thread_join);
}

static gboolean
open_run (Reading *self, GError **error)
{
  Cli *cli = self->cli;

  if (!cli_has_stack_options ())
    {
      if (!open_for_spans (cli, error)
          || !sl_side_check_format (self->sides[self->side], sl_store_get_format (cli->store), error)
          || (self->side == 1 && !sl_run_sorts_check (self->sides[0]->sort, sl_run_sort_of (cli->store), error)))
        return FALSE;
      if (sl_run_sort_of (cli->store) != SL_RUN_OF_STACKS)
        return TRUE;
    }
  if (cli->query->filter == NULL)
    return cli_open_for_stacks (cli, &self->request.stacks, error);
  return SL_FAIL (error, SL_ERROR_ABSENT, _ ("It is compared by its stacks, and --filter chooses spans."));
}

static gboolean
read_run (Cli *cli, guint side, gpointer data, GError **error)
{
  Reading *self = data;

  if (!open_run (self, error))
    return FALSE;
  if (self->run.format != NULL)
    cli_print_warnings (cli);
  else if (!cli_read_run (cli, &self->request, &self->run, error))
    return FALSE;
  return sl_side_add_run (self->sides[side], &self->run, error);
}

/* Each run is prepared while the one before it is read. Two times of one file share its index instead. */
static gboolean
read_in_turn (const Readings *readings, gboolean is_one_file, GError **error)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  gboolean is_read = TRUE;

  SL_VEC_FOREACH (reading, readings)
    {
      if (is_read && !is_one_file && reading < sl_vec_last (readings) && can_prepare (&reading[1]))
        {
          reading[1].cli->cancellable = cancellable;
          reading[1].thread = g_thread_new ("prepare", prepare, &reading[1]);
        }
      if (!is_read)
        g_cancellable_cancel (cancellable);
      await_preparation (reading);
      is_read = is_read && cli_read_as_side (reading->cli, reading->side, read_run, reading, error);
      sl_run_clear (&reading->run);
      cli_clear (reading->cli);
    }
  return is_read;
}

static gboolean
read_sides (const Cli *cli, SlSide *sides[2], gboolean wants_stacks, GError **error)
{
  g_autoptr (GPtrArray) a = cli_list_runs (cli, 0, error), b = a != NULL ? cli_list_runs (cli, 1, error) : NULL;
  gboolean wants_spans = cli->has_grouping || cli->has_kind || cli->query->name != NULL || cli->query->filter != NULL;
  Readings readings = { 0 };

  if (b == NULL)
    return FALSE;
  for (guint i = 0; i < a->len + b->len; i++)
    {
      Cli *run = i < a->len ? a->pdata[i] : b->pdata[i - a->len];

      *sl_vec_push (&readings) = (Reading){
        run,
        i >= a->len,
        sides,
        { run->query, { .window = cli_get_window (run) }, wants_spans, cli_shows_firmware (), !wants_stacks }
      };
    }

  gboolean is_read = read_in_turn (&readings, cli->inputs->len == 1, error);

  sl_vec_clear (&readings);
  return is_read;
}

SlComparison *
cli_compare_runs (const Cli *cli, gboolean wants_stacks, GError **error)
{
  g_autoptr (SlSide) a = sl_side_new (), b = sl_side_new ();
  SlSide *sides[] = { a, b };

  if (!(threshold >= 0 && threshold <= 1e6))
    return SL_FAIL_NULL (error, SL_ERROR_USAGE, _ ("--threshold takes a percentage, such as 25."));
  if (!read_sides (cli, sides, wants_stacks, error))
    return NULL;

  SlComparison *comparison = sl_comparison_new (sides, threshold / 100, error);
  g_auto (GStrv) caveats = comparison != NULL ? sl_comparison_dup_caveats (comparison) : NULL;

  for (guint i = 0; caveats != NULL && caveats[i] != NULL; i++)
    cli_say (_ ("warning: %s"), caveats[i]);
  return comparison;
}
