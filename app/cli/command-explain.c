#include "analysis/sl-breakdown.h"
#include "cli.h"

#include <glib/gi18n.h>

static char *key;

typedef struct
{
  Cli sides[2];
  SlAnatomy anatomies[2];
} Runs;

static void
runs_clear (Runs *self)
{
  for (guint side = 0; side < 2; side++)
    {
      sl_anatomy_clear (&self->anatomies[side]);
      cli_clear (&self->sides[side]);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Runs, runs_clear)

/* Reading */

static SlCohort *
take_cohort (SlFold *fold, const char *absence, GError **error)
{
  g_autoptr (SlCohort) row = sl_cohort_fold_take (fold);

  if (row->is_sampled)
    cli_say (_ ("note: The row has more than %s spans. All figures are estimates from an even sample of %s."),
             sl_figure_count (SL_MAX_MEMBERS).text, sl_figure_count (row->members.len).text);
  if (row->members.len > 0)
    return g_steal_pointer (&row);
  g_set_error_literal (error, SL_ERROR, SL_ERROR_ABSENT, absence);
  return NULL;
}

/* Sets @chosen, if it is not NULL, to those of the row that the filter matches. */
static SlCohort *
gather_row (Cli *cli, SlCohort **chosen, GError **error)
{
  g_autoptr (SlQuery) rows = sl_query_copy (cli->query);
  g_autoptr (SlFold) all = sl_cohort_fold_new (rows, key, SL_NO_BRUSH),
                     matching = sl_cohort_fold_new (rows, key, SL_NO_BRUSH);
  g_autofree char *absence = g_strdup_printf (
      _ ("No complete span has the key “%s”. The command stats, with the same --by, lists the keys."), key);

  sl_query_set_filter (rows, NULL);
  sl_cohort_fold_narrow (matching, cli->query->filter);
  cli->options.tells_tracks_apart = TRUE;
  if (!cli_open (cli, sl_query_get_needs (cli->query).kinds | SL_ANATOMY_KINDS, error)
      || !cli_fold (cli, (SlFold *[]){ all, matching }, chosen != NULL ? 2 : 1, error))
    return NULL;

  g_autoptr (SlCohort) row = take_cohort (all, absence, error);

  if (row != NULL && chosen != NULL
      && (*chosen = take_cohort (matching, _ ("No complete span of that row matches the filter."), error)) == NULL)
    return NULL;
  return g_steal_pointer (&row);
}

static gboolean
look_inside (Cli *cli, SlCohort **cohorts, SlAnatomy *anatomies, guint n_cohorts, GError **error)
{
  CliBar bar;
  SlPass pass = cli_begin_pass (cli, &bar);
  gboolean is_done = sl_anatomy_take (cli->store, cohorts, anatomies, n_cohorts, &pass, NULL, error);

  cli_end_pass (&bar);
  cli_warn_of_undercount (cli, G_MAXUINT);
  g_clear_pointer (&cli->store, sl_store_unref);
  return is_done;
}

static gboolean
read_side (Cli sides[2], guint side, gpointer anatomies, GError **error)
{
  g_autoptr (SlCohort) chosen = NULL;
  g_autoptr (SlCohort) row =
      gather_row (&sides[side], side == 1 && sides[side].query->filter != NULL ? &chosen : NULL, error);

  return row != NULL
         && look_inside (&sides[side], chosen != NULL ? &chosen : &row, (SlAnatomy *) anatomies + side, 1, error);
}

static gboolean
read_tail (Cli *cli, SlAnatomy *anatomies, GError **error)
{
  g_autoptr (SlCohort) chosen = NULL;
  g_autoptr (SlCohort) row = gather_row (cli, cli->query->filter != NULL ? &chosen : NULL, error);

  if (row == NULL)
    return FALSE;

  g_autoptr (SlCohort) typical = sl_cohort_dup_typical (row), slowest = sl_cohort_dup_slowest (row);

  return look_inside (cli, (SlCohort *[]){ typical, chosen != NULL ? chosen : slowest }, anatomies, 2, error);
}

/* Printing */

static void
print_json_means (const char *name, const GArray *rows)
{
  cli_print (",\n\"%s\": ", name);
  for (guint i = 0; i < rows->len; i++)
    {
      const SlBreakdownRow *row = &g_array_index (rows, SlBreakdownRow, i);

      cli_begin_json_row (i, "key", row->key);
      cli_print (", \"a_ns\": %" G_GINT64_FORMAT ", \"b_ns\": %" G_GINT64_FORMAT, row->ns[0], row->ns[1]);
    }
  cli_print ("%s]", rows->len > 0 ? "}\n" : "[");
}

static void
print_json (const SlAnatomy sides[2], const SlBreakdown *breakdown)
{
  char digits[2][G_ASCII_DTOSTR_BUF_SIZE];

  for (guint side = 0; side < 2; side++)
    cli_print ("%s: {\"count\": %" G_GUINT64_FORMAT ", \"mean_ns\": %" G_GINT64_FORMAT "%s}",
               side == 0 ? "{\"a\"" : ",\n\"b\"", sides[side].count, breakdown->mean_ns[side],
               sides[side].is_sampled ? ", \"estimate\": true" : "");
  print_json_means ("by_name", breakdown->by_name);
  print_json_means ("by_state", breakdown->by_state);
  cli_print (",\n\"apart\": ");
  for (guint i = 0; i < breakdown->apart->len; i++)
    {
      const SlMark *mark = &g_array_index (breakdown->apart, SlMark, i);

      cli_begin_json_row (i, "key", mark->key);
      cli_print (", \"a_share\": %s, \"b_share\": %s",
                 g_ascii_formatd (digits[0], sizeof digits[0], "%.6g", mark->shares[0]),
                 g_ascii_formatd (digits[1], sizeof digits[1], "%.6g", mark->shares[1]));
    }
  cli_print ("%s]}\n", breakdown->apart->len > 0 ? "}\n" : "[");
}

static void
add_means (CliTable *table, const char *name, const gint64 ns[2])
{

  cli_table_add (table, name);
  for (guint side = 0; side < 2; side++)
    cli_table_add (table, ns[side] != 0 ? sl_figure_duration (ns[side]).text : "–");
  cli_table_add (table, sl_value_format_growth (&sl_value_of_time, (double) (ns[1] - ns[0])).text);
}

static CliTable *
begin_table (const char *alignments, const char *title, const char *const sides[2])
{
  CliTable *table = cli_table_new (alignments);

  cli_print ("\n");
  cli_table_add (table, title);
  cli_table_add (table, sides[0]);
  cli_table_add (table, sides[1]);
  return table;
}

static void
print_means (const char *title, const GArray *rows, const SlBreakdown *breakdown, const char *const sides[2],
             CliStyle style)
{
  g_autoptr (CliTable) table = begin_table ("lrrr", title, sides);

  cli_table_add (table, _ ("Change"));
  for (guint i = 0; i < rows->len; i++)
    add_means (table, sl_key_or_none (g_array_index (rows, SlBreakdownRow, i).key),
               g_array_index (rows, SlBreakdownRow, i).ns);
  add_means (table, _ ("Mean duration"), breakdown->mean_ns);
  cli_table_print (table, style);
}

static void
print_tables (const Cli *cli, const SlAnatomy anatomies[2], const SlBreakdown *breakdown)
{
  const char *const sides[] = { cli_has_sides (cli) ? "A" : _ ("Typical"), cli_has_sides (cli) ? "B"
                                                                           : cli->query->filter != NULL
                                                                               ? _ ("Matching")
                                                                               : _ ("Slowest") };

  cli_print (cli_has_sides (cli)          ? _ ("Spans: %s in A, %s in B.\n")
             : cli->query->filter != NULL ? _ ("Spans: %s from p40 to p60, %s that match.\n")
                                          : _ ("Spans: %s from p40 to p60, %s in the slowest 1%%.\n"),
             sl_figure_count (anatomies[0].count).text, sl_figure_count (anatomies[1].count).text);
  print_means (_ ("By inner span"), breakdown->by_name, breakdown, sides, cli->style);
  print_means (_ ("By state"), breakdown->by_state, breakdown, sides, cli->style);
  if (breakdown->apart->len == 0)
    {
      cli_print (_ ("\nNo log, label or field sets them apart.\n"));
      return;
    }

  g_autoptr (CliTable) table = begin_table ("lrr", _ ("What sets them apart"), sides);

  for (guint i = 0; i < breakdown->apart->len; i++)
    {
      const SlMark *mark = &g_array_index (breakdown->apart, SlMark, i);

      cli_table_add (table, mark->key);
      for (guint side = 0; side < 2; side++)
        cli_table_add (table, sl_figure_share (mark->shares[side], 1).text);
    }
  cli_table_print (table, cli->style);
}

static gboolean
run (Cli *cli, GError **error)
{
  g_auto (Runs) self = { 0 };

  if (key == NULL || !g_utf8_validate (key, -1, NULL) || cli->query->subject->kind != SL_KIND_REGION)
    {
      g_set_error (error, SL_ERROR, SL_ERROR_USAGE, _ ("Name a row of regions, as in --by workload --key checkout."));
      return FALSE;
    }
  if (!(cli_has_sides (cli) ? cli_read_sides (cli, self.sides, read_side, self.anatomies, error)
                            : read_tail (cli, self.anatomies, error)))
    return FALSE;

  g_auto (SlBreakdown) breakdown = sl_breakdown_new (self.anatomies);

  if (self.anatomies[0].has_more_marks || self.anatomies[1].has_more_marks)
    cli_say (_ ("note: There are more than %s different logs, labels and fields. Those that first appear later were "
                "not compared."),
             sl_figure_count (SL_MAX_MARKS).text);
  if (cli->style == CLI_JSON)
    print_json (self.anatomies, &breakdown);
  else
    print_tables (cli, self.anatomies, &breakdown);
  return TRUE;
}

const CliCommand cli_explain = {
  .name = "explain",
  .summary = N_ ("Where the extra time of a row's slowest spans went, or of its spans in a second run"),
  .examples = N_ ("Examples:\n"
                  "  spanlight-cli explain --by workload --key checkout app.trace\n"
                  "  spanlight-cli explain --by workload --key checkout old.trace new.trace\n"),
  .options =
      (const GOptionEntry[]){
          { "key", 0, 0, G_OPTION_ARG_FILENAME, &key, N_ ("The row, as stats names it"), N_ ("KEY") }, { 0 } },
  .selects_spans = TRUE,
  .has_sides = TRUE,
  .run = run,
};
