#include "support/bytes-source.h"

typedef struct
{
  SlSource parent;
  GBytes *bytes;
} BytesSource;

static gssize
read_bytes (SlSource *source, guint64 offset, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  gsize length;
  const char *data = g_bytes_get_data (((BytesSource *) source)->bytes, &length);

  if (offset >= length)
    return 0;
  size = MIN (size, length - offset);
  memcpy (buffer, data + offset, size);
  return (gssize) size;
}

static double
get_fraction (SlSource *source, guint64 offset)
{
  gsize length = g_bytes_get_size (((BytesSource *) source)->bytes);

  return offset >= length ? 1 : (double) offset / (double) length;
}

static void
clear (SlSource *source)
{
  g_bytes_unref (((BytesSource *) source)->bytes);
}

SlSource *
bytes_source_new (GBytes *bytes)
{
  static const SlSourceClass class = { read_bytes, get_fraction, NULL, clear };
  BytesSource *self = (BytesSource *) sl_source_new (&class, sizeof (BytesSource));

  self->bytes = g_bytes_ref (bytes);
  return &self->parent;
}
