#include "widgets/common/sl-context-menu.h"

GtkWidget *
sl_context_menu_new (GtkWidget *parent, GMenuModel *model)
{
  GtkWidget *self =
      g_object_new (GTK_TYPE_POPOVER_MENU, "menu-model", model, "has-arrow", FALSE, "halign", GTK_ALIGN_START, NULL);

  gtk_widget_set_parent (self, parent);
  g_signal_connect_object (parent, "destroy", G_CALLBACK (gtk_widget_unparent), self, G_CONNECT_SWAPPED);
  return self;
}

void
sl_context_menu_open (GtkWidget *self, double x, double y)
{
  GtkWidget *parent = gtk_widget_get_parent (self);

  /* The keyboard may open it for something that is scrolled away, where there is no monitor to show it on. */
  x = MAX (MIN (x, gtk_widget_get_width (parent) - 1), 0);
  y = MAX (MIN (y, gtk_widget_get_height (parent) - 1), 0);
  gtk_popover_set_pointing_to (GTK_POPOVER (self), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self));
}
