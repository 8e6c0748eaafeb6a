/* OpenTelemetry's spans and Jaeger's. */

#include "analysis/findings/sl-overview.h"
#include "analysis/path/sl-critical-path.h"
#include "support/answers.h"
#include "support/boot-answers.h"
#include "support/log-answers.h"
#include "writers/span-simulation.h"

/* Times are in milliseconds, and have three digits. */
#define SPAN(name, id, parent, start, end, more)                                                                       \
  "{'traceId':'ab12','spanId':'" #id "','parentSpanId':'" #parent "','name':'" name                                    \
  "','startTimeUnixNano':'1800000000" #start "000000','endTimeUnixNano':1800000000" #end "000000" more "},"
#define BATCH(service, spans)                                                                                          \
  "{'resourceSpans':[{'scopeSpans':[{'spans':[" spans                                                                  \
  "]}],'resource':{'attributes':[{'key':'service.name','value':{'stringValue':'" service "'}}]}}]}\n"

/* No answer depends on the form, or on the size of segments and sorted runs. */
static void
test_simulations (void)
{
  for (guint i = 0; i < 4; i++)
    {
      SpanSimulation simulation = { i % 2 == 0 ? AS_OTLP_JSON : AS_OTLP_PROTO };
      g_autoptr (GBytes) bytes = span_simulate_bytes (&simulation, 500000);
      g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = i < 2 ? 0 : 2048 });
      g_autoptr (SlStats) stats = compute_stats (store, "region path");
      g_autoptr (SlQuery) query = parse_query ("region workload");
      g_autoptr (SlCriticalPath) path =
          sl_critical_path_of_row (store, query, "GET /item", 1, &(SlPass){ 0 }, NULL, NULL);
      gint64 total_ns = 0, self_ns = 0;

      for (guint row = 0; row < stats->rows->len; row++)
        {
          total_ns += sl_sum_get (((const SlStatsRow *) stats->rows->pdata[row])->durations.total);
          self_ns += sl_sum_get (((const SlStatsRow *) stats->rows->pdata[row])->self);
        }
      g_assert_cmpuint (stats->rows->len, ==, 10);
      g_assert_cmpint (total_ns, ==, simulation.total_ns);
      g_assert_cmpint (self_ns, ==, simulation.self_ns);
      g_assert_cmpuint (sl_stats_count_failed (stats), ==, simulation.n_failed);
      g_assert_cmpuint (path->steps.len, ==, 9);
      g_assert_cmpstr (path->steps.at[path->shares.at[0].longest].cause->stack, ==, "GET /item;stock.Lookup;SELECT");
      assert_told (tell_warnings (store), "");
    }
}

static void
test_labels (void)
{
  g_autoptr (SlStore) store = open_json ("[" BATCH (
      "shop", SPAN ("a", 1, , 100, 200,
                    ",'kind':'SPAN_KIND_SERVER','status':{'code':'STATUS_CODE_ERROR','message':'no'},'events':[{'name':"
                    "'exception','timeUnixNano':'1800000000150000000','attributes':[{'key':'exception.message','value':"
                    "{'stringValue':'bad'}}]}],"
                    "'attributes':[{'key':'n','value':{'intValue':'7'}},{'key':'l','value':{'arrayValue':{'values':[{'"
                    "boolValue':true},{'kvlistValue':{'values':[{'key':'k','value':{'doubleValue':1.5}}]}}]}}}]")) "]");
  g_autoptr (SlDetails) details = load_details (store, "a");
  static const char *const labels[][2] = { { "service.name", "shop" }, { "status", "error" },
                                           { "status.message", "no" }, { "span.kind", "server" },
                                           { "trace.id", "ab12" },     { "n", "7" },
                                           { "l", "[true, [k=1.5]]" } };

  for (gsize i = 0; i < G_N_ELEMENTS (labels); i++)
    g_assert_cmpstr (sl_labels_find (details->labels, labels[i][0]), ==, labels[i][1]);
  g_assert_cmpstr (details->track, ==, "shop");
  g_assert_cmpstr (details->logs.at[0].message, ==, "bad");
}

static void
test_bad_spans (void)
{
  static const char *const cases[][3] = {
    { BATCH ("s", SPAN ("a", 1, 9, 100, 101, "")), "a 1 1000000 1000000 0", "parent is missing" },
    { BATCH ("s", SPAN ("b", 2, 1, 101, 102, "") SPAN ("a", 1, 2, 100, 103, "")),
      "a 1 3000000 2000000 0 | a;b 1 1000000 1000000 0", "their own ancestors" },
    { BATCH ("s", SPAN ("a", 1, 1, 100, 101, "")), "a 1 1000000 1000000 0", "their own ancestors" },
    { BATCH ("s", SPAN ("a", 1, , 100, 101, "") SPAN ("a", 1, , 100, 101, "")), "a 1 1000000 1000000 0",
      "Repeated copies" },
    { BATCH ("s", SPAN ("b", 1, , 101, 103, "") SPAN ("a", 1, , 100, 104, "") SPAN ("c", 2, 1, 101, 102, "")),
      "a 1 4000000 4000000 0 | b 1 2000000 1000000 0 | b;c 1 1000000 1000000 0", "the ID of another" },
    { BATCH ("s", SPAN ("a", 1, , 100, 101, "") SPAN ("b", 2, , 101, 100, "")), "a 1 1000000 1000000 0",
      "end before it" },
    { "{'resourceSpans':[{'scopeSpans':[{'spans':[{'name' 5}]}]}]}\n" BATCH ("s", SPAN ("a", 1, , 100, 101, "")),
      "a 1 1000000 1000000 0", "not valid JSON" },
    { BATCH ("s", SPAN ("a", 1, , 100, 101, "")) "{'resourceSpans':[{'sco", "a 1 1000000 1000000 0",
      "ends inside a batch" },
  };
  g_autofree char *metrics = requote ("{'resourceMetrics':[]}\n");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (SlStore) store = open_json (cases[i][0]);

      assert_told (tell_stats (store, "region path"), cases[i][1]);
      assert_warns (store, cases[i][2]);
    }
  assert_refused (metrics, SL_ERROR_ABSENT, "not its metrics");
}

/* One child starts before its parent, one ends after it, and each lies in the other file. */
static void
test_clocks_that_differ (void)
{
  g_autofree char *front = requote (BATCH ("front", SPAN ("a", 1, , 100, 200, ""))),
                  *back = requote (BATCH ("back", SPAN ("early", 2, 1, 090, 120, "") SPAN ("late", 3, 1, 180, 300, "")
                                                      SPAN ("beside", 4, 1, 170, 190, "")));
  g_autoptr (SlStore) store = open_texts ((const char *[]){ back, front, NULL }, NULL, NULL);
  g_autoptr (SlQuery) query = parse_query ("region workload");
  g_autoptr (SlCriticalPath) path = sl_critical_path_of_row (store, query, "a", 1, &(SlPass){ 0 }, NULL, NULL);
  g_autoptr (GString) steps = g_string_new (NULL);

  SL_VEC_FOREACH (step, &path->steps)
    g_string_append_printf (steps, "%s %d, ", step->cause->stack, (int) ((step->end - step->start) / 1000000));
  g_assert_cmpstr (steps->str, ==, "a;early 20, a 60, a;late 20, ");
  assert_told (tell_stats (store, "region workload"), "a 1 100000000 50000000 0");
}

/* "p1" is another service in each trace. */
static void
test_jaeger (void)
{
  g_autoptr (SlStore) store =
      open_json ("{'data':[{'traceID':'1','spans':[{'traceID':'1','spanID':'b','operationName':'in','references':[{'"
                 "refType':'CHILD_OF','spanID':'0a'}],'startTime':1800000000000001,'duration':2,'processID':'p1','tags'"
                 ":[{'key':'error','type':'bool','value':true}]},"
                 "{'traceID':'1','spanID':'a','operationName':'out','references':[],'startTime':1800000000000000,'"
                 "duration':5,'processID':'p2'}],'processes':{'p1':{'serviceName':'db'},'p2':{'serviceName':'web'}}},"
                 "{'traceID':'2','spans':[{'traceID':'2','spanID':'a','operationName':'out','startTime':"
                 "1800000000000010,'duration':7,'processID':'p1'}],'processes':{'p1':{'serviceName':'web'}}}]}");
  g_autoptr (SlStats) stats = compute_stats (store, "region name");

  g_assert_cmpstr (sl_store_get_format (store)->id, ==, "jaeger");
  assert_told (tell_stats (store, "region label:service.name"), "db 1 2000 2000 0 | web 2 12000 10000 0");
  g_assert_cmpuint (sl_stats_find (stats, "in")->failed, ==, 1);
}

static void
test_findings (void)
{
  g_autoptr (SlStore) first = open_recording ("shop.otlp.zst", NULL), store = open_recording ("shop.otlp.zst", NULL);
  g_autoptr (SlQuery) query = sl_query_new ();
  g_autoptr (SlOverview) overview = sl_overview_compute (store, query, &(SlPass){ 0 }, NULL, NULL);
  g_autoptr (GString) found = g_string_new (NULL);
  g_autofree char *regions = tell_stats (first, "region label:region");

  for (guint i = 0; i < overview->findings.all->len; i++)
    g_string_append_printf (found, "%s %s, ", ((const SlFinding *) overview->findings.all->pdata[i])->key,
                            ((const SlFinding *) overview->findings.all->pdata[i])->culprit);
  g_assert_nonnull (strstr (found->str, "tail SELECT"));
  g_assert_nonnull (strstr (found->str, "failures GET /item"));
  g_assert_true (sl_store_get_status (store).is_restored);
  assert_told (tell_stats (store, "region label:region"), regions);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/otlp/simulations", test_simulations);
  g_test_add_func ("/otlp/labels", test_labels);
  g_test_add_func ("/otlp/bad-spans", test_bad_spans);
  g_test_add_func ("/otlp/clocks-that-differ", test_clocks_that_differ);
  g_test_add_func ("/otlp/jaeger", test_jaeger);
  g_test_add_func ("/otlp/findings", test_findings);
  return g_test_run ();
}
