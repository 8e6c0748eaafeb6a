#include "io/sl-block-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdatomic.h>
#include <unistd.h>
#include <zstd.h>

#include "io/sl-source.h"

struct _SlBlockFile
{
  int fd;
  SlSource *reader; /* owns fd */
  char *folder;
  _Atomic guint64 size;
};

static void
free_compressor (gpointer context)
{
  ZSTD_freeCCtx (context);
}
static void
free_decompressor (gpointer context)
{
  ZSTD_freeDCtx (context);
}

static GPrivate compressor = G_PRIVATE_INIT (free_compressor);
static GPrivate decompressor = G_PRIVATE_INIT (free_decompressor);

static int
create_unlinked (const char *folder)
{
  g_autofree char *path = g_build_filename (folder, "spanlight-XXXXXX", NULL);
  int fd = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600);

  if (fd >= 0)
    g_unlink (path);
  return fd;
}

SlBlockFile *
sl_block_file_new (const char *folder, GError **error)
{
  int fd = folder != NULL && g_mkdir_with_parents (folder, 0700) == 0 ? create_unlinked (folder) : -1;

  if (fd < 0)
    {
      folder = g_get_tmp_dir ();
      fd = create_unlinked (folder);
    }
  if (fd < 0)
    {
      g_set_error (error, SL_ERROR, SL_ERROR_WRITE,
                   _ ("No temporary file can be made in %s: %s. Set TMPDIR to a folder that can be written."), folder,
                   g_strerror (errno));
      return NULL;
    }

  SlBlockFile *self = g_new0 (SlBlockFile, 1);
  self->fd = fd;
  self->reader = sl_source_new_for_file (fd, 0);
  self->folder = g_strdup (folder);
  return self;
}

void
sl_block_file_free (SlBlockFile *self)
{
  sl_source_unref (self->reader);
  g_free (self->folder);
  g_free (self);
}

static gboolean
fail_to_write (SlBlockFile *self, const char *cause, GError **error)
{
  g_set_error (error, SL_ERROR, SL_ERROR_WRITE, _ ("The temporary file in %s cannot be written: %s. Make room there."),
               self->folder, cause);
  return FALSE;
}

gboolean
sl_block_file_append_plain (SlBlockFile *self, const void *bytes, gsize size, SlBlock *block, GError **error)
{
  if (size > G_MAXUINT32)
    return fail_to_write (self, g_strerror (EFBIG), error);

  guint64 offset = atomic_fetch_add (&self->size, size);
  for (gsize done = 0; done < size;)
    {
      gssize wrote = pwrite (self->fd, (const char *) bytes + done, size - done, (off_t) (offset + done));
      if (wrote < 0 && errno != EINTR)
        return fail_to_write (self, g_strerror (errno), error);
      done += (gsize) MAX (wrote, 0);
    }
  *block = (SlBlock){ offset, (guint32) size, (guint32) size };
  return TRUE;
}

gboolean
sl_block_file_append (SlBlockFile *self, const void *bytes, gsize size, SlBlock *block, GError **error)
{
  if (size == 0 || size > G_MAXUINT32)
    return sl_block_file_append_plain (self, bytes, size, block, error);
  if (g_private_get (&compressor) == NULL)
    g_private_set (&compressor, ZSTD_createCCtx ());

  g_autofree char *frame = g_malloc (size);
  gsize stored = ZSTD_compressCCtx (g_private_get (&compressor), frame, size - 1, bytes, size, 1);
  gboolean is_written = ZSTD_isError (stored) ? sl_block_file_append_plain (self, bytes, size, block, error)
                                              : sl_block_file_append_plain (self, frame, stored, block, error);

  block->size = (guint32) size;
  return is_written;
}

GBytes *
sl_block_file_read (SlBlockFile *self, const SlBlock *block, GError **error)
{
  g_autofree char *frame = g_malloc (block->stored_size);
  if (!sl_source_read_exactly (self->reader, block->offset, frame, block->stored_size, error))
    return NULL;
  if (block->stored_size == block->size)
    return g_bytes_new_take (g_steal_pointer (&frame), block->size);
  if (g_private_get (&decompressor) == NULL)
    g_private_set (&decompressor, ZSTD_createDCtx ());

  g_autofree char *bytes = g_malloc (block->size);
  if (ZSTD_decompressDCtx (g_private_get (&decompressor), bytes, block->size, frame, block->stored_size) != block->size)
    {
      g_set_error (error, SL_ERROR, SL_ERROR_READ, _ ("The temporary file in %s is damaged. Open the trace again."),
                   self->folder);
      return NULL;
    }
  return g_bytes_new_take (g_steal_pointer (&bytes), block->size);
}
