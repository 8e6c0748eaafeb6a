#include "analysis/sl-top.h"
#include "cli.h"
#include "model/sl-figures.h"

#define LABEL_PREFIX "label:"

static char *value;
static char *by;

static void
print_json (const GArray *rows)
{
  for (guint i = 0; i < rows->len; i++)
    {
      const SlTopRow *row = &g_array_index (rows, SlTopRow, i);

      cli_begin_json_row (i, "key", row->key);
      cli_print ("%s, \"self\": %" G_GUINT64_FORMAT ", \"total\": %" G_GUINT64_FORMAT,
                 row->is_rest ? ", \"rest\": true" : "", row->self, row->total);
    }
  cli_end_json_rows (rows->len);
}

static void
print_table (const GArray *rows, const char *title, guint64 n_samples, CliStyle style)
{
  const char *const titles[] = { _ ("Self"), _ ("Share"), _ ("Total"), _ ("Share"), title };
  g_autoptr (CliTable) table = cli_table_new ("rrrrl");

  for (gsize i = 0; i < G_N_ELEMENTS (titles); i++)
    cli_table_add (table, titles[i]);
  for (guint i = 0; i < rows->len; i++)
    {
      const SlTopRow *row = &g_array_index (rows, SlTopRow, i);

      cli_table_add (table, sl_figure_count (row->self).text);
      cli_table_add (table, sl_figure_share ((double) row->self, (double) n_samples).text);
      cli_table_add (table, sl_figure_count (row->total).text);
      cli_table_add (table, sl_figure_share ((double) row->total, (double) n_samples).text);
      cli_table_add (table, sl_key_or_none (row->key));
    }
  cli_table_print (table, style);
}

static void
explain (const SlFormat *format, const SlTopTally *tally, guint n_rows)
{
  if (n_rows > SL_STATS_MAX_KEYS)
    cli_warn_of_rest ();
  if (tally->n_samples == 0)
    cli_say (_ ("note: There are no samples here. %s"), _ (format->sample_hint));
  else
    cli_say (_ ("note: These are %s samples, and so an estimate. %s"), sl_figure_count (tally->n_samples).text,
             _ (format->sample_meaning));
  if (tally->n_without_stack > 0)
    cli_say (_ ("note: Samples without a stack, which are in no row: %s."),
             sl_figure_count (tally->n_without_stack).text);
  if (tally->n_unnamed > 0)
    cli_say (_ ("note: Samples at an address without a symbol: %s. A trace that was cut off or sliced lacks the "
                "symbols from its end."),
             sl_figure_count (tally->n_unnamed).text);
}

static gboolean
run (Cli *cli, GError **error)
{
  const char *label = by != NULL && g_str_has_prefix (by, LABEL_PREFIX) && !g_str_equal (by, LABEL_PREFIX)
                          ? by + strlen (LABEL_PREFIX)
                          : NULL;

  if (by != NULL && ((label == NULL && !g_str_equal (by, "function")) || !g_utf8_validate (by, -1, NULL)))
    {
      g_set_error (error, SL_ERROR, SL_ERROR_USAGE, _ ("--by takes function or label:KEY."));
      return FALSE;
    }
  if (!cli_open (cli, CLI_FEWEST_KINDS, error))
    return FALSE;

  const SlFormat *format = sl_store_get_format (cli->store);
  g_autoptr (SlFold) fold = sl_top_fold_new (cli->store, cli->query->starts, label);
  SlTopTally tally;

  if (format->sample_meaning == NULL)
    g_set_error (
        error, SL_ERROR, SL_ERROR_ABSENT,
        _ ("top is for traces with samples, and this is %s. Use info, stats, spans, hist, events, folded or render."),
        format->id);
  else if (value != NULL && !g_str_equal (value, "samples"))
    g_set_error (error, SL_ERROR, SL_ERROR_ABSENT, _ ("This trace has no value “%s”. Its values are: samples."), value);
  if (*error != NULL || !cli_read (cli, NULL, 0, error) || !cli_fold (cli, &fold, 1, error))
    return FALSE;

  g_autoptr (GArray) rows = sl_top_fold_dup (fold, &tally);

  explain (format, &tally, rows->len);
  if (cli->style == CLI_JSON)
    print_json (rows);
  else
    print_table (rows, label != NULL ? label : _ ("Function"), tally.n_samples, cli->style);
  return TRUE;
}

const CliCommand cli_top = {
  .name = "top",
  .summary = N_ ("The functions in which samples fell"),
  .examples = N_ ("Examples:\n"
                  "  spanlight-cli top app.nettrace\n"
                  "  spanlight-cli top --from 1.5s --to 2s --by label:workload app.nettrace\n"),
  .options =
      (const GOptionEntry[]){
          { "value", 0, 0, G_OPTION_ARG_STRING, &value, N_ ("What to add up: samples (default)"), N_ ("VALUE") },
          { "by", 0, 0, G_OPTION_ARG_FILENAME, &by, N_ ("Group by function (default) or label:KEY"), N_ ("KEY") },
          { 0 },
      },
  .run = run,
};
