/* Critical paths: of one span, and added up over many. */

#include "analysis/explain/sl-breakdown.h"
#include "analysis/explain/sl-explanation.h"
#include "analysis/path/sl-critical-path.h"
#include "support/answers.h"
#include "writers/go-writer.h"

static const SlStoreOptions cuts[] = {
  { .no_cache = TRUE },
  { .no_cache = TRUE, .segment_size = 600, .jobs = 1 },
  { .no_cache = TRUE, .segment_size = 5000, .jobs = 4, .memory = 1 << 20 },
};

/* It checks that the steps follow one another from the span's start to its end. */
static SlCriticalPath *
find_path (SlStore *store, const char *words, const char *key, guint rank)
{
  g_autoptr (SlQuery) query = parse_query (words);
  g_autoptr (GError) error = NULL;
  SlCriticalPath *path = sl_critical_path_of_row (store, query, key, rank, &(SlPass){ 0 }, NULL, &error);

  g_assert_no_error (error);

  gint64 time = path->time.from;

  SL_VEC_FOREACH (step, &path->steps)
    {
      g_assert_cmpint (step->start, ==, time);
      g_assert_cmpint (step->end, >, step->start);
      time = step->end;
    }
  g_assert_cmpint (time, ==, path->time.to);
  return path;
}

static char *
tell_path (SlStore *store, const char *words, const char *key, guint rank)
{
  g_autoptr (SlCriticalPath) path = find_path (store, words, key, rank);
  GString *text = g_string_new (NULL);

  SL_VEC_FOREACH (step, &path->steps)
    g_string_append_printf (text, "%s%" G_GINT64_FORMAT " %s: %s", text->len > 0 ? " | " : "", step->end - step->start,
                            step->track, step->cause->action);
  return g_string_free (text, FALSE);
}

/* The causes and inner spans of a row's typical spans and of all. Each list must add up without a remainder. */
static char *
tell_breakdown (SlStore *store, const char *words, const char *key, SlExplainMode mode)
{
  g_autoptr (SlQuery) query = parse_query (words);
  g_auto (SlExplanation) explanation = { store, query, key, SL_NO_BRUSH, mode };
  GString *text = g_string_new (NULL);

  if (mode == SL_EXPLAIN_SIDE)
    explanation.brush.durations.from = 1;
  g_assert_true (sl_explanations_select ((SlExplanation *[]){ &explanation }, 1, &(SlPass){ 0 }, NULL, NULL));
  g_assert_true (sl_explanation_attribute (&explanation, &(SlPass){ 0 }, NULL, NULL));

  g_auto (SlBreakdown) breakdown = sl_breakdown_new (explanation.attributions);

  for (GArray **rows = (GArray *[]){ breakdown.by_cause, breakdown.by_name, NULL }; *rows != NULL; rows++)
    for (guint i = 0; i < (*rows)->len; i++)
      {
        const SlBreakdownRow *row = &g_array_index (*rows, SlBreakdownRow, i);

        g_assert_cmpstr (row->key, !=, "(remainder)");
        g_string_append_printf (text, "%s%s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT "\n", i == 0 ? "first: " : "",
                                row->key, row->ns[0], row->ns[1]);
      }
  return g_string_free (text, FALSE);
}

/* Recordings */

static void
test_planted_faults (void)
{
  static const char *const cases[][5] = {
    { "http-service", "region workload", "main.(*shop).quotePrice",
      "sync.RWMutex in main.(*shop).lookUpPrice, held up by sleep in main.downloadPriceList",
      "main.(*shop).quotePrice" },
    { "http2", "region workload", "main.(*shop).listSeats",
      "sync.WaitGroup in main.(*shop).listSeats, held up by sleep in main.loadSeatPlan", "main.(*shop).listSeats" },
    { "inner-regions", "region workload", "main.(*shop).quotePrice",
      "sync.RWMutex in main.(*shop).lookUpPrice, held up by sleep in main.downloadPriceList", "price list" },
    { "all-regions", "task name", "GET /seats",
      "sync.WaitGroup in main.(*shop).listSeats, held up by sleep in main.loadSeatPlan", "seat plan" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (SlStore) store = open_recording (cases[i][0], NULL);
      g_autoptr (SlCriticalPath) path = find_path (store, cases[i][1], cases[i][2], 1);
      g_autofree char *breakdown = tell_breakdown (store, cases[i][1], cases[i][2], SL_EXPLAIN_TAIL);
      g_autofree char *cause = g_strconcat ("first: ", cases[i][3], NULL),
                      *name = g_strconcat ("first: ", cases[i][4], NULL);

      g_assert_cmpstr (path->steps.at[path->shares.at[0].longest].cause->title, ==, cases[i][3]);
      g_assert_cmpint (path->shares.at[0].ns, >, (path->time.to - path->time.from) / 10 * 9);
      g_assert_true (g_str_has_prefix (breakdown, cause));
      g_assert_nonnull (strstr (breakdown + 1, name));
    }
}

static char *
tell_all (const char *name, const SlStoreOptions *options)
{
  g_autoptr (SlStore) store = open_recording (name, options);
  g_autoptr (SlStats) stats = compute_stats (store, "region workload");
  g_autofree char *blockers = tell_stacks (store, "blocker auto", SL_RANGE_ALL);
  GString *text = g_string_new (blockers);

  for (guint i = 0; i < 2; i++)
    {
      const char *key = ((const SlStatsRow *) stats->rows->pdata[i])->keys[0];
      g_autofree char *breakdown = tell_breakdown (store, "region workload", key, SL_EXPLAIN_SIDE);
      g_autofree char *path = tell_path (store, "region workload", key, 2);

      g_string_append_printf (text, "\n%s%s", breakdown, path);
    }
  return g_string_free (text, FALSE);
}

static void
test_any_cut (gconstpointer name)
{
  g_autofree char *whole = tell_all (name, &cuts[0]);
  g_auto (GStrv) expected = g_strsplit_set (whole, "\n|", -1);

  for (gsize i = 1; i < G_N_ELEMENTS (cuts); i++)
    {
      g_autofree char *cut = tell_all (name, &cuts[i]);
      g_auto (GStrv) lines = g_strsplit_set (cut, "\n|", -1);

      g_assert_cmpstrv (lines, expected);
    }
}

/* Written traces */

static void
block (GoWriter *w, guint64 time, const char *reason, const char *stack)
{
  EVENT (w, time, EV_BLOCK, go_writer_string (w, reason), go_writer_stack (w, stack));
}

static void
assert_path (GoWriter *w, const char *expected)
{
  g_autoptr (GBytes) bytes = go_writer_finish (w);

  for (guint64 size = 0; size < 120; size += 25)
    {
      g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = size });

      assert_told (tell_path (store, "region name", "request", 1), expected);
    }
}

static GoWriter *
begin_request (void)
{
  GoWriter *w = go_writer_new (26, NULL);

  go_writer_set_batch_size (w, 20);
  RUNNING (w, 0, 1);
  BEGIN (w, 1000, "request");
  return w;
}

/* Goroutine 2 waits for the same lock, and gets it first. Goroutine 3 holds it. */
static void
test_fellow_waiter (void)
{
  GoWriter *w = begin_request ();

  block (w, 2000, "sync", "sync.(*Mutex).Lock main.get");
  go_writer_set_thread (w, 1);
  RUNNING (w, 0, 2);
  block (w, 500, "sync", "sync.(*Mutex).Lock main.put");
  go_writer_set_thread (w, 2);
  RUNNING (w, 0, 3);
  block (w, 100, "sleep", "time.Sleep main.hold");
  EVENT (w, 7000, EV_UNBLOCK, 3, 1, 0);
  EVENT (w, 7000, EV_START, 3, 2);
  go_writer_sample (w, 7200, 3, go_writer_stack (w, "main.parse main.hold"));
  EVENT (w, 8000, EV_UNBLOCK, 2, 1, go_writer_stack (w, "sync.(*Mutex).Unlock main.hold"));
  go_writer_set_thread (w, 1);
  EVENT (w, 8300, EV_START, 2, 2);
  EVENT (w, 8700, EV_UNBLOCK, 1, 1, go_writer_stack (w, "sync.(*Mutex).Unlock main.put"));
  go_writer_set_thread (w, 0);
  EVENT (w, 8800, EV_START, 1, 2);
  END (w, 9000, "request");
  assert_path (
      w,
      "1000 Goroutine 1: running up to an event in main.get | 5000 Goroutine 3: sleep in main.hold | "
      "1000 Goroutine 3: running in main.parse (by samples) | 300 Goroutine 2: waiting for a processor in main.put | "
      "400 Goroutine 2: running up to an event in main.put | 100 Goroutine 1: waiting for a processor in main.get | "
      "200 Goroutine 1: running");
}

static void
test_creator_and_collector (void)
{
  GoWriter *w = begin_request ();

  block (w, 2000, "chan receive", "main.ask");
  go_writer_set_thread (w, 1);
  RUNNING (w, 0, 2);
  EVENT (w, 3000, EV_CREATE, 3, go_writer_stack (w, "main.work"), go_writer_stack (w, "main.dispatch"));
  EVENT (w, 3200, EV_STW_BEGIN, go_writer_string (w, "GC"), 0);
  EVENT0 (w, 3700, EV_STW_END);
  go_writer_set_thread (w, 2);
  EVENT (w, 4000, EV_START, 3, 1);
  EVENT (w, 4100, EV_ASSIST_BEGIN, go_writer_stack (w, "main.allocate main.work"));
  EVENT0 (w, 4900, EV_ASSIST_END);
  EVENT (w, 5000, EV_UNBLOCK, 1, 1, go_writer_stack (w, "main.work"));
  go_writer_set_thread (w, 0);
  EVENT (w, 5000, EV_START, 1, 2);
  END (w, 5500, "request");
  assert_path (
      w,
      "1000 Goroutine 1: running up to an event in main.ask | 1000 Goroutine 2: running up to an event in "
      "main.dispatch | "
      "200 Goroutine 3: waiting for a processor in main.work | 500 Goroutine 3: Pause: GC | "
      "300 Goroutine 3: waiting for a processor in main.work | 100 Goroutine 3: running up to an event in main.work | "
      "800 Goroutine 3: GC mark assist in main.allocate | 100 Goroutine 3: running up to an event in main.work | "
      "500 Goroutine 1: running");
}

/* Some segments lie wholly inside the pause, and the path changes its goroutine there. */
static void
test_long_pause (void)
{
  GoWriter *w = begin_request ();

  block (w, 2000, "chan receive", "main.ask");
  go_writer_set_thread (w, 1);
  RUNNING (w, 0, 2);
  EVENT (w, 3000, EV_STW_BEGIN, go_writer_string (w, "GC"), 0);
  for (guint64 time = 3100; time < 90000; time += 1000)
    if (time == 50100)
      EVENT (w, time, EV_UNBLOCK, 1, 1, go_writer_stack (w, "main.answer"));
    else
      EVENT (w, time, EV_HEAP_ALLOC, time);
  EVENT0 (w, 91000, EV_STW_END);
  go_writer_set_thread (w, 0);
  EVENT (w, 91000, EV_START, 1, 2);
  END (w, 91500, "request");
  assert_path (w, "1000 Goroutine 1: running up to an event in main.ask | 1000 Goroutine 2: running up to an event in "
                  "main.answer | "
                  "47100 Goroutine 2: Pause: GC | 40900 Goroutine 1: Pause: GC | 500 Goroutine 1: running");
}

/* The waker's numbers jump, so what it did before is not known. */
static void
test_lost_data (void)
{
  GoWriter *w = begin_request ();

  block (w, 2000, "chan receive", "main.ask");
  go_writer_set_thread (w, 1);
  RUNNING (w, 0, 2);
  block (w, 2500, "network", "main.fetch");
  EVENT (w, 4000, EV_START, 2, 7);
  EVENT (w, 5000, EV_UNBLOCK, 1, 1, go_writer_stack (w, "main.fetch"));
  go_writer_set_thread (w, 0);
  EVENT (w, 5000, EV_START, 1, 2);
  END (w, 5500, "request");

  g_autoptr (GBytes) bytes = go_writer_finish (w);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);

  assert_told (tell_path (store, "region name", "request", 1),
               "1000 Goroutine 1: running up to an event in main.ask | 2000 Goroutine 2: (lost data) | "
               "1000 Goroutine 2: running up to an event in main.fetch | 500 Goroutine 1: running");
}

/* By their threads' clocks, each of two goroutines is woken by the other at one instant. */
static void
test_cycle (void)
{
  GoWriter *w = begin_request ();

  block (w, 2000, "chan receive", "main.ask");
  EVENT (w, 5000, EV_START, 1, 2);
  EVENT (w, 5000, EV_UNBLOCK, 2, 1, 0);
  END (w, 5500, "request");
  go_writer_set_thread (w, 1);
  RUNNING (w, 0, 2);
  block (w, 100, "chan receive", "main.answer");
  EVENT (w, 5000, EV_START, 2, 2);
  EVENT (w, 5000, EV_UNBLOCK, 1, 1, 0);

  g_autoptr (GBytes) bytes = go_writer_finish (w);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);
  g_autoptr (SlCriticalPath) path = find_path (store, "region name", "request", 1);

  g_assert_cmpstr (path->steps.at[1].cause->action, ==, "(path too long to follow)");
  g_assert_cmpint (path->steps.at[1].end - path->steps.at[1].start, ==, 3000);
}

/* Two goroutines wake each other a million times while the request waits. */
static void
test_long_chain (void)
{
  GoWriter *w = go_writer_new (26, NULL);
  guint64 seqs[4] = { 0 }, time = 3000, reason = go_writer_string (w, "chan receive"), runner = 2;

  RUNNING (w, 0, 1);
  BEGIN (w, 1000, "request");
  block (w, 2000, "chan receive", "main.ask");
  EVENT (w, 2000, EV_STATUS, 3, NO_THREAD, IS_WAITING);
  RUNNING (w, 2000, 2);
  for (guint i = 0; i < 1000000; i++, time += 3, runner = 5 - runner)
    {
      seqs[5 - runner] += 2;
      EVENT (w, time, EV_UNBLOCK, 5 - runner, seqs[5 - runner] - 1, 0);
      EVENT (w, time + 1, EV_BLOCK, reason, 0);
      EVENT (w, time + 2, EV_START, 5 - runner, seqs[5 - runner]);
    }
  EVENT (w, time, EV_UNBLOCK, 1, 1, 0);
  EVENT (w, time, EV_BLOCK, reason, 0);
  EVENT (w, time, EV_START, 1, 2);
  END (w, time + 1, "request");

  g_autoptr (GBytes) bytes = go_writer_finish (w);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);
  g_autoptr (SlCriticalPath) path = find_path (store, "region name", "request", 1);

  g_assert_cmpuint (path->steps.len, <=, SL_MAX_PATH_STEPS);
  g_assert_cmpstr (path->steps.at[path->shares.at[0].longest].cause->action, ==, "(path too long to follow)");
}

/* Two children overlap, and only the one that ends last is waited for. */
static void
test_children (void)
{
  static const char text[] =
      "[{\"ph\":\"b\",\"cat\":\"c\",\"id\":1,\"name\":\"request\",\"ts\":0,\"pid\":1,\"tid\":1},"
      "{\"ph\":\"b\",\"cat\":\"c\",\"id\":1,\"name\":\"parse\",\"ts\":1,\"pid\":1,\"tid\":1},"
      "{\"ph\":\"e\",\"cat\":\"c\",\"id\":1,\"name\":\"parse\",\"ts\":3,\"pid\":1,\"tid\":1},"
      "{\"ph\":\"b\",\"cat\":\"c\",\"id\":1,\"name\":\"fetch\",\"ts\":4,\"pid\":1,\"tid\":1},"
      "{\"ph\":\"b\",\"cat\":\"c\",\"id\":1,\"name\":\"dns\",\"ts\":5,\"pid\":1,\"tid\":1},"
      "{\"ph\":\"e\",\"cat\":\"c\",\"id\":1,\"name\":\"dns\",\"ts\":8,\"pid\":1,\"tid\":1},"
      "{\"ph\":\"e\",\"cat\":\"c\",\"id\":1,\"name\":\"fetch\",\"ts\":9,\"pid\":1,\"tid\":1},"
      "{\"ph\":\"e\",\"cat\":\"c\",\"id\":1,\"name\":\"request\",\"ts\":10,\"pid\":1,\"tid\":1}]";
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));

  for (guint64 size = 0; size < 200; size += 60)
    {
      g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = size });
      g_autoptr (SlCriticalPath) path = find_path (store, "region name", "request", 1);
      g_autoptr (GString) steps = g_string_new (NULL);

      SL_VEC_FOREACH (step, &path->steps)
        g_string_append_printf (steps, "%s %d, ", step->cause->title, (int) (step->end - step->start) / 1000);
      g_assert_cmpstr (steps->str, ==, "request 1, parse 2, request 1, fetch 1, dns 3, fetch 1, request 1, ");
    }
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/paths/planted-faults", test_planted_faults);
  g_test_add_func ("/paths/fellow-waiter", test_fellow_waiter);
  g_test_add_func ("/paths/creator-and-collector", test_creator_and_collector);
  g_test_add_func ("/paths/long-pause", test_long_pause);
  g_test_add_func ("/paths/lost-data", test_lost_data);
  g_test_add_func ("/paths/cycle", test_cycle);
  g_test_add_func ("/paths/long-chain", test_long_chain);
  g_test_add_func ("/paths/children", test_children);
  g_test_add_data_func ("/paths/any-cut/http2", "http2", test_any_cut);
  g_test_add_data_func ("/paths/any-cut/inner-regions", "inner-regions", test_any_cut);
  g_test_add_data_func ("/paths/any-cut/all-regions", "all-regions", test_any_cut);
  return g_test_run ();
}
