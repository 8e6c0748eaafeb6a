#include "widgets/common/sl-containers.h"

static gpointer
box_new (GtkOrientation orientation, int spacing, const char *classes)
{
  g_auto (GStrv) names = g_strsplit (classes != NULL ? classes : "", " ", -1);
  GtkWidget *box = gtk_box_new (orientation, spacing);

  for (char **name = names; *name != NULL; name++)
    gtk_widget_add_css_class (box, *name);
  return box;
}

gpointer
sl_hbox_new (int spacing, const char *classes)
{
  return box_new (GTK_ORIENTATION_HORIZONTAL, spacing, classes);
}

gpointer
sl_vbox_new (int spacing, const char *classes)
{
  return box_new (GTK_ORIENTATION_VERTICAL, spacing, classes);
}

GtkWidget *
sl_box_add (gpointer box, ...)
{
  va_list children;

  va_start (children, box);
  for (gpointer child; (child = va_arg (children, gpointer)) != NULL;)
    gtk_box_append (box, child);
  va_end (children);
  return box;
}

void
sl_box_empty (GtkBox *box)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (box))) != NULL;)
    gtk_box_remove (box, child);
}

void
sl_list_box_empty (GtkListBox *list)
{
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (list, 0)) != NULL;)
    gtk_list_box_remove (list, GTK_WIDGET (row));
}

GtkWidget *
sl_page_scroller_new (gpointer page)
{
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "focusable", FALSE, "vexpand", TRUE, "child", page, NULL);
}

typedef struct
{
  double share;
  int most_left;
} Division;

static void
divide (GtkPaned *paned, GParamSpec *unused, Division *division)
{
  int height = gtk_widget_get_height (GTK_WIDGET (paned)),
      position = MAX ((int) (height * division->share), height - division->most_left);

  g_signal_handlers_disconnect_by_func (paned, divide, division);
  gtk_paned_set_position (paned, position);
}

void
sl_paned_divide (GtkPaned *paned, double share, int most_left)
{
  g_signal_connect_data (paned, "notify::max-position", G_CALLBACK (divide),
                         g_memdup2 (&(Division){ share, most_left }, sizeof (Division)),
                         (GClosureNotify) (GCallback) g_free, G_CONNECT_DEFAULT);
}

gpointer
sl_add_controller (gpointer widget, gpointer controller, ...)
{
  va_list pairs;

  va_start (pairs, controller);
  for (const char *signal; (signal = va_arg (pairs, const char *)) != NULL;)
    g_signal_connect_swapped (controller, signal, va_arg (pairs, GCallback), widget);
  va_end (pairs);
  gtk_widget_add_controller (widget, controller);
  return controller;
}

GtkEventController *
sl_add_shortcut (gpointer widget, const char *keys, GtkShortcutAction *action)
{
  GtkEventController *controller = sl_add_controller (widget, gtk_shortcut_controller_new (), NULL);

  gtk_shortcut_controller_add_shortcut (GTK_SHORTCUT_CONTROLLER (controller),
                                        gtk_shortcut_new (gtk_shortcut_trigger_parse_string (keys), action));
  return controller;
}
