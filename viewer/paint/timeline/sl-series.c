#include "paint/timeline/sl-series.h"

#include "paint/common/sl-raster.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"

/* A value that holds from a time until the next step's. */
typedef struct
{
  gint64 time;
  double value;
  gboolean is_exact; /* and not the peak or the mean of a bin */
  gint64 end;
} Step;

static void
add_step (GArray *steps, gint64 time, double value, gboolean is_exact)
{
  Step *last = steps->len > 0 ? &g_array_index (steps, Step, steps->len - 1) : NULL;

  if (last != NULL)
    time = last->end = MAX (time, last->time);
  g_array_append_vals (steps, &(Step){ time, value, is_exact }, 1);
}

/* Within a bin, a gauge shows its peak and a state counter its mean. */
static GArray *
list_steps (const SlScene *scene, const SlLine *line, int series)
{
  gboolean is_state_counter = sl_layout_get_type (scene->layout, line->row)->shape == SL_TRACK_STATE_COUNTER;
  const SlLane *lane = scene->view_data != NULL
                           ? sl_view_data_get_lane (scene->view_data, line->row,
                                                    (is_state_counter ? SL_LANE_STATE_COUNTER : SL_LANE_GAUGE) + series)
                           : NULL;
  GArray *steps = g_array_sized_new (FALSE, FALSE, sizeof (Step), lane != NULL ? 2 * lane->items.len : 0);
  double value = 0;

  for (guint i = 0; lane != NULL && i < lane->items.len; i++)
    {
      const SlItem *item = &lane->items.at[i];
      SlRange bin = sl_bin_around (item->start, item->level);
      double end = (double) (bin.to + 1 - item->start);

      if (item->level != 0)
        add_step (steps, bin.from,
                  is_state_counter
                      ? value + ((double) item->value * end - (double) item->weight) / (double) (bin.to + 1 - bin.from)
                      : (double) item->weight,
                  FALSE);
      value = (double) item->value + (is_state_counter ? value : 0);
      add_step (steps, item->level != 0 ? bin.to + 1 : item->start, value, TRUE);
    }
  if (lane != NULL && steps->len > 0)
    g_array_index (steps, Step, steps->len - 1).end =
        MIN (MIN (scene->view_data->time.to, scene->view_data->read_until),
             MIN (scene->end, sl_layout_get_end (scene->layout, line->row)));
  return steps;
}

/* From the bottom of the plot to its top. It always has 0. */
typedef struct
{
  double low, high;
} Scale;

static void
widen_scale (Scale *scale, const SlScene *scene, const GArray *steps)
{
  for (guint i = 0; i < steps->len; i++)
    {
      const Step *step = &g_array_index (steps, Step, i);
      if (g_array_index (steps, Step, i).end > MAX (step->time, scene->view.from) && step->time <= scene->view.to)
        *scale = (Scale){ MIN (scale->low, floor (step->value)), MAX (scale->high, ceil (step->value)) };
    }
}

/* One height for each pixel keeps the path as short as the canvas is wide, and its fill cheap. */
static void
paint_steps (SlCanvas *canvas, const SlScene *scene, const GArray *steps, SlBox box, Scale scale, SlColour colour,
             double fill_alpha)
{
  double extent = MAX (scale.high - scale.low, 1),
         zero = sl_canvas_snap (canvas, -scale.low / extent * (box.height - 1));
  int n_columns = (int) ceil (box.width);
  g_autofree double *heights = g_new (double, n_columns + 1);

  for (int x = 0; x <= n_columns; x++)
    heights[x] = -1;
  for (guint i = 0; i < steps->len; i++)
    {
      const Step *step = &g_array_index (steps, Step, i);
      gint64 end = g_array_index (steps, Step, i).end;
      double right = MIN (sl_scene_get_x (scene, end) - box.x, n_columns);
      for (int x = (int) MAX (sl_scene_get_x (scene, step->time) - box.x, 0); end > step->time && x < right; x++)
        heights[x] = MAX (heights[x],
                          sl_canvas_snap (canvas, CLAMP ((step->value - scale.low) / extent, 0, 1) * (box.height - 1)));
    }

  g_autofree SlBox *fills = g_new (SlBox, n_columns), *strokes = g_new (SlBox, 2 * (gsize) n_columns);
  guint n_fills = 0, n_strokes = 0;
  double base = box.y + box.height - 1;

  for (int from = 0, x = 1; x <= n_columns; x++)
    {
      if (heights[x] == heights[from] && x < n_columns)
        continue;

      /* The line rises or falls in a step's first column. */
      double height = heights[from], before = from > 0 && heights[from - 1] >= 0 ? heights[from - 1] : height;

      if (height >= 0)
        {
          fills[n_fills++] = (SlBox){ box.x + from, base - MAX (height, zero), x - from, fabs (height - zero) + 1 };
          strokes[n_strokes++] = (SlBox){ box.x + from, base - MAX (height, before), 1, fabs (height - before) + 1 };
        }
      if (height >= 0 && x - from > 1)
        strokes[n_strokes++] = (SlBox){ box.x + from + 1, base - height, x - from - 1, 1 };
      from = x;
    }
  sl_raster_fill_boxes (canvas, fills, fill_alpha > 0 ? n_fills : 0, colour, fill_alpha);
  sl_raster_fill_boxes (canvas, strokes, n_strokes, colour, 0.85);
}

static char *
format_value (const SlScene *scene, const SlLine *line, double value, gboolean is_exact, int n_digits)
{
  const SlNamedTrack *named = sl_layout_get_row (scene->layout, line->row)->named;

  if (named != NULL)
    {
      double own = value / pow (10, named->decimals);
      g_autofree char *text =
          named->decimals > 0 || fabs (own) >= pow (10, n_digits + 3)
              ? g_strdup_printf ("%.*g", n_digits, own)
              : g_strconcat (own < 0 ? "−" : "", sl_humanize_count ((guint64) fabs (own)).text, NULL);

      return is_exact ? g_steal_pointer (&text) : g_strdup_printf (_ ("%s at the most"), text);
    }
  if (sl_layout_get_type (scene->layout, line->row)->in_bytes)
    return g_format_size ((guint64) value);
  if (is_exact)
    return g_strdup (sl_humanize_count ((guint64) MAX (value, 0)).text);
  return g_strdup_printf (_ ("%.1f on average"), value);
}

static SlColour
colour_of (const SlCanvas *canvas, const SlSeries *series, int number)
{
  if (series->states != 0)
    return canvas->palette->states[g_bit_nth_lsf (series->states, -1)];
  return number == 0 ? canvas->palette->tones[SL_TONE_CURVE][6] : canvas->palette->tick;
}

void
sl_series_paint (SlCanvas *canvas, const SlScene *scene, const SlLine *line)
{
  const SlTrackType *type = sl_layout_get_type (scene->layout, line->row);
  SlBox box = sl_scene_get_lane_box (scene, line, SL_LANE_GAUGE);
  GArray *steps[SL_MAX_SERIES];
  Scale scale = { 0 };
  double x = 28;

  for (int i = 0; i < SL_MAX_SERIES; i++)
    {
      steps[i] = list_steps (scene, line, i);
      widen_scale (&scale, scene, steps[i]);
    }
  sl_canvas_push_clip (canvas, box);
  for (int i = SL_MAX_SERIES - 1; i >= 0; i--)
    {
      paint_steps (canvas, scene, steps[i], box, scale, colour_of (canvas, &type->series[i], i),
                   i == 0 || type->series[i].states != 0 ? 0.18 : 0);
      g_array_unref (steps[i]);
    }
  cairo_restore (canvas->cr);

  for (int i = 0; i < SL_MAX_SERIES && type->series[i].title != NULL; i++)
    {
      sl_canvas_fill (canvas, (SlBox){ x, box.y + 25, 7, 2 }, colour_of (canvas, &type->series[i], i), 1);
      x += 17
           + sl_canvas_text_within (canvas, _ (type->series[i].title), SL_TEXT_SMALL, canvas->palette->dim_text, x + 10,
                                    box.y + 25, box.x - x - 12);
    }
  if (scale.high > scale.low)
    {
      g_autofree char *low = scale.low < 0 ? format_value (scene, line, scale.low, TRUE, 4) : g_strdup ("0"),
                      *high = format_value (scene, line, scale.high, TRUE, 4);
      g_autofree char *text = g_strdup_printf (scale.low < 0 ? _ ("%s to %s") : "%s – %s", low, high);

      /* Without the titles of series, the first line is the name's. */
      sl_canvas_text (canvas, text, SL_TEXT_FIGURES, canvas->palette->dim_text, box.x - 10,
                      box.y + (type->series[0].title != NULL ? 9 : 25), 1);
    }
}

char *
sl_series_describe (const SlScene *scene, const SlLine *line, double x)
{
  const SlTrackType *type = sl_layout_get_type (scene->layout, line->row);
  const SlNamedTrack *named = sl_layout_get_row (scene->layout, line->row)->named;
  gint64 time = sl_scene_get_time (scene, x);
  GString *text = g_string_new (NULL);

  for (int series = 0; series < SL_MAX_SERIES; series++)
    {
      g_autoptr (GArray) steps = list_steps (scene, line, series);
      for (guint i = 0; i < steps->len; i++)
        {
          const Step *step = &g_array_index (steps, Step, i);
          if (step->time <= time && time < g_array_index (steps, Step, i).end)
            {
              g_autofree char *value = format_value (scene, line, step->value, step->is_exact, 15);
              g_autofree char *title =
                  named != NULL ? sl_text_printable (named->name) : g_strdup (_ (type->series[series].title));

              g_string_append_printf (text, "%s%s: %s", text->len > 0 ? "\n" : "", title, value);
            }
        }
    }
  return g_string_free (text, text->len == 0);
}
