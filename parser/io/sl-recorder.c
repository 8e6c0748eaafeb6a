#include "io/sl-recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <sys/statvfs.h>

#include "io/sl-address.h"
#include "io/sl-growing-file.h"
#include "io/sl-http.h"

#define PIECE_SIZE ((gsize) 256 * 1024)

struct _SlRecorder
{
  SlAddress address;
  SlRecorderLimits limits;
  char *path;
  GOutputStream *out;
  SlSource *source;
  GCancellable *stop;
  GThread *thread;
  guint64 size;

  /* These are atomic. */
  gboolean is_running;
  char *remark;
};

/* The runtime puts samples into a trace only while its profiler runs. The profile itself is not needed. */
static gpointer
profile (gpointer data)
{
  SlRecorder *self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GInputStream) body = sl_http_get (self->address.profile_uri, 0, self->stop, &error);

  if (body == NULL && !g_cancellable_is_cancelled (self->stop))
    g_atomic_pointer_set (
        &self->remark,
        g_strdup_printf (_ ("The trace may have no CPU samples, because the CPU profile could not be started. %s"),
                         error->message));
  return NULL;
}

static gboolean
check_room (SlRecorder *self, GError **error)
{
  struct statvfs disk;

  if (statvfs (self->path, &disk) != 0
      || (guint64) disk.f_bavail * disk.f_frsize >= self->limits.least_room + PIECE_SIZE)
    return TRUE;

  g_autofree char *room = g_format_size (self->limits.least_room);

  return SL_FAIL (error, SL_ERROR_WRITE, _ ("The recording was stopped, because its disk has only %s left."), room);
}

static gboolean
download (SlRecorder *self, GError **error)
{
  g_autoptr (GInputStream) body =
      check_room (self, error)
          ? sl_http_get (self->address.uri, self->address.seconds + self->limits.patience, self->stop, error)
          : NULL;
  g_autofree char *piece = g_malloc (PIECE_SIZE);
  gssize size = -1;

  while (body != NULL && (size = g_input_stream_read (body, piece, PIECE_SIZE, self->stop, error)) > 0
         && g_output_stream_write_all (self->out, piece, (gsize) size, NULL, NULL, error))
    {
      self->size += (gsize) size;
      if (!check_room (self, error))
        break;
    }
  /* Closing the body would otherwise wait for the rest of it. */
  g_cancellable_cancel (self->stop);
  if (body != NULL)
    g_input_stream_close (body, self->stop, NULL);
  return size == 0;
}

static char *
explain (const SlRecorder *self, const GError *error)
{
  const char *kept = self->size > 0 ? _ (" What had arrived is kept.") : "";

  if (error->domain == SL_ERROR)
    return g_strconcat (error->message, kept, NULL);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return self->size > 0 ? NULL : g_strdup (_ ("The recording was stopped before anything had arrived."));
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
    return g_strdup_printf (_ ("The server stalled: it sent nothing for %u s.%s"),
                            self->address.seconds + self->limits.patience, kept);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED))
    return g_strdup (
        _ ("The connection was refused. Check that the program is running, and serves net/http/pprof on this port."));
  return g_strdup_printf (self->size > 0 ? _ ("The recording broke off halfway (%s).%s")
                                         : _ ("The server could not be reached (%s).%s"),
                          error->message, kept);
}

static gpointer
record (gpointer data)
{
  SlRecorder *self = data;
  GThread *profiler = self->address.profile_uri != NULL ? g_thread_new ("profile", profile, self) : NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *damage = download (self, &error) ? NULL : explain (self, error);

  g_clear_pointer (&profiler, g_thread_join);
  g_output_stream_close (self->out, NULL, NULL);
  if (self->size == 0)
    g_unlink (self->path);
  g_atomic_int_set (&self->is_running, FALSE);
  sl_growing_file_finish (self->source,
                          damage != NULL || self->size > 0 ? damage : _ ("The server sent an empty answer."));
  return NULL;
}

/* Only its owner can read it, since a trace may hold anything. */
static gboolean
create_file (SlRecorder *self, GError **error)
{
  g_autofree char *folder = g_build_filename (g_get_user_data_dir (), "spanlight", "recordings", NULL);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *time = g_date_time_format (now, "%F-%H%M%S");
  g_autofree char *host = g_strcanon (g_strndup (g_uri_get_host (self->address.uri), 100),
                                      G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-", '_');
  int out = -1, in;

  g_mkdir_with_parents (folder, 0700);
  for (guint n = 1; out < 0 && (n == 1 || errno == EEXIST); n++)
    {
      g_autofree char *number = n > 1 ? g_strdup_printf ("-%u", n) : g_strdup ("");

      g_free (self->path);
      self->path = g_strdup_printf ("%s/%s-%s%s.%s", folder, host, time, number,
                                    self->address.profile_uri != NULL ? "trace" : "pprof");
      out = open (self->path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
    }
  self->out = out >= 0 ? g_unix_output_stream_new (out, TRUE) : NULL;
  if (out < 0 || (in = open (self->path, O_RDONLY | O_CLOEXEC)) < 0)
    return SL_FAIL (error, SL_ERROR_WRITE, _ ("The recording cannot be kept in %s: %s."), folder, g_strerror (errno));
  self->source = sl_growing_file_new (in);
  /* The HTTP library takes a connection that closes between two chunks for the end. */
  self->source->cause_of_cut =
      _ ("The recording broke off halfway, because the server closed the connection. What had arrived is kept.");
  return TRUE;
}

SlRecorder *
sl_recorder_start (const char *address, SlRecorderLimits limits, GError **error)
{
  g_autoptr (SlRecorder) self = g_new (SlRecorder, 1);

  *self = (SlRecorder){ .limits = limits, .stop = g_cancellable_new (), .is_running = TRUE };
  if (!sl_address_parse (&self->address, address, error) || !create_file (self, error))
    return NULL;
  self->thread = g_thread_new ("record", record, self);
  return g_steal_pointer (&self);
}

void
sl_recorder_stop (SlRecorder *self)
{
  g_cancellable_cancel (self->stop);
}

void
sl_recorder_free (SlRecorder *self)
{
  sl_recorder_stop (self);
  g_clear_pointer (&self->thread, g_thread_join);
  g_clear_pointer (&self->source, sl_source_unref);
  g_clear_object (&self->out);
  g_object_unref (self->stop);
  sl_address_clear (&self->address);
  g_free (self->remark);
  g_free (self->path);
  g_free (self);
}

gboolean
sl_recorder_is_running (SlRecorder *self)
{
  return g_atomic_int_get (&self->is_running);
}

SlSource *
sl_recorder_get_source (SlRecorder *self)
{
  return self->source;
}

const char *
sl_recorder_get_path (SlRecorder *self)
{
  return self->path;
}

const char *
sl_recorder_get_remark (SlRecorder *self)
{
  return g_atomic_pointer_get (&self->remark);
}
