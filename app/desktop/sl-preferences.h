#pragma once

#include <adwaita.h>

/* The user's settings. Returns NULL if the program was installed without their schema. */
GSettings *sl_settings_new (void);

/* In bytes. Until the user chooses, it follows the number of cores. */
guint64 sl_settings_get_memory (GSettings *settings);

AdwPreferencesPage *sl_preferences_page_new (GSettings *settings);
