#include "paint/sl-wake-paint.h"

#include <glib/gi18n-lib.h>

#define HEAD 4

/* The middle of a row's states; for one that is folded away, of its heading. */
static double
y_of (const SlScene *scene, guint32 row)
{
  const SlLine *line = sl_layout_find_line (scene->layout, SL_NONE, row);

  if (line == NULL)
    return sl_scene_get_top (
               scene, sl_layout_find_line (scene->layout, sl_layout_get_row (scene->layout, row)->group, SL_NONE))
           + SL_GROUP_HEIGHT / 2.0;

  SlBox lane = sl_scene_get_lane_box (scene, line, SL_LANE_OF_KIND (SL_KIND_STATE));

  return lane.y + lane.height / 2;
}

static gboolean
has_line (const SlScene *scene, guint32 row)
{
  const SlRow *info = sl_layout_get_row (scene->layout, row);

  return info != NULL
         && (sl_layout_find_line (scene->layout, SL_NONE, row) != NULL
             || sl_layout_find_line (scene->layout, info->group, SL_NONE) != NULL);
}

static void
paint_tag (SlCanvas *canvas, const SlScene *scene, double x, double y)
{
  g_autofree char *text = g_strdup_printf (_ ("Woken by %s  ["), scene->wake.waker_name);
  double width = sl_canvas_measure (canvas, text, SL_TEXT_SMALL) + 14;
  SlBox box = { x + 8 + width < scene->width ? x + 8 : x - 8 - width,
                CLAMP (y, SL_AXIS_HEIGHT + 12, scene->height - 12) - 9, width, 18 };

  sl_canvas_trace_rounded (canvas, box, 9);
  sl_canvas_set_colour (canvas, canvas->palette->text, 1);
  cairo_fill (canvas->cr);
  sl_canvas_text (canvas, text, SL_TEXT_SMALL, canvas->palette->canvas, box.x + 7, box.y + 9, 0);
}

void
sl_wake_paint (SlCanvas *canvas, const SlScene *scene)
{
  const SlWake *wake = &scene->wake;

  if (!has_line (scene, wake->waker) || !has_line (scene, wake->woken)
      || !sl_range_meets (scene->view, (SlRange){ wake->time, wake->time }))
    return;

  cairo_t *cr = canvas->cr;
  double x = sl_canvas_snap (canvas, sl_scene_get_x (scene, wake->time));
  double from = CLAMP (y_of (scene, wake->waker), 0, scene->height + 20),
         to = CLAMP (y_of (scene, wake->woken), 0, scene->height + 20), back = from < to ? -2 * HEAD : 2 * HEAD;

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
