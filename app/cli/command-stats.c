#include "analysis/stats/sl-requirement.h"
#include "cli.h"
#include "text/sl-humanize.h"

static char **required;

static void
print_json (const SlStats *stats)
{
  for (guint i = 0; i < stats->rows->len; i++)
    {
      cli_separate_json_rows (i);
      cli_print_json_stats_row (stats, stats->rows->pdata[i]);
    }
  cli_end_json_rows (stats->rows->len);
}

static void
add_row (CliTable *table, const SlStatsRow *row, guint n_levels, gboolean tells_busy, gboolean has_failed)
{
  const SlDurations *durations = &row->durations;
  const gint64 times[] = {
    sl_sum_get (durations->total),
    sl_sum_get (row->self),
    sl_durations_mean (durations),
    sl_durations_percentile (durations, 50),
    sl_durations_percentile (durations, 90),
    sl_durations_percentile (durations, 99),
    durations->max,
  };

  for (guint level = 0; level < n_levels; level++)
    cli_table_add (table, sl_key_or_none (row->keys[level]));
  cli_table_add (table, sl_humanize_count (durations->count).text);
  for (gsize i = 0; i < G_N_ELEMENTS (times); i++)
    cli_table_add (table, durations->count > 0 ? sl_humanize_duration (times[i]).text : "–");
  cli_table_add (table, row->incomplete > 0 ? sl_humanize_count (row->incomplete).text : "–");
  if (tells_busy)
    cli_table_add (table, row->tells_busy ? sl_humanize_duration (sl_sum_get (row->busy)).text : "–");
  if (has_failed)
    cli_table_add (table, row->failed > 0 ? sl_humanize_count (row->failed).text : "–");
}

static void
print_table (const SlStats *stats, CliStyle style)
{
  gboolean tells_busy = sl_stats_tell_busy (stats), has_failed = sl_stats_count_failed (stats) > 0;
  guint n_levels = stats->query->by[1] != SL_BY_NOTHING ? 2 : 1;
  g_autofree char *alignments =
      g_strconcat (n_levels == 2 ? "ll" : "l", "rrrrrrrrr", tells_busy ? "r" : "", has_failed ? "r" : "", NULL);
  g_autoptr (CliTable) table = cli_table_new (alignments);
  gboolean are_exact = TRUE;

  for (guint level = 0; level < n_levels; level++)
    cli_table_add (table, sl_query_get_level_title (stats->query, level));
  cli_table_add (table, _ ("Count"), _ ("Total"), _ ("Self"), _ ("Mean"), "p50", "p90", "p99", _ ("Max"),
                 _ ("Incomplete"), tells_busy ? _ ("≈ Busy") : NULL);
  if (has_failed)
    cli_table_add (table, _ ("Failed"));
  for (guint i = 0; i < stats->rows->len; i++)
    {
      const SlStatsRow *row = stats->rows->pdata[i];
      add_row (table, row, n_levels, tells_busy, has_failed);
      are_exact &= sl_durations_are_exact (&row->durations);
    }
  cli_table_print (table, style);
  if (!are_exact)
    cli_print (_ ("\nPercentiles of more than %d spans are within 1%%. %s\n"), SL_DURATIONS_EXACT,
               tells_busy ? _ ("Busy times are as exact as the program recorded them.") : _ ("All else is exact."));
}

static GPtrArray *
parse_requirements (GError **error)
{
  g_autoptr (GPtrArray) requirements = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_requirement_free);

  for (guint i = 0; required != NULL && required[i] != NULL; i++)
    {
      SlRequirement *requirement = sl_requirement_parse (required[i], error);

      if (requirement == NULL)
        return NULL;
      g_ptr_array_add (requirements, requirement);
    }
  return g_steal_pointer (&requirements);
}

static gboolean
run (Cli *cli, GError **error)
{
  g_autoptr (GPtrArray) requirements = parse_requirements (error), faults = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (SlStats) stats = requirements != NULL ? cli_compute_stats (cli, error) : NULL;

  if (stats == NULL)
    return FALSE;
  if (cli->style == CLI_JSON)
    print_json (stats);
  else
    print_table (stats, cli->style);
  for (guint i = 0; i < requirements->len; i++)
    sl_requirement_check (requirements->pdata[i], stats, faults);
  for (guint i = 0; i < faults->len; i++)
    cli_say ("%s", (const char *) faults->pdata[i]);
  cli->has_regression = faults->len > 0;
  return TRUE;
}

const CliCommand cli_stats = {
  .name = "stats",
  .summary = N_ ("Counts, totals and percentiles of spans, by name or workload"),
  .examples = N_ ("Examples:\n"
                  "  spanlight-cli stats --by workload app.trace\n"
                  "  spanlight-cli stats --by workload,name app.trace\n"
                  "  spanlight-cli stats --by workload --name storage.read app.trace\n"
                  "  spanlight-cli stats --kind wait --from 1s --to 2s app.trace\n"
                  "  spanlight-cli stats --by workload --require 'checkout: p99<50ms' app.trace\n"),
  .options =
      (const GOptionEntry[]){
          { "require", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &required,
            N_ ("Exit with status 3 unless this holds, as in 'KEY: p99<50ms' or 'incomplete<1'; may be repeated"),
            N_ ("BUDGET") },
          { 0 },
      },
  .selects_spans = TRUE,
  .run = run,
};
