#include "widgets/overview/sl-runtime-chart.h"

#include "paint/charts/sl-runtime-paint.h"
#include "session/sl-object-utils.h"
#include "widgets/common/sl-containers.h"

#define LEAST_WIDTH 460
#define LEAST_DRAG 4

struct _SlRuntimeChart
{
  SlChart parent_instance;
  SlViewState *view;
  SlRuntimeScene scene;
};

G_DEFINE_FINAL_TYPE (SlRuntimeChart, sl_runtime_chart, SL_TYPE_CHART)

static void
paint (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  SL_RUNTIME_CHART (chart)->scene.width = width;
  SL_RUNTIME_CHART (chart)->scene.height = height;
  sl_runtime_scene_paint (canvas, &SL_RUNTIME_CHART (chart)->scene);
}

static gint64
time_at (SlRuntimeChart *self, double x)
{
  return sl_time_at (self->scene.plots->time, sl_runtime_scene_get_area (&self->scene),
                     x / sl_chart_get_zoom (SL_CHART (self)));
}

static void
on_motion (SlRuntimeChart *self, double x, double y)
{
  double zoom = sl_chart_get_zoom (SL_CHART (self));

  self->scene.pointer =
      sl_box_holds (sl_runtime_scene_get_area (&self->scene), x / zoom, y / zoom) ? time_at (self, x) : -1;
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), self->scene.pointer >= 0 ? "crosshair" : NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_leave (SlRuntimeChart *self)
{
  on_motion (self, -1, -1);
}

static void
on_drag_update (SlRuntimeChart *self, double dx, double dy, GtkGestureDrag *drag)
{
  double x, y;

  gtk_gesture_drag_get_start_point (drag, &x, &y);
  self->scene.swept = fabs (dx) >= LEAST_DRAG
                          ? (SlRange){ time_at (self, MIN (x, x + dx)), time_at (self, MAX (x, x + dx)) }
                          : SL_RANGE_EMPTY;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_drag_end (SlRuntimeChart *self)
{
  SlRange swept = self->scene.swept;

  self->scene.swept = SL_RANGE_EMPTY;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (swept.from >= swept.to)
    return;
  sl_view_state_remember (self->view);
  sl_view_state_set_range (self->view, swept);
}

void
sl_runtime_chart_shade (SlRuntimeChart *self, const SlFinding *finding)
{
  self->scene.finding = finding;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static char *
describe (const SlRuntimeScene *scene)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < scene->plots->all->len; i++)
    {
      const SlRuntimePlot *plot = scene->plots->all->pdata[i];

      if (plot->is_counter == scene->of_counters)
        g_string_append_printf (text, "%s: %s %s. ", plot->title, plot->overall[0],
                                plot->overall[1] != NULL ? plot->overall[1] : "");
    }
  return g_string_free (text, FALSE);
}

SlRuntimeChart *
sl_runtime_chart_new (SlViewState *view, SlOverview *overview, const SlRuntime *runtime, gboolean of_counters)
{
  SlRuntimeScene scene = { &runtime->plots, of_counters, .pointer = -1, .swept = SL_RANGE_EMPTY };

  if (sl_runtime_scene_count (&scene) == 0)
    return NULL;

  SlRuntimeChart *self = g_object_new (SL_TYPE_RUNTIME_CHART, NULL);
  g_autofree char *name = describe (&scene);

  self->view = sl_hold (self, view);
  self->scene = scene;
  sl_chart_setup (SL_CHART (self), paint, LEAST_WIDTH, (int) sl_runtime_scene_get_least_height (&scene));
  sl_chart_set_subject (SL_CHART (self), sl_overview_ref (overview), (GDestroyNotify) sl_overview_unref);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  return self;
}

static void
sl_runtime_chart_class_init (SlRuntimeChartClass *klass)
{
}

static void
sl_runtime_chart_init (SlRuntimeChart *self)
{
  sl_add_controller (self, gtk_event_controller_motion_new (), "motion", on_motion, "leave", on_leave, NULL);
  sl_add_controller (self, gtk_gesture_drag_new (), "drag-update", on_drag_update, "drag-end", on_drag_end, NULL);
}
