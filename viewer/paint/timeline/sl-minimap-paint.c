#include "paint/timeline/sl-minimap-paint.h"

#include <glib/gi18n-lib.h>

#include "paint/timeline/sl-axis.h"
#include "paint/timeline/sl-overlay.h"
#include "text/sl-humanize.h"

#define LABELS_HEIGHT 17
#define MARKS_HEIGHT 7
#define LEAST_HANDLE_WIDTH 10
/* Room for the handle's outline. */
#define MARGIN 2
/* The activity is averaged over columns this wide. */
#define COLUMN 3
#define RIBBON_HEIGHT 3
/* Boundaries that are closer than this would hide one another, so only the first is drawn. */
#define LEAST_BOUNDARY_GAP 5

static double
ns_per_pixel (const SlMinimapScene *self)
{
  return (double) MAX (self->trace.to - self->trace.from, MAX (self->least_length, 1))
         / MAX (self->width - 2 * MARGIN, 1);
}

static double
x_of (const SlMinimapScene *self, gint64 time)
{
  return CLAMP (MARGIN + (double) (time - self->trace.from) / ns_per_pixel (self), MARGIN, self->width - MARGIN);
}

gint64
sl_minimap_scene_get_time (const SlMinimapScene *self, double x)
{
  return self->trace.from + llround ((x - MARGIN) * ns_per_pixel (self));
}

static SlBox
box_of (const SlMinimapScene *self, SlRange time)
{
  return (SlBox){ x_of (self, time.from), LABELS_HEIGHT, MAX (x_of (self, time.to) - x_of (self, time.from), 1),
                  self->height - LABELS_HEIGHT - MARKS_HEIGHT };
}

SlBox
sl_minimap_scene_get_handle (const SlMinimapScene *self)
{
  SlBox box = box_of (self, self->view);
  double width = MAX (box.width, LEAST_HANDLE_WIDTH);

  return (SlBox){ CLAMP (box.x + (box.width - width) / 2, MARGIN, self->width - MARGIN - width), box.y, width,
                  box.height + 2 };
}

static int
compare_counts (const void *a, const void *b)
{
  return SL_COMPARE (*(const double *) a, *(const double *) b);
}

/* A spike is cut off at a few times the usual busy column, or it would flatten all the others. */
static double
find_ceiling (const double *counts, int n_columns)
{
  g_autofree double *sorted = g_memdup2 (counts, (gsize) n_columns * sizeof *counts);
  int n_idle = 0;

  qsort (sorted, (gsize) n_columns, sizeof *sorted, compare_counts);
  while (n_idle < n_columns - 1 && sorted[n_idle] == 0)
    n_idle++;
  return MIN (sorted[n_columns - 1], 3 * sorted[n_idle + (n_columns - n_idle) * 9 / 10]);
}

static void
paint_activity (SlCanvas *canvas, const SlMinimapScene *self, const SlLane *lane)
{
  SlBox box = box_of (self, self->trace);
  int n_columns = (int) (self->width / COLUMN) + 1;
  g_autofree double *counts = g_new0 (double, n_columns);

  SL_VEC_FOREACH (item, &lane->items)
    {
      double left = x_of (self, item->start) / COLUMN, right = MAX (x_of (self, item->end) / COLUMN, left + 0.001);
      for (int column = (int) left; column < right && column < n_columns; column++)
        counts[column] += (double) item->value * (MIN (right, column + 1) - MAX (left, column)) / (right - left);
    }

  double most = find_ceiling (counts, n_columns);

  sl_canvas_push_clip (canvas, box);
  cairo_move_to (canvas->cr, 0, box.y + box.height);
  /* By square roots, so that a quiet stretch still shows beside a burst. */
  for (int column = 0; column < n_columns && most > 0; column++)
    cairo_line_to (canvas->cr, (column + 0.5) * COLUMN,
                   box.y + box.height - (box.height - 3) * sqrt (MIN (counts[column] / most, 1)));
  cairo_line_to (canvas->cr, self->width, box.y + box.height);
  sl_canvas_set_colour (canvas, self->is_side_b ? canvas->palette->more : canvas->palette->selection,
                        self->is_side_b ? 0.65 : 0.3);
  cairo_fill (canvas->cr);
  cairo_restore (canvas->cr);
}

static void
paint_picture (SlCanvas *canvas, const SlMinimapScene *self)
{
  const SlLane *activity = sl_view_data_get_lane (self->view_data, SL_MINIMAP_ROW, SL_LANE_ACTIVITY);
  const SlLane *pauses = sl_view_data_get_lane (self->view_data, self->pause_row, SL_LANE_OF_KIND (SL_KIND_GC));

  if (activity != NULL)
    paint_activity (canvas, self, activity);
  for (guint i = 0; self->ticks == NULL && pauses != NULL && i < pauses->items.len; i++)
    {
      SlBox box = box_of (self, (SlRange){ pauses->items.at[i].start, pauses->items.at[i].end });
      sl_canvas_fill (
          canvas,
          (SlBox){ box.x, self->height - MARKS_HEIGHT + 3, MAX (box.width, pauses->items.len < 100 ? 2 : 1), 3 },
          canvas->palette->states[SL_STATE_COLLECTOR], 0.7);
    }
  if (self->view_data->read_until < self->trace.to)
    sl_canvas_hatch (canvas, box_of (self, (SlRange){ self->view_data->read_until, self->trace.to }),
                     canvas->palette->tick, 1);
}

/* A ribbon of the segments, with a gap between units and a stroke at a flush. */
static void
paint_segments (SlCanvas *canvas, const SlMinimapScene *self)
{
  const SlPalette *palette = canvas->palette;
  const SlSegmentState *states = (const SlSegmentState *) self->segments->data;
  double last_boundary = 0, last_flush = 0;

  for (guint first = 0, end = 1; first < self->segments->len; first = end++)
    {
      SlBox box = box_of (self, states[first].time);
      double gap = states[first].begins_unit && box.x - last_boundary >= LEAST_BOUNDARY_GAP ? 2 : 0;

      /* Where there are thousands, they are drawn a pixel at a time. */
      for (; end < self->segments->len && x_of (self, states[end].time.to) < box.x + 1; end++)
        continue;
      box.width = MAX (x_of (self, states[end - 1].time.to) - box.x, 1);
      if (box.width > gap)
        sl_canvas_fill (canvas, (SlBox){ box.x + gap, box.y, box.width - gap, RIBBON_HEIGHT }, palette->hairline, 1);
      last_boundary = gap > 0 ? box.x : last_boundary;
    }
  for (guint i = 0; i < self->segments->len; i++)
    {
      SlBox box = box_of (self, states[i].time);

      if (states[i].is_decoded)
        sl_canvas_fill (canvas, (SlBox){ box.x, box.y, MAX (box.width - 1, 2), RIBBON_HEIGHT },
                        palette->states[SL_STATE_RUNNING], 1);
      if (!states[i].follows_flush || box.x - last_flush < LEAST_BOUNDARY_GAP)
        continue;
      sl_canvas_fill (canvas, (SlBox){ box.x, box.y - 1, 1, RIBBON_HEIGHT + 4 }, palette->tick, 1);
      last_flush = box.x;
    }
}

char *
sl_minimap_scene_describe (const SlMinimapScene *self, double x)
{
  SlRange around = { sl_minimap_scene_get_time (self, x - 1), sl_minimap_scene_get_time (self, x + 1) };
  const SlSegmentState *found = NULL;
  GString *text = g_string_new (NULL);

  for (guint i = 0; self->segments != NULL && i < self->segments->len; i++)
    {
      const SlSegmentState *state = &g_array_index (self->segments, SlSegmentState, i);

      found = sl_range_meets (state->time, around) && (found == NULL || state->is_decoded) ? state : found;
    }
  if (found != NULL)
    g_string_printf (
        text, _ ("A segment from %s to %s%s\n%s"), sl_humanize_instant (found->time.from, 1000).text,
        sl_humanize_instant (found->time.to, 1000).text, found->follows_flush ? _ (", after a flush of metadata") : "",
        found->is_decoded ? _ ("Decoded now (green)") : _ ("Not in memory: it is decoded when you zoom in"));
  for (guint i = 0; self->losses != NULL && i < self->losses->len; i++)
    if (sl_range_meets (g_array_index (self->losses, SlRange, i), around))
      {
        g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", _ ("Data was lost here"));
        break;
      }
  return g_string_free (text, text->len == 0);
}

static void
paint_ticks (SlCanvas *canvas, const SlMinimapScene *self)
{
  SlRange time = self->ticks->time;

  for (int i = 0; i < SL_N_TICKS; i++)
    if (self->ticks->are_lit[i])
      sl_canvas_fill (
          canvas,
          (SlBox){ x_of (self, time.from + llround ((i + 0.5) / SL_N_TICKS * (double) (time.to - time.from))),
                   self->height - MARKS_HEIGHT + 1, 1, MARKS_HEIGHT - 2 },
          canvas->palette->selection, 1);
}

static void
paint_handle (SlCanvas *canvas, const SlMinimapScene *self)
{
  SlBox box = sl_minimap_scene_get_handle (self);

  sl_canvas_trace_rounded (canvas, box, 4);
  sl_canvas_set_colour (canvas, canvas->palette->selection, 0.1);
  cairo_fill_preserve (canvas->cr);
  sl_canvas_stroke (canvas, 1.2, canvas->palette->selection, 1);
  for (int side = 0; side < 2; side++)
    sl_canvas_trace_rounded (canvas, (SlBox){ box.x + side * box.width - 2, box.y + box.height / 2 - 7, 4, 14 }, 2);
  cairo_fill (canvas->cr);
}

void
sl_minimap_scene_paint (SlCanvas *canvas, const SlMinimapScene *self)
{
  const SlPalette *palette = canvas->palette;
  gint64 step = sl_round_step (80 * ns_per_pixel (self));

  for (gint64 time = sl_floor_to (self->trace.from + step - 1, step); time <= self->trace.to; time += step)
    {
      SlHumanized label = sl_humanize_tick (time);
      double x = x_of (self, time);
      sl_canvas_fill (canvas, (SlBox){ x, 3, 1, 11 }, palette->tick, 0.6);
      if (x + 4 + sl_canvas_measure (canvas, label.text, SL_TEXT_FIGURES) < self->width)
        sl_canvas_text (canvas, label.text, SL_TEXT_FIGURES, palette->dim_text, x + 4, 8, 0);
    }

  /* Where it does not fill the width, this shows how far it goes. */
  if (self->least_length > 0)
    sl_canvas_fill (canvas, box_of (self, self->trace), self->is_side_b ? palette->more : palette->selection, 0.15);
  if (self->view_data != NULL)
    paint_picture (canvas, self);
  else
    sl_canvas_hatch (canvas, box_of (self, self->trace), palette->tick, 1);
  if (self->segments != NULL)
    paint_segments (canvas, self);
  for (guint i = 0; self->losses != NULL && i < self->losses->len; i++)
    {
      SlBox box = box_of (self, g_array_index (self->losses, SlRange, i));
      sl_canvas_hatch (canvas, box, palette->warning, 1);
      sl_canvas_fill (canvas, (SlBox){ box.x - 1, box.y, 2, box.height + MARKS_HEIGHT }, palette->warning, 1);
    }
  if (!sl_range_is_empty (self->range))
    {
      SlBox box = box_of (self, self->range);
      sl_canvas_fill (canvas, box, self->is_side_b ? palette->more : palette->selection, 0.25);
      sl_canvas_fill (canvas, (SlBox){ box.x, box.y + box.height, MAX (box.width, 2), self->ticks != NULL ? 1 : 3 },
                      palette->pill, 1);
    }
  if (self->ticks != NULL)
    paint_ticks (canvas, self);
  if (!sl_range_is_empty (self->view))
    paint_handle (canvas, self);
  for (guint i = 0; self->bookmarks != NULL && i < self->bookmarks->marks.len; i++)
    sl_mark_paint_sign (canvas, x_of (self, self->bookmarks->marks.at[i].time.from), LABELS_HEIGHT - 2);
}
