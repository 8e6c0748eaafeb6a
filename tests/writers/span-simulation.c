#include "writers/span-simulation.h"

#include "writers/proto-writer.h"

#define US G_GINT64_CONSTANT (1000)
#define DATE (G_GINT64_CONSTANT (1800000000) * 1000000000)
#define N_THREADS 4

typedef struct
{
  SpanSimulation *answers;
  GRand *random;
  GString *out;
  guint n_in_batch;
  gint64 time;
} Simulator;

static gint64
draw (Simulator *self, int least_us, int most_us)
{
  return g_rand_int_range (self->random, least_us, most_us) * US;
}

static void
count (Simulator *self, gint64 ns, gint64 inner_ns)
{
  self->answers->n_spans++;
  self->answers->total_ns += ns;
  self->answers->self_ns += ns - inner_ns;
}

/* OpenTelemetry */

typedef struct
{
  const char *name;
  guint64 id, parent;
  gint64 start, end, inner_ns;
  gboolean has_failed;
} Span;

static GString *
attribute_new (const char *key, const char *value)
{
  return proto_message (proto_text (proto_new (), 1, key), 2, proto_text (proto_new (), 1, value));
}

static void
add_span (Simulator *self, GString *spans, guint64 trace, Span span)
{
  const guint64 ids[] = { 0, GUINT64_TO_BE (trace), GUINT64_TO_BE (span.id), GUINT64_TO_BE (span.parent) };
  const char *region = trace % 3 == 0 ? "north" : "south";

  count (self, span.end - span.start, span.inner_ns);
  self->answers->n_failed += (guint64) span.has_failed;
  if (self->answers->form == AS_OTLP_JSON)
    {
      g_string_append_printf (
          spans,
          "%s{\"traceId\":\"%032" G_GINT64_MODIFIER "x\",\"spanId\":\"%016" G_GINT64_MODIFIER
          "x\",\"parentSpanId\":\"%016" G_GINT64_MODIFIER "x\","
          "\"name\":\"%s\",\"startTimeUnixNano\":\"%" G_GINT64_FORMAT "\",\"endTimeUnixNano\":\"%" G_GINT64_FORMAT "\","
          "\"attributes\":[{\"key\":\"region\",\"value\":{\"stringValue\":\"%s\"}}],\"status\":{\"code\":%d}}",
          spans->len > 0 ? "," : "", trace, span.id, span.parent, span.name, DATE + span.start, DATE + span.end, region,
          span.has_failed ? 2 : 0);
      return;
    }

  GString *message = proto_bytes (proto_bytes (proto_bytes (proto_new (), 1, ids, 16), 2, ids + 2, 8), 4, ids + 3,
                                  span.parent != 0 ? 8 : 0);

  proto_fixed (proto_fixed (proto_text (message, 5, span.name), 7, (guint64) (DATE + span.start)), 8,
               (guint64) (DATE + span.end));
  proto_message (proto_message (message, 9, attribute_new ("region", region)), 15,
                 proto_number (proto_new (), 3, span.has_failed ? 2 : 0));
  proto_message (spans, 2, message);
}

/* Takes @spans. */
static void
write_service (Simulator *self, const char *service, GString *spans)
{
  if (self->answers->form == AS_OTLP_JSON)
    {
      g_string_append_printf (self->out,
                              "{\"resourceSpans\":[{\"resource\":{\"attributes\":[{\"key\":\"service.name\",\"value\":{"
                              "\"stringValue\":\"%s\"}}]},"
                              "\"scopeSpans\":[{\"spans\":[%s]}]}]}\n",
                              service, spans->str);
      g_string_free (spans, TRUE);
      return;
    }

  GString *resource = proto_message (proto_new (), 1, attribute_new ("service.name", service));
  g_autoptr (GString) request =
      proto_message (proto_new (), 1, proto_message (proto_message (proto_new (), 1, resource), 2, spans));

  g_string_append_len (self->out, (const char *) &(guint32){ GUINT32_TO_BE ((guint32) request->len) }, 4);
  g_string_append_len (self->out, request->str, (gssize) request->len);
}

/* A few queries wait for a lock, and some of those fail. Children are written before their parents. */
static void
write_requests (Simulator *self)
{
  GString *front = g_string_new (NULL), *back = g_string_new (NULL);

  for (guint i = 0; i < self->n_in_batch; i++)
    {
      guint64 trace = (self->answers->n_spans + 1) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
      gboolean is_slow = g_rand_int_range (self->random, 0, 25) == 0, fails = is_slow && g_rand_boolean (self->random);
      gint64 start = self->time += draw (self, 1000, 9000), asked = start + draw (self, 2000, 3000),
             answered = asked + (is_slow ? draw (self, 90000, 120000) : draw (self, 3000, 8000)),
             end = answered + draw (self, 2000, 4000);

      add_span (self, back, trace, (Span){ "SELECT", 4, 3, asked + 300 * US, answered - 200 * US, 0, fails });
      add_span (self, back, trace, (Span){ "stock.Lookup", 3, 1, asked, answered, answered - asked - 500 * US, fails });
      add_span (self, front, trace, (Span){ "auth", 2, 1, start + 100 * US, asked - 100 * US });
      add_span (self, front, trace, (Span){ "render", 5, 1, answered + 100 * US, end - 100 * US });
      add_span (self, front, trace,
                (Span){ i % 4 == 0 ? "POST /cart" : "GET /item", 1, 0, start, end, end - start - 400 * US, fails });
    }
  write_service (self, "stock", back);
  write_service (self, "frontend", front);
}

/* Perfetto */

static const char *const slice_names[] = { "Frame", "Layout", "Paint", "Decode image" };

/* Takes @packet. */
static void
add_packet (Simulator *self, guint thread, GString *packet)
{
  proto_message (self->out, 1, proto_number (packet, 10, thread + 1));
}

static GString *
clock_new (guint id, gint64 stamp, gboolean is_incremental)
{
  return proto_number (proto_number (proto_number (proto_new (), 1, id), 2, (guint64) stamp), 3,
                       (guint64) is_incremental);
}

/* As Chromium does, it has an incremental clock of its own. */
static void
begin_sequence (Simulator *self, guint thread)
{
  g_autofree char *name = g_strdup_printf ("Renderer %u", thread + 1);
  GString *interned = proto_message (proto_new (), 3, proto_text (proto_number (proto_new (), 1, 1), 2, "items")),
          *packet = proto_number (proto_new (), 13, 1);

  for (guint i = 0; i < G_N_ELEMENTS (slice_names); i++)
    proto_message (interned, 2, proto_text (proto_number (proto_new (), 1, i + 1), 2, slice_names[i]));
  proto_message (packet, 59,
                 proto_message (proto_number (proto_new (), 58, 64), 11, proto_number (proto_new (), 11, thread + 1)));
  proto_message (
      packet, 6,
      proto_message (proto_message (proto_new (), 1, clock_new (6, self->time, FALSE)), 1, clock_new (64, 0, TRUE)));
  add_packet (self, thread, proto_message (packet, 12, interned));
  add_packet (
      self, thread,
      proto_message (
          proto_new (), 60,
          proto_message (proto_number (proto_new (), 1, thread + 1), 4,
                         proto_text (proto_number (proto_number (proto_new (), 1, 100), 2, 101 + thread), 5, name))));
}

/* A name of 0 is an end. Returns @delta. */
static gint64
add_edge (Simulator *self, guint thread, gint64 delta, guint name)
{
  GString *event = proto_number (proto_new (), 9, name != 0 ? 1 : 2);

  if (name != 0)
    proto_number (event, 10, name);
  if (name == 2)
    proto_message (
        event, 4,
        proto_number (proto_number (proto_new (), 1, 1), 4, (guint64) g_rand_int_range (self->random, 1, 50)));
  add_packet (self, thread,
              proto_message (proto_number (proto_number (proto_new (), 8, (guint64) delta), 13, 2), 11, event));
  return delta;
}

static gint64
add_frame (Simulator *self, guint thread)
{
  gint64 ns = 0, inner_ns = 0;

  for (guint name = 2; name <= (g_rand_int_range (self->random, 0, 10) == 0 ? 4u : 3u); name++)
    {
      ns += add_edge (self, thread, draw (self, 10, 200), name);

      gint64 own = add_edge (self, thread, draw (self, 500, 3000), 0);

      count (self, own, 0);
      inner_ns += own;
    }
  ns += inner_ns + add_edge (self, thread, draw (self, 10, 200), 0);
  count (self, ns, inner_ns);
  return ns;
}

/* Each thread has a CPU to itself, and runs during its frames. A batch of each follows the other's. */
static void
write_frames (Simulator *self)
{
  const gint64 period = 16000 * US;

  for (guint thread = 0; thread < N_THREADS; thread++)
    {
      GString *stamps = proto_new (), *tids = proto_new (), *commands = proto_new ();
      gint64 idle = draw (self, 1, 4000);

      begin_sequence (self, thread);
      for (guint i = 0; i < self->n_in_batch; i++)
        {
          sl_put_varint (stamps, (guint64) (add_edge (self, thread, idle, 1) + (i == 0 ? self->time : 0)));

          gint64 ns = add_frame (self, thread);

          sl_put_varint (stamps, (guint64) ns);
          sl_put_varint (tids, 101 + thread);
          sl_put_varint (tids, 0);
          g_string_append_len (commands, "\0", 2);
          self->answers->running_ns += ns;
          idle = period - ns;
        }

      GString *compact = proto_text (
          proto_message (proto_message (proto_message (proto_new (), 1, stamps), 3, tids), 6, commands), 5, "renderer");

      add_packet (self, N_THREADS,
                  proto_message (proto_new (), 1, proto_message (proto_number (proto_new (), 1, thread), 4, compact)));
    }
  self->time += period * self->n_in_batch;
}

void
span_simulate (SpanSimulation *self, guint64 size)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) out = g_string_new (NULL);
  Simulator simulator = { self, random, out, (guint) CLAMP (size / 5000, 1, 100), 1000 * US };

  for (guint64 n_written = 0; n_written < size; n_written += out->len)
    {
      g_string_truncate (out, 0);
      (self->form == AS_PERFETTO ? write_frames : write_requests) (&simulator);
      self->write (out->str, out->len, self->data);
    }
}

static void
append (const char *bytes, gsize size, gpointer out)
{
  g_string_append_len (out, bytes, (gssize) size);
}

GBytes *
span_simulate_bytes (SpanSimulation *self, guint64 size)
{
  self->write = append;
  self->data = g_string_new (NULL);
  span_simulate (self, size);
  return g_string_free_to_bytes (self->data);
}
