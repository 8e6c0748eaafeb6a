#include "paint/timeline/sl-axis.h"

#include "paint/timeline/sl-boot-overlay.h"
#include "text/sl-humanize.h"

#define LEAST_TICK_DISTANCE 72
#define PILL_HEIGHT 18
#define MIDDLE (SL_AXIS_HEIGHT / 2.0 - 1)

gint64
sl_round_step (double least)
{
  for (gint64 decade = 1;; decade *= 10)
    for (gint64 step = decade; step <= 5 * decade; step = step == decade ? 2 * decade : step + 3 * decade)
      if ((double) step >= least || step > SL_TIME_MAX)
        return step;
}

gint64
sl_axis_get_step (const SlScene *scene)
{
  return sl_round_step (LEAST_TICK_DISTANCE * sl_scene_get_ns_per_pixel (scene));
}

/* A power of ten such that offsets from a multiple of it stay short, and it changes seldom during a pan. */
static gint64
origin_unit (gint64 step)
{
  gint64 unit = 1;

  while (unit < 5 * step)
    unit *= 10;
  return unit;
}

static void
paint_origin (SlCanvas *canvas, const SlScene *scene, gint64 origin, gint64 unit)
{
  double right = sl_gutter_width (scene->width) - 10;
  gint64 resolution = MIN (unit, 1000000);

  if (origin == 0 && scene->boot.boot != NULL)
    {
      sl_canvas_text_within (canvas, sl_store_get_origin (scene->boot.boot->store), SL_TEXT_SMALL,
                             canvas->palette->dim_text, 28, MIDDLE, right - 24);
      return;
    }
  right -= sl_canvas_text (canvas, sl_humanize_instant (origin, resolution).text, SL_TEXT_BOLD | SL_TEXT_FIGURES,
                           canvas->palette->text, right, MIDDLE, 1);
  if (scene->wall_clock == 0)
    return;

  gint64 ms = (scene->wall_clock + origin) / 1000000;
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_local (ms / 1000);
  g_autofree char *clock = g_date_time_format (time, "%T");
  g_autofree char *text = g_strdup_printf ("%s.%03d", clock, (int) (ms % 1000));
  if (12 + sl_canvas_measure (canvas, text, SL_TEXT_FIGURES) + 8 < right)
    sl_canvas_text (canvas, text, SL_TEXT_FIGURES, canvas->palette->dim_text, 12, MIDDLE, 0);
}

/* Returns the part of the axis that it took. */
static SlBox
paint_range (SlCanvas *canvas, const SlScene *scene)
{
  if (!sl_range_meets (scene->range, scene->view))
    return (SlBox){ 0 };

  const SlPalette *palette = canvas->palette;
  SlHumanized length = sl_humanize_duration (scene->range.to - scene->range.from);
  double gutter = sl_gutter_width (scene->width), from = sl_scene_get_x (scene, scene->range.from),
         to = sl_scene_get_x (scene, scene->range.to);
  double width = sl_canvas_measure (canvas, length.text, SL_TEXT_BOLD | SL_TEXT_FIGURES) + 16;
  double left = (MAX (from, gutter) + MIN (to, scene->width) - width) / 2;
  SlBox pill = { MAX (MIN (left, scene->width - width - 2), gutter + 2), MIDDLE - PILL_HEIGHT / 2.0, width,
                 PILL_HEIGHT };

  sl_canvas_fill (canvas, (SlBox){ from, 0, to - from, SL_AXIS_HEIGHT }, palette->selection, 0.07);
  sl_canvas_fill (canvas, (SlBox){ from, MIDDLE, to - from, 1 }, palette->selection, 1);
  sl_canvas_fill (canvas, (SlBox){ from, MIDDLE - 4, 1, SL_AXIS_HEIGHT }, palette->selection, 1);
  sl_canvas_fill (canvas, (SlBox){ to, MIDDLE - 4, 1, SL_AXIS_HEIGHT }, palette->selection, 1);
  sl_canvas_fill_rounded (canvas, pill, PILL_HEIGHT / 2.0, palette->pill, 1);
  sl_canvas_text (canvas, length.text, SL_TEXT_BOLD | SL_TEXT_FIGURES, 0xffffff, pill.x + width / 2, MIDDLE, 0.5);

  left = MIN (from, pill.x);
  return (SlBox){ left, 0, MAX (to, pill.x + width) - left, SL_AXIS_HEIGHT };
}

static gboolean
is_clear_of (SlBox box, double left, double right)
{
  return right + 4 < box.x || left > box.x + box.width;
}

void
sl_axis_paint (SlCanvas *canvas, const SlScene *scene)
{
  const SlPalette *palette = canvas->palette;
  gint64 step = sl_axis_get_step (scene), unit = origin_unit (step);
  gint64 origin = MAX (sl_floor_to (scene->view.from, unit), 0);
  gint64 minor = MAX (step / (step % 5 == 0 && sl_round_step ((double) step * 1.1) == 2 * step ? 5 : 4), 1);

  paint_origin (canvas, scene, origin, unit);
  sl_canvas_push_clip (canvas, (SlBox){ sl_gutter_width (scene->width), 0, scene->width, SL_AXIS_HEIGHT });

  SlBox taken = paint_range (canvas, scene), marker = sl_boot_get_marker_box (scene);
  for (gint64 time = sl_floor_to (scene->view.from, step); time <= scene->view.to; time += minor)
    {
      double x = sl_scene_get_x (scene, time), length = time % step == 0 ? 7 : 3;
      sl_canvas_fill (canvas, (SlBox){ x, SL_AXIS_HEIGHT - 1 - length, 1, length }, palette->tick, 1);
      if (time % step != 0 || time < scene->view.from)
        continue;

      g_autofree char *label =
          g_strconcat (origin != 0 && time >= origin ? "+" : "", sl_humanize_tick (time - origin).text, NULL);
      double right = x + 4 + sl_canvas_measure (canvas, label, SL_TEXT_FIGURES);
      if (right < scene->width && is_clear_of (taken, x, right) && is_clear_of (marker, x, right))
        sl_canvas_text (canvas, label, SL_TEXT_FIGURES, palette->dim_text, x + 4, MIDDLE, 0);
    }
  sl_boot_paint_marker (canvas, scene);
  cairo_restore (canvas->cr);
  sl_canvas_fill (canvas, (SlBox){ 0, SL_AXIS_HEIGHT - 1, scene->width, 1 }, palette->hairline, 1);
}
