/* gzip and zstd. Both allow several members one after another, and both check their own sums. */

#include "io/sl-stream.h"

#include <glib/gi18n-lib.h>
#include <zlib.h>
#include <zstd.h>

#define GZIP_WINDOW_BITS (16 + MAX_WBITS)

typedef struct _Compressed Compressed;

/* Moves bytes from `in` to @out. Returns the library's complaint, or NULL. */
typedef const char *(*Step) (Compressed *self, ZSTD_outBuffer *out);

struct _Compressed
{
  SlStream parent;
  const char *name;
  Step step;
  z_stream gzip;
  ZSTD_DStream *zstd;
  guint64 offset;
  gboolean between_members;
  ZSTD_inBuffer in;
  guint8 buffer[64 * 1024];
};

static const char *
gzip_step (Compressed *self, ZSTD_outBuffer *out)
{
  z_stream *z = &self->gzip;

  /* Tapes and some archivers pad a member with zeros. */
  while (self->between_members && self->in.pos < self->in.size && self->buffer[self->in.pos] == 0)
    self->in.pos++;
  if (self->between_members && self->in.pos == self->in.size)
    return NULL;

  z->next_in = self->buffer + self->in.pos;
  z->avail_in = (uInt) (self->in.size - self->in.pos);
  z->next_out = out->dst;
  z->avail_out = (uInt) out->size;
  int status = inflate (z, Z_NO_FLUSH);
  self->in.pos = self->in.size - z->avail_in;
  out->pos = out->size - z->avail_out;

  self->between_members = status == Z_STREAM_END;
  if (status == Z_STREAM_END)
    inflateReset (z);
  else if (status != Z_OK && status != Z_BUF_ERROR)
    return z->msg != NULL ? z->msg : zError (status);
  return NULL;
}

static const char *
zstd_step (Compressed *self, ZSTD_outBuffer *out)
{
  if (self->between_members && self->in.pos == self->in.size)
    return NULL;

  gsize status = ZSTD_decompressStream (self->zstd, out, &self->in);
  self->between_members = status == 0;
  return ZSTD_isError (status) ? ZSTD_getErrorName (status) : NULL;
}

static gssize
compressed_read (SlStream *stream, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  Compressed *self = (Compressed *) stream;
  ZSTD_outBuffer out = { buffer, size, 0 };

  while (stream->damage == NULL)
    {
      const char *complaint = self->step (self, &out);
      if (complaint != NULL)
        stream->damage =
            g_strdup_printf (_ ("The %s data is damaged at or before byte %llu of the file (%s). Whatever follows is "
                                "lost, and what comes before may be wrong."),
                             self->name, (unsigned long long) self->offset - self->in.size + self->in.pos, complaint);
      if (out.pos > 0 || complaint != NULL)
        break;
      if (self->in.pos < self->in.size)
        continue;

      gssize got =
          sl_source_read_some (stream->packed, self->offset, self->buffer, 1, sizeof self->buffer, cancellable, error);
      if (got == 0 && !self->between_members)
        stream->damage = g_strdup_printf (_ ("The %s data is cut off after %llu bytes."), self->name,
                                          (unsigned long long) self->offset);
      if (got <= 0)
        return got;
      self->in = (ZSTD_inBuffer){ self->buffer, (gsize) got, 0 };
      self->offset += (gsize) got;
      stream->fraction = sl_source_get_fraction (stream->packed, self->offset);
    }
  return (gssize) out.pos;
}

static void
compressed_free (SlStream *stream)
{
  Compressed *self = (Compressed *) stream;

  if (self->zstd != NULL)
    ZSTD_freeDStream (self->zstd);
  else
    inflateEnd (&self->gzip);

  g_free (self);
}

static Compressed *
compressed_new (SlSource *packed, const char *name, Step step)
{
  Compressed *self = g_new0 (Compressed, 1);

  self->parent = (SlStream){ compressed_read, compressed_free, .packed = packed };
  self->name = name;
  self->step = step;

  self->between_members = TRUE;
  return self;
}

SlStream *
sl_stream_new_for_gzip (SlSource *packed)
{
  Compressed *self = compressed_new (packed, "gzip", gzip_step);

  inflateInit2 (&self->gzip, GZIP_WINDOW_BITS);
  return &self->parent;
}

SlStream *
sl_stream_new_for_zstd (SlSource *packed)
{
  Compressed *self = compressed_new (packed, "zstd", zstd_step);

  self->zstd = ZSTD_createDStream ();
  /* What was packed with --long takes as much memory as its packer chose. */
  ZSTD_DCtx_setParameter (self->zstd, ZSTD_d_windowLogMax, ZSTD_dParam_getBounds (ZSTD_d_windowLogMax).upperBound);
  return &self->parent;
}
