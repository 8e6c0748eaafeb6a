#include "widgets/table/sl-table-view-private.h"

#include "analysis/query/sl-pattern.h"
#include "session/sl-object-utils.h"
#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/table/sl-incremental-model.h"
#include "widgets/table/sl-table-menu.h"

G_DEFINE_TYPE_WITH_PRIVATE (SlTableView, sl_table_view, ADW_TYPE_BIN)

enum
{
  PICKED,
  ACTIVATED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

SlTableViewPrivate *
sl_table_view_get_private (SlTableView *self)
{
  return sl_table_view_get_instance_private (self);
}

GtkColumnView *
sl_table_view_get_column_view (SlTableView *self)
{
  return sl_table_view_get_private (self)->view;
}

/* Items. Each stands for a row, and has its key. */

#define SL_TYPE_TABLE_ITEM (sl_table_item_get_type ())
G_DECLARE_FINAL_TYPE (SlTableItem, sl_table_item, SL, TABLE_ITEM, GObject)

struct _SlTableItem
{
  GObject parent_instance;
  guint row;
  char *key; /* or NULL */
};

G_DEFINE_FINAL_TYPE (SlTableItem, sl_table_item, G_TYPE_OBJECT)

static void
sl_table_item_finalize (GObject *object)
{
  g_free (SL_TABLE_ITEM (object)->key);
  G_OBJECT_CLASS (sl_table_item_parent_class)->finalize (object);
}

static void
sl_table_item_class_init (SlTableItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_table_item_finalize;
}

static void
sl_table_item_init (SlTableItem *self)
{
}

guint
sl_table_item_get_row (gconstpointer item)
{
  return ((const SlTableItem *) item)->row;
}

/* The list holds the item. */
static SlTableItem *
item_at (gpointer list, guint position)
{
  g_autoptr (SlTableItem) item = g_list_model_get_item (list, position);
  return item;
}

static guint
row_at (const SlTableViewPrivate *priv, guint position)
{
  const SlTableItem *item = item_at (priv->listed, position);

  return priv->is_sliding ? position : item != NULL ? item->row : GTK_INVALID_LIST_POSITION;
}

/* The selection */

guint
sl_table_view_get_selected (SlTableView *self)
{
  const SlTableViewPrivate *priv = sl_table_view_get_private (self);

  return row_at (priv, gtk_single_selection_get_selected (priv->selection));
}

const char *
sl_table_view_get_selected_key (SlTableView *self)
{
  const SlTableViewPrivate *priv = sl_table_view_get_private (self);
  const SlTableItem *item = item_at (priv->listed, gtk_single_selection_get_selected (priv->selection));

  return item != NULL ? item->key : NULL;
}

void
sl_table_view_set_needs_selection (SlTableView *self, gboolean needs_selection)
{
  g_object_set (sl_table_view_get_private (self)->selection, "autoselect", needs_selection, "can-unselect",
                !needs_selection, NULL);
}

/* Before its rows have been measured, a list takes them all to be at its top, and would then draw only the first. */
static gboolean
scroll_once_measured (GtkWidget *view, GdkFrameClock *clock, gpointer n_frames)
{
  guint position =
      gtk_single_selection_get_selected (GTK_SINGLE_SELECTION (gtk_column_view_get_model (GTK_COLUMN_VIEW (view))));

  if (++*(guint *) n_frames < 2)
    return G_SOURCE_CONTINUE;
  if (position != GTK_INVALID_LIST_POSITION)
    sl_column_view_scroll_to (GTK_COLUMN_VIEW (view), position);
  return G_SOURCE_REMOVE;
}

/* Selects @row or, if that is not listed, the row of the chosen key. */
static void
place_selection (SlTableViewPrivate *priv, guint row, gboolean scrolls)
{
  guint position = gtk_single_selection_get_autoselect (priv->selection) ? 0 : GTK_INVALID_LIST_POSITION;
  gboolean is_sought = row != GTK_INVALID_LIST_POSITION || priv->selected_key != NULL, is_found = FALSE;
  guint n_given = gtk_slice_list_model_get_size (priv->incremental_model);
  const SlTableItem *item;

  priv->is_updating = TRUE;
  for (guint i = 0; is_sought && !is_found && (item = item_at (priv->listed, i)) != NULL; i++)
    if ((is_found = item->row == row || (item->key != NULL && g_strcmp0 (item->key, priv->selected_key) == 0)))
      sl_incremental_model_reach (priv->incremental_model, (position = i) + 1);
  gtk_single_selection_set_selected (priv->selection, position);
  priv->is_updating = FALSE;
  if (!scrolls || item_at (priv->listed, position) == NULL)
    return;
  if (position < n_given)
    sl_column_view_scroll_to (priv->view, position);
  else
    gtk_widget_add_tick_callback (GTK_WIDGET (priv->view), scroll_once_measured, g_new0 (guint, 1), g_free);
}

void
sl_table_view_select (SlTableView *self, guint row)
{
  SlTableViewPrivate *priv = sl_table_view_get_private (self);

  if (row != sl_table_view_get_selected (self) && row < priv->table.n_rows)
    place_selection (priv, row, TRUE);
}

static void
keep_focus (SlTableView *self)
{
  if (gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL && gtk_widget_get_mapped (GTK_WIDGET (self)))
    sl_column_view_grab_focus (sl_table_view_get_column_view (self));
}

gboolean
sl_table_view_select_key (SlTableView *self, const char *key)
{
  SlTableViewPrivate *priv = sl_table_view_get_private (self);

  if (g_strcmp0 (key, priv->selected_key) == 0)
    return FALSE;
  sl_set_string (&priv->selected_key, key);
  place_selection (priv, GTK_INVALID_LIST_POSITION, TRUE);
  keep_focus (self);
  return TRUE;
}

static void
on_selected (SlTableView *self)
{
  SlTableViewPrivate *priv = sl_table_view_get_private (self);

  if (priv->is_updating || sl_table_view_get_selected (self) == GTK_INVALID_LIST_POSITION)
    return;
  sl_set_string (&priv->selected_key, sl_table_view_get_selected_key (self));
  g_signal_emit (self, signals[PICKED], 0);
}

static void
on_activated (SlTableView *self, guint position)
{
  gtk_single_selection_set_selected (sl_table_view_get_private (self)->selection, position);
  g_signal_emit (self, signals[ACTIVATED], 0);
}

/* Rows */

/* Gives the items that stay their new rows, and adds the others to @added. Returns all of them. */
static GPtrArray *
match_items (SlTableView *self, guint n_rows, GPtrArray *added)
{
  char *(*dup_key) (SlTableView *, guint) = SL_TABLE_VIEW_GET_CLASS (self)->dup_key;
  g_autoptr (GHashTable) old = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *all = g_ptr_array_new_full (n_rows, g_object_unref);
  SlTableItem *item;

  for (guint i = 0; dup_key != NULL && (item = item_at (sl_table_view_get_private (self)->items, i)) != NULL; i++)
    g_hash_table_insert (old, item->key, item);
  for (guint row = 0; row < n_rows; row++)
    {
      g_autofree char *key = dup_key != NULL ? dup_key (self, row) : NULL;

      if (key != NULL && g_hash_table_steal_extended (old, key, NULL, (gpointer *) &item))
        g_object_ref (item);
      else
        {
          g_ptr_array_add (added, item = g_object_new (SL_TYPE_TABLE_ITEM, NULL));
          item->key = g_steal_pointer (&key);
        }
      item->row = row;
      g_ptr_array_add (all, item);
    }
  return all;
}

void
sl_table_view_set (SlTableView *self, const SlTable *table)
{
  SlTableViewPrivate *priv = sl_table_view_get_private (self);
  guint n_old = g_list_model_get_n_items (G_LIST_MODEL (priv->items));
  g_autoptr (GPtrArray) added = g_ptr_array_new (), all = match_items (self, table != NULL ? table->n_rows : 0, added);
  gboolean only_grows = n_old > 0 && all->len - added->len == n_old;
  const GPtrArray *appended = only_grows ? added : all;

  priv->is_updating = TRUE;
  if (!only_grows)
    {
      keep_focus (self);
      g_list_store_remove_all (priv->items);
      sl_incremental_model_restart (priv->incremental_model);
      priv->table.n_rows = 0;
    }
  if (table != NULL)
    sl_table_view_adopt (self, table);
  sl_table_view_refresh (self);
  gtk_sorter_changed (gtk_column_view_get_sorter (priv->view), GTK_SORTER_CHANGE_DIFFERENT);
  g_list_store_splice (priv->items, only_grows ? n_old : 0, 0, appended->pdata, appended->len);
  place_selection (priv, GTK_INVALID_LIST_POSITION, !only_grows);
}

void
sl_table_view_set_sliding (SlTableView *self, const SlTable *table, GListModel *rows)
{
  SlTableViewPrivate *priv = sl_table_view_get_private (self);

  priv->is_sliding = TRUE;
  sl_table_view_adopt (self, table);
  gtk_single_selection_set_model (priv->selection, rows);
}

static gboolean
passes_filter (gpointer item, gpointer pattern)
{
  return g_regex_match (pattern, SL_TABLE_ITEM (item)->key, 0, NULL);
}

guint
sl_table_view_filter (SlTableView *self, const char *text)
{
  SlTableViewPrivate *priv = sl_table_view_get_private (self);

  priv->is_updating = TRUE;
  gtk_custom_filter_set_filter_func (priv->filter, passes_filter, sl_pattern_for_key (text),
                                     (GDestroyNotify) g_regex_unref);
  place_selection (priv, GTK_INVALID_LIST_POSITION, FALSE);
  return g_list_model_get_n_items (priv->listed);
}

/* Copying */

static void
fill_listed (gconstpointer data, guint position, int id, SlCell *cell)
{
  const SlTableViewPrivate *priv = data;

  priv->table.fill (priv->table.data, row_at (priv, position), id, cell);
}

static SlTable
get_listed (GtkWidget *widget)
{
  const SlTableViewPrivate *priv = sl_table_view_get_private (SL_TABLE_VIEW (widget));
  SlTable table = { fill_listed, priv,
                    g_list_model_get_n_items (priv->is_sliding ? G_LIST_MODEL (priv->selection) : priv->listed) };

  for (guint i = 0; table.n_rows > 0 && i < priv->table.n_columns; i++)
    if (!priv->table.columns[i].is_hidden)
      sl_table_add_column (&table, priv->table.columns[i]);
  return table;
}

static gboolean
sl_table_view_grab_focus (GtkWidget *widget)
{
  return sl_column_view_grab_focus (sl_table_view_get_column_view (SL_TABLE_VIEW (widget)));
}

static void
sl_table_view_dispose (GObject *object)
{
  sl_table_view_get_private (SL_TABLE_VIEW (object))->is_updating = TRUE;
  G_OBJECT_CLASS (sl_table_view_parent_class)->dispose (object);
}

static void
sl_table_view_finalize (GObject *object)
{
  SlTableViewPrivate *priv = sl_table_view_get_private (SL_TABLE_VIEW (object));

  for (guint i = 0; i < SL_MAX_COLUMNS; i++)
    g_free (priv->numbers[i]);
  g_hash_table_unref (priv->bound);
  g_object_unref (priv->incremental_model);
  g_free (priv->selected_key);
  G_OBJECT_CLASS (sl_table_view_parent_class)->finalize (object);
}

static void
sl_table_view_class_init (SlTableViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_table_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = sl_table_view_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = sl_table_view_grab_focus;
  sl_table_view_class_init_cells (klass);
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "tableview");
  signals[PICKED] = sl_signal_new (klass, "picked", G_TYPE_NONE);
  signals[ACTIVATED] = sl_signal_new (klass, "activated", G_TYPE_NONE);
}

static void
sl_table_view_init (SlTableView *self)
{
  SlTableViewPrivate *priv = sl_table_view_get_private (self);

  priv->bound = g_hash_table_new (NULL, NULL);
  priv->items = g_list_store_new (SL_TYPE_TABLE_ITEM);
  priv->filter = gtk_custom_filter_new (NULL, NULL, NULL);
  priv->view = g_object_new (GTK_TYPE_COLUMN_VIEW, "reorderable", FALSE, NULL);
  priv->listed = G_LIST_MODEL (gtk_sort_list_model_new (
      G_LIST_MODEL (gtk_filter_list_model_new (G_LIST_MODEL (priv->items), GTK_FILTER (priv->filter))),
      g_object_ref (gtk_column_view_get_sorter (priv->view))));
  priv->incremental_model = sl_incremental_model_new (priv->listed);

  g_autoptr (GtkSingleSelection) selection =
      gtk_single_selection_new (G_LIST_MODEL (g_object_ref (priv->incremental_model)));

  priv->selection = selection;
  gtk_column_view_set_model (priv->view, GTK_SELECTION_MODEL (selection));
  sl_follow_width (GTK_WIDGET (self), sl_table_view_fit_columns);
  g_signal_connect_object (selection, "notify::selected-item", G_CALLBACK (on_selected), self, G_CONNECT_SWAPPED);
  g_signal_connect_swapped (priv->view, "activate", G_CALLBACK (on_activated), self);
  /* Until it has columns, GTK would draw it as if it had been scrolled past its end. */
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", priv->view, "visible", FALSE, NULL));
  sl_table_menu_offer (GTK_WIDGET (self), get_listed);
}
