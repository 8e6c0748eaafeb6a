#pragma once

#include <adwaita.h>

/* The user's settings. Returns NULL if the program was installed without their schema. */
GSettings *sl_settings_new (void);

AdwPreferencesPage *sl_preferences_page_new (GSettings *settings);
