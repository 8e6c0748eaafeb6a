#include "widgets/workloads/sl-row-panels.h"

#include "paint/charts/sl-heatmap.h"
#include "widgets/common/sl-panel-pair.h"
#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-plot-chart.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/workloads/sl-breakdown-panel.h"
#include "widgets/workloads/sl-span-panel.h"

#include <glib/gi18n-lib.h>

struct _SlRowPanels
{
  GObject parent_instance;

  SlSession *session;
  SlExplanationLoader *loader;
  SlStats *stats;
  SL_VEC (SlCurve) curves;
  GPtrArray *names; /* of those */
  const SlStatsRow *row;
  const char *key; /* of that, among the names */

  SlPanel durations, over_time;
  SlPlotChart *histogram, *heatmap;
  GtkWidget *heights, *slowest_button, *legend;
  SlBreakdownPanel *breakdown;
};

G_DEFINE_FINAL_TYPE (SlRowPanels, sl_row_panels, G_TYPE_OBJECT)

static guint
get_hue (SlRowPanels *self)
{
  return sl_hue_of_key (self->key != NULL ? self->key : "");
}

static void
show_brush (SlRowPanels *self)
{
  const SlExplanation *explanation = sl_explanation_loader_get (self->loader, 0);
  SlBrush brush = sl_view_state_get_brush (self->session->view, self->key);
  guint64 count = explanation != NULL ? explanation->distribution->brushed->count : 0;
  g_autofree char *label =
      g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s span", "%s spans", count), sl_humanize_count (count).text);

  sl_plot_chart_set_brush (self->histogram, brush, explanation != NULL ? label : NULL);
  sl_plot_chart_set_brush (self->heatmap, brush, NULL);
}

static void
show_attributions (SlRowPanels *self, const SlAttribution sides[2], const char *remark)
{
  const SlExplanation *explanation = sl_explanation_loader_get (self->loader, 0);
  const char *title = sl_brush_is_set (explanation->brush) ? _ ("Brushed") : _ ("Slowest");

  sl_breakdown_panel_show (
      self->breakdown,
      &(SlBreakdownView){ { &sides[0], &sides[1] }, { _ ("Typical"), title }, remark, explanation->key, FALSE });
}

static void
show_progress (SlRowPanels *self)
{
  /* While the trace is being read, such a row may only stand for keys that will have their own. */
  if (self->stats != NULL && self->row != NULL && self->row->is_rest && self->stats->rows->len > SL_STATS_MAX_KEYS)
    sl_breakdown_panel_say (self->breakdown,
                            _ ("This row adds up all keys after the first 100,000, so its spans are not listed or "
                               "explained. Choose a rule under Group by that gives fewer keys, or a shorter range."));
  else if (self->row != NULL && sl_loader_get_request (self->loader) == NULL
           && !sl_session_peek (self->session)->stats_are_final)
    sl_breakdown_panel_say (self->breakdown, _ ("This row is explained once all of the trace has been read."));
  else if (sl_loader_get_answer (self->loader) == NULL && sl_explanation_loader_get_estimates (self->loader) == NULL)
    sl_breakdown_panel_say (self->breakdown, sl_loader_describe (self->loader));
}

static void
show_breakdown (SlRowPanels *self)
{
  const SlAttribution *estimates = sl_explanation_loader_get_estimates (self->loader);

  if (sl_loader_get_answer (self->loader) == NULL)
    {
      if (estimates != NULL)
        show_attributions (self, estimates, _ ("still reading…"));
      show_progress (self);
      return;
    }

  const SlExplanation *explanation = sl_explanation_loader_get (self->loader, 0);
  const SlAttribution *sides = explanation->attributions;
  g_autofree char *remark =
      g_strdup_printf (sl_brush_is_set (explanation->brush) ? _ ("%s brushed, %s near the median")
                                                            : _ ("%s slowest, %s near the median"),
                       sl_humanize_count (sides[1].count).text, sl_humanize_count (sides[0].count).text);

  if (sides[1].count > 0)
    show_attributions (self, sides, remark);
  else
    sl_breakdown_panel_say (self->breakdown, sides[0].count == 0 ? _ ("This row has no complete span.")
                                                                 : _ ("The brush holds no span of this row."));
}

static void
on_explained (SlRowPanels *self)
{
  const SlExplanation *explanation = sl_explanation_loader_get (self->loader, 0);
  SlHeatmap heatmap =
      sl_heatmap_new (sl_explanation_loader_get_any_distribution (self->loader, 0), get_hue (self), 0, 0);

  sl_plot_chart_set (self->heatmap, &heatmap.plot, sizeof heatmap, _ ("Durations over time"));
  gtk_widget_set_sensitive (self->slowest_button,
                            explanation != NULL && !sl_range_is_empty (explanation->distribution->durations));
  show_brush (self);
  show_breakdown (self);
  if (explanation == NULL)
    return;
  sl_session_set_ticks (self->session, explanation->key, explanation->distribution);
  if (sl_loader_get_frontier (self->loader) == 0 && sl_explanation_loader_get_table (self->loader) != NULL)
    sl_document_offer_spans (self->session->document, sl_explanation_loader_get_table (self->loader));
}

/* A row is explained once its figures are final, and only while it is seen. */
static void
ask (SlRowPanels *self)
{
  const SlDocumentState *known = sl_session_peek (self->session);
  SlStore *store = sl_session_get_store (self->session);

  if (self->row == NULL || self->row->is_rest || self->stats != known->stats
      || (!known->stats_are_final && known->stats_frontier == 0))
    sl_loader_load (self->loader, NULL);
  else if (sl_view_state_peek (self->session->view)->page == SL_PAGE_WORKLOADS)
    {
      sl_explanation_loader_follow (self->loader, known->stats_frontier);
      sl_explanation_loader_ask (self->loader, &store, &self->stats->query, 1, self->key,
                                 sl_view_state_get_brush (self->session->view, self->key));
    }
  show_brush (self);
}

static void
on_brushed (SlRowPanels *self, const SlBrush *brush)
{
  if (self->key != NULL)
    sl_view_state_set_row (self->session->view, self->key, *brush);
}

static void
brush_slowest (SlRowPanels *self)
{
  const SlExplanation *explanation = sl_explanation_loader_get (self->loader, 0);

  on_brushed (self, &(SlBrush){ { explanation->slowest_from, explanation->distribution->durations.to }, SL_RANGE_ALL });
}

static void
show_curves (SlRowPanels *self)
{
  SlHistogram histogram =
      sl_histogram_new (self->curves.at, self->curves.len, (SlHeights) sl_toggles_get_active (self->heights), 0, 0);
  g_autoptr (GString) remark = g_string_new (NULL);

  if (self->row != NULL && self->row->durations.count < 2)
    g_string_printf (remark, g_dngettext (GETTEXT_PACKAGE, "%u row", "%u rows", self->curves.len), self->curves.len);
  else if (self->row != NULL)
    g_string_printf (
        remark,
        g_dngettext (GETTEXT_PACKAGE, "%u row · percentiles of %s", "%u rows · percentiles of %s", self->curves.len),
        self->curves.len, sl_key_or_none (self->key));
  if (self->row != NULL && !sl_durations_are_exact (&self->row->durations))
    g_string_append (remark, _ (", within 1%"));
  sl_label_set (self->durations.remark, remark->str);
  sl_plot_chart_set (self->histogram, self->stats != NULL ? &histogram.plot : NULL, sizeof histogram, remark->str);
}

void
sl_row_panels_set (SlRowPanels *self, SlStats *stats, const GPtrArray *rows, const SlStatsRow *selected)
{
  g_autoptr (SlStats) old = self->stats;

  self->stats = stats != NULL ? sl_stats_ref (stats) : NULL;
  self->row = selected;
  self->key = NULL;
  self->curves.len = 0;
  g_ptr_array_set_size (self->names, 0);
  for (guint i = 0; i < rows->len; i++)
    {
      const SlStatsRow *row = rows->pdata[i];

      g_ptr_array_add (self->names, sl_stats_dup_key (stats, row));
      *sl_vec_push (&self->curves) = (SlCurve){ self->names->pdata[i], &row->durations, row == selected };
      self->key = row == selected ? self->names->pdata[i] : self->key;
    }
  sl_label_set (self->over_time.remark, self->key != NULL ? sl_key_or_none (self->key) : "");
  sl_chart_set_subject (SL_CHART (self->legend), GUINT_TO_POINTER (get_hue (self)), NULL);
  show_curves (self);
  ask (self);
  show_progress (self);
  gtk_widget_set_visible (self->over_time.widget, selected == NULL || !selected->is_rest);
}

static void
paint_legend (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  for (int i = 0; i < 6; i++)
    sl_heatmap_paint_cell (canvas, (SlBox){ i * 9, height / 2 - 4, 9, 9 },
                           GPOINTER_TO_UINT (sl_chart_get_subject (chart)), i / 5.0);
}

static GtkWidget *
build_charts (SlRowPanels *self)
{
  self->histogram = sl_plot_chart_new (130);
  self->durations = sl_panel_new (_ ("Durations"), GTK_WIDGET (self->histogram));
  self->heights = sl_toggles_new ((const char *[]){ _ ("Count"), _ ("Time"), _ ("Cumulative"), NULL },
                                  G_CALLBACK (show_curves), self);
  self->slowest_button = sl_button_new (_ ("Slowest 1%"), G_CALLBACK (brush_slowest), self);
  sl_box_add (self->durations.controls, self->heights, self->slowest_button, NULL);

  self->heatmap = sl_plot_chart_new (110);
  self->over_time = sl_panel_new (_ ("Over time"), GTK_WIDGET (self->heatmap));
  self->legend = sl_chart_new (paint_legend, 54, 10, NULL);
  gtk_box_append (self->over_time.controls, sl_scale_legend_new (_ ("fewer"), self->legend, _ ("more spans")));

  g_signal_connect_object (self->histogram, "brushed", G_CALLBACK (on_brushed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->heatmap, "brushed", G_CALLBACK (on_brushed), self, G_CONNECT_SWAPPED);
  return sl_panel_pair_new (self->durations.widget, _ ("Durations"), self->over_time.widget, _ ("Over Time"), 0.56);
}

SlRowPanels *
sl_row_panels_new (SlSession *session, GtkWidget **charts, GtkWidget **side)
{
  SlRowPanels *self = g_object_new (SL_TYPE_ROW_PANELS, NULL);

  self->session = sl_hold (self, session);
  self->loader = g_object_new (SL_TYPE_EXPLANATION_LOADER, NULL);
  self->names = g_ptr_array_new_with_free_func (g_free);
  self->breakdown = g_object_new (SL_TYPE_BREAKDOWN_PANEL, NULL);
  *charts = build_charts (self);
  *side = sl_panel_pair_new (GTK_WIDGET (self->breakdown), _ ("Breakdown"), sl_span_panel_new (session, self->loader),
                             _ ("Spans"), 0.53);

  g_signal_connect_object (self->loader, "changed", G_CALLBACK (on_explained), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->loader, "progressed", G_CALLBACK (show_progress), self, G_CONNECT_SWAPPED);
  sl_view_state_watch (session->view, "page row brush", G_CALLBACK (ask), self, G_CONNECT_AFTER);
  on_explained (self);
  return self;
}

static void
sl_row_panels_finalize (GObject *object)
{
  SlRowPanels *self = SL_ROW_PANELS (object);

  g_clear_pointer (&self->stats, sl_stats_unref);
  g_ptr_array_unref (self->names);
  sl_vec_clear (&self->curves);
  g_object_unref (self->loader);
  G_OBJECT_CLASS (sl_row_panels_parent_class)->finalize (object);
}

static void
sl_row_panels_class_init (SlRowPanelsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_row_panels_finalize;
}

static void
sl_row_panels_init (SlRowPanels *self)
{
}
