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
  char *draft; /* NULL once there is none */
  int fd;
  GOutputStream *stream;
};

static gboolean
fail (const char *path, const char *reason, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  g_set_error (error, SL_ERROR, SL_ERROR_WRITE, _ ("“%s” cannot be written: %s."), name, reason);
  return FALSE;
}

SlOutput *
sl_output_new (const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *draft = g_build_filename (folder, ".spanlight-XXXXXX", NULL);
  gboolean is_special = g_file_test (path, G_FILE_TEST_EXISTS) && !g_file_test (path, G_FILE_TEST_IS_REGULAR);
  int fd = is_special ? -1 : g_mkstemp_full (draft, O_WRONLY | O_CLOEXEC, 0666);

  if (fd < 0)
    {
      fail (path, is_special ? _ ("It is a folder, a device or a pipe") : g_strerror (errno), error);
      return NULL;
    }

  g_autoptr (GOutputStream) plain = g_unix_output_stream_new (fd, TRUE);
  SlOutput *self = g_new (SlOutput, 1);

  *self = (SlOutput){ g_strdup (path), g_steal_pointer (&draft), fd,
                      g_buffered_output_stream_new_sized (plain, (gsize) 256 * 1024) };
  return self;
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

gboolean
sl_output_commit (SlOutput *self, GError **error)
{
  if (!flush (self, error))
    return FALSE;
  if (g_fsync (self->fd) != 0 || g_rename (self->draft, self->path) != 0)
    return fail (self->path, g_strerror (errno), error);
  g_clear_pointer (&self->draft, g_free);
  return TRUE;
}
