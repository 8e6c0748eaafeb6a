/* What is counted from a span table must be what a pass would count. */

#include "analysis/explain/sl-table-stats.h"
#include "analysis/stats/sl-stats-request.h"
#include "support/answers.h"
#include "writers/go-writer.h"

#define MS G_GINT64_CONSTANT (1000000)

static void
count_listed (const SlTableSpan *span, gpointer n_spans)
{
  *(guint64 *) n_spans += !(span->flags & SL_SPAN_INCOMPLETE);
}

static void
test_table_is_prepared (void)
{
  g_autoptr (GBytes) bytes = read_recording ("kv-server");
  g_autofree char *path = save_bytes ("prepared", bytes);
  g_autoptr (SlStore) store = open_file (path, NULL),
                      uncached = open_file (path, &(SlStoreOptions){ .no_cache = TRUE });
  g_autoptr (SlStats) stats = compute_stats (uncached, "region workload");
  g_autoptr (SlReducer) reducer = sl_span_table_prepare (store, stats->query);
  guint64 n_spans = 0;
  guint n_segments = 0;

  g_assert_null (sl_span_table_prepare (uncached, stats->query));
  run_reducer (store, reducer);

  g_autoptr (SlSpanTable) table = sl_span_table_new (
      store, stats->query, NULL, NULL, &(SlPass){ .progress = count_segments, .data = &n_segments }, NULL, NULL);

  g_assert_cmpuint (n_segments, ==, 0);
  g_assert_true (sl_span_table_foreach (table, "RAFT", SL_RANGE_ALL, count_listed, &n_spans, NULL, NULL));
  g_assert_cmpuint (n_spans, ==, sl_stats_find (stats, "RAFT")->durations.count);
}

static char *
tell_rows (const SlStats *stats)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < stats->rows->len; i++)
    {
      const SlStatsRow *row = stats->rows->pdata[i];
      const gint64 figures[] = { (gint64) row->durations.count,
                                 sl_sum_get (row->durations.total),
                                 sl_sum_get (row->self),
                                 sl_sum_get (row->busy),
                                 (gint64) row->incomplete,
                                 (gint64) row->n_inferred,
                                 row->longest.start,
                                 row->cpu_ns,
                                 row->durations.count > 0 ? sl_durations_percentile (&row->durations, 90) : 0 };

      g_string_append (text, row->keys[0]);
      for (gsize j = 0; j < G_N_ELEMENTS (figures); j++)
        g_string_append_printf (text, " %" G_GINT64_FORMAT, figures[j]);
    }
  return g_string_free (text, FALSE);
}

/* A range has the same figures from the table as from a pass. */
static void
test_range_from_table (void)
{
  static const char *const names[] = { "kv-server", "http-service", "gallery.jsonl.zst" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (SlStore) store = open_recording (names[i], &(SlStoreOptions){ .segment_size = 50000 });
      g_autoptr (SlStats) whole = compute_stats (store, "region name");
      g_autoptr (SlSpanTable) table = sl_span_table_new (store, whole->query, NULL, NULL, &(SlPass){ 0 }, NULL, NULL);
      g_autoptr (SlQuery) query = sl_query_copy (whole->query);
      gint64 length = sl_store_get_status (store).duration;

      query->starts = (SlRange){ length / 3, length };

      g_autoptr (SlReducer) reducer = sl_stats_reducer_new (query);

      run_reducer (store, reducer);

      g_autoptr (SlStats) passed = sl_stats_reducer_take (reducer),
                          counted = sl_span_table_count (table, query, NULL, NULL, NULL);
      g_autofree char *expected = tell_rows (passed);

      g_assert_true (sl_span_table_explains (table, whole));
      g_assert_false (sl_span_table_explains (table, passed));
      g_assert_cmpuint (passed->rows->len, >, 2);
      assert_told (tell_rows (counted), expected);
    }
}

static SlStats *
compute_with_cpu (SlStore *store, SlQuery *query)
{
  SlStats *stats;

  g_assert_true (sl_stats_compute (store, &(SlStatsRequest){ query, TRUE }, &(SlPass){ 0 }, &stats, NULL, NULL));
  return stats;
}

/* One goroutine stays in each of its regions for many segments, so its samples must wait to be placed. */
static GBytes *
write_long_regions (void)
{
  GoWriter *w = go_writer_new (26, NULL);

  go_writer_set_batch_size (w, 200);
  for (guint64 step = 0; step < 4000; step++)
    for (guint64 id = 1; id <= 2; id++)
      {
        guint64 time = step * MS, length = id == 1 ? 1000 : 2;
        const char *name = id == 2 ? "short" : step / length % 2 == 0 ? "even" : "odd";

        go_writer_set_thread (w, id);
        if (step == 0)
          EVENT (w, time, EV_STATUS, id, id, IS_RUNNING);
        if (step % length == 0)
          BEGIN (w, time, name);
        if (step % 10 == 0)
          go_writer_sample (w, time + 5, id, go_writer_stack (w, "main.work"));
        if (step % length == length - 1)
          END (w, time + 10, name);
      }
  return go_writer_finish (w);
}

/* The second opening has the samples from the cache folder. */
static void
test_cpu_of_range (gconstpointer recording)
{
  g_autoptr (GBytes) bytes = recording != NULL ? read_recording (recording) : write_long_regions ();
  g_autofree char *path = save_bytes ("sampled", bytes);

  for (guint opening = 0; opening < 2; opening++)
    {
      g_autoptr (SlStore) store = open_file (path, &(SlStoreOptions){ .segment_size = 3000 });
      g_autoptr (SlQuery) of_all = parse_query ("region workload"), query = sl_query_copy (of_all);
      g_autoptr (SlStats) whole = compute_with_cpu (store, of_all);
      g_autoptr (SlSpanTable) table = sl_span_table_new (store, of_all, NULL, NULL, &(SlPass){ 0 }, NULL, NULL);
      gint64 length = sl_store_get_status (store).duration, cpu_ns = 0;

      g_assert_true (sl_span_table_explains (table, whole));
      for (gint64 from = 0; from < length; from += length / 5 + 1)
        {
          query->starts = (SlRange){ from, from + length / 5 };

          g_autoptr (SlStats) passed = compute_with_cpu (store, query),
                              counted = sl_span_table_count (table, query, whole->samples, NULL, NULL);
          g_autofree char *expected = tell_rows (passed);

          assert_told (tell_rows (counted), expected);
          for (guint i = 0; i < counted->rows->len; i++)
            cpu_ns += ((const SlStatsRow *) counted->rows->pdata[i])->cpu_ns;
        }
      g_assert_cmpint (cpu_ns, >, 0);
    }
}

/* The limit is passed while samples wait for their region's end. */
static void
test_too_many_samples (void)
{
  const guint64 n_samples = SL_MAX_TIMED_SAMPLES + 1000;
  GoWriter *w = go_writer_new (26, NULL);

  go_writer_set_thread (w, 1);
  EVENT (w, 0, EV_STATUS, 1, 1, IS_RUNNING);
  BEGIN (w, 0, "long");
  for (guint64 i = 0; i < n_samples; i++)
    go_writer_sample (w, 5 + i * 10 * MS, 1, go_writer_stack (w, "main.work"));
  END (w, n_samples * 10 * MS, "long");

  g_autoptr (GBytes) bytes = go_writer_finish (w);
  g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = 200000 });
  g_autoptr (SlQuery) query = parse_query ("region workload");
  g_autoptr (SlStats) whole = compute_with_cpu (store, query);
  g_autoptr (SlSpanTable) table = sl_span_table_new (store, query, NULL, NULL, &(SlPass){ 0 }, NULL, NULL);

  g_assert_cmpint (((const SlStatsRow *) whole->rows->pdata[0])->cpu_ns, ==, (gint64) n_samples * 10000000);
  g_assert_cmpuint (whole->samples->timed.len, ==, 0);
  g_assert_false (sl_span_table_explains (table, whole));
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/span-table/table-is-prepared", test_table_is_prepared);
  g_test_add_func ("/span-table/range-from-table", test_range_from_table);
  g_test_add_data_func ("/span-table/cpu-of-a-range/recorded", "kv-server", test_cpu_of_range);
  g_test_add_data_func ("/span-table/cpu-of-a-range/long-regions", NULL, test_cpu_of_range);
  g_test_add_func ("/span-table/too-many-samples", test_too_many_samples);
  return g_test_run ();
}
