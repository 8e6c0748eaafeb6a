#include "widgets/common/sl-plot-chart.h"

#include "widgets/common/sl-widget-utils.h"

#include <glib/gi18n-lib.h>

#define EDGE_REACH 5
#define LEAST_DRAG 4
#define KEY_STEP 16

struct _SlPlotChart
{
  SlChart parent_instance;

  SlBrush brush;
  char *label;

  /* Of a drag, in the painters' pixels. One that moves an edge keeps the brush's height. */
  SlBox anchor;
  gboolean moves_edge;
  gboolean is_sweeping;
  SlBrush swept;
};

G_DEFINE_FINAL_TYPE (SlPlotChart, sl_plot_chart, SL_TYPE_CHART)

static guint brushed_signal;

/* Up to date, or NULL. */
static const SlPlot *
get_plot (SlPlotChart *self)
{
  SlPlot *plot = sl_chart_get_subject (SL_CHART (self));
  double zoom = sl_chart_get_zoom (SL_CHART (self));

  if (plot != NULL)
    *plot = (SlPlot){ plot->class, gtk_widget_get_width (GTK_WIDGET (self)) / zoom,
                      gtk_widget_get_height (GTK_WIDGET (self)) / zoom, self->is_sweeping ? self->swept : self->brush,
                      self->is_sweeping ? NULL : self->label };
  return plot;
}

static SlBox
get_brush_box (SlPlotChart *self)
{
  const SlPlot *plot = get_plot (self);

  return plot != NULL ? plot->class->get_brush_box (plot) : (SlBox){ 0 };
}

static void
paint (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  const SlPlot *plot = get_plot (SL_PLOT_CHART (chart));

  if (plot != NULL)
    plot->class->paint (canvas, plot);
}

void
sl_plot_chart_set (SlPlotChart *self, const SlPlot *plot, gsize size, const char *name)
{
  sl_chart_set_subject (SL_CHART (self), g_memdup2 (plot, size), g_free);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void
sl_plot_chart_set_brush (SlPlotChart *self, SlBrush brush, const char *label)
{
  self->brush = brush;
  sl_set_string (&self->label, label);

  g_autofree char *extent = sl_brush_is_set (brush) ? sl_brush_describe (brush) : NULL;
  g_autofree char *description = extent != NULL ? g_strdup_printf (_ ("Brushed: %s"), extent) : NULL;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  description != NULL ? description : _ ("The arrow keys brush spans."), -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* The pointer */

static gboolean
is_on_edge (SlBox box, double x, double y)
{
  return box.width > 0 && y >= box.y && y <= box.y + box.height
         && MIN (fabs (x - box.x), fabs (x - box.x - box.width)) <= EDGE_REACH;
}

static void
on_drag_begin (SlPlotChart *self, double x, double y)
{
  double zoom = sl_chart_get_zoom (SL_CHART (self));
  SlBox box = get_brush_box (self);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  self->moves_edge = is_on_edge (box, x / zoom, y / zoom);
  self->anchor = self->moves_edge
                     ? (SlBox){ x / zoom < box.x + box.width / 2 ? box.x + box.width : box.x, box.y, 0, box.height }
                     : (SlBox){ x / zoom, y / zoom, 0, 0 };
}

static void
on_drag_update (SlPlotChart *self, double dx, double dy, GtkGestureDrag *drag)
{
  const SlPlot *plot = get_plot (self);
  double zoom = sl_chart_get_zoom (SL_CHART (self)), x, y;

  if (plot == NULL || (!self->is_sweeping && hypot (dx, dy) < LEAST_DRAG))
    return;
  gtk_gesture_drag_get_start_point (drag, &x, &y);
  x = (x + dx) / zoom;
  y = self->moves_edge ? self->anchor.y + self->anchor.height : (y + dy) / zoom;
  self->is_sweeping = TRUE;
  self->swept = plot->class->sweep (plot, (SlBox){ MIN (x, self->anchor.x), MIN (y, self->anchor.y),
                                                   fabs (x - self->anchor.x), fabs (y - self->anchor.y) });
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* A click beside the brush clears it. */
static void
on_drag_end (SlPlotChart *self)
{
  gboolean has_swept = self->is_sweeping;

  self->is_sweeping = FALSE;
  if (has_swept || (!self->moves_edge && !sl_box_holds (get_brush_box (self), self->anchor.x, self->anchor.y)))
    g_signal_emit (self, brushed_signal, 0, has_swept ? &self->swept : &SL_NO_BRUSH);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_motion (SlPlotChart *self, double x, double y)
{
  double zoom = sl_chart_get_zoom (SL_CHART (self));

  gtk_widget_set_cursor_from_name (GTK_WIDGET (self),
                                   is_on_edge (get_brush_box (self), x / zoom, y / zoom) ? "ew-resize" : "crosshair");
}

static gboolean
sl_plot_chart_query_tooltip (GtkWidget *widget, int x, int y, gboolean is_for_keyboard, GtkTooltip *tooltip)
{
  const SlPlot *plot = get_plot (SL_PLOT_CHART (widget));
  double zoom = sl_chart_get_zoom (SL_CHART (widget));
  g_autofree char *text =
      plot != NULL && !SL_PLOT_CHART (widget)->is_sweeping ? plot->class->describe (plot, x / zoom, y / zoom) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

/* The keyboard */

/* The first key brushes the last third. */
static gboolean
on_arrow (GtkWidget *widget, GVariant *arguments, gpointer unused)
{
  const SlPlot *plot = get_plot (SL_PLOT_CHART (widget));
  SlBox box = get_brush_box (SL_PLOT_CHART (widget));
  int left, right;

  if (plot == NULL)
    return GDK_EVENT_PROPAGATE;
  g_variant_get (arguments, "(ii)", &left, &right);
  box = box.width > 0 ? (SlBox){ box.x + left * KEY_STEP, box.y, box.width + (right - left) * KEY_STEP, box.height }
                      : (SlBox){ plot->width * 2 / 3, 0, plot->width / 3, 0 };

  SlBrush brush = plot->class->sweep (plot, box);

  if (box.width >= KEY_STEP / 2.0)
    g_signal_emit (widget, brushed_signal, 0, &brush);
  return GDK_EVENT_STOP;
}

SlPlotChart *
sl_plot_chart_new (int least_height)
{
  SlPlotChart *self = g_object_new (SL_TYPE_PLOT_CHART, "focusable", TRUE, "has-tooltip", TRUE, NULL);

  sl_chart_setup (SL_CHART (self), paint, 300, least_height);
  return self;
}

static void
sl_plot_chart_finalize (GObject *object)
{
  g_free (SL_PLOT_CHART (object)->label);
  G_OBJECT_CLASS (sl_plot_chart_parent_class)->finalize (object);
}

static void
sl_plot_chart_class_init (SlPlotChartClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = sl_plot_chart_finalize;
  widget_class->query_tooltip = sl_plot_chart_query_tooltip;
  brushed_signal = sl_signal_new (klass, "brushed", G_TYPE_POINTER);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Left, 0, on_arrow, "(ii)", -1, 0);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Right, 0, on_arrow, "(ii)", 1, 0);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Left, GDK_SHIFT_MASK, on_arrow, "(ii)", 0, -1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Right, GDK_SHIFT_MASK, on_arrow, "(ii)", 0, 1);
}

static void
sl_plot_chart_init (SlPlotChart *self)
{
  self->brush = SL_NO_BRUSH;
  sl_add_controller (self, gtk_gesture_drag_new (), "drag-begin", on_drag_begin, "drag-update", on_drag_update,
                     "drag-end", on_drag_end, NULL);
  sl_add_controller (self, gtk_event_controller_motion_new (), "motion", on_motion, NULL);
}
