#include "widgets/table/sl-table-copy.h"

#include <glib/gi18n-lib.h>

#include "widgets/common/sl-context-menu.h"
#include "widgets/table/sl-table-sort.h"

typedef struct
{
  GtkWidget *widget;
  SlTableFunc get_table;
  GSimpleActionGroup *actions; /* the widget's */
  GtkWidget *menu;             /* NULL until it is first opened */
} Offer;

static Offer *
offer_of (GtkWidget *widget)
{
  return g_object_get_data (G_OBJECT (widget), "table-copy");
}

static void
copy (GtkWidget *widget, GVariant *unused, GAction *action)
{
  gboolean is_csv = g_str_equal (g_action_get_name (action), "csv");
  SlTable table = offer_of (widget)->get_table (widget);
  g_autofree char *text = is_csv ? sl_table_to_csv (&table) : sl_table_to_markdown (&table);
  g_autofree char *message =
      g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s row copied as %s", "%s rows copied as %s", table.n_rows),
                       sl_humanize_count (table.n_rows).text, is_csv ? "CSV" : "Markdown");

  if (table.n_rows > 0)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
  gtk_widget_activate_action (widget, "win.say", "s", table.n_rows > 0 ? message : _ ("The table is empty"));
}

static GMenuModel *
menu_new (void)
{
  GMenu *menu = g_menu_new ();
  g_autoptr (GMenuItem) markdown = g_menu_item_new (_ ("Copy Table as _Markdown"), "copy.markdown");

  g_menu_item_set_attribute (markdown, "accel", "s", "<Control><Shift>c");
  g_menu_append_item (menu, markdown);
  g_menu_append (menu, _ ("Copy Table as _CSV"), "copy.csv");
  return G_MENU_MODEL (menu);
}

/* The columns may have changed since it was last open. */
static void
open_menu (Offer *offer, int n_presses, double x, double y)
{
  g_autoptr (GMenuModel) model = menu_new ();

  sl_table_sort_offer (offer->widget, G_MENU (model));
  if (offer->menu == NULL)
    offer->menu = sl_context_menu_new (offer->widget, NULL);
  gtk_popover_menu_set_menu_model (GTK_POPOVER_MENU (offer->menu), model);
  sl_context_menu_open (offer->menu, x, y);
}

static gboolean
on_menu_key (GtkWidget *widget, GVariant *arguments, gpointer offer)
{
  open_menu (offer, 1, gtk_widget_get_width (widget) / 3.0, 30);
  return GDK_EVENT_STOP;
}

void
sl_table_copy_offer (GtkWidget *widget, SlTableFunc get_table)
{
  static const char *const names[] = { "markdown", "csv" };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  Offer *offer = g_memdup2 (&(Offer){ widget, get_table, actions, NULL }, sizeof (Offer));
  GtkEventController *click = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL),
                     *keys = gtk_shortcut_controller_new ();

  g_object_set_data_full (G_OBJECT (widget), "table-copy", offer, g_free);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (GSimpleAction) action = g_simple_action_new (names[i], NULL);

      g_signal_connect_object (action, "activate", G_CALLBACK (copy), widget, G_CONNECT_SWAPPED);
      g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (action));
    }
  gtk_widget_insert_action_group (widget, "copy", G_ACTION_GROUP (actions));

  g_signal_connect_swapped (click, "pressed", G_CALLBACK (open_menu), offer);
  gtk_shortcut_controller_add_shortcut (GTK_SHORTCUT_CONTROLLER (keys),
                                        gtk_shortcut_new (gtk_shortcut_trigger_parse_string ("Menu|<Shift>F10"),
                                                          gtk_callback_action_new (on_menu_key, offer, NULL)));
  gtk_shortcut_controller_add_shortcut (GTK_SHORTCUT_CONTROLLER (keys),
                                        gtk_shortcut_new (gtk_shortcut_trigger_parse_string ("<Control><Shift>c"),
                                                          gtk_named_action_new ("copy.markdown")));
  gtk_widget_add_controller (widget, click);
  gtk_widget_add_controller (widget, keys);
}

static GtkWidget *
serve (GtkWidget *button, GtkWidget *widget)
{
  gtk_widget_insert_action_group (button, "copy", G_ACTION_GROUP (offer_of (widget)->actions));
  return button;
}

GtkWidget *
sl_table_copy_button_new (GtkWidget *widget)
{
  g_autoptr (GMenuModel) model = menu_new ();
  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "edit-copy-symbolic", "menu-model", model,
                                    "has-frame", FALSE, "tooltip-text", _ ("Copy Table"), NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Copy Table"), -1);
  return serve (button, widget);
}

GtkWidget *
sl_table_copy_markdown_button_new (GtkWidget *widget)
{
  return serve (g_object_new (GTK_TYPE_BUTTON, "label", _ ("Copy as Markdown"), "action-name", "copy.markdown",
                              "valign", GTK_ALIGN_CENTER, NULL),
                widget);
}
