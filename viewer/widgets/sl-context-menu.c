#include "widgets/sl-context-menu.h"

GtkWidget *
sl_context_menu_new (GtkWidget *parent, GMenuModel *model)
{
  GtkWidget *self = g_object_new (GTK_TYPE_POPOVER_MENU, "menu-model", model, "has-arrow", FALSE, "halign", GTK_ALIGN_START, NULL);

  gtk_widget_set_parent (self, parent);
  g_signal_connect_object (parent, "destroy", G_CALLBACK (gtk_widget_unparent), self, G_CONNECT_SWAPPED);
  return self;
}

static gboolean
pop_up (gpointer self)
{
  GtkWidget *parent = gtk_widget_get_parent (self);

  if (parent != NULL && gtk_widget_get_mapped (parent))
    gtk_popover_popup (self);
  return G_SOURCE_REMOVE;
}

/* The menu's grab resets the gestures below it. One that got the press after that would wait for its release for ever,
 * and keep its widget alive, so the press is let through first. */
void
sl_context_menu_open (GtkWidget *self, double x, double y)
{
  gtk_popover_set_pointing_to (GTK_POPOVER (self), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  g_idle_add_full (G_PRIORITY_HIGH, pop_up, g_object_ref (self), g_object_unref);
}
