#include "analysis/stacks/sl-stack-notes.h"
#include "analysis/stacks/sl-top.h"
#include "cli.h"

#include <glib/gi18n.h>

static void
print_json (const GArray *rows, const SlStacks *stacks)
{
  for (guint i = 0; i < rows->len; i++)
    {
      cli_separate_json_rows (i);
      cli_print_json_top_row (stacks, &g_array_index (rows, SlTopRow, i));
    }
  cli_end_json_rows (rows->len);
}

/* The cells of one amount or, without one, their titles. */
static void
add_amount (CliTable *table, const SlStacks *stacks, const SlAmount *amount, const char *title)
{
  if (stacks->block_rate != 0)
    cli_table_add (table, amount != NULL ? sl_value_format (stacks->value, amount->basis).text : _ ("Raw"));
  cli_table_add (table, amount == NULL       ? title
                        : amount->value != 0 ? sl_stacks_format (stacks, amount->value).text
                                             : "–");
  if (stacks->sum.most != 0)
    cli_table_add (table, amount != NULL ? sl_value_format (stacks->value, amount->most).text : _ ("Up to"));
  cli_table_add (table, amount == NULL ? _ ("Share")
                        : stacks->has_negatives
                            ? "–"
                            : sl_humanize_share ((double) amount->value, (double) stacks->sum.value).text);
}

static char *
dup_key_title (const Cli *cli, const SlStacks *stacks)
{
  const char *frame = cli->is_by_line ? _ ("Line") : _ ("Function");
  const char *group = cli->is_by_track     ? _ ("Track")
                      : cli->is_by_type    ? _ ("Type")
                      : cli->is_by_library ? _ ("Library")
                                           : sl_query_get_level_title (cli->query, 0);

  if (!stacks->is_split)
    return g_strdup (frame);
  return g_strjoin (";", group,
                    cli->query->by[1] != SL_BY_NOTHING ? sl_query_get_level_title (cli->query, 1)
                    : cli->is_by_frame                 ? frame
                                                       : NULL,
                    NULL);
}

static void
print_table (const Cli *cli, const GArray *rows, const SlStacks *stacks)
{
  gboolean is_of_groups = stacks->is_split && !cli->is_by_frame;
  g_autofree char *key_title = dup_key_title (cli, stacks);
  guint n_figures = (2 + (stacks->block_rate != 0) + (stacks->sum.most != 0)) * (is_of_groups ? 1 : 2);
  g_autofree char *alignments = g_strnfill (n_figures + 1, 'r');

  alignments[n_figures] = 'l';

  g_autoptr (CliTable) table = cli_table_new (alignments);

  for (guint i = 0; i <= rows->len; i++)
    {
      const SlTopRow *row = i > 0 ? &g_array_index (rows, SlTopRow, i - 1) : NULL;

      if (!is_of_groups)
        add_amount (table, stacks, row != NULL ? &row->self : NULL, _ ("Self"));
      add_amount (table, stacks, row != NULL ? &row->total : NULL, _ ("Total"));
      cli_table_add (table, row != NULL ? (is_of_groups ? sl_group_or_none : sl_key_or_none) (row->key) : key_title);
    }
  cli_table_print (table, cli->style);
}

static gboolean
run (Cli *cli, GError **error)
{
  cli->takes_lines = TRUE;

  g_autoptr (SlStringPool) keys = sl_string_pool_new ();
  g_autoptr (SlStacks) stacks = cli_compute_stacks (cli, error);

  if (stacks == NULL)
    return FALSE;

  g_autoptr (GArray) rows = stacks->has_lines || (stacks->is_split && cli->is_by_frame)
                                ? sl_top_frames (stacks, stacks->is_split, keys)
                                : (stacks->is_split ? sl_top_groups : sl_top_functions) (stacks);

  if (cli->style == CLI_JSON)
    print_json (rows, stacks);
  else
    print_table (cli, rows, stacks);
  return TRUE;
}

const CliCommand cli_top = {
  .name = "top",
  .summary = N_ ("Samples, time or a profile's values, by function or by workload"),
  .examples = N_ ("Examples:\n"
                  "  spanlight-cli top cpu.pprof\n"
                  "  spanlight-cli top --value lock --by workload app.trace\n"
                  "  spanlight-cli top --by line --label tenant=acme cpu.pprof\n"
                  "  spanlight-cli top --block-rate 10ms block.pprof\n"),
  .sums_stacks = TRUE,
  .run = run,
};
