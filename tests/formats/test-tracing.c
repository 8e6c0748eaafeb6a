/* The rules of docs/formats/rust-tracing.md, one small log each. Times are in microseconds, of two digits. */

#include "support/log-answers.h"

#define LINE(time, fields, rest)                                                                                       \
  "{'timestamp':'2024-05-06T07:08:09.0000" time "Z','level':'INFO','fields':{" fields "},'target':'app'" rest "}\n"
#define SPAN(span, spans) ",'span':" span ",'spans':[" spans "]"
#define SAY(time, verb, span, spans) LINE (time, "'message':'" verb "'", SPAN (span, spans))
#define CLOSE(time, busy, idle, span, spans)                                                                           \
  LINE (time, "'message':'close','time.busy':'" busy "','time.idle':'" idle "'", SPAN (span, spans))
#define GET(id) "{'id':" #id ",'name':'get'}"
#define QUERY "{'name':'query'}"
#define STATUS(id, status) "{'id':" #id ",'status':" #status ",'name':'get'}"

static void
test_spans (void)
{
  // clang-format off
  static const struct { const char *text; const char *paths; const char *warning; } cases[] = {
    /* The stamps say how long it was, and the list whose child it is. */
    { SAY ("00", "new", GET (1), "") SAY ("01", "new", GET (2), "") SAY ("02", "new", QUERY, GET (1))
      CLOSE ("05", "1.00µs", "1.90µs", QUERY, GET (1)) CLOSE ("10", "5µs", "5µs", GET (1), "")
      CLOSE ("21", "5µs", "15µs", GET (2), ""),
      "get 2 30000 27000 0 | get;query 1 3000 3000 0" },
    /* Stamps of whole seconds say nothing. */
    { "{'timestamp':'2024-05-06T07:08:09Z','level':'INFO','fields':{'message':'new'}" SPAN (QUERY, "") "}\n"
      "{'timestamp':'2024-05-06T07:08:10Z','level':'INFO','fields':{'message':'close','time.busy':'1ms','time.idle':'1ms'}" SPAN (QUERY, "") "}\n",
      "query 1 2000000 2000000 0", "too coarse" },
    { LINE ("10", "'message':'close','time.busy':'1µs','time.idle':'1µs'", ",'span':" QUERY), "query 1 2000 2000 0", "with_span_list" },
    /* Without a new line, the timings do. */
    { CLOSE ("20", "870ns", "2.13µs", QUERY, GET (1)) CLOSE ("50", "0.04ms", "0.00ns", GET (1), ""),
      "get 1 40000 37000 0 | get;query 1 3000 3000 0", "nesting is unsure" },
    /* Children that run side by side. */
    { SAY ("00", "new", GET (1), "") SAY ("10", "new", GET (2), GET (1)) SAY ("15", "new", GET (3), GET (1))
      CLOSE ("40", "30µs", "0ns", GET (2), GET (1)) CLOSE ("45", "30µs", "0ns", GET (3), GET (1))
      CLOSE ("60", "60µs", "0ns", GET (1), ""),
      "get 1 60000 25000 0 | get;get 2 60000 60000 0" },
    /* Only an enter line has the true ancestors of a span with an explicit parent, or with none. */
    { SAY ("00", "new", GET (1), "") SAY ("10", "new", QUERY, "") SAY ("11", "enter", QUERY, GET (1) "," QUERY)
      SAY ("19", "exit", QUERY, "") CLOSE ("20", "8µs", "2µs", QUERY, "") CLOSE ("30", "0ns", "30µs", GET (1), ""),
      "get 1 30000 20000 0 | get;query 1 10000 10000 0" },
    { SAY ("00", "new", GET (1), "") SAY ("10", "new", QUERY, GET (1)) CLOSE ("15", "0ns", "15µs", GET (1), "")
      SAY ("16", "enter", QUERY, QUERY) SAY ("19", "exit", QUERY, "") CLOSE ("20", "3µs", "7µs", QUERY, ""),
      "get 1 15000 15000 0 | query 1 10000 10000 0" },
    /* record() replaces a value, before one child and after another. */
    { SAY ("00", "new", STATUS (1, 0), "") SAY ("01", "new", QUERY, STATUS (1, 0)) CLOSE ("05", "4µs", "0ns", QUERY, STATUS (1, 0))
      SAY ("06", "new", QUERY, STATUS (1, 102)) CLOSE ("09", "3µs", "0ns", QUERY, STATUS (1, 102))
      CLOSE ("30", "29µs", "0ns", STATUS (1, 200), ""),
      "get 1 30000 23000 0 | get;query 2 7000 7000 0" },
    /* A close from before the log is no sign of that, though another span began at about its time. */
    { SAY ("02", "new", GET (2), "") SAY ("03", "new", QUERY, GET (2)) CLOSE ("05", "2µs", "0ns", QUERY, GET (2))
      CLOSE ("20", "19µs", "0ns", GET (1), "") CLOSE ("50", "48µs", "0ns", GET (2), ""),
      "get 2 67000 65000 0 | get;query 1 2000 2000 0" },
    /* The program logs the word itself. */
    { SAY ("00", "new", GET (1), "") LINE ("01", "'message':'new'", ",'filename':'a.rs','line_number':3" SPAN (GET (1), GET (1)))
      CLOSE ("09", "9µs", "0ns", GET (1), ""), "get 1 9000 9000 0" },
    { "web-1  | " SAY ("00", "new", GET (1), "") "2024-05-06T07:08:09Z stdout F " CLOSE ("09", "9µs", "0ns", GET (1), ""),
      "get 1 9000 9000 0" },
    /* Fields may be recorded later, and a field may be called name. */
    { SAY ("00", "new", "{'name':'x','name':'get'}", "")
      CLOSE ("07", "7µs", "0ns", "{'name':'x','status':200,'name':'get'}", ""),
      "get 1 7000 7000 0" },
    { SAY ("00", "new", GET (1), "") CLOSE ("09", "2µs", "0ns", QUERY, GET (1)),
      "get 0 0 0 1 | get;query 1 2000 2000 0", "never close" },
    { SAY ("30", "new", GET (1), "") CLOSE ("20", "2µs", "1µs", GET (1), ""), "get 1 3000 3000 0", "stepped back" },
    { SAY ("00", "new", GET (1), "") SAY ("01", "new", GET (1), "") SAY ("02", "new", QUERY, GET (1))
      CLOSE ("03", "1µs", "0ns", QUERY, GET (1)) CLOSE ("10", "9µs", "0ns", GET (1), "")
      CLOSE ("20", "20µs", "0ns", GET (1), ""),
      "get 2 29000 28000 0 | get;query 1 1000 1000 0", "parent is a guess" },
    { LINE ("00", "'message':'close'", SPAN (GET (1), GET (1))), "", ".with_span_events(FmtSpan::NEW | FmtSpan::CLOSE)" },
    { "   Compiling app {v1}\n" CLOSE ("09", "2µs", "0ns", QUERY, "") "{'other':1}\n", "query 1 2000 2000 0",
      "not part of the log were skipped. 2 times, first at line 1" },
    { CLOSE ("09", "2µs", "0ns", QUERY, "") "{'timestamp':'2024", "query 1 2000 2000 0", "ends inside a line" },
  };
  // clang-format on

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (SlStore) store = open_json (cases[i].text);

      g_assert_cmpstr (sl_store_get_format (store)->id, ==, "rust-tracing");
      assert_stats (store, "region path", cases[i].paths);
      g_assert_cmpint (sl_store_get_status (store).truncated, ==, !g_str_has_suffix (cases[i].text, "\n"));
      if (cases[i].warning != NULL)
        assert_warns (store, cases[i].warning);
      else
        assert_told (tell_warnings (store), "");
    }
}

static void
test_a_request (void)
{
  // clang-format off
  g_autoptr (SlStore) store = open_json (
    SAY ("00", "new", GET (7), "") SAY ("01", "enter", GET (7), GET (7))
    "{'timestamp':'2024-05-06T09:08:09.000002+02:00','level':'WARN','message':'slow','level':3,'target':'app::db',"
    "'filename':'db.rs','line_number':62,'span':" GET (7) ",'spans':[" GET (7) "]}\n"
    SAY ("04", "exit", GET (7), "") CLOSE ("10", "3.00µs", "7.00µs", GET (7), ""));
  // clang-format on
  g_autoptr (SlDetails) details = load_details (store, "get");

  g_assert_cmpint (sl_store_get_status (store).wall_clock, ==, G_GINT64_CONSTANT (1714979289000000000));
  g_assert_cmpint (details->state_ns[SL_STATE_RUNNING], ==, 3000);
  g_assert_cmpint (details->state_ns[SL_STATE_SLEEPING], ==, 7000);
  g_assert_cmpuint (details->n_logs, ==, 1);
  assert_stats (store, "region callsite,label:id", "app/get;7 1 10000 10000 0");
  assert_told (tell_event_list (store),
               "0 app/get {'message': 'new'} | 1000 app/get {'message': 'enter'} | 2000 app::db/event@db.rs:62 "
               "{'message': 'slow', 'level': 3} | 4000 app/get {'message': 'exit'} | 10000 app/get {'message': "
               "'close', 'time.busy': '3.00µs', 'time.idle': '7.00µs'}");
}

static void
test_flattened_fields (void)
{
  g_autoptr (SlStore) store = open_json ("{'timestamp':'2024-05-06T07:08:09Z','level':'INFO','message':'saved','"
                                         "filename':'cat.jpg','line_number':3,'target':'app'}\n");

  assert_told (tell_event_list (store), "0 app/event {'message': 'saved', 'filename': 'cat.jpg', 'line_number': 3}");
}

static void
test_without_times (void)
{
  assert_refused ("{\"timestamp\":\"   0.1s\",\"level\":\"INFO\",\"fields\":{}}\n", SL_ERROR_ABSENT, "default timer");
}

static void
test_simulated (void)
{
  check_simulated_logs (LOG_TRACING);
  check_simulated_logs (LOG_TRACING_CLOSES);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/tracing/spans", test_spans);
  g_test_add_func ("/tracing/a-request", test_a_request);
  g_test_add_func ("/tracing/without-times", test_without_times);
  g_test_add_func ("/tracing/simulated", test_simulated);
  g_test_add_func ("/tracing/flattened-fields", test_flattened_fields);
  return g_test_run ();
}
