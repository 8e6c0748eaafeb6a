/* The head of Compare: each side's name and minimap. */

#pragma once

#include "session/sl-session.h"

#include <gtk/gtk.h>

/* For the sides as they are now. */
GtkWidget *sl_sides_bar_new (SlSession *session);

/* "A" outlined, or "B" filled. */
GtkWidget *sl_side_badge_new (guint side);
