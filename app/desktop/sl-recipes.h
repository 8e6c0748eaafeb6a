#pragma once

#include <adwaita.h>

/* How to record each format, with a tab for each. */
GtkWidget *sl_recipes_new (void);
