#include "store/sl-trace-files.h"

#include <glib/gi18n-lib.h>

#include "formats/sl-detect.h"
#include "io/sl-folder.h"

#define MOST_NAMED_FILES 3

static void
files_init (SlTraceFiles *self)
{
  self->versions = g_ptr_array_new_with_free_func (g_free);
  self->inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_input_unref);
  self->sources = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_source_unref);
  self->names = g_ptr_array_new_with_free_func (g_free);
}

void
sl_trace_files_clear (SlTraceFiles *self)
{
  g_clear_pointer (&self->versions, g_ptr_array_unref);
  g_clear_pointer (&self->inputs, g_ptr_array_unref);
  g_clear_pointer (&self->sources, g_ptr_array_unref);
  g_clear_pointer (&self->names, g_ptr_array_unref);
  g_strfreev (self->paths);
  g_free (self->remark);
}

static int
compare_texts (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

char *
sl_trace_files_dup_version (const SlTraceFiles *self)
{
  GString *text = g_string_new (NULL);

  g_ptr_array_sort (self->versions, compare_texts);
  for (guint i = 0; i < self->versions->len; i++)
    g_string_append_printf (text, "%s%s", i > 0 ? ", " : "", (char *) self->versions->pdata[i]);
  return g_string_free (text, FALSE);
}

static gboolean
detect (SlTraceFiles *self, SlSource *source, GCancellable *cancellable, GError **error)
{
  g_autofree char *version = NULL;
  const SlFormat *format = sl_format_detect (source, &version, cancellable, error),
                 *both = format != NULL && self->format != NULL ? sl_format_join (self->format, format) : format;

  if (format == NULL)
    return FALSE;
  if (both == NULL)
    return SL_FAIL (
        error, SL_ERROR_USAGE,
        _ ("These files are not one trace. This one is %s and %s is %s, and only files of one format go together."),
        format->id, (char *) self->names->pdata[0], self->format->id);
  self->format = both;
  if (version != NULL && !g_ptr_array_find_with_equal_func (self->versions, version, g_str_equal, NULL))
    g_ptr_array_add (self->versions, g_steal_pointer (&version));
  return TRUE;
}

static gboolean
add_input (SlTraceFiles *self, SlInput *input, const char *spool_folder, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlSource) source = sl_input_open (input, spool_folder, cancellable, error);

  if (source == NULL || (!self->is_of_build && !detect (self, source, cancellable, error)))
    return FALSE;
  g_ptr_array_add (self->inputs, sl_input_ref (input));
  g_ptr_array_add (self->sources, g_steal_pointer (&source));
  g_ptr_array_add (self->names, g_strdup (sl_input_get_name (input)));
  return TRUE;
}

static gboolean
has_twins (const GPtrArray *names)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < names->len; i++)
    if (!g_hash_table_add (seen, names->pdata[i]))
      return TRUE;
  return FALSE;
}

/* Files of one name are told apart by their folders, or else by numbers. */
static void
finish (SlTraceFiles *self)
{
  self->paths = sl_inputs_dup_paths (self->inputs);
  for (guint round = 0; round < 2 && !self->is_of_build && has_twins (self->names); round++)
    for (guint i = 0; i < self->names->len; i++)
      {
        g_autofree char *path = g_canonicalize_filename (self->paths[i], NULL), *folder = g_path_get_dirname (path),
                        *folder_name = g_filename_display_basename (folder);
        const char *name = sl_input_get_name (self->inputs->pdata[i]);

        g_free (self->names->pdata[i]);
        self->names->pdata[i] =
            round == 0 ? g_build_filename (folder_name, name, NULL) : g_strdup_printf ("%s (%u)", name, i + 1);
      }
}

gboolean
sl_trace_files_open (SlTraceFiles *self, GPtrArray *inputs, const char *spool_folder, GCancellable *cancellable,
                     GError **error)
{
  files_init (self);
  if (!sl_inputs_start_recording (inputs, error))
    return FALSE;
  for (guint i = 0; i < inputs->len; i++)
    if (!add_input (self, inputs->pdata[i], spool_folder, cancellable, error))
      {
        if (inputs->len > 1 || self->is_of_build)
          g_prefix_error (error, "%s: ", sl_input_get_name (inputs->pdata[i]));
        return FALSE;
      }
  finish (self);
  return TRUE;
}

gboolean
sl_trace_files_open_source (SlTraceFiles *self, SlSource *source, const SlFormat *format, GCancellable *cancellable,
                            GError **error)
{
  files_init (self);
  g_ptr_array_add (self->sources, source);
  g_ptr_array_add (self->names, NULL);
  self->format = format;
  return format != NULL || detect (self, source, cancellable, error);
}

/* Folders */

static gboolean
is_member (const char *name)
{
  return sl_format_find_taker (name) != NULL;
}

/* A build's format is known from the names in it, and its reader judges each file. */
gboolean
sl_trace_files_open_build (SlTraceFiles *self, const char *folder, const char *spool_folder, GCancellable *cancellable,
                           GError **error)
{
  g_auto (GStrv) paths = sl_folder_search (folder, is_member, TRUE, cancellable, error);

  if (paths == NULL)
    return FALSE;
  for (gsize i = 0; i < sl_n_formats && self->format == NULL; i++)
    for (char **path = paths; *path != NULL; path++)
      if (sl_format_find_taker (strrchr (*path, G_DIR_SEPARATOR) + 1) == sl_formats[i])
        self->format = sl_formats[i];
  if (self->format == NULL)
    return SL_FAIL (error, SL_ERROR_ABSENT, _ ("This folder holds no build, and no trace lies directly in it."));

  g_autoptr (GPtrArray) members = sl_inputs_new ((const char *const *) paths);

  self->is_of_build = TRUE;
  return sl_trace_files_open (self, members, spool_folder, cancellable, error);
}

static gboolean
is_visible (const char *name)
{
  return name[0] != '.';
}

gboolean
sl_trace_files_open_folder (SlTraceFiles *self, const char *folder, const char *spool_folder, GCancellable *cancellable,
                            GError **error)
{
  g_auto (GStrv) paths = sl_folder_search (folder, is_visible, FALSE, cancellable, error);
  g_autoptr (GPtrArray) inputs = paths != NULL ? sl_inputs_new ((const char *const *) paths) : NULL;
  g_autoptr (GString) skipped = g_string_new (NULL);
  guint n_skipped = 0;

  files_init (self);
  for (guint i = 0; inputs != NULL && i < inputs->len; i++)
    {
      const char *name = sl_input_get_name (inputs->pdata[i]);
      g_autoptr (GError) failure = NULL;

      if (add_input (self, inputs->pdata[i], spool_folder, cancellable, &failure))
        continue;
      if (!g_error_matches (failure, SL_ERROR, SL_ERROR_UNKNOWN_FORMAT))
        {
          g_propagate_prefixed_error (error, g_steal_pointer (&failure), "%s: ", name);
          return FALSE;
        }
      if (n_skipped++ < MOST_NAMED_FILES)
        g_string_append_printf (skipped, "%s%s", skipped->len > 0 ? ", " : "", name);
    }
  if (n_skipped > 0)
    self->remark = g_strdup_printf (_ ("Files in this folder that are no traces were skipped: %s%s."), skipped->str,
                                    n_skipped > MOST_NAMED_FILES ? ", …" : "");
  finish (self);
  return inputs != NULL;
}
