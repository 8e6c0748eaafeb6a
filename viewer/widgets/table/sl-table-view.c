#include "widgets/table/sl-table-view.h"

#include "paint/common/sl-table-paint.h"
#include "session/sl-signals.h"
#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/table/sl-incremental-model.h"
#include "widgets/table/sl-table-copy.h"

/* A column's index is the data of its callbacks, and a row's is that of its item. */
#define MOST_NARROW_COLUMNS 10

struct _SlTableView
{
  AdwBin parent_instance;

  SlTable table;
  char *titles; /* of the columns that are built */
  GtkColumnView *view;
  GListStore *items;
  GtkSingleSelection *selection;
  gboolean is_updating;
  GtkSliceListModel *incremental_model;
};

G_DEFINE_FINAL_TYPE (SlTableView, sl_table_view, ADW_TYPE_BIN)

enum
{
  PICKED,
  ACTIVATED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static guint
index_of (gpointer object)
{
  return GPOINTER_TO_UINT (g_object_get_data (object, "index"));
}

static guint
row_at (SlTableView *self, guint position)
{
  g_autoptr (GObject) item = g_list_model_get_item (gtk_slice_list_model_get_model (self->incremental_model), position);

  return item != NULL ? index_of (item) : GTK_INVALID_LIST_POSITION;
}

/* Cells */

static void
paint_bar (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  if (sl_chart_get_subject (chart) != NULL)
    sl_table_paint_bar (canvas, sl_chart_get_subject (chart), (SlBox){ 0, 0, width, height });
}

static GtkWidget *
cell_new (SlShows shows)
{
  GtkWidget *box, *label;

  if (shows == SL_SHOWS_BAR)
    return sl_chart_new (paint_bar, 70, 28, NULL);
  if (shows == SL_SHOWS_QUANTITY)
    return sl_duration_label_new ();
  if (shows >= SL_SHOWS_VERDICT)
    return g_object_new (GTK_TYPE_LABEL, "halign", shows == SL_SHOWS_NUMBER ? GTK_ALIGN_END : GTK_ALIGN_START, NULL);

  label = sl_cell_label_new ("key", shows == SL_SHOWS_KEY ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_START);
  g_object_set (label, "width-chars", shows == SL_SHOWS_KEY ? 16 : 8, "max-width-chars", shows == SL_SHOWS_KEY ? 18 : 8,
                NULL);
  box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  if (shows == SL_SHOWS_KEY)
    gtk_box_append (GTK_BOX (box), sl_swatch_new ());
  gtk_box_append (GTK_BOX (box), label);
  return box;
}

static void
on_setup (GObject *factory, GtkListItem *item, SlTableView *self)
{
  GtkWidget *child = cell_new (self->table.columns[index_of (factory)].shows);

  gtk_widget_set_valign (child, GTK_ALIGN_CENTER);
  gtk_list_item_set_child (item, child);
}

static void
on_bind (GObject *factory, GtkListItem *item, SlTableView *self)
{
  static const char *const tones[] = { NULL, "secondary", "more", "less" };
  SlShows shows = self->table.columns[index_of (factory)].shows;
  SlCell cell = sl_table_get (&self->table, index_of (gtk_list_item_get_item (item)), index_of (factory));
  GtkWidget *child = gtk_list_item_get_child (item);

  gtk_widget_set_css_classes (child, (const char *[]){ shows == SL_SHOWS_VERDICT  ? "verdict"
                                                       : shows >= SL_SHOWS_NUMBER ? "numeric"
                                                                                  : "horizontal",
                                                       tones[cell.tone], NULL });
  if (shows == SL_SHOWS_KEY)
    sl_swatch_set_hue (gtk_widget_get_first_child (child), sl_hue_of_key (sl_cell_get_text (&cell)));
  if (shows == SL_SHOWS_BAR)
    sl_chart_set_subject (SL_CHART (child), g_memdup2 (&cell, sizeof cell), g_free);
  else if (shows == SL_SHOWS_QUANTITY)
    sl_figure_label_set (child, sl_cell_get_text (&cell));
  else
    sl_label_set (shows <= SL_SHOWS_TEXT ? gtk_widget_get_last_child (child) : child, sl_cell_get_text (&cell));
}

/* Columns */

typedef struct
{
  SlTableView *view;
  guint column;
} Order;

/* A cell without a number is the least. */
static int
compare_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  const Order *order = data;
  SlCell x = sl_table_get (&order->view->table, index_of ((gpointer) a), order->column),
         y = sl_table_get (&order->view->table, index_of ((gpointer) b), order->column);

  if (order->view->table.columns[order->column].shows <= SL_SHOWS_TEXT)
    return gtk_ordering_from_cmpfunc (strcmp (sl_cell_get_text (&x), sl_cell_get_text (&y)));
  return isnan (x.number) || isnan (y.number) ? !isnan (x.number) - !isnan (y.number)
                                              : (x.number > y.number) - (x.number < y.number);
}

static void
append_column (SlTableView *self, guint index)
{
  const SlTableColumn *model = &self->table.columns[index];
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autofree char *title = sl_text_printable (model->title);
  g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (title, factory);
  g_autoptr (GtkCustomSorter) sorter =
      gtk_custom_sorter_new (compare_rows, g_memdup2 (&(Order){ self, index }, sizeof (Order)), g_free);

  g_object_set_data (G_OBJECT (factory), "index", GUINT_TO_POINTER (index));
  g_signal_connect (factory, "setup", G_CALLBACK (on_setup), self);
  g_signal_connect (factory, "bind", G_CALLBACK (on_bind), self);
  g_object_set (column, "expand",
                model->shows <= SL_SHOWS_TEXT
                    || (model->shows == SL_SHOWS_BAR && self->table.columns[0].shows == SL_SHOWS_KEY),
                "sorter", model->shows != SL_SHOWS_BAR ? sorter : NULL, NULL);
  g_object_set_data (G_OBJECT (column), "repeats",
                     GINT_TO_POINTER (model->shows == SL_SHOWS_BAR || model->shows == SL_SHOWS_WORD));
  gtk_column_view_append_column (self->view, column);
  if (model->shows >= SL_SHOWS_NUMBER)
    gtk_widget_set_halign (sl_column_view_get_last_title (self->view), GTK_ALIGN_END);
}

/* A bar or a word only repeats what stands elsewhere, so those are the first to go. */
static void
fit_columns (GtkWidget *widget, gboolean is_narrow)
{
  SlTableView *self = SL_TABLE_VIEW (widget);
  GListModel *built = gtk_column_view_get_columns (self->view);

  for (guint i = 0; i < g_list_model_get_n_items (built); i++)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (built, i);

      gtk_column_view_column_set_visible (column, !is_narrow || g_list_model_get_n_items (built) <= MOST_NARROW_COLUMNS
                                                      || g_object_get_data (G_OBJECT (column), "repeats") == NULL);
    }
}

/* The same columns stay, and with them the user's order. */
static void
build_columns (SlTableView *self)
{
  GListModel *built = gtk_column_view_get_columns (self->view);
  g_autoptr (GString) titles = g_string_new (NULL);

  for (guint i = 0; i < self->table.n_columns; i++)
    g_string_append_printf (titles, "%s %d\n", self->table.columns[i].title, self->table.columns[i].shows);
  if (g_strcmp0 (titles->str, self->titles) == 0)
    return;

  gtk_column_view_sort_by_column (self->view, NULL, GTK_SORT_ASCENDING);
  while (g_list_model_get_n_items (built) > 0)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (built, 0);

      gtk_column_view_remove_column (self->view, column);
    }
  g_free (self->titles);
  self->titles = g_strdup (titles->str);
  for (guint i = 0; i < self->table.n_columns; i++)
    if (self->table.columns[i].audience != SL_FOR_PROGRAMS)
      append_column (self, i);
  fit_columns (GTK_WIDGET (self), gtk_widget_has_css_class (GTK_WIDGET (self), "narrow"));
}

/* Rows */

guint
sl_table_view_get_selected (SlTableView *self)
{
  return row_at (self, gtk_single_selection_get_selected (self->selection));
}

static void
add_rows (SlTableView *self)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint row = 0; row < self->table.n_rows; row++)
    {
      GObject *item = g_object_new (G_TYPE_OBJECT, NULL);

      g_object_set_data (item, "index", GUINT_TO_POINTER (row));
      g_ptr_array_add (items, item);
    }
  sl_incremental_model_restart (self->incremental_model);
  g_list_store_splice (self->items, 0, 0, items->pdata, items->len);
}

void
sl_table_view_select (SlTableView *self, guint row)
{
  guint position = 0;

  if (row == sl_table_view_get_selected (self) || row >= self->table.n_rows)
    return;
  while (row_at (self, position) != row)
    position++;
  self->is_updating = TRUE;
  sl_incremental_model_reach (self->incremental_model, position + 1);
  gtk_single_selection_set_selected (self->selection, position);
  self->is_updating = FALSE;
  sl_column_view_scroll_to (self->view, position);
}

void
sl_table_view_set (SlTableView *self, const SlTable *table, guint selected)
{
  gboolean has_focus =
      gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL && gtk_widget_get_mapped (GTK_WIDGET (self));

  self->is_updating = TRUE;
  if (has_focus)
    sl_column_view_grab_focus (self->view);
  g_list_store_remove_all (self->items);
  self->table.n_rows = 0;
  if (table != NULL)
    {
      self->table = *table;
      build_columns (self);
    }
  add_rows (self);
  self->is_updating = FALSE;
  sl_table_view_select (self, selected);
}

static void
fill_sorted (gconstpointer data, guint position, int id, SlCell *cell)
{
  SlTableView *self = (SlTableView *) data;

  self->table.fill (self->table.data, row_at (self, position), id, cell);
}

static SlTable
get_sorted (GtkWidget *widget)
{
  SlTable table = SL_TABLE_VIEW (widget)->table;

  table.fill = fill_sorted;
  table.data = widget;
  table.n_columns = table.n_rows > 0 ? table.n_columns : 0;
  return table;
}

static void
on_selected (SlTableView *self)
{
  if (!self->is_updating && self->table.n_rows > 0)
    g_signal_emit (self, signals[PICKED], 0);
}

static void
on_activated (SlTableView *self, guint position)
{
  gtk_single_selection_set_selected (self->selection, position);
  g_signal_emit (self, signals[ACTIVATED], 0);
}

static gboolean
sl_table_view_grab_focus (GtkWidget *widget)
{
  return sl_column_view_grab_focus (SL_TABLE_VIEW (widget)->view);
}

static void
sl_table_view_dispose (GObject *object)
{
  SL_TABLE_VIEW (object)->is_updating = TRUE;

  g_clear_pointer (&SL_TABLE_VIEW (object)->titles, g_free);
  G_OBJECT_CLASS (sl_table_view_parent_class)->dispose (object);
}

static void
sl_table_view_class_init (SlTableViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_table_view_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = sl_table_view_grab_focus;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "tableview");
  signals[PICKED] = sl_signal_new (klass, "picked", G_TYPE_NONE);
  signals[ACTIVATED] = sl_signal_new (klass, "activated", G_TYPE_NONE);
}

static void
sl_table_view_init (SlTableView *self)
{
  self->items = g_list_store_new (G_TYPE_OBJECT);
  self->view = g_object_new (GTK_TYPE_COLUMN_VIEW, "reorderable", FALSE, NULL);

  self->incremental_model = sl_incremental_model_new (G_LIST_MODEL (
      gtk_sort_list_model_new (G_LIST_MODEL (self->items), g_object_ref (gtk_column_view_get_sorter (self->view)))));

  g_autoptr (GtkSingleSelection) selection = gtk_single_selection_new (G_LIST_MODEL (self->incremental_model));

  self->selection = selection;
  gtk_column_view_set_model (self->view, GTK_SELECTION_MODEL (selection));
  sl_follow_width (GTK_WIDGET (self), fit_columns);
  g_signal_connect_object (selection, "notify::selected-item", G_CALLBACK (on_selected), self, G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->view, "activate", G_CALLBACK (on_activated), self);
  adw_bin_set_child (ADW_BIN (self), g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, NULL));
  sl_table_copy_offer (GTK_WIDGET (self), get_sorted);
}
