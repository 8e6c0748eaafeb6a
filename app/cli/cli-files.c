/* What is particular to several files, and to recordings. */

#include "bookmarks/sl-bookmark-store.h"
#include "cli.h"
#include "text/sl-parse-units.h"

static gboolean
correct (const char *option, GError **error)
{
  const char *equals = strrchr (option, '=');
  gint64 ns;

  if (equals == NULL || equals == option)
    return SL_FAIL (error, SL_ERROR_USAGE, _ ("--offset takes a file and a time, as in --offset n2.trace=-1.5ms."));
  if (!sl_parse_signed_duration (equals + 1, &ns, error))
    return FALSE;

  g_autofree char *path = g_strndup (option, (gsize) (equals - option));
  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *[]){ path, NULL });

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return SL_FAIL (error, SL_ERROR_USAGE, _ ("--offset names “%s”, which is not a file. Give the file's path."), path);
  return sl_correction_remember (inputs->pdata[0], ns, error);
}

gboolean
cli_correct_files (const Cli *self, GError **error)
{
  for (char **option = self->offsets; option != NULL && *option != NULL; option++)
    if (!correct (*option, error))
      return FALSE;
  return TRUE;
}

void
cli_tell_recordings (const Cli *self)
{
  for (guint i = 0; self->inputs != NULL && i < self->inputs->len; i++)
    {
      SlRecorder *recorder = sl_input_get_recorder (self->inputs->pdata[i]);

      if (recorder != NULL && g_file_test (sl_recorder_get_path (recorder), G_FILE_TEST_EXISTS))
        cli_say (_ ("note: The recording is kept in %s"), sl_recorder_get_path (recorder));
    }
}
