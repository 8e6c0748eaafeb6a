#include "analysis/stacks/sl-stack-notes.h"
#include "cli.h"

#include <glib/gi18n.h>

static gboolean
run (Cli *cli, GError **error)
{
  cli->has_whole_boot = TRUE;

  g_autoptr (SlStacks) stacks = cli_compute_stacks (cli, error);
  g_autoptr (CliTable) table = cli_table_new ("lr");
  guint n_rows = 0;

  if (stacks == NULL)
    return FALSE;
  cli_table_add (table, _ ("Stack"), _ ("Self"));
  SL_VEC_FOREACH (weight, &stacks->weights)
    {
      g_autofree char *key = sl_stacks_dup_key (stacks, weight);

      if (cli->style == CLI_JSON)
        {
          cli_begin_json_row (n_rows++, "key", key);
          cli_print (", \"self\": %s", sl_value_format_plain (stacks->value, weight->amount.value).text);
          if (stacks->block_rate != 0)
            cli_print (", \"raw_self\": %" G_GINT64_FORMAT, weight->amount.basis);
        }
      else if (cli->style == CLI_MARKDOWN)
        {
          cli_table_add (table, key, sl_stacks_format (stacks, weight->amount.value).text);
        }
      else
        {
          g_autofree char *printable = sl_text_printable (key);

          cli_print ("%s %s\n", printable, sl_value_format_plain (stacks->value, weight->amount.value).text);
        }
    }

  if (cli->style == CLI_JSON)
    cli_end_json_rows (n_rows);
  else if (cli->style == CLI_MARKDOWN)
    cli_table_print (table, cli->style);
  return TRUE;
}

const CliCommand cli_folded = {
  .name = "folded",
  .summary = N_ ("Stacks and their values, as flamegraph.pl reads them"),
  .examples = N_ ("Spans are cut at --from and --to. Examples:\n"
                  "  spanlight-cli folded --value wall --by workload app.trace\n"
                  "  dmesg | spanlight-cli folded --to 2s -\n"),
  .sums_stacks = TRUE,
  .run = run,
};
