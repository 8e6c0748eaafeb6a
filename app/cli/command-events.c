#include "analysis/sl-event-counts.h"
#include "cli.h"
#include "model/sl-figures.h"

static gboolean wants_count;

static void
print_json (const GArray *rows)
{
  for (guint i = 0; i < rows->len; i++)
    {
      const SlEventCount *row = &g_array_index (rows, SlEventCount, i);
      cli_begin_json_row (i, "key", row->key);
      cli_print ("%s, \"count\": %" G_GUINT64_FORMAT, row->is_rest ? ", \"rest\": true" : "", row->count);
    }
  cli_end_json_rows (rows->len);
}

static void
print_table (const GArray *rows, CliStyle style)
{
  g_autoptr (CliTable) table = cli_table_new ("lr");

  cli_table_add (table, _ ("Callsite"));
  cli_table_add (table, _ ("Count"));
  for (guint i = 0; i < rows->len; i++)
    {
      cli_table_add (table, g_array_index (rows, SlEventCount, i).key);
      cli_table_add (table, sl_figure_count (g_array_index (rows, SlEventCount, i).count).text);
    }
  cli_table_print (table, style);
}

static gboolean
run (Cli *cli, GError **error)
{
  if (!wants_count)
    {
      g_set_error (error, SL_ERROR, SL_ERROR_USAGE, _ ("events needs --count."));
      return FALSE;
    }
  /* No spans are wanted, and these are the fewest. */
  if (!cli_open (cli, SL_KIND_BIT (SL_KIND_GC), error))
    return FALSE;

  g_autoptr (SlFold) fold = sl_event_counts_fold_new (cli->store, cli->query->starts);
  if (!cli_fold (cli, &fold, 1, error))
    return FALSE;

  g_autoptr (GArray) rows = sl_event_counts_fold_dup (fold);
  if (cli->style == CLI_JSON)
    print_json (rows);
  else
    print_table (rows, cli->style);
  return TRUE;
}

const CliCommand cli_events = {
  .name = "events",
  .summary = N_ ("With --count, how many events each callsite has"),
  .examples = N_ ("Example:\n  spanlight-cli events --count app.trace\n"),
  .options =
      (const GOptionEntry[]){
          { "count", 0, 0, G_OPTION_ARG_NONE, &wants_count, N_ ("Count the events of each callsite"), NULL }, { 0 } },
  .run = run,
};
