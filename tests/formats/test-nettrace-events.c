/* The fields, labels and stacks of NetTrace's events. */

#include "support/net-answers.h"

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

        g_autoptr (SlStore) store = net_finish (w);
        g_autoptr (SlEventRecord) event = load_event (store, 0);

        assert_told (tell_fields (&event->fields), cases[i].json);
        g_assert_cmpint ((guchar) sl_store_get_version (store)[0], ==, '0' + style / 2);
      }
}

static void
test_labels_override (void)
{
  NetWriter *w = net_begin (6);

  NET_EVENT (w, LOG, 10, 1, .labels = "1:7 1:1 1:9 1:0 1:5 u:workload u:pay 1:6 u:try v:5 1:4 8:0xabc 1:0x8a 1:3");
  NET_EVENT (w, LOG, 20, 1);
  NET_EVENT (w, LOG, 50, 1, .labels = "1:8 8:0x80 1:4 8:0xabc 1:0x87 1:2");
  /* An opcode of 0 is a value, and takes that of the name away. */
  NET_EVENT (w, A_START, 60, 1, .labels = "1:0x87 1:0");

  g_autoptr (SlStore) store = net_finish (w);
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

static void
test_universal_symbols (void)
{
  NetWriter *w = net_begin (6);

  net_writer_define (w, FIRST_FREE, &(NetType){ "Universal.Events", 1, "cpu", "Value:21" });
  net_writer_define (w, FIRST_FREE + 1,
                     &(NetType){ "Universal.System", 4, "ProcessSymbol", "StartAddress:21 EndAddress:21 Name:23" });
  NET_EVENT (w, FIRST_FREE, 1, 1, "v:1", .stack = (guint64[]){ 119, 200, 0 });
  NET_EVENT (w, FIRST_FREE, 2, 1, "v:1", .stack = (guint64[]){ 120, 200, 0 });
  NET_EVENT (w, FIRST_FREE + 1, 3, 1, "v:100 v:119 2:4 c:leaf");
  NET_EVENT (w, FIRST_FREE + 1, 4, 1, "v:200 v:209 2:3 c:old");
  NET_EVENT (w, FIRST_FREE + 1, 5, 1, "v:200 v:250 2:3 c:new");

  g_autoptr (SlStore) store = net_finish (w);

  assert_warnings_match (store, "^An address was given to another function[^\n]*$");
  assert_stacks (store, "samples", "new;0x78 1 | new;leaf 1");
}

static void
test_symbols_in_symbols (void)
{
  NetWriter *w = net_begin (6);

  net_writer_define (w, FIRST_FREE, &(NetType){ "Universal.Events", 1, "cpu", "Value:21" });
  net_writer_define (w, FIRST_FREE + 1,
                     &(NetType){ "Universal.System", 4, "ProcessSymbol", "StartAddress:21 EndAddress:21 Name:23" });
  NET_EVENT (w, FIRST_FREE, 1, 1, "v:1", .stack = (guint64[]){ 105, 115, 125, 135, 145, 0 });
  NET_EVENT (w, FIRST_FREE + 1, 3, 1, "v:110 v:119 2:5 c:early");
  NET_EVENT (w, FIRST_FREE + 1, 4, 1, "v:100 v:149 2:5 c:outer");
  NET_EVENT (w, FIRST_FREE + 1, 5, 1, "v:130 v:139 2:4 c:late");

  g_autoptr (SlStore) store = net_finish (w);

  assert_told (tell_warnings (store), "");
  assert_stacks (store, "samples", "outer;late;outer;early;outer 1");
}

static void
test_reused_address (void)
{
  NetWriter *w = net_begin (5);

  net_writer_define (w, FIRST_FREE, &(NetType){ "Microsoft-DotNETCore-SampleProfiler", 0, "" });
  net_writer_define (w, FIRST_FREE + 1, &(NetType){ RUNTIME, 143, "" });
  NET_EVENT (w, FIRST_FREE + 1, 10, 1, "8:1 8:1 8:100 4:20 4:0 4:0 w:N w:first w:");
  NET_EVENT (w, FIRST_FREE, 20, 1, "4:2", .stack = (guint64[]){ 105, 0 });
  NET_EVENT (w, FIRST_FREE + 1, 30, 1, "8:2 8:1 8:96 4:40 4:0 4:0 w:N w:second w:");
  NET_EVENT (w, FIRST_FREE, 40, 1, "4:2", .stack = (guint64[]){ 105, 0 });
  NET_EVENT (w, FIRST_FREE, 50, 1, "4:2", .stack = (guint64[]){ 105, 0 });

  g_autoptr (SlStore) store = net_finish (w);

  assert_told (tell_warnings (store), "");
  assert_stacks (store, "samples", "N.first 1 | N.second 2");
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/nettrace/fields", test_fields);
  g_test_add_func ("/nettrace/labels-override", test_labels_override);
  g_test_add_func ("/nettrace/universal-symbols", test_universal_symbols);
  g_test_add_func ("/nettrace/symbols-in-symbols", test_symbols_in_symbols);
  g_test_add_func ("/nettrace/reused-address", test_reused_address);
  return g_test_run ();
}
