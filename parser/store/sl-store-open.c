/* From files to a store: as the parts of one trace if they are that, and otherwise as several. */

#include <glib/gi18n-lib.h>

#include "formats/sl-detect.h"
#include "store/sl-store-private.h"
#include "store/sl-trace-files.h"

/* A beginning is worth reading by itself in a file that is so many times as long. */
#define BEGINNING_SIZE ((guint64) 2 * 1024 * 1024)
#define LEAST_BEGINNINGS 16

#define MOST_SUBTRACES 1000

/* The cache */

/* Of the @count files from @first on, or NULL if nothing of them can be kept. @readers place them, or are NULL. */
static SlDiskCache *
cache_new (const SlStore *self, const SlTraceFiles *files, guint first, guint count, const GPtrArray *readers)
{
  g_autofree char *variant = sl_store_describe_variant (self);
  g_autofree const char **paths = g_new0 (const char *, count + 1);
  g_autoptr (GString) identity = g_string_new (NULL);

  if (self->options.no_cache || files->inputs->len == 0)
    return NULL;
  if (self->format->importer != NULL)
    g_string_printf (identity, "%s %d %" G_GUINT64_FORMAT "\n", self->format->id, files->is_of_build,
                     self->options.tick_rate);
  for (guint i = 0; i < count; i++)
    {
      const SlInput *input = files->inputs->pdata[first + i];

      if (sl_input_get_identity (input) == NULL)
        return NULL;
      g_string_append_printf (identity, "%s\n", sl_input_get_identity (input));
      paths[i] = sl_input_get_path (input);
    }
  for (guint i = 0; readers != NULL && count > 1 && i < readers->len; i++)
    {
      const SlSubtrace *about = &((const SlSubtraceReader *) readers->pdata[i])->about;

      g_string_append_printf (identity, "%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s\n", about->offset,
                              about->correction, about->name != NULL ? about->name : "");
    }
  return sl_disk_cache_new (paths, variant, identity->str, self->options.disk_cache_limit);
}

static SlStore *
choose_store (const SlTraceFiles *files, const SlStoreOptions *options, const GPtrArray *readers)
{
  g_autoptr (SlStore) own = sl_store_new (files->format, options);

  own->disk_cache = cache_new (own, files, 0, files->sources->len, readers);

  SlStore *other = own->disk_cache != NULL ? sl_store_borrow_link (own, options) : NULL;

  return other != NULL ? other : g_steal_pointer (&own);
}

/* Either sort of format */

static GPtrArray *
readers_new (const SlTraceFiles *files, guint count)
{
  GPtrArray *readers = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_subtrace_reader_free);

  for (guint i = 0; i < count; i++)
    g_ptr_array_add (readers,
                     sl_subtrace_reader_new (files->format, i < files->inputs->len ? files->inputs->pdata[i] : NULL,
                                             files->sources->pdata[i], count > 1 ? files->names->pdata[i] : NULL));
  return readers;
}

static gboolean
blame (const SlSubtraceReader *reader, GError **error)
{
  if (reader->about.name != NULL)
    g_prefix_error (error, "%s: ", reader->about.name);
  return FALSE;
}

static void
adopt (SlStore *self, GPtrArray *readers, const SlTraceFiles *files)
{
  self->subtraces = g_ptr_array_ref (readers);
  for (guint i = 0; i < readers->len; i++)
    {
      sl_store_reader_at (self, i)->store = self;
      sl_store_reader_at (self, i)->index = i;
    }
  if (files->remark != NULL)
    g_ptr_array_add (self->notes, g_strdup (files->remark));
}

/* A segmented format */

static gboolean
open_decoder (SlSubtraceReader *reader, const char *folder, GCancellable *cancellable, GError **error)
{
  const SlFormatDecoder *decoder = reader->format->decoder;
  g_autoptr (SlSource) own = g_steal_pointer (&reader->source);

  reader->source = decoder->translate != NULL ? decoder->translate (own, folder, error) : sl_source_ref (own);
  return (reader->source != NULL
          && (decoder->open == NULL
              || (reader->scanner.shared = decoder->open (reader->source, cancellable, error)) != NULL))
         || blame (reader, error);
}

static SlStore *
open_segmented (const SlTraceFiles *files, const SlStoreOptions *options, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) readers = readers_new (files, files->sources->len);
  g_autofree char *folder = sl_store_dup_temporary_folder (options), *version = sl_trace_files_dup_version (files);
  gint64 wall_clock = 0;

  if (readers->len > 1
      && (!sl_subtraces_join (readers, cancellable, error) || !sl_subtraces_place (readers, &wall_clock, error)))
    return NULL;
  for (guint i = 0; i < readers->len; i++)
    if (!open_decoder (readers->pdata[i], folder, cancellable, error))
      return NULL;

  SlStore *self = choose_store (files, options, readers);

  adopt (self, readers, files);
  self->version = g_intern_string (version);
  self->status.wall_clock = wall_clock;
  self->status.n_combined = files->sources->len > 1 ? files->sources->len : 0;
  sl_store_start_scan (self);
  return self;
}

/* An unsegmented one */

/* It is of the @count files from @first on. */
static gboolean
import (SlStore *self, SlSubtraceReader *reader, const SlTraceFiles *files, guint first, guint count,
        GCancellable *cancellable, GError **error)
{
  g_autofree char *folder = sl_store_dup_temporary_folder (&self->options);
  gboolean is_alone = count == 1 && !files->is_of_build;
  g_autoptr (SlDiskCache) cache = cache_new (self, files, first, count, NULL);
  SlReading reading = { (SlSource **) files->sources->pdata + first,
                        is_alone ? (const char *[]){ NULL } : (const char **) files->names->pdata,
                        count,
                        self->options.tick_rate,
                        cancellable,
                        { self->format->importer->segment_file_class, self->format->track_types, reader->source, folder,
                          self->options.segment_size },
                        files->paths != NULL ? (const char **) files->paths + first : NULL,
                        files->is_of_build };

  return sl_store_import (self, reader, &reading, cache, error) || blame (reader, error);
}

/* Each of @count subtraces has an equal share of the files. */
static SlStore *
open_unsegmented (const SlFormat *format, const SlTraceFiles *files, guint count, const SlStoreOptions *options,
                  GCancellable *cancellable, GError **error)
{
  g_autoptr (SlStore) self = sl_store_new (format, options);
  g_autoptr (GPtrArray) readers = readers_new (files, count);

  self->status.has_index = self->status.is_restored = self->status.is_import_kept = TRUE;
  for (guint i = 0; i < count; i++)
    if (!import (self, readers->pdata[i], files, i, files->sources->len / count, cancellable, error))
      return NULL;
  if (((SlSubtraceReader *) readers->pdata[0])->loaded->profile == NULL
      && !sl_subtraces_place (readers, &self->status.wall_clock, error))
    return NULL;
  adopt (self, readers, files);
  /* Without a segment file, all is in memory and soon gone through again, so no answers are kept. */
  if (sl_store_reader_at (self, 0)->loaded->segments != NULL)
    self->disk_cache = cache_new (self, files, 0, files->sources->len, readers);
  self->status.n_combined = count > 1 ? count : 0;
  return sl_store_add_loaded (self, error) ? g_steal_pointer (&self) : NULL;
}

/* The choice */

static SlStore *
open_several (const SlTraceFiles *files, const SlStoreOptions *options, GCancellable *cancellable, GError **error)
{
  if (options->never_combines || (files->format->kinds & SL_KIND_BIT (SL_KIND_PATH)))
    return SL_FAIL_NULL (error, SL_ERROR_USAGE,
                         _ ("These files are not one trace. Open them separately, or compare them."));
  if (files->sources->len > MOST_SUBTRACES)
    return SL_FAIL_NULL (error, SL_ERROR_LIMIT,
                         _ ("There are more than 1,000 traces, which is the limit for opening them as one."));
  return files->format->decoder != NULL
             ? open_segmented (files, options, cancellable, error)
             : open_unsegmented (files->format, files, files->sources->len, options, cancellable, error);
}

/* Only the reader of a format that several files make up can tell whether they do. */
static SlStore *
open_files (const SlTraceFiles *files, const SlStoreOptions *options, GCancellable *cancellable, GError **error)
{
  const SlFormatImporter *importer = files->format->importer;
  g_autoptr (GError) failure = NULL;

  if (files->sources->len == 1 && importer == NULL)
    return open_segmented (files, options, cancellable, error);
  if (files->sources->len == 1 || (importer != NULL && importer->joins_files))
    return open_unsegmented (files->format, files, 1, options, cancellable, error);
  if (importer == NULL || importer->of_several == NULL)
    return open_several (files, options, cancellable, error);

  SlStore *self = open_unsegmented (importer->of_several, files, 1, options, cancellable, &failure);

  if (g_error_matches (failure, SL_ERROR, SL_ERROR_USAGE))
    return open_several (files, options, cancellable, error);
  if (self == NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  return self;
}

static SlStore *
open_folder (const char *path, const SlStoreOptions *options, GCancellable *cancellable, GError **error)
{
  g_auto (SlTraceFiles) build = { 0 }, traces = { 0 };
  g_autofree char *spool_folder = sl_store_dup_temporary_folder (options);
  g_autoptr (GError) failure = NULL;
  SlStore *self = sl_trace_files_open_build (&build, path, spool_folder, cancellable, &failure)
                      ? open_files (&build, options, cancellable, &failure)
                      : NULL;

  if (g_error_matches (failure, SL_ERROR, SL_ERROR_ABSENT))
    {
      if (!sl_trace_files_open_folder (&traces, path, spool_folder, cancellable, error))
        return NULL;
      if (traces.format != NULL)
        return open_files (&traces, options, cancellable, error);
    }
  if (self == NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  return self;
}

SlStore *
sl_store_open (GPtrArray *inputs, const SlStoreOptions *options, GCancellable *cancellable, GError **error)
{
  g_auto (SlTraceFiles) files = { 0 };
  g_autofree char *folder = sl_store_dup_temporary_folder (options);

  g_return_val_if_fail (inputs->len > 0, NULL);
  if (inputs->len == 1 && sl_input_is_folder (inputs->pdata[0]))
    return open_folder (sl_input_get_path (inputs->pdata[0]), options, cancellable, error);
  return sl_trace_files_open (&files, inputs, folder, cancellable, error)
             ? open_files (&files, options, cancellable, error)
             : NULL;
}

SlStore *
sl_store_open_beginning (SlInput *input, const SlStoreOptions *options, GCancellable *cancellable, GError **error)
{
  const guint64 size = options->segment_size != 0 ? options->segment_size : BEGINNING_SIZE;
  g_autofree char *folder = sl_store_dup_temporary_folder (options), *version = NULL;
  g_autoptr (SlSource) source = sl_input_open (input, folder, cancellable, error);
  const SlFormat *format = source != NULL ? sl_format_detect (source, &version, cancellable, error) : NULL;
  g_autoptr (GBytes) nothing = g_bytes_new (NULL, 0);

  if (format == NULL)
    return NULL;
  if (format->importer == NULL || format->importer->segment_file_class == NULL || format->importer->holds_earlier_runs
      || sl_source_read (source, LEAST_BEGINNINGS * size, &(char){ 0 }, 1, cancellable, NULL) != 1)
    return SL_FAIL_NULL (error, SL_ERROR_ABSENT, _ ("All of this file can be shown about as soon as its beginning."));
  return sl_store_open_source (sl_source_new_joined (&source, &size, 1, nothing), format, options, cancellable, error);
}

SlStore *
sl_store_open_source (SlSource *source, const SlFormat *format, const SlStoreOptions *options,
                      GCancellable *cancellable, GError **error)
{
  g_auto (SlTraceFiles) files = { 0 };

  return sl_trace_files_open_source (&files, source, format, cancellable, error)
             ? open_files (&files, options, cancellable, error)
             : NULL;
}
