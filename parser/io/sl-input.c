#include "io/sl-input.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/sl-spool.h"

static const char *
remedy_for (int code)
{
  switch (code)
    {
    case ENOENT:
    case ENOTDIR:
      return _ ("Check its name and folder.");
    case EACCES:
      return _ ("Ask its owner for permission to read it.");
    case EISDIR:
      return _ ("Choose a trace inside it.");
    default:
      return _ ("Check the file and try again.");
    }
}

static SlSource *
open_plain (const char *path, const char *spool_folder, GError **error)
{
  int fd = g_str_equal (path, "-") ? fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open (path, O_RDONLY | O_CLOEXEC);
  struct stat status;

  if (fd >= 0 && fstat (fd, &status) == 0)
    {
      if (S_ISREG (status.st_mode))
        return sl_source_new_for_file (fd, (guint64) status.st_size);
      if (!S_ISDIR (status.st_mode))
        return sl_spool_new (sl_stream_new_for_pipe (fd), spool_folder, error);
      errno = EISDIR;
    }

  int code = errno;
  if (fd >= 0)
    close (fd);
  g_set_error (error, SL_ERROR, SL_ERROR_READ, _ ("The file cannot be read: %s. %s"), g_strerror (code),
               remedy_for (code));
  return NULL;
}

/* A frame, or one of the 16 skippable frames that parallel compressors put first. */
static gboolean
is_zstd (const guint8 *head)
{
  return memcmp (head, "\x28\xb5\x2f\xfd", 4) == 0
         || ((head[0] & 0xf0) == 0x50 && memcmp (head + 1, "\x2a\x4d\x18", 3) == 0);
}

SlSource *
sl_input_unpack (SlSource *source, const char *spool_folder, GCancellable *cancellable, GError **error)
{
  guint8 head[4] = { 0 };
  SlStream *stream;

  if (sl_source_read (source, 0, head, sizeof head, cancellable, error) < 0)
    {
      sl_source_free (source);
      return NULL;
    }

  if (memcmp (head, "\x1f\x8b", 2) == 0)
    stream = sl_stream_new_for_gzip (source);
  else if (is_zstd (head))
    stream = sl_stream_new_for_zstd (source);
  else if (memcmp (head, "PK\3\4", 4) == 0 || memcmp (head, "PK\5\6", 4) == 0)
    stream = sl_stream_new_for_zip (source, cancellable, error);
  else
    return source;
  return stream != NULL ? sl_spool_new (stream, spool_folder, error) : NULL;
}

SlSource *
sl_input_open (const char *path, const char *spool_folder, GCancellable *cancellable, GError **error)
{
  SlSource *source = open_plain (path, spool_folder, error);
  return source != NULL ? sl_input_unpack (source, spool_folder, cancellable, error) : NULL;
}
