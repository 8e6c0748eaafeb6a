#include "widgets/compare/sl-change-panels.h"

#include "analysis/stacks/sl-stack-notes.h"
#include "paint/charts/sl-histogram.h"
#include "widgets/common/sl-panel-pair.h"
#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-plot-chart.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/compare/sl-difference-panel.h"
#include "widgets/compare/sl-sides-bar.h"
#include "widgets/workloads/sl-breakdown-panel.h"
#include "widgets/workloads/sl-explanation-loader.h"

#include <glib/gi18n-lib.h>

struct _SlChangePanels
{
  GObject parent_instance;

  SlSession *session;
  SlExplanationLoader *loader;
  SlComparison *comparison;
  const SlComparedRow *row;
  SlCurve curves[SL_MOST_SIDE_CURVES];
  gboolean has_difference; /* of this row */

  SlPanel durations;
  SlPlotChart *histogram;
  SlDifferencePanel *difference;
  SlBreakdownPanel *breakdown;
  GtkWidget *show_buttons[2];
};

G_DEFINE_FINAL_TYPE (SlChangePanels, sl_change_panels, G_TYPE_OBJECT)

static gboolean
is_of_spans (SlChangePanels *self)
{
  return self->comparison != NULL && self->comparison->sort == SL_RUN_OF_SPANS;
}

static guint64
count_brushed (SlChangePanels *self, guint side)
{
  const SlExplanation *explanation = sl_explanation_loader_get (self->loader, side);

  return explanation != NULL ? explanation->distribution->brushed->count : 0;
}

/* Only the first run of a side stays open to be looked into. */
static char *
dup_remark (SlChangePanels *self, const char *remark)
{
  return self->comparison != NULL && sl_comparison_has_several_runs (self->comparison)
             ? g_strdup_printf (_ ("first runs: %s"), remark)
             : g_strdup (remark);
}

static void
show_brush (SlChangePanels *self)
{
  g_autofree char *label =
      g_strdup_printf (_ ("%s in B, %s in A"), sl_humanize_count (count_brushed (self, 1)).text,
                       count_brushed (self, 0) > 0 ? sl_humanize_count (count_brushed (self, 0)).text : _ ("none"));

  g_autofree char *whole = dup_remark (self, label);

  sl_plot_chart_set_brush (self->histogram,
                           sl_view_state_get_brush (self->session->view, self->row != NULL ? self->row->key : NULL),
                           sl_explanation_loader_get (self->loader, 0) != NULL ? whole : NULL);
}

/* NULL if there is a breakdown to show. */
static const char *
find_obstacle (SlChangePanels *self)
{
  if (sl_loader_get_answer (self->loader) == NULL)
    return sl_loader_describe (self->loader);

  const SlExplanation *a = sl_explanation_loader_get (self->loader, 0),
                      *b = sl_explanation_loader_get (self->loader, 1);

  if (a->attributions[0].count == 0 || b->attributions[0].count == 0)
    return a->attributions[0].count == 0 ? _ ("A has no complete span of this row.")
                                         : _ ("B has no complete span of this row.");
  return sl_brush_is_set (b->brush) && b->attributions[1].count == 0
             ? _ ("The brush holds no span of B. Swap the sides to see those of A.")
             : NULL;
}

static void
show_breakdown (SlChangePanels *self)
{
  if (find_obstacle (self) != NULL)
    {
      sl_breakdown_panel_say (self->breakdown, find_obstacle (self));
      return;
    }

  const SlAttribution *a = sl_explanation_loader_get (self->loader, 0)->attributions,
                      *b = sl_explanation_loader_get (self->loader, 1)->attributions;
  g_autofree char *remark = b[1].count == 0 ? g_strdup (_ ("all of A, all of B"))
                            : a[1].count == 0
                                ? g_strdup_printf (_ ("all of A, %s brushed in B"), sl_humanize_count (b[1].count).text)
                                : g_strdup_printf (_ ("%s brushed in A, %s in B"), sl_humanize_count (a[1].count).text,
                                                   sl_humanize_count (b[1].count).text);

  g_autofree char *whole = dup_remark (self, remark);

  sl_breakdown_panel_show (
      self->breakdown,
      &(SlBreakdownView){ { &a[a[1].count > 0], &b[b[1].count > 0] }, { "A", "B" }, whole, self->row->key, TRUE });
}

static void
show_difference_of_row (SlChangePanels *self)
{
  SlDifferenceSide sides[2];
  gboolean is_sampled = FALSE;

  for (guint side = 0; side < 2; side++)
    {
      const SlAttribution *all = sl_explanation_loader_get (self->loader, side)->attributions;

      const SlSide *runs = self->comparison->sides[side];

      sides[side] = (SlDifferenceSide){ all->stacks, all->count,
                                        (double) (all->count * runs->n_runs)
                                            / (double) MAX (self->curves[side].durations->count, 1),
                                        runs->length / runs->n_runs };
      is_sampled |= all->is_sampled;
    }

  g_autofree char *remark =
      dup_remark (self, is_sampled ? _ ("estimate from a sample, widths from B") : _ ("all spans, widths from B"));

  self->has_difference = TRUE;
  sl_difference_panel_set (self->difference, sides,
                           sides[0].stacks == NULL && sides[1].stacks == NULL ? _ ("choose a value to compare stacks")
                                                                              : remark);
}

/* A boot is one run from end to end, so it has no figures by the second. */
static void
show_difference_of_runs (SlChangePanels *self)
{
  const SlStacks *b = self->comparison->stacks[1];
  g_autofree char *remark =
      g_strdup_printf (_ ("%s%s, widths from B; hatched frames vanished"), sl_value_get_title (b->value),
                       sl_stacks_are_estimates (b) ? _ (" (estimate)") : "");
  SlDifferenceSide sides[2];

  for (guint side = 0; side < 2; side++)
    {
      const SlSide *runs = self->comparison->sides[side];

      sides[side] = (SlDifferenceSide){ self->comparison->stacks[side], 0, runs->n_runs,
                                        runs->sort == SL_RUN_OF_BOOT ? 0 : runs->length / runs->n_runs };
    }
  sl_difference_panel_set (self->difference, sides, remark);
}

static void
on_explained (SlChangePanels *self)
{
  for (guint side = 0; side < 2; side++)
    {
      const SlExplanation *explanation = sl_explanation_loader_get (self->loader, side);

      gtk_widget_set_sensitive (self->show_buttons[side], count_brushed (self, side) > 0);
      if (explanation != NULL)
        sl_session_set_ticks (sl_session_get_side (self->session, side), explanation->key, explanation->distribution);
    }
  show_brush (self);
  show_breakdown (self);
  if (sl_loader_get_answer (self->loader) != NULL && !self->has_difference)
    show_difference_of_row (self);
}

static void
ask (SlChangePanels *self)
{
  /* A side may just have been replaced by one that is not open yet. */
  gboolean is_live = FALSE, are_open = TRUE;

  for (guint side = 0; is_of_spans (self) && side < 2; side++)
    {
      const SlDocumentState *known = sl_session_peek (sl_session_get_side (self->session, side));

      is_live |= known->state == SL_FOLLOWING;
      are_open &= known->lod_tree != NULL;
    }
  sl_explanation_loader_follow (self->loader, is_live ? SL_ANY_FRONTIER : 0);
  if (!is_of_spans (self) || !are_open || self->row == NULL
      || ((const SlStatsRow *) self->row->sides[self->row->sides[0] == NULL])->is_rest)
    sl_loader_load (self->loader, NULL);
  else if (sl_view_state_peek (self->session->view)->page == SL_PAGE_COMPARE)
    sl_explanation_loader_ask (
        self->loader,
        (SlStore *[]){ sl_session_get_store (sl_session_get_side (self->session, 0)),
                       sl_session_get_store (sl_session_get_side (self->session, 1)) },
        (SlQuery *[]){ self->comparison->sides[0]->stats->query, self->comparison->sides[1]->stats->query }, 2,
        self->row->key, sl_view_state_get_brush (self->session->view, self->row->key));
  show_brush (self);
}

static void
show_row (SlChangePanels *self)
{
  SlHistogram histogram = sl_histogram_of_sides (self->comparison, self->row, self->curves, 0, 0);

  sl_label_set (self->durations.remark, sl_comparison_has_several_runs (self->comparison)
                                            ? _ ("share of spans by duration; faint lines are single runs")
                                            : _ ("share of spans by duration"));
  sl_label_set (self->durations.title, sl_key_or_none (self->row->key));
  sl_plot_chart_set (self->histogram, &histogram.plot, sizeof histogram, _ ("Share of spans by duration"));
}

void
sl_change_panels_set (SlChangePanels *self, SlComparison *comparison, const SlComparedRow *row)
{
  if (comparison == self->comparison && row == self->row)
    return;

  g_autoptr (SlComparison) old = self->comparison;

  self->comparison = comparison != NULL ? sl_comparison_ref (comparison) : NULL;
  self->row = row;
  self->has_difference = FALSE;
  sl_loader_load (self->loader, NULL);
  sl_plot_chart_set (self->histogram, NULL, 0, "");
  if (comparison != NULL)
    {
      gtk_widget_set_visible (self->durations.widget, is_of_spans (self));
      gtk_widget_set_visible (GTK_WIDGET (self->breakdown), is_of_spans (self));
    }
  if (comparison == NULL || is_of_spans (self))
    sl_difference_panel_set (self->difference, NULL, "");
  else if (comparison != old)
    show_difference_of_runs (self);

  /* A boot's key is a path, whose last name is the frame's. */
  gboolean is_path = row != NULL && comparison != NULL && comparison->sort == SL_RUN_OF_BOOT;
  const char *last = is_path ? strrchr (row->key, ';') : NULL;

  sl_difference_panel_point_out (self->difference, row == NULL || is_of_spans (self) ? NULL
                                                   : last != NULL                    ? last + 1
                                                                                     : row->key);
  if (row != NULL && is_of_spans (self))
    show_row (self);
  ask (self);
}

static void
on_brushed (SlChangePanels *self, const SlBrush *brush)
{
  if (self->row != NULL)
    sl_view_state_set_row (self->session->view, self->row->key, *brush);
}

static void
show_slowest (SlChangePanels *self, GtkWidget *button)
{
  guint side = button == self->show_buttons[1];

  sl_session_show_on_side (self->session, side,
                           sl_explanation_loader_get (self->loader, side)->distribution->brushed->longest.at);
}

static GtkWidget *
build (SlChangePanels *self)
{
  GtkBox *foot = g_object_new (GTK_TYPE_BOX, "spacing", 8, "homogeneous", TRUE, "css-classes",
                               (const char *[]){ "panel-foot", NULL }, NULL);

  self->histogram = sl_plot_chart_new (120);
  self->durations = sl_panel_new (_ ("Durations"), GTK_WIDGET (self->histogram));
  self->difference = g_object_new (SL_TYPE_DIFFERENCE_PANEL, NULL);
  self->breakdown = g_object_new (SL_TYPE_BREAKDOWN_PANEL, NULL);
  for (guint side = 0; side < 2; side++)
    {
      sl_box_add (self->durations.controls, sl_side_badge_new (side),
                  sl_label_new (side == 0 ? _ ("outlined") : _ ("filled"), "secondary caption-text"), NULL);
      gtk_box_append (foot, self->show_buttons[side] =
                                sl_button_new (side == 0 ? _ ("Show Slowest in A") : _ ("Show Slowest in B"),
                                               G_CALLBACK (show_slowest), self));
    }
  gtk_box_append (GTK_BOX (self->breakdown), GTK_WIDGET (foot));
  g_signal_connect_object (self->histogram, "brushed", G_CALLBACK (on_brushed), self, G_CONNECT_SWAPPED);
  return sl_split_beside (
      sl_panel_pair_new (self->durations.widget, _ ("Durations"), GTK_WIDGET (self->difference), _ ("Difference"), 0.6),
      GTK_WIDGET (self->breakdown));
}

SlChangePanels *
sl_change_panels_new (SlSession *session, GtkWidget **widget)
{
  SlChangePanels *self = g_object_new (SL_TYPE_CHANGE_PANELS, NULL);

  self->session = sl_hold (self, session);
  self->loader = g_object_new (SL_TYPE_EXPLANATION_LOADER, NULL);
  *widget = build (self);
  g_signal_connect_object (self->loader, "changed", G_CALLBACK (on_explained), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->loader, "progressed", G_CALLBACK (show_breakdown), self, G_CONNECT_SWAPPED);
  sl_view_state_watch (session->view, "page row brush", G_CALLBACK (ask), self, G_CONNECT_AFTER);
  on_explained (self);
  return self;
}

static void
sl_change_panels_finalize (GObject *object)
{
  SlChangePanels *self = SL_CHANGE_PANELS (object);

  g_clear_pointer (&self->comparison, sl_comparison_unref);
  g_object_unref (self->loader);
  G_OBJECT_CLASS (sl_change_panels_parent_class)->finalize (object);
}

static void
sl_change_panels_class_init (SlChangePanelsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_change_panels_finalize;
}

static void
sl_change_panels_init (SlChangePanels *self)
{
}
