#include "cli.h"
#include "store/sl-slice.h"
#include "text/sl-humanize.h"

static char *output;

static gboolean
run (Cli *cli, GError **error)
{
  SlSlice slice;

  if (output == NULL)
    return SL_FAIL (error, SL_ERROR_USAGE, _ ("Name the trace to write, as in -o part.nettrace."));
  if (!cli_open (cli, SL_NO_KINDS, error)
      || !sl_slice_write (cli->store, cli->inputs, cli->query->starts, output, &slice, NULL, error))
    return FALSE;

  g_autofree char *name = g_filename_display_name (output);
  g_autofree char *printable = sl_text_printable (name);

  cli_print_warnings (cli);
  if (slice.leaves_symbols)
    cli_say (_ ("note: %s"), sl_slice_get_symbols_remark ());
  if (cli->style == CLI_JSON)
    {
      cli_begin_json_object ("output", name);
      cli_print (", \"segments\": %u, \"from_ns\": %" G_GINT64_FORMAT ", \"to_ns\": %" G_GINT64_FORMAT
                 ", \"leaves_symbols\": %s}\n",
                 slice.n_units, slice.time.from, slice.time.to, slice.leaves_symbols ? "true" : "false");
    }
  else
    cli_print (_ ("Wrote %s of %s segments, from %s to %s, to %s\n"), sl_humanize_count (slice.n_units).text,
               sl_humanize_count (slice.n_all_units).text, sl_humanize_instant (slice.time.from, 1000).text,
               sl_humanize_instant (slice.time.to, 1000).text, printable);
  return TRUE;
}

const CliCommand cli_slice = {
  .name = "slice",
  .summary = N_ ("A smaller trace of the whole segments that a time touches"),
  .examples = N_ ("Example:\n  spanlight-cli slice -o stall.nettrace --from 81s --to 83s app.nettrace\n"),
  .options =
      (const GOptionEntry[]){
          { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("The trace to write"), N_ ("OUT") }, { 0 } },
  .run = run,
};
