#include "analysis/query/sl-longest.h"
#include "cli.h"
#include "text/sl-humanize.h"

#define MAX_LIMIT 1000000

static int limit = 20;

static void
print_json (const SlSpanList *spans)
{
  for (guint i = 0; i < spans->longest.len; i++)
    {
      const SlListedSpan *span = &spans->longest.at[i];

      cli_begin_json_row (i, "name", span->name);
      cli_print_json_text ("track", span->track);
      cli_print_json_text ("workload", span->workload);
      cli_print (", \"start_ns\": %" G_GINT64_FORMAT ", \"duration_ns\": %" G_GINT64_FORMAT, span->place.start,
                 sl_listed_span_duration (span));
      if (span->callsite->traits & SL_CALLSITE_INFERRED)
        cli_print (", \"inferred\": true");
      if (span->busy_ns >= 0)
        cli_print (", \"busy_ns\": %" G_GINT64_FORMAT ", \"idle_ns\": %" G_GINT64_FORMAT, span->busy_ns,
                   sl_listed_span_duration (span) - span->busy_ns);
    }
  cli_end_json_rows (spans->longest.len);
}

static void
print_table (const SlSpanList *spans, CliStyle style)
{
  gboolean tells_busy = spans->longest.len > 0 && spans->longest.at[0].busy_ns >= 0;
  g_autoptr (CliTable) table = cli_table_new (tells_busy ? "rrlllr" : "rrlll");

  cli_table_add (table, _ ("Duration"), _ ("Start"), _ ("Name"), _ ("Workload"), _ ("Track"),
                 tells_busy ? _ ("≈ Busy") : NULL);
  for (guint i = 0; i < spans->longest.len; i++)
    {
      const SlListedSpan *span = &spans->longest.at[i];
      cli_table_add (table, sl_humanize_duration (sl_listed_span_duration (span)).text,
                     sl_humanize_instant (span->place.start, 1000).text, sl_key_or_none (span->name),
                     sl_key_or_none (span->workload), span->track,
                     tells_busy ? sl_humanize_duration (span->busy_ns).text : NULL);
    }
  cli_table_print (table, style);
}

static gboolean
run (Cli *cli, GError **error)
{
  if (limit < 1 || limit > MAX_LIMIT)
    return SL_FAIL (error, SL_ERROR_USAGE, _ ("--limit takes a number from 1 to %d."), MAX_LIMIT);

  g_autoptr (SlReducer) reducer = sl_longest_reducer_new (cli->query, NULL, (guint) limit);

  cli->options.tells_tracks_apart = TRUE;
  if (!cli_open (cli, sl_query_get_needs (cli->query).kinds, error) || !cli_reduce (cli, &reducer, 1, error))
    return FALSE;

  if (sl_longest_reducer_count_incomplete (reducer) > 0)
    cli_say (_ ("note: Incomplete spans, which have no duration and are not listed: %s."),
             sl_humanize_count (sl_longest_reducer_count_incomplete (reducer)).text);
  if (cli->style == CLI_JSON)
    print_json (sl_longest_reducer_peek (reducer));
  else
    print_table (sl_longest_reducer_peek (reducer), cli->style);
  return TRUE;
}

const CliCommand cli_spans = {
  .name = "spans",
  .summary = N_ ("The longest spans, with their tracks and times"),
  .examples = N_ ("Examples:\n"
                  "  spanlight-cli spans --by workload app.trace    whole requests only\n"
                  "  spanlight-cli spans --name storage.read --limit 5 app.trace\n"),
  .options = (const GOptionEntry[]){ { "limit", 0, 0, G_OPTION_ARG_INT, &limit, N_ ("How many (20)"), "N" }, { 0 } },
  .selects_spans = TRUE,
  .run = run,
};
