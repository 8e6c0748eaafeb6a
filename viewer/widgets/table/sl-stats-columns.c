#include "widgets/table/sl-stats-columns.h"

#include <glib/gi18n-lib.h>

#include "paint/charts/sl-small-histogram.h"
#include "text/sl-humanize.h"
#include "widgets/common/sl-widget-utils.h"

typedef enum
{
  CELL_KEY,
  CELL_WORD,
  CELL_COUNT,
  CELL_SHARE,
  CELL_DURATION,
  CELL_BAR,
  CELL_HISTOGRAM
} Cell;

static const struct
{
  const char *title;
  Cell cell;
  guint percent; /* of a percentile */
} columns[SL_N_COLUMNS] = {
  [SL_COLUMN_KEY] = { N_ ("Name"), CELL_KEY },
  [SL_COLUMN_TICKED_KEY] = { N_ ("Name"), CELL_KEY },
  [SL_COLUMN_INNER_KEY] = { N_ ("Region"), CELL_WORD },
  [SL_COLUMN_KIND] = { N_ ("Kind"), CELL_WORD },
  [SL_COLUMN_COUNT] = { N_ ("Count"), CELL_COUNT },
  [SL_COLUMN_CALLS] = { N_ ("Calls"), CELL_COUNT },
  [SL_COLUMN_SELF] = { N_ ("Self"), CELL_DURATION },
  [SL_COLUMN_SHARE] = { N_ ("Share"), CELL_SHARE },
  [SL_COLUMN_BAR] = { NULL, CELL_BAR },
  [SL_COLUMN_TOTAL] = { N_ ("Total"), CELL_DURATION },
  [SL_COLUMN_CPU] = { N_ ("CPU (estimate)"), CELL_DURATION },
  [SL_COLUMN_BUSY] = { N_ ("Busy"), CELL_DURATION },
  [SL_COLUMN_P50] = { "p50", CELL_DURATION, 50 },
  [SL_COLUMN_P90] = { "p90", CELL_DURATION, 90 },
  [SL_COLUMN_P99] = { "p99", CELL_DURATION, 99 },
  [SL_COLUMN_MAX] = { N_ ("Max"), CELL_DURATION, 100 },
  [SL_COLUMN_LONGEST] = { N_ ("Longest"), CELL_DURATION, 100 },
  [SL_COLUMN_INCOMPLETE] = { N_ ("Incomplete"), CELL_COUNT },
  [SL_COLUMN_HISTOGRAM] = { NULL, CELL_HISTOGRAM },
};

/* Negative where a row has none. */
static gint64
value_of (const SlStatsRow *row, SlColumn column)
{
  if (column == SL_COLUMN_INCOMPLETE)
    return row->incomplete > 0 ? (gint64) row->incomplete : -1;
  if (column == SL_COLUMN_CPU)
    return row->cpu_ns > 0 ? row->cpu_ns : -1;
  if (column == SL_COLUMN_BUSY)
    return row->tells_busy ? sl_sum_get (row->busy) : -1;
  if (columns[column].cell == CELL_COUNT)
    return (gint64) row->durations.count;
  if (row->durations.count == 0)
    return -1;
  if (columns[column].percent != 0)
    return sl_durations_percentile (&row->durations, columns[column].percent);
  return sl_sum_get (column == SL_COLUMN_TOTAL ? row->durations.total : row->self);
}

static int
compare_items (gconstpointer a, gconstpointer b, gpointer data)
{
  const SlStatsRow *x = ((const SlStatsItem *) a)->row, *y = ((const SlStatsItem *) b)->row;
  SlColumn column = GPOINTER_TO_UINT (data);
  guint level = columns[column].cell == CELL_WORD ? 1 : 0;

  if (columns[column].cell <= CELL_WORD)
    return gtk_ordering_from_cmpfunc (strcmp (x->keys[level], y->keys[level]));
  return SL_COMPARE (value_of (x, column), value_of (y, column));
}

static guint
hue_of (const SlStatsItem *item)
{
  return item->row->category != SL_CATEGORY_NONE ? sl_hue_of_category (item->row->category) : sl_hue_of_key (item->key);
}

SlTableColumn
sl_stats_column_describe (SlColumn column, const char *title)
{
  Cell sort = columns[column].cell;

  return (SlTableColumn){ title, sort == CELL_DURATION ? "ns" : NULL, (int) column,
                          sort <= CELL_WORD  ? SL_SHOWS_TEXT
                          : sort >= CELL_BAR ? SL_SHOWS_BAR
                                             : SL_SHOWS_NUMBER };
}

void
sl_stats_column_fill (SlColumn column, const SlStatsItem *item, SlCell *cell)
{
  Cell sort = columns[column].cell;
  gint64 value = value_of (item->row, column);

  if (sort <= CELL_WORD)
    cell->text = sort == CELL_KEY ? sl_key_or_none (item->row->keys[0]) : item->row->keys[1];
  else if (sort == CELL_SHARE)
    sl_cell_print (cell, (double) MAX (value, 0) / (double) MAX (item->scale.self_ns, 1), "%s",
                   sl_humanize_share ((double) MAX (value, 0), (double) item->scale.self_ns).text);
  else if (value >= 0 && sort == CELL_COUNT)
    sl_cell_set_count (cell, (guint64) value);
  else if (value >= 0)
    sl_cell_print (cell, (double) value, "%s%s", column == SL_COLUMN_CPU || column == SL_COLUMN_BUSY ? "≈ " : "",
                   sl_humanize_duration (value).text);
}

static void
paint_histogram (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  const SlStatsItem *item = sl_chart_get_subject (chart);

  if (item != NULL)
    sl_small_histogram_paint (canvas, &item->row->durations, item->scale.domain, hue_of (item), -1,
                              (SlBox){ 0, 0, width, height });
}

static void
paint_bar (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  const SlStatsItem *item = sl_chart_get_subject (chart);
  gint64 self_ns = item != NULL ? sl_sum_get (item->row->self) : 0;

  if (self_ns == 0)
    return;
  sl_canvas_trace_rounded (
      canvas, (SlBox){ 0, 0, MAX (width * (double) self_ns / (double) item->scale.most_self_ns, 1), height }, 3);
  sl_canvas_set_colour (canvas, canvas->palette->tones[SL_TONE_SWATCH][hue_of (item)], 1);
  cairo_fill (canvas->cr);
}

static void
on_toggled (GtkCheckButton *tick, GtkListItem *cell)
{
  const SlStatsItem *item = gtk_list_item_get_item (cell);

  if (item != NULL && item->is_ticked != gtk_check_button_get_active (tick))
    gtk_widget_activate_action (GTK_WIDGET (tick), "table.tick", "u", gtk_list_item_get_position (cell));
}

static GtkWidget *
key_cell_new (GtkListItem *cell, gboolean has_tick)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8), *tick = gtk_check_button_new (),
            *label = sl_cell_label_new ("key", PANGO_ELLIPSIZE_MIDDLE);

  g_object_set (tick, "focusable", FALSE, "visible", has_tick, NULL);
  gtk_accessible_update_relation (GTK_ACCESSIBLE (tick), GTK_ACCESSIBLE_RELATION_LABELLED_BY, label, NULL, -1);
  g_signal_connect_object (tick, "toggled", G_CALLBACK (on_toggled), cell, 0);
  g_object_set (label, "width-chars", 12, "max-width-chars", 18, NULL);
  gtk_box_append (GTK_BOX (box), tick);
  gtk_box_append (GTK_BOX (box), sl_swatch_new ());
  gtk_box_append (GTK_BOX (box), label);
  return box;
}

static void
on_setup (GtkSignalListItemFactory *factory, GtkListItem *cell, gpointer data)
{
  SlColumn column = GPOINTER_TO_UINT (data);
  Cell sort = columns[column].cell;
  GtkWidget *child;

  if (sort == CELL_KEY)
    child = key_cell_new (cell, column == SL_COLUMN_TICKED_KEY);
  else if (sort == CELL_HISTOGRAM)
    child = sl_chart_new (paint_histogram, 110, 18, NULL);
  else if (sort == CELL_BAR)
    child = sl_chart_new (paint_bar, 40, 8, NULL);
  else if (sort == CELL_DURATION)
    child = sl_duration_label_new ();
  else if (column == SL_COLUMN_INNER_KEY)
    g_object_set (child = sl_cell_label_new (NULL, PANGO_ELLIPSIZE_MIDDLE), "width-chars", 12, "max-width-chars", 18,
                  NULL);
  else
    {
      child = sl_label_new ("", sort == CELL_WORD                                      ? "secondary"
                                : sort == CELL_SHARE || column == SL_COLUMN_INCOMPLETE ? "numeric secondary"
                                                                                       : "numeric");
      gtk_label_set_xalign (GTK_LABEL (child), sort == CELL_WORD ? 0 : 1);
    }

  gtk_widget_set_valign (child, GTK_ALIGN_CENTER);
  if (sort > CELL_WORD && sort != CELL_BAR)
    gtk_widget_set_margin_start (child, sort == CELL_HISTOGRAM ? 16 : 6);
  g_object_set_data (G_OBJECT (child), "column", data);
  gtk_list_item_set_child (cell, child);
}

static void
fill_cell (SlStatsItem *item, GtkWidget *child)
{
  SlColumn column = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (child), "column"));
  const SlStatsRow *row = item->row;
  Cell sort = columns[column].cell;

  if (sort == CELL_KEY)
    {
      GtkWidget *tick = gtk_widget_get_first_child (child), *label = gtk_widget_get_last_child (child);
      gtk_check_button_set_active (GTK_CHECK_BUTTON (tick), item->is_ticked);
      sl_swatch_set_hue (gtk_widget_get_next_sibling (tick), hue_of (item));
      sl_label_set (label, sl_key_or_none (row->keys[0]));
    }
  else if (sort == CELL_HISTOGRAM || sort == CELL_BAR)
    sl_chart_set_subject (SL_CHART (child), g_object_ref (item), g_object_unref);
  else
    {
      SlCell cell = { .own = "–" };

      sl_stats_column_fill (column, item, &cell);
      (sort == CELL_DURATION ? sl_figure_label_set : sl_label_set) (child, sl_cell_get_text (&cell));
    }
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

GtkColumnViewColumn *
sl_stats_columns_append (GtkColumnView *view, SlColumn column)
{
  Cell sort = columns[column].cell;
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkColumnViewColumn) added =
      gtk_column_view_column_new (columns[column].title != NULL ? _ (columns[column].title) : "", factory);
  g_autoptr (GtkSorter) sorter = GTK_SORTER (gtk_custom_sorter_new (compare_items, GUINT_TO_POINTER (column), NULL));

  g_signal_connect (factory, "setup", G_CALLBACK (on_setup), GUINT_TO_POINTER (column));
  g_signal_connect (factory, "bind", G_CALLBACK (on_bind), NULL);
  g_signal_connect (factory, "unbind", G_CALLBACK (on_unbind), NULL);
  gtk_column_view_column_set_expand (added, sort == CELL_KEY || sort >= CELL_BAR);
  gtk_column_view_column_set_sorter (added, sort < CELL_BAR ? sorter : NULL);
  gtk_column_view_append_column (view, added);

  if (sort == CELL_HISTOGRAM)
    gtk_widget_set_margin_start (sl_column_view_get_last_title (view), 16);
  else if (sort > CELL_WORD)
    gtk_widget_set_halign (sl_column_view_get_last_title (view), GTK_ALIGN_END);
  return added;
}
