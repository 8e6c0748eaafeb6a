/* How the file builder writes a segment for the segment file. All numbers are varints.
 *
 * Spans: tracks, each with its number, its counts of spans, of ticks and of samples, and then those.
 * Events: one after another. Flows: as they lie in memory. */

#pragma once

#include "io/sl-cursor.h"
#include "io/text/sl-json-stream.h"
#include "model/sl-event.h"
#include "model/sl-span.h"

/* Above a span's own flags, these say which of its numbers are there. */
enum
{
  SL_WIRE_INNER = 1 << 6,
  SL_WIRE_LABELS = 1 << 7,
  SL_WIRE_MORE_LABELS = 1 << 8,
  SL_WIRE_EXTRA = 1 << 9,  /* its busy time or its source */
  SL_WIRE_STATE = 1 << 10, /* it is a state, and not of its track's own kind */
  SL_WIRE_FLAGS = SL_WIRE_INNER - 1,
};

typedef struct
{
  gint64 time;
  SlFilePlace place;
  guint32 callsite;
  guint32 track;  /* or SL_NONE */
  guint32 region; /* in which it happened, or SL_NONE */
  guint8 level;
  guint8 role;
  /* Only if the trace is not read again, so that its place is just a number. */
  guint32 stack;
  union
  {
    gint64 weight;      /* of a sample */
    SlFilePlace fields; /* of any other, in the label file */
  };
} SlStoredEvent;

/* Times and offsets are written as their distances from the last. */
typedef struct
{
  gint64 time;
  guint64 offset;
} SlWireState;

/* A buffer in which the writer has made room. */
typedef struct
{
  guint8 *at;
  SlWireState last;
} SlWireOut;

typedef struct
{
  SlCursor cursor;
  SlWireState last;
} SlWireIn;

#define SL_WIRE_MOST ((gsize) 12 * SL_VARINT_MAX)

static inline void
sl_wire_put (SlWireOut *self, guint64 value)
{
  guint8 *at = self->at;

  for (; value >= 0x80; value >>= 7)
    *at++ = (guint8) (value | 0x80);
  *at = (guint8) value;
  self->at = at + 1;
}

static inline void
sl_wire_put_signed (SlWireOut *self, gint64 value)
{
  sl_wire_put (self, sl_zigzag (value));
}

/* An index, which may be SL_NONE. */
static inline void
sl_wire_put_index (SlWireOut *self, guint32 index)
{
  sl_wire_put (self, (guint32) (index + 1));
}

static inline guint32
sl_wire_get_index (SlWireIn *self)
{
  return (guint32) sl_cursor_varint (&self->cursor) - 1;
}

static inline void
sl_wire_put_time (SlWireOut *self, gint64 time)
{
  sl_wire_put_signed (self, time - self->last.time);
  self->last.time = time;
}

static inline gint64
sl_wire_get_time (SlWireIn *self)
{
  return self->last.time += sl_cursor_signed (&self->cursor);
}

static inline void
sl_wire_put_place (SlWireOut *self, SlFilePlace place)
{
  sl_wire_put_signed (self, (gint64) (sl_file_place_get_offset (place) - self->last.offset));
  sl_wire_put (self, sl_file_place_get_size (place));
  self->last.offset = sl_file_place_get_offset (place) + sl_file_place_get_size (place);
}

static inline SlFilePlace
sl_wire_get_place (SlWireIn *self)
{
  guint64 offset = self->last.offset + (guint64) sl_cursor_signed (&self->cursor),
          size = sl_cursor_varint (&self->cursor);

  self->last.offset = offset + size;
  return offset << SL_FILE_PLACE_SIZE_BITS | size;
}

/* It takes at most SL_WIRE_MOST bytes, as does an event. */
static inline void
sl_wire_put_span (SlWireOut *self, const SlSpan *span, SlKind kind, guint32 parent, const SlFilePlace *labels)
{
  sl_wire_put (self, span->flags | (kind == SL_KIND_STATE ? SL_WIRE_STATE : 0)
                         | (span->inner_ns != 0 ? SL_WIRE_INNER : 0) | (labels[0] != 0 ? SL_WIRE_LABELS : 0)
                         | (labels[1] != 0 ? SL_WIRE_MORE_LABELS : 0) | (span->busy_ns != 0 ? SL_WIRE_EXTRA : 0));
  sl_wire_put_time (self, span->start);
  sl_wire_put (self, (guint64) sl_span_duration (span));
  sl_wire_put (self, span->callsite);
  sl_wire_put (self, (guint64) span->depth);
  sl_wire_put_index (self, parent);
  if (span->inner_ns != 0)
    sl_wire_put (self, (guint64) span->inner_ns);
  for (int i = 0; i < 2; i++)
    if (labels[i] != 0)
      sl_wire_put_place (self, labels[i]);
  if (span->busy_ns != 0)
    sl_wire_put (self, (guint64) span->busy_ns);
}

/* @head is its first number. */
static inline void
sl_wire_get_span (SlWireIn *self, guint64 head, SlSpan *span, SlFilePlace *labels)
{
  *span = (SlSpan){ .start = sl_wire_get_time (self), .owner = SL_NONE, .flags = head & SL_WIRE_FLAGS };
  span->end = span->start + (gint64) sl_cursor_varint (&self->cursor);
  span->callsite = (guint32) sl_cursor_varint (&self->cursor);
  span->depth = (gint16) sl_cursor_varint (&self->cursor);
  span->parent = sl_wire_get_index (self);
  span->inner_ns = head & SL_WIRE_INNER ? (gint64) sl_cursor_varint (&self->cursor) : 0;
  labels[0] = head & SL_WIRE_LABELS ? sl_wire_get_place (self) : 0;
  labels[1] = head & SL_WIRE_MORE_LABELS ? sl_wire_get_place (self) : 0;
  span->busy_ns = head & SL_WIRE_EXTRA ? (gint64) sl_cursor_varint (&self->cursor) : 0;
}

static inline void
sl_wire_put_event (SlWireOut *self, const SlStoredEvent *event)
{
  sl_wire_put_time (self, event->time);
  sl_wire_put_place (self, event->place);
  sl_wire_put (self, event->callsite);
  sl_wire_put_index (self, event->track);
  sl_wire_put_index (self, event->region);
  sl_wire_put (self, (guint) event->level << 4 | event->role);
  if (sl_file_place_get_size (event->place) != 0)
    return;
  sl_wire_put (self, event->stack);
  sl_wire_put (self, (guint64) event->weight);
}

static inline void
sl_wire_get_event (SlWireIn *self, SlStoredEvent *event)
{
  event->time = sl_wire_get_time (self);
  event->place = sl_wire_get_place (self);
  event->callsite = (guint32) sl_cursor_varint (&self->cursor);
  event->track = sl_wire_get_index (self);
  event->region = sl_wire_get_index (self);

  guint64 traits = sl_cursor_varint (&self->cursor);
  event->level = (guint8) (traits >> 4);
  event->role = traits & 15;
  gboolean is_self_contained = sl_file_place_get_size (event->place) == 0;

  event->stack = is_self_contained ? (guint32) sl_cursor_varint (&self->cursor) : 0;
  event->weight = is_self_contained ? (gint64) sl_cursor_varint (&self->cursor) : 0;
}
