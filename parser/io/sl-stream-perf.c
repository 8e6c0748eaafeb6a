/* perf.data holds addresses, which only the user's own perf can name from this machine's programs. */

#include <glib/gi18n-lib.h>

#include "io/sl-stream.h"

typedef struct
{
  SlStream parent;
  GSubprocess *perf;
  gboolean has_printed; /* more than its header, whose lines are comments */
} Perf;

static gssize
perf_read (SlStream *stream, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  Perf *self = (Perf *) stream;
  gssize got = g_input_stream_read (g_subprocess_get_stdout_pipe (self->perf), buffer, size, cancellable, error);

  for (gssize i = 1; i < got && !self->has_printed; i++)
    self->has_printed = ((const char *) buffer)[i - 1] == '\n' && ((const char *) buffer)[i] != '#';
  if (got != 0 || !g_subprocess_wait (self->perf, cancellable, error))
    return got != 0 ? got : -1;
  if (!self->has_printed)
    {
      g_set_error (error, SL_ERROR, SL_ERROR_READ,
                   _ ("perf printed no samples of this recording. To see why, run: perf script -i FILE"));
      return -1;
    }
  if (!g_subprocess_get_successful (self->perf) && stream->damage == NULL)
    stream->damage =
        g_strdup (_ ("perf failed before the end of the recording. To see why, run: perf script -i FILE."));
  return 0;
}

static void
perf_free (SlStream *stream)
{
  g_subprocess_force_exit (((Perf *) stream)->perf);
  g_object_unref (((Perf *) stream)->perf);
  g_free (stream);
}

SlStream *
sl_stream_new_for_perf (const char *path, GError **error)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  GSubprocess *perf =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL, "perf", "script",
                        "--header", "--ns", "--show-lost-events", "-F", "+pid", "-i", absolute, NULL);

  if (perf == NULL)
    return SL_FAIL_NULL (error, SL_ERROR_READ,
                         _ ("This is a recording of Linux perf, and the program perf is not installed. Install it, or "
                            "convert the file where it was recorded: perf script -i FILE >samples.txt"));
  return g_memdup2 (&(Perf){ { perf_read, perf_free, -1 }, perf }, sizeof (Perf));
}
