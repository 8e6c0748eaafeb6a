/* What a jump reads, and that no answer depends on segments. */
#include "analysis/events/sl-event-page.h"
#include "support/answers.h"
#include "writers/net-simulation.h"

#define N_SEGMENTS 4
#define N_EVENTS 50
/* A block's header is found by a read of this many bytes, which may reach into its neighbours. */
#define LOOK_AHEAD 160

/* A source that counts how often each byte is read. */
typedef struct
{
  SlSource source;
  GBytes *bytes;
  gint *readings;
} Watched;

static gssize
read_watched (SlSource *source, guint64 offset, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  Watched *self = (Watched *) source;

  offset = MIN (offset, g_bytes_get_size (self->bytes));
  size = MIN (size, g_bytes_get_size (self->bytes) - offset);
  memcpy (buffer, (const char *) g_bytes_get_data (self->bytes, NULL) + offset, size);
  for (gsize i = 0; i < size; i++)
    g_atomic_int_inc (&self->readings[offset + i]);
  return (gssize) size;
}

static double
get_fraction (SlSource *source, guint64 offset)
{
  return -1;
}

static void
clear_watched (SlSource *source)
{
  g_bytes_unref (((Watched *) source)->bytes);
  g_free (((Watched *) source)->readings);
}

static void
forget_readings (Watched *self)
{
  memset (self->readings, 0, g_bytes_get_size (self->bytes) * sizeof *self->readings);
}

static guint64
count_readings (const Watched *self, guint64 from, guint64 to)
{
  guint64 total = 0;

  for (guint64 i = from; i < to; i++)
    total += (guint64) self->readings[i];
  return total;
}

/* Takes @bytes. Returns once the scan has ended, and forgets what that read. */
static SlStore *
open_watched (GBytes *bytes, Watched **watched)
{
  static const SlSourceClass class = { read_watched, get_fraction, NULL, clear_watched };
  gboolean exists;

  *watched = (Watched *) sl_source_new (&class, sizeof (Watched));
  (*watched)->bytes = bytes;
  (*watched)->readings = g_new0 (gint, g_bytes_get_size (bytes));

  SlStore *store = sl_store_open_source (&(*watched)->source, NULL, &(SlStoreOptions){ 0 }, NULL, NULL);

  g_assert_true (sl_store_await_segment (store, G_MAXINT, &exists, NULL, NULL));
  forget_readings (*watched);
  return store;
}

/* In each segment, IDs 1 and 2 are the Start and the Stop of another span, and index 1 is another thread. Sets @starts
 * to the offsets of the segments. */
static GBytes *
write_reused_ids (guint64 *starts)
{
  NetWriter *w = net_writer_new (&(NetStyle){ 6 });

  for (guint32 i = 0; i < N_SEGMENTS; i++)
    {
      g_autofree char *start = g_strdup_printf ("Step%uStart", i), *stop = g_strdup_printf ("Step%uStop", i);
      g_autofree char *fields = g_strdup_printf ("field%u:9", i);

      starts[i] = net_writer_get_size (w);
      net_writer_add_thread (w, 1, NET_PROCESS, 100 + i);
      net_writer_define (w, 1, &(NetType){ "P", (guint64) 10 * i, start, fields });
      net_writer_define (w, 2, &(NetType){ "P", 10 * i + 1, stop, fields });
      for (guint32 n = 0; n < N_EVENTS; n++)
        NET_EVENT (w, n % 2 + 1, i * 1000 + n, 1, "4:7");
      net_writer_sequence_point (w, i * 1000 + N_EVENTS, NET_FLUSH_BOTH);
    }
  starts[N_SEGMENTS] = net_writer_get_size (w);
  return net_writer_finish (w);
}

/* As the timeline and the list of events do it. */
static void
visit (SlStore *store, guint index, gboolean is_linked)
{
  g_autoptr (SlSegment) segment =
      (is_linked ? sl_store_get_segment : sl_store_guess_segment) (store, index, NULL, NULL);
  g_autoptr (GPtrArray) page =
      sl_event_page_load (store, &SL_ALL_EVENTS, sl_event_key_before (index * 1000 + 2), 1, NULL, NULL);
  const SlEventRecord *event = page->pdata[0];
  g_autofree char *expected = g_strdup_printf ("Step%u|Step%uStart|Thread 10%u|field%u=7", index, index, index, index);

  g_assert_cmpuint (segment->spans[SL_KIND_REGION].len, ==, N_EVENTS / 2);
  SL_VEC_FOREACH (span, &segment->spans[SL_KIND_REGION])
    assert_told (g_strjoin ("|", sl_segment_callsite (segment, span)->name, event->site->callsite.name, event->track,
                            event->summary, NULL),
                 expected);
}

static void
test_jumps_in_any_order (void)
{
  /* Every sequence of four visits, before and after the first pass. */
  for (guint plan = 0; plan < 2 << 2 * N_SEGMENTS; plan++)
    {
      guint64 starts[N_SEGMENTS + 1];
      Watched *watched;
      g_autoptr (SlStore) store = open_watched (write_reused_ids (starts), &watched);
      gboolean is_linked = plan >> 2 * N_SEGMENTS != 0;

      if (is_linked)
        run_reducer (store, NULL);
      for (guint step = 0; step < N_SEGMENTS; step++)
        {
          guint index = plan >> 2 * step & 3;

          forget_readings (watched);
          visit (store, index, is_linked);
          g_assert_cmpuint (count_readings (watched, 0, starts[index]), ==, 0);
          g_assert_cmpuint (count_readings (watched, starts[index], starts[index + 1]), >=, (guint64) N_EVENTS * 4);
          g_assert_cmpuint (count_readings (watched, starts[index + 1] + LOOK_AHEAD, starts[N_SEGMENTS]), ==, 0);
        }
    }
}

static void
test_metadata_without_a_flush (void)
{
  enum
  {
    N_ROWS = 300,
    N_UNITS = 40
  };
  NetWriter *w = net_writer_new (&(NetStyle){ 6 });
  Watched *watched;

  net_writer_add_thread (w, 1, NET_PROCESS, 1);
  for (guint32 id = 1; id <= N_ROWS; id++)
    net_writer_define (w, id, &(NetType){ "Provider", id, "Tick" });
  net_writer_drain (w);

  guint64 first_event = net_writer_get_size (w), last_unit = 0;

  for (guint32 time = 0; time < N_UNITS * N_ROWS; time++)
    {
      last_unit = time % N_ROWS == 0 ? net_writer_get_size (w) : last_unit;
      NET_EVENT (w, time % N_ROWS + 1, time, 1);
      if ((time + 1) % N_ROWS == 0)
        net_writer_sequence_point (w, time, 0);
    }

  /* A jump to the end reads the definitions, and none of the events between. */
  g_autoptr (SlStore) store = open_watched (net_writer_finish (w), &watched);
  g_autoptr (SlSegment) last = sl_store_guess_segment (store, N_UNITS - 1, NULL, NULL);

  g_assert_cmpuint (last->callsites->len, >, N_ROWS);
  g_assert_cmpuint (count_readings (watched, 0, first_event), >, first_event / 2);
  g_assert_cmpuint (count_readings (watched, first_event + 8192, last_unit), ==, 0);

  /* No later segment reads them again. The first unit's own blocks are only walked over. */
  forget_readings (watched);
  run_reducer (store, NULL);
  g_assert_cmpuint (count_readings (watched, 0, first_event), <, (guint64) 5 * LOOK_AHEAD);
}

static void
test_simulations (void)
{
  for (guint32 seed = 0; seed < 48; seed++)
    {
      NetSimulation simulation = {
        seed,        { 4 + MIN (seed % 4, 2), seed % 5 == 0, 40 + 50 * seed }, 1 + seed % 7, 60000, 2000 + 900 * seed,
        seed / 4 % 4
      };
      NetTruth truth;
      g_autoptr (GBytes) bytes = net_simulate (&simulation, &truth);
      g_autoptr (SlStore) whole = open_bytes (bytes, NULL);
      g_autoptr (SlStore) cut = open_bytes (
          bytes, &(SlStoreOptions){ .memory = 100000, .jobs = 1 + seed % 3, .segment_size = 300 + 100 * seed });
      g_autofree char *expected =
          g_strdup_printf ("Query %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT
                           " 0 | Request %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " 0",
                           truth.n_queries, truth.queries_ns, truth.queries_ns, truth.n_requests, truth.requests_ns,
                           truth.requests_ns - truth.queries_ns);
      g_autofree char *workloads = tell_stats (whole, "region workload,path"), *events = tell_events (whole);

      assert_stats (whole, "region name", expected);
      assert_stats (cut, "region name", expected);
      assert_stats (cut, "region workload,path", workloads);
      assert_told (tell_events (cut), events);
      assert_told (tell_warnings (cut), "");
      g_assert_nonnull (strstr (workloads, "checkout;Request"));
      g_assert_cmpuint (sl_store_get_status (cut).n_segments, >, sl_store_get_status (whole).n_segments);
    }
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/nettrace/segments/jumps-in-any-order", test_jumps_in_any_order);
  g_test_add_func ("/nettrace/segments/metadata-without-a-flush", test_metadata_without_a_flush);
  g_test_add_func ("/nettrace/segments/simulations", test_simulations);
  return g_test_run ();
}
