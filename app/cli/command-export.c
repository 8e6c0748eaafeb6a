#include "analysis/export/sl-span-export.h"
#include "cli.h"

/* As text, a segment's spans are up to ten times as large. */
#define EXPORTED_SEGMENT_SIZE ((guint64) 1024 * 1024)

static char *output;

static void
report (Cli *cli, const SlExported *exported)
{
  g_autofree char *name = g_filename_display_name (output);
  g_autofree char *printable = sl_text_printable (name);

  cli_print_warnings (cli);
  if (exported->count == 0)
    cli_explain_no_spans (cli);
  if (cli->style == CLI_JSON)
    {
      cli_begin_json_object ("output", name);
      cli_print (", \"spans\": %" G_GUINT64_FORMAT ", \"incomplete\": %" G_GUINT64_FORMAT "}\n", exported->count,
                 exported->n_incomplete);
    }
  else
    cli_print (_ ("Spans written to %s: %s, of which %s incomplete\n"), printable,
               sl_humanize_count (exported->count).text, sl_humanize_count (exported->n_incomplete).text);
}

static gboolean
run (Cli *cli, GError **error)
{
  SlExported exported;
  CliBar bar;

  if (output == NULL || sl_inputs_include (cli->inputs, output))
    return SL_FAIL (error, SL_ERROR_USAGE, "%s",
                    output == NULL ? _ ("Name the file to write, as in -o spans.csv.")
                                   : _ ("The file would replace the trace. Choose another name."));

  cli->options.tells_tracks_apart = TRUE;
  cli->options.most_segment_size = EXPORTED_SEGMENT_SIZE;

  if (!sl_span_export_check_path (output, error) || !cli_open (cli, sl_query_get_needs (cli->query).kinds, error)
      || !cli_bar_finish (
          &bar, sl_span_export (cli->store, cli->query, output, cli_bar_start (&bar, cli), &exported, NULL, error)))
    return FALSE;
  report (cli, &exported);
  return TRUE;
}

const CliCommand cli_export = {
  .name = "export",
  .summary = N_ ("Every span, as CSV or as Chrome's trace events"),
  .examples = N_ ("Examples:\n"
                  "  spanlight-cli export -o spans.csv app.trace\n"
                  "  spanlight-cli export -o slow.json --filter 'dur>5ms' --from 1s --to 2s app.nettrace\n"),
  .options =
      (const GOptionEntry[]){
          { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("The file: .csv or .json"), N_ ("OUT") }, { 0 } },
  .selects_spans = TRUE,
  .run = run,
};
