/* A Go trace's tasks, wakers and processors. */

#include "analysis/details/sl-details.h"
#include "analysis/details/sl-stack-at-time.h"
#include "support/answers.h"
#include "writers/latch-trace.h"

#define MS G_GINT64_CONSTANT (1000000)

static const SlStoreOptions options[] = { { 0 }, { .segment_size = 700 } };

static void
test_task_and_waker (gconstpointer store_options)
{
  g_autoptr (GBytes) bytes = write_latch_trace (TRUE);
  g_autoptr (SlStore) store = open_bytes (bytes, store_options);
  g_autoptr (SlLodTree) lod_tree = build_lod_tree (store);
  g_autoptr (SlStats) stats = compute_stats (store, "region name");
  g_autoptr (SlDetails) details = NULL;
  g_autoptr (GString) told = g_string_new (NULL);

  g_assert_true (sl_details_load (lod_tree, &sl_stats_find (stats, "latch")->longest, stats->query->workload, G_MAXUINT,
                                  &details, NULL, NULL));
  SL_VEC_FOREACH (line, &details->task_log->lines)
    g_string_append_printf (told, "%s on %s, ", line->text, line->track);
  g_assert_cmpstr (told->str, ==,
                   "get on Goroutine 1, latch on Goroutine 1, compact on Goroutine 2, level: 3 on Goroutine 2, slow: "
                   "compaction on Goroutine 1, ");
  g_assert_true (sl_range_equal (details->task_log->time, (SlRange){ 9950 * MS, 9950 * MS + 33405000 }));
  g_assert_cmpstr (details->waker.name, ==, "Goroutine 2");

  g_autoptr (GArray) stack = sl_stack_at_time (store, 0, 2, details->wait_ref.end, NULL);

  g_assert_cmpuint (stack->len, ==, 2);
  g_assert_cmpstr (g_array_index (stack, SlFrame, 1).function, ==, "main.compactor");
}

/* Of the complete spans of a kind whose callsite has a state: a sum over their goroutines and their times. */
static guint64
hash_runs (SlStore *store, SlKind kind, guint *n_on_processor)
{
  guint64 hash = 0;

  for (guint index = 0; index < sl_store_get_status (store).n_linked; index++)
    {
      g_autoptr (SlSegment) segment = sl_store_get_segment (store, index, NULL, NULL);

      SL_VEC_FOREACH (span, &segment->spans[kind])
        if ((span->flags & (SL_SPAN_ENDS_HERE | SL_SPAN_INCOMPLETE)) == SL_SPAN_ENDS_HERE
            && (kind == SL_KIND_CPU_SLICE || g_str_equal (sl_segment_callsite (segment, span)->name, "running")))
          {
            guint64 track = segment->tracks.at[span->track].id;

            hash += ((kind == SL_KIND_CPU_SLICE ? span->id : track) * 1000003 + (guint64) span->start)
                    * (guint64) span->end;
            if (kind == SL_KIND_CPU_SLICE)
              n_on_processor[MIN (track, 7)]++;
          }
    }
  return hash;
}

/* Turns and running states are worked out apart: by thread, and by goroutine. */
static void
test_processors (void)
{
  g_autofree char *path = g_build_filename (g_getenv ("SPANLIGHT_SAMPLES"), "kv-server.trace.zst", NULL);
  guint counts[2][8] = { 0 };

  for (guint i = 0; i < 2; i++)
    {
      g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *[]){ path, NULL });
      g_autoptr (SlStore) store =
          sl_store_open (inputs, &(SlStoreOptions){ .segment_size = (guint64) i * 40000 }, NULL, NULL);
      g_autoptr (SlStats) stats = compute_stats (store, "state name");
      guint64 n_turns = 0;

      g_assert_cmpuint (hash_runs (store, SL_KIND_CPU_SLICE, counts[i]), ==, hash_runs (store, SL_KIND_STATE, NULL));
      for (guint processor = 0; processor < 8; processor++)
        n_turns += counts[i][processor];
      g_assert_cmpuint (n_turns, ==, sl_stats_find (stats, "running")->durations.count);
    }
  g_assert_cmpuint (MIN (counts[0][0], counts[0][1]), >, 1000);
  g_assert_cmpmem (counts[0], sizeof counts[0], counts[1], sizeof counts[1]);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_data_func ("/scheduling/task-and-waker", &options[0], test_task_and_waker);
  g_test_add_data_func ("/scheduling/task-and-waker-in-small-segments", &options[1], test_task_and_waker);
  g_test_add_func ("/scheduling/processors", test_processors);
  return g_test_run ();
}
