/* Appends the fields of a protobuf message. */

#pragma once

#include "io/sl-protobuf.h"

static inline GString *
proto_number (GString *out, guint64 field, guint64 value)
{
  sl_put_varint (out, field << 3 | SL_PROTO_VARINT);
  sl_put_varint (out, value);
  return out;
}

static inline GString *
proto_fixed (GString *out, guint64 field, guint64 value)
{
  sl_put_varint (out, field << 3 | SL_PROTO_FIXED64);
  return g_string_append_len (out, (const char *) &(guint64){ GUINT64_TO_LE (value) }, sizeof value);
}

static inline GString *
proto_bytes (GString *out, guint64 field, const void *bytes, gsize size)
{
  sl_put_varint (out, field << 3 | SL_PROTO_BYTES);
  sl_put_varint (out, size);
  return g_string_append_len (out, bytes, (gssize) size);
}

static inline GString *
proto_text (GString *out, guint64 field, const char *text)
{
  return proto_bytes (out, field, text, strlen (text));
}

/* Takes @message. */
static inline GString *
proto_message (GString *out, guint64 field, GString *message)
{
  proto_bytes (out, field, message->str, message->len);
  g_string_free (message, TRUE);
  return out;
}

static inline GString *
proto_new (void)
{
  return g_string_new (NULL);
}
