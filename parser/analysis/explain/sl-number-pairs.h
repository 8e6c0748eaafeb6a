/* Writes two numbers behind one byte that holds both their sizes. They are read without a branch, where varints of
 * changing sizes are often mispredicted. This is for bytes that the program itself wrote and has checksummed. */

#pragma once

#include "io/sl-cursor.h"

/* So many bytes must be readable after the last pair. */
#define SL_PAIR_PADDING sizeof (guint64)

typedef struct
{
  guint64 first, second;
} SlNumberPair;

static inline guint
sl_significant_bytes (guint64 value)
{
  return (guint) (71 - __builtin_clzll (value | 1)) / 8;
}

static inline void
sl_put_pair (GString *out, guint64 first, guint64 second)
{
  guint first_size = sl_significant_bytes (first), second_size = sl_significant_bytes (second);
  guint8 bytes[1 + 2 * sizeof (guint64)] = { (guint8) (first_size | second_size << 4) };

  memcpy (bytes + 1, &(guint64){ GUINT64_TO_LE (first) }, sizeof first);
  memcpy (bytes + 1 + first_size, &(guint64){ GUINT64_TO_LE (second) }, sizeof second);
  g_string_append_len (out, (const char *) bytes, 1 + first_size + second_size);
}

/* @size is from 1 to 8, but 8 bytes are loaded. */
static inline guint64
sl_load_low_bytes (const guint8 *bytes, guint size)
{
  guint64 value;

  memcpy (&value, bytes, sizeof value);
  return GUINT64_FROM_LE (value) & G_MAXUINT64 >> (64 - 8 * size);
}

static inline SlNumberPair
sl_cursor_pair (SlCursor *self)
{
  guint first_size = *self->at & 0xf, second_size = *self->at >> 4;
  const guint8 *first = self->at + 1, *second = first + first_size;

  self->at = second + second_size;
  return (SlNumberPair){ sl_load_low_bytes (first, first_size), sl_load_low_bytes (second, second_size) };
}
