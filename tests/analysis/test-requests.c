/* Requests that a program did not mark: in real recordings, and in traces that are written to show one rule. */

#include <stdio.h>

#include "analysis/query/sl-longest.h"
#include "support/answers.h"
#include "writers/go-writer.h"
#include "writers/net-writer.h"

static const SlStoreOptions cuts[] = {
  { .no_cache = TRUE },
  { .no_cache = TRUE, .segment_size = 600, .jobs = 1 },
  { .no_cache = TRUE, .segment_size = 5000, .jobs = 4, .memory = 1 << 20 },
};

/* Recordings */

static const char *const routes[] = { "GET /price", "GET /seats", "POST /orders", "GET /health" };
static const char *const handlers[] = { "main.(*shop).quotePrice", "main.(*shop).listSeats", "main.(*shop).placeOrder",
                                        "(handler not seen)" };

/* A request also holds the reading of its header, which the program's clock does not. */
static void
check_row (const SlStats *stats, const char *key, const char *truth, const char *route, gboolean is_inferred)
{
  const SlStatsRow *row = sl_stats_find (stats, key);
  const char *line = strstr (truth, route);

  g_assert_nonnull (row);
  g_assert_cmpuint (row->durations.count, ==, g_ascii_strtoull (strstr (line, "count=") + strlen ("count="), NULL, 10));
  g_assert_cmpfloat_with_epsilon ((double) sl_durations_percentile (&row->durations, 50),
                                  g_ascii_strtod (strstr (line, "p50_ns=") + strlen ("p50_ns="), NULL), 100000);
  g_assert_cmpuint (row->incomplete, ==, 0);
  g_assert_cmpint (sl_stats_row_is_inferred (row), ==, is_inferred);
  g_assert_false (sl_stats_row_is_biased (row));
}

static void
test_truth (gconstpointer name)
{
  g_autofree char *path = g_strdup_printf ("%s/%s.truth", g_getenv ("SPANLIGHT_RECORDINGS"), (const char *) name),
                  *truth = NULL;
  g_autoptr (SlStore) store = open_recording (name, NULL);
  g_autoptr (SlStats) stats = compute_stats (store, "region workload"),
                      by_task = compute_stats (store, "region workload task");
  gboolean is_marked = g_str_equal (name, "all-regions");

  g_assert_true (g_file_get_contents (path, &truth, NULL, NULL));
  g_assert_cmpuint (stats->rows->len, ==, G_N_ELEMENTS (routes));
  for (gsize i = 0; i < G_N_ELEMENTS (routes); i++)
    {
      check_row (stats, is_marked ? routes[i] : handlers[i], truth, routes[i], !is_marked);
      if (strstr (name, "regions") != NULL)
        check_row (by_task, routes[i], truth, routes[i], !is_marked);
    }
}

static char *
tell_all (const char *name, const SlStoreOptions *options)
{
  static const char *const questions[] = { "region workload",      "region path",    "region workload task",
                                           "region workload,name", "goroutine name", "wait stack" };
  g_autoptr (SlStore) store = open_recording (name, options);
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (questions); i++)
    {
      g_autofree char *rows = tell_stats (store, questions[i]);

      g_string_append_printf (text, "%s\n", rows);
    }
  for (const char *const *value = (const char *[]){ "wall auto", "wait auto", NULL }; *value != NULL; value++)
    {
      g_autofree char *stacks = tell_stacks (store, *value, SL_RANGE_ALL);

      g_string_append_printf (text, "%s\n", stacks);
    }
  return g_string_free (text, FALSE);
}

static void
test_any_cut (gconstpointer name)
{
  for (int infers_jobs = FALSE; infers_jobs <= TRUE; infers_jobs++)
    {
      g_autofree char *whole = NULL;

      for (gsize i = 0; i < G_N_ELEMENTS (cuts); i++)
        {
          SlStoreOptions options = cuts[i];

          options.infers_jobs = infers_jobs;
          if (i == 0)
            whole = tell_all (name, &options);
          else
            assert_told (tell_all (name, &options), whole);
        }
    }
}

/* Corrections to presumed requests are kept with the link. */
static void
test_second_opening (void)
{
  SlStoreOptions options = { .segment_size = 600 };
  g_autofree char *first = tell_all ("inner-regions", &options);
  g_autoptr (SlStore) store = open_recording ("inner-regions", &options),
                      whole = open_recording ("inner-regions", &cuts[0]);
  g_autofree char *expected = tell_stats (whole, "region path,name");

  g_assert_true (sl_store_get_status (store).is_restored);
  assert_stats (store, "region path,name", expected);
}

static void
test_parts (void)
{
  g_autoptr (SlStore) store = open_recording ("all-regions", NULL);
  g_autoptr (SlStats) requests = compute_stats (store, "region workload"),
                      parts = compute_stats (store, "region workload auto seat plan");

  g_assert_cmpuint (parts->rows->len, ==, 1);
  g_assert_cmpuint (sl_stats_find (parts, "GET /seats")->durations.count, ==,
                    3 * sl_stats_find (requests, "GET /seats")->durations.count);
}

static void
test_jobs_and_names (void)
{
  g_autoptr (SlStore) store = open_recording ("http-service", &(SlStoreOptions){ .infers_jobs = TRUE });
  g_autoptr (SlStats) jobs = compute_stats (store, "region workload job"),
                      goroutines = compute_stats (store, "goroutine name");
  const SlStatsRow *reloads = sl_stats_find (jobs, "main.(*shop).reloadPrices");

  /* Of five reloads, the first follows a wait whose stack is not recorded, and the last outlasts the trace. */
  g_assert_cmpuint (reloads->durations.count, ==, 3);
  g_assert_cmpuint (reloads->incomplete, ==, 2);
  g_assert_cmpfloat_with_epsilon ((double) reloads->durations.min, 51e6, 1e6);
  g_assert_cmpuint (sl_stats_find (goroutines, "main.(*shop).listSeats.func1")->durations.count, ==,
                    3 * sl_stats_find (jobs, "main.(*shop).listSeats")->durations.count);
  g_assert_null (sl_stats_find (goroutines, "sync.(*WaitGroup).Go.func1"));

  const SlStatsRow *answers = sl_stats_find (jobs, "main.(*shop).answerQueries");

  g_assert_cmpuint (answers->durations.count + answers->incomplete, ==,
                    3 * sl_stats_find (jobs, "main.(*shop).listSeats")->durations.count);
}

static void
test_search_by_stack (void)
{
  g_autoptr (SlStore) store = open_recording ("http-service", NULL);
  g_autoptr (SlQuery) query = parse_query ("wait stack");
  g_autoptr (SlFilter) filter = sl_filter_parse ("stack:lookUpPrice", NULL, NULL);

  sl_query_set_filter (query, filter);

  g_autoptr (SlReducer) reducer = sl_stats_reducer_new (query);

  run_reducer (store, reducer);

  g_autoptr (SlStats) stats = sl_stats_reducer_take (reducer);

  g_assert_cmpuint (stats->rows->len, ==, 1);
  g_assert_true (g_str_has_prefix (((SlStatsRow *) stats->rows->pdata[0])->keys[0],
                                   "sync.(*RWMutex).RLock ← main.(*shop).lookUpPrice ← main.(*shop).quotePrice ← "));
}

/* Written traces */

#define SERVE "net/http.(*conn).serve"
#define READ "syscall.read bufio.(*Reader).Peek " SERVE
#define REPLY "syscall.write net/http.(*response).finishRequest " SERVE
#define MUX "net/http.HandlerFunc.ServeHTTP net/http.(*ServeMux).ServeHTTP net/http.serverHandler.ServeHTTP " SERVE

static void
call (GoWriter *w, guint64 time, const char *stack)
{
  EVENT (w, time, EV_SYSCALL_BEGIN, 0, go_writer_stack (w, stack));
  EVENT0 (w, time + 1, EV_SYSCALL_END);
}

static void
request (GoWriter *w, guint64 time, const char *stack)
{
  call (w, time, READ);
  call (w, time + 10, stack);
  call (w, time + 50, REPLY);
}

static GoWriter *
begin_server (void)
{
  GoWriter *w = go_writer_new (26, NULL);

  go_writer_set_batch_size (w, 40);
  RUNNING (w, 0, 1);
  return w;
}

static void
assert_requests (GoWriter *w, const char *words, const char *expected)
{
  g_autoptr (GBytes) bytes = go_writer_finish (w);

  for (guint64 size = 0; size < 200; size += 45)
    {
      g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = size });

      assert_stats (store, words, expected);
    }
}

static void
test_incomplete (void)
{
  GoWriter *w = begin_server ();

  call (w, 10, "syscall.write main.first " MUX);
  call (w, 20, REPLY);
  /* Only the last read of a header begins a request. */
  call (w, 50, READ);
  request (w, 100, "syscall.write main.whole " MUX);
  call (w, 200, READ);
  call (w, 210, "syscall.write main.last " MUX);
  assert_requests (w, "region workload", "main.first 0 0 0 1 | main.last 0 0 0 1 | main.whole 1 50 50 0");
}

static void
test_hijacked (void)
{
  GoWriter *w = begin_server ();

  call (w, 100, READ);
  for (guint64 time = 110; time < 1000; time += 10)
    call (w, time, "syscall.read bufio.(*Reader).Peek main.chat " MUX);
  EVENT0 (w, 1100, EV_DESTROY);

  /* This connection is closed after its one request. */
  go_writer_set_thread (w, 1);
  RUNNING (w, 0, 2);
  request (w, 300, "syscall.write main.short " MUX);
  call (w, 400, READ);
  EVENT0 (w, 410, EV_DESTROY);
  assert_requests (w, "region workload", "main.chat 1 1000 1000 0 | main.short 1 50 50 0");
}

static void
test_names (void)
{
  GoWriter *w = begin_server ();

  /* Closures that are handlers, and call the same function. */
  request (w, 100, "syscall.read main.query main.main.func1@1 " MUX);
  request (w, 200, "syscall.read main.query main.main.func2@2 " MUX);
  request (w, 300,
           "syscall.read net/http.(*fileHandler).ServeHTTP net/http.(*ServeMux).ServeHTTP "
           "net/http.serverHandler.ServeHTTP " SERVE);
  /* Middleware does some work of its own, before a handler that is seen and one that is not. */
  call (w, 400, READ);
  call (w, 405, "syscall.read main.checkToken main.auth.func1@3 " MUX);
  call (w, 410, "syscall.read shop/api.pay net/http.HandlerFunc.ServeHTTP main.auth.func1@4 " MUX);
  call (w, 450, REPLY);
  request (w, 500, "syscall.read main.checkToken main.auth.func1@3 " MUX);
  assert_requests (w, "region workload",
                   "(handler not seen) 1 50 50 0 | main.main.func1 1 50 50 0 | main.main.func2 1 50 50 0 | "
                   "net/http.(*fileHandler).ServeHTTP 1 50 50 0 | shop/api.pay 1 50 50 0");
}

static void
test_grpc (void)
{
  static const char *const root = "google.golang.org/grpc.(*Server).serveStreams.func1.1";
  g_autofree char *stack = g_strconcat ("syscall.read main.(*greeter).Hello example/pb._Greeter_Hello_Handler "
                                        "google.golang.org/grpc.(*Server).handleStream ",
                                        root, NULL);
  GoWriter *w = begin_server ();

  EVENT (w, 100, EV_CREATE, 2, go_writer_stack (w, root), 0);
  go_writer_set_thread (w, 1);
  EVENT (w, 120, EV_START, 2, 1);
  call (w, 130, stack);
  EVENT0 (w, 170, EV_DESTROY);
  assert_requests (w, "region workload", "main.(*greeter).Hello 1 70 70 0");
}

/* A proxy has read the first header, so the connection's goroutine does not. */
static void
test_handed_on (void)
{
  GoWriter *w = begin_server ();

  EVENT (w, 100, EV_CREATE, 2, go_writer_stack (w, SERVE), 0);
  go_writer_set_thread (w, 1);
  EVENT (w, 120, EV_START, 2, 1);
  call (w, 130, "syscall.read main.forward " MUX);
  call (w, 170, REPLY);
  assert_requests (w, "region workload", "main.forward 1 70 70 0");
}

static void
test_biased (void)
{
  GoWriter *w = begin_server ();

  call (w, 100, READ);
  EVENT (w, 110, EV_STOP, go_writer_string (w, "preempted"),
         go_writer_stack (w, "runtime.asyncPreempt main.hash " MUX));
  EVENT (w, 120, EV_START, 1, 1);
  call (w, 150, REPLY);

  g_autoptr (GBytes) bytes = go_writer_finish (w);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);
  g_autoptr (SlStats) stats = compute_stats (store, "region workload");

  g_assert_true (sl_stats_row_is_biased (sl_stats_find (stats, "main.hash")));
}

static void
region (GoWriter *w, guint64 from, guint64 to, const char *name, const char *stack)
{
  EVENT (w, from, EV_REGION_BEGIN, 0, go_writer_string (w, name), go_writer_stack (w, stack));
  for (guint64 time = from + 1; time + 2 < to; time += 8)
    call (w, time, stack);
  EVENT (w, to, EV_REGION_END, 0, go_writer_string (w, name), go_writer_stack (w, stack));
}

/* The region around the lock covers most of a slow request, and is still only a part of it. */
static void
test_regions (void)
{
  GoWriter *w = begin_server ();

  for (guint64 time = 1000; time < 5000; time += 1000)
    {
      call (w, time, READ);
      region (w, time + 10, time + 310, "lock", "runtime/trace.StartRegion main.lookUp main.item " MUX);
      call (w, time + 320, "syscall.write main.item " MUX);
      call (w, time + 350, REPLY);
      call (w, time + 500, READ);
      region (w, time + 510, time + 810, "checkout", "runtime/trace.WithRegion main.checkout " MUX);
      call (w, time + 850, REPLY);
    }
  assert_requests (w, "region path", "checkout 4 1200 1200 0 | main.item 4 1400 200 0 | main.item;lock 4 1200 1200 0");
}

/* .NET */

static void
test_routes (void)
{
  enum
  {
    HOSTING_START = 1,
    HOSTING_STOP,
    KESTREL_START,
    KESTREL_STOP,
    CONNECTION,
    ACTIVITY_START,
    ACTIVITY_STOP,
    LOCKED,
    UNLOCKED,
    SAMPLE,
    IDLE
  };
  static const char *const paths[] = { "w:GET w:/orders/17", "w:GET w:/orders/0f8fad5b-d9cb-469f-a165-70867728950e",
                                       "w:PUT w:/v2/cart" };
  static const guint64 stack[] = { 0x10, 0 };
  static const NetType types[] = {
    [HOSTING_START] = { "Microsoft.AspNetCore.Hosting", 3, "RequestStart", "method:18 path:18", .opcode = 1 },
    [HOSTING_STOP] = { "Microsoft.AspNetCore.Hosting", 4, "RequestStop", .opcode = 2 },
    [KESTREL_START] = { "Microsoft-AspNetCore-Server-Kestrel", 3, "RequestStart", "method:18 path:18", .opcode = 1 },
    [KESTREL_STOP] = { "Microsoft-AspNetCore-Server-Kestrel", 4, "RequestStop", .opcode = 2 },
    [CONNECTION] = { "Microsoft-AspNetCore-Server-Kestrel", 1, "ConnectionStart", .opcode = 1 },
    [ACTIVITY_START] = { "Microsoft-Diagnostics-DiagnosticSource", 158, "ActivityStart", "ActivityName:18",
                         .opcode = 1 },
    [ACTIVITY_STOP] = { "Microsoft-Diagnostics-DiagnosticSource", 159, "ActivityStop", .opcode = 2 },
    [LOCKED] = { "Microsoft-Windows-DotNETRuntime", 81, "" },
    [UNLOCKED] = { "Microsoft-Windows-DotNETRuntime", 91, "" },
    [SAMPLE] = { "Microsoft-DotNETCore-SampleProfiler", 0, "" },
    [IDLE] = { "Microsoft-Windows-DotNETRuntime", 57, "" },
  };
  NetWriter *w = net_writer_new (&(NetStyle){ 5, .block_size = 60 });

  for (guint32 id = HOSTING_START; id <= IDLE; id++)
    net_writer_define (w, id, &types[id]);
  NET_EVENT (w, CONNECTION, 10, 1, .activity = 1);
  for (guint64 i = 0, time = 1000, id = 10; i < G_N_ELEMENTS (paths); i++, time += 1000, id += 10)
    {
      NET_EVENT (w, HOSTING_START, time, 1, paths[i], .activity = id, .related_activity = 1);
      NET_EVENT (w, KESTREL_START, time + 10, 1, paths[i], .activity = id + 1, .related_activity = id);
      NET_EVENT (w, ACTIVITY_START, time + 20, 1, "w:db.query", .activity = id + 2, .related_activity = id + 1);
      NET_EVENT (w, SAMPLE, time + 25, 1, "4:2", .stack = stack);
      NET_EVENT (w, IDLE, time + 30, 1);
      NET_EVENT (w, SAMPLE, time + 35, 1, "4:2", .stack = stack);
      NET_EVENT (w, ACTIVITY_STOP, time + 40, 2, .activity = id + 2);
      NET_EVENT (w, SAMPLE, time + 45, 2, "4:2", .stack = stack);
      NET_EVENT (w, LOCKED, time + 50, 2, .activity = id + 1, .stack = stack);
      NET_EVENT (w, UNLOCKED, time + 80, 2, .activity = id + 1);
      NET_EVENT (w, KESTREL_STOP, time + 90, 2, .activity = id + 1);
      NET_EVENT (w, HOSTING_STOP, time + 100, 2, .activity = id);
    }

  g_autoptr (GBytes) bytes = net_writer_finish (w);

  for (guint64 size = 0; size < 400; size += 90)
    {
      g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = size });

      assert_stats (store, "region workload", "GET /orders/{id} 2 200 40 0 | PUT /v2/cart 1 100 20 0");
      assert_stats (store, "region name",
                    "Connection 0 0 0 1 | GET /orders/{id} 2 200 40 0 | PUT /v2/cart 1 100 20 0 | Request 3 240 180 0 "
                    "| db.query 3 60 60 0");
      assert_stacks (store, "lock auto", "GET /orders/{id};0x10 60 | PUT /v2/cart;0x10 30");
      assert_stacks (store, "samples auto", ";0x10 3 | GET /orders/{id};0x10 4 | PUT /v2/cart;0x10 2");
    }
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  for (const char *const *name = (const char *[]){ "http-service", "http2", "inner-regions", "all-regions", NULL };
       *name != NULL; name++)
    {
      g_autofree char *truth = g_strconcat ("/requests/truth/", *name, NULL),
                      *cut = g_strconcat ("/requests/any-cut/", *name, NULL);

      g_test_add_data_func (truth, *name, test_truth);
      g_test_add_data_func (cut, *name, test_any_cut);
    }
  g_test_add_func ("/requests/second-opening", test_second_opening);
  g_test_add_func ("/requests/parts", test_parts);
  g_test_add_func ("/requests/jobs-and-names", test_jobs_and_names);
  g_test_add_func ("/requests/search-by-stack", test_search_by_stack);
  g_test_add_func ("/requests/incomplete", test_incomplete);
  g_test_add_func ("/requests/hijacked", test_hijacked);
  g_test_add_func ("/requests/names", test_names);
  g_test_add_func ("/requests/grpc", test_grpc);
  g_test_add_func ("/requests/handed-on", test_handed_on);
  g_test_add_func ("/requests/biased", test_biased);
  g_test_add_func ("/requests/regions", test_regions);
  g_test_add_func ("/requests/routes", test_routes);
  return g_test_run ();
}
