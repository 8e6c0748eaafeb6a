#include "io/sl-growing-file.h"

#include <glib/gi18n-lib.h>

#define POLL_INTERVAL (20 * G_TIME_SPAN_MILLISECOND)
/* A writer may open the file anew for each piece. */
#define LONGEST_PAUSE (2 * G_TIME_SPAN_SECOND)
/* The same where it cannot be told whether one has it open. Go flushes every second. */
#define LONGEST_BLIND_PAUSE (10 * G_TIME_SPAN_SECOND)
#define TAIL_SIZE 64

typedef struct
{
  SlSource parent;
  SlSource *file;
  int fd;
  char *path; /* NULL if this process writes it */

  GMutex lock;
  guint64 size;
  guint8 tail[TAIL_SIZE]; /* its last bytes, by which one that was written anew is told from one that has grown */
  gint64 last_growth;
  gint64 next_search; /* for a writer */
  gboolean is_finished;
  gboolean is_rewritten;
  char *damage;
} Growing;

static gboolean
read_tail (Growing *self, guint8 *tail)
{
  gsize size = (gsize) MIN (self->size, TAIL_SIZE);

  return sl_source_read_exactly (self->file, self->size - size, tail, size, NULL);
}

static gboolean
has_writer_left (Growing *self, gint64 now)
{
  if (self->path == NULL || self->size == 0 || now < MAX (self->last_growth + LONGEST_PAUSE, self->next_search))
    return FALSE;
  self->next_search = now + G_TIME_SPAN_SECOND / 2;

  SlWriter writer = sl_file_find_writer (self->fd);

  return writer == SL_WRITER_ABSENT || (writer == SL_WRITER_UNKNOWN && now - self->last_growth >= LONGEST_BLIND_PAUSE);
}

static gboolean
is_rotated (const Growing *self, const struct stat *status)
{
  struct stat named;

  return stat (self->path, &named) != 0 || named.st_dev != status->st_dev || named.st_ino != status->st_ino;
}

/* With the lock held. */
static void
look (Growing *self)
{
  gint64 now = g_get_monotonic_time ();
  guint8 tail[TAIL_SIZE] = { 0 };
  struct stat status;

  if (self->is_rewritten || fstat (self->fd, &status) != 0)
    return;
  self->is_rewritten = !read_tail (self, tail) || memcmp (tail, self->tail, TAIL_SIZE) != 0;
  if (self->is_finished)
    return;
  if ((guint64) status.st_size > self->size)
    {
      self->size = (guint64) status.st_size;
      self->last_growth = now;
      read_tail (self, self->tail);
    }
  else if ((self->is_finished = has_writer_left (self, now)) && is_rotated (self, &status))
    self->damage =
        g_strdup (_ ("The file was moved or replaced while it was followed, as happens when logs are rotated. "
                     "Only the old file is shown. Reload to open the new one."));
}

static gint64
growing_await (SlSource *source, guint64 size, GCancellable *cancellable, GError **error)
{
  Growing *self = (Growing *) source;

  for (;; g_usleep (POLL_INTERVAL))
    {
      g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

      look (self);
      if (self->is_rewritten)
        g_set_error (error, SL_ERROR, SL_ERROR_READ,
                     _ ("The file was truncated or written anew while it was followed. Reload to open it again."));
      else if (self->size == 0 && self->damage != NULL)
        g_set_error_literal (error, SL_ERROR, SL_ERROR_READ, self->damage);
      else if (self->size >= size || self->is_finished)
        return (gint64) self->size;
      else if (!g_cancellable_set_error_if_cancelled (cancellable, error))
        continue;
      return -1;
    }
}

static gssize
growing_read (SlSource *source, guint64 offset, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  gint64 n_arrived = growing_await (source, offset + size, cancellable, error);

  return n_arrived < 0 ? -1
                       : sl_source_read (((Growing *) source)->file, offset, buffer,
                                         MIN (size, MAX ((guint64) n_arrived, offset) - offset), cancellable, error);
}

static double
growing_fraction (SlSource *source, guint64 offset)
{
  Growing *self = (Growing *) source;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->is_finished ? MIN ((double) offset / (double) MAX (self->size, 1), 1) : -1;
}

static const char *
growing_damage (SlSource *source)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&((Growing *) source)->lock);

  return ((Growing *) source)->damage;
}

static void
growing_clear (SlSource *source)
{
  Growing *self = (Growing *) source;

  sl_source_unref (self->file);
  g_mutex_clear (&self->lock);
  g_free (self->path);
  g_free (self->damage);
}

SlSource *
sl_growing_file_new (int fd)
{
  static const SlSourceClass class = { growing_read, growing_fraction, growing_damage, growing_clear, growing_await };
  Growing *self = (Growing *) sl_source_new (&class, sizeof (Growing));

  self->parent.is_live = TRUE;
  self->file = sl_source_new_for_file (fd, 0);
  self->fd = fd;
  g_mutex_init (&self->lock);
  return &self->parent;
}

SlSource *
sl_growing_file_new_following (int fd, const char *path)
{
  SlSource *source = sl_growing_file_new (fd);

  ((Growing *) source)->path = g_canonicalize_filename (path, NULL);
  return source;
}

void
sl_growing_file_finish (SlSource *source, const char *damage)
{
  Growing *self = (Growing *) source;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  look (self);
  self->is_finished = TRUE;
  self->damage = g_strdup (damage);
}
