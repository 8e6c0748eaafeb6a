#include "widgets/common/sl-key-filter.h"

#include <glib/gi18n-lib.h>

#include "widgets/common/sl-containers.h"

static gboolean
begin (GtkWidget *page, GVariant *arguments, gpointer entry)
{
  gtk_editable_select_region (entry, 0, -1);
  return gtk_widget_grab_focus (entry);
}

static void
clear (GtkEditable *entry)
{
  gtk_editable_set_text (entry, "");
}

void
sl_key_filter_setup (GtkSearchEntry *entry, GtkWidget *page, GtkWidget *target)
{
  sl_add_shortcut (page, "<Control>f|slash", gtk_callback_action_new (begin, entry, NULL));
  gtk_accessible_update_property (GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Filter Rows"), -1);
  g_signal_connect (entry, "stop-search", G_CALLBACK (clear), NULL);
  g_signal_connect_object (entry, "stop-search", G_CALLBACK (gtk_widget_grab_focus), target, G_CONNECT_SWAPPED);
  g_signal_connect_object (entry, "activate", G_CALLBACK (gtk_widget_grab_focus), target, G_CONNECT_SWAPPED);
}
