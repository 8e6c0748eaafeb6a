/* timed-path TRACE: for a typical request in each of some segments, prints the milliseconds that decoding its segment
 * takes, and those until its critical path is known, which include that decoding. */

#include "analysis/path/sl-critical-path.h"
#include "support/answers.h"

#define N_ROUNDS 21

static int
compare_durations (const void *a, const void *b)
{
  return SL_COMPARE (sl_span_duration (*(const SlSpan *const *) a), sl_span_duration (*(const SlSpan *const *) b));
}

static const SlSpan *
find_median (const SlSpans *regions)
{
  g_autoptr (GPtrArray) whole = g_ptr_array_new ();

  SL_VEC_FOREACH (span, regions)
    if (!(span->flags & SL_SPAN_INCOMPLETE))
      g_ptr_array_add (whole, span);
  g_ptr_array_sort (whole, compare_durations);
  return whole->len > 0 ? whole->pdata[whole->len / 2] : NULL;
}

int
main (int argc, char **argv)
{
  g_return_val_if_fail (argc == 2, 2);

  g_autoptr (SlStore) store = open_file (argv[1], NULL);
  G_GNUC_UNUSED g_autoptr (SlStats) linked = compute_stats (store, "region workload");
  guint n_segments = sl_store_get_status (store).n_segments;

  for (guint round = 1; round <= N_ROUNDS; round++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (GTimer) timer = g_timer_new ();
      g_autoptr (SlSegment) segment = sl_store_get_segment (store, round * n_segments / (N_ROUNDS + 1), NULL, &error);
      double decoding = g_timer_elapsed (timer, NULL);

      g_assert_no_error (error);

      const SlSpan *span = find_median (&segment->spans[SL_KIND_REGION]);

      if (span == NULL)
        continue;
      g_timer_start (timer);

      g_autoptr (SlCriticalPath) path = sl_critical_path_find (store, segment, SL_KIND_REGION, span, NULL, &error);

      g_assert_no_error (error);
      g_assert_cmpint (path->time.to - path->time.from, ==, sl_span_duration (span));
      g_print ("%.1f %.1f\n", decoding * 1000, (decoding + g_timer_elapsed (timer, NULL)) * 1000);
    }
  return 0;
}
