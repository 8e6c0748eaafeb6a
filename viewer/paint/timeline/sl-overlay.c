#include "paint/timeline/sl-overlay.h"

#include "paint/timeline/sl-dense.h"
#include "paint/timeline/sl-lanes.h"

#define TICK_HEIGHT 3
#define VEIL 0.65
#define FLAG_HEIGHT 16
#define MOST_FLAG_WIDTH 180

static void
paint_bins (SlCanvas *canvas, const SlScene *scene, const SlLine *line)
{
  for (guint first = 0, end = 1; first < SL_ROW_BINS; first = end++)
    {
      if (!sl_search_has_bin (scene->search, line->row, first))
        continue;
      while (end < SL_ROW_BINS && sl_search_has_bin (scene->search, line->row, end))
        end++;

      double left = sl_scene_get_x (scene, sl_search_get_bin_time (scene->search, first).from),
             right = sl_scene_get_x (scene, sl_search_get_bin_time (scene->search, end - 1).to);

      sl_canvas_fill (canvas, (SlBox){ left, sl_scene_get_top (scene, line), MAX (right - left, 2), TICK_HEIGHT },
                      canvas->palette->selection, 0.7);
    }
}

static void
paint_exact_ticks (SlCanvas *canvas, const SlScene *scene, const SlLine *line, const SlLodRow *lod_row)
{
  double top = sl_scene_get_top (scene, line);

  SL_VEC_FOREACH (lane, &lod_row->lanes)
    {
      g_auto (SlDense) dense = sl_dense (canvas, scene);
      gint64 least = llround (2 * sl_scene_get_ns_per_pixel (scene));

      SL_VEC_FOREACH (item, &lane->items)
        {
          gint64 length = MAX (item->end - item->start, least);

          sl_dense_add (&dense,
                        &(SlItem){ .start = item->start, .end = item->start + length, .value = length, .count = 1 },
                        canvas->palette->selection);
        }
      sl_dense_paint (&dense, top, TICK_HEIGHT, 1, 1);
    }
}

void
sl_matches_paint (SlCanvas *canvas, const SlScene *scene, const SlLine *line)
{
  const SlLodRow *lod_row = scene->matches != NULL ? sl_view_data_get_lod_row (scene->matches, line->row) : NULL;
  SlScene of_matches = *scene;

  if (scene->search == NULL || scene->search->count == 0)
    return;
  if (lod_row == NULL)
    {
      paint_bins (canvas, scene, line);
      return;
    }

  of_matches.view_data = scene->matches;
  sl_canvas_fill (canvas, (SlBox){ 0, sl_scene_get_top (scene, line), scene->width, line->height - 1 },
                  canvas->palette->canvas, VEIL);
  sl_lanes_paint (canvas, &of_matches, line, lod_row);
  paint_exact_ticks (canvas, scene, line, lod_row);
}

void
sl_mark_paint_sign (SlCanvas *canvas, double x, double y)
{
  cairo_move_to (canvas->cr, x - 4, y);
  cairo_rel_line_to (canvas->cr, 8, 0);
  cairo_rel_line_to (canvas->cr, 0, 6);
  cairo_rel_line_to (canvas->cr, -4, 4);
  cairo_rel_line_to (canvas->cr, -4, -4);
  sl_canvas_set_colour (canvas, canvas->palette->mark, 1);
  cairo_fill (canvas->cr);
}

static void
paint_flag (SlCanvas *canvas, const SlBookmark *mark, double x, double room)
{
  const char *text = mark->note[0] != '\0' ? mark->note : mark->name;
  SlBox flag = { x, SL_AXIS_HEIGHT - FLAG_HEIGHT - 1,
                 MIN (sl_canvas_measure (canvas, text, SL_TEXT_SMALL) + 12, MIN (room, MOST_FLAG_WIDTH)), FLAG_HEIGHT };

  if (text[0] == '\0' || flag.width < 24)
    {
      sl_mark_paint_sign (canvas, x + 0.5, SL_AXIS_HEIGHT - 10);
      return;
    }
  sl_canvas_fill_rounded (canvas, flag, 3, canvas->palette->mark, 1);
  sl_canvas_text_within (canvas, text, SL_TEXT_SMALL, canvas->palette->canvas, x + 5, flag.y + FLAG_HEIGHT / 2.0,
                         flag.width - 8);
}

void
sl_marks_paint (SlCanvas *canvas, const SlScene *scene)
{
  for (guint i = 0; scene->bookmarks != NULL && i < scene->bookmarks->marks.len; i++)
    {
      const SlBookmark *mark = &scene->bookmarks->marks.at[i];
      double left = sl_scene_get_x (scene, mark->time.from), right = sl_scene_get_x (scene, mark->time.to);
      double flag_x = MAX (left, sl_gutter_width (scene->width));
      double next = i + 1 < scene->bookmarks->marks.len ? MIN (sl_scene_get_x (scene, mark[1].time.from), scene->width)
                                                        : scene->width;

      if (!sl_range_meets (mark->time, scene->view))
        continue;
      sl_canvas_fill (canvas, (SlBox){ left, SL_AXIS_HEIGHT - 3, 1, scene->height }, canvas->palette->mark, 0.6);
      sl_canvas_fill (canvas, (SlBox){ left, SL_AXIS_HEIGHT - 3, right - left, 3 }, canvas->palette->mark, 1);
      paint_flag (canvas, mark, flag_x, next - flag_x - 2);
    }
}

void
sl_pin_paint (SlCanvas *canvas, const SlScene *scene, const SlLine *line)
{
  gboolean is_pinned = sl_layout_is_pinned (scene->layout, line->row);
  double x = SL_PIN_WIDTH / 2.0 + 3, y = sl_scene_get_top (scene, line) + 7;

  if (!is_pinned && line->row != scene->hovered_row)
    return;
  sl_canvas_set_colour (canvas, is_pinned ? canvas->palette->selection : canvas->palette->tick, 1);
  cairo_rectangle (canvas->cr, x - 2.5, y, 5, 6);
  cairo_rectangle (canvas->cr, x - 4.5, y + 6, 9, 2);
  cairo_rectangle (canvas->cr, x - 0.5, y + 8, 1, 5);
  cairo_fill (canvas->cr);
}
