#include <math.h>

#include "analysis/stats/sl-durations.h"
#include "model/sl-span.h"
#include "text/sl-humanize.h"
#include "text/sl-parse-units.h"

static int
compare_values (const void *a, const void *b)
{
  return SL_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

static void
check_distribution (GRand *random, guint n_values)
{
  g_autofree gint64 *values = g_new (gint64, n_values);
  SlDurations whole, merged = { 0 };

  for (guint i = 0; i < n_values; i++)
    values[i] = (gint64) exp (g_rand_double_range (random, -1, 30));
  sl_durations_init (&whole, values, n_values);
  for (guint first = 0, length; first < n_values; first += length)
    {
      SlDurations part;
      length = (guint) g_rand_int_range (random, 1, (gint32) MIN (n_values - first, 300) + 1);
      sl_durations_init (&part, values + first, length);
      sl_durations_merge (&merged, &part);
      sl_durations_clear (&part);
    }
  g_assert_cmpmem (whole.values.at, whole.values.len * sizeof (guint64), merged.values.at,
                   merged.values.len * sizeof (guint64));

  qsort (values, n_values, sizeof *values, compare_values);
  g_assert_cmpint (merged.min, ==, values[0]);
  for (guint percent = 1; percent <= 100; percent++)
    {
      gint64 truth = values[(percent * n_values + 99) / 100 - 1];
      g_assert_cmpint (ABS (sl_durations_percentile (&merged, percent) - truth), <=,
                       n_values <= SL_DURATIONS_EXACT ? 0 : truth / 125);
    }

  for (guint per_octave = 1; per_octave <= 8; per_octave *= 2)
    {
      guint64 counts[512] = { 0 };
      sl_durations_fill (&merged, per_octave, 0, G_N_ELEMENTS (counts), counts);
      for (guint i = 0; i < n_values; i++)
        {
          int bin = sl_bin_of (values[i], per_octave);
          g_assert_true (sl_bin_start (bin, per_octave) <= values[i] && values[i] < sl_bin_start (bin + 1, per_octave));
          counts[bin]--;
        }
      g_assert_cmpmem (counts, sizeof counts, (guint64[512]){ 0 }, sizeof counts);
    }
  sl_durations_clear (&whole);
  sl_durations_clear (&merged);
}

static void
test_distributions (void)
{
  static const guint sizes[] = { 1, 2, SL_DURATIONS_EXACT, SL_DURATIONS_EXACT + 1, 1000, 20000 };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    check_distribution (random, sizes[i]);
}

static void
test_rank_and_overflow (void)
{
  gint64 values[600];
  SlDurations durations;
  gboolean is_exact;

  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    values[i] = i == 0 ? 5 : SL_TIME_MAX - (gint64) i;
  sl_durations_init (&durations, values, G_N_ELEMENTS (values));
  g_assert_false (sl_sum_fits (durations.total));
  g_assert_cmpfloat_with_epsilon ((double) sl_durations_mean (&durations) / (double) SL_TIME_MAX, 599.0 / 600, 1e-9);
  g_assert_cmpuint (sl_durations_rank (&durations, 5, &is_exact), ==, 600);
  g_assert_true (is_exact);
  sl_durations_rank (&durations, values[7], &is_exact);
  g_assert_false (is_exact);
  sl_durations_clear (&durations);
}

#define assert_figure(figure, expected)                                                                                \
  G_STMT_START                                                                                                         \
  {                                                                                                                    \
    SlHumanized made = (figure);                                                                                       \
    g_assert_cmpstr (made.text, ==, expected);                                                                         \
  }                                                                                                                    \
  G_STMT_END

static void
test_figures (void)
{
  assert_figure (sl_humanize_duration (0), "0 ns");
  assert_figure (sl_humanize_duration (748000), "748 µs");
  assert_figure (sl_humanize_duration (999600), "1.00 ms");
  assert_figure (sl_humanize_duration (54000000), "54.0 ms");
  assert_figure (sl_humanize_duration (G_GINT64_CONSTANT (2738400000000)), "2,738 s");
  assert_figure (sl_humanize_tick (1500000), "1.5 ms");
  assert_figure (sl_humanize_instant (G_GINT64_CONSTANT (4640591999), 1000), "4.640591 s");
  assert_figure (sl_humanize_instant (-2500, 1), "−0.000002500 s");
  assert_figure (sl_humanize_count (1038145), "1,038,145");
  assert_figure (sl_humanize_brief (39620956), "39.6 M");
  assert_figure (sl_humanize_share (52, 1000), "5.2%");
}

/* Most of these lie at or beside a half. */
static void
test_rounding (void)
{
  for (int ns = 1000; ns < 999500; ns += 5)
    {
      char number[G_ASCII_DTOSTR_BUF_SIZE];
      g_autofree char *expected = g_strconcat (g_ascii_formatd (number, sizeof number,
                                                                ns >= 99950  ? "%.0f"
                                                                : ns >= 9995 ? "%.1f"
                                                                             : "%.2f",
                                                                ns / 1e3),
                                               " µs", NULL);

      assert_figure (sl_humanize_duration (ns), expected);
    }
  assert_figure (sl_humanize_share (1, 3000), "0.0%");
  assert_figure (sl_humanize_tick (-1000000001), "−1.000000001 s");
}

static void
test_parsing (void)
{
  gint64 ns;
  guint64 bytes;

  g_assert_true (sl_parse_duration ("1.5s", &ns, NULL) && ns == 1500000000);
  g_assert_true (sl_parse_duration ("200 µs", &ns, NULL) && ns == 200000);
  g_assert_true (sl_parse_duration ("0", &ns, NULL) && ns == 0);
  g_assert_true (sl_parse_size ("64M", &bytes, NULL) && bytes == 64 << 20);
  for (const char *const *text = (const char *const[]){ "", "5", "-1s", "nan s", "1e99s", "1,5s", NULL }; *text != NULL;
       text++)
    g_assert_false (sl_parse_duration (*text, &ns, NULL));
  g_assert_false (sl_parse_size ("0", &bytes, NULL));
}

static void
test_printable (void)
{
  g_autofree char *text = sl_text_printable ("é\033[2J\n\xc2\x9b");
  g_assert_cmpstr (text, ==, "é\\x1b[2J\\n\\x9b");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/numbers/distributions", test_distributions);
  g_test_add_func ("/numbers/rank-and-overflow", test_rank_and_overflow);
  g_test_add_func ("/numbers/figures", test_figures);
  g_test_add_func ("/numbers/rounding", test_rounding);
  g_test_add_func ("/numbers/parsing", test_parsing);
  g_test_add_func ("/numbers/printable", test_printable);
  return g_test_run ();
}
