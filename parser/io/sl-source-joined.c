/* Sources for a trace of many files. */

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>

#include "io/sl-source.h"

typedef struct
{
  SlSource parent;
  char *path;
  struct stat status;
} Reopened;

static gssize
reopened_read (SlSource *source, guint64 offset, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  const Reopened *self = (const Reopened *) source;
  int fd = open (self->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat now;

  if (fd < 0)
    {
      g_set_error (error, SL_ERROR, SL_ERROR_READ, _ ("The file cannot be read: %s."), g_strerror (errno));
      return -1;
    }

  g_autoptr (SlSource) file = sl_source_new_for_file (fd, (guint64) self->status.st_size);

  if (fstat (fd, &now) == 0 && now.st_size == self->status.st_size
      && memcmp (&now.st_mtim, &self->status.st_mtim, sizeof now.st_mtim) == 0)
    return sl_source_read (file, offset, buffer, size, cancellable, error);
  sl_source_set_changed_error (error);
  return -1;
}

static double
unknown_fraction (SlSource *source, guint64 offset)
{
  return -1;
}

static void
reopened_clear (SlSource *source)
{
  g_free (((Reopened *) source)->path);
}

SlSource *
sl_source_new_reopening (const char *path, const struct stat *status)
{
  static const SlSourceClass class = { reopened_read, unknown_fraction, NULL, reopened_clear };
  Reopened *self = (Reopened *) sl_source_new (&class, sizeof (Reopened));

  self->path = g_canonicalize_filename (path, NULL);
  self->status = *status;
  return &self->parent;
}

typedef struct
{
  SlSource parent;
  GPtrArray *parts;
  guint64 *starts; /* of each part, and of the tail */
  GBytes *tail;
} Joined;

/* It stops at the end of a part, which is no harm to a reader that knows where its records lie. */
static gssize
joined_read (SlSource *source, guint64 offset, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  const Joined *self = (const Joined *) source;
  guint part = 0;

  for (guint end = self->parts->len + 1; end - part > 1;)
    *(self->starts[(part + end) / 2] <= offset ? &part : &end) = (part + end) / 2;
  if (part < self->parts->len)
    return sl_source_read (self->parts->pdata[part], offset - self->starts[part], buffer,
                           MIN (size, self->starts[part + 1] - offset), cancellable, error);

  gsize tail_size, from = offset - self->starts[part];
  const char *tail = g_bytes_get_data (self->tail, &tail_size);

  size = from < tail_size ? MIN (size, tail_size - from) : 0;
  if (size > 0)
    memcpy (buffer, tail + from, size);
  return (gssize) size;
}

static void
joined_clear (SlSource *source)
{
  g_ptr_array_unref (((Joined *) source)->parts);
  g_free (((Joined *) source)->starts);
  g_bytes_unref (((Joined *) source)->tail);
}

SlSource *
sl_source_new_joined (SlSource *const *sources, const guint64 *sizes, guint n_sources, GBytes *tail)
{
  static const SlSourceClass class = { joined_read, unknown_fraction, NULL, joined_clear };
  Joined *self = (Joined *) sl_source_new (&class, sizeof (Joined));

  self->parts = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_source_unref);
  self->starts = g_new0 (guint64, n_sources + 1);
  self->tail = g_bytes_ref (tail);
  for (guint i = 0; i < n_sources; i++)
    {
      g_ptr_array_add (self->parts, sl_source_ref (sources[i]));
      self->starts[i + 1] = self->starts[i] + sizes[i];
    }
  return &self->parent;
}
