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
  gtk_popover_set_pointing_to (GTK_POPOVER (self), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self));
}
