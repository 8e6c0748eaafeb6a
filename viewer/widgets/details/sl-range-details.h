/* What Details shows of the range while nothing is selected. */

#pragma once

#include <gtk/gtk.h>

#include "session/sl-session.h"

/* Of the range as it is now. It reads while it is on the screen. */
GtkWidget *sl_range_details_new (SlSession *session);
