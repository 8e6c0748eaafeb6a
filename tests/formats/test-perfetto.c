/* Perfetto's protobuf. The numbers of fields are those of its .proto files. */

#include <zlib.h>

#include "analysis/details/sl-details.h"
#include "support/answers.h"
#include "support/boot-answers.h"
#include "support/log-answers.h"
#include "writers/proto-writer.h"
#include "writers/span-simulation.h"

#define N proto_new ()

enum
{
  BEGIN = 1,
  END,
  INSTANT
};

static GString *
event_new (guint type, guint64 track, const char *name)
{
  return proto_text (proto_number (proto_number (N, 9, type), 11, track), 23, name);
}

/* These take @packet and @event. */

static void
add_packet (GString *trace, guint64 time, GString *packet)
{
  proto_message (trace, 1, proto_number (proto_number (packet, 8, time), 10, 1));
}

static void
add_event (GString *trace, guint64 time, GString *event)
{
  add_packet (trace, time, proto_message (N, 11, event));
}

static void
add_thread (GString *trace, guint64 uuid, guint tid)
{
  add_packet (trace, 0,
              proto_message (N, 60,
                             proto_message (proto_number (N, 1, uuid), 4,
                                            proto_text (proto_number (proto_number (N, 1, 5), 2, tid), 5, "main"))));
}

static SlStore *
open_trace (GString *trace)
{
  g_autoptr (GBytes) bytes = g_string_free_to_bytes (trace);

  return open_bytes (bytes, NULL);
}

static void
test_simulations (void)
{
  for (guint64 segment_size = 0; segment_size <= 2048; segment_size += 2048)
    {
      SpanSimulation simulation = { AS_PERFETTO };
      g_autoptr (GBytes) bytes = span_simulate_bytes (&simulation, 200000);
      g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = segment_size });
      g_autoptr (SlStats) regions = compute_stats (store, "region workload"),
                          states = compute_stats (store, "state name");
      g_autoptr (SlStacks) wall = gather_stacks (store, "wall", SL_RANGE_ALL);

      g_assert_cmpuint (regions->rows->len, ==, 1);
      g_assert_cmpint (wall->sum.value, ==, simulation.self_ns);
      g_assert_cmpint (sl_sum_get (sl_stats_find (states, "running")->durations.total), ==, simulation.running_ns);
      assert_told (tell_warnings (store), "");
    }
}

/* The thread is described last. Its time is an incremental counter in microseconds. */
static void
test_slice (void)
{
  GString *trace = N,
          *nested = proto_message (proto_text (N, 10, "data"), 11,
                                   proto_message (proto_text (N, 10, "sizes"), 12, proto_number (N, 4, (guint64) -3)));

  add_packet (trace, 0,
              proto_message (N, 60,
                             proto_message (proto_number (N, 1, 9), 8,
                                            proto_number (proto_number (proto_number (N, 1, 1), 4, 1000), 5, 1))));
  add_packet (
      trace, 0,
      proto_message (N, 60,
                     proto_message (proto_number (N, 1, 8), 3,
                                    proto_text (proto_text (proto_number (N, 1, 5), 6, "python3"), 8, "GPU 2"))));
  add_event (
      trace, 10000,
      proto_fixed (proto_message (proto_number (proto_number (event_new (BEGIN, 1, "a"), 31, 9), 12, 40), 4, nested),
                   47, 77));
  add_event (trace, 20000,
             proto_message (proto_number (proto_number (event_new (END, 1, ""), 31, 9), 12, 3), 4,
                            proto_text (proto_text (N, 10, "result"), 6, "ok\xff")));
  add_event (trace, 30000, proto_fixed (event_new (BEGIN, 8, "b"), 48, 77));
  add_event (trace, 31000, event_new (END, 8, ""));
  add_event (trace, 40000, proto_fixed (event_new (BEGIN, 8, "c"), 47, 77));
  add_event (trace, 41000, event_new (END, 8, ""));
  add_thread (trace, 1, 6);

  g_autoptr (SlStore) store = open_trace (trace);
  g_autoptr (SlDetails) details = load_details (store, "a"), reused = load_details (store, "c");

  g_assert_cmpstr (details->track, ==, "main 6");
  g_assert_cmpstr (sl_store_get_named_track (store, details->ref.row)->group, ==, "python3 5 · GPU 2");
  g_assert_cmpstr (sl_labels_find (details->labels, "data.sizes[0]"), ==, "-3");
  g_assert_cmpstr (sl_labels_find (details->labels, "result"), ==, "ok\xef\xbf\xbd");
  g_assert_cmpint (details->state_ns[SL_STATE_RUNNING], ==, 3000);
  g_assert_cmpuint (details->n_flows, ==, 1);
  g_assert_cmpstr (details->flows.at[0].other.name, ==, "b");
  g_assert_cmpuint (reused->n_flows, ==, 0);
}

static void
test_faults (void)
{
  GString *trace = N;

  add_thread (trace, 1, 6);
  add_event (trace, 10, event_new (BEGIN, 1, "before"));
  add_packet (trace, 20,
              proto_message (proto_number (proto_number (N, 42, 1), 13, 2), 11, event_new (BEGIN, 1, "stale")));
  add_packet (trace, 30, proto_message (proto_number (N, 13, 1), 11, event_new (END, 1, "")));
  add_packet (trace, 40, proto_message (proto_number (N, 58, 65), 11, event_new (INSTANT, 1, "timeless")));
  add_packet (trace, 50, proto_text (N, 39, ""));
  add_packet (trace, 50, proto_text (N, 50, "no zlib"));
  g_string_append (trace, "\n\xff\xff\xff\xff\x0f");

  g_autoptr (SlStore) store = open_trace (trace);
  static const char *const warnings[] = { "lost data",       "were skipped",    "known clock",
                                          "android_log (1)", "Damaged packets", "damaged near byte" };

  assert_told (tell_stats (store, "region name"), " 0 0 0 1 | before 0 0 0 1");
  for (gsize i = 0; i < G_N_ELEMENTS (warnings); i++)
    assert_warns (store, warnings[i]);
}

static GString *
mark_new (guint64 time, const char *text)
{
  return proto_message (proto_number (proto_number (N, 1, time), 2, 6), 3, proto_text (N, 2, text));
}

/* Android's marks, and the phases of Chrome's JSON, in a compressed packet. */
static void
test_other_slices (void)
{
  g_autoptr (GString) inner = N;
  GString *trace = N;
  guint8 packed[1000];
  uLongf size = sizeof packed;

  add_thread (inner, 1, 6);
  add_packet (
      inner, 0,
      proto_message (N, 1,
                     proto_message (proto_message (N, 2, mark_new (1000, "B|5|draw\n")), 2, mark_new (9000, "E|5\n"))));
  add_event (inner, 2000, proto_message (event_new (0, 1, "whole"), 6, proto_number (proto_number (N, 2, 'X'), 3, 2)));
  add_event (inner, 3000, proto_message (event_new (0, 1, "async"), 6, proto_number (proto_number (N, 2, 'b'), 6, 7)));
  add_event (inner, 9500, proto_message (event_new (0, 1, "async"), 6, proto_number (proto_number (N, 2, 'e'), 6, 7)));
  g_assert_cmpint (compress (packed, &size, (const guint8 *) inner->str, inner->len), ==, Z_OK);
  proto_message (trace, 1, proto_bytes (N, 50, packed, size));

  g_autoptr (SlStore) store = open_trace (trace);

  assert_told (tell_stats (store, "region path"),
               "async 1 6500 6500 0 | draw 1 8000 6000 0 | draw;whole 1 2000 2000 0");
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/perfetto/simulations", test_simulations);
  g_test_add_func ("/perfetto/slice", test_slice);
  g_test_add_func ("/perfetto/faults", test_faults);
  g_test_add_func ("/perfetto/other-slices", test_other_slices);
  return g_test_run ();
}
