/* Verdicts, comparisons, their tables and the differential flame graph. */

#include "analysis/sl-comparison-table.h"
#include "analysis/sl-difference.h"
#include "analysis/sl-flame.h"
#include "support/answers.h"
#include "support/go-simulation.h"
#include "support/latch-trace.h"

#include <math.h>

#define MS G_GINT64_CONSTANT (1000000)

/* @count durations, which are @mean less and plus @spread by turns. */
static SlDurations
alternate (guint count, gint64 mean, gint64 spread)
{
  g_autofree gint64 *values = g_new (gint64, count + 1);
  SlDurations durations;

  for (guint i = 0; i < count; i++)
    values[i] = mean + (i % 2 == 0 ? -spread : spread);
  sl_durations_init (&durations, values, count);
  return durations;
}

static void
test_verdicts (void)
{
  static const struct
  {
    gint64 mean, spread;
    guint count;
    SlVerdict verdict;
  } cases[] = {
    { 1500, 100, 100, SL_SLOWER },  { 600, 100, 100, SL_FASTER }, { 1100, 100, 100, SL_SAME },
    { 1260, 100, 100, SL_UNSURE }, /* just past the threshold, but its interval is not */
    { 1500, 1400, 100, SL_UNSURE }, { 1500, 100, 2, SL_UNSURE },  { 9000, 0, 1, SL_UNSURE },
    { 0, 0, 0, SL_UNSURE },         { 0, 0, 100, SL_UNSURE },
  };
  SlDurations a = alternate (100, 1000, 100);
  SlChange change;

  for (gsize i = G_N_ELEMENTS (cases); i-- > 0;)
    {
      SlDurations b = alternate (cases[i].count, cases[i].mean, cases[i].spread);

      g_assert_cmpstr (sl_verdict_get_id (sl_verdict_judge (&a, &b, 0.25, &change)), ==,
                       sl_verdict_get_id (cases[i].verdict));
      sl_durations_clear (&b);
    }

  /* The first case. Each error is 100/√99, and Student's t for 99 degrees of freedom is 3.078 where z is 3. */
  double reach = 3.078 * 100 / sqrt (99) * hypot (1 / 1000.0, 1 / 1500.0);

  g_assert_cmpfloat (change.ratio, ==, 1.5);
  g_assert_cmpfloat_with_epsilon (change.low, 1.5 * exp (-reach), 1e-4);
  g_assert_cmpfloat_with_epsilon (change.high, 1.5 * exp (reach), 1e-4);
  sl_durations_clear (&a);
}

static SlDurations
draw (GRand *random)
{
  guint count = (guint) exp (g_rand_double_range (random, -1, 7));
  double scale = exp (g_rand_double_range (random, 9, 10)), spread = g_rand_double_range (random, 0, 2);
  g_autofree gint64 *values = g_new (gint64, count + 1);
  SlDurations durations;

  for (guint i = 0; i < count; i++)
    values[i] = (gint64) (scale * exp (spread * g_rand_double_range (random, -1, 1)));
  sl_durations_init (&durations, values, count);
  return durations;
}

static void
test_verdicts_mirror (void)
{
  static const SlVerdict mirrors[] = {
    [SL_SLOWER] = SL_FASTER, [SL_UNSURE] = SL_UNSURE, [SL_SAME] = SL_SAME, [SL_FASTER] = SL_SLOWER
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint counts[SL_FASTER + 1] = { 0 };

  for (guint i = 0; i < 5000; i++)
    {
      SlDurations a = draw (random), b = draw (random);
      double threshold = i % 2 == 0 ? 0 : 0.25;
      SlChange change;
      SlVerdict verdict = sl_verdict_judge (&a, &b, threshold, &change),
                own = sl_verdict_judge (&a, &a, threshold, &change);

      counts[verdict]++;
      g_assert_cmpint (sl_verdict_judge (&b, &a, threshold, &change), ==, mirrors[verdict]);
      g_assert_true (own == SL_SAME || own == SL_UNSURE);
      sl_durations_clear (&a);
      sl_durations_clear (&b);
    }
  g_assert_cmpuint (MIN (MIN (counts[SL_SLOWER], counts[SL_FASTER]), MIN (counts[SL_SAME], counts[SL_UNSURE])), >, 50);
}

static SlSide
read_side (GBytes *bytes, const char *words, SlRange starts)
{
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);
  g_autoptr (SlQuery) query = parse_query (words);

  query->starts = starts;

  g_autoptr (SlFold) fold = sl_stats_fold_new (query);

  run_fold (store, fold);
  return sl_side_new (store, starts, sl_stats_fold_take (fold), NULL);
}

static SlComparison *
compare (GBytes *a, GBytes *b, const char *words, SlRange starts, GError **error)
{
  SlSide sides[] = { read_side (a, words, starts), read_side (b, words, starts) };
  SlComparison *comparison = sl_comparison_new (sides, SL_DEFAULT_THRESHOLD, error);

  sl_side_clear (&sides[0]);
  sl_side_clear (&sides[1]);
  return comparison;
}

static char *
tell_verdicts (GBytes *a, GBytes *b, const char *words, SlRange starts)
{
  g_autoptr (SlComparison) comparison = compare (a, b, words, starts, NULL);
  GString *text = g_string_new (NULL);

  SL_VEC_FOREACH (row, &comparison->rows)
    g_string_append_printf (text, "%s %s, ", row->key, sl_verdict_get_id (row->verdict));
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
        g_assert_true (row->verdict == SL_SAME || row->verdict == SL_UNSURE);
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
  g_assert_nonnull (strstr (markdown, "\n| get | Slower | 190 | 190 + 1 | 1.21 ms | 4.32 ms | +3.11 ms | ×3.6 |"));
  g_assert_nonnull (
      strstr (markdown, "\n| compact | Added | – | 19 | – | 31.1 ms | – | – | – | – | – | – | – | ≈ 32.0 ms |\n"));
  g_assert_true (g_str_has_prefix (
      csv, "\"Workload\",\"Verdict\",\"Count A\",\"Count B\",\"Incomplete A\",\"Incomplete B\",\"Mean A (ns)\","));
  g_assert_nonnull (strstr (csv, "\n\"get\",\"Slower\",190,190,0,1,1210000,4319500,3109500,3.56983,"));
  g_assert_nonnull (strstr (csv, "\n\"compact\",\"Added\",,19,,0,,"));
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

  return gather_stacks (store, sl_values_of (store)->id, SL_RANGE_ALL);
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
  g_test_add_func ("/compare/verdicts", test_verdicts);
  g_test_add_func ("/compare/verdicts-mirror", test_verdicts_mirror);
  g_test_add_func ("/compare/runs", test_runs);
  g_test_add_func ("/compare/never-slower-than-itself", test_never_slower_than_itself);
  g_test_add_func ("/compare/table", test_table);
  g_test_add_func ("/compare/text-stays-text", test_text_stays_text);
  g_test_add_func ("/compare/difference", test_difference);
  return g_test_run ();
}
