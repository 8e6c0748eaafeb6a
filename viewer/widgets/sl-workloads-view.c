#include "widgets/sl-workloads-view.h"

#include <glib/gi18n-lib.h>

#include "model/sl-figures.h"
#include "paint/sl-histogram.h"
#include "widgets/sl-key-filter.h"
#include "widgets/sl-parts.h"
#include "widgets/sl-rule-chooser.h"
#include "widgets/sl-stats-table.h"

/* In the list of subjects this comes first. */
#define WORKLOADS 0

struct _SlWorkloadsView
{
  AdwBin parent_instance;
  SlSession *session;
  GArray *curves; /* SlCurve */
  gboolean has_settled_subject;
  GPtrArray *offered; /* SlSubject, by their places in the list */

  GtkWidget *advice, *advice_label, *unwrap_button;
  SlStatsTable *table;
  GtkWidget *remark, *longest_button, *histogram;
  GtkWidget *controls, *progress, *rule_box;
  GtkDropDown *subjects;
  GtkSearchEntry *filter;
  gboolean hides_all; /* the filter does */
};

G_DEFINE_FINAL_TYPE (SlWorkloadsView, sl_workloads_view, ADW_TYPE_BIN)

static gboolean
lacks_regions (const SlKnowledge *known)
{
  return known->state == SL_READ_ALL && known->boot == NULL
         && sl_summary_count_spans (known->summary, SL_KIND_REGION) == 0;
}

/* Figures are asked for only while they are seen, or every drag on the timeline would start a pass. */
static void
ask (SlWorkloadsView *self)
{
  const SlPlace *place = sl_session_get_place (self->session);
  guint choice = gtk_drop_down_get_selected (self->subjects);

  gtk_widget_set_visible (self->rule_box, choice == WORKLOADS);
  if (place->page == SL_PAGE_WORKLOADS)
    sl_document_ask (sl_session_get_document (self->session), self->offered->pdata[choice],
                     choice == WORKLOADS ? SL_BY_WORKLOAD : SL_BY_NAME,
                     sl_range_is_empty (place->range) ? SL_RANGE_ALL : place->range);
}

static char *
find_advice (SlWorkloadsView *self, gboolean *offers_children)
{
  const SlKnowledge *known = sl_session_peek (self->session);
  const SlQuery *query = sl_document_get_query (sl_session_get_document (self->session));
  const char *hint = sl_store_get_format (sl_summary_get_store (known->summary))->region_hint;
  gboolean is_by_root = query->by[0] == SL_BY_WORKLOAD
                        && (query->workload->type == SL_RULE_AUTO || query->workload->type == SL_RULE_ROOT);

  if (known->stats_error != NULL)
    return g_strdup (known->stats_error);
  if (self->hides_all && known->stats != NULL && known->stats->rows->len > 0)
    return g_strdup (_ ("No row matches the filter. Press Escape in it to see them all."));
  if (lacks_regions (known))
    return g_strdup_printf (_ ("This trace has no regions. %s"), hint != NULL ? _ (hint) : "");
  if ((*offers_children = known->wrapper != NULL && is_by_root))
    return g_strdup_printf (_ ("“%s” is wrapped round nearly every region, so it hides the workloads."),
                            known->wrapper);
  if (known->stats != NULL && known->stats->n_without_workload > 0)
    return g_strdup_printf (_ ("Some regions have no workload under this rule, and are in no row: at least %s."),
                            sl_figure_count (known->stats->n_without_workload).text);
  if (known->stats != NULL && known->stats_are_final && known->stats->rows->len == 0)
    return g_strdup (sl_range_equal (query->starts, SL_RANGE_ALL)
                         ? _ ("This trace has no such spans.")
                         : _ ("No such span starts in the range. Clear it to see them all."));
  return NULL;
}

static void
show_advice (SlWorkloadsView *self)
{
  gboolean offers_children = FALSE;
  g_autofree char *advice = find_advice (self, &offers_children);

  sl_label_set (self->advice_label, advice != NULL ? advice : "");
  gtk_widget_set_visible (self->advice, advice != NULL);
  gtk_widget_set_visible (self->unwrap_button, offers_children);
}

static void
on_filtered (SlWorkloadsView *self)
{
  self->hides_all = sl_stats_table_filter (self->table, gtk_editable_get_text (GTK_EDITABLE (self->filter))) == 0;
  show_advice (self);
}

static void
on_unwrap (SlWorkloadsView *self)
{
  g_autoptr (SlRule) rule = sl_rule_new (SL_RULE_UNDER, sl_session_peek (self->session)->wrapper, NULL);
  sl_document_set_workload (sl_session_get_document (self->session), rule);
}

static void
on_stats_changed (SlWorkloadsView *self)
{
  const SlKnowledge *known = sl_session_peek (self->session);
  g_autofree char *progress = known->stats_fraction >= 0
                                  ? g_strdup_printf (_ ("%d%% read"), (int) MIN (known->stats_fraction * 100, 99))
                                  : g_strdup (_ ("Partly read"));

  gtk_label_set_text (GTK_LABEL (self->progress), progress);
  gtk_widget_set_visible (self->progress, !known->stats_are_final);
  sl_stats_table_set_stats (self->table, known->stats);
  on_filtered (self);
}

static void
choose_subject (SlWorkloadsView *self, const char *id)
{
  guint position;

  if (g_ptr_array_find (self->offered, sl_subject_find (id), &position))
    gtk_drop_down_set_selected (self->subjects, position);
}

static void
offer_subjects (SlWorkloadsView *self)
{
  g_autoptr (GtkStringList) titles = gtk_string_list_new ((const char *[]){ _ ("Workloads"), NULL });
  guint kinds = sl_store_get_format (sl_session_get_store (self->session))->kinds;

  g_ptr_array_add (self->offered, (gpointer) sl_subject_find ("region"));
  for (const SlSubject *subject = sl_subjects; subject->id != NULL; subject++)
    if (kinds & SL_KIND_BIT (subject->kind))
      {
        g_ptr_array_add (self->offered, (gpointer) subject);
        gtk_string_list_append (titles, _ (subject->title));
      }
  gtk_drop_down_set_model (self->subjects, G_LIST_MODEL (titles));
  /* In a boot, idle threads' sleeps would top any other ranking. */
  choose_subject (self, "boot");
}

static void
on_document_changed (SlWorkloadsView *self)
{
  if (lacks_regions (sl_session_peek (self->session)) && !self->has_settled_subject
      && gtk_drop_down_get_selected (self->subjects) == WORKLOADS)
    {
      self->has_settled_subject = TRUE;
      choose_subject (self, "goroutine");
    }
  show_advice (self);
}

static void
on_chosen (SlWorkloadsView *self)
{
  g_autoptr (GPtrArray) rows = sl_stats_table_list_chosen (self->table);
  const SlStatsRow *selected = sl_stats_table_get_selected (self->table);
  g_autoptr (GString) remark = g_string_new (NULL);

  g_array_set_size (self->curves, 0);
  for (guint i = 0; i < rows->len; i++)
    {
      const SlStatsRow *row = rows->pdata[i];
      g_array_append_vals (self->curves, &(SlCurve){ row->keys[0], &row->durations, row == selected }, 1);
    }
  if (selected != NULL)
    g_string_printf (
        remark, g_dngettext (GETTEXT_PACKAGE, "%u row · percentiles of %s", "%u rows · percentiles of %s", rows->len),
        rows->len, sl_key_or_none (selected->keys[0]));
  if (selected != NULL && !sl_durations_are_exact (&selected->durations))
    g_string_append (remark, _ (", within 1%"));
  sl_label_set (self->remark, remark->str);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->histogram), GTK_ACCESSIBLE_PROPERTY_LABEL, remark->str, -1);
  gtk_widget_set_sensitive (self->longest_button, selected != NULL && selected->durations.count > 0);
  gtk_widget_queue_draw (self->histogram);
}

static void
show_longest (SlWorkloadsView *self)
{
  const SlStatsRow *row = sl_stats_table_get_selected (self->table);

  if (row != NULL && row->durations.count > 0)
    {
      SlSpanRef span = row->longest;
      sl_session_show (self->session, &span);
    }
}

static void
paint (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  SlWorkloadsView *self = sl_chart_get_subject (chart);

  if (sl_session_peek (self->session)->stats != NULL)
    sl_histogram_paint (canvas, (SlCurve *) self->curves->data, self->curves->len, width, height);
}

static gboolean
on_query_tooltip (SlWorkloadsView *self, int x, int y, gboolean is_for_keyboard, GtkTooltip *tooltip)
{
  double zoom = sl_chart_get_zoom (SL_CHART (self->histogram));
  g_autofree char *text = sl_histogram_describe ((SlCurve *) self->curves->data, self->curves->len,
                                                 gtk_widget_get_width (self->histogram) / zoom, x / zoom);

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

GtkWidget *
sl_workloads_view_get_controls (SlWorkloadsView *self)
{
  return self->controls;
}

GtkWidget *
sl_workloads_view_new (SlSession *session)
{
  SlWorkloadsView *self = g_object_new (SL_TYPE_WORKLOADS_VIEW, NULL);
  SlDocument *document = sl_session_get_document (session);

  self->session = g_object_ref (session);
  offer_subjects (self);
  gtk_box_append (GTK_BOX (self->rule_box), sl_rule_chooser_new (session));
  g_signal_connect_object (self->subjects, "notify::selected", G_CALLBACK (ask), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "moved", G_CALLBACK (ask), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "changed", G_CALLBACK (on_document_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "stats-changed", G_CALLBACK (on_stats_changed), self, G_CONNECT_SWAPPED);
  on_stats_changed (self);
  on_document_changed (self);
  ask (self);
  return GTK_WIDGET (self);
}

static gboolean
sl_workloads_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (SL_WORKLOADS_VIEW (widget)->table));
}

static void
sl_workloads_view_dispose (GObject *object)
{
  SlWorkloadsView *self = SL_WORKLOADS_VIEW (object);

  g_clear_pointer (&self->curves, g_array_unref);
  g_clear_pointer (&self->offered, g_ptr_array_unref);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (sl_workloads_view_parent_class)->dispose (object);
}

static void
sl_workloads_view_class_init (SlWorkloadsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_workloads_view_dispose;
  widget_class->grab_focus = sl_workloads_view_grab_focus;
  g_type_ensure (SL_TYPE_CHART);
  g_type_ensure (SL_TYPE_STATS_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/spanlight/Spanlight/sl-workloads-view.ui");
  gtk_widget_class_bind_template_child (widget_class, SlWorkloadsView, advice);
  gtk_widget_class_bind_template_child (widget_class, SlWorkloadsView, advice_label);
  gtk_widget_class_bind_template_child (widget_class, SlWorkloadsView, unwrap_button);
  gtk_widget_class_bind_template_child (widget_class, SlWorkloadsView, table);
  gtk_widget_class_bind_template_child (widget_class, SlWorkloadsView, remark);
  gtk_widget_class_bind_template_child (widget_class, SlWorkloadsView, longest_button);
  gtk_widget_class_bind_template_child (widget_class, SlWorkloadsView, histogram);
  gtk_widget_class_bind_template_child (widget_class, SlWorkloadsView, controls);
  gtk_widget_class_bind_template_child (widget_class, SlWorkloadsView, progress);
  gtk_widget_class_bind_template_child (widget_class, SlWorkloadsView, rule_box);
  gtk_widget_class_bind_template_child (widget_class, SlWorkloadsView, subjects);
  gtk_widget_class_bind_template_child (widget_class, SlWorkloadsView, filter);
  gtk_widget_class_bind_template_callback (widget_class, on_filtered);
  gtk_widget_class_bind_template_callback (widget_class, on_unwrap);
  gtk_widget_class_bind_template_callback (widget_class, on_chosen);
  gtk_widget_class_bind_template_callback (widget_class, show_longest);
  gtk_widget_class_bind_template_callback (widget_class, on_query_tooltip);
}

static void
sl_workloads_view_init (SlWorkloadsView *self)
{
  static const SlTableStyle style = { { SL_COLUMN_TICKED_KEY, SL_COLUMN_COUNT, SL_COLUMN_TOTAL, SL_COLUMN_CPU,
                                        SL_COLUMN_P50, SL_COLUMN_P90, SL_COLUMN_P99, SL_COLUMN_MAX,
                                        SL_COLUMN_INCOMPLETE, SL_COLUMN_HISTOGRAM },
                                      SL_COLUMN_TOTAL,
                                      3,
                                      TRUE };

  self->offered = g_ptr_array_new ();

  self->curves = g_array_new (FALSE, FALSE, sizeof (SlCurve));
  gtk_widget_init_template (GTK_WIDGET (self));
  sl_chart_setup (SL_CHART (self->histogram), paint, 300, 160);
  sl_chart_set_subject (SL_CHART (self->histogram), self, NULL);
  sl_stats_table_setup (self->table, &style);
  sl_stats_table_show_column (self->table, SL_COLUMN_CPU, FALSE);
  sl_key_filter_setup (self->filter, GTK_WIDGET (self), GTK_WIDGET (self->table));
}
