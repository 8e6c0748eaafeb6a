/* The rules of docs/formats/chrome-json.md, one small trace each. */

#include "analysis/export/sl-span-export.h"
#include "support/log-answers.h"
#include "writers/go-simulation.h"
#include "writers/net-simulation.h"

#define X(name, ts, dur, rest) "{'ph':'X','name':'" name "','ts':" #ts ",'dur':" #dur rest "},"
#define AT(ph, name, ts, rest) "{'ph':'" ph "','name':'" name "','ts':" #ts rest "},"

#define SOURCE(ph, ts) AT (ph, "Source", ts, ",'cat':'Source','id':0")

static void
test_slices (void)
{
  // clang-format off
  static const struct { const char *text; const char *paths; const char *warning; } cases[] = {
    /* Children first; of two equal ones the first is outside; threads are apart, and 5 is "5". */
    { "[" X ("c", 2, 1, "") X ("a", 0, 9, "") X ("b", 0, 9, "") X ("d", 1, 2, ",'tid':5") X ("e", 1, 1, ",'tid':'5'"),
      "a 1 9000 0 0 | a;b 1 9000 8000 0 | a;b;c 1 1000 1000 0 | d 1 2000 1000 0 | d;e 1 1000 1000 0" },
    /* Crossing slices are both kept. One of no length at another's end is outside it. */
    { "[" X ("a", 0, 5, "") X ("b", 3, 5, "") X ("c", 8, 0, "") "{}]",
      "a 1 5000 5000 0 | b 1 5000 5000 0 | c 1 0 0 0" },
    /* Damaged events are counted one by one, and a list inside one does not end the trace. */
    { "[" X ("a", 0, 1, "") X ("b", 1, @, "") X ("c", 2, @, "") X ("d", 3, 1, ""), "a 1 1000 1000 0 | d 1 1000 1000 0", "2 times" },
    { "{'traceEvents':[" X ("a", 0, 1, ",'args':{'v':@,'l':[{'a':1}]}") X ("b", 1, 1, "") "{'ph':'X','na", "a 1 1000 1000 0 | b 1 1000 1000 0", "ends inside an event" },
    { "{'traceEvents':[" X ("a", 0, 1, ",'args':{'v':,'l':[{'a':1}]}") X ("b", 1, 1, ""), "b 1 1000 1000 0", "not valid JSON" },
    { "[" X ("a", 0, 2, "") AT ("s", "f", 1, ",'id':1") AT ("f", "f", 3, ",'id':1"), "a 1 2000 2000 0", "no arrow" },
        /* An end closes the latest of its name, or else the latest. */
    { "[" AT ("E", "a", 4, "") AT ("B", "a", 0, "") AT ("B", "b", 1, "") AT ("B", "c", 2, "") "{'ph':'E','ts':5},"
      AT ("E", "other", 7, ""),
      "a 1 4000 4000 0 | b 1 6000 3000 0 | b;c 1 3000 3000 0" },
    /* An async slice goes by its ID, whatever the thread. Only a local one belongs to its process. */
    { "[" AT ("b", "a", 0, ",'id':1,'pid':1") AT ("e", "a", 5, ",'id':1,'pid':2"), "a 1 5000 5000 0" },
    { "[" AT ("b", "a", 0, ",'id':1,'pid':1") AT ("b", "a", 10, ",'id':1,'pid':2") AT ("e", "a", 20, ",'id':1,'pid':1")
      AT ("e", "a", 50, ",'id':1,'pid':2"), "a 2 60000 60000 0" },
    { "[" AT ("b", "a", 0, ",'id2':{'local':1},'pid':1") AT ("e", "a", 5, ",'id2':{'local':1},'pid':2"), "a 0 0 0 2", "never end" },
    { "[" AT ("b", "a", 0, ",'id':1") AT ("b", "b", 1, ",'id':'1','tid':2") AT ("b", "c", 1, ",'id2':{'local':2}")
      AT ("e", "b", 2, ",'id':1") AT ("e", "c", 3, ",'id2':{'local':2}") AT ("e", "a", 4, ",'id':1,'tid':3")
      AT ("S", "g", 0, ",'id2':{'global':1},'pid':1") AT ("F", "g", 6, ",'id2':{'global':1},'pid':2"),
      "a 1 4000 3000 0 | a;b 1 1000 1000 0 | c 1 2000 2000 0 | g 1 6000 6000 0" },
    { "[" X ("a", 1700000000000000.001, 0.0025, "") X ("b", '1.7e15', '1', ""), "b 1 1000 997 0 | b;a 1 3 3 0" },
    { "[" AT ("B", "a", 0, "") X ("b", 1, 1, "") X ("c", 1, -1, ""), "a 0 0 0 1 | a;b 1 1000 1000 0 | c 0 0 0 1",
      "never end. They count as incomplete. 2 times" },
    /* A B that never ends lasts as long as the slice around it. */
    { "[" X ("a", 0, 10, "") AT ("B", "b", 2, "") X ("c", 3, 2, "") X ("d", 20, 5, ""),
      "a 1 10000 10000 0 | a;b 0 0 0 1 | a;b;c 1 2000 2000 0 | d 1 5000 5000 0", "never end" },
    /* A child may overhang by a microsecond. Self time leaves out the union of the children, cut to the parent. */
    { "[" X ("a", 0, 10, "") X ("b", 2, 9, "") X ("c", 4, 8, "") X ("d", 20, 10, "") X ("e", 22, 10, ""),
      "a 1 10000 2000 0 | a;b 1 9000 2000 0 | a;b;c 1 8000 8000 0 | d 1 10000 10000 0 | e 1 10000 10000 0" },
    { "[" X ("a", 0, 100, "") X ("b", 10, 40, "") X ("c", 30, 40, ""), "a 1 100000 40000 0 | a;b 1 40000 40000 0 | a;c 1 40000 40000 0" },
    { "[" X ("a;b", 0, 1, "") X ("a", 5, 3, "") X ("b", 6, 1, "") X ("a\\\\", 10, 3, "") X ("b", 11, 1, ""),
      "a 1 3000 2000 0 | a;b 1 1000 1000 0 | a\\;b 1 1000 1000 0 | a\\\\ 1 3000 2000 0 | a\\\\;b 1 1000 1000 0" },
    /* clang's sums are no spans, and its headers are the thread's own work. */
    { "[" SOURCE ("b", 2) SOURCE ("e", 4) SOURCE ("b", 2) SOURCE ("e", 6) X ("Frontend", 1, 9, "")
      X ("Total Frontend", 0, 90, ",'tid':1,'args':{'count':1,'avg ms':0}") X ("Total recall", 0, 3, ",'tid':2"),
      "Frontend 1 9000 5000 0 | Frontend;Source 1 4000 2000 0 | Frontend;Source;Source 1 2000 2000 0 | Total recall 1 3000 3000 0" },
    /* Times and durations that are years from the others. */
    { "[" X ("a", 1712000000000000, 5, "") "\n" X ("b", 0, 1, "") X ("a", 1712000000000009, 5, ""), "a 2 10000 10000 0",
      "years from all the others were left out. Once, at line 2" },
    { "[" X ("a", 0, 5, "") X ("b", 19870000000000000, 1, "") X ("a", 9, 5, "") X ("c", 20, 1712000000000000, ""),
      "a 2 10000 10000 0", "years from all the others were left out. 2 times" },
    /* Traces that were joined keep their own threads. */
    { "{'traceEvents':[" X ("a", 0, 9, "") "{}],'beginningOfTime':1700000000000005}\n"
      "{'traceEvents':[" X ("b", 0, 20, "") "{}],'beginningOfTime':1700000000000000}",
      "a 1 9000 9000 0 | b 1 20000 20000 0", "holds 2 traces, one after the other. Each is shown at the time" },
    { "[" X ("a", 0, 9, "") "{}][" X ("b", 1, 2, "") "{}]", "a 1 9000 9000 0 | b 1 2000 2000 0", "all are shown from 0" },
    { "[" X ("b", 1, 1, "") AT ("E", "a", 3, ""), "a 0 0 0 1 | b 1 1000 1000 0", "without having begun" },
    { "[\n" X ("a", 0, 1, "") "\n{'ph':'X','name':'b'}]", "a 1 1000 1000 0",
      "without a time in “ts” were left out. Once, at line 3" },
    { "[" X ("a", 0, 1, "") "\n{'ph':X},\n" X ("b", 2, 1, ""), "a 1 1000 1000 0 | b 1 1000 1000 0",
      "not valid JSON were left out. Once, at line 2" },
    { "[" X ("a", 0, 1, "") "{'ph':'X','na", "a 1 1000 1000 0", "ends inside an event" },
    { "{'other':{'traceEvents':[1]},'traceEvents':[" X ("a", 0, 1, "") "{}],'samples':[{'ts':1,'sf':2,'tid':3}]}",
      "a 1 1000 1000 0", "are not read" },
  };
  // clang-format on

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (SlStore) store = open_json (cases[i].text);

      g_assert_cmpstr (sl_store_get_format (store)->id, ==, "chrome-json");
      assert_stats (store, "region path", cases[i].paths);
      g_assert_cmpint (sl_store_get_status (store).truncated, ==, g_str_has_suffix (cases[i].text, "na"));
      if (cases[i].warning != NULL)
        assert_warns (store, cases[i].warning);
      else
        assert_told (tell_warnings (store), "");
    }
}

static void
test_labels_and_events (void)
{
  // clang-format off
  g_autoptr (SlStore) store = open_json (
    "[" AT ("E", "", 9, ",'args':{'status':200}") AT ("C", "heap", 7, ",'args':{'used':-1.5,'free':3}")
    AT ("B", "get", 5, ",'cat':'net,io','args':{'url':'/\\u00b5'}") AT ("P", "odd", 6, "")
    AT ("M", "thread_name", 0, ",'args':{'name':'Main'}"));
  // clang-format on
  g_autoptr (SlDetails) details = load_details (store, "get");

  g_assert_cmpint (sl_store_get_status (store).duration, ==, 4000);
  g_assert_cmpstr (details->track, ==, "Main 0");
  assert_stats (store, "region label:url,label:status", "/µ;200 1 4000 4000 0");
  assert_told (tell_event_list (store), "0 net,io/get {'url': '/µ'} | 1000 odd {} | 2000 heap {'used': -1.5, 'free': "
                                        "3} | 4000 net,io/get {'status': 200}");
}

static void
test_wall_time (void)
{
  // clang-format off
  g_autofree char *text = requote (
    "[" X ("a", 0, 10, "") X ("b", 6, 10, "") X ("c", 7, 1, "") AT ("b", "promise", 1, ",'id':1") AT ("e", "promise", 30, ",'id':1")
    AT ("B", "main", 20, ",'tid':1") X ("work", 22, 5, ",'tid':1"));
  // clang-format on
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));
  g_autoptr (SlStore) only_async = open_json ("[" AT ("b", "a", 1, ",'id':1") AT ("e", "a", 3, ",'id':1"));

  for (guint64 size = 0; size < 2; size++)
    {
      g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = size });

      assert_stacks (store, "wall", "a 6000 | b 9000 | b;c 1000 | main;(never ended) 5000 | main;work 5000");
      assert_stacks (store, "async", "promise 29000");
      g_assert_cmpstr (sl_value_choose_default (store, NULL, NULL)->id, ==, "wall");
    }
  g_assert_cmpstr (sl_value_choose_default (only_async, NULL, NULL)->id, ==, "async");
}

static void
test_times (void)
{
  g_autoptr (SlStore) joined = open_json ("{'beginningOfTime':1700000000000500,'traceEvents':[" X (
      "a", 0, 9, "") "{}]}"
                     "{'traceEvents':[" X ("b", 0, 20, "") "{}],'beginningOfTime':1700000000000000}");

  g_assert_cmpint (sl_store_get_status (joined).duration, ==, 509000);
  g_assert_cmpint (sl_store_get_status (joined).wall_clock, ==, G_GINT64_CONSTANT (1700000000000000000));
  assert_refused ("[{\"ph\":\"X\",\"ts\":12,5,\"dur\":3}]", SL_ERROR_LIMIT, "has a comma");
  assert_refused ("[{\"ph\":\"i\",\"ts\":0},{\"ph\":\"i\",\"ts\":1712000000000000}]", SL_ERROR_LIMIT, "two years");
  assert_refused ("[{\"ph\":\"i\",\"ts\":1712000000000000000}]", SL_ERROR_LIMIT, "nanoseconds?");
}

static char *
tell_flows (SlStore *store, const char *name)
{
  g_autoptr (SlDetails) details = load_details (store, name);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  SL_VEC_FOREACH (flow, &details->flows)
    g_ptr_array_add (lines, g_strdup_printf ("%s %s %s at %" G_GINT64_FORMAT, flow->name, flow->leaves ? "to" : "from",
                                             flow->other.name, flow->other_time / 1000));
  return join_sorted (lines);
}

static void
test_flows (void)
{
  // clang-format off
  g_autofree char *text = requote (
    "[" X ("send", 0, 4, "") X ("relay", 10, 4, ",'tid':1") X ("take", 30, 4, ",'tid':2,'bind_id':7,'flow_out':true")
    X ("store", 40, 1, ",'bind_id':7,'flow_in':true") AT ("s", "mail", 1, ",'id':1")
    AT ("t", "mail", 12, ",'id':1,'tid':1") AT ("f", "mail", 20, ",'id':1,'tid':2")
    AT ("f", "mail", 2, ",'id':9,'bp':'e'") X ("copy", 50, 1, "") AT ("f", "mail", 50, ",'id':1,'bp':'e'"));
  // clang-format on
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));

  for (guint64 size = 0; size < 2; size++)
    {
      g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = size });

      assert_told (tell_flows (store, "send"), "mail to relay at 12");
      assert_told (tell_flows (store, "relay"), "mail from send at 1 | mail to copy at 50 | mail to take at 30");
      assert_told (tell_flows (store, "take"), "mail from relay at 12 | take to store at 40");
      assert_warns (store, "have no arrow. Once");
    }
}

static void
test_simulated (void)
{
  check_simulated_logs (LOG_CHROME);
  check_simulated_logs (LOG_CHROME_PAIRS);
}

static char *
tell_figures (SlStore *store)
{
  g_autofree char *workloads = tell_stats (store, "region workload"), *paths = tell_stats (store, "region path");

  return g_strjoin ("\n", workloads, paths, NULL);
}

static void
test_exports_come_back (void)
{
  GBytes *traces[] = {
    go_simulate (&(GoSimulation){ 1, 26, 12, 3, 60000, 9000, 700, 0, TRUE }, NULL, NULL),
    net_simulate (&(NetSimulation){ 1, { 6, FALSE, 300 }, 3, 60000, 6000, NET_FLUSH_BOTH, 1000000 }, NULL),
    g_string_free_to_bytes (log_simulate_text (&(LogSimulation){ LOG_TRACING, 3 }, 100000)),
    g_string_free_to_bytes (log_simulate_text (&(LogSimulation){ LOG_TRACING_CLOSES, 3 }, 100000)),
    g_string_free_to_bytes (log_simulate_text (&(LogSimulation){ LOG_CHROME_PAIRS, 3 }, 100000)),
  };
  g_autofree char *path = g_build_filename (g_get_user_data_dir (), "export.json", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (traces); i++)
    {
      g_autoptr (GBytes) bytes = traces[i];
      g_autoptr (SlStore) store =
          open_bytes (bytes, &(SlStoreOptions){ .tells_tracks_apart = TRUE, .segment_size = 4000 });
      g_autoptr (SlQuery) query = sl_query_new ();
      g_autofree char *expected = tell_figures (store), *text = NULL;
      SlExported exported;

      g_assert_true (sl_span_export (store, query, path, &(SlPass){ 0 }, &exported, NULL, NULL));
      g_assert_true (exported.count > 50 && g_file_get_contents (path, &text, NULL, NULL));

      g_autoptr (SlStore) again = open_text (text);

      assert_told (tell_figures (again), expected);
    }
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/chrome/slices", test_slices);
  g_test_add_func ("/chrome/labels-and-events", test_labels_and_events);
  g_test_add_func ("/chrome/wall-time", test_wall_time);
  g_test_add_func ("/chrome/times", test_times);
  g_test_add_func ("/chrome/flows", test_flows);
  g_test_add_func ("/chrome/simulated", test_simulated);
  g_test_add_func ("/chrome/exports-come-back", test_exports_come_back);
  return g_test_run ();
}
