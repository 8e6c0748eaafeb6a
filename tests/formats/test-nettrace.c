/* NetTrace's encodings, its spans and its faults, case by case. */
#include "analysis/events/sl-event-page.h"
#include "io/sl-input.h"
#include "support/answers.h"
#include "support/bytes-source.h"
#include "writers/net-simulation.h"

#define RUNTIME "Microsoft-Windows-DotNETRuntime"

enum
{
  A_START = 1,
  A_STOP,
  B_START,
  B_STOP,
  LOG,
  FIRST_FREE
};

static void
define_all (NetWriter *w)
{
  net_writer_define (w, A_START, &(NetType){ "P", 1, "AStart" });
  net_writer_define (w, A_STOP, &(NetType){ "P", 2, "AStop" });
  net_writer_define (w, B_START, &(NetType){ "P", 3, "BStart" });
  net_writer_define (w, B_STOP, &(NetType){ "P", 4, "BStop" });
  net_writer_define (w, LOG, &(NetType){ "P", 5, "Log", NULL, 4, 0x10 });
  for (guint32 thread = 1; thread <= 3; thread++)
    net_writer_add_thread (w, thread, NET_PROCESS, thread);
}

static NetWriter *
begin (guint version)
{
  NetWriter *w = net_writer_new (&(NetStyle){ version });

  define_all (w);
  return w;
}

static SlStore *
finish (NetWriter *w)
{
  g_autoptr (GBytes) bytes = net_writer_finish (w);

  return open_bytes (bytes, NULL);
}

static SlEventRecord *
load_event (SlStore *store, gint64 time)
{
  run_reducer (store, NULL);

  g_autoptr (GPtrArray) page = sl_event_page_load (store, &SL_ALL_EVENTS, sl_event_key_before (time), 1, NULL, NULL);

  g_assert_cmpuint (page->len, ==, 1);
  return sl_event_record_load (store, ((SlEventRecord *) page->pdata[0])->key, NULL, NULL);
}

static char *
tell_fields (const SlFields *fields)
{
  GString *text = g_string_new (NULL);

  sl_fields_print_json (fields, text);
  return g_strdelimit (g_string_free (text, FALSE), "\"", '\'');
}

static void
assert_warns (SlStore *store, const char *pattern)
{
  g_autofree char *warnings = tell_warnings (store);

  if (!g_regex_match_simple (pattern, warnings, 0, 0))
    g_test_fail_printf ("“%s” does not match %s", warnings, pattern);
}

/* Encodings */

static void
test_fields (void)
{
  static const struct
  {
    guint least_version;
    const char *fields, *payload, *json;
  } cases[] = {
    { 4, "a:5 b:6 c:7 d:8", "1:-128 1:255 2:-2 2:65535", "{'a': -128, 'b': 255, 'c': -2, 'd': 65535}" },
    { 4, "a:9 b:10 c:11 d:12", "4:-3 4:-1 8:-4 8:-1",
      "{'a': -3, 'b': 4294967295, 'c': -4, 'd': 18446744073709551615}" },
    { 4, "a:13 b:14", "4:0x3fc00000 8:0xbfc0000000000000", "{'a': 1.5, 'b': -0.125}" },
    { 4, "a:3 b:4 c:18", "4:1 2:0xe9 w:naïve😀", "{'a': true, 'b': 'é', 'c': 'naïve😀'}" },
    { 4, "half:18", "2:0xd800 2:0x61 2:0", "{'half': '\uFFFDa'}" },
    { 4, "id:17", "4:0x01020304 2:0x0506 2:0x0708 8:0x100f0e0d0c0b0a09",
      "{'id': '01020304-0506-0708-090a-0b0c0d0e0f10'}" },
    { 4, "at:16", "8:133536834450000001", "{'at': '2024-02-29T12:30:45.0000001Z'}" },
    { 4, "at:16", "2:2024 2:2 2:4 2:29 2:12 2:30 2:45 2:7", "{'at': '2024-02-29T12:30:45.0070000Z'}" },
    { 4, ":1{ x:6 inner:1{ y:6 } } z:6", "1:1 1:2 1:3", "{'x': 1, 'inner': {'y': 2}, 'z': 3}" },
    { 4, "short:3 n:6", "1:1 1:9", "{'short': true, 'n': 9}" },
    { 5, "a:19.7 b:19.18 c:19.6", "2:2 2:5 2:-5 2:1 w:x 2:0", "{'a': [5, -5], 'b': ['x'], 'c': []}" },
    { 5, "a:19.1{ x:6 }", "2:2 1:1 1:2", "{'a': [{'x': 1}, {'x': 2}]}" },
    { 6, "a:20 b:21 c:26", "v:3 v:300 1:0", "{'a': -2, 'b': 300, 'c': false}" },
    { 6, "a:22.6*2 b:22.23*4 c:19.23", "1:7 1:8 c:ab 2:0 2:3 c:né", "{'a': [7, 8], 'b': 'ab', 'c': 'né'}" },
    { 6, "a:24.6 b:25.6", "2:4 2:2 2:10 2:1 1:1 1:2 1:3", "{'a': [1, 2], 'b': [3]}" },
    /* Payloads that do not fit. */
    { 4, "a:9", "2:0x0201", "{'(payload)': '0102'}" },
    { 4, "a:6", "1:1 1:0xff", "{'a': 1, '(rest)': 'ff'}" },
    { 4, "a:18", "2:0x61", "{'(payload)': '6100'}" },
    { 5, "a:19.12", "2:65535", "{'(payload)': 'ffff'}" },
    { 6, "a:25.6", "2:900 2:1", "{'(payload)': '84030100'}" },
    { 6, "a:99", "1:1", "{'(payload)': '01'}" },
    { 6, "a:22.22.22.1{}*65535*65535*65535", "1:1", "{'(payload)': '01'}" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    for (guint style = 2 * cases[i].least_version; style < 2 * 7; style++)
      {
        NetWriter *w = net_writer_new (&(NetStyle){ style / 2, style % 2 == 1 });

        net_writer_define (w, 1, &(NetType){ "P", 1, "E", cases[i].fields });
        NET_EVENT (w, 1, 0, 1, cases[i].payload);

        g_autoptr (SlStore) store = finish (w);
        g_autoptr (SlEventRecord) event = load_event (store, 0);

        assert_told (tell_fields (&event->fields), cases[i].json);
        g_assert_cmpint ((guchar) sl_store_get_version (store)[0], ==, '0' + style / 2);
      }
}

static void
test_labels_override (void)
{
  NetWriter *w = begin (6);

  NET_EVENT (w, LOG, 10, 1, .labels = "1:7 1:1 1:9 1:0 1:5 u:workload u:pay 1:6 u:try v:5 1:4 8:0xabc 1:0x8a 1:3");
  NET_EVENT (w, LOG, 20, 1);
  NET_EVENT (w, LOG, 50, 1, .labels = "1:8 8:0x80 1:4 8:0xabc 1:0x87 1:2");
  /* An opcode of 0 is a value, and takes that of the name away. */
  NET_EVENT (w, A_START, 60, 1, .labels = "1:0x87 1:0");

  g_autoptr (SlStore) store = finish (w);
  g_autoptr (SlEventRecord) first = load_event (store, 10);
  g_autoptr (SlEventRecord) second = load_event (store, 20);
  g_autoptr (SlEventRecord) third = load_event (store, 50);

  g_assert_cmpmem (first->traits.values, sizeof first->traits.values, ((guint64[]){ 1, 0, 0x10, 3 }), 32);
  g_assert_cmpmem (second->traits.values, sizeof first->traits.values, ((guint64[]){ 0, 4, 0x10, 0 }), 32);
  g_assert_cmpmem (third->traits.values, sizeof first->traits.values, ((guint64[]){ 2, 4, 0x80, 0 }), 32);
  g_assert_cmpuint (first->traits.usual[SL_TRAIT_LEVEL], ==, 4);
  g_assert_cmpuint (second->traits.overridden, ==, 0);
  g_assert_cmpuint (third->traits.overridden, ==, 1u << SL_TRAIT_OPCODE | 1u << SL_TRAIT_KEYWORDS);
  assert_told (tell_fields (&first->labels), "{'workload': 'pay', 'try': -3, 'SpanId': '0000000000000abc'}");
  assert_stats (store, "region workload,name label:workload", "pay;Log 1 40 40 0");
  assert_stats (store, "region name", "Log 1 40 40 0");
}

/* Spans */

static void
test_tied_by_thread (void)
{
  for (guint version = 4; version <= 6; version++)
    {
      NetWriter *w = begin (version);

      NET_EVENT (w, B_STOP, 5, 1);
      NET_EVENT (w, A_START, 10, 1);
      NET_EVENT (w, B_START, 20, 1);
      NET_EVENT (w, B_STOP, 25, 2);
      net_writer_sequence_point (w, 26, NET_FLUSH_BOTH);
      define_all (w);
      NET_EVENT (w, B_STOP, 30, 1);
      NET_EVENT (w, A_STOP, 100, 1);
      NET_EVENT (w, A_START, 110, 3);

      g_autoptr (SlStore) store = finish (w);

      assert_stats (store, "region name", "A 1 90 80 1 | B 1 10 10 2");
    }
}

static void
test_tied_by_activity (void)
{
  for (guint version = 4; version <= 6; version++)
    {
      NetWriter *w = begin (version);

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

      g_autoptr (SlStore) store = finish (w);

      assert_stats (store, "region workload", "A 1 100 10 0 | B 1 1 1 1");
      assert_stats (store, "region name", "A 1 100 10 0 | B 3 111 111 1");
    }
}

static void
test_processes_stay_apart (void)
{
  NetWriter *w = begin (6);

  net_writer_add_thread (w, 9, 500, 1);
  NET_EVENT (w, A_START, 0, 1);
  NET_EVENT (w, A_STOP, 10, 9);
  NET_EVENT (w, B_START, 20, 1, .activity = 5);
  NET_EVENT (w, B_STOP, 30, 9, .activity = 5);
  /* After a flush, another index stands for the first thread. */
  net_writer_sequence_point (w, 40, NET_FLUSH_THREADS);
  net_writer_add_thread (w, 2, NET_PROCESS, 1);
  NET_EVENT (w, A_STOP, 50, 2);

  g_autoptr (SlStore) store = finish (w);

  assert_stats (store, "region name", "A 1 50 50 1 | B 0 0 0 2");
}

static void
test_runtime (void)
{
  static const guint32 ids[] = { 1, 2, 9, 3, 145, 143, 81, 91, 80 };
  NetWriter *w = begin (5);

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

  g_autoptr (SlStore) store = finish (w);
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

/* Losses and faults */

static void
test_lost_events (void)
{
  NetWriter *w = begin (6);

  NET_EVENT (w, LOG, 10, 1, .n_lost_before = 500); /* numbers count from 1 */
  NET_EVENT (w, LOG, 10, 2);
  NET_EVENT (w, LOG, 10, 3);
  NET_EVENT (w, LOG, 20, 1, .n_lost_before = 1);
  net_writer_lose (w, 2, 20);
  net_writer_remove_thread (w, 3, 300);
  net_writer_sequence_point (w, 30, 0);
  NET_EVENT (w, LOG, 40, 2);
  NET_EVENT (w, LOG, 70, 2, .n_lost_before = 4000);
  net_writer_sequence_point (w, 80, NET_FLUSH_BOTH);
  define_all (w);
  NET_EVENT (w, LOG, 90, 2, .n_lost_before = 50000); /* after a flush, only a base */

  g_autoptr (SlStore) store = finish (w);

  assert_warns (store, "4,821");
  g_assert_cmpuint (sl_store_get_status (store).n_lost_events, ==, 4821);

  g_autoptr (GArray) losses = sl_store_dup_losses (store);

  g_assert_true (sl_range_equal (g_array_index (losses, SlRange, losses->len - 1), (SlRange){ 40, 70 }));
}

static void
test_flushed_and_not_restated (void)
{
  NetWriter *w = begin (6);

  NET_EVENT (w, A_START, 10, 1);
  net_writer_sequence_point (w, 20, NET_FLUSH_METADATA);
  NET_EVENT (w, A_STOP, 30, 1, "2:0x0201");
  /* A definition does not reach back. */
  net_writer_drain (w);
  define_all (w);
  NET_EVENT (w, LOG, 40, 1);

  g_autoptr (SlStore) store = finish (w);
  g_autoptr (SlEventRecord) event = load_event (store, 30);

  assert_told (tell_events (store), "(no metadata) 1 | P/1 1 | P/5 1");
  assert_told (tell_fields (&event->fields), "{'(payload)': '0102'}");
  assert_stats (store, "region name", "A 0 0 0 1");
  assert_warns (store, "metadata is missing");
}

static void
test_unknown_kinds (void)
{
  NetWriter *w = begin (6);

  net_writer_block (w, 200, "8:0 c:anything");
  NET_EVENT (w, LOG, 10, 1, .labels = "1:99 1:1");
  NET_EVENT (w, LOG, 20, 40);

  g_autoptr (SlStore) store = finish (w);

  assert_told (tell_events (store), "P/5 2");
  assert_warns (store, "kind that this Spanlight does not know");
  assert_warns (store, "labels are missing");
  assert_warns (store, "thread is not defined");
}

/* A ring buffer drops its oldest segments, and may keep some from its start. */
static void
test_ring (void)
{
  NetWriter *w = net_writer_new (&(NetStyle){ 6 });
  guint64 ends[6] = { net_writer_get_size (w) };

  for (guint64 i = 1; i < G_N_ELEMENTS (ends); i++)
    {
      define_all (w);
      NET_EVENT (w, A_START, i * 1000, 1);
      NET_EVENT (w, A_STOP, i * 1001, 1);
      net_writer_sequence_point (w, i * 1001, NET_FLUSH_BOTH);
      ends[i] = net_writer_get_size (w);
    }

  GByteArray *ring = g_bytes_unref_to_array (net_writer_finish (w));

  g_byte_array_remove_range (ring, (guint) ends[2], (guint) (ends[4] - ends[2]));
  g_byte_array_remove_range (ring, (guint) ends[0], (guint) (ends[1] - ends[0]));

  g_autoptr (GBytes) bytes = g_byte_array_free_to_bytes (ring);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);

  assert_stats (store, "region name", "A 2 7 7 0");
  assert_told (tell_warnings (store), "");
  g_assert_cmpint (sl_store_get_status (store).time.from, ==, 2000);
}

static void
test_cut_anywhere (void)
{
  for (guint version = 5; version <= 6; version++)
    {
      g_autoptr (GBytes) whole =
          net_simulate (&(NetSimulation){ 1, { version, FALSE, 60 }, 2, 3500, 700, NET_FLUSH_BOTH }, NULL);
      guint n_events = 0;

      for (gsize size = 110; size <= g_bytes_get_size (whole); size += size + 30 < g_bytes_get_size (whole) ? 13 : 1)
        {
          g_autoptr (GBytes) bytes = g_bytes_new_from_bytes (whole, 0, size);
          g_autoptr (SlStore) store = open_bytes (bytes, NULL);

          assert_warns (store, size < g_bytes_get_size (whole) ? "^The trace is cut off after byte [^\n]*$" : "^$");

          g_autoptr (GPtrArray) events =
              sl_event_page_load (store, &SL_ALL_EVENTS, sl_event_key_before (0), 1000, NULL, NULL);

          g_assert_cmpuint (events->len, >=, n_events);
          n_events = events->len;
        }
      g_assert_cmpuint (n_events, >, 20);
    }
}

static void
test_refusals (void)
{
  static const struct
  {
    const char *words, *pattern;
  } cases[] = {
    { "c:Nettrace 4:0 4:7 4:0", "*version 7*" },
    { "c:Nettrace 4:20 c:!FastSerialization.1 1:5 1:5 1:1 4:3 4:3 4:5 c:Trace", "*version 3*" },
    { "c:Nettrace 4:0 4:6 4:9 4:0x01000028 8:0", "*cut off inside its header*" },
    { "c:Nettrace 4:0 4:6 4:0 4:0x01000028 8:0 8:0 8:0 8:0 4:8 4:0 4:0", "*no usable clock*" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      GByteArray *array = g_byte_array_new ();
      g_autoptr (GError) error = NULL;

      net_pack (array, cases[i].words);

      g_autoptr (GBytes) bytes = g_byte_array_free_to_bytes (array);

      g_assert_null (sl_store_open_source (bytes_source_new (bytes), NULL, &(SlStoreOptions){ 0 }, NULL, &error));
      g_assert_true (g_pattern_match_simple (cases[i].pattern, error->message));
    }
}

static void
test_numbers_go_on (void)
{
  NetWriter *w = begin (6);

  /* A sequence point before any event says where the numbers stand. */
  net_writer_lose (w, 1, G_MAXUINT32 - 2);
  net_writer_sequence_point (w, 5, 0);
  NET_EVENT (w, LOG, 10, 1);
  for (guint64 time = 11; time < 15; time++)
    NET_EVENT (w, LOG, time, 1);
  NET_EVENT (w, LOG, 15, 1, .n_lost_before = 2);
  net_writer_sequence_point (w, 20, 0);

  g_autoptr (SlStore) store = finish (w);

  run_reducer (store, NULL);
  g_assert_cmpuint (sl_store_get_status (store).n_lost_events, ==, 2);
}

static void
test_restated_thread (void)
{
  NetWriter *w = begin (6);

  for (guint64 time = 10; time < 15; time++)
    NET_EVENT (w, LOG, time, 1);
  net_writer_drain (w);
  net_writer_add_thread (w, 1, NET_PROCESS, 1);
  NET_EVENT (w, LOG, 15, 1, .n_lost_before = 2);

  g_autoptr (SlStore) store = finish (w);

  run_reducer (store, NULL);
  g_assert_cmpuint (sl_store_get_status (store).n_lost_events, ==, 2);
}

static void
test_without_ids (void)
{
  NetWriter *w = begin (6);

  net_writer_define (w, FIRST_FREE, &(NetType){ "Universal.Events", 0, "cpu", "Value:21" });
  net_writer_define (w, FIRST_FREE + 1, &(NetType){ "Universal.Events", 0, "cswitch", "Value:21" });
  NET_EVENT (w, FIRST_FREE, 1, 1, "v:99");
  NET_EVENT (w, FIRST_FREE + 1, 2, 1, "v:1");
  NET_EVENT (w, FIRST_FREE + 1, 3, 1, "v:1");

  g_autoptr (SlStore) store = finish (w);

  g_autoptr (SlEventRecord) second = load_event (store, 2);

  assert_told (tell_events (store), "Universal.Events/0 3");
  g_assert_cmpint (second->site->callsite.role, ==, SL_EVENT_SWITCH);
  g_assert_cmpstr (second->site->callsite.name, ==, "cswitch");
}

static void
test_universal_symbols (void)
{
  NetWriter *w = begin (6);

  net_writer_define (w, FIRST_FREE, &(NetType){ "Universal.Events", 1, "cpu", "Value:21" });
  net_writer_define (w, FIRST_FREE + 1,
                     &(NetType){ "Universal.System", 4, "ProcessSymbol", "StartAddress:21 EndAddress:21 Name:23" });
  NET_EVENT (w, FIRST_FREE, 1, 1, "v:1", .stack = (guint64[]){ 119, 200, 0 });
  NET_EVENT (w, FIRST_FREE, 2, 1, "v:1", .stack = (guint64[]){ 120, 200, 0 });
  NET_EVENT (w, FIRST_FREE + 1, 3, 1, "v:100 v:119 2:4 c:leaf");
  NET_EVENT (w, FIRST_FREE + 1, 4, 1, "v:200 v:209 2:3 c:old");
  NET_EVENT (w, FIRST_FREE + 1, 5, 1, "v:200 v:250 2:3 c:new");

  g_autoptr (SlStore) store = finish (w);

  assert_warns (store, "^An address was given to another function[^\n]*$");
  assert_stacks (store, "samples", "new;0x78 1 | new;leaf 1");
}

static void
test_symbols_in_symbols (void)
{
  NetWriter *w = begin (6);

  net_writer_define (w, FIRST_FREE, &(NetType){ "Universal.Events", 1, "cpu", "Value:21" });
  net_writer_define (w, FIRST_FREE + 1,
                     &(NetType){ "Universal.System", 4, "ProcessSymbol", "StartAddress:21 EndAddress:21 Name:23" });
  NET_EVENT (w, FIRST_FREE, 1, 1, "v:1", .stack = (guint64[]){ 105, 115, 125, 135, 145, 0 });
  NET_EVENT (w, FIRST_FREE + 1, 3, 1, "v:110 v:119 2:5 c:early");
  NET_EVENT (w, FIRST_FREE + 1, 4, 1, "v:100 v:149 2:5 c:outer");
  NET_EVENT (w, FIRST_FREE + 1, 5, 1, "v:130 v:139 2:4 c:late");

  g_autoptr (SlStore) store = finish (w);

  assert_told (tell_warnings (store), "");
  assert_stacks (store, "samples", "outer;late;outer;early;outer 1");
}

static void
test_reused_address (void)
{
  NetWriter *w = begin (5);

  net_writer_define (w, FIRST_FREE, &(NetType){ "Microsoft-DotNETCore-SampleProfiler", 0, "" });
  net_writer_define (w, FIRST_FREE + 1, &(NetType){ RUNTIME, 143, "" });
  NET_EVENT (w, FIRST_FREE + 1, 10, 1, "8:1 8:1 8:100 4:20 4:0 4:0 w:N w:first w:");
  NET_EVENT (w, FIRST_FREE, 20, 1, "4:2", .stack = (guint64[]){ 105, 0 });
  NET_EVENT (w, FIRST_FREE + 1, 30, 1, "8:2 8:1 8:96 4:40 4:0 4:0 w:N w:second w:");
  NET_EVENT (w, FIRST_FREE, 40, 1, "4:2", .stack = (guint64[]){ 105, 0 });
  NET_EVENT (w, FIRST_FREE, 50, 1, "4:2", .stack = (guint64[]){ 105, 0 });

  g_autoptr (SlStore) store = finish (w);

  assert_told (tell_warnings (store), "");
  assert_stacks (store, "samples", "N.first 1 | N.second 2");
}

static void
test_other_ways_to_pair (void)
{
  NetWriter *w = begin (5);

  /* By the ID alone. */
  NET_EVENT (w, A_START, 10, 1, .activity = 1);
  NET_EVENT (w, B_STOP, 30, 2, .activity = 1);
  /* In a recursion, only the innermost Stop has its ID. */
  NET_EVENT (w, B_START, 100, 1, .activity = 2);
  NET_EVENT (w, B_START, 110, 1, .activity = 3, .related_activity = 2);
  NET_EVENT (w, B_STOP, 120, 1, .activity = 3);
  NET_EVENT (w, B_STOP, 150, 1);

  g_autoptr (SlStore) store = finish (w);

  assert_stats (store, "region path", "A 1 20 20 0 | B 1 50 40 0 | B;B 1 10 10 0");
  assert_told (tell_warnings (store), "");
}

static void
test_async_without_ids (void)
{
  for (gboolean is_async = FALSE; is_async <= TRUE; is_async++)
    {
      NetWriter *w = begin (5);

      /* In the other order, these are what the two ends of any trace leave over. */
      NET_EVENT (w, is_async ? A_START : A_STOP, 10, 1);
      NET_EVENT (w, is_async ? A_STOP : A_START, 30, 2);

      g_autoptr (SlStore) store = finish (w);
      g_autofree char *warnings = tell_warnings (store);

      g_assert_cmpint (strstr (warnings, "TplEventSource") != NULL, ==, is_async);
    }
}

/* One child stays open through many segments, and then covers all that came meanwhile. */
static void
test_many_children (void)
{
  NetWriter *w = begin (6);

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

  g_autoptr (SlStore) store = finish (w);

  assert_stats (store, "region workload", "A 1 51000 32970 0");
}

static void
test_waits_and_weights (void)
{
  NetWriter *w = begin (6);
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

  g_autoptr (SlStore) store = finish (w);

  assert_stats (store, "wait name", "wait handle 1 40 40 0");
  assert_stacks (store, "lock", "0x10 40");
  assert_stacks (store, "samples", "0x10 302");
  assert_stacks (store, "wait", "0x10 5000");
}

static void
test_endless_nesting (void)
{
  NetWriter *w = begin (6);

  for (guint64 time = 1; time <= 2500; time++)
    NET_EVENT (w, A_START, time, 1);

  g_autoptr (SlStore) store = finish (w);

  assert_stats (store, "region name", "A 0 0 0 2500");
  assert_warns (store, "more than 1,000 deep.*2 times");
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/nettrace/fields", test_fields);
  g_test_add_func ("/nettrace/labels-override", test_labels_override);
  g_test_add_func ("/nettrace/tied-by-thread", test_tied_by_thread);
  g_test_add_func ("/nettrace/tied-by-activity", test_tied_by_activity);
  g_test_add_func ("/nettrace/processes-stay-apart", test_processes_stay_apart);
  g_test_add_func ("/nettrace/runtime", test_runtime);
  g_test_add_func ("/nettrace/lost-events", test_lost_events);
  g_test_add_func ("/nettrace/flushed-and-not-restated", test_flushed_and_not_restated);
  g_test_add_func ("/nettrace/unknown-kinds", test_unknown_kinds);
  g_test_add_func ("/nettrace/numbers-wrap", test_numbers_go_on);
  g_test_add_func ("/nettrace/without-ids", test_without_ids);
  g_test_add_func ("/nettrace/endless-nesting", test_endless_nesting);
  g_test_add_func ("/nettrace/universal-symbols", test_universal_symbols);
  g_test_add_func ("/nettrace/ring", test_ring);
  g_test_add_func ("/nettrace/cut-anywhere", test_cut_anywhere);
  g_test_add_func ("/nettrace/refusals", test_refusals);
  g_test_add_func ("/nettrace/restated-thread", test_restated_thread);
  g_test_add_func ("/nettrace/other-ways-to-pair", test_other_ways_to_pair);
  g_test_add_func ("/nettrace/async-without-ids", test_async_without_ids);
  g_test_add_func ("/nettrace/many-children", test_many_children);
  g_test_add_func ("/nettrace/waits-and-weights", test_waits_and_weights);
  g_test_add_func ("/nettrace/symbols-in-symbols", test_symbols_in_symbols);
  g_test_add_func ("/nettrace/reused-address", test_reused_address);
  return g_test_run ();
}
