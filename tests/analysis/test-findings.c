/* Findings, the runtime's figures and the summary of a range. */

#include <math.h>

#include "analysis/details/sl-range-summary.h"
#include "analysis/findings/sl-overview-text.h"
#include "support/answers.h"
#include "writers/go-writer.h"

#define MS ((guint64) 1000000)
#define EV_PROCESSORS 9

static SlOverview *
compute (SlStore *store, SlRange range, guint n_segments)
{
  g_autoptr (SlQuery) query = sl_query_new ();
  g_autoptr (GError) error = NULL;

  query->starts = range;

  SlOverview *overview = sl_overview_compute (store, query, &(SlPass){ .n_segments = n_segments }, NULL, &error);

  g_assert_no_error (error);
  return overview;
}

/* "KIND! COUNT FUNCTION" for each, with the mark only for a problem. */
static char *
tell_findings (SlStore *store, SlRange range)
{
  g_autoptr (SlOverview) overview = compute (store, range, 0);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < overview->findings.all->len; i++)
    {
      const SlFinding *finding = overview->findings.all->pdata[i];
      const SlFrame *frame = sl_finding_get_frame (finding);

      g_string_append_printf (text, "%s%s%s %" G_GUINT64_FORMAT " %s", i > 0 ? " | " : "", finding->key,
                              finding->is_problem ? "!" : "", finding->count, frame != NULL ? frame->function : "-");
    }
  return g_string_free (text, FALSE);
}

/* Recordings */

static void
test_planted_faults (void)
{
  g_autofree char *path = g_build_filename (g_getenv ("SPANLIGHT_SAMPLES"), "shop.nettrace.zst", NULL);
  g_autoptr (SlStore) store = open_recording ("http-service", NULL), dotnet = open_file (path, NULL);

  assert_told (tell_findings (store, SL_RANGE_ALL),
               "contention! 18 main.(*shop).reloadPrices | tail! 19 main.loadSeatPlan");
  /* The prices are first reloaded at 0.6 s. */
  assert_told (tell_findings (store, (SlRange){ 0, 550 * MS }), "tail! 5 main.loadSeatPlan");
  assert_told (tell_findings (dotnet, SL_RANGE_ALL), "contention! 304 Shop.Program.Allocate | collector 48 "
                                                     "Shop.Program.Allocate | exceptions 91 Shop.Program.Request");
}

static void
test_same_in_any_segments (void)
{
  static const SlStoreOptions options[] = {
    { .no_cache = TRUE }, { .no_cache = TRUE, .segment_size = 5000, .jobs = 4, .memory = 1 << 20 }, { 0 }, { 0 }
  };
  g_autofree char *first = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    {
      g_autoptr (SlStore) store = open_recording ("http-service", &options[i]);
      g_autoptr (SlOverview) overview = compute (store, SL_RANGE_ALL, 0);

      if (first == NULL)
        first = sl_overview_to_markdown (overview);
      else
        assert_told (sl_overview_to_markdown (overview), first);
    }
}

/* The report, and every place that the findings mark on the minimap. */
static char *
open_and_tell (const char *path, guint *n_segments)
{
  g_autoptr (SlStore) store = open_file (path, &(SlStoreOptions){ .segment_size = 5000 });
  g_autoptr (SlQuery) query = sl_query_new ();
  g_autoptr (SlOverview) overview =
      sl_overview_compute (store, query, &(SlPass){ .progress = count_segments, .data = n_segments }, NULL, NULL);
  g_autofree char *report = sl_overview_to_markdown (overview);
  GString *text = g_string_new (report);

  for (guint i = 0; i < overview->findings.all->len; i++)
    {
      const SlCauseExample *parts = ((const SlFinding *) overview->findings.all->pdata[i])->occurrences.parts;

      for (guint part = 0; parts != NULL && part < SL_N_OCCURRENCES; part++)
        g_string_append_printf (text, " at %" G_GINT64_FORMAT " in %u", parts[part].time.from, parts[part].span.row);
    }
  return g_string_free (text, FALSE);
}

static void
test_kept (void)
{
  g_autoptr (GBytes) bytes = read_recording ("http-service");
  g_autofree char *path = save_bytes ("kept", bytes), *prepared = save_bytes ("prepared", bytes);
  guint n_first = 0, n_second = 0, n_prepared = 0;
  g_autofree char *first = open_and_tell (path, &n_first);

  g_assert_nonnull (strstr (first, " at 0 in 0 at "));
  assert_told (open_and_tell (path, &n_second), first);
  g_assert_cmpuint (n_first, >, 20);
  g_assert_cmpuint (n_second, ==, 0);

  /* A pass that is run anyway takes the place of the first of the two. */
  g_autoptr (SlStore) store = open_file (prepared, &(SlStoreOptions){ .segment_size = 5000 });
  g_autoptr (SlQuery) query = parse_query ("region workload");
  g_autoptr (SlReducer) survey = sl_overview_prepare (store, query->workload), stats = sl_stats_reducer_new (query);

  g_assert_true (sl_pass_run (&(SlPass){ (SlReducer *[]){ survey, stats }, 2 }, store, NULL, NULL));
  assert_told (open_and_tell (prepared, &n_prepared), first);
  g_assert_cmpuint (n_prepared, ==, n_first / 2);
}

static void
test_beginning (void)
{
  g_autoptr (SlStore) store = open_recording ("http-service", &(SlStoreOptions){ .segment_size = 5000 });
  g_autoptr (SlOverview) beginning = compute (store, SL_RANGE_ALL, 1), whole = compute (store, SL_RANGE_ALL, 0);
  g_autofree char *report = sl_overview_to_markdown (beginning);

  g_assert_true (beginning->is_partial && !whole->is_partial);
  g_assert_cmpint (beginning->time.to, <, whole->time.to / 2);
  g_assert_cmpint (beginning->request_ns, <, whole->request_ns / 2);
  g_assert_nonnull (strstr (report, "only of the first"));
  g_assert_null (strstr (report, "no goroutine leak"));
}

/* Written traces */

static GoWriter *
begin_trace (void)
{
  GoWriter *writer = go_writer_new (26, NULL);

  go_writer_set_thread (writer, 1);
  RUNNING (writer, 1, 1);
  EVENT (writer, 1, EV_PROCESSORS, 2, 0);
  return writer;
}

static SlStore *
end_trace (GoWriter *writer, guint64 time)
{
  go_writer_set_thread (writer, 1);
  EVENT0 (writer, time + 1, EV_DESTROY);

  g_autoptr (GBytes) bytes = go_writer_finish (writer);

  return open_bytes (bytes, NULL);
}

static void
add_pause (GoWriter *writer, guint64 from, guint64 to, const char *kind)
{
  EVENT (writer, from, EV_STW_BEGIN, go_writer_string (writer, kind), 0);
  EVENT0 (writer, to, EV_STW_END);
}

/* A pause takes both processors and an assist one, and what they share counts once. */
static void
test_collector (void)
{
  GoWriter *writer = begin_trace ();

  add_pause (writer, 100 * MS, 108 * MS, "GC sweep termination");
  add_pause (writer, 200 * MS, 205 * MS, "read mem stats");
  EVENT (writer, 500 * MS, EV_ASSIST_BEGIN, go_writer_stack (writer, "runtime.mallocgc main.build"));
  add_pause (writer, 550 * MS, 554 * MS, "GC mark termination");
  EVENT0 (writer, 600 * MS, EV_ASSIST_END);

  g_autoptr (SlStore) store = end_trace (writer, 1000 * MS);
  g_autoptr (SlOverview) overview = compute (store, SL_RANGE_ALL, 0);
  const double *figures = overview->runtimes.at[0].figures.at;

  g_assert_cmpfloat_with_epsilon (figures[SL_FIGURE_COLLECTOR_SHARE], (8 + 4 + 96 / 2.0) / 1000, 1e-6);
  g_assert_cmpfloat_with_epsilon (figures[SL_FIGURE_LONGEST_PAUSE], 8 * MS, 1);
  g_assert_cmpfloat_with_epsilon (figures[SL_FIGURE_MMU_1MS], 0, 1e-6);
  g_assert_cmpfloat_with_epsilon (figures[SL_FIGURE_MMU_10MS], 0.2, 1e-6);
  g_assert_cmpfloat_with_epsilon (figures[SL_FIGURE_MMU_100MS], 0.48, 1e-6);
  assert_told (tell_findings (store, SL_RANGE_ALL), "collector 0 main.build");
}

/* Every fourth request is paused, and one of those for longer than all the others together. */
static void
test_sampled_requests (void)
{
  GoWriter *writer = begin_trace ();
  guint64 time = MS, paused_ns = 0;

  for (guint64 i = 0; i < 120000; i++)
    {
      guint64 pause = i == 77776 ? 20000 * MS : i % 4 == 0 ? (i % 97 + 1) * 10000 : 0;

      BEGIN (writer, time, "request");
      if (pause > 0)
        {
          EVENT (writer, time + 500, EV_GC_BEGIN, i / 2 + 1, 0);
          add_pause (writer, time + 1000, time + 1000 + pause, "GC mark termination");
          EVENT (writer, time + pause + 1500, EV_GC_END, i / 2 + 2);
        }
      END (writer, time + pause + 50000, "request");
      time += pause + 60000;
      paused_ns += pause;
    }

  g_autoptr (SlStore) store = end_trace (writer, time);
  g_autoptr (SlOverview) overview = compute (store, SL_RANGE_ALL, 0);
  const SlFinding *finding = NULL;

  /* The longest pause is also a stall. */
  for (guint i = 0; i < overview->findings.all->len; i++)
    if (g_str_equal (((const SlFinding *) overview->findings.all->pdata[i])->key, "collector"))
      finding = overview->findings.all->pdata[i];
  g_assert_nonnull (finding);
  g_assert_true (finding->is_estimate);
  g_assert_cmpfloat_with_epsilon ((double) finding->cost_ns / (double) paused_ns, 1, 0.02);
}

static void
test_stall (void)
{
  GoWriter *writer = begin_trace ();

  add_pause (writer, 100 * MS, 500 * MS, "write heap dump");

  g_autoptr (SlStore) store = end_trace (writer, 1000 * MS);

  assert_told (tell_findings (store, SL_RANGE_ALL), "stall! 1 -");
}

/* Goroutines begin one after another, and each waits at one place until the trace ends after 3 s. */
static SlStore *
open_waiters (guint count, guint64 interval, const char *reason, const char *stack)
{
  GoWriter *writer = begin_trace ();

  for (guint64 id = 2; id < count + 2; id++)
    {
      go_writer_set_thread (writer, 1);
      EVENT (writer, id * interval, EV_CREATE, id, go_writer_stack (writer, "main.work"), 0);
      go_writer_set_thread (writer, 2);
      EVENT (writer, id * interval + 10, EV_START, id, 1);
      EVENT (writer, id * interval + 20, EV_BLOCK, go_writer_string (writer, reason), go_writer_stack (writer, stack));
    }
  return end_trace (writer, 3000 * MS);
}

static void
test_leak (void)
{
  g_autoptr (SlStore) leak = open_waiters (50, 55 * MS, "chan send", "runtime.chansend1 main.notify main.work");
  g_autoptr (SlStore) pool = open_waiters (50, MS, "chan receive", "runtime.chanrecv1 main.work");

  assert_told (tell_findings (leak, SL_RANGE_ALL), "leak! 50 main.notify");
  assert_told (tell_findings (pool, SL_RANGE_ALL), "");
}

static void
test_deadlock (void)
{
  g_autoptr (SlStore) store = open_waiters (2, MS, "sync", "sync.(*Mutex).Lock main.transfer main.work");
  g_autoptr (SlStore) late = open_waiters (2, 990 * MS, "sync", "sync.(*WaitGroup).Wait main.work");

  assert_told (tell_findings (store, SL_RANGE_ALL), "deadlock! 2 main.transfer");
  assert_told (tell_findings (late, SL_RANGE_ALL), "");
}

static void
test_range_summary (void)
{
  GoWriter *writer = begin_trace ();
  g_autoptr (SlQuery) query = sl_query_new ();
  SlRangeSummary summary = { 0 };

  BEGIN (writer, 101, "early");
  END (writer, 301, "early");
  BEGIN (writer, 401, "request");
  BEGIN (writer, 451, "read");
  END (writer, 651, "read");
  END (writer, 701, "request");

  g_autoptr (SlStore) store = end_trace (writer, 1000);

  g_assert_true (
      sl_range_summary_compute (&summary, store, query->workload, (SlRange){ 200, 500 }, &(SlPass){ 0 }, NULL, NULL));
  g_assert_cmpuint (summary.requests->rows->len, ==, 1);
  g_assert_cmpint (sl_stats_find (summary.requests, "request")->durations.max, ==, 300);
  assert_told (tell_weights (summary.wall), "early 100 | request 50 | request;read 50");
  g_assert_cmpint (summary.state_ns[SL_STATE_RUNNING], ==, 300);
  sl_range_summary_clear (&summary);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/findings/planted-faults", test_planted_faults);
  g_test_add_func ("/findings/same-in-any-segments", test_same_in_any_segments);
  g_test_add_func ("/findings/kept", test_kept);
  g_test_add_func ("/findings/beginning", test_beginning);
  g_test_add_func ("/findings/collector", test_collector);
  g_test_add_func ("/findings/sampled-requests", test_sampled_requests);
  g_test_add_func ("/findings/stall", test_stall);
  g_test_add_func ("/findings/leak", test_leak);
  g_test_add_func ("/findings/deadlock", test_deadlock);
  g_test_add_func ("/findings/range-summary", test_range_summary);
  return g_test_run ();
}
