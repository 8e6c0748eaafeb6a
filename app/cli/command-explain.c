
#include "cli.h"

#include <glib/gi18n.h>

static char *key;

/* Reading */

static gboolean
check_size (SlSetSize size, const char *absence, GError **error)
{
  if (size.is_sampled)
    cli_say (_ ("note: The row has more than %s spans. All figures are estimates from a sample."),
             sl_humanize_count (SL_MAX_MEMBERS).text);
  if (size.n_members == 0)
    g_set_error_literal (error, SL_ERROR, SL_ERROR_ABSENT, absence);
  return size.n_members > 0;
}

/* The filter chooses among the row's spans, and does not change the row. Moves what it finds to @attributions. */
static gboolean
explain (Cli *cli, SlExplainMode mode, SlFilter *filter, SlAttribution *attributions, GError **error)
{
  if (!cli_open_for_explanation (cli, error))
    return FALSE;

  g_autoptr (SlQuery) rows = sl_query_copy (cli->query);
  g_auto (SlExplanation) row = { cli->store, rows, key, SL_NO_BRUSH, mode, .filter = filter };
  g_autofree char *absence = g_strdup_printf (
      _ ("No complete span has the key “%s”. The command stats, with the same --by, lists the keys."), key);
  CliBar bar;

  sl_query_set_filter (rows, NULL);
  if (!cli_bar_finish (&bar,
                       sl_explanations_select ((SlExplanation *[]){ &row }, 1, cli_bar_start (&bar, cli), NULL, error)))
    return FALSE;
  cli_print_warnings (cli);
  if (!check_size (row.row, absence, error)
      || (filter != NULL && !check_size (row.chosen, _ ("No complete span of that row matches the filter."), error))
      || !cli_bar_finish (&bar, sl_explanation_attribute (&row, cli_bar_start (&bar, cli), NULL, error)))
    return FALSE;
  cli_warn_of_undercount (cli, G_MAXUINT);
  memcpy (attributions, row.attributions, (mode == SL_EXPLAIN_TAIL ? 2 : 1) * sizeof *attributions);
  memset (row.attributions, 0, sizeof row.attributions);
  return TRUE;
}

static gboolean
read_run (Cli *cli, guint side, gpointer attributions, GError **error)
{
  return explain (cli, SL_EXPLAIN_CHOSEN, side == 1 ? cli->query->filter : NULL, (SlAttribution *) attributions + side,
                  error);
}

static gboolean
read_sides (const Cli *cli, SlAttribution *attributions, GError **error)
{
  for (guint i = 0; i < cli->inputs->len; i++)
    if (sl_input_is_folder (cli->inputs->pdata[i]))
      return SL_FAIL (error, SL_ERROR_USAGE,
                      _ ("explain takes one run on each side. For folders of runs, use compare --markdown."));
  return cli_read_side (cli, 0, 0, read_run, attributions, error)
         && cli_read_side (cli, 1, 0, read_run, attributions, error);
}

/* Printing */

static void
print_json_means (const char *name, const GArray *rows, gboolean has_causes)
{
  cli_print (",\n\"%s\": ", name);
  for (guint i = 0; i < rows->len; i++)
    {
      const SlBreakdownRow *row = &g_array_index (rows, SlBreakdownRow, i);

      cli_begin_json_row (i, "key", row->key);
      if (has_causes)
        cli_print_json_cause (row->cause);
      cli_print (", \"a_ns\": %" G_GINT64_FORMAT ", \"b_ns\": %" G_GINT64_FORMAT, row->ns[0], row->ns[1]);
    }
  cli_print ("%s]", rows->len > 0 ? "}\n" : "[");
}

static void
print_json (const SlAttribution sides[2], const SlBreakdown *breakdown)
{
  char digits[2][G_ASCII_DTOSTR_BUF_SIZE];

  for (guint side = 0; side < 2; side++)
    cli_print ("%s: {\"count\": %" G_GUINT64_FORMAT ", \"mean_ns\": %" G_GINT64_FORMAT "%s}",
               side == 0 ? "{\"a\"" : ",\n\"b\"", sides[side].count, breakdown->mean_ns[side],
               sides[side].is_sampled ? ", \"estimate\": true" : "");
  print_json_means ("by_cause", breakdown->by_cause, TRUE);
  print_json_means ("by_name", breakdown->by_name, FALSE);
  print_json_means ("by_state", breakdown->by_state, FALSE);
  cli_print (",\n\"apart\": ");
  for (guint i = 0; i < breakdown->apart->len; i++)
    {
      const SlFeature *feature = &g_array_index (breakdown->apart, SlFeature, i);

      cli_begin_json_row (i, "key", feature->key);
      cli_print (", \"a_share\": %s, \"b_share\": %s",
                 g_ascii_formatd (digits[0], sizeof digits[0], "%.6g", feature->shares[0]),
                 g_ascii_formatd (digits[1], sizeof digits[1], "%.6g", feature->shares[1]));
    }
  cli_print ("%s]}\n", breakdown->apart->len > 0 ? "}\n" : "[");
}

static void
print_tables (const Cli *cli, const SlAttribution attributions[2], const SlBreakdown *breakdown)
{
  const char *const sides[] = { cli_has_sides (cli) ? "A" : _ ("Typical"), cli_has_sides (cli) ? "B"
                                                                           : cli->query->filter != NULL
                                                                               ? _ ("Matching")
                                                                               : _ ("Slowest") };

  cli_print (cli_has_sides (cli)          ? _ ("Spans: %s in A, %s in B.\n")
             : cli->query->filter != NULL ? _ ("Spans: %s from p40 to p60, %s that match.\n")
                                          : _ ("Spans: %s from p40 to p60, %s in the slowest 1%%.\n"),
             sl_humanize_count (attributions[0].count).text, sl_humanize_count (attributions[1].count).text);
  cli_print_breakdown (breakdown, sides, G_MAXUINT, cli->style);
  if (breakdown->apart->len == 0)
    cli_print (_ ("\nNo log, label or field sets them apart.\n"));
}

static gboolean
run (Cli *cli, GError **error)
{
  g_auto (SlExplanation) self = { 0 };

  if (key == NULL || !g_utf8_validate (key, -1, NULL))
    return SL_FAIL (error, SL_ERROR_USAGE, _ ("Name a row of stats, as in --by workload --key checkout."));
  if (!(cli_has_sides (cli) ? read_sides (cli, self.attributions, error)
                            : explain (cli, SL_EXPLAIN_TAIL, cli->query->filter, self.attributions, error)))
    return FALSE;

  g_auto (SlBreakdown) breakdown = sl_breakdown_new (self.attributions);

  if (self.attributions[0].has_more_features || self.attributions[1].has_more_features)
    cli_say (_ ("note: There are more than %s different logs, labels and fields. Those that first appear later were "
                "not compared."),
             sl_humanize_count (SL_MAX_FEATURES).text);
  if (cli->style == CLI_JSON)
    print_json (self.attributions, &breakdown);
  else
    print_tables (cli, self.attributions, &breakdown);
  return TRUE;
}

const CliCommand cli_explain = {
  .name = "explain",
  .summary = N_ ("Where the extra time of a row's slowest spans went, or of its spans in a second run"),
  .examples = N_ ("Examples:\n"
                  "  spanlight-cli explain --by workload --key checkout app.trace\n"
                  "  spanlight-cli explain --by workload --key checkout old.trace new.trace\n"),
  .options =
      (const GOptionEntry[]){
          { "key", 0, 0, G_OPTION_ARG_FILENAME, &key, N_ ("The row, as stats names it"), N_ ("KEY") }, { 0 } },
  .selects_spans = TRUE,
  .has_sides = TRUE,
  .run = run,
};
