#include "paint/charts/sl-histogram.h"

#include "analysis/compare/sl-verdict.h"
#include "analysis/stats/sl-stats.h"
#include "paint/charts/sl-duration-scale.h"
#include "paint/timeline/sl-axis.h"
#include "text/sl-humanize.h"

#include <glib/gi18n-lib.h>

#define TOP 26
#define BOTTOM 28
#define LEAST_BAR 3
#define LINE_HEIGHT 15
#define MOST_NAME_WIDTH 220
/* A height that is a share is in thousandths, so that its ticks are whole numbers too. */
#define WHOLE 1000
/* Eight digits do not fit beside the plot. From this step on, a tick is exact in millions with one decimal. */
#define LEAST_BRIEF_STEP 100000

typedef struct
{
  SlCanvas *canvas;
  const SlHistogram *histogram;
  SlDurationScale scale;
  double ceiling;       /* the height at the plot's top */
  SL_VEC (SlBox) taken; /* where no name may go */
  guint first_name;     /* of those */
} Painter;

/* Returns FALSE if no curve has anything to show. */
static gboolean
find_scale (const SlHistogram *self, SlDurationScale *scale)
{
  SlBox box = { SL_PLOT_LEFT, TOP, MAX (self->plot.width - SL_PLOT_LEFT - SL_PLOT_RIGHT, 1),
                MAX (self->plot.height - TOP - BOTTOM, 1) };
  SlRange all = SL_RANGE_EMPTY;
  guint64 most = 0;

  for (const SlCurve *curve = self->curves; curve < self->curves + self->n_curves; curve++)
    if (curve->durations->count > 0)
      {
        sl_range_include (&all, curve->durations->min, curve->durations->max);
        most = MAX (most, curve->durations->count);
      }
  if (most > 0)
    *scale = sl_duration_scale_new (sl_duration_scale_round_domain (all.from, all.to), box, 7,
                                    most >= 5000 || self->heights == SL_HEIGHTS_CUMULATIVE ? 8 : 4);
  return most > 0;
}

static double *
measure_bins (const SlDurationScale *scale, const SlDurations *durations, SlHeights heights)
{
  g_autofree guint64 *counts = g_new0 (guint64, scale->n_bins);
  double *values = g_new0 (double, scale->n_bins);
  guint64 passed = 0;

  if (heights == SL_HEIGHTS_TIME)
    sl_durations_fill_time (durations, scale->per_octave, scale->first_bin, scale->n_bins, values);
  else
    sl_durations_fill (durations, scale->per_octave, scale->first_bin, scale->n_bins, counts);
  for (int i = 0; heights != SL_HEIGHTS_TIME && i < scale->n_bins; i++)
    {
      passed = (heights == SL_HEIGHTS_CUMULATIVE ? passed : 0) + counts[i];
      values[i] =
          heights == SL_HEIGHTS_COUNT ? (double) passed : WHOLE * (double) passed / (double) MAX (durations->count, 1);
    }
  return values;
}

static void
paint_heights (const Painter *self)
{
  const SlPalette *palette = self->canvas->palette;
  SlHeights heights = self->histogram->heights;
  SlBox box = self->scale.box;
  gint64 step = sl_round_step (MIN (self->ceiling, 0x1p60) / MAX (box.height / 36, 2));

  for (gint64 value = 0; (double) value <= MIN (self->ceiling, 0x1p60); value += step)
    {
      double y = box.y + box.height - box.height * (double) value / self->ceiling;
      SlHumanized label = heights == SL_HEIGHTS_TIME ? sl_humanize_tick (value)
                          : step >= LEAST_BRIEF_STEP ? sl_humanize_brief ((guint64) value)
                                                     : sl_humanize_count ((guint64) value);

      if (heights >= SL_HEIGHTS_CUMULATIVE)
        g_snprintf (label.text, sizeof label.text, "%g%%", 100.0 * (double) value / WHOLE);
      sl_canvas_fill (self->canvas, (SlBox){ box.x, y, box.width, 1 }, value == 0 ? palette->tick : palette->grid, 1);
      sl_canvas_text (self->canvas, label.text, SL_TEXT_FIGURES, palette->dim_text, box.x - 8, y, 1);
    }
}

/* Curves */

static double
edge_x (const Painter *self, int i)
{
  return sl_canvas_snap (self->canvas,
                         sl_duration_scale_get_x (&self->scale, sl_duration_scale_get_edge (&self->scale, i)))
         + 0.5;
}

static double
height_y (const Painter *self, double value, double least)
{
  SlBox box = self->scale.box;

  return sl_canvas_snap (self->canvas,
                         box.y + box.height - (value > 0 ? MAX (box.height * value / self->ceiling, least) : 0))
         + 0.5;
}

/* Both return where the name belongs: the top of the highest bin, or where half is passed. */
static SlBox
trace_bars (const Painter *self, const double *values)
{
  cairo_t *cr = self->canvas->cr;
  SlBox peak = { 0, G_MAXDOUBLE, 0, 0 };

  for (int i = 0; i < self->scale.n_bins; i++)
    {
      double left = edge_x (self, i), right = edge_x (self, i + 1), top = height_y (self, values[i], LEAST_BAR);

      if (values[i] == 0)
        continue;
      if (i == 0 || values[i - 1] == 0)
        cairo_move_to (cr, left, height_y (self, 0, 0));
      cairo_line_to (cr, left, top);
      cairo_line_to (cr, right, top);
      if (i + 1 == self->scale.n_bins || values[i + 1] == 0)
        cairo_line_to (cr, right, height_y (self, 0, 0));
      if (top < peak.y)
        peak = (SlBox){ left, top, right - left, 0 };
    }
  return peak;
}

static SlBox
trace_rise (const Painter *self, const double *values)
{
  SlBox middle = { 0 };

  for (int i = 0; i < self->scale.n_bins; i++)
    {
      double before = i > 0 ? values[i - 1] : 0;

      if (before == 0 && values[i] > 0)
        cairo_move_to (self->canvas->cr, edge_x (self, i), height_y (self, 0, 0));
      if (values[i] > 0 && before < WHOLE)
        cairo_line_to (self->canvas->cr, edge_x (self, i + 1), height_y (self, values[i], 0));
      if (2 * before < WHOLE)
        middle =
            (SlBox){ edge_x (self, i), height_y (self, 0.45 * WHOLE, 0), edge_x (self, i + 1) - edge_x (self, i), 0 };
    }
  return middle;
}

static SlBox
paint_curve (const Painter *self, const SlCurve *curve, const double *values)
{
  SlCanvas *canvas = self->canvas;
  gboolean rises = self->histogram->heights == SL_HEIGHTS_CUMULATIVE;
  guint hue = sl_hue_of_key (curve->name);
  SlBox peak = (rises ? trace_rise : trace_bars) (self, values);

  sl_canvas_set_colour (canvas, canvas->palette->tones[SL_TONE_SWATCH][hue], curve->is_selected ? 0.55 : 0.13);
  if (!rises)
    cairo_fill_preserve (canvas->cr);
  sl_canvas_stroke (canvas, (curve->is_selected ? 1.6 : 1) * (rises ? 1.4 : 1),
                    canvas->palette->tones[SL_TONE_CURVE][hue], curve->is_selected ? 1 : 0.8);
  return peak;
}

/* Percentiles */

typedef struct
{
  const char *name;
  const SlDurations *durations;
  guint percent;
  SlColour colour;
} Mark;

enum
{
  MOST_MARKS = 3
};

/* @marks ascend. The first's label stands to its left and the others to their right; then they make room. */
static void
paint_marks (Painter *self, const Mark *marks, int n_marks)
{
  SlCanvas *canvas = self->canvas;
  SlBox box = self->scale.box;
  double xs[MOST_MARKS], lefts[MOST_MARKS], indents[MOST_MARKS], widths[MOST_MARKS];
  SlHumanized values[MOST_MARKS];

  for (int i = 0; i < n_marks; i++)
    {
      gint64 value = sl_durations_percentile (marks[i].durations, marks[i].percent);
      gboolean is_weak = self->histogram->heights == SL_HEIGHTS_OF_SIDES
                         && sl_percentile_is_weak (marks[i].durations, marks[i].percent);

      g_snprintf (values[i].text, sizeof values[i].text, "%s%s", is_weak ? "≈ " : "",
                  sl_humanize_duration (value).text);
      xs[i] = sl_duration_scale_get_x (&self->scale, value);
      indents[i] = sl_canvas_measure (canvas, marks[i].name, SL_TEXT_BOLD | SL_TEXT_FIGURES) + 4;
      widths[i] = indents[i] + sl_canvas_measure (canvas, values[i].text, SL_TEXT_FIGURES);
      lefts[i] = i == 0 ? MAX (xs[i] - 5 - widths[i], box.x) : MAX (xs[i] + 5, lefts[i - 1] + widths[i - 1] + 10);
    }
  for (int i = n_marks - 1; i >= 0; i--)
    lefts[i] = MIN (lefts[i], (i == n_marks - 1 ? self->histogram->plot.width : lefts[i + 1]) - 10 - widths[i]);
  for (int i = 0; i < n_marks; i++)
    {
      sl_canvas_text (canvas, marks[i].name, SL_TEXT_BOLD | SL_TEXT_FIGURES, marks[i].colour, lefts[i], TOP - 16, 0);
      sl_canvas_text (canvas, values[i].text, SL_TEXT_FIGURES, canvas->palette->dim_text, lefts[i] + indents[i],
                      TOP - 16, 0);
      for (int y = TOP - 6; y < box.y + box.height - 1; y += 4)
        sl_canvas_fill (canvas, (SlBox){ xs[i], y, 1, 2 }, marks[i].colour, 0.8);
      *sl_vec_push (&self->taken) = (SlBox){ xs[i] - 1, 0, 3, box.y + box.height };
    }
}

/* Names */

static gboolean
is_free (const Painter *self, SlBox box, gboolean may_cover_lines)
{
  SL_VEC_FOREACH (other, &self->taken)
    if ((!may_cover_lines || other >= self->taken.at + self->first_name) && box.x < other->x + other->width + 2
        && other->x < box.x + box.width + 2 && box.y < other->y + other->height && other->y < box.y + box.height)
      return FALSE;
  return box.x >= self->scale.box.x && box.x + box.width <= self->histogram->plot.width && box.y >= TOP - 4;
}

#define N_PLACES 24

/* Above the peak, or beside it; failing that higher up, with a line down to it. A name that would cover another is left
 * out, and the table's colours tell it. */
static void
paint_name (Painter *self, const SlCurve *curve, SlBox peak)
{
  SlCanvas *canvas = self->canvas;
  const char *name = sl_key_or_none (curve->name);
  SlTextStyle style = curve->is_selected ? SL_TEXT_BOLD : SL_TEXT_SMALL;
  double width = MIN (sl_canvas_measure (canvas, name, style), MOST_NAME_WIDTH), middle = peak.x + peak.width / 2;
  const double lefts[] = { MAX (MIN (middle - width / 2, self->histogram->plot.width - width), self->scale.box.x),
                           peak.x - width - 8, peak.x + peak.width + 8 };
  SlBox box = { 0 };
  SlColour colour = canvas->palette->tones[SL_TONE_CURVE][sl_hue_of_key (curve->name)];

  for (int try = 0; try < 2 * N_PLACES && box.width == 0; try++)
    {
      int rise = try % N_PLACES / 3;
      SlBox place = { lefts[try % 3], MAX (peak.y - LINE_HEIGHT - 2, TOP - 4) - rise * LINE_HEIGHT, width,
                      LINE_HEIGHT };

      if ((try % 3 != 0 || self->histogram->heights != SL_HEIGHTS_CUMULATIVE) && is_free (self, place, try >= N_PLACES))
        box = place;
    }
  if (box.width == 0)
    return;
  if (peak.y - box.y > 2 * LINE_HEIGHT)
    {
      cairo_move_to (canvas->cr, CLAMP (middle, box.x, box.x + width), box.y + LINE_HEIGHT);
      cairo_line_to (canvas->cr, middle, peak.y - 2);
      sl_canvas_stroke (canvas, 1, colour, 0.6);
    }
  sl_canvas_text_within (canvas, name, style, curve->is_selected ? canvas->palette->text : colour, box.x,
                         box.y + LINE_HEIGHT / 2.0, width);
  *sl_vec_push (&self->taken) = box;
}

/* The whole */

static void
paint_rows (Painter *self, double *const *values)
{
  const SlCurve *curves = self->histogram->curves;
  guint n_curves = self->histogram->n_curves;
  g_autofree SlBox *peaks = g_new0 (SlBox, n_curves);
  SlColour text = self->canvas->palette->text;

  for (gboolean is_selected = FALSE; is_selected <= TRUE; is_selected++)
    for (guint i = 0; i < n_curves; i++)
      if (curves[i].is_selected == is_selected && curves[i].durations->count > 0)
        {
          const SlDurations *own = curves[i].durations;

          peaks[i] = paint_curve (self, &curves[i], values[i]);
          *sl_vec_push (&self->taken) =
              (SlBox){ peaks[i].x - peaks[i].width, peaks[i].y, peaks[i].width * 3, self->histogram->plot.height };
          if (is_selected && own->count > 1)
            paint_marks (self, (Mark[]){ { "p50", own, 50, text }, { "p90", own, 90, text }, { "p99", own, 99, text } },
                         MOST_MARKS);
        }
  self->first_name = self->taken.len;
  for (int is_selected = TRUE; is_selected >= FALSE; is_selected--)
    for (guint i = 0; i < n_curves; i++)
      if (curves[i].is_selected == is_selected && curves[i].durations->count > 0)
        paint_name (self, &curves[i], peaks[i]);
}

static void
paint_sides (Painter *self, double *const *values)
{
  SlCanvas *canvas = self->canvas;
  const SlDurations *a = self->histogram->curves[0].durations, *b = self->histogram->curves[1].durations;
  const Mark marks[] = { { "p99 A", a, 99, canvas->palette->selection }, { "p99 B", b, 99, canvas->palette->warning } };
  int first = a->count == 0 || (b->count > 0 && sl_durations_percentile (b, 99) < sl_durations_percentile (a, 99));

  for (guint i = 2; i < self->histogram->n_curves; i++)
    {
      trace_bars (self, values[i]);
      sl_canvas_stroke (canvas, 1,
                        self->histogram->curves[i].side == 0 ? canvas->palette->selection : canvas->palette->more, 0.4);
    }
  trace_bars (self, values[1]);
  sl_canvas_set_colour (canvas, canvas->palette->more, 0.8);
  cairo_fill (canvas->cr);
  trace_bars (self, values[0]);
  sl_canvas_stroke (canvas, 1.6, canvas->palette->selection, 1);
  paint_marks (self, (Mark[]){ marks[first], marks[1 - first] }, a->count > 0 && b->count > 0 ? 2 : 1);
}

static SlBox
get_brush_box (const SlPlot *plot)
{
  SlDurationScale scale;

  if (sl_range_equal (plot->brush.durations, SL_RANGE_ALL) || !find_scale ((const SlHistogram *) plot, &scale))
    return (SlBox){ 0 };

  double left = sl_duration_scale_get_x (&scale, plot->brush.durations.from);

  return (SlBox){ left, scale.box.y, MAX (sl_duration_scale_get_x (&scale, plot->brush.durations.to) - left, 1),
                  scale.box.height };
}

static void
paint (SlCanvas *canvas, const SlPlot *plot)
{
  const SlHistogram *histogram = (const SlHistogram *) plot;
  g_autoptr (GPtrArray) values = g_ptr_array_new_with_free_func (g_free);
  Painter self = { canvas, histogram, .ceiling = 1 };

  if (!find_scale (histogram, &self.scale))
    {
      sl_canvas_text (canvas, _ ("No complete spans to show"), SL_TEXT_NORMAL, canvas->palette->dim_text,
                      plot->width / 2, plot->height / 2, 0.5);
      return;
    }
  for (guint i = 0; i < histogram->n_curves; i++)
    {
      double *bins = measure_bins (&self.scale, histogram->curves[i].durations, histogram->heights);

      g_ptr_array_add (values, bins);
      for (int bin = 0; bin < self.scale.n_bins; bin++)
        self.ceiling = MAX (self.ceiling, bins[bin]);
    }
  /* The highest peak leaves room for its name. */
  if (histogram->heights != SL_HEIGHTS_CUMULATIVE)
    self.ceiling = ceil (self.ceiling * (1 + (LINE_HEIGHT + 2) / MAX (self.scale.box.height, 60)));

  SlBox brush = get_brush_box (plot);

  for (int side = 0; side < 2 && brush.width > 0; side++)
    *sl_vec_push (&self.taken) = (SlBox){ brush.x + side * brush.width - 2, 0, 5, plot->height };
  paint_heights (&self);
  sl_duration_scale_paint (canvas, &self.scale);
  (histogram->heights == SL_HEIGHTS_OF_SIDES ? paint_sides : paint_rows) (&self, (double **) values->pdata);
  sl_plot_paint_brush (canvas, plot, brush, TRUE);
  sl_vec_clear (&self.taken);
}

static SlBrush
sweep (const SlPlot *plot, SlBox box)
{
  SlDurationScale scale;

  if (box.width < 2 || !find_scale ((const SlHistogram *) plot, &scale))
    return SL_NO_BRUSH;
  return (
      SlBrush){ { sl_duration_scale_get_duration (scale.domain, (box.x - scale.box.x) / scale.box.width),
                  sl_duration_scale_get_duration (scale.domain, (box.x + box.width - scale.box.x) / scale.box.width) },
                SL_RANGE_ALL };
}

static char *
describe (const SlPlot *plot, double x, double y)
{
  const SlHistogram *self = (const SlHistogram *) plot;
  gboolean rises = self->heights == SL_HEIGHTS_CUMULATIVE;
  SlDurationScale scale;
  int bin = 0;

  if (!find_scale (self, &scale) || x < scale.box.x || x > scale.box.x + scale.box.width)
    return NULL;
  while (bin + 1 < scale.n_bins && sl_duration_scale_get_x (&scale, sl_duration_scale_get_edge (&scale, bin + 1)) < x)
    bin++;

  GString *text = g_string_new (NULL);

  g_string_printf (text, _ ("%s to %s"),
                   sl_humanize_duration (rises ? 0 : sl_duration_scale_get_edge (&scale, bin)).text,
                   sl_humanize_duration (sl_duration_scale_get_edge (&scale, bin + 1)).text);
  for (const SlCurve *curve = self->curves;
       curve < self->curves + (self->heights == SL_HEIGHTS_OF_SIDES ? 2 : self->n_curves); curve++)
    {
      g_autofree double *counts = measure_bins (&scale, curve->durations, SL_HEIGHTS_COUNT),
                        *times = measure_bins (&scale, curve->durations, SL_HEIGHTS_TIME);
      g_autofree char *name = sl_text_printable (sl_key_or_none (curve->name));

      for (int i = 0; rises && i < bin; i++)
        counts[bin] += counts[i];
      if (counts[bin] > 0)
        g_string_append_printf (text, "\n%s: %s (%s)", name, sl_humanize_count ((guint64) counts[bin]).text,
                                sl_humanize_share (counts[bin], (double) curve->durations->count).text);
      if (counts[bin] > 0 && self->heights == SL_HEIGHTS_TIME)
        g_string_append_printf (text, _ (", taking ≈ %s"),
                                sl_humanize_duration ((gint64) MIN (times[bin], 0x1p62)).text);
    }
  return g_string_free (text, FALSE);
}

SlHistogram
sl_histogram_new (const SlCurve *curves, guint n_curves, SlHeights heights, double width, double height)
{
  static const SlPlotClass class = { paint, get_brush_box, sweep, describe };

  return (SlHistogram){ { &class, width, height, SL_NO_BRUSH, NULL }, curves, n_curves, heights };
}

SlHistogram
sl_histogram_of_sides (const SlComparison *comparison, const SlComparedRow *row, SlCurve curves[SL_MOST_SIDE_CURVES],
                       double width, double height)
{
  static const SlDurations none = { 0 };
  guint n_curves = 2;

  for (guint side = 0; side < 2; side++)
    {
      const SlStatsRow *own = row->sides[side];
      const SlRowRuns *runs =
          own != NULL && comparison->sides[side]->n_runs > 1 ? sl_side_get_runs (comparison->sides[side], own) : NULL;

      curves[side] = (SlCurve){ side == 0 ? "A" : "B", own != NULL ? &own->durations : &none, .side = side };
      for (guint i = 0; runs != NULL && i < runs->len; i++)
        curves[n_curves++] = (SlCurve){ "", &runs->at[i].durations, .side = side };
    }
  return sl_histogram_new (curves, n_curves, SL_HEIGHTS_OF_SIDES, width, height);
}
