/* Puts widgets together. A gpointer here is a widget of any type. */

#pragma once

#include <gtk/gtk.h>

/* Both return a GtkBox. @classes are style classes with spaces between, or NULL. */
gpointer sl_hbox_new (int spacing, const char *classes);
gpointer sl_vbox_new (int spacing, const char *classes);
/* Appends widgets, up to a NULL. Returns @box. */
GtkWidget *sl_box_add (gpointer box, ...) G_GNUC_NULL_TERMINATED;
void sl_box_empty (GtkBox *box);
void sl_list_box_empty (GtkListBox *list);

/* Holds a page, which fills it. On a small screen, warnings or the details may leave too little room, and then it
 * scrolls. */
GtkWidget *sl_page_scroller_new (gpointer page);

/* Once @paned has a height, gives its first child @share of that, but leaves the second no more than @most_left. */
void sl_paned_divide (GtkPaned *paned, double share, int most_left);

/* Takes @controller, connects pairs of a signal and a callback up to a NULL, and returns it. Each callback gets @widget
 * first and the controller last. */
gpointer sl_add_controller (gpointer widget, gpointer controller, ...) G_GNUC_NULL_TERMINATED;
/* @keys are as gtk_shortcut_trigger_parse_string() reads them. It takes @action, and returns its controller. */
GtkEventController *sl_add_shortcut (gpointer widget, const char *keys, GtkShortcutAction *action);
