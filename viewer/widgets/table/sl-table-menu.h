/* A table's context menu, which sorts it and copies it as Markdown or CSV. Ctrl+Shift+C copies it too. */

#pragma once

#include "text/sl-table.h"

#include <gtk/gtk.h>

/* Returns what @widget shows now, in its order. */
typedef SlTable (*SlTableFunc) (GtkWidget *widget);

void sl_table_menu_offer (GtkWidget *widget, SlTableFunc get_table);

/* A menu button for a toolbar, for such a widget. */
GtkWidget *sl_table_copy_button_new (GtkWidget *widget);
/* One that copies as Markdown at once. */
GtkWidget *sl_table_copy_markdown_button_new (GtkWidget *widget);
