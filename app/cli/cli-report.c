/* A comparison as a Markdown report: the verdicts, and for each slower row where its time went. */

#include "analysis/compare/sl-comparison-table.h"
#include "analysis/compare/sl-comparison-text.h"
#include "analysis/compare/sl-difference.h"
#include "analysis/compare/sl-unfinished.h"
#include "cli.h"

/* A comment on a review holds about 65,000 characters. */
#define MOST_TABLE_ROWS 50
#define MOST_SECTIONS 20
#define MOST_SECTION_ROWS 6

typedef struct
{
  const SlComparedRow *row;
  SlExplanation sides[2];
  SlReducer *unfinished;
} Section;

typedef struct
{
  const SlComparison *comparison;
  Section sections[MOST_SECTIONS];
  guint n_sections;
  SlQuery *queries[2];
  char *run_names[2];
} Report;

static void
report_clear (Report *self)
{
  for (guint side = 0; side < 2; side++)
    {
      for (guint i = 0; i < self->n_sections; i++)
        {
          sl_explanation_clear (&self->sections[i].sides[side]);
          g_clear_pointer (&self->sections[i].unfinished, sl_reducer_free);
        }
      g_clear_pointer (&self->queries[side], sl_query_unref);
      g_free (self->run_names[side]);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Report, report_clear)

/* Reading inside the slower rows */

static gboolean
read_run (Cli *cli, guint side, gpointer data, GError **error)
{
  Report *self = data;
  const SlQuery *query = self->queries[side] = sl_query_ref (cli->query);
  SlExplanation *rows[MOST_SECTIONS];
  SlReducer *unfinished[MOST_SECTIONS];
  CliBar bar;
  SlPass *pass = cli_bar_start (&bar, cli);
  guint n_rows = 0;

  self->run_names[side] = cli_dup_side_name (cli, 0);
  if (!cli_open_for_explanation (cli, error))
    return FALSE;
  pass->reducers = unfinished;
  for (Section *section = self->sections; section < self->sections + self->n_sections; section++)
    {
      const SlJudgement *judgement = &section->row->judgement;

      section->sides[side] = (SlExplanation){ cli->store, query, section->row->key, SL_NO_BRUSH, SL_EXPLAIN_CHOSEN };
      /* Of a tail, B's spans are those that lie in it. */
      if (side == 1 && judgement->reason == SL_FOR_TAIL)
        section->sides[side].brush.durations.from = judgement->bound;
      if (judgement->reason != SL_FOR_UNFINISHED)
        rows[n_rows++] = &section->sides[side];
      else if (side == 1)
        unfinished[pass->n_reducers++] = section->unfinished =
            sl_unfinished_reducer_new (cli->store, query, section->row->key, judgement->bound);
    }

  gboolean is_done =
      cli_bar_finish (&bar, n_rows > 0 ? sl_explanations_select (rows, n_rows, pass, NULL, error)
                                       : pass->n_reducers == 0 || sl_pass_run (pass, cli->store, NULL, error));

  for (guint i = 0; is_done && i < n_rows; i++)
    is_done = cli_bar_finish (&bar, sl_explanation_attribute (rows[i], cli_bar_start (&bar, cli), NULL, error));
  return is_done;
}

/* Of several runs, it reads the one that is most typical of the worst row. */
static gboolean
read_sides (const Cli *cli, Report *self, GError **error)
{
  for (guint side = 0; side < 2; side++)
    if (!cli_read_side (cli, side,
                        sl_side_find_typical_run (self->comparison->sides[side], self->sections[0].row->sides[side]),
                        read_run, self, error))
      return FALSE;
  return TRUE;
}

/* Printing */

/* Takes @text, which may come from a trace. */
static void
print_paragraph (const char *mark, char *text)
{
  g_autoptr (GString) out = g_string_new (mark);

  sl_markdown_append (out, text);
  cli_print ("\n%s\n", out->str);
  g_free (text);
}

static void
print_unfinished (SlReducer *reducer)
{
  g_autoptr (GPtrArray) places = sl_unfinished_reducer_list (reducer);
  g_autoptr (CliTable) table = cli_table_new ("rlll");

  cli_table_add (table, _ ("Spans"), _ ("Innermost open span"), _ ("Last state"), _ ("In function"));
  for (guint i = 0; i < MIN (places->len, MOST_SECTION_ROWS); i++)
    {
      const SlUnfinishedPlace *place = places->pdata[i];
      const char *const cells[] = { place->inner, place->state, place->function };

      cli_table_add (table, sl_humanize_count (place->count).text);
      for (gsize cell = 0; cell < G_N_ELEMENTS (cells); cell++)
        cli_table_add (table, cells[cell][0] != '\0' ? cells[cell] : "–");
    }
  cli_print ("\n");
  cli_table_print (table, CLI_MARKDOWN);
}

static void
print_breakdown (const Section *section)
{
  const SlAttribution attributions[] = { section->sides[0].attributions[0], section->sides[1].attributions[0] };
  g_auto (SlBreakdown) breakdown = sl_breakdown_new (attributions);
  const char *const sides[] = { "A", section->row->judgement.reason == SL_FOR_TAIL ? _ ("B's tail") : "B" };

  if (attributions[0].is_sampled || attributions[1].is_sampled)
    print_paragraph ("", g_strdup (_ ("These figures are estimates from a sample of its spans.")));
  cli_print_breakdown (&breakdown, sides, MOST_SECTION_ROWS, CLI_MARKDOWN);
}

static void
print_leaves (const SlComparison *comparison, const SlComparedRow *row)
{
  const SlValue *value = sl_comparison_get_value (comparison);
  SlDifference difference = { { comparison->stacks[0], comparison->stacks[1] },
                              { comparison->sides[0]->n_runs, comparison->sides[1]->n_runs } };
  g_autoptr (GArray) leaves = sl_difference_list_leaves (&difference, row->key);
  g_autoptr (CliTable) table = cli_table_new ("lrrr");
  cli_table_add (table, _ ("By innermost frame"), "A", "B", _ ("Change"));
  for (guint i = 0; i < MIN (leaves->len, MOST_SECTION_ROWS); i++)
    {
      const SlDifferenceLeaf *leaf = &g_array_index (leaves, SlDifferenceLeaf, i);

      cli_table_add (table, sl_key_or_none (leaf->name));
      for (guint side = 0; side < 2; side++)
        cli_table_add (
            table,
            sl_comparison_format_total (comparison, side, (gint64) MIN (leaf->amounts[side] + 0.5, 0x1p62)).text);
      cli_table_add (table, sl_value_format_growth (value, leaf->amounts[1] - leaf->amounts[0]).text);
    }
  cli_print ("\n");
  cli_table_print (table, CLI_MARKDOWN);
}

static void
print_section (const SlComparison *comparison, const Section *section)
{
  print_paragraph ("### ", sl_text_brief (sl_key_or_none (section->row->key), SL_BRIEF));
  print_paragraph ("", sl_comparison_dup_reason (comparison, section->row));
  if (section->unfinished != NULL)
    print_unfinished (section->unfinished);
  else if (section->sides[0].attributions[0].count > 0 && section->sides[1].attributions[0].count > 0)
    print_breakdown (section);
  else if (!sl_comparison_has_stats (comparison))
    print_leaves (comparison, section->row);
}

static void
print_verdicts (const Cli *cli, const SlComparison *comparison)
{
  g_autofree char *a = cli_dup_side_name (cli, 0), *b = cli_dup_side_name (cli, 1);
  g_auto (GStrv) caveats = sl_comparison_dup_caveats (comparison);
  SlTable table = sl_comparison_get_table (comparison);

  cli_print ("## %s\n", sl_comparison_has_regression (comparison)       ? _ ("B is slower than A")
                        : sl_comparison_check_judged (comparison, NULL) ? _ ("No regression was found")
                                                                        : _ ("Nothing could be judged"));
  print_paragraph ("", g_strdup_printf (_ ("A is %s, and B is %s."), a, b));
  print_paragraph ("", sl_comparison_dup_headline (comparison));
  for (char **caveat = caveats; *caveat != NULL; caveat++)
    print_paragraph ("> ", g_strdup (*caveat));
  table.n_rows = MIN (table.n_rows, MOST_TABLE_ROWS);
  cli_print ("\n");
  cli_print_table (&table, CLI_MARKDOWN);
  if (table.n_rows < comparison->rows.len)
    print_paragraph ("", g_strdup_printf (_ ("These are the first %u of %s rows."), table.n_rows,
                                          sl_humanize_count (comparison->rows.len).text));
  print_paragraph ("", sl_comparison_dup_legend (comparison));
}

gboolean
cli_print_report (const Cli *cli, const SlComparison *comparison, GError **error)
{
  g_auto (Report) self = { comparison };

  SL_VEC_FOREACH (row, &comparison->rows)
    if (row->judgement.verdict == SL_SLOWER && self.n_sections < MOST_SECTIONS)
      self.sections[self.n_sections++].row = row;
  if (comparison->sort == SL_RUN_OF_SPANS && self.n_sections > 0 && !read_sides (cli, &self, error))
    return FALSE;

  print_verdicts (cli, comparison);
  if (self.run_names[0] != NULL && sl_comparison_has_several_runs (comparison))
    print_paragraph ("", g_strdup_printf (_ ("The tables below are of one typical run of each side: %s and %s."),
                                          self.run_names[0], self.run_names[1]));
  for (guint i = 0; i < self.n_sections; i++)
    print_section (comparison, &self.sections[i]);
  if (sl_comparison_count (comparison, SL_SLOWER) > self.n_sections)
    print_paragraph ("", g_strdup_printf (_ ("Only the first %u slower rows are explained."), self.n_sections));
  return TRUE;
}
