#include "io/sl-protobuf-stream.h"

#define LEAST_BUFFER ((gsize) 256 * 1024)

void
sl_proto_stream_init (SlProtoStream *self, SlSource *source, GCancellable *cancellable)
{
  *self = (SlProtoStream){
    .source = source, .cancellable = cancellable, .buffer = g_malloc (LEAST_BUFFER), .size = LEAST_BUFFER
  };
}

void
sl_proto_stream_clear (SlProtoStream *self)
{
  g_clear_error (&self->error);
  g_free (self->buffer);
}

/* Returns up to @wanted bytes. The buffer grows only as bytes really come. */
static inline SlCursor
peek (SlProtoStream *self, gsize wanted)
{
  for (gssize got = 1; self->filled - self->next < wanted && got > 0 && self->error == NULL;)
    {
      self->filled -= self->next;
      memmove (self->buffer, self->buffer + self->next, self->filled);
      self->next = 0;
      if (self->filled == self->size)
        self->buffer = g_realloc (self->buffer, self->size *= 2);
      got = sl_source_read (self->source, self->offset + self->filled, self->buffer + self->filled,
                            self->size - self->filled, self->cancellable, &self->error);
      self->filled += (gsize) MAX (got, 0);
    }
  return sl_cursor (self->buffer + self->next, MIN (wanted, self->filled - self->next));
}

static inline void
pass (SlProtoStream *self, gsize size)
{
  self->next += size;
  self->offset += size;
}

gboolean
sl_proto_stream_has_more (SlProtoStream *self)
{
  return !self->is_cut && !self->is_damaged && (peek (self, 1), self->next < self->filled) && self->error == NULL;
}

SlCursor
sl_proto_stream_take (SlProtoStream *self, guint64 size)
{
  if (G_UNLIKELY (size > SL_MAX_PROTO_FIELD))
    self->is_damaged = TRUE;
  if (self->is_cut || self->is_damaged)
    return sl_cursor_failed ();

  SlCursor bytes = peek (self, size);

  if (G_UNLIKELY (sl_cursor_left (&bytes) < size))
    {
      self->is_cut = TRUE;
      return sl_cursor_failed ();
    }
  pass (self, size);
  return bytes;
}

gboolean
sl_proto_stream_next (SlProtoStream *self, guint64 end, guint64 *number, guint64 *size)
{
  while (self->offset < end && sl_proto_stream_has_more (self))
    {
      SlCursor head = peek (self, (gsize) 2 * SL_VARINT_MAX);
      gsize n_seen = sl_cursor_left (&head);
      guint64 tag = sl_cursor_varint (&head), type = tag & 7;

      *number = tag >> 3;
      *size = type == SL_PROTO_BYTES || type == SL_PROTO_VARINT
                  ? sl_cursor_varint (&head)
                  : sl_cursor_fixed (&head, type == SL_PROTO_FIXED64 ? 8 : 4);
      if (G_UNLIKELY (head.failed && n_seen < (gsize) 2 * SL_VARINT_MAX))
        {
          self->is_cut = TRUE;
          return FALSE;
        }
      pass (self, n_seen - sl_cursor_left (&head));
      if (G_UNLIKELY (head.failed || *number == 0 || (type > SL_PROTO_BYTES && type != SL_PROTO_FIXED32)
                      || self->offset > end || (type == SL_PROTO_BYTES && *size > end - self->offset)))
        self->is_damaged = TRUE;
      if (type == SL_PROTO_BYTES)
        return !self->is_damaged;
    }
  self->is_cut |= self->offset < end && end != G_MAXUINT64 && !self->is_damaged;
  return FALSE;
}
