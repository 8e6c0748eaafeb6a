#include "widgets/table/sl-stats-table.h"

#include <glib/gi18n-lib.h>

#include "paint/charts/sl-small-histogram.h"
#include "session/sl-object-utils.h"
#include "widgets/common/sl-widget-utils.h"

struct _SlStatsTable
{
  SlTableView parent_instance;

  const SlTableStyle *style;
  guint hidden; /* a bit for each SlColumn */
  SlStats *stats;
  gboolean *is_ticked;     /* for each of its rows */
  GHashTable *ticked_keys; /* the user's choice, which outlasts rows that go and come back */

  /* What the rows are drawn against */
  SlRange domain; /* of the histograms */
  char *domain_title;
  gint64 self_ns, most_self_ns;
};

G_DEFINE_FINAL_TYPE (SlStatsTable, sl_stats_table, SL_TYPE_TABLE_VIEW)

static guint chosen_signal;

static const struct
{
  const char *title;
  SlShows shows;
  guint percent; /* of a percentile */
} columns[SL_N_COLUMNS] = {
  [SL_COLUMN_KEY] = { N_ ("Name"), SL_SHOWS_KEY },
  [SL_COLUMN_TICKED_KEY] = { N_ ("Name"), SL_SHOWS_KEY },
  [SL_COLUMN_INNER_KEY] = { N_ ("Span"), SL_SHOWS_TEXT },
  [SL_COLUMN_KIND] = { N_ ("Kind"), SL_SHOWS_TEXT },
  [SL_COLUMN_COUNT] = { N_ ("Count"), SL_SHOWS_NUMBER },
  [SL_COLUMN_CALLS] = { N_ ("Calls"), SL_SHOWS_NUMBER },
  [SL_COLUMN_SELF] = { N_ ("Self"), SL_SHOWS_QUANTITY },
  [SL_COLUMN_SHARE] = { N_ ("Share"), SL_SHOWS_NUMBER },
  [SL_COLUMN_BAR] = { NULL, SL_SHOWS_BAR },
  [SL_COLUMN_TOTAL] = { N_ ("Total"), SL_SHOWS_QUANTITY },
  [SL_COLUMN_CPU] = { N_ ("CPU (estimate)"), SL_SHOWS_QUANTITY },
  [SL_COLUMN_BUSY] = { N_ ("Busy"), SL_SHOWS_QUANTITY },
  [SL_COLUMN_P50] = { "p50", SL_SHOWS_QUANTITY, 50 },
  [SL_COLUMN_P90] = { "p90", SL_SHOWS_QUANTITY, 90 },
  [SL_COLUMN_P99] = { "p99", SL_SHOWS_QUANTITY, 99 },
  [SL_COLUMN_MAX] = { N_ ("Max"), SL_SHOWS_QUANTITY, 100 },
  [SL_COLUMN_LONGEST] = { N_ ("Longest"), SL_SHOWS_QUANTITY, 100 },
  [SL_COLUMN_INCOMPLETE] = { N_ ("Incomplete"), SL_SHOWS_NUMBER },
  [SL_COLUMN_FAILED] = { N_ ("Failed"), SL_SHOWS_NUMBER },
  [SL_COLUMN_HISTOGRAM] = { NULL, SL_SHOWS_BAR },
};

static guint
count_rows (const SlStatsTable *self)
{
  return self->stats != NULL ? self->stats->rows->len : 0;
}

static const SlStatsRow *
get_row (const SlStatsTable *self, guint index)
{
  return index < count_rows (self) ? self->stats->rows->pdata[index] : NULL;
}

static char *
dup_key (SlTableView *view, guint row)
{
  return sl_stats_dup_key (SL_STATS_TABLE (view)->stats, get_row (SL_STATS_TABLE (view), row));
}

/* Ticks and the selection */

static void
emit_chosen (SlStatsTable *self)
{
  g_signal_emit (self, chosen_signal, 0);
}

const SlStatsRow *
sl_stats_table_get_selected (SlStatsTable *self)
{
  return get_row (self, sl_table_view_get_selected (SL_TABLE_VIEW (self)));
}

GPtrArray *
sl_stats_table_list_ticked (SlStatsTable *self, const SlStatsRow *other)
{
  GPtrArray *rows = g_ptr_array_new ();

  for (guint i = 0; i < count_rows (self); i++)
    if (self->is_ticked[i] || get_row (self, i) == other)
      g_ptr_array_add (rows, self->stats->rows->pdata[i]);
  return rows;
}

void
sl_stats_table_select (SlStatsTable *self, const char *key)
{
  if (sl_table_view_select_key (SL_TABLE_VIEW (self), key))
    emit_chosen (self);
}

guint
sl_stats_table_filter (SlStatsTable *self, const char *text)
{
  guint n_listed = sl_table_view_filter (SL_TABLE_VIEW (self), text);

  emit_chosen (self);
  return n_listed;
}

static void
restore_ticks (SlStatsTable *self)
{
  gboolean has_choice = FALSE;

  self->is_ticked = g_renew (gboolean, self->is_ticked, count_rows (self));
  for (guint i = 0; i < count_rows (self); i++)
    {
      g_autofree char *key = dup_key (SL_TABLE_VIEW (self), i);

      has_choice |= self->is_ticked[i] = g_hash_table_contains (self->ticked_keys, key);
    }
  for (guint i = 0; !has_choice && i < MIN (count_rows (self), self->style->n_ticked); i++)
    self->is_ticked[i] = get_row (self, i)->durations.count > 0;
}

static void
tick (SlStatsTable *self, guint row)
{
  if (row >= count_rows (self) || self->style->columns[0] != SL_COLUMN_TICKED_KEY)
    return;
  self->is_ticked[row] = !self->is_ticked[row];
  g_hash_table_remove_all (self->ticked_keys);
  for (guint i = 0; i < count_rows (self); i++)
    if (self->is_ticked[i])
      g_hash_table_add (self->ticked_keys, dup_key (SL_TABLE_VIEW (self), i));
  sl_table_view_refresh (SL_TABLE_VIEW (self));
  emit_chosen (self);
}

static void
on_toggled (SlStatsTable *self, GtkCheckButton *button)
{
  guint row = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (button), "row"));

  if (row < count_rows (self) && self->is_ticked[row] != gtk_check_button_get_active (button))
    tick (self, row);
}

static gboolean
on_space (GtkWidget *widget, GVariant *arguments, gpointer unused)
{
  tick (SL_STATS_TABLE (widget), sl_table_view_get_selected (SL_TABLE_VIEW (widget)));
  return GDK_EVENT_STOP;
}

/* Cells */

/* Negative where a row has none. */
static gint64
value_of (const SlStatsRow *row, SlColumn column)
{
  if (column == SL_COLUMN_INCOMPLETE)
    return row->incomplete > 0 ? (gint64) row->incomplete : -1;
  if (column == SL_COLUMN_FAILED)
    return row->failed > 0 ? (gint64) row->failed : -1;
  if (column == SL_COLUMN_CPU)
    return row->cpu_ns > 0 ? row->cpu_ns : -1;
  if (column == SL_COLUMN_BUSY)
    return row->tells_busy ? sl_sum_get (row->busy) : -1;
  if (column == SL_COLUMN_COUNT || column == SL_COLUMN_CALLS)
    return (gint64) row->durations.count;
  if (row->durations.count == 0)
    return -1;
  if (columns[column].percent != 0)
    return sl_durations_percentile (&row->durations, columns[column].percent);
  return sl_sum_get (column == SL_COLUMN_TOTAL ? row->durations.total : row->self);
}

static void
fill_cell (gconstpointer data, guint index, int column, SlCell *cell)
{
  const SlStatsTable *self = data;
  const SlStatsRow *row = get_row (self, index);
  SlShows shows = columns[column].shows;
  gint64 value = value_of (row, (SlColumn) column);

  if (shows <= SL_SHOWS_TEXT)
    cell->text = shows == SL_SHOWS_KEY ? sl_key_or_none (row->keys[0]) : row->keys[1];
  else if (shows == SL_SHOWS_BAR)
    cell->number = (double) MAX (value, 0) / (double) MAX (self->most_self_ns, 1);
  else if (column == SL_COLUMN_SHARE)
    sl_cell_print (cell, (double) MAX (value, 0) / (double) MAX (self->self_ns, 1), "%s",
                   sl_humanize_share ((double) MAX (value, 0), (double) self->self_ns).text);
  else if (value >= 0 && shows == SL_SHOWS_NUMBER)
    sl_cell_set_count (cell, (guint64) value);
  else if (value >= 0)
    sl_cell_print (cell, (double) value, "%s%s", column == SL_COLUMN_CPU || column == SL_COLUMN_BUSY ? "≈ " : "",
                   sl_humanize_duration (value).text);
}

static guint
hue_of (SlStatsTable *self, guint index)
{
  SlCategory category = get_row (self, index)->category;
  g_autofree char *key = dup_key (SL_TABLE_VIEW (self), index);

  return category != SL_CATEGORY_NONE ? sl_hue_of_category (category) : sl_hue_of_key (key);
}

/* The subject is the row's index. */
static void
paint_histogram (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  SlStatsTable *self = SL_STATS_TABLE (gtk_widget_get_ancestor (GTK_WIDGET (chart), SL_TYPE_STATS_TABLE));
  guint row = GPOINTER_TO_UINT (sl_chart_get_subject (chart));

  if (row < count_rows (self))
    sl_small_histogram_paint (canvas, &get_row (self, row)->durations, self->domain, hue_of (self, row), -1,
                              (SlBox){ 0, 0, width, height });
}

static GtkWidget *
key_cell_new (SlStatsTable *self, SlColumn column)
{
  GtkWidget *label = sl_cell_label_new (column == SL_COLUMN_INNER_KEY ? NULL : "key", PANGO_ELLIPSIZE_MIDDLE);

  g_object_set (label, "width-chars", 12, "max-width-chars", 18, NULL);
  if (column == SL_COLUMN_INNER_KEY)
    return label;

  GtkWidget *box = sl_hbox_new (8, NULL), *button = gtk_check_button_new ();

  g_object_set (button, "focusable", FALSE, "visible", column == SL_COLUMN_TICKED_KEY, NULL);
  gtk_accessible_update_relation (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_RELATION_LABELLED_BY, label, NULL, -1);
  g_signal_connect_object (button, "toggled", G_CALLBACK (on_toggled), self, G_CONNECT_SWAPPED);
  return sl_box_add (box, button, sl_swatch_new (), label, sl_label_new ("", "secondary caption-text"), NULL);
}

static GtkWidget *
new_cell (SlTableView *view, const SlTableColumn *column)
{
  if (column->id == SL_COLUMN_KIND)
    return sl_label_new ("", "secondary");
  if (column->shows <= SL_SHOWS_TEXT)
    return key_cell_new (SL_STATS_TABLE (view), (SlColumn) column->id);
  if (column->id == SL_COLUMN_BAR)
    return sl_meter_new (40);

  GtkWidget *widget = column->id == SL_COLUMN_HISTOGRAM
                          ? sl_chart_new (paint_histogram, 110, 18, NULL)
                          : SL_TABLE_VIEW_CLASS (sl_stats_table_parent_class)->new_cell (view, column);

  gtk_widget_set_margin_start (widget, column->id == SL_COLUMN_HISTOGRAM ? 16 : 6);
  return widget;
}

static void
show_caveat (GtkWidget *label, const SlStatsRow *row)
{
  const char *caveat = sl_stats_row_get_caveat (row);

  gtk_widget_set_visible (label, caveat != NULL);
  if (caveat == NULL)
    return;

  sl_label_set (label, caveat);
  sl_widget_set_class (label, "partial", sl_stats_row_is_biased (row));
  gtk_widget_set_tooltip_text (
      label, sl_stats_row_is_biased (row)
                 ? _ ("This handler shows in the trace only when it is preempted or held up. "
                      "Its other requests are in “(handler not seen)”.")
                 : _ ("The program did not mark these requests. They were inferred from its stacks."));
}

static void
bind_cell (SlTableView *view, GtkWidget *widget, const SlTableColumn *column, guint row, const SlCell *cell)
{
  SlStatsTable *self = SL_STATS_TABLE (view);
  GtkWidget *button = gtk_widget_get_first_child (widget);
  SlCell toned = *cell;

  toned.tone = column->id == SL_COLUMN_SHARE || column->id == SL_COLUMN_INCOMPLETE ? SL_CELL_DIM : SL_CELL_PLAIN;
  if (column->shows == SL_SHOWS_KEY)
    {
      g_object_set_data (G_OBJECT (button), "row", GUINT_TO_POINTER (row));
      gtk_check_button_set_active (GTK_CHECK_BUTTON (button), self->is_ticked[row]);
      sl_swatch_set_hue (gtk_widget_get_next_sibling (button), hue_of (self, row));
      show_caveat (gtk_widget_get_last_child (widget), get_row (self, row));
      sl_label_set (gtk_widget_get_prev_sibling (gtk_widget_get_last_child (widget)), cell->text);
    }
  else if (column->shows == SL_SHOWS_TEXT)
    sl_label_set (widget, sl_cell_get_text (cell));
  else if (column->id == SL_COLUMN_BAR)
    sl_meter_set (widget, cell->number, hue_of (self, row));
  else if (column->id == SL_COLUMN_HISTOGRAM)
    sl_chart_set_subject (SL_CHART (widget), GUINT_TO_POINTER (row), NULL);
  else
    SL_TABLE_VIEW_CLASS (sl_stats_table_parent_class)->bind_cell (view, widget, column, row, &toned);
}

/* Columns */

/* Beside a bar, the histograms need no more room than they ask for. */
static void
style_column (SlTableView *view, GtkColumnViewColumn *built, const SlTableColumn *column)
{
  const SlColumn *first_chart = SL_STATS_TABLE (view)->style->columns;

  while (*first_chart != SL_COLUMN_NONE && columns[*first_chart].shows != SL_SHOWS_BAR)
    first_chart++;
  gtk_column_view_column_set_expand (built, column->shows == SL_SHOWS_KEY || column->id == (int) *first_chart);
  if (column->id == SL_COLUMN_HISTOGRAM)
    g_object_set (sl_column_view_get_last_title (sl_table_view_get_column_view (view)), "halign", GTK_ALIGN_FILL,
                  "margin-start", 16, NULL);
}

static gboolean
has_values (const SlStats *stats, SlColumn column)
{
  return column == SL_COLUMN_CPU         ? stats != NULL && stats->samples != NULL
         : column == SL_COLUMN_BUSY      ? stats != NULL && sl_stats_tell_busy (stats)
         : column == SL_COLUMN_FAILED    ? stats != NULL && sl_stats_count_failed (stats) > 0
         : column == SL_COLUMN_INNER_KEY ? stats != NULL && stats->query->by[1] != SL_BY_NOTHING
                                         : TRUE;
}

static void
show_rows (SlStatsTable *self)
{
  SlTable table = { fill_cell, self, count_rows (self) };

  for (const SlColumn *column = self->style->columns; *column != SL_COLUMN_NONE; column++)
    {
      SlShows shows = columns[*column].shows;
      const char *title = shows == SL_SHOWS_KEY && self->stats != NULL
                              ? sl_query_get_level_title (self->stats->query, 0)
                          : *column == SL_COLUMN_HISTOGRAM && self->stats != NULL ? self->domain_title
                          : shows == SL_SHOWS_BAR                                 ? ""
                                                                                  : _ (columns[*column].title);

      sl_table_add_column (
          &table, (SlTableColumn){ title, shows == SL_SHOWS_QUANTITY ? "ns" : NULL, (int) *column, shows,
                                   .is_hidden = (self->hidden & 1u << *column) || !has_values (self->stats, *column),
                                   .is_first_order = *column == self->style->order });
    }
  sl_table_view_set (SL_TABLE_VIEW (self), &table);
}

void
sl_stats_table_show_column (SlStatsTable *self, SlColumn column, gboolean is_shown)
{
  self->hidden = is_shown ? self->hidden & ~(1u << column) : self->hidden | 1u << column;
  show_rows (self);
}

void
sl_stats_table_setup (SlStatsTable *self, const SlTableStyle *style)
{
  self->style = style;
  sl_table_view_set_needs_selection (SL_TABLE_VIEW (self), style->needs_selection);
  show_rows (self);
}

/* Rows */

gint64
sl_stats_table_get_self_ns (SlStatsTable *self)
{
  return self->self_ns;
}

static void
measure_rows (SlStatsTable *self)
{
  SlRange all = SL_RANGE_EMPTY;
  SlSum self_ns = { 0 };

  self->most_self_ns = 0;
  for (guint i = 0; i < count_rows (self); i++)
    {
      const SlStatsRow *row = get_row (self, i);

      if (row->durations.count > 0)
        sl_range_include (&all, row->durations.min, row->durations.max);
      sl_sum_add (&self_ns, row->self);
      self->most_self_ns = MAX (self->most_self_ns, sl_sum_get (row->self));
    }
  self->self_ns = sl_sum_get (self_ns);
  self->domain = sl_range_is_empty (all) ? sl_duration_scale_round_domain (1000, 1000000)
                                         : sl_duration_scale_round_domain (all.from, all.to);
  g_free (self->domain_title);
  self->domain_title = g_strdup_printf (_ ("%s to %s"), sl_humanize_tick (self->domain.from).text,
                                        sl_humanize_tick (self->domain.to).text);
}

void
sl_stats_table_set_stats (SlStatsTable *self, SlStats *stats)
{
  g_autoptr (SlStats) old = self->stats;

  self->stats = stats != NULL ? sl_stats_ref (stats) : NULL;
  measure_rows (self);
  restore_ticks (self);
  show_rows (self);
  emit_chosen (self);
}

static void
sl_stats_table_finalize (GObject *object)
{
  SlStatsTable *self = SL_STATS_TABLE (object);

  g_clear_pointer (&self->stats, sl_stats_unref);
  g_hash_table_unref (self->ticked_keys);
  g_free (self->is_ticked);
  g_free (self->domain_title);
  G_OBJECT_CLASS (sl_stats_table_parent_class)->finalize (object);
}

static void
sl_stats_table_class_init (SlStatsTableClass *klass)
{
  SlTableViewClass *view_class = SL_TABLE_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = sl_stats_table_finalize;
  view_class->style_column = style_column;
  view_class->new_cell = new_cell;
  view_class->bind_cell = bind_cell;
  view_class->dup_key = dup_key;
  chosen_signal = sl_signal_new (klass, "chosen", G_TYPE_NONE);
}

static void
sl_stats_table_init (SlStatsTable *self)
{
  GtkEventController *shortcuts = sl_add_shortcut (self, "space", gtk_callback_action_new (on_space, NULL, NULL));

  self->ticked_keys = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_signal_connect (self, "picked", G_CALLBACK (emit_chosen), NULL);
  gtk_event_controller_set_propagation_phase (shortcuts, GTK_PHASE_CAPTURE);
}
