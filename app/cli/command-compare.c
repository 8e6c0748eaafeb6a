#include "analysis/compare/sl-comparison-table.h"
#include "analysis/compare/sl-comparison-text.h"
#include "cli.h"

#include <glib/gi18n.h>

static gboolean fails_on_regression;

static void
print_json_side (const SlComparison *comparison, const SlComparedRow *row, guint side)
{
  cli_print (", \"%s\": ", side == 0 ? "a" : "b");
  if (row->sides[side] == NULL)
    {
      cli_print ("null");
      return;
    }
  if (sl_comparison_has_stats (comparison))
    cli_print_json_stats_row (comparison->sides[side]->stats, row->sides[side]);
  else
    cli_print_json_top_row (comparison->stacks[side], row->sides[side]);
  if (sl_comparison_has_several_runs (comparison))
    cli_print (", \"runs\": %u", comparison->sides[side]->n_runs);
  cli_print ("}");
}

static void
print_json_real (const char *name, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (value > 0 && value <= G_MAXDOUBLE)
    cli_print (", \"%s\": %s", name, g_ascii_formatd (digits, sizeof digits, "%.6g", value));
}

static void
print_json (const SlComparison *comparison)
{
  SL_VEC_FOREACH (row, &comparison->rows)
    {
      const SlJudgement *judgement = &row->judgement;

      cli_begin_json_row ((guint) (row - comparison->rows.at), "key", row->key);
      cli_print (", \"verdict\": \"%s\"", sl_verdict_get_id (judgement->verdict));
      if (sl_verdict_is_change (judgement->verdict))
        cli_print (", \"reason\": \"%s\"", sl_reason_get_id (judgement->reason));
      if (row->other_key != NULL)
        cli_print_json_text ("may_be", row->other_key);
      print_json_real ("ratio", judgement->change.ratio);
      print_json_real ("ratio_low", judgement->change.low);
      print_json_real ("ratio_high", judgement->change.high);
      print_json_side (comparison, row, 0);
      print_json_side (comparison, row, 1);
    }
  cli_end_json_rows (comparison->rows.len);
}

static void
print_reasons (const SlComparison *comparison)
{
  const char *gap = "\n";

  SL_VEC_FOREACH (row, &comparison->rows)
    if (row->judgement.reason != SL_FOR_NOTHING)
      {
        g_autofree char *key = sl_text_printable (sl_key_or_none (row->key));
        g_autofree char *reason = sl_comparison_dup_reason (comparison, row);

        cli_print ("%s%s: %s. %s\n", gap, key, sl_verdict_get_title (row->judgement.verdict), reason);
        gap = "";
      }
}

static void
print_table (const SlComparison *comparison, const char *headline)
{
  SlTable table = sl_comparison_get_table (comparison);
  g_autofree char *legend = sl_comparison_dup_legend (comparison);

  cli_print ("%s\n\n", headline);
  cli_print_table (&table, CLI_TABLE);
  if (comparison->sort == SL_RUN_OF_SPANS)
    print_reasons (comparison);
  cli_print ("\n%s\n", legend);
}

static gboolean
run (Cli *cli, GError **error)
{
  g_autoptr (SlComparison) comparison = cli_compare_runs (cli, cli->style == CLI_MARKDOWN, error);

  if (comparison == NULL)
    return FALSE;

  g_autofree char *headline = sl_comparison_dup_headline (comparison);

  if (cli->style == CLI_JSON)
    print_json (comparison);
  else if (cli->style == CLI_TABLE)
    print_table (comparison, headline);
  else if (!cli_print_report (cli, comparison, error))
    return FALSE;
  /* JSON has only the rows. */
  if (cli->style == CLI_JSON && comparison->sort != SL_RUN_OF_SPANS)
    cli_say (_ ("note: %s"), headline);
  cli->has_regression = fails_on_regression && sl_comparison_has_regression (comparison);
  return !fails_on_regression || sl_comparison_check_judged (comparison, error);
}

const CliCommand cli_compare = {
  .name = "compare",
  .summary = N_ ("What became slower from A to B, each a file or a folder of runs"),
  .examples = N_ ("Examples:\n"
                  "  spanlight-cli compare --by workload --fail-on-regression old.trace new.trace\n"
                  "  spanlight-cli compare --by workload --to-a 10s --from-b 50s app.trace\n"
                  "  spanlight-cli compare --by workload --markdown old-runs/ new-runs/ >report.md\n"
                  "  spanlight-cli compare --value lock old.trace new.trace\n"
                  "  spanlight-cli compare old-boot.txt new-boot.txt\n"),
  .options =
      (const GOptionEntry[]){
          { "fail-on-regression", 0, 0, G_OPTION_ARG_NONE, &fails_on_regression,
            N_ ("Exit with status 3 if anything is slower, and with 1 if nothing can be judged"), NULL },
          { 0 },
      },
  .selects_spans = TRUE,
  .sums_stacks = TRUE,
  .has_sides = TRUE,
  .compares = TRUE,
  .run = run,
};
