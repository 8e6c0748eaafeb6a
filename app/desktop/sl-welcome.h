#pragma once

#include <adwaita.h>

/* The page of a window without a trace: Open, the samples, and how to record each format. It activates "win.open",
 * "win.open-sample" with a file's name, and "win.copy-recipe" with a command. */
GtkWidget *sl_welcome_new (void);
/* On its Open button. */
void sl_welcome_focus (GtkWidget *self);
