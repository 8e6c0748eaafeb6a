#include "analysis/sl-comparison-table.h"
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
  if (comparison->sort == SL_RUN_OF_PROFILE)
    cli_print_json_top_row (comparison->sides[side].stacks, row->sides[side]);
  else
    cli_print_json_stats_row (comparison->sides[side].stats, row->sides[side]);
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
      cli_begin_json_row ((guint) (row - comparison->rows.at), "key", row->key);
      cli_print (", \"verdict\": \"%s\"", sl_verdict_get_id (row->verdict));
      print_json_real ("ratio", row->change.ratio);
      print_json_real ("ratio_low", row->change.low);
      print_json_real ("ratio_high", row->change.high);
      print_json_side (comparison, row, 0);
      print_json_side (comparison, row, 1);
    }
  cli_end_json_rows (comparison->rows.len);
}

static void
print_table (const SlComparison *comparison, CliStyle style)
{
  SlTable table = sl_comparison_get_table (comparison);
  g_autofree char *legend = sl_comparison_dup_legend (comparison);

  cli_print_table (&table, style);
  cli_print ("\n%s\n", legend);
}

static gboolean
run (Cli *cli, GError **error)
{
  g_autoptr (SlComparison) comparison = cli_compare_runs (cli, error);

  if (comparison == NULL)
    return FALSE;
  if (cli->style == CLI_JSON)
    print_json (comparison);
  else
    print_table (comparison, cli->style);
  cli->has_regression = fails_on_regression && comparison->rows.at[0].verdict == SL_SLOWER;
  return TRUE;
}

const CliCommand cli_compare = {
  .name = "compare",
  .summary = N_ ("What became slower from run A to run B"),
  .examples = N_ ("Examples:\n"
                  "  spanlight-cli compare --by workload --fail-on-regression old.trace new.trace\n"
                  "  spanlight-cli compare --by workload --to-a 10s --from-b 50s app.trace\n"
                  "  spanlight-cli compare old-boot.txt new-boot.txt\n"),
  .options =
      (const GOptionEntry[]){
          { "fail-on-regression", 0, 0, G_OPTION_ARG_NONE, &fails_on_regression,
            N_ ("Exit with status 3 if any row is slower"), NULL },
          { 0 },
      },
  .selects_spans = TRUE,
  .sums_stacks = TRUE,
  .has_sides = TRUE,
  .compares = TRUE,
  .run = run,
};
