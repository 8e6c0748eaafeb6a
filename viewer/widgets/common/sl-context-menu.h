/* The menu of a right click or the Menu key. */
#pragma once

#include <gtk/gtk.h>

/* It is a child of @parent, and goes with it. @model may be NULL. */
GtkWidget *sl_context_menu_new (GtkWidget *parent, GMenuModel *model);
/* At a point of its parent. */
void sl_context_menu_open (GtkWidget *self, double x, double y);
