#include "paint/timeline/sl-ribbon.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"

#define THICKNESS 20
#define LEAST_WIDTH 3
#define HEAD 5
#define INSET 7
#define VEIL 0.55

static const SlCriticalPath *
get_path (const SlScene *scene)
{
  return scene->step != NULL ? scene->selected->path : NULL;
}

/* It has no height if its row is not laid out. */
static SlBox
get_box (const SlScene *scene, const SlCriticalStep *step)
{
  const SlLine *line = step->row != SL_NONE ? sl_layout_find_line (scene->layout, SL_NONE, step->row) : NULL;
  double left = sl_scene_get_x (scene, step->start), right = sl_scene_get_x (scene, step->end);

  if (line == NULL)
    return (SlBox){ 0 };
  return (SlBox){ MIN (left, (left + right - LEAST_WIDTH) / 2),
                  sl_scene_get_top (scene, line) + line->height - SL_RIBBON_HEIGHT + 1, MAX (right - left, LEAST_WIDTH),
                  THICKNESS };
}

static void
paint_step (SlCanvas *canvas, const SlScene *scene, const SlCriticalStep *step, SlBox box)
{
  const SlPalette *palette = canvas->palette;
  SlColour colour = step->cause->class != SL_STATE_NONE ? palette->states[step->cause->class] : palette->tick;
  SlTextStyle style = step == scene->step ? SL_TEXT_BOLD : SL_TEXT_SMALL;
  double left = MAX (box.x, sl_gutter_width (scene->width)) + INSET,
         right = MIN (box.x + box.width, scene->width) - INSET;
  double radius = MIN (box.width / 2, 4), middle = box.y + box.height / 2;

  sl_canvas_fill_rounded (canvas, box, radius, palette->canvas, 1);
  sl_canvas_fill_rounded (canvas, box, radius, colour, box.width < 4 * INSET ? 1 : 0.3);
  if (step == scene->step || box.width > 2 * LEAST_WIDTH)
    {
      sl_canvas_trace_rounded (canvas, box, radius);
      sl_canvas_stroke (canvas, step == scene->step ? 2.5 : 1, palette->selection, 1);
    }
  if (right - left < 40)
    return;

  double room = right - left - INSET
                - sl_canvas_text (canvas, sl_humanize_duration (step->end - step->start).text, style | SL_TEXT_FIGURES,
                                  palette->text, right, middle, 1);

  if (room > 30)
    sl_canvas_text_within (canvas, step->cause->action, style, palette->text, left, middle, room);
}

static void
paint_arrow (SlCanvas *canvas, double x, SlBox from, SlBox to)
{
  gboolean goes_down = to.y > from.y;
  double tail = goes_down ? from.y + from.height : from.y, tip = goes_down ? to.y : to.y + to.height;
  double base = tip + (goes_down ? -2 * HEAD : 2 * HEAD);

  sl_canvas_fill (canvas, (SlBox){ x - 1, MIN (tail, base), 2, fabs (base - tail) }, canvas->palette->selection, 1);
  cairo_move_to (canvas->cr, x, tip);
  cairo_line_to (canvas->cr, x - HEAD, base);
  cairo_line_to (canvas->cr, x + HEAD, base);
  cairo_fill (canvas->cr);
}

/* What lies before and after the span is pale. */
static void
paint_veil (SlCanvas *canvas, const SlScene *scene, SlRange time)
{
  double left = sl_scene_get_x (scene, time.from) - 2, right = sl_scene_get_x (scene, time.to) + 2;
  double height = MIN (sl_layout_get_height (scene->layout), scene->height);

  sl_canvas_fill (canvas, (SlBox){ 0, SL_AXIS_HEIGHT, MAX (left, 0), height }, canvas->palette->canvas, VEIL);
  sl_canvas_fill (canvas, (SlBox){ right, SL_AXIS_HEIGHT, MAX (scene->width - right, 0), height },
                  canvas->palette->canvas, VEIL);
}

void
sl_ribbon_paint (SlCanvas *canvas, const SlScene *scene)
{
  const SlCriticalPath *path = get_path (scene);

  if (path == NULL)
    return;

  const SlCriticalStep *first = sl_critical_path_get_step (path, scene->view.from),
                       *last = sl_critical_path_get_step (path, scene->view.to);
  SlBox before = { 0 };
  guint n_in_pixel = 0;

  paint_veil (canvas, scene, path->time);
  for (const SlCriticalStep *step = first; step <= last; step++)
    {
      double x = sl_canvas_snap (canvas, sl_scene_get_x (scene, step->start));

      /* A path may have thousands of steps in one pixel. */
      n_in_pixel =
          step > first && x == sl_canvas_snap (canvas, sl_scene_get_x (scene, step[-1].start)) ? n_in_pixel + 1 : 0;
      if (n_in_pixel > 8 && sl_scene_get_x (scene, step->end) - x < 1)
        continue;

      SlBox box = get_box (scene, step);

      if (box.height > 0 && before.height > 0 && box.y != before.y)
        paint_arrow (canvas, x, before, box);
      if (box.height > 0)
        paint_step (canvas, scene, step, before = box);
    }
  if (get_box (scene, scene->step).height > 0)
    paint_step (canvas, scene, scene->step, get_box (scene, scene->step));
}

gboolean
sl_ribbon_paint_name (SlCanvas *canvas, const SlScene *scene, const SlLine *line, double x)
{
  const SlCriticalPath *path = get_path (scene);
  const SlPathRow *row = path != NULL ? path->rows.at : NULL;

  while (row != NULL && row->row != line->row)
    row = row < sl_vec_last (&path->rows) ? row + 1 : NULL;
  if (row == NULL)
    return FALSE;

  const char *track = row->ns > 0 ? path->steps.at[row->longest].track : scene->selected->track;
  g_autofree char *name = g_strdup_printf (row->has_several_tracks ? _ ("%s and others") : "%s", track);
  g_autofree char *time = g_strdup_printf (_ ("%s on the path"), sl_humanize_duration (row->ns).text);
  double top = sl_scene_get_top (scene, line), room = sl_gutter_width (scene->width) - x - 6;

  sl_canvas_text_within (canvas, name, SL_TEXT_NORMAL | SL_TEXT_BOLD, canvas->palette->text, x, top + 12.5, room);
  sl_canvas_text_within (canvas, sl_layout_get_group (scene->layout, line->group)->name, SL_TEXT_SMALL,
                         canvas->palette->dim_text, x, top + 28, room);
  sl_canvas_text_within (canvas, time, SL_TEXT_FIGURES, canvas->palette->dim_text, x, top + 43, room);
  return TRUE;
}

const SlCriticalStep *
sl_ribbon_hit (const SlScene *scene, double x, double y)
{
  const SlCriticalPath *path = x >= sl_gutter_width (scene->width) && y >= SL_AXIS_HEIGHT ? get_path (scene) : NULL;
  const SlCriticalStep *hit = NULL;

  if (path == NULL)
    return NULL;

  for (const SlCriticalStep *step = sl_critical_path_get_step (path, sl_scene_get_time (scene, x - LEAST_WIDTH));
       step <= sl_critical_path_get_step (path, sl_scene_get_time (scene, x + LEAST_WIDTH)); step++)
    if ((hit == NULL || step->end - step->start > hit->end - hit->start) && sl_box_holds (get_box (scene, step), x, y))
      hit = step;
  return hit;
}
