#pragma once

#include <gtk/gtk.h>

/* The first widget of @type at or below @root, or NULL. */
gpointer find_widget (gpointer root, GType type);
/* The first label that is on the screen and whose text is @text, or NULL. */
GtkWidget *find_label (gpointer root, const char *text);
/* The texts of all labels on the screen, each followed by a bar. */
char *collect_text (gpointer root);

/* Of the pixel that @widget paints there, as 0xRRGGBB. */
guint32 get_colour_at (gpointer widget, double x, double y);
