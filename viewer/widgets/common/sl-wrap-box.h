/* A horizontal box that begins another line where its children no longer fit, so that it never widens the window. */

#pragma once

#include <gtk/gtk.h>

#define SL_TYPE_WRAP_BOX (sl_wrap_box_get_type ())
G_DECLARE_FINAL_TYPE (SlWrapBox, sl_wrap_box, SL, WRAP_BOX, GtkWidget)

/* Takes its children, up to a NULL. More can be added with gtk_widget_insert_after(). */
GtkWidget *sl_wrap_box_new (GtkWidget *const *children);
