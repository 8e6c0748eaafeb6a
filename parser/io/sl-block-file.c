#include "io/sl-block-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include <sys/statvfs.h>
#include <unistd.h>
#include <xxhash.h>
#include <zstd.h>

#include "base/sl-ref-count.h"
#include "io/sl-output.h"

/* With less room than this, a folder is passed over, and a file in it stops growing: other programs need the rest. */
#define LEAST_ROOM ((guint64) 16 * 1024 * 1024)

struct _SlBlockFile
{
  GMutex lock;
  int fd;
  SlSource *reader; /* owns fd; NULL until there is a file */
  char *folder;
  guint64 size;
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
  int fd = sl_open_nameless (folder, 0600);

  if (fd < 0 && (fd = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600)) >= 0)
    g_unlink (path);
  return fd;
}

static gboolean
has_room (const char *folder)
{
  struct statvfs disk;

  return folder != NULL && g_mkdir_with_parents (folder, 0700) == 0 && statvfs (folder, &disk) == 0
         && (guint64) disk.f_bavail * disk.f_frsize >= LEAST_ROOM;
}

static gboolean
create (SlBlockFile *self, GError **error)
{
  if (!has_room (self->folder) || (self->fd = create_unlinked (self->folder)) < 0)
    {
      g_free (self->folder);
      self->folder = g_strdup (g_get_tmp_dir ());
      self->fd = create_unlinked (self->folder);
    }
  if (self->fd < 0)
    g_set_error (error, SL_ERROR, SL_ERROR_WRITE,
                 _ ("No temporary file can be made in %s: %s. Set TMPDIR to a folder that can be written."),
                 self->folder, g_strerror (errno));
  else
    self->reader = sl_source_new_for_file (self->fd, 0);
  return self->fd >= 0;
}

SlBlockFile *
sl_block_file_new (const char *folder)
{
  SlBlockFile *self = g_atomic_rc_box_new0 (SlBlockFile);

  g_mutex_init (&self->lock);
  self->folder = g_strdup (folder);
  return self;
}

SlBlockFile *
sl_block_file_new_for_reading (int fd, guint64 size, const char *folder)
{
  SlBlockFile *self = sl_block_file_new (folder);

  self->fd = fd;
  self->reader = sl_source_new_for_file (fd, size);
  self->size = size;
  return self;
}

static void
block_file_clear (gpointer data)
{
  SlBlockFile *self = data;

  g_clear_pointer (&self->reader, sl_source_unref);
  g_mutex_clear (&self->lock);
  g_free (self->folder);
}

SL_DEFINE_REF_COUNTED (SlBlockFile, sl_block_file, block_file_clear)

guint64
sl_block_file_measure_room (SlBlockFile *self)
{
  struct statvfs disk;

  return fstatvfs (self->fd, &disk) == 0 ? (guint64) disk.f_bavail * disk.f_frsize : 0;
}

int
sl_block_file_get_descriptor (SlBlockFile *self)
{
  return self->fd;
}

SlSource *
sl_block_file_get_bytes (SlBlockFile *self, guint64 *size)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  *size = self->size;
  return self->reader;
}

static gboolean
fail_to_write (SlBlockFile *self, const char *cause, GError **error)
{
  return SL_FAIL (error, SL_ERROR_WRITE, _ ("The temporary file in %s cannot be written: %s. Make room there."),
                  self->folder, cause);
}

static gboolean
reserve (SlBlockFile *self, gsize size, guint64 *offset, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->reader == NULL && !create (self, error))
    return FALSE;
  if ((self->size + size) / (LEAST_ROOM / 4) != self->size / (LEAST_ROOM / 4) && !has_room (self->folder))
    return fail_to_write (self, _ ("Its disk has less than 16 MiB left, which is the limit"), error);
  *offset = self->size;
  self->size += size;
  return TRUE;
}

gboolean
sl_block_file_append_plain (SlBlockFile *self, const void *bytes, gsize size, SlBlock *block, GError **error)
{
  guint64 offset = 0;

  if (!reserve (self, size, &offset, error))
    return FALSE;
  if (size > G_MAXUINT32)
    return fail_to_write (self, g_strerror (EFBIG), error);
  for (gsize done = 0; done < size;)
    {
      gssize wrote = pwrite (self->fd, (const char *) bytes + done, size - done, (off_t) (offset + done));
      if (wrote < 0 && errno != EINTR)
        return fail_to_write (self, g_strerror (errno), error);
      done += (gsize) MAX (wrote, 0);
    }
  *block = (SlBlock){ offset, (guint32) size, (guint32) size, (guint32) XXH3_64bits (bytes, size) };
  return TRUE;
}

static gboolean
append_packed (SlBlockFile *self, const void *bytes, gsize size, int level, SlBlock *block, GError **error)
{
  if (size == 0 || size > G_MAXUINT32)
    return sl_block_file_append_plain (self, bytes, size, block, error);
  if (g_private_get (&compressor) == NULL)
    g_private_set (&compressor, ZSTD_createCCtx ());

  g_autofree char *frame = g_malloc (size);
  gsize stored = ZSTD_compressCCtx (g_private_get (&compressor), frame, size - 1, bytes, size, level);
  gboolean is_written = ZSTD_isError (stored) ? sl_block_file_append_plain (self, bytes, size, block, error)
                                              : sl_block_file_append_plain (self, frame, stored, block, error);

  block->size = (guint32) size;
  return is_written;
}

gboolean
sl_block_file_append (SlBlockFile *self, const void *bytes, gsize size, SlBlock *block, GError **error)
{
  return append_packed (self, bytes, size, 1, block, error);
}

gboolean
sl_block_file_append_numbers (SlBlockFile *self, const void *bytes, gsize size, SlBlock *block, GError **error)
{
  return append_packed (self, bytes, size, -1, block, error);
}

static GBytes *
fail_to_read (SlBlockFile *self, GError **error)
{
  return SL_FAIL_NULL (error, SL_ERROR_READ, _ ("The trace's index in %s is damaged. Open the trace again."),
                       self->folder);
}

GBytes *
sl_block_file_read (SlBlockFile *self, const SlBlock *block, GError **error)
{
  g_autofree char *frame = g_malloc (block->stored_size);

  if (!sl_source_read_exactly (self->reader, block->offset, frame, block->stored_size, NULL)
      || (guint32) XXH3_64bits (frame, block->stored_size) != block->checksum)
    return fail_to_read (self, error);
  if (block->stored_size == block->size)
    return g_bytes_new_take (g_steal_pointer (&frame), block->size);

  if (g_private_get (&decompressor) == NULL)
    g_private_set (&decompressor, ZSTD_createDCtx ());

  g_autofree char *bytes = g_malloc (block->size);

  if (ZSTD_decompressDCtx (g_private_get (&decompressor), bytes, block->size, frame, block->stored_size) != block->size)
    return fail_to_read (self, error);
  return g_bytes_new_take (g_steal_pointer (&bytes), block->size);
}
