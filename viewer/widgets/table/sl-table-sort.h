/* Sorting from a menu, since a column's title takes no focus. */

#pragma once

#include <gtk/gtk.h>

/* Adds "Sort By" to @menu if there is a sortable GtkColumnView at or below @widget, which gets its action. */
void sl_table_sort_offer (GtkWidget *widget, GMenu *menu);
