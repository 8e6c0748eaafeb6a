#include "widgets/overview/sl-finding-row.h"

#include <glib/gi18n-lib.h>

#include "analysis/findings/sl-overview-text.h"
#include "paint/charts/sl-runtime-paint.h"
#include "session/sl-object-utils.h"
#include "widgets/common/sl-chart.h"
#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/overview/sl-finding-evidence.h"

/* In a wide window the strips line up with the plots. */
#define STRIP_WIDTH 400
#define NARROW_STRIP_WIDTH 150
#define LEAD_WIDTH 124
#define FIGURE_WIDTH 76
#define MARK_REACH 5

struct _SlFindingRow
{
  GtkBox parent_instance;
  SlSession *session;
  SlOverview *overview;
  const SlFinding *finding;
  GtkWidget *expander, *strip;
  GtkWidget *evidence; /* or NULL */
};

G_DEFINE_FINAL_TYPE (SlFindingRow, sl_finding_row, GTK_TYPE_BOX)

static guint toggled_signal;

/* Columns */

static GtkWidget *
with_width (GtkWidget *widget, int width)
{
  g_object_set (widget, "width-request", (int) (width * sl_measure_font_zoom (widget)), "hexpand", FALSE, "valign",
                GTK_ALIGN_CENTER, NULL);
  return widget;
}

static void
arrange_strip (GtkWidget *strip, gboolean is_narrow)
{
  with_width (strip, is_narrow ? NARROW_STRIP_WIDTH : STRIP_WIDTH);
}

static GtkWidget *
strip_new (SlPaintFunc paint, const char *name)
{
  GtkWidget *strip = with_width (sl_chart_new (paint, NARROW_STRIP_WIDTH, 22, name), STRIP_WIDTH);

  gtk_widget_set_margin_start (strip, 24);
  sl_follow_width (strip, arrange_strip);
  return strip;
}

static GtkWidget *
figure_new (const char *text, const char *classes)
{
  return with_width (sl_at_right (sl_text_new (text, classes)), FIGURE_WIDTH);
}

static void
paint_axis (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  sl_paint_time_labels (canvas, ((const SlOverview *) sl_chart_get_subject (chart))->time,
                        (SlBox){ 0, 0, width, height });
}

GtkWidget *
sl_finding_row_new_header (SlOverview *overview)
{
  GtkWidget *axis = strip_new (paint_axis, NULL), *title = sl_label_new (_ ("Finding"), NULL);

  sl_chart_set_subject (SL_CHART (axis), sl_overview_ref (overview), (GDestroyNotify) sl_overview_unref);
  gtk_widget_set_hexpand (title, TRUE);
  return sl_box_add (sl_hbox_new (0, "findings-header secondary"), with_width (sl_hbox_new (0, NULL), LEAD_WIDTH),
                     title, figure_new (_ ("Cost"), NULL), figure_new (_ ("Share"), NULL), axis,
                     with_width (sl_hbox_new (0, NULL), SL_RUNTIME_FIGURES_WIDTH), NULL);
}

GtkWidget *
sl_finding_row_new_remarks (const char *title, const char *icon, const GPtrArray *texts)
{
  g_autofree char *line = sl_findings_join (texts);
  GtkWidget *lead = sl_box_add (sl_hbox_new (8, NULL),
                                g_object_new (GTK_TYPE_IMAGE, "icon-name", icon, "margin-start", 12, "accessible-role",
                                              GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL),
                                sl_label_new (title, "section-title"), NULL);

  return sl_box_add (sl_hbox_new (0, "findings-remarks secondary"), with_width (lead, LEAD_WIDTH),
                     sl_wrapped (sl_text_new (line, NULL)), NULL);
}

/* Showing */

/* A request is shown with its critical path, at the step that held it up. */
static void
show_example (SlFindingRow *self, const SlCauseExample *example)
{
  SlSession *session = self->session;
  gint64 margin = (example->time.to - example->time.from) / 2;

  if (example->span.row != SL_NONE && sl_lane_get_kind (example->span.lane) == SL_KIND_REGION)
    sl_selection_show_path (session->selection, &example->span, example->time.from);
  else if (example->span.row != SL_NONE)
    sl_selection_show (session->selection, &example->span);
  else
    {
      sl_view_state_fit (session->view, (SlRange){ example->time.from - margin, example->time.to + margin });
      sl_view_state_set_page (session->view, SL_PAGE_TIMELINE);
    }
}

static void
show (SlFindingRow *self)
{
  if (self->finding->value != NULL)
    sl_view_state_show_flame (self->session->view, (SlFlameChoice){ .value = self->finding->value });
  else
    show_example (self, &self->finding->worst);
}

static gboolean
can_show (const SlFinding *finding)
{
  return finding->value != NULL || finding->worst.span.row != SL_NONE
         || finding->worst.time.to > finding->worst.time.from;
}

/* The strip */

static void
paint_strip (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  const SlFindingRow *self = sl_chart_get_subject (chart);

  sl_canvas_fill_rounded (canvas, (SlBox){ 0, 0, width, height }, 3, canvas->palette->grid, 1);
  sl_paint_occurrences (canvas, self->finding, self->overview->time, (SlBox){ 0, 3, width, height - 6 }, 1);
}

/* The longest near @x, or NULL. */
static const SlCauseExample *
find_occurrence (SlFindingRow *self, double x)
{
  SlBox box = { .width = gtk_widget_get_width (self->strip) };
  SlRange near = { sl_time_at (self->overview->time, box, x - MARK_REACH),
                   sl_time_at (self->overview->time, box, x + MARK_REACH) };
  const SlCauseExample *parts = self->finding->occurrences.parts, *found = NULL;

  for (guint i = 0; parts != NULL && i < SL_N_OCCURRENCES; i++)
    if (sl_range_meets (parts[i].time, near)
        && parts[i].time.to - parts[i].time.from > (found != NULL ? found->time.to - found->time.from : 0))
      found = &parts[i];
  return found;
}

static void
on_strip_clicked (GtkWidget *strip, int n_presses, double x, double y)
{
  SlFindingRow *self = sl_chart_get_subject (SL_CHART (strip));

  if (find_occurrence (self, x) != NULL)
    show_example (self, find_occurrence (self, x));
}

static gboolean
tell_occurrence (SlFindingRow *self, int x, int y, gboolean is_for_keyboard, GtkTooltip *tooltip)
{
  const SlCauseExample *found = find_occurrence (self, x);
  g_autofree char *text = found != NULL
                              ? g_strdup_printf (_ ("%s at %s. Click to show it."),
                                                 sl_humanize_duration (found->time.to - found->time.from).text,
                                                 sl_humanize_instant (found->time.from, 1000000).text)
                              : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return found != NULL;
}

/* The row */

void
sl_finding_row_expand (SlFindingRow *self, gboolean is_expanded)
{
  if (self->evidence != NULL)
    gtk_box_remove (GTK_BOX (self), g_steal_pointer (&self->evidence));
  if (is_expanded && sl_finding_has_evidence (self->finding))
    {
      gtk_box_append (GTK_BOX (self), self->evidence = sl_finding_evidence_new (self->finding));
      gtk_widget_set_margin_start (self->evidence, (int) (LEAD_WIDTH * sl_measure_font_zoom (self->evidence)));
    }
  sl_widget_set_class (GTK_WIDGET (self), "expanded", self->evidence != NULL);
  gtk_button_set_icon_name (GTK_BUTTON (self->expander),
                            self->evidence != NULL ? "pan-down-symbolic" : "pan-end-symbolic");
  gtk_accessible_update_state (GTK_ACCESSIBLE (self->expander), GTK_ACCESSIBLE_STATE_EXPANDED, self->evidence != NULL,
                               -1);
}

const SlFinding *
sl_finding_row_get_finding (SlFindingRow *self)
{
  return self->finding;
}

static void
toggle (SlFindingRow *self)
{
  g_signal_emit (self, toggled_signal, 0);
}

static void
on_words_clicked (GtkWidget *words)
{
  toggle (SL_FINDING_ROW (gtk_widget_get_ancestor (words, SL_TYPE_FINDING_ROW)));
}

/* It also goes back to the culprit's line from another. */
static void
show_source (SlFindingRow *self)
{
  if (self->evidence != NULL)
    sl_finding_row_expand (self, TRUE);
  else
    toggle (self);
}

static GtkWidget *
lead_new (SlFindingRow *self)
{
  GtkWidget *severity = sl_label_new (self->finding->is_problem ? _ ("Problem") : _ ("Note"),
                                      self->finding->is_problem ? "verdict more" : "verdict note");

  self->expander = sl_icon_button_new (GTK_TYPE_BUTTON, "pan-end-symbolic", _ ("Evidence"));
  g_object_set (self->expander, "sensitive", sl_finding_has_evidence (self->finding), "opacity",
                (double) sl_finding_has_evidence (self->finding), "margin-start", 6, NULL);
  g_signal_connect_object (self->expander, "clicked", G_CALLBACK (toggle), self, G_CONNECT_SWAPPED);
  gtk_widget_set_valign (severity, GTK_ALIGN_CENTER);
  return with_width (sl_box_add (sl_hbox_new (4, NULL), self->expander, severity, NULL), LEAD_WIDTH);
}

static GtkWidget *
words_new (SlFindingRow *self)
{
  const SlFrame *frame = sl_finding_get_frame (self->finding);
  g_autofree char *line = frame != NULL ? sl_frame_dup_short_line (frame) : NULL;
  GtkWidget *title = sl_wrapped (sl_label_new (self->finding->title, NULL)),
            *detail = sl_cell_label_new ("secondary", PANGO_ELLIPSIZE_END);
  GtkWidget *second = sl_hbox_new (10, NULL), *words = sl_box_add (sl_vbox_new (2, NULL), title, second, NULL);

  if (line != NULL)
    gtk_box_append (GTK_BOX (second), sl_link_button_new (line, G_CALLBACK (show_source), self));
  sl_label_set (detail, self->finding->detail != NULL ? self->finding->detail : "");
  gtk_box_append (GTK_BOX (second), detail);
  gtk_widget_set_visible (second, line != NULL || self->finding->detail != NULL);
  gtk_widget_set_valign (words, GTK_ALIGN_CENTER);
  g_object_set (title, "lines", 4, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  sl_add_controller (title, gtk_gesture_click_new (), "released", on_words_clicked, NULL);
  return words;
}

SlFindingRow *
sl_finding_row_new (SlSession *session, SlOverview *overview, const SlFinding *finding)
{
  SlFindingRow *self = g_object_new (SL_TYPE_FINDING_ROW, "orientation", GTK_ORIENTATION_VERTICAL, "css-classes",
                                     (const char *[]){ "finding", NULL }, NULL);
  GtkWidget *button = sl_button_new (_ ("Show"), G_CALLBACK (show), self);

  self->session = sl_hold (self, session);
  self->overview = sl_overview_ref (overview);
  self->finding = finding;
  self->strip = strip_new (paint_strip, _ ("When it happened"));
  sl_chart_set_subject (SL_CHART (self->strip), self, NULL);
  g_object_set (self->strip, "has-tooltip", TRUE, "opacity", (double) (finding->occurrences.parts != NULL), NULL);
  g_signal_connect_object (self->strip, "query-tooltip", G_CALLBACK (tell_occurrence), self, G_CONNECT_SWAPPED);
  sl_add_controller (self->strip, gtk_gesture_click_new (), "released", on_strip_clicked, NULL);
  g_object_set (button, "visible", can_show (finding), "hexpand", TRUE, "margin-start", 18, "margin-end", 14, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, finding->title, -1);
  sl_box_add (
      self,
      sl_box_add (
          sl_hbox_new (0, "finding-line"), lead_new (self), words_new (self),
          figure_new (sl_finding_format_cost (finding).text, "section-title numeric"),
          figure_new (sl_finding_format_share (finding).text, finding->is_problem ? "partial numeric" : "numeric"),
          self->strip, with_width (sl_box_add (sl_hbox_new (0, NULL), button, NULL), SL_RUNTIME_FIGURES_WIDTH), NULL),
      NULL);
  return self;
}

static void
sl_finding_row_finalize (GObject *object)
{
  sl_overview_unref (SL_FINDING_ROW (object)->overview);
  G_OBJECT_CLASS (sl_finding_row_parent_class)->finalize (object);
}

static void
sl_finding_row_class_init (SlFindingRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_finding_row_finalize;
  toggled_signal = sl_signal_new (klass, "toggled", G_TYPE_NONE);
}

static void
sl_finding_row_init (SlFindingRow *self)
{
}
