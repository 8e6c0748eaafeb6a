/* Comparisons, their tables and the differential flame graph. */

#include "analysis/compare/sl-comparison-table.h"
#include "analysis/compare/sl-difference.h"
#include "analysis/compare/sl-unfinished.h"
#include "analysis/stacks/sl-flame.h"
#include "support/answers.h"
#include "writers/go-simulation.h"
#include "writers/latch-trace.h"

#define MS G_GINT64_CONSTANT (1000000)

static SlSide *
read_side (GBytes *bytes, const char *words, SlRange starts)
{
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);
  g_autoptr (SlQuery) query = parse_query (words);
  g_auto (SlRun) run = { 0 };
  SlSide *side = sl_side_new ();

  query->starts = starts;
  g_assert_true (sl_run_read (&run, store, &(SlRunRequest){ query }, &(SlPass){ 0 }, NULL, NULL));
  g_assert_true (sl_side_add_run (side, &run, NULL));
  return side;
}

static SlComparison *
compare (GBytes *a, GBytes *b, const char *words, SlRange starts, GError **error)
{
  g_autoptr (SlSide) before = read_side (a, words, starts), after = read_side (b, words, starts);

  return sl_comparison_new ((SlSide *[]){ before, after }, SL_DEFAULT_THRESHOLD, error);
}

static char *
tell_verdicts (GBytes *a, GBytes *b, const char *words, SlRange starts)
{
  g_autoptr (SlComparison) comparison = compare (a, b, words, starts, NULL);
  GString *text = g_string_new (NULL);

  SL_VEC_FOREACH (row, &comparison->rows)
    g_string_append_printf (text, "%s %s, ", row->key, sl_verdict_get_id (row->judgement.verdict));
  return g_string_free (text, FALSE);
}

static void
test_runs (void)
{
  g_autoptr (GBytes) old = write_latch_trace (FALSE), new = write_latch_trace (TRUE);
  g_autoptr (GError) error = NULL;
  SlRange warm = { 500 * MS, SL_TIME_MAX };

  assert_told (tell_verdicts (old, new, "region workload", SL_RANGE_ALL), "compact added, get unsure, put same, ");
  assert_told (tell_verdicts (old, new, "region workload", warm), "get slower, compact added, put same, ");
  assert_told (tell_verdicts (new, old, "region workload", warm), "put same, compact removed, get faster, ");
  assert_told (tell_verdicts (old, new, "region workload,name", warm),
               "get;latch slower, get;get slower, compact;compact added, get;read same, put;put same, ");
  g_assert_null (compare (old, new, "gc name", warm, &error));
  g_assert_true (g_str_has_prefix (error->message, "A has no such spans"));
}

static void
test_never_slower_than_itself (void)
{
  for (guint32 seed = 1; seed <= 5; seed++)
    {
      g_autoptr (GBytes) bytes =
          go_simulate (&(GoSimulation){ seed, 26, 12, 3, 60000, 20000, 0, 0, seed % 2 == 0 }, NULL, NULL);
      g_autoptr (SlComparison) comparison = compare (bytes, bytes, "region workload,name", SL_RANGE_ALL, NULL);

      g_assert_cmpuint (comparison->rows.len, >, 5);
      SL_VEC_FOREACH (row, &comparison->rows)
        g_assert_true (row->judgement.verdict == SL_SAME || row->judgement.verdict == SL_UNSURE);
    }
}

static void
test_table (void)
{
  g_autoptr (GBytes) old = write_latch_trace (FALSE), new = write_latch_trace (TRUE);
  g_autoptr (SlComparison) comparison = compare (old, new, "region workload", (SlRange){ 500 * MS, SL_TIME_MAX }, NULL);
  SlTable table = sl_comparison_get_table (comparison);
  g_autofree char *markdown = sl_table_to_markdown (&table), *csv = sl_table_to_csv (&table);

  /* 19 of the 190 wait 30.005 ms and, on average, 109 times 10 µs more. */
  g_assert_nonnull (
      strstr (markdown, "\n| get | Slower | tail | 190 | 190 + 1 | 1.21 ms | 4.32 ms | +3.11 ms | ×3.6 |"));
  g_assert_nonnull (
      strstr (markdown, "\n| compact | Added | – | – | 19 | – | 31.1 ms | – | – | – | – | – | – | – | ≈ 32.0 ms |\n"));
  g_assert_true (g_str_has_prefix (csv, "\"Workload\",\"Verdict\",\"Reason\",\"Count A\",\"Count B\",\"Incomplete "
                                        "A\",\"Incomplete B\",\"Mean A (ns)\","));
  g_assert_nonnull (strstr (csv, "\n\"get\",\"Slower\",\"tail\",190,190,0,1,1210000,4319500,3109500,3.56983,"));
  g_assert_nonnull (strstr (csv, "\n\"compact\",\"Added\",,,19,,0,,"));
}

static void
test_unfinished_places (void)
{
  g_autoptr (GBytes) bytes = write_latch_trace (TRUE);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);
  g_autoptr (SlQuery) query = parse_query ("region workload");
  g_autoptr (SlReducer) all = sl_unfinished_reducer_new (store, query, "get", 0),
                        overdue = sl_unfinished_reducer_new (store, query, "get", 4 * MS);

  run_reducer (store, all);
  run_reducer (store, overdue);

  g_autoptr (GPtrArray) places = sl_unfinished_reducer_list (all), none = sl_unfinished_reducer_list (overdue);

  g_assert_cmpuint (none->len, ==, 0);
  g_assert_cmpuint (places->len, ==, 1);

  const SlUnfinishedPlace *place = places->pdata[0];

  assert_told (g_strdup_printf ("%u %s, %s", (guint) place->count, place->inner, place->state), "1 get, running");
}

static void
fill_awkward (gconstpointer texts, guint row, int id, SlCell *cell)
{
  cell->text = ((const char *const *) texts)[row];
}

static void
test_text_stays_text (void)
{
  SlTable table = {
    fill_awkward, (const char *[]){ "=1+1", " @a", "\"a\",b\n|[x](y)" }, 3, 1, { { "-", NULL, 0, SL_SHOWS_TEXT } }
  };

  assert_told (sl_table_to_csv (&table), "\"'-\"\n\"'=1+1\"\n\"' @a\"\n\"\"\"a\"\",b\\n|[x](y)\"\n");
  assert_told (sl_table_to_markdown (&table), "| - |\n| --- |\n| =1+1 |\n|  \\@a |\n| \"a\",b\\\\n\\|\\[x\\](y) |\n");
}

static SlStacks *
read_folded (const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);

  return gather_stacks (store, sl_store_get_values (store)->id, SL_RANGE_ALL);
}

static void
test_difference (void)
{
  g_autoptr (SlStacks) a = read_folded ("main;kept 10\nmain;gone 4\n"), b = read_folded ("main;kept 60\nmain;new 3\n");
  SlDifference difference = { { a, b }, { 2, 6 } };
  g_autoptr (SlStacks) both = sl_difference_merge (&difference, NULL);
  g_autoptr (SlFlame) flame = sl_flame_new (both, SL_FLAME_HEAVIEST, (const char *[]){ NULL }, NULL, NULL);
  SlAmount main_amount = flame->nodes.at[sl_flame_find_function (flame, "main")].total;

  assert_told (tell_weights (both), "main;gone 12 | main;kept 60 | main;new 3");
  g_assert_cmpfloat (sl_difference_get_side (difference.divisors, main_amount, 0), ==, 7);
  g_assert_cmpfloat (sl_difference_get_side (difference.divisors, main_amount, 1), ==, 10.5);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);

  g_test_add_func ("/compare/runs", test_runs);
  g_test_add_func ("/compare/never-slower-than-itself", test_never_slower_than_itself);
  g_test_add_func ("/compare/unfinished-places", test_unfinished_places);
  g_test_add_func ("/compare/table", test_table);
  g_test_add_func ("/compare/text-stays-text", test_text_stays_text);
  g_test_add_func ("/compare/difference", test_difference);
  return g_test_run ();
}
