#include "session/sl-source-file.h"

#include <glib/gi18n-lib.h>

#include "io/sl-error.h"
#include "model/sl-function.h"

#define MOST_FOLDERS_IN_PATH 64

/* The files of /proc have no size, and so count as empty. */
static char *
read_text (const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInfo) info = g_file_query_info (
      file, G_FILE_ATTRIBUTE_STANDARD_TYPE "," G_FILE_ATTRIBUTE_STANDARD_SIZE, G_FILE_QUERY_INFO_NONE, NULL, error);

  if (info == NULL)
    return NULL;
  if (g_file_info_get_file_type (info) != G_FILE_TYPE_REGULAR || g_file_info_get_size (info) == 0)
    return SL_FAIL_NULL (error, SL_ERROR_ABSENT, _ ("%s is empty, or is not a regular file."), path);
  if (g_file_info_get_size (info) > SL_MAX_SOURCE_SIZE)
    return SL_FAIL_NULL (error, SL_ERROR_LIMIT, _ ("%s is too large to be shown."), path);

  gsize size = (gsize) g_file_info_get_size (info);
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, error);
  g_autofree char *bytes = g_malloc (size);

  if (stream == NULL || !g_input_stream_read_all (G_INPUT_STREAM (stream), bytes, size, &size, NULL, error))
    return NULL;
  if (memchr (bytes, '\0', size) != NULL)
    return SL_FAIL_NULL (error, SL_ERROR_ABSENT, _ ("%s is not a text file."), path);
  return g_utf8_make_valid (bytes, (gssize) size);
}

/* The last word of a function's name that its source must have. The compiler names closures and initialisers. */
static char *
dup_declared_name (const char *function)
{
  g_autoptr (GRegex) name =
      g_regex_new ("^(?:[^[(<]*/)?[^.:]*(?:\\.|::)(?:\\(.*?\\)\\.)?(?!init\\b|glob\\b|func\\d)(\\w+)", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (name, function, 0, &match) ? g_match_info_fetch (match, 1) : g_strdup ("");
}

static gboolean
has_line (const char *text, guint64 line)
{
  for (; line > 1 && (text = strchr (text, '\n')) != NULL; line--)
    text++;
  return text != NULL && text[0] != '\0';
}

/* Keeps the first reason other than that there is no such file. */
static gboolean
try_path (SlSourceFile *self, const SlFrame *frame, const char *path, GError **reason)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *text = read_text (path, &error), *name = dup_declared_name (frame->function);

  if (text != NULL && has_line (text, frame->line) && strstr (text, name) != NULL)
    {
      *self = (SlSourceFile){ g_canonicalize_filename (path, NULL), g_steal_pointer (&text) };
      return TRUE;
    }
  if (text != NULL)
    g_set_error (&error, SL_ERROR, SL_ERROR_ABSENT,
                 _ ("%s is not the file that was recorded: it lacks this function or this line."), path);
  if (*reason == NULL && (error->domain != G_IO_ERROR || error->code == G_IO_ERROR_PERMISSION_DENIED))
    *reason = g_steal_pointer (&error);
  return FALSE;
}

/* The library's server.go is not the project's, so its files must match with their folder. */
static gboolean
try_folder (SlSourceFile *self, const SlFrame *frame, const char *folder, GError **reason)
{
  g_auto (GStrv) parts = g_strsplit_set (frame->file, "/\\", -1);
  guint n_parts = g_strv_length (parts), least = sl_function_is_standard (frame->function) ? 2 : 1;

  for (guint n_kept = MIN (n_parts, MOST_FOLDERS_IN_PATH); n_kept >= least; n_kept--)
    {
      char **kept = parts + n_parts - n_kept;
      g_autofree char *ending = g_strjoinv ("/", kept), *path = g_build_filename (folder, ending, NULL);

      if (!g_strv_contains ((const char *const *) kept, "..") && try_path (self, frame, path, reason))
        return TRUE;
    }
  return FALSE;
}

gboolean
sl_source_file_find (SlSourceFile *self, const SlFrame *frame, const char *const *folders, GError **error)
{
  g_autoptr (GError) reason = NULL;
  gboolean is_found = g_path_is_absolute (frame->file) && try_path (self, frame, frame->file, &reason);

  for (; !is_found && *folders != NULL; folders++)
    is_found = try_folder (self, frame, *folders, &reason);
  if (!is_found && reason != NULL)
    g_propagate_error (error, g_steal_pointer (&reason));
  else if (!is_found)
    g_set_error (error, SL_ERROR, SL_ERROR_ABSENT, _ ("The file %s was not found."), frame->file);
  return is_found;
}

void
sl_source_file_clear (SlSourceFile *self)
{
  g_clear_pointer (&self->path, g_free);
  g_clear_pointer (&self->text, g_free);
}
