#include "session/sl-settings.h"

#define G_SETTINGS_ENABLE_BACKEND
#include <gio/gsettingsbackend.h>

#include "config.h"
#include "store/sl-store.h"

#define MOST_SOURCE_FOLDERS 20

char *
sl_find_installed (const char *in_build, const char *in_prefix)
{
  const char *const places[] = { in_build, in_prefix };
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL),
                  *base = g_path_get_dirname (program != NULL ? program : BINDIR "/");

  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    {
      g_autofree char *path = g_canonicalize_filename (places[i], base);

      if (g_file_test (path, G_FILE_TEST_EXISTS))
        return g_steal_pointer (&path);
    }
  return NULL;
}

/* The program has a compiled schema of its own, so that it runs from its build folder and from any prefix. */
static GSettingsSchema *
find_schema (void)
{
  g_autofree char *path = sl_find_installed ("../data/gschemas.compiled", "../share/spanlight/gschemas.compiled");
  g_autofree char *folder = path != NULL ? g_path_get_dirname (path) : NULL;
  g_autoptr (GSettingsSchemaSource) source =
      folder != NULL ? g_settings_schema_source_new_from_directory (folder, NULL, FALSE, NULL) : NULL;

  return source != NULL ? g_settings_schema_source_lookup (source, APP_ID, FALSE) : NULL;
}

/* In a file, since dconf needs a desktop session, which a forwarded display lacks. */
GSettings *
sl_settings_new (void)
{
  g_autoptr (GSettingsSchema) schema = find_schema ();
  g_autofree char *path = g_build_filename (g_get_user_config_dir (), "spanlight", "settings.ini", NULL);
  g_autoptr (GSettingsBackend) backend =
      g_keyfile_settings_backend_new (path, "/org/spanlight/Spanlight/", "Spanlight");

  return schema != NULL ? g_settings_new_full (schema, backend, NULL) : NULL;
}

GSettings *
sl_settings_get_default (void)
{
  static GSettings *settings;

  return settings = settings != NULL ? settings : sl_settings_new ();
}

guint64
sl_settings_get_memory (GSettings *settings)
{
  g_autoptr (GVariant) chosen = g_settings_get_user_value (settings, "memory");

  return chosen != NULL ? (guint64) g_variant_get_int32 (chosen) << 20
                        : sl_store_choose_memory (g_get_num_processors ());
}

GStrv
sl_settings_dup_source_folders (GSettings *settings)
{
  GStrv folders = NULL;

  if (settings != NULL)
    g_settings_get (settings, "source-folders", "^aay", &folders);
  return folders != NULL ? folders : g_new0 (char *, 1);
}

void
sl_settings_add_source_folder (GSettings *settings, const char *folder)
{
  g_auto (GStrv) old = sl_settings_dup_source_folders (settings);
  const char *folders[MOST_SOURCE_FOLDERS + 1] = { folder };

  for (guint from = 0, to = 1; old[from] != NULL && to < MOST_SOURCE_FOLDERS; from++)
    if (!g_str_equal (old[from], folder))
      folders[to++] = old[from];
  g_settings_set (settings, "source-folders", "^aay", folders);
}
