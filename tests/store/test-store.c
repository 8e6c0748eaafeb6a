#include <glib/gstdio.h>
#include <unistd.h>

#include "analysis/query/sl-longest.h"
#include "support/answers.h"
#include "support/bytes-source.h"
#include "writers/go-simulation.h"
#include "writers/go-writer.h"

static GBytes *
simulate (guint32 seed, guint skew)
{
  return go_simulate (&(GoSimulation){ seed, 26, 60, 4, 400000, 90000, 700, skew, TRUE }, NULL, NULL);
}

/* All that the command line can tell of a trace, percentiles included. */
static char *
tell_everything (SlStore *store)
{
  static const char *const queries[] = { "region path", "region workload", "region workload,name task",
                                         "task path",   "state callsite",  "goroutine name",
                                         "gc name" };
  g_autoptr (SlQuery) query = parse_query ("region name");
  g_autoptr (SlReducer) longest = sl_longest_reducer_new (query, NULL, 50);
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (queries); i++)
    {
      g_autoptr (SlStats) stats = compute_stats (store, queries[i]);
      g_assert_cmpuint (stats->rows->len, >, 0);
      for (guint j = 0; j < stats->rows->len; j++)
        {
          const SlStatsRow *row = stats->rows->pdata[j];
          const gint64 figures[] = { (gint64) row->durations.count,
                                     (gint64) row->incomplete,
                                     sl_sum_get (row->durations.total),
                                     sl_sum_get (row->self),
                                     row->durations.min,
                                     row->durations.max,
                                     sl_durations_percentile (&row->durations, 50),
                                     sl_durations_percentile (&row->durations, 99),
                                     row->longest.start };
          g_string_append_printf (text, "\n%s %s", row->keys[0], row->keys[1]);
          for (gsize k = 0; k < G_N_ELEMENTS (figures); k++)
            g_string_append_printf (text, " %" G_GINT64_FORMAT, figures[k]);
        }
    }

  run_reducer (store, longest);
  const SlSpanList *spans = sl_longest_reducer_peek (longest);
  g_assert_cmpuint (spans->longest.len, ==, 50);
  for (guint i = 0; i < spans->longest.len; i++)
    {
      const SlListedSpan *span = &spans->longest.at[i];
      g_string_append_printf (text, "\n%s %s %s %" G_GINT64_FORMAT, span->name, span->track, span->workload,
                              span->place.start);
    }

  g_autofree char *events = tell_events (store);
  g_autofree char *warnings = tell_warnings (store);
  g_string_append_printf (text, "\n%s\n%s\n%" G_GINT64_FORMAT, events, warnings, sl_store_get_status (store).time.to);
  return g_string_free (text, FALSE);
}

static void
test_same_answers (void)
{
  static const SlStoreOptions variants[] = {
    { .jobs = 1, .segment_size = 1500 },
    { .jobs = 7, .segment_size = 1500 },
    { .jobs = 3, .segment_size = 20000, .memory = 1 },
    { .jobs = 2, .segment_size = 5000, .memory = 200000 },
  };

  for (guint32 seed = 1; seed <= 2; seed++)
    {
      g_autoptr (GBytes) bytes = simulate (seed, seed == 2 ? 25 : 0);
      g_autoptr (SlStore) whole = open_bytes (bytes, NULL);
      g_autofree char *expected = tell_everything (whole);

      for (gsize i = 0; i < G_N_ELEMENTS (variants); i++)
        {
          g_autoptr (SlStore) store = open_bytes (bytes, &variants[i]);
          g_autofree char *answers = tell_everything (store);
          g_assert_cmpuint (sl_store_get_status (store).n_segments, >,
                            (guint64) 3 * sl_store_get_status (whole).n_segments);
          g_assert_cmpstr (answers, ==, expected);
        }
    }
}

/* A region that began before the trace ends in its last generation, and encloses all that came before. */
static GBytes *
write_late_parent (void)
{
  GoWriter *w = go_writer_new (26, NULL);

  for (guint64 time = 0; time < 8000; time += 100)
    {
      if (time % 1000 == 0 && time > 0)
        go_writer_end_generation (w);
      if (time % 1000 == 0)
        RUNNING (w, time, 1);
      BEGIN (w, time + 10, "read");
      END (w, time + 20 + time / 100, "read");
    }
  END (w, 8000, "RAFT");
  return go_writer_finish (w);
}

/* Each reducer is the first of its store, so that none has a trace that another has linked for it. */
static char *
tell_narrowed (const char *path, const SlStoreOptions *options, const char *words, const char *search, gint64 from)
{
  g_autoptr (SlQuery) query = parse_query (words);
  g_autoptr (SlFilter) filter = search != NULL ? sl_filter_parse (search, NULL, NULL) : NULL;
  GString *text = g_string_new (NULL);

  sl_query_set_filter (query, filter);
  query->starts = from > 0 ? (SlRange){ from, 3 * from } : SL_RANGE_ALL;

  g_autoptr (SlStore) store = open_file (path, options), other_store = open_file (path, options);
  g_autoptr (SlReducer) counts = sl_stats_reducer_new (query), longest = sl_longest_reducer_new (query, NULL, 5);

  run_reducer (store, counts);
  run_reducer (other_store, longest);

  g_autoptr (SlStats) stats = sl_stats_reducer_take (counts);

  for (guint i = 0; i < stats->rows->len; i++)
    {
      const SlStatsRow *row = stats->rows->pdata[i];

      g_string_append_printf (text, "%s %" G_GUINT64_FORMAT " %" G_GINT64_FORMAT "\n", row->keys[0],
                              row->durations.count, sl_sum_get (row->self));
    }
  for (guint i = 0; i < sl_longest_reducer_peek (longest)->longest.len; i++)
    {
      const SlListedSpan *span = &sl_longest_reducer_peek (longest)->longest.at[i];

      g_string_append_printf (text, "%s %" G_GINT64_FORMAT "\n", span->workload, span->place.start);
    }
  return g_string_free (text, FALSE);
}

static void
test_same_narrowed_answers (void)
{
  static const char *const questions[][2] = {
    { "region name", "workload:RAFT" },   { "region name", "dur>30ns" },          { "region workload", NULL },
    { "region path", "track:Goroutine" }, { "region name task", "workload:/./" }, { "state name", "dur>1ns" },
  };
  g_autoptr (GBytes) late = write_late_parent (),
                     busy = go_simulate (&(GoSimulation){ 5, 26, 20, 3, 60000, 9000, 700, 0, TRUE }, NULL, NULL);
  guint n_answered = 0;

  for (gsize i = 0; i < 4 * G_N_ELEMENTS (questions); i++)
    {
      g_autofree char *name = g_strdup_printf ("narrowed-%zu", i), *path = save_bytes (name, i % 2 ? busy : late);
      const char *words = questions[i / 4][0], *search = questions[i / 4][1];
      gint64 from = i % 4 < 2 ? 0 : i % 2 ? 300000 : 1500;
      g_autofree char *expected = tell_narrowed (path, &(SlStoreOptions){ .no_cache = TRUE }, words, search, from);

      n_answered += expected[0] != '\0';
      g_assert_true (i != 0 || g_str_has_prefix (expected, "read 80 "));
      assert_told (
          tell_narrowed (path, &(SlStoreOptions){ .segment_size = 1500, .no_cache = TRUE }, words, search, from),
          expected);
      for (int round = 0; round < 2; round++)
        assert_told (tell_narrowed (path, &(SlStoreOptions){ .segment_size = 1500 }, words, search, from), expected);
    }
  g_assert_cmpuint (n_answered, >=, 4 * G_N_ELEMENTS (questions) - 4);
}

static void
test_windows_add_up (void)
{
  g_autoptr (GBytes) bytes = simulate (3, 0);
  g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = 4000 });
  g_autoptr (SlStats) all = compute_stats (store, "region name auto RAFT");
  gint64 step = sl_store_get_status (store).time.to / 7 + 1;
  guint64 count = 0, incomplete = 0;

  for (gint64 from = 0; from < 7 * step; from += step)
    {
      g_autoptr (SlQuery) query = parse_query ("region name auto RAFT");
      query->starts = (SlRange){ from, from + step - 1 };
      g_autoptr (SlReducer) reducer = sl_stats_reducer_new (query);
      g_assert_true (sl_pass_run (&(SlPass){ .reducers = &reducer, .n_reducers = 1 }, store, NULL, NULL));

      g_autoptr (SlStats) part = sl_stats_reducer_take (reducer);
      count += sl_stats_find (part, "RAFT")->durations.count;
      incomplete += sl_stats_find (part, "RAFT")->incomplete;
    }
  g_assert_cmpuint (count, ==, sl_stats_find (all, "RAFT")->durations.count);
  g_assert_cmpuint (incomplete, ==, sl_stats_find (all, "RAFT")->incomplete);
}

static void
assert_same_spans (const SlSegment *a, const SlSegment *b)
{
  g_assert_cmpuint (a->callsites->len, ==, b->callsites->len);
  for (guint i = 0; i < a->callsites->len; i++)
    g_assert_true (sl_callsite_equal (a->callsites->pdata[i], b->callsites->pdata[i]));
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    g_assert_cmpmem (a->spans[kind].at, a->spans[kind].len * sizeof (SlSpan), b->spans[kind].at,
                     b->spans[kind].len * sizeof (SlSpan));
  for (guint i = 0; i < a->tracks.len; i++)
    g_assert_cmpuint (a->tracks.at[i].row, ==, b->tracks.at[i].row);
}

static void
test_eviction (void)
{
  const SlStoreOptions options = { .memory = 300000, .segment_size = 5000 };
  g_autoptr (GBytes) bytes = simulate (4, 0);
  g_autoptr (SlStore) store = open_bytes (bytes, &options);
  g_autoptr (GPtrArray) first_time = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_segment_unref);

  run_reducer (store, NULL);
  guint n_segments = sl_store_get_status (store).n_segments;
  for (guint i = 0; i < n_segments; i++)
    {
      g_ptr_array_add (first_time, sl_store_get_segment (store, i, NULL, NULL));
      g_assert_cmpuint (sl_store_get_status (store).cache_used, <=, options.memory);
    }

  g_autoptr (SlSegment) latest = sl_store_get_cached_segment (store, n_segments - 1);
  g_assert_true (latest == first_time->pdata[n_segments - 1]);
  for (guint i = n_segments / 2; i-- > 0;)
    {
      g_assert_null (sl_store_get_cached_segment (store, i));
      g_autoptr (SlSegment) again = sl_store_get_segment (store, i, NULL, NULL);
      g_assert_true (again != first_time->pdata[i]);
      assert_same_spans (again, first_time->pdata[i]);
    }
}

/* A source that notes what is read of it. */
typedef struct
{
  SlSource parent;
  SlSource *inner;
  guint64 lowest;
  gboolean is_watched;
  _Atomic guint64 n_bytes;
} Watched;

static gssize
watched_read (SlSource *source, guint64 offset, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  Watched *self = (Watched *) source;

  self->n_bytes += size;
  if (self->is_watched)
    self->lowest = MIN (self->lowest, offset);
  return sl_source_read (self->inner, offset, buffer, size, cancellable, error);
}

static double
watched_fraction (SlSource *source, guint64 offset)
{
  return -1;
}

static void
watched_clear (SlSource *source)
{
  sl_source_unref (((Watched *) source)->inner);
}

static Watched *
watched_new (GBytes *bytes)
{
  static const SlSourceClass class = { watched_read, watched_fraction, NULL, watched_clear };
  Watched *self = (Watched *) sl_source_new (&class, sizeof (Watched));

  self->inner = bytes_source_new (bytes);
  return self;
}

/* Most of this trace is its strings, and the budget has no room for them. */
static void
test_tables_are_loaded_once (void)
{
  GoWriter *w = go_writer_new (26, NULL);

  go_writer_set_batch_size (w, 1000);
  RUNNING (w, 0, 1);
  for (guint i = 1; i <= 5000; i++)
    {
      g_autofree char *message = g_strdup_printf ("%0200u", i);

      EVENT (w, (guint64) i * 1000, EV_LOG, 0, go_writer_string (w, "id"), go_writer_string (w, message), 0);
    }

  g_autoptr (GBytes) bytes = go_writer_finish (w);
  Watched *source = watched_new (bytes);
  g_autoptr (SlStore) store =
      sl_store_open_source (&source->parent, NULL, &(SlStoreOptions){ .memory = 1, .segment_size = 1000 }, NULL, NULL);

  run_reducer (store, NULL);
  g_assert_cmpuint (sl_store_get_status (store).n_segments, >, 30);
  g_assert_cmpuint (source->n_bytes, <, 5 * g_bytes_get_size (bytes));
}

static void
test_jump_reads_nothing_earlier (void)
{
  g_autoptr (GBytes) bytes = simulate (5, 0);
  Watched *source = watched_new (bytes);
  g_autoptr (SlStore) store =
      sl_store_open_source (&source->parent, NULL, &(SlStoreOptions){ .memory = 1, .segment_size = 5000 }, NULL, NULL);
  run_reducer (store, NULL);

  source->lowest = G_MAXUINT64;
  source->is_watched = TRUE;
  g_autoptr (SlSegment) segment = sl_store_get_segment (store, sl_store_get_status (store).n_segments - 2, NULL, NULL);
  g_assert_cmpuint (segment->spans[SL_KIND_REGION].len, >, 0);
  g_assert_cmpuint (source->lowest, <, g_bytes_get_size (bytes));
  g_assert_cmpuint (source->lowest, >, g_bytes_get_size (bytes) - 100000);
}

static void
test_slots (void)
{
  g_autoptr (GBytes) bytes = simulate (6, 0);
  g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = 3000 });
  g_auto (GStrv) groups = NULL;

  run_reducer (store, NULL);
  g_autoptr (GArray) rows = sl_store_dup_rows (store, &groups);
  g_autofree gint64 *free_since = g_new0 (gint64, rows->len);
  guint64 n_lives = 0;

  for (guint i = 0; i < sl_store_get_status (store).n_segments; i++)
    {
      g_autoptr (SlSegment) segment = sl_store_get_segment (store, i, NULL, NULL);
      g_autofree gint64 *before = g_memdup2 (free_since, rows->len * sizeof (gint64));
      SL_VEC_FOREACH (lifetime, &segment->spans[SL_KIND_LIFETIME])
        {
          guint32 row = segment->tracks.at[lifetime->track].row;
          if (!(lifetime->flags & SL_SPAN_ENDS_HERE))
            continue;
          g_assert_cmpint (lifetime->start, >=, before[row]);
          SL_VEC_FOREACH (other, &segment->spans[SL_KIND_LIFETIME])
            g_assert_true (other == lifetime || !(other->flags & SL_SPAN_ENDS_HERE)
                           || segment->tracks.at[other->track].row != row || other->end <= lifetime->start
                           || other->start >= lifetime->end);
          g_assert_cmpstr (groups[g_array_index (rows, SlRow, row).group], ==,
                           sl_segment_callsite (segment, lifetime)->name);
          free_since[row] = MAX (free_since[row], lifetime->end);
          n_lives++;
        }
    }
  g_assert_cmpuint (n_lives, ==, sl_store_get_status (store).n_tracks);
  g_assert_cmpuint (rows->len, <, n_lives / 3);
}

static void
test_file_shrinks (void)
{
  g_autoptr (GBytes) bytes = simulate (9, 0);
  g_autofree char *path = save_bytes ("shrinking.trace", bytes);
  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *const[]){ path, NULL });
  g_autoptr (SlStore) store = sl_store_open (inputs, &(SlStoreOptions){ 0 }, NULL, NULL);
  g_autoptr (GError) error = NULL;

  run_reducer (store, NULL);
  g_assert_cmpint (truncate (path, 1000), ==, 0);
  g_assert_null (sl_store_get_segment (store, 1, NULL, &error));
  g_assert_error (error, SL_ERROR, SL_ERROR_READ);
  g_assert_nonnull (strstr (error->message, "shrunk"));
}

static void
test_key_limit (void)
{
  GoWriter *w = go_writer_new (26, NULL);

  RUNNING (w, 0, 1);
  for (guint64 i = 0; i < SL_STATS_MAX_KEYS + 500; i++)
    {
      g_autofree char *name = g_strdup_printf ("r%" G_GUINT64_FORMAT, i % (SL_STATS_MAX_KEYS + 300));
      BEGIN (w, i * 10, name);
      END (w, i * 10 + 3, name);
    }

  g_autoptr (GBytes) bytes = go_writer_finish (w);
  for (guint64 segment_size = 0; segment_size <= 100000; segment_size += 100000)
    {
      g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = segment_size });
      g_autoptr (SlStats) stats = compute_stats (store, "region name");
      const SlStatsRow *rest = stats->rows->pdata[stats->rows->len - 1];

      g_assert_cmpuint (stats->rows->len, ==, SL_STATS_MAX_KEYS + 1);
      g_assert_true (rest->is_rest);
      g_assert_cmpuint (rest->durations.count, ==, 300);
      g_assert_cmpuint (sl_stats_find (stats, "r199")->durations.count, ==, 2);
      g_assert_null (sl_stats_find (stats, "r100000"));
    }
}

static void
test_copy_of_greatest (void)
{
  static const char *const names[] = { "a", "b", "c", "d" };
  GoWriter *w = go_writer_new (26, NULL);

  RUNNING (w, 0, 1);
  for (guint64 i = 0; i < G_N_ELEMENTS (names); i++)
    {
      BEGIN (w, i * 100 + 1, names[i]);
      END (w, i * 110 + 11, names[i]);
    }

  g_autoptr (GBytes) bytes = go_writer_finish (w);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);
  g_autoptr (SlQuery) query = parse_query ("region name");
  g_autoptr (SlReducer) reducer = sl_stats_reducer_new (query);

  run_reducer (store, reducer);

  g_autoptr (SlStats) some = sl_stats_reducer_copy (reducer, 2), all = sl_stats_reducer_copy (reducer, 4);
  const SlStatsRow *rest = some->rows->pdata[some->rows->len - 1];

  g_assert_cmpuint (some->rows->len, ==, 3);
  g_assert_nonnull (sl_stats_find (some, "c"));
  g_assert_true (rest->is_rest);
  g_assert_cmpint (sl_sum_get (rest->durations.total), ==, 10 + 20);
  g_assert_nonnull (sl_stats_find (all, "a"));
}

static SlStore *
open_beginning (const char *sample, guint64 size, GError **error)
{
  g_autofree char *path = g_build_filename (g_getenv ("SPANLIGHT_SAMPLES"), sample, NULL);
  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *[]){ path, NULL });

  return sl_store_open_beginning (inputs->pdata[0], &(SlStoreOptions){ .segment_size = size }, NULL, error);
}

static guint64
count_drawn (SlStore *store)
{
  g_autoptr (SlLodTree) lod_tree = build_lod_tree (store);

  return sl_lod_tree_count_spans (lod_tree, SL_KIND_REGION) + sl_lod_tree_count_spans (lod_tree, SL_KIND_EVENT);
}

static void
test_beginning (void)
{
  static const char *const sorted[] = { "clang.json.zst", "gallery.jsonl.zst", "shop.otlp.zst", "frames.pftrace.zst",
                                        "spanlight.perf.zst" };
  g_autoptr (GError) of_go = NULL, of_small = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (sorted); i++)
    {
      g_autoptr (GBytes) bytes = read_recording (sorted[i]);
      g_autoptr (SlStore) beginning = open_beginning (sorted[i], g_bytes_get_size (bytes) / 17, NULL),
                          whole = open_recording (sorted[i], NULL);

      g_assert_cmpuint (count_drawn (beginning), >, 0);
      g_assert_cmpuint (count_drawn (beginning), <, count_drawn (whole) / 4);
    }
  g_assert_null (open_beginning ("kv-server.trace.zst", 4000, &of_go));
  g_assert_error (of_go, SL_ERROR, SL_ERROR_ABSENT);
  g_assert_null (open_beginning ("clang.json.zst", 0, &of_small));
  g_assert_error (of_small, SL_ERROR, SL_ERROR_ABSENT);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/store/same-answers-for-any-budget-threads-and-segments", test_same_answers);
  g_test_add_func ("/store/windows-add-up", test_windows_add_up);
  g_test_add_func ("/store/evicted-segments-decode-alike", test_eviction);
  g_test_add_func ("/store/a-jump-reads-nothing-earlier", test_jump_reads_nothing_earlier);
  g_test_add_func ("/store/slots-are-shared-without-overlap", test_slots);
  g_test_add_func ("/store/file-shrinks", test_file_shrinks);
  g_test_add_func ("/store/key-limit", test_key_limit);
  g_test_add_func ("/store/copy-of-the-greatest-keys", test_copy_of_greatest);
  g_test_add_func ("/store/tables-are-loaded-once", test_tables_are_loaded_once);
  g_test_add_func ("/store/same-answers-with-filters-ranges-and-caches", test_same_narrowed_answers);
  g_test_add_func ("/store/beginning", test_beginning);
  return g_test_run ();
}
