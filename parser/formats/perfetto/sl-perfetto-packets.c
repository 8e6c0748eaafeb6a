/* One packet: the state of its sequence, its time, and where its content goes. */

#include <zlib.h>
#include <zstd.h>

#include "formats/perfetto/sl-perfetto-private.h"

#define MOST_SEQUENCES 1000000
#define MOST_UNREAD_SORTS 1000

enum
{
  PACKET = 1,

  FTRACE = 1,
  PROCESS_TREE = 2,
  USER = 3,
  SNAPSHOT = 6,
  STAMP = 8,
  SEQUENCE = 10,
  TRACK_EVENT = 11,
  INTERNED = 12,
  FLAGS = 13,
  CONFIGURATION = 33,
  MARKER = 36,
  WAS_CLEARED = 41,
  FOLLOWS_LOSS = 42,
  PROCESS = 43,
  THREAD = 44,
  ZLIB_PACKETS = 50,
  CLOCK = 58,
  DEFAULTS = 59,
  TRACK = 60,
  ZSTD_PACKETS = 133,

  FLAG_CLEARED = 1,
  FLAG_NEEDS_STATE = 2,

  INTERNED_ID = 1,
  INTERNED_TEXT = 2,
  LOCATION_FUNCTION = 3,
  DEFAULT_EVENT = 11,
  DEFAULT_TRACK = 11,
  DEFAULT_EXTRA_COUNTERS = 31,
  THREAD_REFERENCE_US = 6,
};

/* Detection */

static gboolean
is_telling (guint64 number, guint type)
{
  return type == SL_PROTO_VARINT
             ? number == STAMP || number == SEQUENCE || number == USER
             : type == SL_PROTO_BYTES
                   && (number == SNAPSHOT || number == TRACK || number == ZLIB_PACKETS || number == ZSTD_PACKETS
                       || number == CONFIGURATION || number == MARKER || number == FTRACE || number == TRACK_EVENT);
}

/* It has nothing but packets, which are sound messages. A text that begins with a line feed is seldom two of those. */
gboolean
perfetto_is_trace (const guint8 *head, gsize size)
{
  SlCursor in = sl_cursor (head, size);
  guint n_telling = 0;

  for (SlProtoField field; sl_cursor_left (&in) > 0;)
    {
      if (sl_cursor_byte (&in) != (PACKET << 3 | SL_PROTO_BYTES))
        return FALSE;

      guint64 length = sl_cursor_varint (&in);
      gboolean is_whole = !in.failed && length <= sl_cursor_left (&in), tells = FALSE;
      SlCursor packet = is_whole ? sl_cursor_part (&in, length) : in;

      if (!is_whole)
        {
          guint64 tag = sl_cursor_varint (&packet);

          return n_telling > 0 || (size == SL_FORMAT_HEAD_SIZE && is_telling (tag >> 3, tag & 7));
        }
      while (sl_proto_next_field (&packet, &field))
        tells |= is_telling (field.number, field.type);
      if (packet.failed)
        return FALSE;
      if ((n_telling += tells) == 2)
        return TRUE;
    }
  return n_telling > 0;
}

/* Sequences */

void
perfetto_sequence_clear (PerfettoSequence *self)
{
  g_clear_pointer (&self->texts, sl_string_pool_free);
  sl_id_map_clear (&self->interned);
  sl_id_map_clear (&self->callsites);
  sl_vec_clear (&self->extra_counters);
}

static PerfettoSequence *
find_sequence (Perfetto *self, guint64 id)
{
  guint32 *index = sl_id_map_put (&self->sequences_by_id, self->sequences.len < MOST_SEQUENCES ? id : 0);

  if (G_UNLIKELY (*index == SL_NONE))
    {
      *index = self->sequences.len;
      *sl_vec_push (&self->sequences) =
          (PerfettoSequence){ *index, perfetto_begin_stretch (self), ++self->n_generations,
                              .clock = PERFETTO_BOOT_CLOCK, .track = SL_NONE };
    }
  return &self->sequences.at[*index];
}

/* A sequence's first packet says that it follows a loss too. If it needs a state, a ring buffer has dropped that. */
static gboolean
follow_state (Perfetto *self, PerfettoSequence *sequence, const guint64 *numbers)
{
  if (numbers[FOLLOWS_LOSS] != 0 && sequence->has_packets && !sequence->lacks_state)
    {
      self->n_losses++;
      self->losses.at[sequence->stretch] = sequence->last_time;
      sequence->stretch = perfetto_begin_stretch (self);
      perfetto_clocks_lose (&self->clocks, sequence->number);
    }
  sequence->lacks_state |= numbers[FOLLOWS_LOSS] != 0;
  sequence->has_packets = TRUE;
  if ((numbers[FLAGS] & FLAG_CLEARED) || numbers[WAS_CLEARED] != 0)
    {
      perfetto_sequence_clear (sequence);
      sequence->generation = ++self->n_generations;
      sequence->clock = PERFETTO_BOOT_CLOCK;
      sequence->track = SL_NONE;
      sequence->lacks_state = FALSE;
    }
  return !sequence->lacks_state || !(numbers[FLAGS] & FLAG_NEEDS_STATE);
}

static inline guint64
key_of (guint64 table, guint64 id)
{
  return id << 5 ^ table;
}

const char *
perfetto_get_interned (const PerfettoSequence *self, PerfettoTable table, guint64 id)
{
  guint32 number = sl_id_map_get (&self->interned, key_of (table, id));

  return number != SL_NONE ? sl_string_pool_get (self->texts, number) : "";
}

static void
read_interned (PerfettoSequence *sequence, SlCursor in)
{
  for (SlProtoField entry; sl_proto_next_field (&in, &entry);)
    if (entry.type == SL_PROTO_BYTES
        && (entry.number <= PERFETTO_SOURCE_LOCATIONS || entry.number == PERFETTO_ANNOTATION_TEXTS))
      {
        g_autofree char *text = sl_proto_dup_text (
            sl_proto_find (entry.body, entry.number == PERFETTO_SOURCE_LOCATIONS ? LOCATION_FUNCTION : INTERNED_TEXT)
                .body);
        guint32 *number =
            sl_id_map_put (&sequence->interned, key_of (entry.number, sl_proto_find (entry.body, INTERNED_ID).value));

        if (*number != SL_NONE)
          sl_id_map_clear (&sequence->callsites);
        sequence->texts = sequence->texts != NULL ? sequence->texts : sl_string_pool_new ();
        *number = sl_string_pool_add (sequence->texts, text);
      }
}

static void
read_defaults (Perfetto *self, PerfettoSequence *sequence, SlCursor defaults)
{
  SlCursor in = sl_proto_find (defaults, DEFAULT_EVENT).body;
  guint64 clock = sl_proto_find (defaults, CLOCK).value;

  sequence->clock = clock != 0 ? clock : PERFETTO_BOOT_CLOCK;
  sequence->extra_counters.len = 0;
  for (SlProtoField field; sl_proto_next_field (&in, &field);)
    if (field.number == DEFAULT_TRACK)
      sequence->track = perfetto_find_track (self, field.value);
    else if (field.number == DEFAULT_EXTRA_COUNTERS && field.type != SL_PROTO_FIXED64 && field.type != SL_PROTO_FIXED32)
      while (sl_cursor_left (&field.body) > 0 && !field.body.failed
             && sequence->extra_counters.len < PERFETTO_MOST_EXTRAS)
        *sl_vec_push (&sequence->extra_counters) = perfetto_find_track (self, sl_cursor_varint (&field.body));
}

/* Content */

/* The buffer's pages are only touched as far as they are filled. */
static void
read_packed (Perfetto *self, guint64 number, SlCursor packed)
{
  uLongf size = SL_MAX_PROTO_FIELD;
  gboolean is_sound;

  self->unpacked = self->unpacked != NULL ? self->unpacked : g_malloc (SL_MAX_PROTO_FIELD);
  if (number == ZLIB_PACKETS)
    is_sound = uncompress (self->unpacked, &size, packed.at, sl_cursor_left (&packed)) == Z_OK;
  else
    is_sound = !ZSTD_isError (size = ZSTD_decompress (self->unpacked, size, packed.at, sl_cursor_left (&packed)));

  SlCursor in = sl_cursor (self->unpacked, is_sound ? size : 0);

  for (SlProtoField packet; self->error == NULL && sl_proto_next_field (&in, &packet);)
    if (packet.number == PACKET && packet.type == SL_PROTO_BYTES)
      perfetto_read_packet (self, packet.body, FALSE);
  self->n_damaged += !is_sound || in.failed;
}

static void
count_unread (Perfetto *self, guint64 number)
{
  guint32 *count = sl_id_map_put (&self->unread, self->unread.len < MOST_UNREAD_SORTS ? number : 0);

  self->n_unread_packets++;
  *count = *count == SL_NONE ? 1 : MIN (*count + 1, SL_NONE - 1);
}

static inline gboolean
is_read (guint64 number)
{
  return number == TRACK_EVENT || number == TRACK || number == FTRACE || number == PROCESS_TREE || number == PROCESS
         || number == THREAD || number == SNAPSHOT || number == MARKER || number == ZLIB_PACKETS
         || number == ZSTD_PACKETS;
}

static inline void
read_content (Perfetto *self, PerfettoSequence *sequence, const SlProtoField *content, gint64 time)
{
  switch (content->number)
    {
    case TRACK_EVENT:
      perfetto_read_track_event (self, sequence, content->body, time);
      break;
    case TRACK:
      perfetto_read_track (self, content->body);
      break;
    case FTRACE:
      perfetto_read_ftrace (self, content->body);
      break;
    case PROCESS_TREE:
      perfetto_read_process_tree (self, content->body);
      break;
    case PROCESS:
      perfetto_read_process (self, content->body);
      break;
    case THREAD:
      sequence->track = perfetto_read_thread (self, content->body);
      sequence->legacy_us = (gint64) (sl_proto_find (content->body, THREAD_REFERENCE_US).value & G_MAXINT64);
      break;
    default:
      break;
    }
}

/* Its fields come in any order, and what they mean depends on each other. */
void
perfetto_read_packet (Perfetto *self, SlCursor packet, gboolean may_be_packed)
{
  guint64 numbers[CLOCK + 1];
  SlProtoField content = { 0 }, field;
  SlCursor in = packet;
  gboolean has_stamp = FALSE, has_interned = FALSE, has_defaults = FALSE;
  gint64 time = -1;

  numbers[SEQUENCE] = numbers[FLAGS] = numbers[WAS_CLEARED] = numbers[FOLLOWS_LOSS] = numbers[CLOCK] = numbers[STAMP] =
      0;
  while (sl_proto_next_field (&in, &field))
    if (field.type == SL_PROTO_BYTES && field.number == INTERNED)
      has_interned = TRUE;
    else if (field.type == SL_PROTO_BYTES && is_read (field.number))
      content = (SlProtoField){ field.number, .body = sl_cursor (field.body.at, sl_cursor_left (&field.body)) };
    else if (field.type == SL_PROTO_BYTES && field.number == DEFAULTS)
      has_defaults = TRUE;
    else if (field.type == SL_PROTO_BYTES)
      count_unread (self, field.number);
    else if (field.number < G_N_ELEMENTS (numbers))
      {
        numbers[field.number] = field.value;
        has_stamp |= field.number == STAMP;
      }
  if (in.failed || content.number == ZLIB_PACKETS || content.number == ZSTD_PACKETS)
    {
      if (may_be_packed && !in.failed)
        read_packed (self, content.number, content.body);
      else
        self->n_damaged++;
      return;
    }

  PerfettoSequence *sequence = find_sequence (self, numbers[SEQUENCE]);

  if (!follow_state (self, sequence, numbers))
    {
      self->n_skipped++;
      return;
    }
  if (has_defaults)
    read_defaults (self, sequence, sl_proto_find (packet, DEFAULTS).body);
  while (has_interned && sl_proto_next_field (&packet, &field))
    if (field.number == INTERNED && field.type == SL_PROTO_BYTES)
      read_interned (sequence, field.body);
  /* Only an event's time may settle the primary clock, but any packet moves an incremental one. */
  if (content.number == SNAPSHOT)
    perfetto_clocks_read_snapshot (&self->clocks, sequence->number, content.body);
  else if (has_stamp && (content.number == TRACK_EVENT || self->clocks.primary != 0)
           && !perfetto_clocks_convert (&self->clocks, sequence->number,
                                        numbers[CLOCK] != 0 ? numbers[CLOCK] : sequence->clock, numbers[STAMP], &time))
    time = -1;
  read_content (self, sequence, &content, time);
}
