#include "widgets/table/sl-table-sort.h"

#include <glib/gi18n-lib.h>

#include "widgets/common/sl-widget-utils.h"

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

void
sl_table_sort_offer (GtkWidget *widget, GMenu *menu)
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
