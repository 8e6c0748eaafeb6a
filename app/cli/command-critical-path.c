#include "analysis/path/sl-critical-path.h"
#include "cli/cli.h"
#include "text/sl-humanize.h"

static char *key;
static int rank = 1;

/* The JSON has all. */
#define MOST_PRINTED_STEPS 40

static void
print_json (const SlCriticalPath *path)
{
  for (guint i = 0; i < path->steps.len; i++)
    {
      const SlCriticalStep *step = &path->steps.at[i];

      cli_begin_json_row (i, "track", step->track);
      cli_print_json_text ("cause", step->cause->title);
      cli_print_json_cause (step->cause);
      cli_print (", \"start_ns\": %" G_GINT64_FORMAT ", \"duration_ns\": %" G_GINT64_FORMAT, step->start,
                 step->end - step->start);
    }
  cli_end_json_rows (path->steps.len);
}

static int
compare_durations (const void *a, const void *b)
{
  return SL_COMPARE (*(const gint64 *) b, *(const gint64 *) a);
}

/* Steps of this length or less are left out. */
static gint64
find_short (const SlCriticalPath *path)
{
  if (path->steps.len <= MOST_PRINTED_STEPS)
    return 0;

  g_autofree gint64 *durations = g_new (gint64, path->steps.len);

  for (guint i = 0; i < path->steps.len; i++)
    durations[i] = path->steps.at[i].end - path->steps.at[i].start;
  qsort (durations, path->steps.len, sizeof *durations, compare_durations);
  return durations[MOST_PRINTED_STEPS];
}

static void
print_table (const SlCriticalPath *path, CliStyle style)
{
  g_autoptr (CliTable) table = cli_table_new ("rrrll");
  gint64 whole = path->time.to - path->time.from, shortest = find_short (path), left_out_ns = 0;
  guint n_left_out = 0;

  cli_print (_ ("The span starts at %s and takes %s.\n\n"), sl_humanize_instant (path->time.from, 1000).text,
             sl_humanize_duration (whole).text);
  cli_table_add (table, _ ("After"), _ ("Duration"), _ ("Share"), _ ("Track"), _ ("Cause"));
  SL_VEC_FOREACH (step, &path->steps)
    if (step->end - step->start > shortest)
      cli_table_add (table, sl_humanize_duration (step->start - path->time.from).text,
                     sl_humanize_duration (step->end - step->start).text,
                     sl_humanize_share ((double) (step->end - step->start), (double) whole).text, step->track,
                     step->cause->title);
    else
      {
        n_left_out++;
        left_out_ns += step->end - step->start;
      }
  cli_table_print (table, style);
  if (n_left_out > 0)
    cli_print (_ ("\nShorter steps, which --json lists: %s, with %s in all.\n"), sl_humanize_count (n_left_out).text,
               sl_humanize_duration (left_out_ns).text);
}

static gboolean
run (Cli *cli, GError **error)
{
  if (key == NULL || !g_utf8_validate (key, -1, NULL))
    return SL_FAIL (error, SL_ERROR_USAGE, _ ("Name a row of stats, as in --by workload --key checkout."));
  if (rank < 1 || rank > SL_MAX_RANK)
    return SL_FAIL (error, SL_ERROR_USAGE, _ ("--rank takes a number from 1 to %d."), SL_MAX_RANK);
  if (!cli_open_for_explanation (cli, error))
    return FALSE;

  CliBar bar;
  g_autoptr (SlCriticalPath) path =
      sl_critical_path_of_row (cli->store, cli->query, key, (guint) rank, cli_bar_start (&bar, cli), NULL, error);

  cli_bar_finish (&bar, TRUE);
  cli_print_warnings (cli);
  if (path == NULL)
    return FALSE;

  cli_warn_of_undercount (cli, G_MAXUINT);
  if (cli->style == CLI_JSON)
    print_json (path);
  else
    print_table (path, cli->style);
  return TRUE;
}

const CliCommand cli_critical_path = {
  .name = "critical-path",
  .summary = N_ ("What a row's slowest span was waiting for, step by step"),
  .examples = N_ ("Examples:\n"
                  "  spanlight-cli critical-path --by workload --key main.handleItem app.trace\n"
                  "  spanlight-cli critical-path --kind task --key checkout --rank 10 app.trace\n"),
  .options =
      (const GOptionEntry[]){
          { "key", 0, 0, G_OPTION_ARG_FILENAME, &key, N_ ("The row, as stats names it"), N_ ("KEY") },
          { "rank", 0, 0, G_OPTION_ARG_INT, &rank, N_ ("Take the row's Nth slowest span (1)"), "N" },
          { 0 } },
  .selects_spans = TRUE,
  .run = run,
};
