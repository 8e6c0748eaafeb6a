#include "io/sl-input.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n-lib.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/sl-ref-count.h"
#include "io/sl-address.h"
#include "io/sl-growing-file.h"
#include "io/sl-spool.h"
#include "io/sl-system-boot.h"

#define FINE_TICK (10 * G_TIME_SPAN_MILLISECOND)
#define COARSE_TICK (2 * G_TIME_SPAN_SECOND)
/* Go gzips every profile, so a gzipped tar of one has three. */
#define MOST_LAYERS 4
#define TAR_MAGIC_OFFSET 257
#define MOST_OPEN_FILES 32

struct _SlInput
{
  char *path;
  char *name;
  char *identity;
  char *address;        /* as it was given, or NULL */
  SlRecorder *recorder; /* atomic */
  gboolean is_one_of_many;
  gboolean is_followed;
  _Atomic gboolean is_open;
  GMutex lock;
  SlSource *source;
};

static char *
dup_name (const char *path)
{
  int boot;

  if (sl_is_address (path))
    return g_strndup (strstr (path, "//") + 2, strcspn (strstr (path, "//") + 2, "/"));
  if (!sl_system_boot_parse_path (path, &boot))
    return g_str_equal (path, "-") ? g_strdup (_ ("Standard input")) : g_filename_display_basename (path);
  return boot == 0
             ? g_strdup (_ ("This computer's boot"))
             : g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%d boot ago", "%d boots ago", (gulong) -boot), -boot);
}

GPtrArray *
sl_inputs_new (const char *const *paths)
{
  GPtrArray *inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_input_unref);

  gboolean are_many = g_strv_length ((char **) paths) > MOST_OPEN_FILES;

  for (; *paths != NULL; paths++)
    {
      SlInput *input = g_atomic_rc_box_new0 (SlInput);

      input->address = sl_is_address (*paths) ? g_strdup (*paths) : NULL;
      input->path = input->address != NULL ? sl_address_dup_public (*paths) : g_strdup (*paths);
      input->name = dup_name (input->path);
      input->is_followed = input->address != NULL;
      input->is_one_of_many = are_many;
      g_mutex_init (&input->lock);
      g_ptr_array_add (inputs, input);
    }
  return inputs;
}

GStrv
sl_inputs_dup_paths (const GPtrArray *inputs)
{
  GStrv paths = g_new0 (char *, inputs->len + 1);

  for (guint i = 0; i < inputs->len; i++)
    {
      const SlInput *input = inputs->pdata[i];
      SlRecorder *recorder = sl_input_get_recorder (input);

      paths[i] = g_strdup (recorder != NULL && g_file_test (sl_recorder_get_path (recorder), G_FILE_TEST_EXISTS)
                               ? sl_recorder_get_path (recorder)
                           : input->address != NULL ? input->address
                                                    : input->path);
    }
  return paths;
}

static void
input_clear (gpointer data)
{
  SlInput *self = data;

  g_clear_pointer (&self->source, sl_source_unref);
  g_mutex_clear (&self->lock);
  g_free (self->path);
  g_free (self->name);
  g_free (self->identity);
  g_free (self->address);
  g_clear_pointer (&self->recorder, sl_recorder_free);
}

SL_DEFINE_REF_COUNTED (SlInput, sl_input, input_clear)

void
sl_input_follow (SlInput *self)
{
  self->is_followed = TRUE;
}

gboolean
sl_input_is_followed (const SlInput *self)
{
  return self->is_followed;
}

gboolean
sl_input_is_open (const SlInput *self)
{
  return self->is_open;
}

SlRecorder *
sl_input_get_recorder (const SlInput *self)
{
  return g_atomic_pointer_get (&((SlInput *) self)->recorder);
}

const char *
sl_input_get_path (const SlInput *self)
{
  return self->path;
}

const char *
sl_input_get_name (const SlInput *self)
{
  return self->name;
}

gboolean
sl_input_is_folder (const SlInput *self)
{
  return !g_str_equal (self->path, "-") && g_file_test (self->path, G_FILE_TEST_IS_DIR);
}

const char *
sl_input_get_identity (const SlInput *self)
{
  return self->identity;
}

gboolean
sl_inputs_include (const GPtrArray *inputs, const char *path)
{
  struct stat in, out;

  if (stat (path, &out) != 0)
    return FALSE;
  for (guint i = 0; i < inputs->len; i++)
    {
      const char *name = sl_input_get_path (inputs->pdata[i]);

      if ((g_str_equal (name, "-") ? fstat (STDIN_FILENO, &in) : stat (name, &in)) == 0 && in.st_dev == out.st_dev
          && in.st_ino == out.st_ino)
        return TRUE;
    }
  return FALSE;
}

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
      return _ ("Name it alone, or choose a trace inside it.");
    default:
      return _ ("Check the file and try again.");
    }
}

/* A change within the same tick of the file system's clock as the last would leave no mark. So a fine tick is waited
 * out, and a file that has just changed on a coarse clock has no identity. */
static char *
identify (const struct stat *status)
{
  gint64 age = g_get_real_time () - (status->st_ctim.tv_sec * G_TIME_SPAN_SECOND + status->st_ctim.tv_nsec / 1000);

  if (age >= 0 && age < COARSE_TICK && status->st_ctim.tv_nsec == 0)
    return NULL;
  if (age >= 0 && age < FINE_TICK)
    g_usleep ((gulong) (FINE_TICK - age));
  return g_strdup_printf ("%ju %ju %jd %jd.%ld %jd.%ld", (uintmax_t) status->st_dev, (uintmax_t) status->st_ino,
                          (intmax_t) status->st_size, (intmax_t) status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
                          (intmax_t) status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
}

static gboolean
is_perf_data (int fd)
{
  char head[sizeof "PERFILE2"] = "";

  return pread (fd, head, sizeof head - 1, 0) > 0 && (g_str_equal (head, "PERFILE2") || g_str_equal (head, "2ELIFREP"));
}

/* Takes @fd. What perf prints depends on the symbols that are installed, so it has no identity. */
static SlSource *
open_regular (SlInput *self, int fd, const struct stat *status, const char *spool_folder, GError **error)
{
  gboolean is_named = !g_str_equal (self->path, "-"), needs_perf = is_named && is_perf_data (fd);

  if (self->is_followed && is_named && !needs_perf)
    return sl_growing_file_new_following (fd, self->path);
  self->identity = is_named && !needs_perf ? identify (status) : NULL;
  if (!is_named || !(needs_perf || self->is_one_of_many))
    return sl_source_new_watching (fd, status);
  close (fd);
  if (!needs_perf)
    return sl_source_new_reopening (self->path, status);

  SlStream *stream = sl_stream_new_for_perf (self->path, error);

  return stream != NULL ? sl_spool_new (stream, spool_folder) : NULL;
}

static SlSource *
open_address (SlInput *self, GError **error)
{
  if (self->recorder == NULL)
    g_atomic_pointer_set (&self->recorder, sl_recorder_start (self->address, SL_RECORDER_LIMITS, error));
  return self->recorder != NULL ? sl_source_ref (sl_recorder_get_source (self->recorder)) : NULL;
}

static SlSource *
open_plain (SlInput *self, const char *spool_folder, GCancellable *cancellable, GError **error)
{
  const char *path = self->path;
  int boot;

  if (self->address != NULL)
    return open_address (self, error);

  if (sl_system_boot_parse_path (path, &boot))
    {
      SlStream *stream = sl_system_boot_gather (boot, cancellable, error);

      return stream != NULL ? sl_spool_new (stream, spool_folder) : NULL;
    }
  int fd = g_str_equal (path, "-") ? fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open (path, O_RDONLY | O_CLOEXEC);
  struct stat status;

  if (fd >= 0 && fstat (fd, &status) == 0)
    {
      g_clear_pointer (&self->identity, g_free);
      if (S_ISREG (status.st_mode))
        return open_regular (self, fd, &status, spool_folder, error);
      if (!S_ISDIR (status.st_mode))
        return sl_spool_new (sl_stream_new_for_input (g_unix_input_stream_new (fd, TRUE)), spool_folder);
      errno = EISDIR;
    }

  int code = errno;
  if (fd >= 0)
    close (fd);
  return SL_FAIL_NULL (error, SL_ERROR_READ, _ ("The file cannot be read: %s. %s"), g_strerror (code),
                       remedy_for (code));
}

/* A frame, or one of the 16 skippable frames that parallel compressors put first. */
static gboolean
is_zstd (const guint8 *head)
{
  return memcmp (head, "\x28\xb5\x2f\xfd", 4) == 0
         || ((head[0] & 0xf0) == 0x50 && memcmp (head + 1, "\x2a\x4d\x18", 3) == 0);
}

/* Takes @source, and returns it if it is not packed. */
static SlSource *
unpack_layer (SlSource *source, const char *spool_folder, GCancellable *cancellable, GError **error)
{
  guint8 head[TAR_MAGIC_OFFSET + 8] = { 0 };
  SlStream *stream;

  if (sl_source_read (source, 0, head, sizeof head, cancellable, error) < 0)
    {
      sl_source_unref (source);
      return NULL;
    }

  if (memcmp (head, "\x1f\x8b", 2) == 0)
    stream = sl_stream_new_for_gzip (source);
  else if (is_zstd (head))
    stream = sl_stream_new_for_zstd (source);
  else if (memcmp (head, "PK\3\4", 4) == 0 || memcmp (head, "PK\5\6", 4) == 0)
    stream = sl_stream_new_for_zip (source, cancellable, error);
  else if (memcmp (head + TAR_MAGIC_OFFSET, "ustar", 6) == 0 || memcmp (head + TAR_MAGIC_OFFSET, "ustar  ", 8) == 0)
    stream = sl_stream_new_for_tar (source, cancellable, error);
  else
    return source;
  return stream != NULL ? sl_spool_new (stream, spool_folder) : NULL;
}

SlSource *
sl_input_unpack (SlSource *source, const char *spool_folder, GCancellable *cancellable, GError **error)
{
  const SlSource *outer = NULL;

  for (guint n_layers = 0; n_layers < MOST_LAYERS && source != NULL && source != outer; n_layers++)
    {
      outer = source;
      source = unpack_layer (source, spool_folder, cancellable, error);
    }
  return source;
}

gboolean
sl_inputs_start_recording (const GPtrArray *inputs, GError **error)
{
  for (guint i = 0; i < inputs->len; i++)
    {
      SlInput *self = inputs->pdata[i];
      g_autoptr (GMutexLocker) locker = self->address != NULL ? g_mutex_locker_new (&self->lock) : NULL;
      g_autoptr (SlSource) source = self->address != NULL ? open_address (self, error) : NULL;

      if (self->address != NULL && source == NULL)
        return FALSE;
    }
  return TRUE;
}

SlSource *
sl_input_open (SlInput *self, const char *spool_folder, GCancellable *cancellable, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  self->is_open = TRUE;

  SlSource *plain = self->source == NULL ? open_plain (self, spool_folder, cancellable, error) : NULL;

  if (plain != NULL)
    self->source = sl_input_unpack (plain, spool_folder, cancellable, error);
  return self->source != NULL ? sl_source_ref (self->source) : NULL;
}
