/* A file that may be written while it is open. One that grows is a log, and stays good. One that is written anew, as
 * each run of a tracer does, would have its bytes read by another trace's tables. */

#include <sys/stat.h>
#include <xxhash.h>

#include "io/sl-source.h"

#define END_SIZE 4096

typedef struct
{
  SlSource parent;
  SlSource *file;
  int fd;
  guint64 size; /* when it was opened */
  guint64 ends; /* the sum of its first and last bytes then */

  gint last_tick; /* of the last read, in tenths of a millisecond */
  GMutex lock;
  struct stat seen; /* when they were last found the same */
} Watched;

static gboolean
sum_ends (Watched *self, guint64 *sum, GError **error)
{
  guint8 bytes[2 * END_SIZE];
  gsize size = (gsize) MIN (self->size, END_SIZE);

  if (!sl_source_read_exactly (self->file, 0, bytes, size, error)
      || !sl_source_read_exactly (self->file, self->size - size, bytes + size, size, error))
    return FALSE;
  *sum = XXH3_64bits (bytes, 2 * size);
  return TRUE;
}

static gboolean
check (Watched *self, GError **error)
{
  struct stat now;
  guint64 ends;

  if (fstat (self->fd, &now) != 0)
    return TRUE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (now.st_size == self->seen.st_size && memcmp (&now.st_mtim, &self->seen.st_mtim, sizeof now.st_mtim) == 0)
    return TRUE;
  if (!sum_ends (self, &ends, error))
    return FALSE;
  if (ends == self->ends)
    self->seen = now;
  else
    sl_source_set_changed_error (error);
  return ends == self->ends;
}

/* Headers and names come by the thousand, and a look at the file would cost as much as each. */
static gboolean
is_routine (Watched *self, gsize size)
{
  gint now = (gint) (g_get_monotonic_time () / 100 % G_MAXINT);

  return g_atomic_int_exchange (&self->last_tick, now) == now && size < END_SIZE;
}

static gssize
watched_read (SlSource *source, guint64 offset, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  gssize got = sl_source_read (((Watched *) source)->file, offset, buffer, size, cancellable, error);

  return got >= 0 && (is_routine ((Watched *) source, size) || check ((Watched *) source, error)) ? got : -1;
}

static double
watched_fraction (SlSource *source, guint64 offset)
{
  return sl_source_get_fraction (((Watched *) source)->file, offset);
}

static gboolean
watched_is_being_written (SlSource *source)
{
  const Watched *self = (Watched *) source;
  struct stat now;

  return (fstat (self->fd, &now) == 0 && (guint64) now.st_size > self->size)
         || sl_file_find_writer (self->fd) == SL_WRITER_PRESENT;
}

static void
watched_clear (SlSource *source)
{
  sl_source_unref (((Watched *) source)->file);
  g_mutex_clear (&((Watched *) source)->lock);
}

SlSource *
sl_source_new_watching (int fd, const struct stat *status)
{
  static const SlSourceClass class = { watched_read, watched_fraction,        NULL, watched_clear,
                                       NULL,         watched_is_being_written };
  Watched *self = (Watched *) sl_source_new (&class, sizeof (Watched));

  self->fd = fd;
  self->size = (guint64) status->st_size;
  self->file = sl_source_new_for_file (fd, self->size);
  self->seen = *status;
  g_mutex_init (&self->lock);

  /* The files of /sys are shorter than they say. Nothing marks a change in them, so the sum is never looked at. */
  sum_ends (self, &self->ends, NULL);
  return &self->parent;
}
