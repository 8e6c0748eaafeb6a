/* The timeline's bare keys. They work only while it has the focus, so typing elsewhere never triggers them. */

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#include "widgets/common/sl-containers.h"
#include "widgets/timeline/sl-timeline-view-private.h"

/* While a key is held, in a second. */
#define GLIDE_ZOOM 20.0
#define GLIDE_PAN 1.2
/* The briefest tap counts as this long. */
#define LEAST_GLIDE (120 * G_TIME_SPAN_MILLISECOND)
#define COMMAND_MASK (GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SUPER_MASK)

static const struct
{
  const char *keys;
  const char *action;
} bindings[] = {
  { "plus|equal|KP_Add", "trace.zoom-in" },
  { "minus|KP_Subtract", "trace.zoom-out" },
  { "0|KP_0", "trace.zoom-to-all" },
  { "f", "trace.zoom-to-selection" },
  { "r", "trace.range-from-span" },
  { "m", "trace.mark" },
  { "p", "trace.pin" },
  { "h", "trace.hide-idle" },
  { "b", "trace.zoom-to-boot" },
  { "e", "trace.end-boot-here" },
  { "bracketleft", "trace.follow-wait" },
  { "bracketleft", "trace.follow-call" },
  { "bracketleft", "trace.follow-path" },
  { "bracketright", "trace.next-step" },
  { "c", "trace.show-path" },
  { "comma", "trace.select-previous-namesake" },
  { "period", "trace.select-next-namesake" },
  { "<Control>c", "trace.copy" },
};

/* W, S, A and D */

static int
glide_of (guint keyval)
{
  static const guint keys[SL_N_GLIDES] = { GDK_KEY_w, GDK_KEY_s, GDK_KEY_a, GDK_KEY_d };

  for (int glide = 0; glide < SL_N_GLIDES; glide++)
    if (gdk_keyval_to_lower (keyval) == keys[glide])
      return glide;
  return -1;
}

static void
move_for (SlTimelineView *self, const double seconds[SL_N_GLIDES])
{
  SlScene scene = sl_timeline_view_get_scene (self);
  double gutter = sl_gutter_width (scene.width);

  sl_view_state_zoom (
      self->session->view, pow (GLIDE_ZOOM, seconds[SL_GLIDE_OUT] - seconds[SL_GLIDE_IN]),
      sl_scene_get_time (&scene, self->pointer_x >= gutter ? self->pointer_x : (gutter + scene.width) / 2));
  sl_view_state_pan (self->session->view, GLIDE_PAN * (seconds[SL_GLIDE_RIGHT] - seconds[SL_GLIDE_LEFT]));
}

static gboolean
on_glide_tick (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  SlTimelineView *self = SL_TIMELINE_VIEW (widget);
  gint64 now = g_get_monotonic_time ();
  double seconds[SL_N_GLIDES];
  gboolean goes_on = FALSE;

  for (int glide = 0; glide < SL_N_GLIDES; glide++)
    {
      gint64 until = self->is_held[glide] ? now : MIN (now, self->least_until[glide]);
      seconds[glide] = (double) CLAMP (until - self->glide_time, 0, LEAST_GLIDE) / G_USEC_PER_SEC;
      goes_on |= until == now;
    }
  self->glide_time = now;
  move_for (self, seconds);
  self->glide_id = goes_on ? self->glide_id : 0;
  return goes_on;
}

/* Without animations, each event of the key is one step. */
static void
begin_glide (SlTimelineView *self, int glide)
{
  if (!adw_get_enable_animations (GTK_WIDGET (self)))
    {
      double seconds[SL_N_GLIDES] = { 0 };

      seconds[glide] = (double) LEAST_GLIDE / G_USEC_PER_SEC;
      move_for (self, seconds);
      return;
    }
  if (!self->is_held[glide])
    self->least_until[glide] = g_get_monotonic_time () + LEAST_GLIDE;
  self->is_held[glide] = TRUE;
  if (self->glide_id == 0)
    {
      self->glide_time = g_get_monotonic_time ();
      self->glide_id = gtk_widget_add_tick_callback (GTK_WIDGET (self), on_glide_tick, NULL, NULL);
    }
}

static void
on_key_released (SlTimelineView *self, guint keyval)
{
  if (glide_of (keyval) >= 0)
    self->is_held[glide_of (keyval)] = FALSE;
}

static void
on_focus_left (SlTimelineView *self)
{
  memset (self->is_held, 0, sizeof self->is_held);
}

/* The arrows */

/* The outermost span in view that is nearest to @time, or else a state. */
static SlSpanRef
nearest_span (const SlScene *scene, guint32 row, gint64 time)
{
  int n_lanes = sl_layout_count_lanes (scene->layout, row);
  SlSpanRef best = SL_NO_SPAN;
  gint64 least = G_MAXINT64;

  /* The arrows begin on the boot path, and reach the phases only from there. */
  if (sl_layout_get_type (scene->layout, row)->kind == SL_KIND_PHASE && scene->selection.row == SL_NONE)
    return best;
  for (int i = 0; scene->view_data != NULL && i <= n_lanes + SL_KIND_EVENT - SL_KIND_STATE && best.row == SL_NONE; i++)
    {
      int id = i < n_lanes ? sl_layout_get_lane (scene->layout, row, i) : SL_LANE_OF_KIND (SL_KIND_STATE + i - n_lanes);
      const SlLane *lane = sl_view_data_get_lane (scene->view_data, row, id);
      for (guint j = 0; lane != NULL && j < lane->items.len; j++)
        {
          const SlItem *item = &lane->items.at[j];
          gint64 distance = MAX (MAX (item->start - time, time - item->end), 0);
          if (distance < least && sl_range_meets (scene->view, (SlRange){ item->start, item->end }))
            {
              least = distance;
              best = (SlSpanRef){ row, id, item->start, item->end };
            }
        }
    }
  return best;
}

/* Goes to the next heading, or row with a span in view. With neither chosen, it starts at the top of the view. */
static void
step_line (SlTimelineView *self, int direction, gboolean stops_at_headings)
{
  SlScene scene = sl_timeline_view_get_scene (self);
  guint n_lines, n_left;
  const SlLine *lines = sl_layout_get_lines (scene.layout, 0, &n_lines);
  const SlLine *from = sl_layout_find_line (scene.layout, scene.chosen_group, scene.selection.row);
  gint64 time = scene.selection.row != SL_NONE ? MAX (scene.selection.start, scene.view.from)
                                               : scene.view.from + (scene.view.to - scene.view.from) / 2;

  if (n_lines == 0)
    return;
  if (from == NULL)
    direction = 1;
  for (gssize i = from != NULL ? from - lines + direction
                               : sl_layout_get_lines (scene.layout, scene.scroll, &n_left) - lines;
       i >= 0 && i < n_lines; i += direction)
    {
      SlSpanRef span = lines[i].row != SL_NONE ? nearest_span (&scene, lines[i].row, time) : SL_NO_SPAN;
      if (span.row == SL_NONE && (lines[i].row != SL_NONE || !stops_at_headings))
        continue;
      self->chosen_group = span.row == SL_NONE ? lines[i].group : SL_NONE;
      sl_timeline_view_scroll_to (self, &lines[i]);
      sl_selection_select (self->session->selection, &span);
      return;
    }
}

static void
on_dead_end (SlTimelineView *self, guint move)
{
  if (move == SL_MOVE_PARENT || move == SL_MOVE_CHILD)
    step_line (self, move == SL_MOVE_CHILD ? 1 : -1, TRUE);
  else
    sl_view_state_say (self->session->view,
                       move == SL_MOVE_HERE ? _ ("Nothing is recorded there") : _ ("There is no further such span"));
}

static void
press_arrow (SlTimelineView *self, const SlScene *scene, SlMove move)
{
  gboolean is_sideways = move == SL_MOVE_PREVIOUS || move == SL_MOVE_NEXT;

  if (scene->selection.row != SL_NONE)
    sl_selection_move (self->session->selection, &scene->selection, move);
  else if (scene->chosen_group != SL_NONE && is_sideways)
    sl_view_state_collapse (self->session->view, scene->chosen_group, move == SL_MOVE_PREVIOUS);
  else
    step_line (self, move == SL_MOVE_PARENT ? -1 : 1, !is_sideways);
}

static void
open_menu_at_selection (SlTimelineView *self, const SlScene *scene)
{
  const SlLine *line =
      scene->selection.row != SL_NONE ? sl_layout_find_line (scene->layout, SL_NONE, scene->selection.row) : NULL;
  double x = line != NULL ? sl_scene_get_x (scene, scene->selection.start) : 0;
  double y = line != NULL ? sl_scene_get_lane_box (scene, line, scene->selection.lane).y + SL_LANE_HEIGHT : 0;

  sl_timeline_view_open_menu (self, CLAMP (x, sl_gutter_width (scene->width), scene->width),
                              CLAMP (y, SL_AXIS_HEIGHT, scene->height));
}

static gboolean
on_key_pressed (SlTimelineView *self, guint keyval, guint keycode, GdkModifierType modifiers)
{
  GtkAdjustment *scroller = sl_timeline_view_scroller (self);
  SlScene scene = sl_timeline_view_get_scene (self);

  if ((modifiers & COMMAND_MASK) || !gtk_widget_is_focus (GTK_WIDGET (self)))
    return GDK_EVENT_PROPAGATE;
  if (glide_of (keyval) >= 0)
    begin_glide (self, glide_of (keyval));
  else if (keyval >= GDK_KEY_Left && keyval <= GDK_KEY_Down)
    press_arrow (self, &scene,
                 (SlMove[]){ SL_MOVE_PREVIOUS, SL_MOVE_PARENT, SL_MOVE_NEXT, SL_MOVE_CHILD }[keyval - GDK_KEY_Left]);
  else if ((keyval == GDK_KEY_Return || keyval == GDK_KEY_space) && scene.chosen_group != SL_NONE)
    sl_view_state_collapse (self->session->view, scene.chosen_group,
                            !sl_layout_get_group (scene.layout, scene.chosen_group)->is_collapsed);
  else if (keyval == GDK_KEY_Return)
    sl_searcher_step (self->session->searcher, modifiers & GDK_SHIFT_MASK ? -1 : 1);
  else if (keyval == GDK_KEY_Page_Up || keyval == GDK_KEY_Page_Down)
    gtk_adjustment_set_value (
        scroller, scene.scroll + (keyval == GDK_KEY_Page_Up ? -1 : 1) * gtk_adjustment_get_page_increment (scroller));
  else if (keyval == GDK_KEY_Home || keyval == GDK_KEY_End)
    gtk_adjustment_set_value (scroller, keyval == GDK_KEY_Home ? 0 : gtk_adjustment_get_upper (scroller));
  else if (keyval == GDK_KEY_Menu || (keyval == GDK_KEY_F10 && (modifiers & GDK_SHIFT_MASK)))
    open_menu_at_selection (self, &scene);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

void
sl_timeline_view_add_keyboard (SlTimelineView *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (bindings); i++)
    sl_add_shortcut (self, bindings[i].keys, gtk_named_action_new (bindings[i].action));
  sl_add_controller (self, gtk_event_controller_key_new (), "key-pressed", on_key_pressed, "key-released",
                     on_key_released, NULL);
  sl_add_controller (self, gtk_event_controller_focus_new (), "leave", on_focus_left, NULL);
  g_signal_connect_object (self->session->selection, "dead-end", G_CALLBACK (on_dead_end), self, G_CONNECT_SWAPPED);
}
