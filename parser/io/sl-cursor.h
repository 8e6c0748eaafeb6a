/* Reads and writes LEB128 numbers in a byte range, and reads little-endian ones.
 *
 * A cursor fails softly: a read past the end yields 0 and sets `failed`, so a caller reads a whole record and
 * checks once. */

#pragma once

#include <glib.h>
#include <string.h>

#include "base/sl-sums.h"

#define SL_VARINT_MAX 10

typedef struct
{
  const guint8 *at;
  const guint8 *end;
  gboolean failed;
} SlCursor;

/* It never points at NULL, to which not even 0 may be added. */
static inline SlCursor
sl_cursor (const void *bytes, gsize size)
{
  const guint8 *at = bytes != NULL ? bytes : "";

  return (SlCursor){ at, at + size, FALSE };
}

/* One from which every read fails. */
static inline SlCursor
sl_cursor_failed (void)
{
  SlCursor self = sl_cursor (NULL, 0);

  self.failed = TRUE;
  return self;
}

static inline SlCursor
sl_cursor_for_bytes (GBytes *bytes)
{
  return sl_cursor (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

static inline gsize
sl_cursor_left (const SlCursor *self)
{
  return (gsize) (self->end - self->at);
}

static inline guint8
sl_cursor_byte (SlCursor *self)
{
  if (G_LIKELY (self->at < self->end))
    return *self->at++;
  self->failed = TRUE;
  return 0;
}

G_ALWAYS_INLINE static inline guint64
sl_cursor_varint (SlCursor *self)
{
  guint64 value = sl_cursor_byte (self);
  if (value < 0x80)
    return value;
  value &= 0x7f;
  for (guint shift = 7; shift < 7 * SL_VARINT_MAX; shift += 7)
    {
      guint64 byte = sl_cursor_byte (self);
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80)
        return value;
    }
  self->failed = TRUE;
  return 0;
}

/* The same as reading @count of them, but eight bytes at a time. */
static inline void
sl_cursor_skip_varints (SlCursor *self, guint64 count)
{
  const guint64 ones = G_GUINT64_CONSTANT (0x0101010101010101);
  guint n_pending = 0; /* the bytes that were passed of a number which has not ended */

  for (guint64 word; count > sizeof word && sl_cursor_left (self) >= sizeof word; self->at += sizeof word)
    {
      memcpy (&word, self->at, sizeof word);

      guint64 ends = ~GUINT64_FROM_LE (word) >> 7 & ones;

      if (ends == 0 || n_pending + (guint) __builtin_ctzll (ends) / 8 >= SL_VARINT_MAX)
        break;
      n_pending = (guint) __builtin_clzll (ends) / 8;
      count -= ends * ones >> 56;
    }
  for (self->at -= n_pending; count > 0 && !self->failed; count--)
    sl_cursor_varint (self);
}

static inline gint64
sl_unzigzag (guint64 zigzag)
{
  return (gint64) ((zigzag >> 1) ^ -(zigzag & 1));
}

static inline gint64
sl_cursor_signed (SlCursor *self)
{
  return sl_unzigzag (sl_cursor_varint (self));
}

/* Returns the next @size bytes, or NULL if there are fewer. */
static inline const guint8 *
sl_cursor_take (SlCursor *self, guint64 size)
{
  if (size > sl_cursor_left (self))
    {
      self->failed = TRUE;
      return NULL;
    }
  self->at += size;
  return self->at - size;
}

/* A little-endian number of @size bytes, which is at most 8. */
static inline guint64
sl_cursor_fixed (SlCursor *self, gsize size)
{
  const guint8 *bytes = sl_cursor_take (self, size);
  guint64 value = 0;

  if (!self->failed)
    memcpy (&value, bytes, size);
  return GUINT64_FROM_LE (value);
}

/* A cursor for the next @size bytes, which has failed if there are fewer. */
static inline SlCursor
sl_cursor_part (SlCursor *self, guint64 size)
{
  const guint8 *bytes = sl_cursor_take (self, size);

  return (SlCursor){ self->failed ? self->at : bytes, self->at, self->failed };
}

/* Reads what sl_put_text() wrote. The text is borrowed from the cursor's bytes. */
static inline const char *
sl_cursor_text (SlCursor *self)
{
  const char *text = (const char *) self->at;
  sl_cursor_take (self, strnlen (text, sl_cursor_left (self)) + 1);
  return self->failed ? "" : text;
}

static inline void
sl_put_varint (GString *out, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c (out, (char) (value | 0x80));
  g_string_append_c (out, (char) value);
}

/* Numbers near 0 become small, whatever their sign. */
static inline guint64
sl_zigzag (gint64 value)
{
  return ((guint64) value << 1) ^ (value < 0 ? G_MAXUINT64 : 0);
}

static inline void
sl_put_signed (GString *out, gint64 value)
{
  sl_put_varint (out, sl_zigzag (value));
}

static inline void
sl_put_text (GString *out, const char *text)
{
  g_string_append_len (out, text, (gssize) strlen (text) + 1);
}

static inline void
sl_put_texts (GString *out, const GPtrArray *texts)
{
  sl_put_varint (out, texts->len);
  for (guint i = 0; i < texts->len; i++)
    sl_put_text (out, texts->pdata[i]);
}

/* Appends copies to @texts. */
static inline void
sl_cursor_texts (SlCursor *self, GPtrArray *texts)
{
  for (guint64 left = sl_cursor_varint (self); left > 0; left--)
    g_ptr_array_add (texts, g_strdup (sl_cursor_text (self)));
}

static inline void
sl_put_pool (GString *out, const SlStringPool *pool)
{
  sl_put_varint (out, sl_string_pool_count (pool));
  for (guint32 i = 0; i < sl_string_pool_count (pool); i++)
    sl_put_text (out, sl_string_pool_get (pool, i));
}

/* The texts keep their numbers if @pool is new. */
static inline void
sl_cursor_pool (SlCursor *self, SlStringPool *pool)
{
  for (guint64 left = sl_cursor_varint (self); left > 0; left--)
    sl_string_pool_add (pool, sl_cursor_text (self));
}

/* Structures, and vectors of them, as they lie in memory. Only the same build can read them. */

#define sl_put_struct(out, pointer) g_string_append_len (out, (const char *) (pointer), sizeof *(pointer))

#define sl_put_vec(out, vec)                                                                                           \
  (sl_put_varint (out, (vec)->len),                                                                                    \
   g_string_append_len (out, (const char *) (vec)->at, (gssize) ((vec)->len * sizeof *(vec)->at)))

#define sl_cursor_struct(self, pointer) memcpy (pointer, sl_cursor_take (self, sizeof *(pointer)), sizeof *(pointer))

static inline gpointer
sl_cursor_dup (SlCursor *self, gsize size)
{
  return g_memdup2 (sl_cursor_take (self, size), size);
}

/* @vec must hold no memory. */
#define sl_cursor_vec(self, vec)                                                                                       \
  ((vec)->len = (vec)->capacity = (guint) sl_cursor_varint (self),                                                     \
   (vec)->at = sl_cursor_dup (self, (vec)->len * sizeof *(vec)->at))

static inline void
sl_put_sums (GString *out, const SlSums *sums)
{
  sl_put_pool (out, sums->keys);
  sl_put_vec (out, &sums->sums);
}

/* @sums must be new. */
static inline void
sl_cursor_sums (SlCursor *self, SlSums *sums)
{
  sl_cursor_pool (self, sums->keys);
  sl_cursor_vec (self, &sums->sums);
}
