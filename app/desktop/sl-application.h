#pragma once

#include <adwaita.h>

#include "store/sl-store.h"

#define SL_TYPE_APPLICATION (sl_application_get_type ())
G_DECLARE_FINAL_TYPE (SlApplication, sl_application, SL, APPLICATION, AdwApplication)

SlApplication *sl_application_new (void);
/* How its windows open traces. */
const SlStoreOptions *sl_application_get_options (SlApplication *self);
