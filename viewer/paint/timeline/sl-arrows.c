#include "paint/timeline/sl-arrows.h"

#include <glib/gi18n-lib.h>

#define HEAD 4

static void
paint_tag (SlCanvas *canvas, const SlScene *scene, double x, double y)
{
  g_autofree char *text = g_strdup_printf (_ ("Woken by %s"), scene->wake.waker_name);
  double width = sl_canvas_measure (canvas, text, SL_TEXT_SMALL) + 14;
  SlBox box = { x + 8 + width < scene->width ? x + 8 : x - 8 - width,
                CLAMP (y, SL_AXIS_HEIGHT + 12, scene->height - 12) - 9, width, 18 };

  sl_canvas_fill_rounded (canvas, box, 9, canvas->palette->text, 1);
  sl_canvas_text (canvas, text, SL_TEXT_SMALL, canvas->palette->canvas, box.x + 7, box.y + 9, 0);
}

void
sl_wake_paint (SlCanvas *canvas, const SlScene *scene)
{
  const SlWake *wake = &scene->wake;

  double from, to;

  if (!sl_scene_find_middle (scene, wake->waker, SL_LANE_OF_KIND (SL_KIND_STATE), &from)
      || !sl_scene_find_middle (scene, wake->woken, SL_LANE_OF_KIND (SL_KIND_STATE), &to)
      || !sl_range_meets (scene->view, (SlRange){ wake->time, wake->time }))
    return;

  cairo_t *cr = canvas->cr;
  double x = sl_canvas_snap (canvas, sl_scene_get_x (scene, wake->time));
  from = CLAMP (from, 0, scene->height + 20);
  to = CLAMP (to, 0, scene->height + 20);

  double back = from < to ? -2 * HEAD : 2 * HEAD;

  sl_canvas_fill (canvas, (SlBox){ x - 1, MIN (from, to + back), 2, fabs (to + back - from) }, canvas->palette->text,
                  1);
  cairo_arc (cr, x, from, HEAD - 1, 0, 2 * G_PI);
  cairo_move_to (cr, x, to);
  cairo_rel_line_to (cr, HEAD, back);
  cairo_rel_line_to (cr, -2 * HEAD, 0);
  cairo_fill (cr);
  if (wake->waker_name != NULL)
    paint_tag (canvas, scene, x, from);
}

/* It leaves and arrives level, and so passes between the lanes. */
static void
paint_flow (SlCanvas *canvas, double from_x, double from_y, double to_x, double to_y)
{
  cairo_t *cr = canvas->cr;
  double bend = CLAMP ((to_x - from_x) / 2, 24, 120);

  cairo_move_to (cr, from_x, from_y);
  cairo_curve_to (cr, from_x + bend, from_y, to_x - bend - HEAD, to_y, to_x - HEAD, to_y);
  cairo_set_line_width (cr, 3.5);
  sl_canvas_set_colour (canvas, canvas->palette->canvas, 0.6);
  cairo_stroke_preserve (cr);
  sl_canvas_stroke (canvas, 1.5, canvas->palette->text, 1);

  cairo_arc (cr, from_x, from_y, HEAD - 1, 0, 2 * G_PI);
  cairo_move_to (cr, to_x, to_y);
  cairo_rel_line_to (cr, -2 * HEAD, HEAD);
  cairo_rel_line_to (cr, 0, -2 * HEAD);
  cairo_fill (cr);
}

void
sl_flows_paint (SlCanvas *canvas, const SlScene *scene)
{
  const SlDetails *details = scene->selected;
  double own_y, y;

  if (details == NULL || details->flows.len == 0
      || !sl_scene_find_middle (scene, details->ref.row, details->ref.lane, &own_y))
    return;

  own_y = CLAMP (own_y, -1000, scene->height + 1000);
  SL_VEC_FOREACH (flow, &details->flows)
    {
      if (!sl_scene_find_middle (scene, flow->other.place.row, flow->other.place.lane, &y))
        continue;

      double own_x = sl_scene_get_x (scene, flow->own_time), x = sl_scene_get_x (scene, flow->other_time);
      y = CLAMP (y, -1000, scene->height + 1000);
      if (flow->leaves)
        paint_flow (canvas, own_x, own_y, x, y);
      else
        paint_flow (canvas, x, y, own_x, own_y);
    }
}
