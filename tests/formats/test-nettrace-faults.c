/* NetTrace files that lost events, are cut, or must be refused. */

#include "io/sl-input.h"
#include "support/bytes-source.h"
#include "support/net-answers.h"

static void
test_lost_events (void)
{
  NetWriter *w = net_begin (6);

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
  net_define_all (w);
  NET_EVENT (w, LOG, 90, 2, .n_lost_before = 50000); /* after a flush, only a base */

  g_autoptr (SlStore) store = net_finish (w);

  assert_warns (store, "4,821");
  g_assert_cmpuint (sl_store_get_status (store).n_lost_events, ==, 4821);

  g_autoptr (GArray) losses = sl_store_dup_losses (store);

  g_assert_true (sl_range_equal (g_array_index (losses, SlRange, losses->len - 1), (SlRange){ 40, 70 }));
}

static void
test_flushed_and_not_restated (void)
{
  NetWriter *w = net_begin (6);

  NET_EVENT (w, A_START, 10, 1);
  net_writer_sequence_point (w, 20, NET_FLUSH_METADATA);
  NET_EVENT (w, A_STOP, 30, 1, "2:0x0201");
  /* A definition does not reach back. */
  net_writer_drain (w);
  net_define_all (w);
  NET_EVENT (w, LOG, 40, 1);

  g_autoptr (SlStore) store = net_finish (w);
  g_autoptr (SlEventRecord) event = load_event (store, 30);

  assert_told (tell_events (store), "(no metadata) 1 | P/1 1 | P/5 1");
  assert_told (tell_fields (&event->fields), "{'(payload)': '0102'}");
  assert_stats (store, "region name", "A 0 0 0 1");
  assert_warns (store, "metadata is missing");
}

static void
test_unknown_kinds (void)
{
  NetWriter *w = net_begin (6);

  net_writer_block (w, 200, "8:0 c:anything");
  NET_EVENT (w, LOG, 10, 1, .labels = "1:99 1:1");
  NET_EVENT (w, LOG, 20, 40);

  g_autoptr (SlStore) store = net_finish (w);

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
      net_define_all (w);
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

          assert_warnings_match (store,
                                 size < g_bytes_get_size (whole) ? "^The trace is cut off after byte [^\n]*$" : "^$");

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
  NetWriter *w = net_begin (6);

  /* A sequence point before any event says where the numbers stand. */
  net_writer_lose (w, 1, G_MAXUINT32 - 2);
  net_writer_sequence_point (w, 5, 0);
  NET_EVENT (w, LOG, 10, 1);
  for (guint64 time = 11; time < 15; time++)
    NET_EVENT (w, LOG, time, 1);
  NET_EVENT (w, LOG, 15, 1, .n_lost_before = 2);
  net_writer_sequence_point (w, 20, 0);

  g_autoptr (SlStore) store = net_finish (w);

  run_reducer (store, NULL);
  g_assert_cmpuint (sl_store_get_status (store).n_lost_events, ==, 2);
}

static void
test_restated_thread (void)
{
  NetWriter *w = net_begin (6);

  for (guint64 time = 10; time < 15; time++)
    NET_EVENT (w, LOG, time, 1);
  net_writer_drain (w);
  net_writer_add_thread (w, 1, NET_PROCESS, 1);
  NET_EVENT (w, LOG, 15, 1, .n_lost_before = 2);

  g_autoptr (SlStore) store = net_finish (w);

  run_reducer (store, NULL);
  g_assert_cmpuint (sl_store_get_status (store).n_lost_events, ==, 2);
}

static void
test_endless_nesting (void)
{
  NetWriter *w = net_begin (6);

  for (guint64 time = 1; time <= 2500; time++)
    NET_EVENT (w, A_START, time, 1);

  g_autoptr (SlStore) store = net_finish (w);

  assert_stats (store, "region name", "A 0 0 0 2500");
  assert_warnings_match (store, "more than 1,000 deep.*2 times");
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/nettrace/lost-events", test_lost_events);
  g_test_add_func ("/nettrace/flushed-and-not-restated", test_flushed_and_not_restated);
  g_test_add_func ("/nettrace/unknown-kinds", test_unknown_kinds);
  g_test_add_func ("/nettrace/ring", test_ring);
  g_test_add_func ("/nettrace/cut-anywhere", test_cut_anywhere);
  g_test_add_func ("/nettrace/refusals", test_refusals);
  g_test_add_func ("/nettrace/numbers-wrap", test_numbers_go_on);
  g_test_add_func ("/nettrace/restated-thread", test_restated_thread);
  g_test_add_func ("/nettrace/endless-nesting", test_endless_nesting);
  return g_test_run ();
}
