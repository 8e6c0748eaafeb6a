#include "widgets/table/sl-table-view-private.h"

#include "base/sl-vec.h"
#include "paint/common/sl-table-paint.h"
#include "widgets/common/sl-widget-utils.h"

#define MOST_NARROW_COLUMNS 10

/* The data of a column's callbacks. */
typedef struct
{
  SlTableView *view;
  guint index;
} Column;

/* Cells */

static void
paint_bar (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  if (sl_chart_get_subject (chart) != NULL)
    sl_table_paint_bar (canvas, sl_chart_get_subject (chart), (SlBox){ 0, 0, width, height });
}

static GtkWidget *
new_cell (SlTableView *self, const SlTableColumn *column)
{
  SlShows shows = column->shows;

  if (shows == SL_SHOWS_BAR)
    return sl_chart_new (paint_bar, 70, 28, NULL);
  if (shows == SL_SHOWS_QUANTITY)
    return sl_duration_label_new ();
  if (shows >= SL_SHOWS_VERDICT)
    return g_object_new (GTK_TYPE_LABEL, "halign", shows == SL_SHOWS_NUMBER ? GTK_ALIGN_END : GTK_ALIGN_START, NULL);

  GtkWidget *box = sl_hbox_new (8, NULL), *label = sl_cell_label_new ("key", PANGO_ELLIPSIZE_MIDDLE);

  g_object_set (label, "width-chars", shows == SL_SHOWS_KEY ? 16 : 8, "max-width-chars", shows == SL_SHOWS_KEY ? 18 : 8,
                NULL);
  if (shows == SL_SHOWS_KEY)
    gtk_box_append (GTK_BOX (box), sl_swatch_new ());
  gtk_box_append (GTK_BOX (box), label);
  return box;
}

static void
bind_cell (SlTableView *self, GtkWidget *widget, const SlTableColumn *column, guint row, const SlCell *cell)
{
  static const char *const tones[] = { NULL, "secondary", "more", "less" };
  SlShows shows = column->shows;

  gtk_widget_set_css_classes (widget, (const char *[]){ shows == SL_SHOWS_VERDICT  ? "verdict"
                                                        : shows >= SL_SHOWS_NUMBER ? "numeric"
                                                                                   : "horizontal",
                                                        tones[cell->tone], NULL });
  if (shows == SL_SHOWS_KEY)
    sl_swatch_set_hue (gtk_widget_get_first_child (widget), sl_hue_of_key (sl_cell_get_text (cell)));
  if (shows == SL_SHOWS_BAR)
    sl_chart_set_subject (SL_CHART (widget), g_memdup2 (cell, sizeof *cell), g_free);
  else if (shows == SL_SHOWS_QUANTITY)
    sl_figure_label_set (widget, sl_cell_get_text (cell));
  else
    sl_label_set (shows <= SL_SHOWS_TEXT ? gtk_widget_get_last_child (widget) : widget, sl_cell_get_text (cell));
}

static void
on_setup (const Column *column, GtkListItem *item)
{
  const SlTable *table = &sl_table_view_get_private (column->view)->table;
  GtkWidget *widget = SL_TABLE_VIEW_GET_CLASS (column->view)->new_cell (column->view, &table->columns[column->index]);

  gtk_widget_set_valign (widget, GTK_ALIGN_CENTER);
  gtk_list_item_set_child (item, widget);
}

static void
fill_item (gpointer item, gpointer data, gpointer unused)
{
  const Column *column = data;
  const SlTableViewPrivate *priv = sl_table_view_get_private (column->view);
  guint row =
      priv->is_sliding ? gtk_list_item_get_position (item) : sl_table_item_get_row (gtk_list_item_get_item (item));
  SlCell cell = sl_table_get (&priv->table, row, column->index);

  SL_TABLE_VIEW_GET_CLASS (column->view)
      ->bind_cell (column->view, gtk_list_item_get_child (item), &priv->table.columns[column->index], row, &cell);
}

static void
on_bind (Column *column, GtkListItem *item)
{
  g_hash_table_insert (sl_table_view_get_private (column->view)->bound, item, column);
  fill_item (item, column, NULL);
}

void
sl_table_view_refresh (SlTableView *self)
{
  g_hash_table_foreach (sl_table_view_get_private (self)->bound, fill_item, NULL);
}

/* Order */

static const double *
get_numbers (SlTableViewPrivate *priv, guint index)
{
  if (priv->numbers[index] == NULL)
    {
      priv->numbers[index] = g_new (double, priv->table.n_rows);
      for (guint row = 0; row < priv->table.n_rows; row++)
        priv->numbers[index][row] = sl_table_get (&priv->table, row, index).number;
    }
  return priv->numbers[index];
}

/* A cell without a number is the least. */
static int
compare_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  const Column *column = data;
  SlTableViewPrivate *priv = sl_table_view_get_private (column->view);
  guint first = sl_table_item_get_row (a), second = sl_table_item_get_row (b);

  if (priv->table.columns[column->index].shows <= SL_SHOWS_TEXT)
    {
      SlCell x = sl_table_get (&priv->table, first, column->index),
             y = sl_table_get (&priv->table, second, column->index);

      return gtk_ordering_from_cmpfunc (strcmp (sl_cell_get_text (&x), sl_cell_get_text (&y)));
    }

  const double *numbers = get_numbers (priv, column->index);
  double x = numbers[first], y = numbers[second];

  return isnan (x) || isnan (y) ? !isnan (x) - !isnan (y) : SL_COMPARE (x, y);
}

/* Columns */

static void
style_column (SlTableView *self, GtkColumnViewColumn *built, const SlTableColumn *column)
{
  gboolean has_keys = sl_table_view_get_private (self)->table.columns[0].shows == SL_SHOWS_KEY;

  gtk_column_view_column_set_expand (built,
                                     column->shows <= SL_SHOWS_TEXT || (column->shows == SL_SHOWS_BAR && has_keys));
}

static void
append_column (SlTableView *self, guint index)
{
  SlTableViewPrivate *priv = sl_table_view_get_private (self);
  const SlTableColumn *model = &priv->table.columns[index];
  Column *column = g_memdup2 (&(Column){ self, index }, sizeof (Column));
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkColumnViewColumn) built = gtk_column_view_column_new (NULL, factory);
  g_autoptr (GtkCustomSorter) sorter = gtk_custom_sorter_new (compare_rows, column, NULL);

  g_object_set_data_full (G_OBJECT (factory), "column", column, g_free);
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (on_setup), column);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (on_bind), column);
  g_signal_connect_data (factory, "unbind", G_CALLBACK (g_hash_table_remove), g_hash_table_ref (priv->bound),
                         (GClosureNotify) (GCallback) g_hash_table_unref, G_CONNECT_SWAPPED);
  if (model->shows != SL_SHOWS_BAR && !priv->is_sliding)
    gtk_column_view_column_set_sorter (built, GTK_SORTER (sorter));
  gtk_column_view_append_column (priv->view, built);
  if (model->shows >= SL_SHOWS_NUMBER)
    gtk_widget_set_halign (sl_column_view_get_last_title (priv->view), GTK_ALIGN_END);
  SL_TABLE_VIEW_GET_CLASS (self)->style_column (self, built, model);
  priv->built[index] = built;
  if (model->is_first_order)
    gtk_column_view_sort_by_column (priv->view, built, GTK_SORT_DESCENDING);
}

/* A bar or a word only repeats what stands elsewhere, so those are the first to go. */
void
sl_table_view_fit_columns (GtkWidget *widget, gboolean is_narrow)
{
  const SlTableViewPrivate *priv = sl_table_view_get_private (SL_TABLE_VIEW (widget));
  guint n_wanted = 0;

  for (guint i = 0; i < priv->table.n_columns; i++)
    n_wanted += priv->built[i] != NULL && !priv->table.columns[i].is_hidden;
  for (guint i = 0; i < priv->table.n_columns; i++)
    {
      SlShows shows = priv->table.columns[i].shows;
      gboolean is_crowded_out =
          is_narrow && n_wanted > MOST_NARROW_COLUMNS && (shows == SL_SHOWS_BAR || shows == SL_SHOWS_WORD);

      if (priv->built[i] != NULL)
        gtk_column_view_column_set_visible (priv->built[i], !priv->table.columns[i].is_hidden && !is_crowded_out);
    }
}

static gboolean
has_same_columns (const SlTable *a, const SlTable *b)
{
  for (guint i = 0; i < MIN (a->n_columns, b->n_columns); i++)
    if (a->columns[i].id != b->columns[i].id || a->columns[i].shows != b->columns[i].shows)
      return FALSE;
  return a->n_columns == b->n_columns;
}

void
sl_table_view_adopt (SlTableView *self, const SlTable *table)
{
  SlTableViewPrivate *priv = sl_table_view_get_private (self);
  gboolean keeps_columns = has_same_columns (&priv->table, table);

  if (!keeps_columns)
    gtk_column_view_sort_by_column (priv->view, NULL, GTK_SORT_ASCENDING);
  for (guint i = 0; i < priv->table.n_columns; i++)
    {
      g_clear_pointer (&priv->numbers[i], g_free);
      if (!keeps_columns && priv->built[i] != NULL)
        gtk_column_view_remove_column (priv->view, g_steal_pointer (&priv->built[i]));
    }
  priv->table = *table;
  gtk_widget_set_visible (adw_bin_get_child (ADW_BIN (self)), TRUE);
  for (guint i = 0; i < table->n_columns; i++)
    if (table->columns[i].audience != SL_FOR_PROGRAMS)
      {
        g_autofree char *title = sl_text_printable (table->columns[i].title);

        if (!keeps_columns)
          append_column (self, i);
        gtk_column_view_column_set_title (priv->built[i], title);
      }
  sl_table_view_fit_columns (GTK_WIDGET (self), gtk_widget_has_css_class (GTK_WIDGET (self), "narrow"));
}

void
sl_table_view_class_init_cells (SlTableViewClass *klass)
{
  klass->style_column = style_column;
  klass->new_cell = new_cell;
  klass->bind_cell = bind_cell;
}
