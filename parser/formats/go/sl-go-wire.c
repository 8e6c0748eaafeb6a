#include "formats/go/sl-go-wire.h"

GoRead
go_batch_parse (const guint8 *bytes, gsize size, guint64 offset, GoBatch *batch)
{
  SlCursor cursor = sl_cursor (bytes, size);

  *batch = (GoBatch){ .type = sl_cursor_byte (&cursor), .offset = offset + 1 };
  if (cursor.failed)
    return GO_READ_END;
  if (batch->type == GO_END_OF_GENERATION)
    return GO_READ_OK;
  if (batch->type == GO_EXPERIMENTAL_BATCH)
    sl_cursor_byte (&cursor);
  else if (batch->type != GO_BATCH)
    return GO_READ_DAMAGED;

  guint64 generation = sl_cursor_varint (&cursor);
  batch->generation = cursor.failed ? 0 : generation;
  batch->thread = sl_cursor_varint (&cursor);
  batch->ticks = sl_cursor_varint (&cursor);
  const guint8 *size_field = cursor.at;
  guint64 payload_size = sl_cursor_varint (&cursor);
  if (cursor.failed && sl_cursor_left (&cursor) == 0)
    return GO_READ_CUT;
  if (cursor.failed || payload_size > GO_MAX_BATCH_SIZE || generation == 0)
    return GO_READ_DAMAGED;

  batch->size = (guint32) payload_size;
  batch->has_padded_size = cursor.at - size_field == SL_VARINT_MAX;
  batch->offset = offset + (guint64) (cursor.at - bytes);
  batch->content = payload_size > 0 ? sl_cursor_byte (&cursor) : 0;
  return GO_READ_OK;
}

gboolean
go_sample_read (SlCursor *cursor, GoSample *sample)
{
  if (sl_cursor_left (cursor) == 0)
    return FALSE;
  if (sl_cursor_byte (cursor) != GO_CPU_SAMPLE)
    cursor->failed = TRUE;
  sample->ticks = sl_cursor_varint (cursor);
  sample->thread = sl_cursor_varint (cursor);
  sample->processor = sl_cursor_varint (cursor);
  sample->goroutine = sl_cursor_varint (cursor);
  sample->stack = sl_cursor_varint (cursor);
  return !cursor->failed;
}

GoRead
go_batch_read (SlSource *source, guint64 offset, GoBatch *batch, GCancellable *cancellable, GError **error)
{
  guint8 bytes[GO_MAX_BATCH_HEADER_SIZE + 1];
  GoRead result;
  gssize got = 0, least;

  /* What follows the header may be yet to be written. */
  do
    {
      if ((got =
               sl_source_read_some (source, offset, bytes, (gsize) (least = got + 1), sizeof bytes, cancellable, error))
          < 0)
        return GO_READ_FAILED;
      result = go_batch_parse (bytes, (gsize) got, offset, batch);
    }
  while (got >= least && (result == GO_READ_CUT || (batch->size > 0 && batch->offset == offset + (guint64) got)));
  if (result != GO_READ_OK || batch->size == 0)
    return result;

  got = sl_source_read (source, batch->offset + batch->size - 1, bytes, 1, cancellable, error);
  return got < 0 ? GO_READ_FAILED : got == 0 ? GO_READ_CUT : GO_READ_OK;
}
