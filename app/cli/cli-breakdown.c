/* What explain and the report of compare share. */

#include "cli.h"

/* The JSON has all. */
#define MOST_CAUSES 10

void
cli_print_json_cause (const SlCause *cause)
{
  cli_print_json_text ("state", cause != NULL ? cause->state : "");
  cli_print_json_text ("stack", cause != NULL ? cause->stack : "");
  cli_print_json_text ("waiter", cause != NULL ? cause->waiter : "");
  if (cause != NULL && cause->source != SL_STACK_OF_SPAN && cause->frames->len > 0)
    cli_print_json_text ("stack_from", sl_stack_source_get_id (cause->source));
}

gboolean
cli_open_for_explanation (Cli *cli, GError **error)
{
  cli->options.tells_tracks_apart = TRUE;
  return cli_open (cli, sl_query_get_needs (cli->query).kinds | SL_PATH_NEEDED_KINDS, error);
}

static CliTable *
begin_table (const char *alignments, const char *title, const char *const sides[2])
{
  CliTable *table = cli_table_new (alignments);

  cli_print ("\n");
  cli_table_add (table, title, sides[0], sides[1]);
  return table;
}

static void
add_means (CliTable *table, const char *name, const gint64 ns[2])
{
  cli_table_add (table, name);
  for (guint side = 0; side < 2; side++)
    cli_table_add (table, ns[side] != 0 ? sl_humanize_duration (ns[side]).text : "–");
  cli_table_add (table, sl_value_format_growth (&sl_value_of_time, (double) (ns[1] - ns[0])).text);
}

static void
print_means (const char *title, const GArray *rows, const SlBreakdown *breakdown, const char *const sides[2],
             guint most_rows, CliStyle style)
{
  g_autoptr (CliTable) table = begin_table ("lrrr", title, sides);
  gint64 rest[2] = { 0 };

  cli_table_add (table, _ ("Change"));
  for (guint i = 0; i < rows->len; i++)
    {
      const SlBreakdownRow *row = &g_array_index (rows, SlBreakdownRow, i);

      if (i < most_rows)
        add_means (table, sl_key_or_none (row->key), row->ns);
      for (guint side = 0; i >= most_rows && side < 2; side++)
        rest[side] += row->ns[side];
    }
  if (rows->len > most_rows)
    add_means (table, _ ("All others"), rest);
  add_means (table, _ ("Mean duration"), breakdown->mean_ns);
  cli_table_print (table, style);
}

void
cli_print_breakdown (const SlBreakdown *breakdown, const char *const sides[2], guint most_rows, CliStyle style)
{
  print_means (_ ("By cause"), breakdown->by_cause, breakdown, sides, MIN (most_rows, MOST_CAUSES), style);
  print_means (_ ("By inner span"), breakdown->by_name, breakdown, sides, most_rows, style);
  print_means (_ ("By state"), breakdown->by_state, breakdown, sides, most_rows, style);
  if (breakdown->apart->len == 0)
    return;

  g_autoptr (CliTable) table = begin_table ("lrr", _ ("What sets them apart"), sides);

  for (guint i = 0; i < MIN (breakdown->apart->len, most_rows); i++)
    {
      const SlFeature *feature = &g_array_index (breakdown->apart, SlFeature, i);

      cli_table_add (table, feature->key);
      for (guint side = 0; side < 2; side++)
        cli_table_add (table, sl_humanize_share (feature->shares[side], 1).text);
    }
  cli_table_print (table, style);
}
