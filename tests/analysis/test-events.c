/* Pages and streams of events, samples by function, and where to look for a stall. */
#include "analysis/events/sl-event-page.h"
#include "analysis/events/sl-event-stream.h"
#include "analysis/stacks/sl-top.h"
#include "analysis/timeline/sl-highlights.h"
#include "support/answers.h"
#include "text/sl-humanize.h"
#include "text/sl-parse-units.h"
#include "writers/go-simulation.h"
#include "writers/net-simulation.h"

#define STALL 50000000

static const NetSimulation server = { 3, { 6, FALSE, 400 }, 5, 90000, 12000, NET_FLUSH_BOTH, STALL };
static const SlStoreOptions small_segments = { .segment_size = 4000 };

static void
print_event (const SlEvent *event, const SlEventCallsite *callsite, SlFields *scratch, GString *out, gpointer data)
{
  g_string_append_printf (out, "%" G_GINT64_FORMAT " %s\n", event->time, callsite->key);
}

static gboolean
emit_event (const char *text, gsize size, gpointer all, GError **error)
{
  g_string_append_len (all, text, (gssize) size);
  return TRUE;
}

static char *
tell_stream (SlStore *store, const SlEventFilter *filter)
{
  GString *all = g_string_new (NULL);
  g_autoptr (SlReducer) reducer =
      sl_event_stream_reducer_new (store, filter, &(SlEventSink){ print_event, emit_event, all });
  guint64 n_late;

  run_reducer (store, reducer);
  g_assert_true (sl_event_stream_reducer_finish (reducer, &n_late, NULL));
  g_assert_cmpuint (n_late, ==, 0);
  return g_string_free (all, FALSE);
}

/* Goes from one end to the other, in pages of @length. */
static char *
tell_pages (SlStore *store, const SlEventFilter *filter, int length)
{
  GString *all = g_string_new (NULL);
  SlEventKey from = sl_event_key_before (length > 0 ? SL_RANGE_ALL.from : SL_RANGE_ALL.to);

  for (;;)
    {
      g_autoptr (GPtrArray) page = sl_event_page_load (store, filter, from, length, NULL, NULL);

      for (guint i = 0; i < page->len; i++)
        {
          const SlEventRecord *event = page->pdata[length > 0 ? i : page->len - 1 - i];
          g_autofree char *line =
              g_strdup_printf ("%" G_GINT64_FORMAT " %s\n", event->key.time, event->site->callsite.key);

          g_assert_cmpint ((gint64) sl_event_key_compare (&event->key, &from) * length, >, 0);
          g_string_insert (all, length > 0 ? -1 : 0, line);
          from = event->key;
        }
      if (page->len < (guint) ABS (length))
        return g_string_free (all, FALSE);
    }
}

/* Returns how many events there are. */
static guint
check_orders (SlStore *store, const SlEventFilter *filter)
{
  g_autofree char *stream = tell_stream (store, filter);
  guint n_events = 0;

  assert_told (tell_pages (store, filter, 97), stream);
  assert_told (tell_pages (store, filter, -53), stream);
  for (const char *line = stream; *line != '\0'; line = strchr (line, '\n') + 1)
    n_events++;
  return n_events;
}

static void
test_orders_and_filters (void)
{
  NetTruth truth;
  g_autoptr (GBytes) bytes = net_simulate (&server, &truth);
  g_autoptr (SlStore) store = open_bytes (bytes, &small_segments);
  const struct
  {
    SlEventFilter filter;
    guint64 count;
  } cases[] = {
    { SL_ALL_EVENTS, truth.n_events },
    { { SL_RANGE_ALL, .callsite = "Shop/3", .level = SL_ANY, .opcode = SL_ANY }, truth.n_queries },
    { { SL_RANGE_ALL, "Microsoft-DotNETCore-SampleProfiler", .level = SL_ANY, .opcode = SL_ANY }, truth.n_samples },
    { { SL_RANGE_ALL, "Shop", .level = 4, .opcode = 2 }, truth.n_requests },
    { { SL_RANGE_ALL, "Shop", .level = SL_ANY, .opcode = SL_ANY, .keywords = 0x102 }, 2 * truth.n_queries },
    { { { (gint64) truth.stall_start - 1000, (gint64) truth.stall_start }, .level = SL_ANY, .opcode = SL_ANY }, 2 },
    { { SL_RANGE_ALL, "Nobody", .level = SL_ANY, .opcode = SL_ANY }, 0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpuint (check_orders (store, &cases[i].filter), ==, cases[i].count);
}

static void
test_orders_in_go (void)
{
  g_autoptr (GBytes) bytes = go_simulate (&(GoSimulation){ 5, 26, 8, 3, 40000, 12000, 300, 5 }, NULL, NULL);
  g_autoptr (SlStore) whole = open_bytes (bytes, NULL);
  g_autoptr (SlStore) cut = open_bytes (bytes, &small_segments);

  g_assert_cmpuint (check_orders (whole, &SL_ALL_EVENTS), >, 1000);
  g_assert_cmpuint (check_orders (cut, &SL_ALL_EVENTS), ==, check_orders (whole, &SL_ALL_EVENTS));
}

static void
test_top (void)
{
  NetTruth truth;
  g_autoptr (GBytes) bytes = net_simulate (&server, &truth);
  g_autoptr (SlStore) store = open_bytes (bytes, &small_segments);
  const gint64 n_samples = (gint64) truth.n_samples, n_in_parse = (gint64) truth.n_in_parse,
               n_in_query = n_samples - n_in_parse;
  const SlTopRow expected[] = { { "Shop.Query", { n_in_query }, { n_in_query } },
                                { "Shop.Parse", { n_in_parse }, { n_in_parse } },
                                { "Shop.Serve", { 0 }, { n_samples } } };

  run_reducer (store, NULL);

  g_autoptr (SlStacks) stacks = gather_stacks (store, "samples", SL_RANGE_ALL);
  g_autoptr (GArray) rows = sl_top_functions (stacks);

  g_assert_cmpuint (rows->len, ==, G_N_ELEMENTS (expected));
  for (guint i = 0; i < rows->len; i++)
    {
      g_assert_cmpstr (g_array_index (rows, SlTopRow, i).key, ==, expected[i].key);
      g_assert_cmpint (g_array_index (rows, SlTopRow, i).self.value, ==, expected[i].self.value);
      g_assert_cmpint (g_array_index (rows, SlTopRow, i).total.value, ==, expected[i].total.value);
    }
}

static void
test_highlights (void)
{
  NetTruth truth;
  g_autoptr (GBytes) bytes = net_simulate (&server, &truth);

  for (guint64 size = 500; size < 100000; size *= 7)
    {
      g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = size });
      g_autoptr (SlReducer) reducer = sl_highlights_reducer_new (store);

      run_reducer (store, reducer);

      g_autoptr (SlHighlights) found = sl_highlights_reducer_copy (reducer);

      g_assert_cmpstr (found->lists[SL_HIGHLIGHT_REGION]->longest.at[0].callsite->name, ==, "Request");
      g_assert_cmpint (found->lists[SL_HIGHLIGHT_REGION]->longest.at[0].place.start, ==, truth.stall_start);
      for (SlHighlightType type = SL_HIGHLIGHT_PAUSE; type <= SL_HIGHLIGHT_GAP; type++)
        {
          g_assert_cmpint (found->lists[type]->longest.at[0].place.start, ==, truth.stall_start + 1000);
          g_assert_cmpint (found->lists[type]->longest.at[0].place.end, ==, truth.stall_start + 1000 + STALL);
        }
    }
}

static void
test_instants (void)
{
  /* The trace began at 2025-06-02 23:59:58 UTC. */
  const gint64 second = 1000000000, wall_clock = 1748908798 * second;
  const struct
  {
    const char *text;
    gint64 ns;
  } cases[] = {
    { "1.5s", second * 3 / 2 },
    { "2.25", second * 9 / 4 },
    { " 200 ms ", second / 5 },
    { "23:59:59.5", second * 3 / 2 },
    { "00:00:01", 3 * second },
    { "2025-06-03T02:00:00.25+02:00", second * 9 / 4 },
    { "2025-06-03 00:00:00Z", 2 * second },
  };
  gint64 ns;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_assert_true (sl_parse_instant (cases[i].text, wall_clock, &ns, NULL));
      g_assert_cmpint (ns, ==, cases[i].ns);
    }
  g_assert_false (sl_parse_instant ("noon", wall_clock, &ns, NULL));
  g_assert_false (sl_parse_instant ("25:00:00", wall_clock, &ns, NULL));
  g_assert_false (sl_parse_instant ("12:00:00", 0, &ns, NULL));
}

int
main (int argc, char **argv)
{
  g_setenv ("TZ", "UTC", TRUE);
  init_tests (&argc, &argv);
  g_test_add_func ("/events/orders-and-filters", test_orders_and_filters);
  g_test_add_func ("/events/orders-in-go", test_orders_in_go);
  g_test_add_func ("/events/top", test_top);
  g_test_add_func ("/events/highlights", test_highlights);
  g_test_add_func ("/events/instants", test_instants);
  return g_test_run ();
}
