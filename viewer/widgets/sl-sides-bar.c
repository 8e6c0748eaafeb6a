#include "widgets/sl-sides-bar.h"

#include "widgets/sl-minimap.h"
#include "widgets/sl-parts.h"

GtkWidget *
sl_side_badge_new (guint side)
{
  GtkWidget *badge = sl_label_new (side == 0 ? "A" : "B", side == 0 ? "badge side-a" : "badge side-b");

  g_object_set (badge, "xalign", 0.5, "valign", GTK_ALIGN_CENTER, NULL);
  return badge;
}

static void
show_length (SlDocument *document, GtkWidget *label)
{
  const SlKnowledge *known = sl_document_peek (document);
  gint64 length = known->boot != NULL ? known->boot->time.to - known->boot->firmware_end : known->status.duration;

  sl_label_set (label, known->state == SL_READ_ALL && length > 0 ? sl_figure_duration (length).text : "");
}

static GtkWidget *
row_new (SlSession *owner, guint side)
{
  SlSession *session = sl_session_get_side (owner, side);
  SlDocument *document = sl_session_get_document (session);
  gboolean has_time =
      sl_session_peek (session)->summary != NULL && sl_store_get_profile (sl_session_get_store (session)) == NULL;
  GtkBox *row = g_object_new (GTK_TYPE_BOX, "spacing", 8, "margin-start", 12, "height-request", 30, NULL);
  GtkBox *title = g_object_new (GTK_TYPE_BOX, "spacing", 8, "width-request", 250, "hexpand", !has_time, NULL);
  GtkWidget *name = sl_cell_label_new ("file-name", PANGO_ELLIPSIZE_MIDDLE),
            *length = sl_label_new ("", "secondary numeric");

  sl_label_set (name, sl_document_get_name (document));
  g_object_set (name, "max-width-chars", has_time ? 1 : -1, "hexpand", has_time, NULL);
  g_signal_connect_object (document, "changed", G_CALLBACK (show_length), length, 0);
  show_length (document, length);
  gtk_widget_set_direction (GTK_WIDGET (row), GTK_TEXT_DIR_LTR);
  gtk_box_append (title, sl_side_badge_new (side));
  gtk_box_append (title, name);
  gtk_box_append (title, length);
  gtk_box_append (row, GTK_WIDGET (title));
  if (has_time)
    gtk_box_append (row, sl_minimap_new_for_side (owner, side));
  return GTK_WIDGET (row);
}

GtkWidget *
sl_sides_bar_new (SlSession *session)
{
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  gtk_widget_add_css_class (bar, "overview");
  for (guint side = 0; side < 2; side++)
    gtk_box_append (GTK_BOX (bar), row_new (session, side));
  return bar;
}
