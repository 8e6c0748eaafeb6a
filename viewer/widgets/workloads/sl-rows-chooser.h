/* Chooses what the rows of Workloads and Compare are, and the rule for workloads. */

#pragma once

#include "session/sl-session.h"

#include <gtk/gtk.h>

#define SL_TYPE_ROWS_CHOOSER (sl_rows_chooser_get_type ())
G_DECLARE_FINAL_TYPE (SlRowsChooser, sl_rows_chooser, SL, ROWS_CHOOSER, GtkBox)

GtkWidget *sl_rows_chooser_new (SlSession *session);
