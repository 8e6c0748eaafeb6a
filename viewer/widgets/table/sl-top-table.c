#include "widgets/table/sl-top-table.h"

#include "analysis/stacks/sl-stack-notes.h"
#include "session/sl-signals.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/table/sl-table-copy.h"
#include "widgets/table/sl-top-item.h"

#include <glib/gi18n-lib.h>

enum
{
  SELF,
  TOTAL
};

struct _SlTopTable
{
  AdwBin parent_instance;

  GtkColumnView *view;
  GtkColumnViewColumn *columns[2][SL_TOP_N_PARTS];
  GListStore *items;
  GtkSingleSelection *selection;
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (SlTopTable, sl_top_table, ADW_TYPE_BIN)

enum
{
  PICKED,
  ACTIVATED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

const char *
sl_top_table_get_selected (SlTopTable *self)
{
  const SlTopItem *item = gtk_single_selection_get_selected_item (self->selection);

  return item != NULL ? item->row.key : NULL;
}

static guint
find_row (SlTopTable *self, const char *key)
{
  for (guint i = 0; key != NULL && i < g_list_model_get_n_items (G_LIST_MODEL (self->selection)); i++)
    {
      g_autoptr (SlTopItem) item = g_list_model_get_item (G_LIST_MODEL (self->selection), i);

      if (g_str_equal (item->row.key, key))
        return i;
    }
  return GTK_INVALID_LIST_POSITION;
}

void
sl_top_table_select (SlTopTable *self, const char *key)
{
  if (g_strcmp0 (key, sl_top_table_get_selected (self)) == 0)
    return;
  self->is_updating = TRUE;
  gtk_single_selection_set_selected (self->selection, find_row (self, key));
  self->is_updating = FALSE;
  if (sl_top_table_get_selected (self) != NULL)
    sl_column_view_scroll_to (self->view, gtk_single_selection_get_selected (self->selection));
}

/* A group has only one amount, which its row has twice. */
static void
arrange_columns (SlTopTable *self, const SlStacks *stacks, const char *group_title)
{
  gboolean is_corrected = stacks->block_rate != 0;

  gtk_column_view_column_set_title (self->columns[SELF][SL_TOP_KEY], group_title != NULL ? group_title
                                                                     : sl_value_has_functions (stacks->value)
                                                                         ? _ ("Function")
                                                                         : _ ("Name"));
  for (int side = SELF; side <= TOTAL; side++)
    {
      const char *titles[SL_TOP_N_PARTS] = {
        [SL_TOP_BASIS] = is_corrected                          ? _ ("Raw")
                         : stacks->has_samples && side == SELF ? _ ("Samples")
                                                               : NULL,
        [SL_TOP_VALUE] = group_title != NULL ? is_corrected ? _ ("Corrected") : sl_value_get_title (stacks->value)
                         : side == SELF ? is_corrected ? _ ("Self, corrected") : _ ("Self")
                         : is_corrected ? _ ("Total, corrected")
                                             : _ ("Total"),
        [SL_TOP_MOST] = stacks->sum.most != 0 ? _ ("Up to") : NULL,
        [SL_TOP_SHARE] = _ ("Share"),
        [SL_TOP_BAR] = "",
      };

      for (SlTopPart part = SL_TOP_BASIS; part < SL_TOP_N_PARTS; part++)
        g_object_set (self->columns[side][part], "title", titles[part] != NULL ? titles[part] : "", "visible",
                      titles[part] != NULL && (side == SELF || group_title == NULL), NULL);
    }
}

static int
compare_totals (gconstpointer a, gconstpointer b)
{
  return SL_COMPARE (ABS ((*(const SlTopRow *const *) b)->total.value),
                     ABS ((*(const SlTopRow *const *) a)->total.value));
}

static void
add_items (SlTopTable *self, SlStacks *stacks, const GArray *rows, gboolean are_groups)
{
  g_autoptr (GPtrArray) listed = g_ptr_array_sized_new (rows->len);
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_object_unref);
  gint64 greatest[2] = { 0 };

  for (guint i = 0; i < rows->len; i++)
    {
      const SlTopRow *row = &g_array_index (rows, SlTopRow, i);

      greatest[SELF] = MAX (greatest[SELF], ABS (row->self.value));
      greatest[TOTAL] = MAX (greatest[TOTAL], ABS (row->total.value));
      g_ptr_array_add (listed, (gpointer) row);
    }
  if (listed->len > SL_MAX_TOP_ROWS)
    g_ptr_array_sort (listed, compare_totals);
  for (guint i = 0; i < MIN (listed->len, SL_MAX_TOP_ROWS); i++)
    {
      SlTopItem *item = g_object_new (SL_TYPE_TOP_ITEM, NULL);

      item->stacks = sl_stacks_ref (stacks);
      item->row = *(const SlTopRow *) listed->pdata[i];
      item->is_group = are_groups;
      memcpy (item->greatest, greatest, sizeof greatest);
      g_ptr_array_add (items, item);
    }
  g_list_store_splice (self->items, 0, 0, items->pdata, items->len);
}

void
sl_top_table_set_rows (SlTopTable *self, SlStacks *stacks, const GArray *rows, const char *group_title)
{
  self->is_updating = TRUE;
  g_list_store_remove_all (self->items);
  if (rows != NULL)
    {
      arrange_columns (self, stacks, group_title);
      add_items (self, stacks, rows, group_title != NULL);
    }
  self->is_updating = FALSE;
}

static void
on_selected (SlTopTable *self)
{
  if (!self->is_updating && sl_top_table_get_selected (self) != NULL)
    g_signal_emit (self, signals[PICKED], 0);
}

static void
on_activated (SlTopTable *self, guint position)
{
  gtk_single_selection_set_selected (self->selection, position);
  g_signal_emit (self, signals[ACTIVATED], 0);
}

static void
fill_cell (gconstpointer selection, guint row, int id, SlCell *cell)
{
  g_autoptr (SlTopItem) item = g_list_model_get_item ((gpointer) selection, row);

  sl_top_column_fill (id, item, cell);
}

static SlTable
get_table (GtkWidget *widget)
{
  SlTopTable *self = SL_TOP_TABLE (widget);
  SlTable table = { fill_cell, self->selection, g_list_model_get_n_items (G_LIST_MODEL (self->selection)) };
  g_autoptr (SlTopItem) first = g_list_model_get_item (G_LIST_MODEL (self->items), 0);

  for (int side = SELF; first != NULL && side <= TOTAL; side++)
    for (SlTopPart part = side == SELF ? SL_TOP_KEY : SL_TOP_BASIS; part < SL_TOP_N_PARTS; part++)
      if (gtk_column_view_column_get_visible (self->columns[side][part]))
        sl_table_add_column (&table, sl_top_column_describe (
                                         part, side == TOTAL,
                                         gtk_column_view_column_get_title (self->columns[side][part]), first->stacks));
  return table;
}

static gboolean
sl_top_table_grab_focus (GtkWidget *widget)
{
  SlTopTable *self = SL_TOP_TABLE (widget);

  if (sl_top_table_get_selected (self) == NULL)
    gtk_single_selection_set_selected (self->selection, 0);
  return sl_column_view_grab_focus (self->view);
}

static void
sl_top_table_dispose (GObject *object)
{
  SL_TOP_TABLE (object)->is_updating = TRUE;
  G_OBJECT_CLASS (sl_top_table_parent_class)->dispose (object);
}

static void
sl_top_table_class_init (SlTopTableClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_top_table_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = sl_top_table_grab_focus;
  signals[PICKED] = sl_signal_new (klass, "picked", G_TYPE_NONE);
  signals[ACTIVATED] = sl_signal_new (klass, "activated", G_TYPE_NONE);
}

static void
sl_top_table_init (SlTopTable *self)
{
  self->items = g_list_store_new (SL_TYPE_TOP_ITEM);
  self->view = g_object_new (GTK_TYPE_COLUMN_VIEW, "reorderable", FALSE, NULL);
  for (int side = SELF; side <= TOTAL; side++)
    for (SlTopPart part = side == SELF ? SL_TOP_KEY : SL_TOP_BASIS; part < SL_TOP_N_PARTS; part++)
      self->columns[side][part] = sl_top_columns_append (self->view, part, side == TOTAL);

  g_autoptr (GtkSortListModel) sorted =
      gtk_sort_list_model_new (G_LIST_MODEL (self->items), g_object_ref (gtk_column_view_get_sorter (self->view)));
  g_autoptr (GtkSingleSelection) selection =
      g_object_new (GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect", TRUE, "model", sorted, NULL);

  self->selection = selection;
  gtk_column_view_set_model (self->view, GTK_SELECTION_MODEL (selection));
  gtk_column_view_sort_by_column (self->view, self->columns[SELF][SL_TOP_VALUE], GTK_SORT_DESCENDING);
  g_signal_connect_object (selection, "notify::selected-item", G_CALLBACK (on_selected), self, G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->view, "activate", G_CALLBACK (on_activated), self);
  adw_bin_set_child (ADW_BIN (self), g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, NULL));
  sl_table_copy_offer (GTK_WIDGET (self), get_table);
}
