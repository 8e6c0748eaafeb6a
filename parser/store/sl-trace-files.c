#include "store/sl-trace-files.h"

#include <glib/gi18n-lib.h>

#include "formats/sl-detect.h"
#include "io/sl-folder.h"
#include "io/sl-input.h"

void
sl_trace_files_clear (SlTraceFiles *self)
{
  g_free (self->version);
  g_clear_pointer (&self->sources, g_ptr_array_unref);
  g_clear_pointer (&self->names, g_ptr_array_unref);
  g_strfreev (self->paths);
}

static gboolean
refuse_mixture (GError **error)
{
  return SL_FAIL (
      error, SL_ERROR_USAGE,
      _ ("These files are not one trace. Only the files of one boot, of one build or of OpenTelemetry go together."));
}

static gboolean
detect (SlTraceFiles *self, SlSource *source, const char *name, GCancellable *cancellable, GError **error)
{
  const SlFormat *before = self->format;

  g_clear_pointer (&self->version, g_free);
  if ((self->format = sl_format_detect (source, &self->version, cancellable, error)) == NULL)
    {
      if (name != NULL)
        g_prefix_error (error, "%s: ", name);
      return FALSE;
    }
  return name == NULL || (self->format = sl_format_join (before != NULL ? before : self->format, self->format)) != NULL
         || refuse_mixture (error);
}

/* A folder's format is known from the names in it, and its reader judges each file. */
static gboolean
open_files (SlTraceFiles *self, GPtrArray *inputs, const char *spool_folder, GCancellable *cancellable, GError **error)
{
  self->paths = sl_inputs_dup_paths (inputs);
  for (guint i = 0; i < inputs->len; i++)
    {
      SlSource *source = sl_input_open (inputs->pdata[i], spool_folder, cancellable, error);
      const char *name = inputs->len > 1 || self->is_of_folder ? sl_input_get_name (inputs->pdata[i]) : NULL;

      if (source == NULL && name != NULL)
        g_prefix_error (error, "%s: ", name);
      if (source == NULL)
        return FALSE;
      g_ptr_array_add (self->sources, source);
      g_ptr_array_add (self->names, g_strdup (name));
      if (!self->is_of_folder && !detect (self, source, name, cancellable, error))
        return FALSE;
    }
  if (inputs->len > 1 && !self->format->importer->joins_files)
    self->format = self->format->importer->of_several;
  return self->format != NULL || refuse_mixture (error);
}

static gboolean
is_member (const char *name)
{
  return sl_format_find_taker (name) != NULL;
}

static gboolean
open_folder (SlTraceFiles *self, const char *folder, const char *spool_folder, GCancellable *cancellable,
             GError **error)
{
  g_auto (GStrv) paths = sl_folder_search (folder, is_member, cancellable, error);

  if (paths == NULL)
    return FALSE;
  for (gsize i = 0; i < sl_n_formats && self->format == NULL; i++)
    for (char **path = paths; *path != NULL; path++)
      if (sl_format_find_taker (strrchr (*path, G_DIR_SEPARATOR) + 1) == sl_formats[i])
        self->format = sl_formats[i];
  if (self->format == NULL)
    return SL_FAIL (error, SL_ERROR_ABSENT, _ ("This folder holds no build. Choose a trace inside it."));

  g_autoptr (GPtrArray) members = sl_inputs_new ((const char *const *) paths);

  self->is_of_folder = TRUE;
  return open_files (self, members, spool_folder, cancellable, error);
}

gboolean
sl_trace_files_open (SlTraceFiles *self, GPtrArray *inputs, const char *spool_folder, GCancellable *cancellable,
                     GError **error)
{
  self->sources = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_source_unref);
  self->names = g_ptr_array_new_with_free_func (g_free);
  return inputs->len == 1 && sl_input_is_folder (inputs->pdata[0])
             ? open_folder (self, sl_input_get_path (inputs->pdata[0]), spool_folder, cancellable, error)
             : open_files (self, inputs, spool_folder, cancellable, error);
}
