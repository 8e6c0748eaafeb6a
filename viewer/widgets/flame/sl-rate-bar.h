/* Over a block profile: the field for its sampling rate, and what became of that. It is hidden for any other trace. */

#pragma once

#include "session/sl-session.h"

#include <adwaita.h>

#define SL_TYPE_RATE_BAR (sl_rate_bar_get_type ())
G_DECLARE_FINAL_TYPE (SlRateBar, sl_rate_bar, SL, RATE_BAR, GtkBox)

GtkWidget *sl_rate_bar_new (SlSession *session);
