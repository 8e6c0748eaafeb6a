/* A list makes the widgets of some two hundred rows at once, seen or not, which takes many frames. This model gives it
 * a few rows in each frame, until it is past that. */

#pragma once

#include <gtk/gtk.h>

/* Takes @rows. */
GtkSliceListModel *sl_incremental_model_new (GListModel *rows);
/* Call before all rows are replaced. */
void sl_incremental_model_restart (GtkSliceListModel *self);
/* Gives the first @n_rows now. */
void sl_incremental_model_reach (GtkSliceListModel *self, guint n_rows);
