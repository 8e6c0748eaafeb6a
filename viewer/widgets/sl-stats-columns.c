#include "widgets/sl-stats-columns.h"

#include <glib/gi18n-lib.h>

#include "model/sl-figures.h"
#include "paint/sl-histogram.h"
#include "widgets/sl-parts.h"

/* Negative where a row has none. */
static gint64
value_of (const SlStatsRow *row, SlColumn column)
{
  static const guint percents[] = {
    [SL_COLUMN_P50] = 50, [SL_COLUMN_P90] = 90, [SL_COLUMN_P99] = 99, [SL_COLUMN_MAX] = 100
  };

  if (column == SL_COLUMN_COUNT)
    return (gint64) row->durations.count;
  if (column == SL_COLUMN_INCOMPLETE)
    return row->incomplete > 0 ? (gint64) row->incomplete : -1;
  if (row->durations.count == 0)
    return -1;
  return column == SL_COLUMN_TOTAL ? sl_sum_get (row->durations.total)
                                   : sl_durations_percentile (&row->durations, percents[column]);
}

static int
compare_items (gconstpointer a, gconstpointer b, gpointer data)
{
  const SlStatsRow *x = ((const SlStatsItem *) a)->row, *y = ((const SlStatsItem *) b)->row;
  SlColumn column = GPOINTER_TO_UINT (data);

  if (column == SL_COLUMN_KEY)
    return gtk_ordering_from_cmpfunc (strcmp (x->keys[0], y->keys[0]));
  return SL_COMPARE (value_of (x, column), value_of (y, column));
}

static void
paint_histogram (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  const SlStatsItem *item = sl_chart_get_subject (chart);

  if (item != NULL)
    sl_histogram_paint_small (canvas, &item->row->durations, item->domain, sl_hue_of_key (item->row->keys[0]), -1,
                              (SlBox){ 0, 0, width, height });
}

static void
on_toggled (GtkCheckButton *tick, GtkListItem *cell)
{
  const SlStatsItem *item = gtk_list_item_get_item (cell);

  if (item != NULL && item->is_ticked != gtk_check_button_get_active (tick))
    gtk_widget_activate_action (GTK_WIDGET (tick), "table.tick", "u", gtk_list_item_get_position (cell));
}

static GtkWidget *
key_cell_new (GtkListItem *cell)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8), *tick = gtk_check_button_new (),
            *label = sl_label_new ("", "key");

  gtk_widget_set_focusable (tick, FALSE);
  gtk_accessible_update_relation (GTK_ACCESSIBLE (tick), GTK_ACCESSIBLE_RELATION_LABELLED_BY, label, NULL, -1);
  g_signal_connect_object (tick, "toggled", G_CALLBACK (on_toggled), cell, 0);
  g_object_set (label, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "width-chars", 12, "max-width-chars", 18, "hexpand", TRUE,
                NULL);
  gtk_box_append (GTK_BOX (box), tick);
  gtk_box_append (GTK_BOX (box), sl_swatch_new ());
  gtk_box_append (GTK_BOX (box), label);
  return box;
}

static void
on_setup (GtkSignalListItemFactory *factory, GtkListItem *cell, gpointer data)
{
  SlColumn column = GPOINTER_TO_UINT (data);
  GtkWidget *child;

  if (column == SL_COLUMN_KEY)
    child = key_cell_new (cell);
  else if (column == SL_COLUMN_HISTOGRAM)
    child = sl_chart_new (paint_histogram, 150, 18);
  else if (column == SL_COLUMN_COUNT || column == SL_COLUMN_INCOMPLETE)
    {
      child = sl_label_new ("", column == SL_COLUMN_COUNT ? "numeric" : "numeric secondary");
      gtk_label_set_xalign (GTK_LABEL (child), 1);
    }
  else
    child = sl_duration_label_new ();
  gtk_widget_set_valign (child, GTK_ALIGN_CENTER);
  if (column != SL_COLUMN_KEY)
    gtk_widget_set_margin_start (child, 16);
  g_object_set_data (G_OBJECT (child), "column", data);
  gtk_list_item_set_child (cell, child);
}

static void
fill_cell (SlStatsItem *item, GtkWidget *child)
{
  SlColumn column = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (child), "column"));
  const SlStatsRow *row = item->row;

  if (column == SL_COLUMN_KEY)
    {
      GtkWidget *tick = gtk_widget_get_first_child (child), *label = gtk_widget_get_last_child (child);
      gtk_check_button_set_active (GTK_CHECK_BUTTON (tick), item->is_ticked);
      sl_swatch_set_hue (gtk_widget_get_next_sibling (tick), sl_hue_of_key (row->keys[0]));
      sl_label_set (label, sl_key_or_none (row->keys[0]));
      gtk_widget_set_tooltip_text (label, gtk_label_get_text (GTK_LABEL (label)));
    }
  else if (column == SL_COLUMN_HISTOGRAM)
    sl_chart_set_subject (SL_CHART (child), g_object_ref (item), g_object_unref);
  else if (GTK_IS_LABEL (child))
    gtk_label_set_text (GTK_LABEL (child),
                        value_of (row, column) >= 0 ? sl_figure_count ((guint64) value_of (row, column)).text : "–");
  else
    sl_duration_label_set (child, value_of (row, column));
}

static void
on_bind (GtkSignalListItemFactory *factory, GtkListItem *cell)
{
  g_signal_connect_object (gtk_list_item_get_item (cell), "changed", G_CALLBACK (fill_cell),
                           gtk_list_item_get_child (cell), 0);
  fill_cell (gtk_list_item_get_item (cell), gtk_list_item_get_child (cell));
}

static void
on_unbind (GtkSignalListItemFactory *factory, GtkListItem *cell)
{
  g_signal_handlers_disconnect_by_data (gtk_list_item_get_item (cell), gtk_list_item_get_child (cell));
}

/* No function aligns a column's title, so this goes through the header's own widgets. */
static void
align_titles (GtkColumnView *view)
{
  GtkWidget *button = gtk_widget_get_first_child (gtk_widget_get_first_child (GTK_WIDGET (view)));

  for (SlColumn column = 0; button != NULL; column++, button = gtk_widget_get_next_sibling (button))
    if (column != SL_COLUMN_KEY && column != SL_COLUMN_HISTOGRAM)
      gtk_widget_set_halign (gtk_widget_get_first_child (button), GTK_ALIGN_END);
}

void
sl_stats_columns_add (GtkColumnView *view, GtkColumnViewColumn **columns)
{
  const char *const titles[SL_N_COLUMNS] = { "",    _ ("Count"), _ ("Total"),      "p50", "p90",
                                             "p99", _ ("Max"),   _ ("Incomplete"), "" };

  for (SlColumn column = 0; column < SL_N_COLUMNS; column++)
    {
      GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
      g_autoptr (GtkColumnViewColumn) added = gtk_column_view_column_new (titles[column], factory);
      g_autoptr (GtkSorter) sorter =
          GTK_SORTER (gtk_custom_sorter_new (compare_items, GUINT_TO_POINTER (column), NULL));

      g_signal_connect (factory, "setup", G_CALLBACK (on_setup), GUINT_TO_POINTER (column));
      g_signal_connect (factory, "bind", G_CALLBACK (on_bind), NULL);
      g_signal_connect (factory, "unbind", G_CALLBACK (on_unbind), NULL);
      gtk_column_view_column_set_expand (added, column == SL_COLUMN_KEY || column == SL_COLUMN_HISTOGRAM);
      gtk_column_view_column_set_sorter (added, column != SL_COLUMN_HISTOGRAM ? sorter : NULL);
      gtk_column_view_append_column (view, added);
      columns[column] = added;
    }
  align_titles (view);
}
