#include "io/sl-output.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <unistd.h>

struct _SlOutput
{
  char *path;
  char *draft; /* its name meanwhile, or NULL */
  gboolean is_disposable;
  int fd;
  GOutputStream *stream;
};

static gboolean
fail (const char *path, const char *reason, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  return SL_FAIL (error, SL_ERROR_WRITE, _ ("“%s” cannot be written: %s."), name, reason);
}

int
sl_open_nameless (const char *folder, int mode)
{
#ifdef O_TMPFILE
  if (g_file_test ("/proc/self/fd", G_FILE_TEST_IS_DIR))
    return open (folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
#endif
  return -1;
}

static char *
dup_draft_name (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);

  return g_strdup_printf ("%s/" SL_OUTPUT_DRAFT_PREFIX "%08x%08x", folder, g_random_int (), g_random_int ());
}

/* Where the group cannot be kept, its rights must not pass to another. */
static void
keep_permissions (const char *path, int fd)
{
  struct stat old;

  if (stat (path, &old) != 0)
    return;

  gboolean keeps_group = fchown (fd, old.st_uid, old.st_gid) == 0 || fchown (fd, (uid_t) -1, old.st_gid) == 0;

  fchmod (fd, old.st_mode & (keeps_group ? 0777 : 0707));
}

/* Takes @fd. */
static SlOutput *
output_new_for_file (const char *path, int fd, gboolean is_disposable)
{
  g_autoptr (GOutputStream) plain = g_unix_output_stream_new (fd, TRUE);
  SlOutput *self = g_new (SlOutput, 1);

  *self = (SlOutput){ g_strdup (path), NULL, is_disposable, fd,
                      g_buffered_output_stream_new_sized (plain, (gsize) 256 * 1024) };
  return self;
}

static SlOutput *
output_new (const char *path, gboolean is_disposable, GError **error)
{
  if (g_file_test (path, G_FILE_TEST_EXISTS) && !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    {
      fail (path, _ ("It is a folder, a device or a pipe"), error);
      return NULL;
    }

  /* Writing to a link replaces what it leads to. */
  g_autofree char *target = !is_disposable && g_file_test (path, G_FILE_TEST_IS_SYMLINK) ? realpath (path, NULL) : NULL;

  path = target != NULL ? target : path;

  g_autofree char *folder = g_path_get_dirname (path);
  int mode = is_disposable || g_file_test (path, G_FILE_TEST_EXISTS) ? 0600 : 0666,
      fd = sl_open_nameless (folder, mode);
  g_autofree char *draft = fd < 0 ? dup_draft_name (path) : NULL;

  if (fd < 0 && (fd = open (draft, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode)) < 0)
    {
      fail (path, g_strerror (errno), error);
      return NULL;
    }

  if (!is_disposable)
    keep_permissions (path, fd);

  SlOutput *self = output_new_for_file (path, fd, is_disposable);

  self->draft = g_steal_pointer (&draft);
  return self;
}

SlOutput *
sl_output_new (const char *path, GError **error)
{
  return output_new (path, FALSE, error);
}

SlOutput *
sl_output_new_disposable (const char *path, GError **error)
{
  return output_new (path, TRUE, error);
}

void
sl_output_free (SlOutput *self)
{
  g_object_unref (self->stream);
  if (self->draft != NULL)
    g_unlink (self->draft);
  g_free (self->draft);
  g_free (self->path);
  g_free (self);
}

GOutputStream *
sl_output_get_stream (SlOutput *self)
{
  return self->stream;
}

gboolean
sl_output_save_text (const char *path, const char *text, GError **error)
{
  g_autoptr (SlOutput) self = sl_output_new (path, error);

  return self != NULL && sl_output_write (self, text, error) && sl_output_commit (self, error);
}

void
sl_output_explain (SlOutput *self, GError **error)
{
  if (error == NULL || (*error)->domain != G_IO_ERROR || (*error)->code == G_IO_ERROR_CANCELLED)
    return;

  g_autoptr (GError) cause = g_steal_pointer (error);

  fail (self->path, cause->message, error);
}

gboolean
sl_output_write (SlOutput *self, const char *text, GError **error)
{
  if (g_output_stream_write_all (self->stream, text, strlen (text), NULL, NULL, error))
    return TRUE;
  sl_output_explain (self, error);
  return FALSE;
}

static gboolean
flush (SlOutput *self, GError **error)
{
  if (g_output_stream_flush (self->stream, NULL, error))
    return TRUE;
  sl_output_explain (self, error);
  return FALSE;
}

gboolean
sl_output_rewind (SlOutput *self, GError **error)
{
  return flush (self, error)
         && ((ftruncate (self->fd, 0) == 0 && lseek (self->fd, 0, SEEK_SET) == 0)
             || fail (self->path, g_strerror (errno), error));
}

/* A link cannot replace a file, so it is a draft for an instant. */
static gboolean
give_name (SlOutput *self)
{
  g_autofree char *own = g_strdup_printf ("/proc/self/fd/%d", self->fd);

  self->draft = dup_draft_name (self->path);
  return linkat (AT_FDCWD, own, AT_FDCWD, self->draft, AT_SYMLINK_FOLLOW) == 0;
}

SlOutput *
sl_output_new_continuing (const char *path, int fd)
{
  struct stat status;

  if (fstat (fd, &status) != 0 || status.st_nlink > 0 || (fd = fcntl (fd, F_DUPFD_CLOEXEC, 0)) < 0)
    return NULL;

  g_autoptr (SlOutput) self = output_new_for_file (path, fd, TRUE);

  return lseek (fd, 0, SEEK_END) >= 0 && give_name (self) ? g_steal_pointer (&self) : NULL;
}

gboolean
sl_output_commit (SlOutput *self, GError **error)
{
  if (!flush (self, error))
    return FALSE;
  if ((!self->is_disposable && g_fsync (self->fd) != 0) || (self->draft == NULL && !give_name (self))
      || g_rename (self->draft, self->path) != 0)
    return fail (self->path, g_strerror (errno), error);
  g_clear_pointer (&self->draft, g_free);
  return TRUE;
}
