/* The samples of perf and of V8, and the flamechart that any format's samples make. */

#include <glib/gstdio.h>

#include "analysis/details/sl-details.h"
#include "analysis/stacks/sl-stack-gather.h"
#include "support/answers.h"
#include "support/boot-answers.h"
#include "support/log-answers.h"

#define US G_GINT64_CONSTANT (1000)
#define SAMPLE(thread, us, leaf)                                                                                       \
  thread " 7.00" #us ": 1000000 cpu-clock:\n\t10 " leaf "+0x1 (/lib/a.so)\n\t20 main (/bin/b)\n\n"

static char *
tell_libraries (SlStore *store)
{
  g_autoptr (SlStacks) stacks = sl_stacks_gather (
      store, &(SlStackQuery){ sl_value_find (store, "samples", NULL), SL_RANGE_ALL, .splits_by_library = TRUE },
      &(SlPass){ 0 }, NULL, NULL);

  return tell_weights (stacks);
}

/* "DEPTH NAME START END" in microseconds, for each. */
static char *
tell_calls (SlStore *store)
{
  g_autoptr (SlSegment) segment = sl_store_get_segment (store, 0, NULL, NULL);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  SL_VEC_FOREACH (call, &segment->spans[SL_KIND_SAMPLED_CALL])
    g_ptr_array_add (lines, g_strdup_printf ("%d %s %d %d", call->depth, sl_segment_callsite (segment, call)->name,
                                             (int) (call->start / US), (int) (call->end / US)));
  return join_sorted (lines);
}

static void
test_perf_lines (void)
{
  static const char *const cases[][3] = {
    { "db/2: flush [x] 9 12/34 [003] 1.000001: 5 cycles:u:\n\t1f T<a, b>::operator()(int) const+0x2 (/a b/c.so "
      "(deleted))\n\n",
      "cycles:u track", "db/2: flush [x] 9 34;T<a, b>::operator()(int) const 5" },
    { "  cc1 7 1.000000001: 3 cpu-clock/period=3/:  401000 f (/a)\n  dd 8 1.000000002: 3 cpu-clock/period=3/:  ffff "
      "g\n",
      "cpu-clock/period=3/", "f 3 | g 3" },
    { "a 1 1.000001:\n  10 leaf(void (*)(int))\n  20 [unknown] ([unknown])\n  a.c:12\n\n", "samples",
      "[unknown];leaf(void (*)(int)) 1" },
    { "a 1 1.000001: 401000 f (/a)\na 1 1.000002: PERF_RECORD_COMM: a:1/1\n", "samples", "f 1" },
    { "a 1 [000] 1.000001: sched:sched_switch: prev_comm=a ==> next_pid=0 ffffffff81645b57 schedule "
      "([kernel.kallsyms])\n",
      "sched:sched_switch", "schedule 1" },
    { "swapper 0 [000] 1.000001: 2 e: 10 f (/a)\nswapper 0 [001] 1.000001: 3 e: 10 f (/a)\n", "e track",
      "swapper on CPU 0;f 2 | swapper on CPU 1;f 3" },
    { SAMPLE ("parent 5", 0000, "f") SAMPLE ("child 5", 1000, "f"), "samples track", "child 5;main;f 2" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (SlStore) store = open_text (cases[i][0]);

      assert_told (tell_stacks (store, cases[i][1], SL_RANGE_ALL), cases[i][2]);
      assert_told (tell_warnings (store), "");
    }
}

static void
test_perf_events (void)
{
  g_autoptr (SlStore) store =
      open_text ("# event : name = cpu-clock, , id = { 1 }\n"
                 "a 1 7.000000: 9 page-faults:\n\t10 touch (inlined)\n\t20 main (/bin/b)\n\n" SAMPLE ("a 1", 2000, "g")
                     SAMPLE ("a 1", 1000, "f") "a 1 7.003000: PERF_RECORD_LOST lost 12\n");

  g_assert_cmpstr (sl_value_choose_default (store, NULL, NULL)->id, ==, "cpu-clock");
  assert_told (tell_stacks (store, "page-faults", SL_RANGE_ALL), "main;touch 9");
  assert_told (tell_stacks (store, "cpu-clock", (SlRange){ 0, 2000 * US }), "main;f 1000000");
  assert_told (tell_libraries (store), "/lib/a.so;main;f 1 | /lib/a.so;main;g 1");
  g_assert_cmpuint (sl_store_get_status (store).n_lost_events, ==, 12);
}

static void
test_bad_perf (void)
{
  g_autoptr (SlStore) cut = open_text (SAMPLE ("a 1", 0000, "f") "a 1 7.001000: 1 cpu-clock:\n\t10 g (/lib/a.so)\n"),
                      trimmed = open_text (SAMPLE ("a 1", 0000, "f") "a 1 7.001000: 1 cpu-clock:\n\t20 main (/bin/b)");

  assert_told (tell_stacks (cut, "samples", SL_RANGE_ALL), "main;f 1");
  assert_warns (cut, "ends inside a sample");
  assert_told (tell_stacks (trimmed, "samples", SL_RANGE_ALL), "main 1 | main;f 1");
  g_assert_false (sl_store_get_status (trimmed).truncated);
  assert_refused ("app 1\n\t401000 f (/bin/b)\n\n", SL_ERROR_ABSENT, "-F +time");
}

static SlStore *
open_with_perf (const char *script, GError **error)
{
  g_autoptr (GBytes) data = g_bytes_new_static ("PERFILE2h", 9), text = g_bytes_new (script, strlen (script));
  g_autofree char *path = save_bytes ("-a b.data", data), *perf = save_bytes ("perf", text),
                  *folder = g_path_get_dirname (perf);
  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *[]){ path, NULL });

  g_assert_cmpint (g_chmod (perf, script[0] != '\0' ? 0700 : 0600), ==, 0);
  g_setenv ("PATH", folder, TRUE);
  return sl_store_open (inputs, &(SlStoreOptions){ 0 }, NULL, error);
}

static void
test_perf_data (void)
{
  g_autoptr (GError) missing = NULL, failed = NULL;

  g_assert_null (open_with_perf ("", &missing));
  g_assert_nonnull (strstr (missing->message, "perf is not installed"));
  g_assert_null (open_with_perf ("#!/bin/sh\necho '# header'; exit 1", &failed));
  g_assert_nonnull (strstr (failed->message, "printed no samples"));

  g_autoptr (SlStore) whole =
      open_with_perf ("#!/bin/sh\n[ -f \"$8\" ] && printf '\\n" SAMPLE ("a 1", 0000, "f") "'", NULL);
  g_autoptr (SlStore) cut = open_with_perf ("#!/bin/sh\nprintf '" SAMPLE ("a 1", 0000, "f") "'; exit 1", NULL);

  assert_told (tell_stacks (whole, "samples", SL_RANGE_ALL), "main;f 1");
  assert_told (tell_warnings (whole), "");
  assert_warns (cut, "perf failed before the end");
}

#define NODES                                                                                                          \
  "{'nodes':[{'id':3,'callFrame':{'functionName':''}},{'id':1,'hitCount':9,'callFrame':{'functionName':'(root)'},'"    \
  "children':[2,4]},"                                                                                                  \
  "{'id':2,'callFrame':{'functionName':'a','url':'a.js'},'children':[3]},{'id':4,'callFrame':{'functionName':'(idle)'" \
  "}}],'startTime':100,'endTime':200,"

static void
test_cpuprofile (void)
{
  g_autoptr (SlStore)
      store = open_json (NODES "'samples':[2,3,4,2],'timeDeltas':[10,20,30,25]}"),
      cut = open_json (NODES "'samples':[2,3,2],'timeDeltas':[10,20,3"),
      cyclic = open_json ("{'timeDeltas':[1,1],'samples':[1,7],'nodes':[{'id':1,'callFrame':{},'children':[1]}]}");
  g_autofree char *timeless = requote (NODES "'samples':[2,3");
  g_autoptr (SlStacks) deep = gather_stacks (cyclic, "samples", SL_RANGE_ALL);

  g_assert_cmpint (sl_store_get_status (store).duration, ==, 100 * US);
  assert_told (tell_stacks (store, "sampled-time", SL_RANGE_ALL), "a 35000 | a;(anonymous) 30000");
  assert_told (tell_libraries (store), "(native);a;(anonymous) 1 | a.js;a 2");
  assert_told (tell_calls (store), "0 a 10 60 | 0 a 85 100 | 1 (anonymous) 30 60");
  assert_told (tell_stacks (cut, "samples", SL_RANGE_ALL), "a 1 | a;(anonymous) 1");
  g_assert_true (sl_store_get_status (cut).truncated);
  assert_refused (timeless, SL_ERROR_ABSENT, "before the times");
  g_assert_cmpint (deep->sum.value, ==, 1);
  g_assert_cmpuint (deep->tally.n_stackless, ==, 1);
}

#define PROFILE(pid)                                                                                                   \
  "{'ph':'P','name':'Profile','id':'0x1','pid':" #pid ",'tid':" #pid ",'ts':0,'args':{'data':{'startTime':0}}},"
#define CHUNK(pid, nodes, samples, deltas)                                                                             \
  "{'ph':'P','name':'ProfileChunk','id':'0x1','pid':" #pid                                                             \
  ",'tid':99,'ts':900,'args':{'data':{'cpuProfile':{'nodes':[" nodes "],'samples':[" samples                           \
  "]},'timeDeltas':[" deltas "]}}},"
#define NODE(id, parent, name) "{'id':" #id ",'parent':" #parent ",'callFrame':{'functionName':'" name "'}}"

/* Two processes use one ID, a chunk comes before its profile, and a delta is negative. */
static void
test_chunks (void)
{
  g_autoptr (SlStore) store = open_json (
      "[" PROFILE (1) CHUNK (2, NODE (2, 1, "b"), "2", "5") CHUNK (1, NODE (2, 1, "a"), "2", "100") PROFILE (2)
          CHUNK (1, NODE (3, 2, "c"), "3,2", "100,-150") CHUNK (
              3, NODE (2, 1, "z"), "2", "1") "{'ph':'X','name':'Task','pid':1,'tid':1,'ts':0,'dur':1000,'tdur':131}]");
  g_autoptr (SlDetails) task = load_details (store, "Task");

  assert_told (tell_stacks (store, "samples track", SL_RANGE_ALL), "Thread 1;a 2 | Thread 1;a;c 1 | Thread 2;b 1");
  assert_told (tell_stacks (store, "samples", (SlRange){ 50 * US, 101 * US }), "a 2");
  assert_told (tell_events (store), "Profile 2 | ProfileChunk 4 | Task 1");
  assert_warns (store, "without the event that begins their profile");
  g_assert_cmpint (task->state_ns[SL_STATE_RUNNING], ==, 131 * US);
}

/* Neighbours merge as far as their frames agree, but not across a time in which the thread did not run. */
static void
test_flamechart (void)
{
  g_autoptr (SlStore) store = open_text (SAMPLE ("a 1", 0000, "f") SAMPLE ("a 1", 1100, "f") SAMPLE ("a 1", 2000, "g")
                                             SAMPLE ("a 1", 6000, "g") SAMPLE ("b 2", 9000, "h"));
  g_autoptr (SlLodTree) tree = build_lod_tree (store);
  g_autoptr (SlRule) rule = sl_rule_new (SL_RULE_ROOT, "", NULL);
  g_autoptr (SlDetails) details = NULL;

  assert_told (tell_calls (store), "0 main 0 3000 | 0 main 6000 7000 | 1 f 0 2000 | 1 g 2000 3000 | 1 g 6000 7000");
  g_assert_true (sl_details_load (tree, &(SlSpanRef){ 1, sl_lane_of (SL_KIND_SAMPLED_CALL, 1), 0, 2000 * US }, rule, 1,
                                  &details, NULL, NULL));
  g_assert_cmpstr (details->ancestors.at[0].name, ==, "main");
}

/* NetTrace names its frames only at its end. */
static void
test_flamecharts_of_runtimes (void)
{
  static const char *const cases[][2] = { { "kv-server", " main." }, { "shop.nettrace.zst", " System." } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (SlStore) store = open_recording (cases[i][0], &(SlStoreOptions){ .no_cache = TRUE });
      g_autoptr (SlLodTree) tree = build_lod_tree (store);
      g_autoptr (SlRule) rule = sl_rule_new (SL_RULE_ROOT, "", NULL);

      g_assert_true (sl_lod_tree_complete (tree, rule, &(SlPass){ 0 }, NULL, NULL));

      g_autoptr (GArray) loads = sl_lod_tree_dup_loads (tree);
      g_autofree char *calls = tell_calls (store);
      int most_lanes = 0;

      for (guint row = 0; row < loads->len; row++)
        most_lanes = MAX (most_lanes, g_array_index (loads, SlRowLoad, row).n_sampled_lanes);
      g_assert_cmpint (most_lanes, >, 2);
      g_assert_nonnull (strstr (calls, cases[i][1]));
    }
}

static void
test_second_opening (void)
{
  g_autoptr (SlStore) first = open_recording ("spanlight.perf.zst", NULL),
                      second = open_recording ("spanlight.perf.zst", NULL);
  g_autofree char *libraries = tell_libraries (first),
                  *stacks = tell_stacks (first, "cpu-clock:ppp track", SL_RANGE_ALL);

  g_assert_true (sl_store_get_status (second).is_restored);
  assert_told (tell_libraries (second), libraries);
  assert_told (tell_stacks (second, "cpu-clock:ppp track", SL_RANGE_ALL), stacks);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/samples/perf-lines", test_perf_lines);
  g_test_add_func ("/samples/perf-events", test_perf_events);
  g_test_add_func ("/samples/bad-perf", test_bad_perf);
  g_test_add_func ("/samples/perf-data", test_perf_data);
  g_test_add_func ("/samples/cpuprofile", test_cpuprofile);
  g_test_add_func ("/samples/chunks", test_chunks);
  g_test_add_func ("/samples/flamechart", test_flamechart);
  g_test_add_func ("/samples/flamecharts-of-runtimes", test_flamecharts_of_runtimes);
  g_test_add_func ("/samples/second-opening", test_second_opening);
  return g_test_run ();
}
