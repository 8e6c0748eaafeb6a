/* The one file in a zip or tar archive. It is read from the front, so an archive that was cut still gives its
 * beginning. */

#include "io/sl-stream.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n-lib.h>
#include <locale.h>

typedef struct
{
  SlStream parent;
  const char *name; /* of its format */
  guint64 offset;
  struct archive *archive;
  gboolean finished;
  int status; /* of the last header */
  /* Of the call that libarchive is serving. */
  GCancellable *cancellable;
  GError *read_error;
  guint8 buffer[64 * 1024];
} Archive;

static la_ssize_t
feed_archive (struct archive *archive, void *data, const void **buffer)
{
  Archive *self = data;

  if (self->read_error != NULL)
    return -1;
  gssize got = sl_source_read (self->parent.packed, self->offset, self->buffer, sizeof self->buffer, self->cancellable,
                               &self->read_error);
  self->offset += (gsize) MAX (got, 0);
  self->parent.fraction = sl_source_get_fraction (self->parent.packed, self->offset);
  *buffer = self->buffer;
  return got;
}

/* libarchive gives no name that the locale cannot spell. */
static gboolean
read_header (Archive *self, struct archive_entry **entry)
{
  locale_t utf8 = newlocale (LC_CTYPE_MASK, "C.UTF-8", (locale_t) 0), before = uselocale (utf8);

  self->status = archive_read_next_header (self->archive, entry);
  uselocale (before);
  if (utf8 != (locale_t) 0)
    freelocale (utf8);
  return self->status == ARCHIVE_OK || self->status == ARCHIVE_WARN;
}

/* Moves to the next file, past folders and the notes that macOS adds. */
static gboolean
next_file (Archive *self)
{
  struct archive_entry *entry;

  while (read_header (self, &entry))
    {
      const char *path = archive_entry_pathname (entry);
      gboolean is_note = path != NULL
                         && (g_str_has_prefix (path, "__MACOSX/") || g_str_has_suffix (path, ".DS_Store")
                             || g_str_has_prefix (path, "._") || strstr (path, "/._") != NULL);
      if (archive_entry_filetype (entry) == AE_IFREG && !is_note)
        return TRUE;
    }
  return FALSE;
}

static char *
describe_fault (Archive *self)
{
  const char *fault = archive_error_string (self->archive);
  return g_strstrip (g_utf8_make_valid (fault != NULL ? fault : _ ("it holds no file"), -1));
}

static gssize
archive_stream_read (SlStream *stream, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  Archive *self = (Archive *) stream;

  if (self->finished)
    return 0;
  self->cancellable = cancellable;
  gssize got = archive_read_data (self->archive, buffer, size);
  gboolean has_more_files = got == 0 && next_file (self);
  self->finished = got <= 0;

  /* The checksum of a layer around it comes after the archive's padding. */
  while (got == 0 && !has_more_files && feed_archive (self->archive, self, &(const void *){ NULL }) > 0)
    continue;
  if (self->read_error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&self->read_error));
      return -1;
    }
  if (has_more_files)
    {
      g_set_error (error, SL_ERROR, SL_ERROR_UNKNOWN_FORMAT,
                   _ ("The %s archive holds more than one file. Unpack it and open the trace itself."), self->name);
      return -1;
    }
  if (got < 0 || self->status < ARCHIVE_WARN)
    {
      g_autofree char *fault = describe_fault (self);
      stream->damage = g_strdup_printf (
          _ ("The %s data is cut off or damaged (%s). Whatever follows is lost, and what comes before may be wrong."),
          self->name, fault);
    }
  return MAX (got, 0);
}

static void
archive_stream_free (SlStream *stream)
{
  Archive *self = (Archive *) stream;

  archive_read_free (self->archive);

  g_clear_error (&self->read_error);
  g_free (self);
}

static SlStream *
archive_stream_new (SlSource *packed, const char *name, int (*support) (struct archive *), GCancellable *cancellable,
                    GError **error)
{
  Archive *self = g_new0 (Archive, 1);

  self->parent = (SlStream){ archive_stream_read, archive_stream_free, .packed = packed };
  self->name = name;
  self->cancellable = cancellable;
  self->archive = archive_read_new ();
  support (self->archive);
  /* libarchive may be asked about a password only once it has recognised the format. */
  gboolean is_open = archive_read_open (self->archive, self, NULL, feed_archive, NULL) == ARCHIVE_OK;
  gboolean has_file = is_open && next_file (self);
  gboolean has_password = is_open && archive_read_has_encrypted_entries (self->archive) > 0;

  if (has_file && !has_password)
    return &self->parent;

  g_autofree char *fault = describe_fault (self);
  if (self->read_error != NULL)
    g_propagate_error (error, g_steal_pointer (&self->read_error));
  else if (has_password)
    g_set_error (error, SL_ERROR, SL_ERROR_READ, _ ("The zip archive has a password. Unpack it first."));
  else
    g_set_error (error, SL_ERROR, SL_ERROR_READ,
                 _ ("The %s archive cannot be opened: %s. Copy or pack the trace again."), name, fault);
  sl_stream_free (&self->parent);
  return NULL;
}

SlStream *
sl_stream_new_for_zip (SlSource *packed, GCancellable *cancellable, GError **error)
{
  return archive_stream_new (packed, "zip", archive_read_support_format_zip_streamable, cancellable, error);
}

SlStream *
sl_stream_new_for_tar (SlSource *packed, GCancellable *cancellable, GError **error)
{
  return archive_stream_new (packed, "tar", archive_read_support_format_tar, cancellable, error);
}
