#include "widgets/table/sl-stats-table.h"

#include <glib/gi18n-lib.h>

#include "analysis/query/sl-pattern.h"
#include "paint/charts/sl-small-histogram.h"
#include "session/sl-signals.h"
#include "text/sl-humanize.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/table/sl-incremental-model.h"
#include "widgets/table/sl-table-copy.h"

struct _SlStatsTable
{
  AdwBin parent_instance;
  GtkColumnView *view;
  GtkColumnViewColumn *columns[SL_N_COLUMNS];
  const SlTableStyle *style;
  SlStatsScale scale;
  GListStore *items;
  GtkCustomFilter *filter;
  GListModel *listed; /* the items that pass it, sorted */
  GtkSliceListModel *incremental_model;
  GtkSingleSelection *selection;
  /* The user's choices, which outlast rows that go and come back. */
  GHashTable *ticked_keys;
  char *selected_key;
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (SlStatsTable, sl_stats_table, ADW_TYPE_BIN)

enum
{
  CHOSEN,
  PICKED,
  ACTIVATED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

/* The list holds the item. */
static SlStatsItem *
item_at (gpointer list, guint position)
{
  g_autoptr (SlStatsItem) item = g_list_model_get_item (list, position);
  return item;
}

const SlStatsRow *
sl_stats_table_get_selected (SlStatsTable *self)
{
  const SlStatsItem *item = gtk_single_selection_get_selected_item (self->selection);
  return item != NULL ? item->row : NULL;
}

static GPtrArray *
list_ticked_and (SlStatsTable *self, const SlStatsRow *other)
{
  GPtrArray *rows = g_ptr_array_new ();
  const SlStatsItem *item;

  for (guint i = 0; (item = item_at (self->items, i)) != NULL; i++)
    if (item->is_ticked || item->row == other)
      g_ptr_array_add (rows, (gpointer) item->row);
  return rows;
}

GPtrArray *
sl_stats_table_list_ticked (SlStatsTable *self)
{
  return list_ticked_and (self, NULL);
}

GPtrArray *
sl_stats_table_list_chosen (SlStatsTable *self)
{
  return list_ticked_and (self, sl_stats_table_get_selected (self));
}

gint64
sl_stats_table_get_self_ns (SlStatsTable *self)
{
  return self->scale.self_ns;
}

static SlStatsScale
scale_of (const SlStats *stats)
{
  SlStatsScale scale = { 0 };
  SlRange all = SL_RANGE_EMPTY;
  SlSum self_ns = { 0 };

  for (guint i = 0; i < stats->rows->len; i++)
    {
      const SlStatsRow *row = stats->rows->pdata[i];

      if (row->durations.count > 0)
        sl_range_include (&all, row->durations.min, row->durations.max);
      sl_sum_add (&self_ns, row->self);
      scale.most_self_ns = MAX (scale.most_self_ns, sl_sum_get (row->self));
    }
  scale.self_ns = sl_sum_get (self_ns);
  scale.domain = sl_range_is_empty (all) ? sl_duration_scale_round_domain (1000, 1000000)
                                         : sl_duration_scale_round_domain (all.from, all.to);
  return scale;
}

static gboolean
has_ticked_row (SlStatsTable *self, const SlStats *stats)
{
  for (guint i = 0; i < stats->rows->len; i++)
    {
      g_autofree char *key = sl_stats_dup_key (stats, stats->rows->pdata[i]);

      if (g_hash_table_contains (self->ticked_keys, key))
        return TRUE;
    }
  return FALSE;
}

static void
update_items (SlStatsTable *self, SlStats *stats)
{
  g_autoptr (GHashTable) old = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) all = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GPtrArray) added = g_ptr_array_new ();
  guint n_old = g_list_model_get_n_items (G_LIST_MODEL (self->items));
  gboolean has_choice = has_ticked_row (self, stats);

  for (guint i = 0; i < n_old; i++)
    g_hash_table_insert (old, g_strdup (item_at (self->items, i)->key), item_at (self->items, i));
  for (guint i = 0; i < stats->rows->len; i++)
    {
      const SlStatsRow *row = stats->rows->pdata[i];
      g_autofree char *key = sl_stats_dup_key (stats, row);
      SlStatsItem *item = g_hash_table_lookup (old, key);
      g_ptr_array_add (all, item != NULL ? g_object_ref (item) : g_object_new (SL_TYPE_STATS_ITEM, NULL));
      if (item == NULL)
        g_ptr_array_add (added, all->pdata[i]);
      sl_stats_item_set (all->pdata[i], stats, row, self->scale,
                         has_choice ? g_hash_table_contains (self->ticked_keys, key)
                                    : i < self->style->n_ticked && row->durations.count > 0);
    }

  gtk_sorter_changed (gtk_column_view_get_sorter (self->view), GTK_SORTER_CHANGE_DIFFERENT);
  if (all->len - added->len == n_old)
    g_list_store_splice (self->items, n_old, 0, added->pdata, added->len);
  else
    {
      sl_incremental_model_restart (self->incremental_model);
      g_list_store_splice (self->items, 0, n_old, all->pdata, all->len);
    }
}

static void
restore_selection (SlStatsTable *self)
{
  const SlStatsItem *item;
  guint position = self->style->needs_selection ? 0 : GTK_INVALID_LIST_POSITION;

  for (guint i = 0; self->selected_key != NULL && (item = item_at (self->listed, i)) != NULL; i++)
    if (g_str_equal (item->key, self->selected_key))
      sl_incremental_model_reach (self->incremental_model, (position = i) + 1);
  gtk_single_selection_set_selected (self->selection, position);
}

void
sl_stats_table_set_stats (SlStatsTable *self, SlStats *stats)
{
  self->is_updating = TRUE;
  if (stats == NULL)
    {
      sl_incremental_model_restart (self->incremental_model);
      g_list_store_remove_all (self->items);
    }
  else
    {
      self->scale = scale_of (stats);

      g_autofree char *title = g_strdup_printf (_ ("%s to %s"), sl_humanize_tick (self->scale.domain.from).text,
                                                sl_humanize_tick (self->scale.domain.to).text);
      gtk_column_view_column_set_title (self->columns[self->style->columns[0]],
                                        sl_query_get_level_title (stats->query, 0));
      if (self->columns[SL_COLUMN_HISTOGRAM] != NULL)
        gtk_column_view_column_set_title (self->columns[SL_COLUMN_HISTOGRAM], title);
      if (self->columns[SL_COLUMN_CPU] != NULL)
        sl_stats_table_show_column (self, SL_COLUMN_CPU, stats->has_cpu);
      if (self->columns[SL_COLUMN_BUSY] != NULL)
        sl_stats_table_show_column (self, SL_COLUMN_BUSY, sl_stats_tell_busy (stats));
      if (self->columns[SL_COLUMN_INNER_KEY] != NULL)
        sl_stats_table_show_column (self, SL_COLUMN_INNER_KEY, stats->query->by[1] != SL_BY_NOTHING);
      gboolean is_first = g_list_model_get_n_items (G_LIST_MODEL (self->items)) == 0;

      update_items (self, stats);
      restore_selection (self);
      if (is_first && gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL
          && gtk_widget_get_mapped (GTK_WIDGET (self)))
        sl_column_view_grab_focus (self->view);
    }
  self->is_updating = FALSE;
  g_signal_emit (self, signals[CHOSEN], 0);
}

void
sl_stats_table_select (SlStatsTable *self, const char *key)
{
  if (g_strcmp0 (key, self->selected_key) == 0)
    return;
  g_free (self->selected_key);
  self->selected_key = g_strdup (key);
  self->is_updating = TRUE;
  restore_selection (self);
  self->is_updating = FALSE;

  if (sl_stats_table_get_selected (self) != NULL)
    sl_column_view_scroll_to (self->view, gtk_single_selection_get_selected (self->selection));
  if (gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL && gtk_widget_get_mapped (GTK_WIDGET (self)))
    sl_column_view_grab_focus (self->view);
  g_signal_emit (self, signals[CHOSEN], 0);
}

static void
on_selected (SlStatsTable *self)
{
  const SlStatsItem *item = gtk_single_selection_get_selected_item (self->selection);

  if (self->is_updating || item == NULL)
    return;
  g_free (self->selected_key);
  self->selected_key = g_strdup (item->key);
  g_signal_emit (self, signals[CHOSEN], 0);
  g_signal_emit (self, signals[PICKED], 0);
}

static void
on_activated (SlStatsTable *self, guint position)
{
  gtk_single_selection_set_selected (self->selection, position);
  g_signal_emit (self, signals[ACTIVATED], 0);
}

static void
tick (SlStatsTable *self, guint position)
{
  SlStatsItem *item = item_at (self->selection, position);

  if (item == NULL || self->columns[SL_COLUMN_TICKED_KEY] == NULL)
    return;
  sl_stats_item_set (item, item->stats, item->row, item->scale, !item->is_ticked);
  g_hash_table_remove_all (self->ticked_keys);
  for (guint i = 0; (item = item_at (self->items, i)) != NULL; i++)
    if (item->is_ticked)
      g_hash_table_add (self->ticked_keys, g_strdup (item->key));
  g_signal_emit (self, signals[CHOSEN], 0);
}

static void
on_tick_action (GtkWidget *widget, const char *name, GVariant *position)
{
  tick (SL_STATS_TABLE (widget), g_variant_get_uint32 (position));
}

static gboolean
on_space (GtkWidget *widget, GVariant *arguments, gpointer unused)
{
  tick (SL_STATS_TABLE (widget), gtk_single_selection_get_selected (SL_STATS_TABLE (widget)->selection));
  return GDK_EVENT_STOP;
}

static gboolean
sl_stats_table_grab_focus (GtkWidget *widget)
{
  return sl_column_view_grab_focus (SL_STATS_TABLE (widget)->view);
}

static gboolean
passes_filter (gpointer item, gpointer pattern)
{
  return g_regex_match (pattern, SL_STATS_ITEM (item)->key, 0, NULL);
}

guint
sl_stats_table_filter (SlStatsTable *self, const char *text)
{
  self->is_updating = TRUE;
  gtk_custom_filter_set_filter_func (self->filter, passes_filter, sl_pattern_for_key (text),
                                     (GDestroyNotify) g_regex_unref);
  restore_selection (self);
  self->is_updating = FALSE;
  g_signal_emit (self, signals[CHOSEN], 0);
  return g_list_model_get_n_items (self->listed);
}

void
sl_stats_table_show_column (SlStatsTable *self, SlColumn column, gboolean is_shown)
{
  gtk_column_view_column_set_visible (self->columns[column], is_shown);
}

static void
fill_cell (gconstpointer listed, guint row, int column, SlCell *cell)
{
  sl_stats_column_fill ((SlColumn) column, item_at ((gpointer) listed, row), cell);
}

static SlTable
get_table (GtkWidget *widget)
{
  SlStatsTable *self = SL_STATS_TABLE (widget);
  SlTable table = { fill_cell, self->listed, g_list_model_get_n_items (self->listed) };

  for (const SlColumn *column = self->style->columns; *column != SL_COLUMN_NONE; column++)
    if (gtk_column_view_column_get_visible (self->columns[*column]))
      sl_table_add_column (
          &table, sl_stats_column_describe (*column, gtk_column_view_column_get_title (self->columns[*column])));
  return table;
}

void
sl_stats_table_setup (SlStatsTable *self, const SlTableStyle *style)
{
  sl_table_copy_offer (GTK_WIDGET (self), get_table);
  self->style = style;
  for (const SlColumn *column = style->columns; *column != SL_COLUMN_NONE; column++)
    self->columns[*column] = sl_stats_columns_append (self->view, *column);
  /* Beside a bar, the histograms need no more room than they ask for. */
  if (self->columns[SL_COLUMN_BAR] != NULL)
    gtk_column_view_column_set_expand (self->columns[SL_COLUMN_HISTOGRAM], FALSE);
  g_object_set (self->selection, "autoselect", style->needs_selection, "can-unselect", !style->needs_selection, NULL);
  gtk_column_view_sort_by_column (self->view, self->columns[style->order], GTK_SORT_DESCENDING);
}

static void
sl_stats_table_dispose (GObject *object)
{
  SlStatsTable *self = SL_STATS_TABLE (object);

  self->is_updating = TRUE;
  g_clear_pointer (&self->ticked_keys, g_hash_table_unref);
  g_clear_pointer (&self->selected_key, g_free);
  G_OBJECT_CLASS (sl_stats_table_parent_class)->dispose (object);
}

static void
sl_stats_table_class_init (SlStatsTableClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_stats_table_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = sl_stats_table_grab_focus;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "table.tick", "u", on_tick_action);
  signals[CHOSEN] = sl_signal_new (klass, "chosen", G_TYPE_NONE);
  signals[PICKED] = sl_signal_new (klass, "picked", G_TYPE_NONE);
  signals[ACTIVATED] = sl_signal_new (klass, "activated", G_TYPE_NONE);
}

static void
sl_stats_table_init (SlStatsTable *self)
{
  GtkEventController *shortcuts = gtk_shortcut_controller_new ();

  self->ticked_keys = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->items = g_list_store_new (SL_TYPE_STATS_ITEM);
  self->filter = gtk_custom_filter_new (NULL, NULL, NULL);
  self->view = GTK_COLUMN_VIEW (gtk_column_view_new (NULL));

  self->listed = G_LIST_MODEL (gtk_sort_list_model_new (
      G_LIST_MODEL (gtk_filter_list_model_new (G_LIST_MODEL (self->items), GTK_FILTER (self->filter))),
      g_object_ref (gtk_column_view_get_sorter (self->view))));
  self->incremental_model = sl_incremental_model_new (self->listed);

  g_autoptr (GtkSingleSelection) selection = gtk_single_selection_new (G_LIST_MODEL (self->incremental_model));
  self->selection = selection;
  gtk_column_view_set_model (self->view, GTK_SELECTION_MODEL (selection));
  gtk_column_view_set_reorderable (self->view, FALSE);

  g_signal_connect_object (selection, "notify::selected-item", G_CALLBACK (on_selected), self, G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->view, "activate", G_CALLBACK (on_activated), self);
  adw_bin_set_child (ADW_BIN (self), g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, NULL));

  gtk_event_controller_set_propagation_phase (shortcuts, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (shortcuts),
      gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_space, 0), gtk_callback_action_new (on_space, NULL, NULL)));
  gtk_widget_add_controller (GTK_WIDGET (self), shortcuts);
}
