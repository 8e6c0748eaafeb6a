/* Chips for a toolbar. Each shows a part of a session's place while that is set, and clears it. */

#pragma once

#include "session/sl-session.h"

#include <gtk/gtk.h>

GtkWidget *sl_brush_chip_new (SlSession *session, gboolean names_row);
GtkWidget *sl_path_chip_new (SlSession *session);
GtkWidget *sl_range_chip_new (SlSession *session, const char *title);
