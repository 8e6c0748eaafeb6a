#include "paint/timeline/sl-timeline.h"

#include <glib/gi18n-lib.h>

#include "paint/timeline/sl-arrows.h"
#include "paint/timeline/sl-axis.h"
#include "paint/timeline/sl-boot-overlay.h"
#include "paint/timeline/sl-lanes.h"
#include "paint/timeline/sl-overlay.h"
#include "paint/timeline/sl-ribbon.h"
#include "paint/timeline/sl-series.h"
#include "text/sl-humanize.h"

#define NAME_X 28
#define INDENT 10
#define MOST_INDENTS 6

static SlBox
time_box (const SlScene *scene, SlRange time)
{
  double left = sl_scene_get_x (scene, time.from);
  return (SlBox){ left, SL_AXIS_HEIGHT, sl_scene_get_x (scene, time.to) - left, scene->height - SL_AXIS_HEIGHT };
}

static void
paint_background (SlCanvas *canvas, const SlScene *scene)
{
  const SlPalette *palette = canvas->palette;
  gint64 step = sl_axis_get_step (scene);

  for (gint64 time = sl_floor_to (scene->view.from, step); time <= scene->view.to; time += step)
    sl_canvas_fill (canvas, (SlBox){ sl_scene_get_x (scene, time), 0, 1, scene->height }, palette->grid, 1);
  if (scene->view_data != NULL && scene->view_data->read_until < scene->view.to)
    sl_canvas_hatch (canvas, time_box (scene, (SlRange){ scene->view_data->read_until, scene->view.to }), palette->tick,
                     0.4);
  for (guint i = 0; scene->losses != NULL && i < scene->losses->len; i++)
    {
      SlBox box = time_box (scene, g_array_index (scene->losses, SlRange, i));
      sl_canvas_hatch (canvas, box, palette->warning, 0.5);
      sl_canvas_fill (canvas, (SlBox){ box.x - 1, box.y, 2, box.height }, palette->warning, 0.7);
    }
  if (scene->view_data != NULL)
    sl_lanes_paint_pauses (canvas, scene, SL_AXIS_HEIGHT, scene->height);
  if (!sl_range_is_empty (scene->range))
    {
      SlBox box = time_box (scene, scene->range);
      sl_canvas_fill (canvas, box, palette->selection, 0.07);
      sl_canvas_fill (canvas, (SlBox){ box.x, box.y, 1, box.height }, palette->selection, 1);
      sl_canvas_fill (canvas, (SlBox){ box.x + box.width, box.y, 1, box.height }, palette->selection, 1);
    }
}

static void
paint_heading (SlCanvas *canvas, const SlScene *scene, guint32 number, double top)
{
  const SlPalette *palette = canvas->palette;
  const SlGroup *group = sl_layout_get_group (scene->layout, number);
  double middle = top + SL_GROUP_HEIGHT / 2.0, x = NAME_X;
  SlBox box = { 0, top, scene->width, SL_GROUP_HEIGHT };

  sl_canvas_fill (canvas, box, palette->band, 1);
  if (number == scene->chosen_group)
    sl_canvas_fill (canvas, box, palette->selection, 0.16);
  sl_canvas_fill (canvas, (SlBox){ 0, top + SL_GROUP_HEIGHT - 1, scene->width, 1 }, palette->hairline, 1);
  sl_canvas_chevron (canvas, 16, middle, group->is_collapsed ? -G_PI_2 : 0);
  x += sl_canvas_text_within (canvas, group->name, SL_TEXT_BOLD, palette->text, x, middle, scene->width - 240) + 7;
  x += sl_canvas_text (canvas, sl_humanize_count (group->n_tracks).text, SL_TEXT_FIGURES, palette->dim_text, x, middle,
                       0);
  if (group->running_ns > 0)
    {
      g_autofree char *busy = g_strdup_printf (_ (" · ran for %s"), sl_humanize_duration (group->running_ns).text);
      sl_canvas_text (canvas, busy, SL_TEXT_FIGURES, palette->dim_text, x, middle, 0);
    }
}

/* Of a row that has a name of its own. It stays in view as long as the row does. */
static void
paint_own_name (SlCanvas *canvas, const SlScene *scene, const SlLine *line, const SlNamedTrack *named)
{
  SlLaneMetrics metrics = sl_layout_get_metrics (scene->layout, line->row);
  gboolean is_path = sl_layout_get_type (scene->layout, line->row)->kind == SL_KIND_PATH;
  double top = sl_scene_get_top (scene, line), x = NAME_X + INDENT * MIN (named->indent, MOST_INDENTS),
         room = sl_gutter_width (scene->width) - x - 6;
  double middle =
      MAX (top, MIN (SL_AXIS_HEIGHT
                         + (sl_layout_is_pinned (scene->layout, line->row)
                                ? 0
                                : sl_scene_get_fixed_height (scene)
                                      + (sl_layout_get_heading (scene->layout, line) != NULL ? SL_GROUP_HEIGHT : 0)),
                     top + line->height - MAX (metrics.least_height, metrics.top + metrics.pitch + metrics.top)))
      + metrics.top + (metrics.pitch - 1) / 2;

  sl_canvas_text_within (canvas, named->name,
                         SL_TEXT_NORMAL | (is_path || line->row == scene->chosen_row ? SL_TEXT_BOLD : 0),
                         canvas->palette->text, x, middle, room);
  if (named->remark != NULL)
    sl_canvas_text_within (canvas, named->remark, SL_TEXT_SMALL, canvas->palette->dim_text, x, middle + 17, room);
  else if (is_path && scene->boot.boot != NULL)
    sl_boot_paint_caption (canvas, scene, x, middle + 18);
}

static void
paint_name (SlCanvas *canvas, const SlScene *scene, const SlLine *line)
{
  const SlPalette *palette = canvas->palette;
  const SlRowLoad *load = sl_layout_get_load (scene->layout, line->row);
  g_autofree char *name = sl_layout_describe_row (scene->layout, line->row);
  gboolean is_selected = line->row == scene->chosen_row;
  double top = sl_scene_get_top (scene, line), gutter = sl_gutter_width (scene->width);
  double middle = top + (load->n_lanes > 1 ? sl_layout_get_metrics (scene->layout, line->row).top + 7 : 12.5);
  const SlNamedTrack *named = sl_layout_get_row (scene->layout, line->row)->named;

  if (is_selected)
    sl_canvas_fill (canvas, (SlBox){ 0, top, gutter, line->height }, palette->selection, 0.09);
  if (sl_ribbon_paint_name (canvas, scene, line, NAME_X))
    return;
  if (named != NULL)
    {
      paint_own_name (canvas, scene, line, named);
      return;
    }

  double end = NAME_X
               + sl_canvas_text_within (canvas, name, SL_TEXT_NORMAL | (is_selected ? SL_TEXT_BOLD : 0), palette->text,
                                        NAME_X, middle, gutter - NAME_X - 6);
  gint64 read_until = scene->view_data != NULL ? scene->view_data->read_until : 0;

  /* A state that is still open is not yet counted, and may be nearly all of the time. */
  if (read_until < SL_TIME_MAX && load->stated_ns < read_until / 10 * 9)
    return;
  if (load->stated_ns == 0 || sl_layout_get_type (scene->layout, line->row)->has_events)
    return;

  SlHumanized share = sl_humanize_share ((double) load->running_ns, (double) load->stated_ns);
  g_autofree char *busy = g_strdup_printf (_ ("%s running"), share.text);
  if (sl_layout_count_lanes (scene->layout, line->row) > 0)
    sl_canvas_text (canvas, busy, SL_TEXT_FIGURES, palette->dim_text, NAME_X, middle + (load->n_lanes > 1 ? 17 : 14),
                    0);
  else if (end + sl_canvas_measure (canvas, share.text, SL_TEXT_FIGURES) + 16 < gutter)
    sl_canvas_text (canvas, share.text, SL_TEXT_FIGURES, palette->dim_text, gutter - 10, middle, 1);
}

/* It stands beside the first sampled lane that the row's name leaves free. */
static void
paint_sampled_mark (SlCanvas *canvas, const SlScene *scene, const SlLine *line)
{
  int first = sl_layout_get_load (scene->layout, line->row)->n_lanes,
      n_lanes = sl_layout_count_lanes (scene->layout, line->row);

  if (first == n_lanes)
    return;

  SlBox box = sl_scene_get_lane_box (scene, line,
                                     sl_layout_get_lane (scene->layout, line->row, MAX (first, MIN (n_lanes - 1, 2))));

  if (n_lanes > 1)
    sl_canvas_text (canvas, _ ("sampled"), SL_TEXT_SMALL, canvas->palette->dim_text, box.x - 8, box.y + box.height / 2,
                    1);
}

static void
paint_selection (SlCanvas *canvas, const SlScene *scene, const SlLine *line)
{
  SlBox lane = sl_scene_get_lane_box (scene, line, scene->selection.lane);
  SlBox time = time_box (scene, (SlRange){ scene->selection.start, scene->selection.end });

  sl_canvas_trace_rounded (canvas, (SlBox){ time.x - 1, lane.y - 1, MAX (time.width - 1, 1) + 2, lane.height + 2 }, 4);
  sl_canvas_stroke (canvas, 2, canvas->palette->selection, 1);
}

static void
paint_row (SlCanvas *canvas, const SlScene *scene, const SlLine *line, SlBox spans_area)
{
  SlTrackShape shape = sl_layout_get_type (scene->layout, line->row)->shape;
  const SlLodRow *lod_row = scene->view_data != NULL ? sl_view_data_get_lod_row (scene->view_data, line->row) : NULL;

  paint_name (canvas, scene, line);
  paint_sampled_mark (canvas, scene, line);
  sl_pin_paint (canvas, scene, line);
  sl_canvas_fill (canvas, (SlBox){ 0, sl_scene_get_top (scene, line) + line->height - 1, scene->width, 1 },
                  canvas->palette->hairline, 1);
  if (shape == SL_TRACK_GAUGE || shape == SL_TRACK_STATE_COUNTER)
    {
      sl_series_paint (canvas, scene, line);
      return;
    }

  sl_canvas_push_clip (canvas, spans_area);
  if (lod_row != NULL)
    sl_lanes_paint (canvas, scene, line, lod_row);
  sl_matches_paint (canvas, scene, line);
  if (line->row == scene->selection.row
      && (sl_lane_get_kind (scene->selection.lane) != SL_KIND_SAMPLED_CALL || sl_layout_shows_samples (scene->layout)))
    paint_selection (canvas, scene, line);
  cairo_restore (canvas->cr);
}

static void
paint_cursor (SlCanvas *canvas, const SlScene *scene)
{
  double x = sl_canvas_snap (canvas, sl_scene_get_x (scene, scene->cursor)) + 0.5;

  sl_canvas_set_colour (canvas, canvas->palette->selection, 1);
  cairo_move_to (canvas->cr, x - 5, SL_AXIS_HEIGHT);
  cairo_rel_line_to (canvas->cr, 10, 0);
  cairo_rel_line_to (canvas->cr, -5, 7);
  cairo_fill (canvas->cr);
  sl_canvas_fill (canvas, (SlBox){ x - 0.5, SL_AXIS_HEIGHT, 1, scene->height }, canvas->palette->selection, 0.8);
}

static void
paint_lines (SlCanvas *canvas, const SlScene *scene, gboolean are_fixed, SlBox spans_area)
{
  double edge = SL_AXIS_HEIGHT + sl_scene_get_fixed_height (scene);
  guint n_lines;
  const SlLine *lines =
      are_fixed ? sl_scene_get_fixed_lines (scene, &n_lines) : sl_scene_get_lines (scene, 0, &n_lines);

  sl_canvas_push_clip (canvas, are_fixed ? (SlBox){ 0, SL_AXIS_HEIGHT, scene->width, edge - SL_AXIS_HEIGHT }
                                         : (SlBox){ 0, edge, scene->width, scene->height - edge });
  for (guint i = 0; i < n_lines; i++)
    if (lines[i].row != SL_NONE)
      paint_row (canvas, scene, &lines[i], spans_area);
    else
      paint_heading (canvas, scene, lines[i].group, sl_scene_get_top (scene, &lines[i]));
  double top;
  const SlLine *sticky = are_fixed ? NULL : sl_scene_get_sticky_heading (scene, &top);

  if (sticky != NULL)
    paint_heading (canvas, scene, sticky->group, top);
  if (are_fixed)
    sl_canvas_fill (canvas, (SlBox){ 0, edge - 1, scene->width, 1 }, canvas->palette->tick, 1);
  cairo_restore (canvas->cr);
}

void
sl_timeline_paint (SlCanvas *canvas, const SlScene *scene)
{
  const SlPalette *palette = canvas->palette;
  double gutter = sl_gutter_width (scene->width);
  SlBox spans_area = { gutter, SL_AXIS_HEIGHT, scene->width - gutter, scene->height - SL_AXIS_HEIGHT };

  sl_canvas_fill (canvas, (SlBox){ 0, 0, scene->width, scene->height }, palette->canvas, 1);
  sl_canvas_fill (canvas, (SlBox){ gutter - 1, 0, 1, scene->height }, palette->hairline, 1);
  sl_axis_paint (canvas, scene);

  sl_canvas_push_clip (canvas, spans_area);
  paint_background (canvas, scene);
  sl_boot_paint_under (canvas, scene);
  cairo_restore (canvas->cr);

  paint_lines (canvas, scene, FALSE, spans_area);
  paint_lines (canvas, scene, TRUE, spans_area);

  /* Over the spans the range's edges are faint, so that labels stay legible. */
  sl_canvas_push_clip (canvas, spans_area);
  for (int side = 0; side < 2 && !sl_range_is_empty (scene->range); side++)
    sl_canvas_fill (
        canvas, (SlBox){ sl_scene_get_x (scene, side == 0 ? scene->range.from : scene->range.to), 0, 1, scene->height },
        palette->selection, 0.25);
  if (scene->cursor != SL_NO_CURSOR)
    paint_cursor (canvas, scene);
  sl_wake_paint (canvas, scene);
  sl_flows_paint (canvas, scene);
  sl_ribbon_paint (canvas, scene);
  sl_boot_paint_over (canvas, scene);
  cairo_restore (canvas->cr);

  sl_canvas_push_clip (canvas, (SlBox){ gutter, 0, spans_area.width, scene->height });
  sl_marks_paint (canvas, scene);
  cairo_restore (canvas->cr);
}
