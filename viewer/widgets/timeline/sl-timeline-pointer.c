/* The timeline under the mouse, the touchpad and fingers. */

#include "paint/timeline/sl-boot-overlay.h"
#include "paint/timeline/sl-overlay.h"
#include "paint/timeline/sl-ribbon.h"
#include "widgets/common/sl-containers.h"
#include "widgets/timeline/sl-timeline-view-private.h"

/* For one click of the wheel. */
#define WHEEL_ZOOM 1.4
#define WHEEL_PAN 0.1
/* A touchpad's pixels that count as one such click. */
#define SWIPE_PIXELS 40.0
#define DRAG_THRESHOLD 4

static double
to_scene (SlTimelineView *self, double position)
{
  return position / sl_chart_get_zoom (SL_CHART (self));
}

static GdkModifierType
modifiers_of (gpointer controller)
{
  return gtk_event_controller_get_current_event_state (controller);
}

static void
hover (SlTimelineView *self, guint32 row)
{
  if (row != self->hovered_row)
    gtk_widget_queue_draw (GTK_WIDGET (self));
  self->hovered_row = row;
}

static void
on_motion (SlTimelineView *self, double x, double y)
{
  SlScene scene = sl_timeline_view_get_scene (self);
  gboolean is_on_marker = sl_box_holds (sl_boot_get_marker_box (&scene), to_scene (self, x), to_scene (self, y));

  self->pointer_x = to_scene (self, x);

  const SlLine *line = self->pointer_x < sl_gutter_width (scene.width)
                           ? sl_scene_hit (&scene, self->pointer_x, to_scene (self, y)).line
                           : NULL;

  hover (self, line != NULL ? line->row : SL_NONE);
  if (is_on_marker != (gtk_widget_get_cursor (GTK_WIDGET (self)) != NULL))
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self), is_on_marker ? "ew-resize" : NULL);
}

static void
on_leave (SlTimelineView *self)
{
  self->pointer_x = -1;
  hover (self, SL_NONE);
}

static gboolean
on_scroll (SlTimelineView *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  SlScene scene = sl_timeline_view_get_scene (self);
  double unit = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL ? 1 : SWIPE_PIXELS;

  if (modifiers_of (controller) & GDK_CONTROL_MASK)
    sl_view_state_zoom (self->session->view, pow (WHEEL_ZOOM, dy / unit),
                        sl_scene_get_time (&scene, MAX (self->pointer_x, sl_gutter_width (scene.width))));
  else if ((modifiers_of (controller) & GDK_SHIFT_MASK) || fabs (dx) > fabs (dy))
    sl_view_state_pan (self->session->view, (dx + dy) / unit * WHEEL_PAN);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
begin_gesture (SlTimelineView *self, double x)
{
  SlScene scene = sl_timeline_view_get_scene (self);

  self->gesture_view = scene.view;
  self->gesture_scroll = scene.scroll;
  self->drag_time = sl_scene_get_time (&scene, x);
}

static void
on_pinch_begin (SlTimelineView *self, GdkEventSequence *sequence, GtkGesture *gesture)
{
  double x = 0, y = 0;

  gtk_gesture_get_bounding_box_center (gesture, &x, &y);
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  begin_gesture (self, to_scene (self, x));
}

static void
on_pinch (SlTimelineView *self, double scale)
{
  SlRange view = sl_view_state_peek (self->session->view)->view;

  sl_view_state_zoom (self->session->view,
                      (double) (self->gesture_view.to - self->gesture_view.from) / scale
                          / (double) (view.to - view.from),
                      self->drag_time);
}

static gint64
time_for_range (GtkGestureDrag *drag, const SlScene *scene, double x, double y)
{
  x = CLAMP (x, sl_gutter_width (scene->width), scene->width);
  return modifiers_of (drag) & GDK_ALT_MASK ? sl_scene_get_time (scene, x) : sl_scene_snap (scene, x, y);
}

static void
on_drag_begin (SlTimelineView *self, double x, double y, GtkGestureDrag *drag)
{
  SlScene scene = sl_timeline_view_get_scene (self);
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (drag));
  gboolean is_finger = gtk_gesture_single_get_current_sequence (GTK_GESTURE_SINGLE (drag)) != NULL;

  self->is_dragging = FALSE;
  self->drag_pans = button == GDK_BUTTON_MIDDLE || (modifiers_of (drag) & GDK_SHIFT_MASK) || is_finger;
  begin_gesture (self, to_scene (self, x));
  self->drag_moves_end =
      !self->drag_pans && sl_box_holds (sl_boot_get_marker_box (&scene), to_scene (self, x), to_scene (self, y));
  self->drag_time =
      self->drag_moves_end ? scene.boot.end : time_for_range (drag, &scene, to_scene (self, x), to_scene (self, y));
  if (button > GDK_BUTTON_MIDDLE || (!self->drag_pans && to_scene (self, x) < sl_gutter_width (scene.width)))
    gtk_gesture_set_state (GTK_GESTURE (drag), GTK_EVENT_SEQUENCE_DENIED);
}

static void
on_drag_update (SlTimelineView *self, double dx, double dy, GtkGestureDrag *drag)
{
  SlScene scene = sl_timeline_view_get_scene (self);
  double x, y;

  if (!self->is_dragging && hypot (dx, dy) < DRAG_THRESHOLD)
    return;
  if (!self->is_dragging && !self->drag_pans)
    sl_view_state_remember (self->session->view);
  self->is_dragging = TRUE;
  gtk_gesture_set_state (GTK_GESTURE (drag), GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_gesture_drag_get_start_point (drag, &x, &y);

  if (self->drag_moves_end)
    sl_view_state_set_boot_end (self->session->view,
                                time_for_range (drag, &scene,
                                                sl_scene_get_x (&scene, self->drag_time) + to_scene (self, dx),
                                                to_scene (self, y + dy)));
  else if (self->drag_pans)
    {
      gint64 shift = llround (to_scene (self, dx) * sl_scene_get_ns_per_pixel (&scene));
      sl_view_state_set_view (self->session->view,
                              (SlRange){ self->gesture_view.from - shift, self->gesture_view.to - shift });
      gtk_adjustment_set_value (sl_timeline_view_scroller (self), self->gesture_scroll - to_scene (self, dy));
    }
  else
    {
      gint64 time = time_for_range (drag, &scene, to_scene (self, x + dx), to_scene (self, y + dy));
      sl_view_state_set_range (self->session->view, time != self->drag_time ? (SlRange){ MIN (time, self->drag_time),
                                                                                         MAX (time, self->drag_time) }
                                                                            : SL_RANGE_EMPTY);
    }
}

static void
on_press (SlTimelineView *self, int n_presses, double x, double y, GtkGestureClick *click)
{
  SlScene scene = sl_timeline_view_get_scene (self);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (click)) != GDK_BUTTON_SECONDARY)
    return;

  SlHit hit = sl_scene_hit (&scene, to_scene (self, x), to_scene (self, y));
  gtk_gesture_set_state (GTK_GESTURE (click), GTK_EVENT_SEQUENCE_CLAIMED);
  if (hit.item != NULL)
    sl_selection_select (self->session->selection, &hit.span);
  else if (hit.line != NULL && hit.line->row != SL_NONE)
    sl_selection_choose_row (self->session->selection, hit.line->row);
  sl_timeline_view_open_menu (self, to_scene (self, x), to_scene (self, y));
}

static void
on_release (SlTimelineView *self, int n_presses, double x, double y, GtkGestureClick *click)
{
  SlScene scene = sl_timeline_view_get_scene (self);
  SlHit hit = sl_scene_hit (&scene, to_scene (self, x), to_scene (self, y));

  if (self->is_dragging || gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (click)) != GDK_BUTTON_PRIMARY)
    return;
  self->chosen_group = SL_NONE;

  const SlCriticalStep *step = sl_ribbon_hit (&scene, to_scene (self, x), to_scene (self, y));

  if (step != NULL)
    {
      sl_selection_show_step (self->session->selection, step);
      if (n_presses == 2)
        sl_view_state_fit (self->session->view, (SlRange){ step->start, step->end });
      return;
    }
  if (hit.line != NULL && hit.line->row == SL_NONE)
    {
      sl_view_state_collapse (self->session->view, hit.line->group,
                              !sl_layout_get_group (scene.layout, hit.line->group)->is_collapsed);
      return;
    }
  if (hit.line != NULL && to_scene (self, x) < sl_gutter_width (scene.width))
    {
      if (to_scene (self, x) < SL_PIN_WIDTH)
        sl_marks_toggle_pin (self->session->marks, hit.line->row);
      else
        sl_selection_select_track (self->session->selection, hit.line->row);
      return;
    }

  if (hit.item != NULL && hit.item->category == SL_CATEGORY_FIRMWARE
      && sl_lane_get_kind (hit.span.lane) == SL_KIND_PHASE)
    {
      if (n_presses == 1)
        sl_view_state_show_firmware (self->session->view, !scene.boot.shows_firmware);
      return;
    }

  sl_selection_select (self->session->selection, &hit.span);
  if (n_presses == 2 && hit.item != NULL)
    sl_view_state_fit (self->session->view, (SlRange){ hit.span.start, hit.span.end });
}

static gboolean
on_query_tooltip (SlTimelineView *self, int x, int y, gboolean is_for_keyboard, GtkTooltip *tooltip)
{
  SlScene scene = sl_timeline_view_get_scene (self);
  g_autofree char *text =
      is_for_keyboard ? NULL : sl_timeline_describe_point (&scene, to_scene (self, x), to_scene (self, y));
  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

void
sl_timeline_view_add_pointer (SlTimelineView *self)
{
  sl_add_controller (self, gtk_event_controller_motion_new (), "enter", on_motion, "motion", on_motion, "leave",
                     on_leave, NULL);
  sl_add_controller (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES), "scroll", on_scroll,
                     NULL);
  sl_add_controller (self, gtk_gesture_zoom_new (), "begin", on_pinch_begin, "scale-changed", on_pinch, NULL);
  sl_add_controller (self, g_object_new (GTK_TYPE_GESTURE_CLICK, "button", 0, NULL), "pressed", on_press, "released",
                     on_release, NULL);
  sl_add_controller (self, g_object_new (GTK_TYPE_GESTURE_DRAG, "button", 0, NULL), "drag-begin", on_drag_begin,
                     "drag-update", on_drag_update, NULL);
  g_signal_connect (self, "query-tooltip", G_CALLBACK (on_query_tooltip), NULL);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}
