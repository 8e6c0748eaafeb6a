#include "widgets/workloads/sl-workloads-view.h"

#include "analysis/stats/sl-id-rule.h"
#include "widgets/common/sl-key-filter.h"
#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/table/sl-stats-table.h"
#include "widgets/table/sl-table-menu.h"
#include "widgets/workloads/sl-row-panels.h"
#include "widgets/workloads/sl-rows-chooser.h"

#include <glib/gi18n-lib.h>

struct _SlWorkloadsView
{
  AdwBin parent_instance;

  SlSession *session;
  SlRowPanels *panels;
  SlRule *offered;    /* with the advice, or NULL */
  gboolean hides_all; /* the filter does */

  GtkWidget *empty, *advice, *rule_button, *clear_button;
  SlStatsTable *table;
  GtkWidget *charts, *side;
  AdwBin *body;
  GtkWidget *controls, *progress;
  GtkSearchEntry *filter;
};

G_DEFINE_FINAL_TYPE (SlWorkloadsView, sl_workloads_view, ADW_TYPE_BIN)

static gboolean
matches_nothing (SlWorkloadsView *self)
{
  const SlDocumentState *known = sl_session_peek (self->session);

  return known->stats != NULL && known->stats_are_final && known->stats->rows->len == 0
         && known->stats->query->filter != NULL;
}

static char *
find_advice (SlWorkloadsView *self)
{
  const SlDocumentState *known = sl_session_peek (self->session);
  const SlQuery *query = sl_document_get_query (self->session->document);
  const char *hint = sl_store_get_format (sl_lod_tree_get_store (known->lod_tree))->texts.region_hint;
  gboolean is_by_root = query->by[0] == SL_BY_WORKLOAD
                        && (query->workload->type == SL_RULE_AUTO || query->workload->type == SL_RULE_ROOT);

  if (known->stats_error != NULL)
    return g_strdup (known->stats_error);
  if (self->hides_all && known->stats != NULL && known->stats->rows->len > 0)
    return g_strdup (_ ("No row matches the filter. Press Escape in it to see them all."));
  if (sl_document_lacks_regions (self->session->document))
    return g_strdup_printf (_ ("The program marked no spans in this trace. %s"), hint != NULL ? _ (hint) : "");
  if (known->dominant_root != NULL && is_by_root && (known->stats == NULL || known->stats->rows->len > 0))
    {
      self->offered = sl_rule_new (SL_RULE_UNDER, known->dominant_root, NULL);
      gtk_button_set_label (GTK_BUTTON (self->rule_button), _ ("Group by Its Children"));
      return g_strdup_printf (_ ("“%s” encloses nearly every span, so it hides the workloads."), known->dominant_root);
    }
  if (known->stats != NULL && (self->offered = sl_id_rule_suggest (known->stats)) != NULL)
    {
      gtk_button_set_label (GTK_BUTTON (self->rule_button), _ ("Group Without the IDs"));
      return g_strdup (_ ("The names of these workloads hold IDs, so nearly every request has a row of its own."));
    }
  if (known->stats != NULL && known->stats->n_without_workload > 0)
    return g_strdup_printf (
        sl_query_is_by_workload (known->stats->query)
            ? _ ("Some spans have no workload under this rule, so they are left out. There are at least %s of them.")
            : _ ("Some spans lack this label, so they are left out. There are at least %s of them."),
        sl_humanize_count (known->stats->n_without_workload).text);
  if (matches_nothing (self))
    return g_strdup (_ ("No span matches the search."));
  if (known->stats != NULL && known->stats_are_final && known->stats->rows->len == 0)
    return g_strdup (sl_range_equal (query->starts, SL_RANGE_ALL)
                         ? _ ("This trace has no such spans.")
                         : _ ("No such span starts in the range. Clear it to see them all."));
  return NULL;
}

static void
show_advice (SlWorkloadsView *self)
{
  g_clear_pointer (&self->offered, sl_rule_unref);

  g_autofree char *advice = find_advice (self);

  const SlDocumentState *known = sl_session_peek (self->session);
  gboolean is_empty = advice != NULL && known->stats != NULL && known->stats_are_final && known->stats->rows->len == 0
                      && !matches_nothing (self);
  g_autofree char *markup = is_empty ? g_markup_escape_text (advice, -1) : NULL;

  gboolean moves_focus =
      is_empty != gtk_widget_get_visible (self->empty) && sl_widget_release_focus (GTK_WIDGET (self));

  adw_status_page_set_description (ADW_STATUS_PAGE (gtk_widget_get_first_child (self->empty)), markup);
  gtk_widget_set_visible (self->empty, is_empty);
  gtk_widget_set_visible (GTK_WIDGET (self->body), !is_empty);
  if (moves_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self));
  sl_advice_set (self->advice, is_empty ? NULL : advice);
  gtk_widget_set_visible (self->rule_button, self->offered != NULL);
  gtk_widget_set_visible (self->clear_button, matches_nothing (self));
}

/* Figures are asked for only while they are seen, or every drag on the timeline would start a pass. */
static void
ask (SlWorkloadsView *self)
{
  const SlViewValues *values = sl_view_state_peek (self->session->view);

  if (values->page != SL_PAGE_WORKLOADS)
    return;

  g_autoptr (SlQuery) query = sl_session_dup_query (self->session);

  sl_document_ask (self->session->document, query);
  sl_stats_table_select (self->table, values->row);
}

static void
on_document_changed (SlWorkloadsView *self)
{
  ask (self);
  show_advice (self);
}

static void
on_filtered (SlWorkloadsView *self)
{
  self->hides_all = sl_stats_table_filter (self->table, gtk_editable_get_text (GTK_EDITABLE (self->filter))) == 0;
  show_advice (self);
}

static void
clear_search (SlWorkloadsView *self)
{
  sl_view_state_set_search (self->session->view, "");
}

static void
take_rule (SlWorkloadsView *self)
{
  g_autoptr (SlRule) rule = sl_rule_ref (self->offered);

  sl_document_set_workload (self->session->document, rule);
}

static void
on_stats_changed (SlWorkloadsView *self)
{
  const SlDocumentState *known = sl_session_peek (self->session);
  g_autofree char *progress = known->stats_frontier > 0
                                  ? sl_describe_frontier (sl_session_get_store (self->session), known->stats_frontier)
                                  : sl_describe_progress (known->stats_fraction, _ ("Partly read"));

  gtk_label_set_text (GTK_LABEL (self->progress), progress);
  gtk_widget_set_visible (self->progress, !known->stats_are_whole);
  sl_stats_table_set_stats (self->table, known->stats);
  on_filtered (self);
}

static void
on_chosen (SlWorkloadsView *self)
{
  const SlStatsRow *selected = sl_stats_table_get_selected (self->table);
  g_autoptr (GPtrArray) rows = sl_stats_table_list_ticked (self->table, selected);

  sl_row_panels_set (self->panels, sl_session_peek (self->session)->stats, rows, selected);
}

static void
on_picked (SlWorkloadsView *self)
{
  g_autofree char *key =
      sl_stats_dup_key (sl_session_peek (self->session)->stats, sl_stats_table_get_selected (self->table));

  sl_view_state_set_row (self->session->view, key, sl_view_state_get_brush (self->session->view, key));
}

static void
show_longest (SlWorkloadsView *self)
{
  const SlStatsRow *row = sl_stats_table_get_selected (self->table);

  if (row != NULL && row->durations.count > 0 && row->longest.row != SL_NONE)
    sl_selection_show_listed (self->session->selection, &(SlListedSpan){ row->longest });
}

GtkWidget *
sl_workloads_view_get_controls (SlWorkloadsView *self)
{
  return self->controls;
}

static void
build_table (SlWorkloadsView *self)
{
  static const SlTableStyle style = { { SL_COLUMN_TICKED_KEY, SL_COLUMN_INNER_KEY, SL_COLUMN_COUNT, SL_COLUMN_TOTAL,
                                        SL_COLUMN_CPU, SL_COLUMN_BUSY, SL_COLUMN_P50, SL_COLUMN_P90, SL_COLUMN_P99,
                                        SL_COLUMN_MAX, SL_COLUMN_INCOMPLETE, SL_COLUMN_FAILED, SL_COLUMN_HISTOGRAM },
                                      SL_COLUMN_TOTAL,
                                      3,
                                      TRUE };

  /* Most of a boot's steps happen once, and have no percentiles. */
  static const SlTableStyle of_boot = { { SL_COLUMN_TICKED_KEY, SL_COLUMN_INNER_KEY, SL_COLUMN_COUNT, SL_COLUMN_TOTAL,
                                          SL_COLUMN_SELF, SL_COLUMN_MAX, SL_COLUMN_INCOMPLETE, SL_COLUMN_HISTOGRAM },
                                        SL_COLUMN_TOTAL,
                                        3,
                                        TRUE };

  self->table = g_object_new (SL_TYPE_STATS_TABLE, "overflow", GTK_OVERFLOW_HIDDEN, "height-request", 90, "css-classes",
                              (const char *[]){ "panel", NULL }, NULL);
  sl_stats_table_setup (self->table, sl_session_peek (self->session)->boot != NULL ? &of_boot : &style);
  sl_name_for_readers (self->table, _ ("Workloads"));

  g_signal_connect_object (self->table, "chosen", G_CALLBACK (on_chosen), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->table, "picked", G_CALLBACK (on_picked), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->table, "activated", G_CALLBACK (show_longest), self, G_CONNECT_SWAPPED);
}

static void
build_controls (SlWorkloadsView *self)
{
  GtkBox *box = sl_hbox_new (12, NULL);

  self->controls = GTK_WIDGET (box);
  self->progress = sl_label_new ("", "partial numeric");
  self->filter = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("Filter, or paste an ID"), "valign",
                               GTK_ALIGN_CENTER, NULL);
  sl_box_add (box, self->progress, self->filter, sl_rows_chooser_new (self->session), NULL);
  gtk_box_append (box, sl_table_copy_button_new (GTK_WIDGET (self->table)));
  sl_key_filter_setup (self->filter, GTK_WIDGET (self), GTK_WIDGET (self->table));
  g_signal_connect_object (self->filter, "search-changed", G_CALLBACK (on_filtered), self, G_CONNECT_SWAPPED);
}

/* In a narrow window the table needs the whole width. */
static void
arrange (GtkWidget *widget, gboolean is_narrow)
{
  SlWorkloadsView *self = SL_WORKLOADS_VIEW (widget);
  g_autoptr (GtkWidget) table = g_object_ref (GTK_WIDGET (self->table)), charts = g_object_ref (self->charts),
                        side = g_object_ref (self->side);
  GtkWidget *parts[] = { table, charts, side };

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      GtkWidget *parent = gtk_widget_get_parent (parts[i]);

      if (GTK_IS_PANED (parent))
        g_object_set (parent, parts[i] == table ? "start-child" : "end-child", NULL, NULL);
      else if (parent != NULL)
        gtk_box_remove (GTK_BOX (parent), parts[i]);
    }
  adw_bin_set_child (self->body, is_narrow ? sl_split_above (table, sl_split_beside (charts, side), 0.36)
                                           : sl_split_beside (sl_split_above (table, charts, 0.385), side));
}

static void
build_page (SlWorkloadsView *self)
{
  GtkBox *page = sl_vbox_new (8, NULL);

  self->panels = sl_row_panels_new (self->session, &self->charts, &self->side);
  self->body = ADW_BIN (adw_bin_new ());
  self->advice = sl_advice_new ();
  self->rule_button = sl_button_new ("", G_CALLBACK (take_rule), self);
  self->clear_button = sl_button_new (_ ("Clear Search"), G_CALLBACK (clear_search), self);
  sl_box_add (self->advice, self->rule_button, self->clear_button, NULL);
  /* A status page cannot hold the focus, without which Escape would not reach the trace. */
  self->empty = g_object_new (GTK_TYPE_BOX, "focusable", TRUE, "visible", FALSE, NULL);
  gtk_box_append (GTK_BOX (self->empty),
                  g_object_new (ADW_TYPE_STATUS_PAGE, "icon-name", "spanlight-workloads-symbolic", "title",
                                _ ("No Workloads"), "hexpand", TRUE, "vexpand", TRUE, NULL));
  sl_box_add (page, self->empty, self->advice, self->body, NULL);
  arrange (GTK_WIDGET (self), FALSE);
  sl_follow_width (GTK_WIDGET (self), arrange);
  gtk_widget_add_css_class (GTK_WIDGET (page), "workloads");
  adw_bin_set_child (ADW_BIN (self), sl_page_scroller_new (page));
}

GtkWidget *
sl_workloads_view_new (SlSession *session)
{
  SlWorkloadsView *self = g_object_new (SL_TYPE_WORKLOADS_VIEW, NULL);
  SlDocument *document = session->document;

  self->session = sl_hold (self, session);
  build_table (self);
  build_controls (self);
  build_page (self);
  sl_view_state_watch (session->view, "page range rows row search", G_CALLBACK (ask), self, G_CONNECT_DEFAULT);
  g_signal_connect_object (document, "changed", G_CALLBACK (on_document_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "stats-changed", G_CALLBACK (on_stats_changed), self, G_CONNECT_SWAPPED);
  on_stats_changed (self);
  ask (self);
  return GTK_WIDGET (self);
}

static gboolean
sl_workloads_view_grab_focus (GtkWidget *widget)
{
  SlWorkloadsView *self = SL_WORKLOADS_VIEW (widget);

  return gtk_widget_grab_focus (gtk_widget_get_visible (self->empty) ? self->empty : GTK_WIDGET (self->table));
}

static void
sl_workloads_view_dispose (GObject *object)
{
  g_clear_object (&SL_WORKLOADS_VIEW (object)->panels);
  g_clear_pointer (&SL_WORKLOADS_VIEW (object)->offered, sl_rule_unref);
  G_OBJECT_CLASS (sl_workloads_view_parent_class)->dispose (object);
}

static void
sl_workloads_view_class_init (SlWorkloadsViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_workloads_view_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = sl_workloads_view_grab_focus;
}

static void
sl_workloads_view_init (SlWorkloadsView *self)
{
}
