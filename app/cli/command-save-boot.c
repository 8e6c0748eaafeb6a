#include <glib/gi18n.h>

#include "cli/cli.h"
#include "io/sl-output.h"
#include "io/sl-system-boot.h"

static char *output;

static gboolean
run (Cli *cli, GError **error)
{
  if (output == NULL)
    return SL_FAIL (error, SL_ERROR_USAGE, _ ("Name the file to write, as in -o today.boot."));
  if (sl_inputs_include (cli->inputs, output))
    return SL_FAIL (error, SL_ERROR_USAGE, _ ("The file would replace the trace. Choose another name."));
  if (!cli_open_any (cli, SL_NO_KINDS, error))
    return FALSE;

  const char *text = sl_store_get_boot_facts (cli->store)->shareable;
  g_autofree char *name = g_filename_display_name (output), *printable = sl_text_printable (name);

  if (text == NULL)
    return SL_FAIL (error, SL_ERROR_ABSENT, _ ("Only a boot of systemd can be saved in this way, and this is %s."),
                    sl_store_get_format (cli->store)->id);
  if (!sl_output_save_text (output, text, error))
    return FALSE;
  cli_print_warnings (cli);
  if (cli->style == CLI_JSON)
    cli_begin_json_object ("output", name);
  cli_print (cli->style == CLI_JSON ? "}\n" : _ ("Saved the boot's times and dependencies as %s\n"), printable);
  return TRUE;
}

const CliCommand cli_save_boot = {
  .name = "save-boot",
  .summary = N_ ("A boot of systemd as one small file, without its commands, environment or log"),
  .examples = N_ ("Without FILE, it saves this computer's boot. As a FILE of any command, boot:0 is that\n"
                  "boot and boot:-1 is the one before it.\n\n"
                  "Examples:\n  spanlight-cli save-boot -o before.boot\n  spanlight-cli compare before.boot boot:0\n"),
  .options =
      (const GOptionEntry[]){
          { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("The file to write"), N_ ("OUT") }, { 0 } },
  .default_path = SL_PRESENT_BOOT,
  .run = run,
};
