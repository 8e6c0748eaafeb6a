/* The spans of Go traces, in cases small enough to work out by hand. A row reads KEY COUNT TOTAL SELF INCOMPLETE. */

#include "support/answers.h"
#include "writers/go-simulation.h"

typedef struct
{
  const char *name;
  void (*write) (GoWriter *w);
  const char *warning; /* part of one, or NULL if there must be none */
  const char *checks[5][2];
} Case;

static void
write_nesting (GoWriter *w)
{
  RUNNING (w, 0, 1);
  BEGIN (w, 100, "a");
  BEGIN (w, 200, "b");
  END (w, 500, "b");
  BEGIN (w, 600, "a");
  go_writer_end_generation (w);
  /* Here the IDs of "a" and "b" are swapped. */
  RUNNING (w, 1000, 1);
  BEGIN (w, 1100, "b");
  END (w, 1200, "b");
  END (w, 1600, "a");
  go_writer_end_generation (w);
  RUNNING (w, 2000, 1);
  END (w, 2100, "a");
  BEGIN (w, 2200, "never");
  BEGIN (w, 2300, "b");
  END (w, 2400, "b");
}

static void
write_late_parents (GoWriter *w)
{
  RUNNING (w, 0, 1);
  BEGIN (w, 100, "x");
  END (w, 200, "x");
  for (guint64 time = 1000; time < 6000; time += 1000)
    {
      go_writer_end_generation (w);
      RUNNING (w, time, 1);
    }
  END (w, 6000, "inner");
  BEGIN (w, 6100, "x");
  END (w, 6300, "x");
  go_writer_end_generation (w);
  RUNNING (w, 7000, 1);
  END (w, 7100, "outer");
  BEGIN (w, 7200, "x");
  END (w, 7600, "x");
}

static void
write_misnesting (GoWriter *w)
{
  RUNNING (w, 0, 1);
  BEGIN (w, 100, "send");
  BEGIN (w, 900, "receive");
  END (w, 1000, "send");
  go_writer_end_generation (w);
  RUNNING (w, 1100, 1);
  BEGIN (w, 1200, "parse");
  END (w, 1250, "parse");
  END (w, 1300, "receive");
}

static void
write_stray_end (GoWriter *w)
{
  RUNNING (w, 0, 1);
  BEGIN (w, 100, "a");
  END (w, 500, "other");
  END (w, 900, "a");
}

static void
write_exit_inside_region (GoWriter *w)
{
  RUNNING (w, 0, 1);
  EVENT (w, 100, EV_CREATE, 2, go_writer_stack (w, "main.worker"), go_writer_stack (w, "main.spawn main.main"));
  EVENT (w, 200, EV_BLOCK, go_writer_string (w, "chan receive"), go_writer_stack (w, "main.wait main.main"));
  EVENT (w, 300, EV_START, 2, 1);
  BEGIN (w, 400, "left");
  go_writer_end_generation (w);
  RUNNING (w, 1000, 2);
  EVENT (w, 1100, EV_STATUS, 1, NO_THREAD, IS_WAITING);
  EVENT (w, 1100, EV_UNBLOCK, 1, 1, 0);
  EVENT0 (w, 1200, EV_DESTROY);
  EVENT (w, 1500, EV_START, 1, 2);
}

static void
write_tasks (GoWriter *w)
{
  RUNNING (w, 0, 1);
  EVENT (w, 50, EV_TASK_END, 1, 0);
  EVENT (w, 100, EV_TASK_BEGIN, 2, 1, go_writer_string (w, "request"), 0);
  EVENT (w, 600, EV_TASK_BEGIN, 3, 2, go_writer_string (w, "flush"), 0);
  EVENT (w, 700, EV_REGION_BEGIN, 2, go_writer_string (w, "work"), 0);
  go_writer_end_generation (w);
  RUNNING (w, 1000, 1);
  EVENT (w, 1100, EV_TASK_END, 2, 0);
  EVENT (w, 1150, EV_TASK_END, 2, 0);
  go_writer_end_generation (w);
  RUNNING (w, 1200, 1);
  END (w, 1250, "work");
  go_writer_set_thread (w, 1);
  RUNNING (w, 1200, 2);
  EVENT (w, 1300, EV_TASK_END, 3, 0);
  EVENT (w, 1400, EV_TASK_BEGIN, 4, 0, go_writer_string (w, "leaked"), 0);
}

static void
write_coroutines (GoWriter *w)
{
  RUNNING (w, 0, 1);
  BEGIN (w, 10, "pull");
  EVENT (w, 100, EV_CREATE_BLOCKED, 2, go_writer_stack (w, "iter.Pull"), 0);
  EVENT (w, 200, EV_SWITCH, 2, 1);
  BEGIN (w, 250, "yield");
  EVENT (w, 300, EV_SWITCH, 1, 1);
  EVENT (w, 700, EV_SWITCH, 2, 2);
  END (w, 750, "yield");
  EVENT (w, 900, EV_SWITCH_DESTROY, 1, 2);
  END (w, 1010, "pull");
}

static void
write_calls_from_c (GoWriter *w)
{
  for (guint64 time = 0; time < 3000; time += 1000)
    {
      go_writer_set_thread (w, time == 1000);
      EVENT (w, time, EV_CREATE_SYSCALL, 7);
      EVENT0 (w, time + 10, EV_SYSCALL_END_BLOCKED);
      EVENT (w, time + 30, EV_START, 7, 1);
      EVENT (w, time + 130, EV_SYSCALL_BEGIN, 1, go_writer_stack (w, "main.callback"));
      EVENT0 (w, time + 200, EV_DESTROY_SYSCALL);
    }
}

/* The second thread's clock is behind, so the goroutine seems to start before it is woken. */
static void
write_skew (GoWriter *w)
{
  RUNNING (w, 1000, 1);
  BEGIN (w, 1100, "a");
  EVENT (w, 1200, EV_BLOCK, go_writer_string (w, "sleep"), 0);
  EVENT (w, 1500, EV_UNBLOCK, 1, 1, 0);
  go_writer_set_thread (w, 1);
  EVENT (w, 1460, EV_START, 1, 2);
  END (w, 1480, "a");
  EVENT0 (w, 1490, EV_DESTROY);
}

static void
write_collector (GoWriter *w)
{
  RUNNING (w, 0, 1);
  EVENT (w, 0, EV_GC_ACTIVE, 4);
  EVENT (w, 100, EV_GC_END, 5);
  EVENT (w, 200, EV_GC_BEGIN, 6, 0);
  EVENT (w, 300, EV_STW_BEGIN, go_writer_string (w, "GC sweep termination"), 0);
  EVENT0 (w, 350, EV_STW_END);
  EVENT (w, 400, EV_ASSIST_BEGIN, 0);
  go_writer_end_generation (w);
  RUNNING (w, 1000, 1);
  EVENT (w, 1000, EV_GC_ACTIVE, 7);
  EVENT0 (w, 1100, EV_ASSIST_END);
  EVENT (w, 1200, EV_GC_END, 8);
}

static void
write_unknown_event (GoWriter *w)
{
  go_writer_set_batch_size (w, 1000);
  RUNNING (w, 0, 1);
  BEGIN (w, 100, "a");
  END (w, 150, "a");
  BEGIN (w, 200, "a");
  EVENT0 (w, 300, 99);
  END (w, 400, "a");
  BEGIN (w, 5000, "a");
  EVENT (w, 5100, EV_STOP, 0, 0);
  go_writer_end_batches (w);
  EVENT (w, 5200, EV_START, 1, 1);
  END (w, 5300, "a");
}

static void
write_missing_run (GoWriter *w)
{
  RUNNING (w, 0, 1);
  BEGIN (w, 100, "a");
  EVENT (w, 200, EV_STOP, 0, 0);
  EVENT (w, 210, EV_START, 1, 2);
  END (w, 220, "a");
}

static void
write_odd_names (GoWriter *w)
{
  RUNNING (w, 0, 1);
  BEGIN (w, 100, "caf\xe9");
  END (w, 300, "caf\xe9");
  EVENT (w, 400, EV_REGION_BEGIN, 0, 0, 0);
  EVENT (w, 450, EV_REGION_END, 0, 0, 0);
}

static void
write_changing_frequency (GoWriter *w)
{
  const guint64 uptime = 1000000000000000;

  RUNNING (w, uptime, 1);
  BEGIN (w, uptime + 100, "a");
  go_writer_end_generation (w);
  go_writer_set_frequency (w, 500000000);
  RUNNING (w, uptime + 1000, 1);
  END (w, uptime + 1100, "a");
}

static void
write_one_long_run (GoWriter *w)
{
  RUNNING (w, 0, 1);
  BEGIN (w, 0, "all");
  for (guint64 time = 0; time < 200000; time += 100)
    {
      BEGIN (w, time, "step");
      END (w, time + 60, "step");
    }
  END (w, 200000, "all");
}

/* Subtasks that overlap, of which one never ends and one outlives the task. */
static void
write_many_subtasks (GoWriter *w)
{
  RUNNING (w, 0, 1);
  EVENT (w, 0, EV_TASK_BEGIN, 1, 0, go_writer_string (w, "batch"), 0);
  EVENT (w, 0, EV_TASK_BEGIN, 2, 1, go_writer_string (w, "leaked"), 0);
  for (guint64 time = 100, id = 10; time <= 30000; time += 100, id += 2)
    {
      EVENT (w, time, EV_TASK_BEGIN, id, 1, go_writer_string (w, "part"), 0);
      EVENT (w, time + 10, EV_TASK_BEGIN, id + 1, 1, go_writer_string (w, "part"), 0);
      EVENT (w, time + 20, EV_TASK_END, id, 0);
      EVENT (w, time + 30, EV_TASK_END, id + 1, 0);
      if (time == 20000)
        EVENT (w, time + 50, EV_TASK_BEGIN, 3, 1, go_writer_string (w, "flush"), 0);
    }
  EVENT (w, 31000, EV_TASK_END, 1, 0);
  EVENT (w, 32000, EV_TASK_END, 3, 0);
}

static const Case cases[] = {
  { "many-subtasks",
    write_many_subtasks,
    NULL,
    { { "task name", "batch 1 31000 14050 0 | flush 1 11950 11950 0 | leaked 0 0 0 1 | part 600 12000 12000 0" } } },
  { "nesting",
    write_nesting,
    NULL,
    { { "region name", "a 2 3000 1600 0 | b 3 500 500 0 | never 0 0 0 1" },
      { "region path", "a 1 2000 700 0 | a;a 1 1000 900 0 | a;a;b 1 100 100 0 | a;b 1 300 300 0 | never 0 0 0 1 | "
                       "never;b 1 100 100 0" },
      { "region workload", "a 1 2000 700 0 | never 0 0 0 1" },
      { "region workload auto b", "a 2 400 400 0 | never 1 100 100 0" } } },
  { "late-parents",
    write_late_parents,
    NULL,
    { { "region path",
        "outer 0 0 0 1 | outer;inner 0 0 0 1 | outer;inner;x 1 100 100 0 | outer;x 1 200 200 0 | x 1 400 400 0" },
      { "region workload", "outer 0 0 0 1 | x 1 400 400 0" } } },
  { "misnesting",
    write_misnesting,
    "out of order",
    { { "region path", "send 1 900 800 0 | send;receive 1 400 350 0 | send;receive;parse 1 50 50 0" } } },
  { "stray-end", write_stray_end, "was not open", { { "region path", "a 1 800 800 0 | other 0 0 0 1" } } },
  { "exit-inside-region",
    write_exit_inside_region,
    NULL,
    { { "region name", "left 0 0 0 1" },
      { "state name", "runnable 2 600 600 0 | running 1 900 900 2 | waiting 1 900 900 0" },
      { "wait name", "chan receive 1 900 900 0" },
      { "goroutine name", "main.main 0 0 0 1 | main.worker 1 1100 1100 0" } } },
  { "tasks",
    write_tasks,
    NULL,
    { { "task path", " 0 0 0 2 | leaked 0 0 0 1 | request 1 1000 500 0 | request;flush 1 700 700 0" },
      { "region workload task", "request 1 550 550 0" } } },
  { "coroutines",
    write_coroutines,
    NULL,
    { { "region path", "pull 1 1000 1000 0 | yield 1 500 500 0" },
      { "state name", "running 3 700 700 2 | waiting 4 800 800 0" } } },
  { "calls-from-c",
    write_calls_from_c,
    NULL,
    { { "state name", "runnable 3 60 60 0 | running 3 300 300 0 | syscall 6 240 240 0" },
      { "goroutine name", "main.callback 3 600 600 0" } } },
  { "skew",
    write_skew,
    NULL,
    { { "region name", "a 1 380 380 0" },
      { "state name", "runnable 1 0 0 0 | running 1 30 30 1 | waiting 1 300 300 0" } } },
  { "collector",
    write_collector,
    NULL,
    { { "gc name",
        "GC concurrent mark 1 1000 1000 1 | GC mark assist 1 700 700 0 | Pause: GC sweep termination 1 50 50 0" } } },
  /* Pairing what is left would give one region of 5100 ns that never was. */
  { "unknown-event", write_unknown_event, "rest of that batch is lost", { { "region name", "a 1 50 50 2" } } },
  { "missing-run", write_missing_run, "events are missing", { { "region name", "a 0 0 0 2" } } },
  { "odd-names", write_odd_names, NULL, { { "region name", " 1 50 50 0 | caf\xef\xbf\xbd 1 200 200 0" } } },
  { "changing-frequency", write_changing_frequency, NULL, { { "region name", "a 1 1100 1100 0" } } },
  { "one-long-run",
    write_one_long_run,
    NULL,
    { { "region path", "all 1 200000 80000 0 | all;step 2000 120000 120000 0" } } },
};

/* Each case in every version, whole and cut as finely as it can be. */
static void
test_case (gconstpointer data)
{
  const Case *self = data;

  for (guint variant = 0; variant < 8; variant++)
    {
      GoWriter *writer = go_writer_new ((guint[]){ 22, 23, 25, 26 }[variant / 2], NULL);
      gboolean is_fine = variant % 2 == 1;

      if (is_fine)
        go_writer_set_batch_size (writer, self->write == write_one_long_run ? 200 : 1);
      self->write (writer);
      g_autoptr (GBytes) bytes = go_writer_finish (writer);
      g_autoptr (SlStore) store =
          open_bytes (bytes, &(SlStoreOptions){ .segment_size = !is_fine                            ? 0
                                                                : self->write == write_one_long_run ? 500
                                                                                                    : 1 });

      for (guint i = 0; self->checks[i][0] != NULL; i++)
        assert_stats (store, self->checks[i][0], self->checks[i][1]);
      g_autofree char *warnings = tell_warnings (store);
      if (self->warning == NULL)
        g_assert_cmpstr (warnings, ==, "");
      else
        g_assert_nonnull (strstr (warnings, self->warning));
      g_assert_false (sl_store_get_status (store).truncated);
    }
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/go/", cases[i].name, NULL);
      g_test_add_data_func (path, &cases[i], test_case);
    }
  return g_test_run ();
}
