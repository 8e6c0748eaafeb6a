#pragma once

#include <adwaita.h>

AdwPreferencesPage *sl_preferences_page_new (GSettings *settings);
