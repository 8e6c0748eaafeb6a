/* How NetTrace's events are paired into spans. */

#include "support/net-answers.h"

static void
test_tied_by_thread (void)
{
  for (guint version = 4; version <= 6; version++)
    {
      NetWriter *w = net_begin (version);

      NET_EVENT (w, B_STOP, 5, 1);
      NET_EVENT (w, A_START, 10, 1);
      NET_EVENT (w, B_START, 20, 1);
      NET_EVENT (w, B_STOP, 25, 2);
      net_writer_sequence_point (w, 26, NET_FLUSH_BOTH);
      net_define_all (w);
      NET_EVENT (w, B_STOP, 30, 1);
      NET_EVENT (w, A_STOP, 100, 1);
      NET_EVENT (w, A_START, 110, 3);

      g_autoptr (SlStore) store = net_finish (w);

      assert_stats (store, "region name", "A 1 90 80 1 | B 1 10 10 2");
    }
}

static void
test_tied_by_activity (void)
{
  for (guint version = 4; version <= 6; version++)
    {
      NetWriter *w = net_begin (version);

      /* Two children overlap, stop on other threads, and one outlives its parent. */
      NET_EVENT (w, A_START, 0, 1, .activity = 1);
      NET_EVENT (w, B_START, 10, 1, .activity = 2, .related_activity = 1);
      NET_EVENT (w, B_START, 20, 1, .activity = 3, .related_activity = 1);
      NET_EVENT (w, B_START, 21, 1, .activity = 4);
      NET_EVENT (w, B_STOP, 22, 1, .activity = 4);
      NET_EVENT (w, B_STOP, 30, 3, .activity = 2);
      NET_EVENT (w, A_STOP, 100, 2, .activity = 1);
      net_writer_sequence_point (w, 100, 0);
      NET_EVENT (w, B_STOP, 101, 2, .activity = 9);
      NET_EVENT (w, B_STOP, 110, 2, .activity = 3);

      g_autoptr (SlStore) store = net_finish (w);

      assert_stats (store, "region workload", "A 1 100 10 0 | B 1 1 1 1");
      assert_stats (store, "region name", "A 1 100 10 0 | B 3 111 111 1");
    }
}

static void
test_processes_stay_apart (void)
{
  NetWriter *w = net_begin (6);

  net_writer_add_thread (w, 9, 500, 1);
  NET_EVENT (w, A_START, 0, 1);
  NET_EVENT (w, A_STOP, 10, 9);
  NET_EVENT (w, B_START, 20, 1, .activity = 5);
  NET_EVENT (w, B_STOP, 30, 9, .activity = 5);
  /* After a flush, another index stands for the first thread. */
  net_writer_sequence_point (w, 40, NET_FLUSH_THREADS);
  net_writer_add_thread (w, 2, NET_PROCESS, 1);
  NET_EVENT (w, A_STOP, 50, 2);

  g_autoptr (SlStore) store = net_finish (w);

  assert_stats (store, "region name", "A 1 50 50 1 | B 0 0 0 2");
}

static void
test_runtime (void)
{
  static const guint32 ids[] = { 1, 2, 9, 3, 145, 143, 81, 91, 80 };
  NetWriter *w = net_begin (5);

  for (gsize i = 0; i < G_N_ELEMENTS (ids); i++)
    net_writer_define (w, 1000 + ids[i], &(NetType){ RUNTIME, ids[i], "" });
  /* The sampler's suspension is no pause. */
  NET_EVENT (w, 1009, 0, 1, "4:0 4:0");
  NET_EVENT (w, 1003, 5, 1);
  NET_EVENT (w, 1009, 10, 1, "4:1 4:7");
  NET_EVENT (w, 1001, 12, 1, "4:7 4:1 4:0 4:0");
  NET_EVENT (w, 1002, 20, 2, "4:7 4:1");
  NET_EVENT (w, 1003, 25, 1);
  NET_EVENT (w, 1002, 26, 2, "4:8 4:2");
  NET_EVENT (w, 1145, 30, 3, "8:44 8:1 4:0 4:0 w:Shop w:Pay w:void()");
  NET_EVENT (w, 1143, 70, 3, "8:44 8:1 8:0x1000 4:16 4:0 4:0 w:Shop w:Pay w:void()");
  NET_EVENT (w, 1081, 80, 3, "1:0 2:0");
  NET_EVENT (w, 1091, 89, 3, "1:0 2:0");
  NET_EVENT (w, 1080, 90, 3, "w:Oops w:no 8:0 4:1 2:0", .stack = (const guint64[]){ 0x100f, 0x1010, 0 });

  g_autoptr (SlStore) store = net_finish (w);
  g_autoptr (SlEventRecord) thrown = load_event (store, 90);
  g_autofree char *fields = tell_fields (&thrown->fields);

  assert_stats (store, "gc name", "GC gen1 1 8 8 0 | GC gen2 0 0 0 1 | GC pause 1 15 15 0");
  assert_stats (store, "state name", "blocked 1 9 9 0 | compiling 1 40 40 0");
  assert_stats (store, "region name", "");
  g_assert_cmpstr (thrown->site->callsite.name, ==, "Exception/Start");
  g_assert_true (g_str_has_prefix (fields, "{'ExceptionType': 'Oops', 'ExceptionMessage': 'no',"));
  g_assert_cmpstr (g_array_index (thrown->stack, SlFrame, 0).function, ==, "Shop.Pay");
  g_assert_cmpstr (g_array_index (thrown->stack, SlFrame, 1).function, ==, "0x1010");
}

static void
test_without_ids (void)
{
  NetWriter *w = net_begin (6);

  net_writer_define (w, FIRST_FREE, &(NetType){ "Universal.Events", 0, "cpu", "Value:21" });
  net_writer_define (w, FIRST_FREE + 1, &(NetType){ "Universal.Events", 0, "cswitch", "Value:21" });
  NET_EVENT (w, FIRST_FREE, 1, 1, "v:99");
  NET_EVENT (w, FIRST_FREE + 1, 2, 1, "v:1");
  NET_EVENT (w, FIRST_FREE + 1, 3, 1, "v:1");

  g_autoptr (SlStore) store = net_finish (w);

  g_autoptr (SlEventRecord) second = load_event (store, 2);

  assert_told (tell_events (store), "Universal.Events/0 3");
  g_assert_cmpint (second->site->callsite.role, ==, SL_EVENT_SWITCH);
  g_assert_cmpstr (second->site->callsite.name, ==, "cswitch");
}

static void
test_other_ways_to_pair (void)
{
  NetWriter *w = net_begin (5);

  /* By the ID alone. */
  NET_EVENT (w, A_START, 10, 1, .activity = 1);
  NET_EVENT (w, B_STOP, 30, 2, .activity = 1);
  /* In a recursion, only the innermost Stop has its ID. */
  NET_EVENT (w, B_START, 100, 1, .activity = 2);
  NET_EVENT (w, B_START, 110, 1, .activity = 3, .related_activity = 2);
  NET_EVENT (w, B_STOP, 120, 1, .activity = 3);
  NET_EVENT (w, B_STOP, 150, 1);

  g_autoptr (SlStore) store = net_finish (w);

  assert_stats (store, "region path", "A 1 20 20 0 | B 1 50 40 0 | B;B 1 10 10 0");
  assert_told (tell_warnings (store), "");
}

static void
test_async_without_ids (void)
{
  for (gboolean is_async = FALSE; is_async <= TRUE; is_async++)
    {
      NetWriter *w = net_begin (5);

      /* In the other order, these are what the two ends of any trace leave over. */
      NET_EVENT (w, is_async ? A_START : A_STOP, 10, 1);
      NET_EVENT (w, is_async ? A_STOP : A_START, 30, 2);

      g_autoptr (SlStore) store = net_finish (w);
      g_autofree char *warnings = tell_warnings (store);

      g_assert_cmpint (strstr (warnings, "TplEventSource") != NULL, ==, is_async);
    }
}

/* One child stays open through many segments, and then covers all that came meanwhile. */
static void
test_many_children (void)
{
  NetWriter *w = net_begin (6);

  NET_EVENT (w, A_START, 0, 1, .activity = 1);
  for (guint64 time = 100; time <= 50000; time += 100)
    {
      NET_EVENT (w, B_START, time, 1, .activity = time, .related_activity = 1);
      if (time == 100 || time == 30000)
        NET_EVENT (w, B_START, time + 10, 2, .activity = time + 1, .related_activity = 1);
      NET_EVENT (w, B_STOP, time + 20, 3, .activity = time);
      if (time == 40000)
        NET_EVENT (w, B_STOP, time + 50, 2, .activity = 30001);
      if (time % 1000 == 0)
        net_writer_sequence_point (w, time + 60, 0);
    }
  NET_EVENT (w, A_STOP, 51000, 1, .activity = 1);

  g_autoptr (SlStore) store = net_finish (w);

  assert_stats (store, "region workload", "A 1 51000 32970 0");
}

static void
test_waits_and_weights (void)
{
  NetWriter *w = net_begin (6);
  const guint64 stack[] = { 0x10, 0 };

  net_writer_define (w, FIRST_FREE, &(NetType){ RUNTIME, 301, "" });
  net_writer_define (w, FIRST_FREE + 1, &(NetType){ RUNTIME, 302, "" });
  net_writer_define (w, FIRST_FREE + 2, &(NetType){ "Universal.Events", 1, "cpu", "Value:21" });
  net_writer_define (w, FIRST_FREE + 3, &(NetType){ "Universal.Events", 2, "cswitch", "Value:21" });
  NET_EVENT (w, FIRST_FREE, 10, 1, "1:0 8:0 2:0", .stack = stack);
  NET_EVENT (w, FIRST_FREE + 1, 50, 1, "2:0");
  NET_EVENT (w, FIRST_FREE + 2, 60, 1, "v:300", .stack = stack);
  NET_EVENT (w, FIRST_FREE + 2, 70, 1, "v:2", .stack = stack);
  NET_EVENT (w, FIRST_FREE + 3, 9000, 1, "v:5000", .stack = stack);

  g_autoptr (SlStore) store = net_finish (w);

  assert_stats (store, "wait name", "wait handle 1 40 40 0");
  assert_stacks (store, "lock", "0x10 40");
  assert_stacks (store, "samples", "0x10 302");
  assert_stacks (store, "wait", "0x10 5000");
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/nettrace/tied-by-thread", test_tied_by_thread);
  g_test_add_func ("/nettrace/tied-by-activity", test_tied_by_activity);
  g_test_add_func ("/nettrace/processes-stay-apart", test_processes_stay_apart);
  g_test_add_func ("/nettrace/runtime", test_runtime);
  g_test_add_func ("/nettrace/without-ids", test_without_ids);
  g_test_add_func ("/nettrace/other-ways-to-pair", test_other_ways_to_pair);
  g_test_add_func ("/nettrace/async-without-ids", test_async_without_ids);
  g_test_add_func ("/nettrace/many-children", test_many_children);
  g_test_add_func ("/nettrace/waits-and-weights", test_waits_and_weights);
  return g_test_run ();
}
