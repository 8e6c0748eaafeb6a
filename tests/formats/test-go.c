/* The figures that come from intact Go traces: waits, samples, events and totals. */

#include "analysis/stats/sl-id-rule.h"
#include "support/answers.h"
#include "writers/go-simulation.h"

static void
test_blocked_before_start (void)
{
  GoWriter *w = go_writer_new (26, NULL);

  for (guint64 time = 0; time < 2000; time += 1000)
    {
      RUNNING (w, time, 1);
      EVENT (w, time + 900, EV_STATUS_STACK, 2, NO_THREAD, IS_WAITING,
             go_writer_stack (w, "runtime.gopark runtime.semacquire1 main.stuck"));
      EVENT (w, time + 900, EV_STATUS_STACK, 3, NO_THREAD, IS_WAITING,
             go_writer_stack (w, "runtime.gopark runtime.chanrecv main.idle"));
      if (time == 0)
        go_writer_end_generation (w);
    }

  g_autoptr (GBytes) bytes = go_writer_finish (w);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);

  assert_stacks (store, "lock", "main.stuck;runtime.semacquire1;runtime.gopark;(never ended) 1900");
  assert_stacks (store, "channel", "main.idle;runtime.chanrecv;runtime.gopark;(never ended) 1900");
  assert_stats (store, "wait name", "chan receive 0 0 0 1 | sync 0 0 0 1");
}

static void
test_sample_period (void)
{
  static const struct
  {
    guint gaps[6]; /* in milliseconds, over and over */
    gint64 period;
  } rates[] = {
    { { 4, 4, 4, 4, 4, 4 }, 4000000 },
    { { 4, 4, 4, 4, 8, 28 }, 4000000 },
    { { 20, 20, 20, 20, 20, 20 }, 20000000 },
    /* The usual rate, at a kernel's tick of 4 ms: idle, somewhat loaded, and on half a processor. */
    { { 8, 12, 8, 12, 8, 12 }, 10000000 },
    { { 8, 12, 12, 8, 12, 12 }, 10000000 },
    { { 16, 24, 16, 24, 20, 36 }, 10000000 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rates); i++)
    {
      GoWriter *w = go_writer_new (26, NULL);

      RUNNING (w, 0, 1);
      for (guint64 n = 0, time = 0; n < 120; n++)
        go_writer_sample (w, time += (guint64) rates[i].gaps[n % 6] * 1000000, 1, go_writer_stack (w, "main.spin"));

      g_autoptr (GBytes) bytes = go_writer_finish (w);
      g_autoptr (SlStore) store = open_bytes (bytes, NULL);
      g_autoptr (SlStacks) stacks = gather_stacks (store, "cpu", SL_RANGE_ALL);

      g_assert_cmpint (stacks->sum.value, ==, 120 * rates[i].period);
      g_assert_cmpint (stacks->is_period_measured, ==, rates[i].period != 10000000);
    }
}

/* Each thread's samples are two periods apart. */
static void
test_sample_period_of_threads_by_turns (void)
{
  for (guint64 period = 10000000; period <= 20000000; period *= 2)
    {
      GoWriter *w = go_writer_new (26, NULL);

      RUNNING (w, 0, 1);
      for (guint64 n = 1; n <= 120; n++)
        {
          go_writer_set_thread (w, n % 2);
          go_writer_sample (w, n * period, 1, go_writer_stack (w, "main.spin"));
        }

      g_autoptr (GBytes) bytes = go_writer_finish (w);
      g_autoptr (SlStore) store = open_bytes (bytes, NULL);
      g_autoptr (SlStacks) stacks = gather_stacks (store, "cpu", SL_RANGE_ALL);

      g_assert_cmpint (stacks->sum.value, ==, 120 * (gint64) period);
    }
}

static void
test_cut_stacks (void)
{
  GoWriter *w = go_writer_new (26, NULL);
  g_autoptr (GString) deep = g_string_new ("f");

  RUNNING (w, 0, 1);
  for (guint n_frames = 2; n_frames <= 64; n_frames++)
    go_writer_sample (w, n_frames, 1, go_writer_stack (w, g_string_append (deep, " f")->str));

  g_autoptr (GBytes) bytes = go_writer_finish (w);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);
  g_autoptr (SlStacks) stacks = gather_stacks (store, "samples", SL_RANGE_ALL);

  g_assert_cmpuint (stacks->tally.n_cut, ==, 1);
}

static void
test_events (void)
{
  GoWriter *w = go_writer_new (26, NULL);

  RUNNING (w, 0, 1);
  for (guint64 time = 100; time <= 300; time += 100)
    EVENT (w, time, EV_LOG, 0, go_writer_string (w, time < 300 ? "rows" : "slow"), go_writer_string (w, "text"), 0);
  EVENT (w, 400, 132, 1, 2);
  go_writer_sample (w, 150, 1, go_writer_stack (w, "main.main"));
  go_writer_sample (w, 9000, 0, 0);

  g_autoptr (GBytes) bytes = go_writer_finish (w);
  g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = 4 });
  g_autofree char *events = tell_events (store);
  g_assert_cmpstr (events, ==, "go/CPUSample 2 | go/GoStatus 1 | go/HeapObjectAlloc 1 | log/rows 2 | log/slow 1");
  g_assert_cmpint (sl_store_get_status (store).wall_clock, ==, G_GINT64_CONSTANT (1700000000000000000));
}

static void
test_simulations (void)
{
  for (guint32 seed = 1; seed <= 6; seed++)
    {
      GoSimulation simulation = { seed, seed % 2 ? 26 : 22, 40, 4, 300000, 70000, 900, seed > 2 ? 30 : 0, seed > 4 };
      g_autoptr (GHashTable) truth = NULL;
      g_autoptr (GBytes) bytes = go_simulate (&simulation, NULL, &truth);
      g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = seed % 3 != 0 ? 2000 : 0 });
      guint n_rows = 0;

      for (const char *const *kind = (const char *const[]){ "region", "task", "state", NULL }; *kind != NULL; kind++)
        {
          g_autofree char *words = g_strconcat (*kind, " name", NULL);
          g_autoptr (SlStats) stats = compute_stats (store, words);
          for (guint i = 0; i < stats->rows->len; i++)
            {
              const SlStatsRow *row = stats->rows->pdata[i];
              g_autofree char *key = g_strconcat (*kind, " ", row->keys[0], NULL);
              const GoTally *tally = g_hash_table_lookup (truth, key);
              g_assert_cmpuint (row->durations.count, ==, tally != NULL ? tally->count : 0);
              g_assert_cmpint (sl_sum_get (row->durations.total), ==, tally != NULL ? (gint64) tally->total_ns : 0);
              n_rows += tally != NULL;
            }
        }
      g_assert_cmpuint (n_rows, ==, g_hash_table_size (truth));
      g_assert_false (sl_store_get_status (store).has_loss);
    }
}

/* The newest are still known, and each task is counted once. */
static void
test_tasks_that_never_end (void)
{
  const guint64 n_tasks = SL_MAX_OPEN_TASKS + SL_MAX_OPEN_TASKS / 2;
  GoWriter *w = go_writer_new (26, NULL);
  guint64 name = go_writer_string (w, "job");

  go_writer_set_thread (w, 1);
  RUNNING (w, 1, 1);
  for (guint64 id = 1; id <= n_tasks; id++)
    EVENT (w, id * 10, EV_TASK_BEGIN, id, 0, name, 0);
  EVENT (w, n_tasks * 10 + 1, EV_TASK_END, n_tasks - SL_MAX_OPEN_TASKS / 4, 0);

  g_autoptr (GBytes) bytes = go_writer_finish (w);
  g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = 500000 });

  assert_stats (store, "task name", "job 1 1250001 1250001 749999");

  g_autofree char *warnings = tell_warnings (store);

  g_assert_nonnull (strstr (warnings, "tasks were open at once"));
}

static void
test_names_with_ids (void)
{
  GoWriter *w = go_writer_new (26, NULL);

  go_writer_set_thread (w, 1);
  RUNNING (w, 1, 1);
  for (guint64 id = 1; id <= 1200; id++)
    {
      g_autofree char *name = g_strdup_printf (id % 3 == 0 ? "GET /v2/user/%u" : "PUT /cart/c%u", (guint) id);

      BEGIN (w, id * 10, name);
      END (w, id * 10 + 5, name);
    }

  g_autoptr (GBytes) bytes = go_writer_finish (w);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);
  g_autoptr (SlStats) stats = compute_stats (store, "region workload");
  g_autoptr (SlRule) rule = sl_id_rule_suggest (stats);
  g_autoptr (SlQuery) query = sl_query_copy (stats->query);

  sl_query_set_workload (query, rule);

  g_autoptr (SlReducer) reducer = sl_stats_reducer_new (query);

  run_reducer (store, reducer);

  g_autoptr (SlStats) grouped = sl_stats_reducer_take (reducer);

  g_assert_cmpuint (sl_stats_find (grouped, "GET /v2/user/")->durations.count, ==, 400);
  g_assert_cmpuint (sl_stats_find (grouped, "PUT /cart/")->durations.count, ==, 800);
  g_assert_null (sl_id_rule_suggest (grouped));
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/go/blocked-before-start", test_blocked_before_start);
  g_test_add_func ("/go/sample-period", test_sample_period);
  g_test_add_func ("/go/sample-period-of-threads-by-turns", test_sample_period_of_threads_by_turns);
  g_test_add_func ("/go/cut-stacks", test_cut_stacks);
  g_test_add_func ("/go/events", test_events);
  g_test_add_func ("/go/simulations", test_simulations);
  g_test_add_func ("/go/tasks-that-never-end", test_tasks_that_never_end);
  g_test_add_func ("/go/names-with-ids", test_names_with_ids);
  return g_test_run ();
}
