#include "paint/timeline/sl-scene.h"

/* In pixels: how far the pointer may miss a narrow span, and how far a drag snaps. */
#define REACH 2
#define SNAP 5

guint
sl_scene_get_level (const SlScene *self, double density)
{
  return sl_level_for ((gint64) (sl_scene_get_ns_per_pixel (self) / density));
}

const SlLine *
sl_scene_get_lines (const SlScene *self, double margin, guint *n_lines)
{
  guint n_left;
  const SlLine *lines =
      sl_layout_get_lines (self->layout, sl_scene_get_fixed_height (self) + MAX (self->scroll - margin, 0), &n_left);

  /* Where all are pinned, the nearest is one of those. */
  if (n_left > 0 && lines->y < sl_scene_get_fixed_height (self))
    n_left = 0;

  for (*n_lines = 0; *n_lines < n_left && sl_scene_get_top (self, &lines[*n_lines]) < self->height + margin;)
    ++*n_lines;
  return lines;
}

const SlLine *
sl_scene_get_fixed_lines (const SlScene *self, guint *n_lines)
{
  guint n_all;
  const SlLine *lines = sl_layout_get_lines (self->layout, 0, &n_all);

  for (*n_lines = 0; *n_lines < n_all && lines[*n_lines].y < sl_scene_get_fixed_height (self);)
    ++*n_lines;
  return lines;
}

GArray *
sl_scene_list_rows (const SlScene *self, double margin)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint32 pauses = sl_layout_get_pause_row (self->layout);

  if (pauses != SL_NONE)
    g_array_append_val (rows, pauses);
  for (int are_fixed = FALSE; are_fixed <= TRUE; are_fixed++)
    {
      guint n_lines;
      const SlLine *lines =
          are_fixed ? sl_scene_get_fixed_lines (self, &n_lines) : sl_scene_get_lines (self, margin, &n_lines);

      for (guint i = 0; i < n_lines; i++)
        if (lines[i].row != SL_NONE && lines[i].row != pauses)
          g_array_append_val (rows, lines[i].row);
    }
  return rows;
}

SlBox
sl_scene_get_lane_box (const SlScene *self, const SlLine *line, int lane)
{
  SlBox box = { sl_gutter_width (self->width), sl_scene_get_top (self, line), sl_scene_get_span_width (self),
                SL_LANE_HEIGHT - 1 };

  if (lane == SL_LANE_OF_KIND (SL_KIND_EVENT))
    return (SlBox){ box.x, box.y + 3, box.width, SL_TICKS_HEIGHT - 1 };
  if (!sl_lane_is_nested (lane) && sl_layout_get_type (self->layout, line->row)->has_events)
    box.y += SL_TICKS_HEIGHT;

  if (sl_lane_is_series (lane))
    {
      box.y += 3;
      box.height = line->height - 4;
    }
  else if (sl_lane_is_nested (lane))
    {
      SlLaneMetrics metrics = sl_layout_get_metrics (self->layout, line->row);

      box.y += metrics.top + (float) sl_layout_find_lane (self->layout, line->row, lane) * metrics.pitch;
      box.height = metrics.pitch - 1;
    }
  else if (sl_layout_count_lanes (self->layout, line->row) == 0)
    box.y += SL_ROW_PADDING - 1;
  else
    {
      box.y += SL_ROW_PADDING;
      box.height = SL_STRIP_HEIGHT;
    }
  return box;
}

gboolean
sl_scene_find_middle (const SlScene *self, guint32 row, int lane, double *y)
{
  const SlRow *info = sl_layout_get_row (self->layout, row);
  const SlLine *line = info != NULL ? sl_layout_find_line (self->layout, SL_NONE, row) : NULL;

  if (line != NULL)
    {
      SlBox box = sl_scene_get_lane_box (self, line, lane);
      *y = box.y + box.height / 2;
    }
  else if (info != NULL && (line = sl_layout_find_line (self->layout, info->group, SL_NONE)) != NULL)
    *y = sl_scene_get_top (self, line) + SL_GROUP_HEIGHT / 2.0;
  return line != NULL;
}

const SlLine *
sl_scene_get_sticky_heading (const SlScene *self, double *top)
{
  double edge = SL_AXIS_HEIGHT + sl_scene_get_fixed_height (self);
  guint n_lines;
  const SlLine *lines = sl_scene_get_lines (self, 0, &n_lines);
  const SlLine *heading = n_lines > 0 && self->scroll > 0 ? sl_layout_get_heading (self->layout, lines) : NULL;

  *top = edge;
  for (guint i = 1; i < MIN (n_lines, 3); i++)
    if (lines[i].row == SL_NONE)
      *top = MIN (*top, sl_scene_get_top (self, &lines[i]) - SL_GROUP_HEIGHT);
  return heading != NULL && sl_scene_get_top (self, heading) < edge ? heading : NULL;
}

static const SlLine *
line_at (const SlScene *self, double y)
{
  guint n_lines;
  double depth = y - SL_AXIS_HEIGHT, top;
  const SlLine *heading = sl_scene_get_sticky_heading (self, &top);

  if (heading != NULL && depth >= sl_scene_get_fixed_height (self) && y < top + SL_GROUP_HEIGHT)
    return heading;
  const SlLine *line = sl_layout_get_lines (
      self->layout, depth + (depth < sl_scene_get_fixed_height (self) ? 0 : round (self->scroll)), &n_lines);

  return y >= SL_AXIS_HEIGHT && line != NULL && y < sl_scene_get_top (self, line) + line->height ? line : NULL;
}

static void
hit_lane (const SlScene *self, int lane_id, double x, double reach, SlHit *hit)
{
  const SlLane *lane = sl_view_data_get_lane (self->view_data, hit->line->row, lane_id);
  const SlItem *wide = NULL, *narrow = NULL;
  guint64 count = 0;

  for (guint i = 0; lane != NULL && i < lane->items.len; i++)
    {
      const SlItem *item = &lane->items.at[i];
      SlRange time = item->level != 0 ? sl_bin_around (item->start, item->level) : (SlRange){ item->start, item->end };
      double left = sl_scene_get_x (self, time.from), right = sl_scene_get_x (self, time.to);

      if (item->level == 0 && right - left >= 1)
        {
          if (left - reach <= x + 0.5 && x + 0.5 <= right + reach)
            wide = item;
        }
      else if (floor (left) - reach <= x && x < floor (right) + 1 + reach)
        {
          count += item->count;
          if (narrow == NULL || sl_item_get_rank (item, lane_id) > sl_item_get_rank (narrow, lane_id))
            narrow = item;
        }
    }

  hit->item = wide != NULL ? wide : narrow;
  hit->count = wide != NULL ? 1 : count;
  /* Collapsed firmware has only its stub among the phases. */
  if (hit->item != NULL && hit->item->category == SL_CATEGORY_FIRMWARE && sl_lane_get_kind (lane_id) == SL_KIND_PATH
      && sl_boot_view_collapses_firmware (&self->boot))
    hit->item = NULL;
  if (hit->item != NULL)
    hit->span = (SlSpanRef){ hit->line->row, lane_id, hit->item->start, hit->item->end };
}

SlHit
sl_scene_hit (const SlScene *self, double x, double y)
{
  SlHit hit = { .line = line_at (self, y), .span = SL_NO_SPAN };

  if (hit.line == NULL || hit.line->row == SL_NONE || self->view_data == NULL || x < sl_gutter_width (self->width))
    return hit;

  SlLaneMetrics metrics = sl_layout_get_metrics (self->layout, hit.line->row);
  double depth = (y - sl_scene_get_top (self, hit.line) - metrics.top) / metrics.pitch;
  for (int reach = 0; reach <= REACH && hit.item == NULL; reach += REACH)
    if (sl_layout_get_type (self->layout, hit.line->row)->has_events
        && y - sl_scene_get_top (self, hit.line) < SL_TICKS_HEIGHT + SL_ROW_PADDING - 1)
      hit_lane (self, SL_LANE_OF_KIND (SL_KIND_EVENT), floor (x), reach, &hit);
    else if (sl_layout_count_lanes (self->layout, hit.line->row) > 0 && depth >= 0)
      hit_lane (self, sl_layout_get_lane (self->layout, hit.line->row, (int) depth), floor (x), reach, &hit);
    else
      for (SlKind kind = SL_KIND_GC; kind >= SL_KIND_STATE && hit.item == NULL; kind--)
        hit_lane (self, SL_LANE_OF_KIND (kind), floor (x), reach, &hit);
  return hit;
}

gint64
sl_scene_snap (const SlScene *self, double x, double y)
{
  const SlLine *line = line_at (self, y);
  const SlLodRow *lod_row =
      line != NULL && self->view_data != NULL ? sl_view_data_get_lod_row (self->view_data, line->row) : NULL;
  gint64 best = sl_scene_get_time (self, x);
  double nearest = SNAP;

  for (guint i = 0; lod_row != NULL && i < lod_row->lanes.len; i++)
    {
      const SlLane *lane = &lod_row->lanes.at[i];
      SlBox box = sl_scene_get_lane_box (self, line, lane->id);
      if (sl_lane_is_series (lane->id) || y < box.y - SL_STRIP_HEIGHT / 2.0 || y > box.y + box.height + 1)
        continue;
      SL_VEC_FOREACH (item, &lane->items)
        for (int side = 0; side < 2; side++)
          {
            gint64 edge = side == 0 ? item->start : item->end;
            if (fabs (sl_scene_get_x (self, edge) - x) < nearest)
              {
                nearest = fabs (sl_scene_get_x (self, edge) - x);
                best = edge;
              }
          }
    }
  return best;
}
