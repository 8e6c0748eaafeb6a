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

/* The table */

/* The IDs of the total's columns follow those of the self value. */
enum
{
  KEY,
  RAW,
  VALUE,
  MOST,
  SHARE,
  OF_TOTAL
};

typedef struct
{
  const SlStacks *stacks;
  const GArray *rows;
  gboolean is_of_groups;
  const char *mark; /* before each value */
} Top;

static void
fill_cell (gconstpointer data, guint index, int id, SlCell *cell)
{
  const Top *self = data;
  const SlStacks *stacks = self->stacks;
  const SlTopRow *row = &g_array_index (self->rows, SlTopRow, index);
  const SlAmount *amount = id >= OF_TOTAL ? &row->total : &row->self;
  int part = id % OF_TOTAL;

  if (part == KEY)
    cell->text = (self->is_of_groups ? sl_group_or_none : sl_key_or_none) (row->key);
  else if (part == RAW || part == MOST)
    g_stpcpy (cell->own, sl_value_format (stacks->value, part == RAW ? amount->basis : amount->most).text);
  else if (part == VALUE && amount->value != 0)
    g_stpcpy (g_stpcpy (cell->own, self->mark), sl_value_format (stacks->value, amount->value).text);
  else if (part == SHARE && !stacks->has_negatives)
    g_stpcpy (cell->own, sl_humanize_share ((double) amount->value, (double) stacks->sum.value).text);
}

static void
add_columns (SlTable *table, const SlStacks *stacks, int first_id, const char *title)
{
  if (stacks->block_rate != 0)
    sl_table_add_column (table, (SlTableColumn){ _ ("Raw"), NULL, first_id + RAW, SL_SHOWS_NUMBER });
  sl_table_add_column (table, (SlTableColumn){ title, NULL, first_id + VALUE, SL_SHOWS_NUMBER });
  if (stacks->sum.most != 0)
    sl_table_add_column (table, (SlTableColumn){ _ ("Up to"), NULL, first_id + MOST, SL_SHOWS_NUMBER });
  sl_table_add_column (table, (SlTableColumn){ _ ("Share"), NULL, first_id + SHARE, SL_SHOWS_NUMBER });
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
  Top top = { stacks, rows, stacks->is_split && !cli->is_by_frame, sl_stacks_get_mark (stacks) };
  g_autofree char *key_title = dup_key_title (cli, stacks);
  SlTable table = { fill_cell, &top, rows->len };

  if (!top.is_of_groups)
    add_columns (&table, stacks, 0, _ ("Self"));
  add_columns (&table, stacks, OF_TOTAL, _ ("Total"));
  sl_table_add_column (&table, (SlTableColumn){ key_title, NULL, KEY, SL_SHOWS_TEXT });
  cli_print_table (&table, cli->style);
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
