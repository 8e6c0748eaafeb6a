#include "widgets/compare/sl-sides-bar.h"

#include "widgets/common/sl-widget-utils.h"
#include "widgets/timeline/sl-minimap.h"

#include <glib/gi18n-lib.h>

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
  const SlDocumentState *known = sl_document_peek (document);
  gint64 length = known->boot != NULL ? known->boot->time.to - known->boot->firmware_end : known->status.duration;

  sl_label_set (label, known->state == SL_READ_ALL && length > 0 ? sl_humanize_duration (length).text : "");
}

static char *
dup_path (SlSession *owner, guint side)
{
  const GPtrArray *inputs = sl_document_get_inputs (sl_session_get_side (owner, side)->document);

  return g_canonicalize_filename (sl_input_get_path (inputs->pdata[0]), NULL);
}

/* If the other side's file has the same name, it begins with the nearest folder that differs. */
static char *
dup_name (SlSession *owner, guint side)
{
  g_autofree char *own = dup_path (owner, side), *other = dup_path (owner, !side);
  gsize start = strlen (own), other_start = strlen (other);

  while (start > 0 && other_start > 0 && own[start - 1] == other[other_start - 1])
    {
      start--;
      other_start--;
    }
  if (g_str_equal (own, other) || strchr (own + start, G_DIR_SEPARATOR) == NULL)
    return g_strdup (sl_document_get_name (sl_session_get_side (owner, side)->document));
  while (start > 0 && own[start - 1] != G_DIR_SEPARATOR)
    start--;
  return g_filename_display_name (own + start);
}

static void
show_runs (SlSession *session, GtkMenuButton *button)
{
  guint n_runs = 1 + g_strv_length ((GStrv) sl_session_get_further_runs (session));
  g_autofree char *label = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u run", "%u runs", n_runs), n_runs);

  gtk_menu_button_set_label (button, label);
}

static GtkWidget *
runs_button_new (SlSession *session, guint side)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  g_menu_append (menu, _ ("Add Runs…"), side == 0 ? "win.add-runs(0)" : "win.add-runs(1)");
  g_menu_append (menu, _ ("Keep Only the First Run"), side == 0 ? "win.drop-runs(0)" : "win.drop-runs(1)");

  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "menu-model", menu, "has-frame", FALSE, "valign",
                                    GTK_ALIGN_CENTER, "width-request", 96, NULL);

  gtk_widget_set_tooltip_text (button, side == 0 ? _ ("The runs of A") : _ ("The runs of B"));
  g_signal_connect_object (session, "runs-changed", G_CALLBACK (show_runs), button, 0);
  show_runs (session, GTK_MENU_BUTTON (button));
  return button;
}

static GtkWidget *
row_new (SlSession *owner, guint side)
{
  SlSession *session = sl_session_get_side (owner, side);
  SlDocument *document = session->document;
  gboolean has_time =
      sl_session_peek (session)->lod_tree != NULL && sl_store_get_profile (sl_session_get_store (session)) == NULL;
  GtkBox *row = g_object_new (GTK_TYPE_BOX, "spacing", 8, "margin-start", 12, "height-request", 30, NULL);
  GtkBox *title = g_object_new (GTK_TYPE_BOX, "spacing", 8, "width-request", 360, "hexpand", !has_time, NULL);
  GtkWidget *name = sl_cell_label_new ("file-name", PANGO_ELLIPSIZE_MIDDLE),
            *length = sl_label_new ("", "secondary numeric");

  g_autofree char *text = dup_name (owner, side);

  sl_label_set (name, text);
  g_object_set (name, "max-width-chars", has_time ? 1 : -1, "hexpand", has_time, NULL);
  g_signal_connect_object (document, "changed", G_CALLBACK (show_length), length, 0);
  show_length (document, length);
  gtk_widget_set_direction (GTK_WIDGET (row), GTK_TEXT_DIR_LTR);
  sl_box_add (title, sl_side_badge_new (side), name, length, runs_button_new (session, side), NULL);
  gtk_box_append (row, GTK_WIDGET (title));
  if (has_time)
    gtk_box_append (row, sl_minimap_new_for_side (owner, side));
  return GTK_WIDGET (row);
}

GtkWidget *
sl_sides_bar_new (SlSession *session)
{
  GtkWidget *bar = sl_vbox_new (0, NULL);

  gtk_widget_add_css_class (bar, "minimap-bar");
  for (guint side = 0; side < 2; side++)
    gtk_box_append (GTK_BOX (bar), row_new (session, side));
  return bar;
}
