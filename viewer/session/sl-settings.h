/* What the user has chosen for all traces. */

#pragma once

#include <gio/gio.h>

/* Reads them anew. Returns NULL if the program was installed without their schema. */
GSettings *sl_settings_new (void);
/* The same, but shared by all of the main thread. */
GSettings *sl_settings_get_default (void);

/* In bytes. Until the user chooses, it follows the number of cores. */
guint64 sl_settings_get_memory (GSettings *settings);

/* The folders of the user's projects, the newest first. @settings may be NULL. */
GStrv sl_settings_dup_source_folders (GSettings *settings);
void sl_settings_add_source_folder (GSettings *settings, const char *folder);

/* Returns the path of one of the program's own files, or NULL. Both are relative to the program's folder. */
char *sl_find_installed (const char *in_build, const char *in_prefix);
