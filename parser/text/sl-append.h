/* Appends texts and whole numbers, for the outputs that have millions. GLib's own functions take several times as long.
 */

#pragma once

#include <glib.h>
#include <string.h>

static inline GString *
sl_append_bytes (GString *out, const char *bytes, gsize size)
{
  if (G_UNLIKELY (out->len + size >= out->allocated_len))
    return g_string_append_len (out, bytes, (gssize) size);
  memcpy (out->str + out->len, bytes, size);
  out->str[out->len += size] = '\0';
  return out;
}

static inline GString *
sl_append (GString *out, const char *text)
{
  return sl_append_bytes (out, text, strlen (text));
}

static inline GString *
sl_append_natural (GString *out, guint64 value)
{
  char digits[20], *first = digits + sizeof digits;

  do
    *--first = (char) ('0' + value % 10);
  while ((value /= 10) != 0);
  return sl_append_bytes (out, first, (gsize) (digits + sizeof digits - first));
}

static inline GString *
sl_append_integer (GString *out, gint64 value)
{
  return value < 0 ? sl_append_natural (g_string_append_c (out, '-'), -(guint64) value)
                   : sl_append_natural (out, (guint64) value);
}
