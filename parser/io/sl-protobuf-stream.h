/* The fields of a protobuf message of any size. It holds one field at a time, and a caller may go into one instead. */

#pragma once

#include "io/sl-protobuf.h"
#include "io/sl-source.h"

/* A longer field cannot be held. */
#define SL_MAX_PROTO_FIELD ((gsize) 32 * 1024 * 1024)

typedef struct
{
  /* Once any of these is set, the message seems to have ended. */
  GError *error;
  gboolean is_cut;
  gboolean is_damaged;

  guint64 offset;

  /*< private >*/
  SlSource *source;
  GCancellable *cancellable;
  guint8 *buffer;
  gsize size, next, filled;
} SlProtoStream;

void sl_proto_stream_init (SlProtoStream *self, SlSource *source, GCancellable *cancellable);
void sl_proto_stream_clear (SlProtoStream *self);

/* Whether any byte is left. */
gboolean sl_proto_stream_has_more (SlProtoStream *self);
/* Passes @size bytes, and returns them. They are good until the stream is next used. */
SlCursor sl_proto_stream_take (SlProtoStream *self, guint64 size);
/* Goes to the content of the next field of bytes before the offset @end, passing over numbers. */
gboolean sl_proto_stream_next (SlProtoStream *self, guint64 end, guint64 *number, guint64 *size);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlProtoStream, sl_proto_stream_clear)
