#include "widgets/table/sl-table-menu.h"

#include <glib/gi18n-lib.h>

#include "widgets/common/sl-context-menu.h"
#include "widgets/common/sl-widget-utils.h"

typedef struct
{
  SlTableFunc get_table;
  GSimpleActionGroup *actions; /* the widget's */
  GtkWidget *menu;             /* NULL until it is first opened */
} Offer;

static Offer *
offer_of (GtkWidget *widget)
{
  return g_object_get_data (G_OBJECT (widget), "table-menu");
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

static void
sort (GtkColumnView *view, GVariant *parameter)
{
  guint index, direction;

  g_variant_get (parameter, "(uu)", &index, &direction);

  g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (gtk_column_view_get_columns (view), index);
  gtk_column_view_sort_by_column (view, column, (GtkSortType) direction);
}

static void
add_columns (GMenu *menu, GtkColumnView *view, const char *title, GtkSortType direction)
{
  g_autoptr (GMenu) columns = g_menu_new ();

  for (guint i = 0; i < g_list_model_get_n_items (gtk_column_view_get_columns (view)); i++)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (gtk_column_view_get_columns (view), i);
      g_autoptr (GString) label = g_string_new (gtk_column_view_column_get_title (column));

      if (!gtk_column_view_column_get_visible (column) || gtk_column_view_column_get_sorter (column) == NULL
          || label->len == 0)
        continue;
      g_string_replace (label, "_", "__", 0);

      g_autoptr (GMenuItem) item = g_menu_item_new (label->str, NULL);
      g_menu_item_set_action_and_target (item, "sort.by", "(uu)", i, direction);
      g_menu_append_item (columns, item);
    }
  if (g_menu_model_get_n_items (G_MENU_MODEL (columns)) > 0)
    g_menu_append_submenu (menu, title, G_MENU_MODEL (columns));
}

/* A column's title takes no focus, so the keyboard sorts from here. */
static void
offer_sorting (GtkWidget *widget, GMenu *menu)
{
  GtkColumnView *view = sl_column_view_find (widget);

  if (view == NULL)
    return;

  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GSimpleAction) action = g_simple_action_new ("by", G_VARIANT_TYPE ("(uu)"));

  g_signal_connect_object (action, "activate", G_CALLBACK (sort), view, G_CONNECT_SWAPPED);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (action));
  gtk_widget_insert_action_group (widget, "sort", G_ACTION_GROUP (actions));
  add_columns (menu, view, _ ("Sort _Descending By"), GTK_SORT_DESCENDING);
  add_columns (menu, view, _ ("Sort _Ascending By"), GTK_SORT_ASCENDING);
}

/* The columns may have changed since it was last open. */
static void
open_menu (GtkWidget *widget, int n_presses, double x, double y)
{
  Offer *offer = offer_of (widget);
  g_autoptr (GMenuModel) model = menu_new ();

  offer_sorting (widget, G_MENU (model));
  if (offer->menu == NULL)
    offer->menu = sl_context_menu_new (widget, NULL);
  gtk_popover_menu_set_menu_model (GTK_POPOVER_MENU (offer->menu), model);
  sl_context_menu_open (offer->menu, x, y);
}

static gboolean
on_menu_key (GtkWidget *widget, GVariant *arguments, gpointer unused)
{
  open_menu (widget, 1, gtk_widget_get_width (widget) / 3.0, 30);
  return GDK_EVENT_STOP;
}

void
sl_table_menu_offer (GtkWidget *widget, SlTableFunc get_table)
{
  static const char *const names[] = { "markdown", "csv" };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  Offer *offer = g_memdup2 (&(Offer){ get_table, actions, NULL }, sizeof (Offer));

  g_object_set_data_full (G_OBJECT (widget), "table-menu", offer, g_free);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (GSimpleAction) action = g_simple_action_new (names[i], NULL);

      g_signal_connect_object (action, "activate", G_CALLBACK (copy), widget, G_CONNECT_SWAPPED);
      g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (action));
    }
  gtk_widget_insert_action_group (widget, "copy", G_ACTION_GROUP (actions));

  sl_add_controller (widget, g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL), "pressed",
                     open_menu, NULL);
  sl_add_shortcut (widget, "Menu|<Shift>F10", gtk_callback_action_new (on_menu_key, NULL, NULL));
  sl_add_shortcut (widget, "<Control><Shift>c", gtk_named_action_new ("copy.markdown"));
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
  GtkWidget *button = sl_icon_button_new (GTK_TYPE_MENU_BUTTON, "edit-copy-symbolic", _ ("Copy Table"));

  gtk_menu_button_set_menu_model (GTK_MENU_BUTTON (button), model);
  return serve (button, widget);
}

GtkWidget *
sl_table_copy_markdown_button_new (GtkWidget *widget)
{
  return serve (g_object_new (GTK_TYPE_BUTTON, "label", _ ("Copy as Markdown"), "action-name", "copy.markdown",
                              "valign", GTK_ALIGN_CENTER, NULL),
                widget);
}
