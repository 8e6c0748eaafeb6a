#include "io/sl-source.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <unistd.h>

SlSource *
sl_source_new (const SlSourceClass *class, gsize size)
{
  SlSource *self = g_atomic_rc_box_alloc0 (size);
  self->class = class;
  return self;
}

SlSource *
sl_source_ref (SlSource *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
sl_source_unref (SlSource *self)
{
  g_atomic_rc_box_release_full (self, (GDestroyNotify) self->class->clear);
}

gssize
sl_source_read (SlSource *self, guint64 offset, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return -1;
  return size == 0 ? 0 : self->class->read (self, offset, buffer, size, cancellable, error);
}

gssize
sl_source_read_some (SlSource *self, guint64 offset, void *buffer, gsize least, gsize size, GCancellable *cancellable,
                     GError **error)
{
  gint64 n_arrived =
      self->class->await != NULL ? self->class->await (self, offset + least, cancellable, error) : G_MAXINT64;

  if (n_arrived < 0)
    return -1;
  return sl_source_read (self, offset, buffer, MIN (size, MAX ((guint64) n_arrived, offset) - offset), cancellable,
                         error);
}

void
sl_source_set_changed_error (GError **error)
{
  g_set_error (error, SL_ERROR, SL_ERROR_READ,
               _ ("The file has shrunk or changed since it was opened. Open it again."));
}

gboolean
sl_source_read_exactly (SlSource *self, guint64 offset, void *buffer, gsize size, GError **error)
{
  gssize got = sl_source_read (self, offset, buffer, size, NULL, error);
  if (got >= 0 && (gsize) got < size)
    sl_source_set_changed_error (error);
  return got >= 0 && (gsize) got == size;
}

double
sl_source_get_fraction (SlSource *self, guint64 offset)
{
  return self->class->fraction (self, offset);
}

const char *
sl_source_get_damage (SlSource *self)
{
  return self->class->damage != NULL ? self->class->damage (self) : NULL;
}

gboolean
sl_source_is_being_written (SlSource *self)
{
  return self->class->is_being_written != NULL && self->class->is_being_written (self);
}

/* Linux refuses a lease while there is a writer. One that came during the lease would raise a signal, so that is made
 * one which does nothing. */
SlWriter
sl_file_find_writer (int fd)
{
#ifdef F_SETLEASE
  if (fcntl (fd, F_SETSIG, SIGURG) != 0 || fcntl (fd, F_SETLEASE, F_RDLCK) != 0)
    return errno == EAGAIN ? SL_WRITER_PRESENT : SL_WRITER_UNKNOWN;
  fcntl (fd, F_SETLEASE, F_UNLCK);
  return SL_WRITER_ABSENT;
#else
  return SL_WRITER_UNKNOWN;
#endif
}

/* A file of known size. */
typedef struct
{
  SlSource parent;
  guint64 size;
  int fd;

} Plain;

static gssize
read_file (SlSource *source, guint64 offset, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  Plain *self = (Plain *) source;
  gsize done = 0;

  while (done < size)
    {
      gssize got = pread (self->fd, (char *) buffer + done, size - done, (off_t) (offset + done));
      if (got == 0)
        break;
      if (got > 0)
        done += (gsize) got;
      else if (errno != EINTR)
        {
          g_set_error (error, SL_ERROR, SL_ERROR_READ,
                       _ ("Reading failed at byte %llu: %s. Check the disk that holds the file."),
                       (unsigned long long) offset + done, g_strerror (errno));
          return -1;
        }
    }
  return (gssize) done;
}

static double
plain_fraction (SlSource *source, guint64 offset)
{
  Plain *self = (Plain *) source;
  return offset >= self->size ? 1 : (double) offset / (double) self->size;
}

static void
plain_clear (SlSource *source)
{
  close (((Plain *) source)->fd);
}

SlSource *
sl_source_new_for_file (int fd, guint64 size)
{
  static const SlSourceClass class = { read_file, plain_fraction, NULL, plain_clear };
  Plain *self = (Plain *) sl_source_new (&class, sizeof (Plain));

  self->fd = fd;
  self->size = size;
  return &self->parent;
}

gboolean
sl_source_copy (SlSource *self, guint64 offset, guint64 size, GOutputStream *out, GCancellable *cancellable,
                GError **error)
{
  guint8 bytes[64 * 1024];

  for (guint64 done = 0; done < size; done += sizeof bytes)
    {
      gsize part = (gsize) MIN (size - done, sizeof bytes);

      if (!sl_source_read_exactly (self, offset + done, bytes, part, error)
          || !g_output_stream_write_all (out, bytes, part, NULL, cancellable, error))
        return FALSE;
    }
  return TRUE;
}
