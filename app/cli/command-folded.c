#include "analysis/sl-stacks.h"
#include "cli.h"
#include "model/sl-figures.h"

static gboolean
run (Cli *cli, GError **error)
{
  g_autoptr (SlBoot) boot = cli_open_boot (cli, 0, "folded", error);

  if (boot == NULL || !cli_fold (cli, NULL, 0, error))
    return FALSE;

  g_autoptr (SlStacks) stacks = sl_stacks_new_for_boot (boot, cli_get_window (cli));
  g_autoptr (CliTable) table = cli_table_new ("lr");
  guint n_rows = 0;

  cli_table_add (table, _ ("Stack"));
  cli_table_add (table, _ ("Self"));
  SL_VEC_FOREACH (node, &stacks->nodes)
    {
      if (node->self == 0)
        continue;

      g_autofree char *key = sl_stacks_dup_key (stacks, node);
      if (cli->style == CLI_JSON)
        {
          cli_begin_json_row (n_rows++, "key", key);
          cli_print (", \"self\": %" G_GINT64_FORMAT, node->self);
        }
      else if (cli->style == CLI_MARKDOWN)
        {
          cli_table_add (table, key);
          cli_table_add (table, sl_figure_duration (node->self).text);
        }
      else
        {
          g_autofree char *printable = sl_text_printable (key);
          cli_print ("%s %" G_GINT64_FORMAT "\n", printable, node->self);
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
  .summary = N_ ("A boot path's stacks and their nanoseconds, as flamegraph.pl reads them"),
  .examples = N_ ("Stacks are cut at --from and --to. Examples:\n"
                  "  spanlight-cli folded boot.tslog boot.tslog_user\n"
                  "  dmesg | spanlight-cli folded --to 2s -\n"),
  .run = run,
};
