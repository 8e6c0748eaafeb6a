/* What GTK 4.8 needs and later versions deprecate. Nothing else may use such functions. */

#pragma once

#include <gtk/gtk.h>

typedef void (*SlFileChosen) (GtkWindow *parent, GFile *file);

/* @chosen is not called if the user cancels. */
void sl_choose_file (GtkWindow *parent, const char *title, SlFileChosen chosen);
