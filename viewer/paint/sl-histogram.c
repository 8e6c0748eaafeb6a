#include "paint/sl-histogram.h"

#include <glib/gi18n-lib.h>

#include "analysis/sl-stats.h"
#include "model/sl-figures.h"
#include "paint/sl-axis.h"

#define LEFT 70
#define RIGHT 24
#define TOP 26
#define BOTTOM 28
#define LEAST_BAR 3
#define LINE_HEIGHT 15
#define MOST_NAME_WIDTH 220

/* A logarithmic axis and its bins. */
typedef struct
{
  SlRange domain;
  SlBox box;
  guint per_octave;
  int first_bin;
  int n_bins;
} Scale;

typedef SL_VEC (SlBox) Boxes;

SlRange
sl_histogram_round_domain (gint64 least, gint64 most)
{
  gint64 from = least > 0 ? 1 : 0;

  while (from > 0 && sl_round_step ((double) from * 1.5) <= least && from < SL_TIME_MAX)
    from = sl_round_step ((double) from * 1.5);
  return (SlRange){ from, sl_round_step (MAX ((double) most + 1, (double) from * 4 + 1)) };
}

static Scale
make_scale (SlRange domain, SlBox box, double least_bin_width, guint most_per_octave)
{
  Scale scale = { domain, box, most_per_octave * 2, 0, 0 };

  do
    {
      scale.per_octave /= 2;
      scale.first_bin = sl_bin_of (domain.from, scale.per_octave);
      scale.n_bins = sl_bin_of (domain.to, scale.per_octave) - scale.first_bin + 1;
    }
  while (scale.per_octave > 1 && scale.n_bins * least_bin_width > box.width);
  return scale;
}

/* 0 ns lies half an octave before 1 ns. */
static double
x_of (const Scale *self, gint64 duration)
{
  double from = log (MAX ((double) self->domain.from, 0.7)), to = log ((double) self->domain.to);
  return self->box.x + self->box.width * CLAMP ((log (MAX ((double) duration, 0.7)) - from) / (to - from), 0, 1);
}

static gint64
bin_edge (const Scale *self, int i)
{
  return sl_bin_start (self->first_bin + i, self->per_octave);
}

static guint64 *
count_bins (const Scale *self, const SlDurations *durations, guint64 *most)
{
  guint64 *counts = g_new0 (guint64, self->n_bins);

  sl_durations_fill (durations, self->per_octave, self->first_bin, self->n_bins, counts);
  for (int i = 0; i < self->n_bins; i++)
    *most = MAX (*most, counts[i]);
  return counts;
}

void
sl_histogram_paint_small (SlCanvas *canvas, const SlDurations *durations, SlRange domain, guint hue, gint64 mark,
                          SlBox box)
{
  Scale scale = make_scale (domain, box, 3, 8);
  guint64 most = 1;
  g_autofree guint64 *counts = count_bins (&scale, durations, &most);
  double bottom = box.y + box.height, tallest = box.height - (mark >= 0 ? 4 : 1);
  double pitch = box.width / scale.n_bins;

  sl_canvas_fill (canvas, (SlBox){ box.x, bottom - 1, box.width, 1 }, canvas->palette->hairline, 1);
  for (int i = 0; i < scale.n_bins; i++)
    {
      double height = MAX (tallest * sqrt ((double) counts[i] / (double) most), 2);
      if (counts[i] > 0)
        sl_canvas_fill (canvas,
                        (SlBox){ floor (box.x + i * pitch), bottom - 1 - height,
                                 MAX (floor (box.x + (i + 1) * pitch) - floor (box.x + i * pitch) - 1, 1), height },
                        canvas->palette->tones[SL_TONE_SWATCH][hue], 1);
    }
  if (mark >= 0)
    {
      double x = floor (box.x + (sl_bin_of (mark, scale.per_octave) - scale.first_bin + 0.4) * pitch);
      x = CLAMP (x, box.x + 3, box.x + box.width - 3);
      sl_canvas_fill (canvas, (SlBox){ x - 1, box.y + 3, 2, box.height - 3 }, canvas->palette->selection, 1);
      cairo_arc (canvas->cr, x, box.y + 3, 3, 0, 2 * G_PI);
      cairo_fill (canvas->cr);
    }
}

/* The large histogram */

/* Returns FALSE if no curve has anything to show. */
static gboolean
scale_for (const SlCurve *curves, guint n_curves, double width, double height, Scale *scale)
{
  SlRange all = SL_RANGE_EMPTY;
  guint64 most = 0;

  for (guint i = 0; i < n_curves; i++)
    if (curves[i].durations->count > 0)
      {
        sl_range_include (&all, curves[i].durations->min, curves[i].durations->max);
        most = MAX (most, curves[i].durations->count);
      }
  if (most > 0)
    *scale = make_scale (sl_histogram_round_domain (all.from, all.to),
                         (SlBox){ LEFT, TOP, MAX (width - LEFT - RIGHT, 1), MAX (height - TOP - BOTTOM, 1) }, 7,
                         most >= 5000 ? 8 : 4);
  return most > 0;
}

static void
paint_axes (SlCanvas *canvas, const Scale *scale, gint64 count_step, gint64 top_count)
{
  const SlPalette *palette = canvas->palette;
  SlBox box = scale->box;
  double bottom = box.y + box.height,
         decade_width = box.width / log10 ((double) scale->domain.to / MAX ((double) scale->domain.from, 0.7));

  for (gint64 count = 0; count <= top_count; count += count_step)
    {
      double y = bottom - box.height * (double) count / (double) top_count;
      sl_canvas_fill (canvas, (SlBox){ box.x, y, box.width, 1 }, count == 0 ? palette->tick : palette->grid, 1);
      sl_canvas_text (canvas, sl_figure_count ((guint64) count).text, SL_TEXT_FIGURES, palette->dim_text, box.x - 8, y,
                      1);
    }
  for (gint64 decade = 1, n_decades = 0; decade <= scale->domain.to; decade *= 10, n_decades++)
    for (gint64 times = 1; times < 10 && decade * times <= scale->domain.to; times++)
      {
        double x = x_of (scale, decade * times);
        if (decade * times < scale->domain.from)
          continue;
        sl_canvas_fill (canvas, (SlBox){ x, bottom, 1, times == 1 ? 5 : 3 }, palette->tick, 1);
        if (times == 1)
          sl_canvas_fill (canvas, (SlBox){ x, box.y, 1, box.height }, palette->grid, 1);
        if ((times == 1 && (decade_width > 56 || n_decades % 3 == 0))
            || ((times == 2 || times == 5) && decade_width > 220))
          sl_canvas_text (canvas, sl_figure_tick (decade * times).text, SL_TEXT_FIGURES, palette->dim_text, x,
                          bottom + 15, 0.5);
      }
}

static double
top_of (const Scale *scale, guint64 count, gint64 top_count)
{
  return scale->box.y + scale->box.height
         - (count > 0 ? MAX (scale->box.height * (double) count / (double) top_count, LEAST_BAR) : 0);
}

/* Returns the top of its highest bin. */
static SlBox
paint_curve (SlCanvas *canvas, const Scale *scale, const SlCurve *curve, const guint64 *counts, gint64 top_count)
{
  cairo_t *cr = canvas->cr;
  guint hue = sl_hue_of_key (curve->name);
  double bottom = scale->box.y + scale->box.height + 0.5;
  SlBox peak = { 0, G_MAXDOUBLE, 0, 0 };

  for (int i = 0; i < scale->n_bins; i++)
    {
      double left = sl_canvas_snap (canvas, x_of (scale, bin_edge (scale, i))) + 0.5,
             right = sl_canvas_snap (canvas, x_of (scale, bin_edge (scale, i + 1))) + 0.5;
      double top = sl_canvas_snap (canvas, top_of (scale, counts[i], top_count)) + 0.5;
      if (counts[i] == 0)
        continue;
      if (i == 0 || counts[i - 1] == 0)
        cairo_move_to (cr, left, bottom);
      cairo_line_to (cr, left, top);
      cairo_line_to (cr, right, top);
      if (i + 1 == scale->n_bins || counts[i + 1] == 0)
        cairo_line_to (cr, right, bottom);
      if (top < peak.y)
        peak = (SlBox){ left, top, right - left, 0 };
    }
  sl_canvas_set_colour (canvas, canvas->palette->tones[SL_TONE_SWATCH][hue], curve->is_selected ? 0.55 : 0.13);
  cairo_fill_preserve (cr);
  sl_canvas_set_colour (canvas, canvas->palette->tones[SL_TONE_CURVE][hue], curve->is_selected ? 1 : 0.8);
  cairo_set_line_width (cr, curve->is_selected ? 1.6 : 1);
  cairo_stroke (cr);
  return peak;
}

static void
paint_percentiles (SlCanvas *canvas, const Scale *scale, const SlDurations *durations, Boxes *taken)
{
  static const guint percents[] = { 50, 90, 99 };
  enum
  {
    N_MARKS = G_N_ELEMENTS (percents)
  };
  const SlPalette *palette = canvas->palette;
  double xs[N_MARKS], lefts[N_MARKS], widths[N_MARKS];
  SlFigure values[N_MARKS];

  /* The median's label stands to its left and the others to their right; then they make room for each other. */
  for (int i = 0; i < N_MARKS; i++)
    {
      gint64 value = sl_durations_percentile (durations, percents[i]);
      values[i] = sl_figure_duration (value);
      xs[i] = x_of (scale, value);
      widths[i] = 26 + sl_canvas_measure (canvas, values[i].text, SL_TEXT_FIGURES);
      lefts[i] =
          i == 0 ? MAX (xs[i] - 5 - widths[i], scale->box.x) : MAX (xs[i] + 5, lefts[i - 1] + widths[i - 1] + 10);
    }
  for (int i = N_MARKS - 1; i >= 0; i--)
    lefts[i] =
        MIN (lefts[i], (i == N_MARKS - 1 ? scale->box.x + scale->box.width + RIGHT : lefts[i + 1]) - 10 - widths[i]);

  for (int i = 0; i < N_MARKS; i++)
    {
      g_autofree char *name = g_strdup_printf ("p%u", percents[i]);
      sl_canvas_text (canvas, name, SL_TEXT_BOLD | SL_TEXT_FIGURES, palette->text, lefts[i], TOP - 16, 0);
      sl_canvas_text (canvas, values[i].text, SL_TEXT_FIGURES, palette->dim_text, lefts[i] + 26, TOP - 16, 0);
      for (int y = TOP - 6; y < scale->box.y + scale->box.height - 1; y += 4)
        sl_canvas_fill (canvas, (SlBox){ xs[i], y, 1, 2 }, palette->dim_text, 1);
      *sl_vec_push (taken) = (SlBox){ xs[i] - 1, 0, 3, scale->box.y + scale->box.height };
    }
}

static gboolean
is_free (const Boxes *taken, const Scale *scale, SlBox box)
{
  SL_VEC_FOREACH (other, taken)
    if (box.x < other->x + other->width + 2 && other->x < box.x + box.width + 2 && box.y < other->y + other->height
        && other->y < box.y + box.height)
      return FALSE;
  return box.x >= scale->box.x && box.x + box.width <= scale->box.x + scale->box.width + RIGHT && box.y >= TOP - 4;
}

/* Above the peak, or beside it; failing that higher up, with a line down to it. */
static void
paint_curve_name (SlCanvas *canvas, const Scale *scale, const SlCurve *curve, SlBox peak, Boxes *taken)
{
  const char *name = sl_key_or_none (curve->name);
  SlTextStyle style = curve->is_selected ? SL_TEXT_BOLD : SL_TEXT_SMALL;
  double width = MIN (sl_canvas_measure (canvas, name, style), MOST_NAME_WIDTH), middle = peak.x + peak.width / 2;
  const double lefts[] = { middle - width / 2, peak.x - width - 8, peak.x + peak.width + 8 };
  SlBox box = { CLAMP (lefts[0], scale->box.x, scale->box.x + scale->box.width - width),
                MAX (peak.y - LINE_HEIGHT - 2, TOP), width, LINE_HEIGHT };
  SlColour colour = canvas->palette->tones[SL_TONE_CURVE][sl_hue_of_key (curve->name)];

  for (int try = 0; try < 24; try++)
    {
      int rise = try / 3;
      SlBox place = { lefts[try % 3], MAX (peak.y - LINE_HEIGHT - 2, TOP - 4) - rise * LINE_HEIGHT, width,
                      LINE_HEIGHT };
      if (is_free (taken, scale, place))
        {
          box = place;
          break;
        }
    }
  if (peak.y - box.y > 2 * LINE_HEIGHT)
    {
      cairo_move_to (canvas->cr, CLAMP (middle, box.x, box.x + width), box.y + LINE_HEIGHT);
      cairo_line_to (canvas->cr, middle, peak.y - 2);
      sl_canvas_set_colour (canvas, colour, 0.6);
      cairo_set_line_width (canvas->cr, 1);
      cairo_stroke (canvas->cr);
    }
  sl_canvas_text_within (canvas, name, style, curve->is_selected ? canvas->palette->text : colour, box.x,
                         box.y + LINE_HEIGHT / 2.0, width);
  *sl_vec_push (taken) = box;
}

void
sl_histogram_paint (SlCanvas *canvas, const SlCurve *curves, guint n_curves, double width, double height)
{
  Scale scale;

  if (!scale_for (curves, n_curves, width, height, &scale))
    {
      sl_canvas_text (canvas, _ ("No complete spans to show"), SL_TEXT_NORMAL, canvas->palette->dim_text, width / 2,
                      height / 2, 0.5);
      return;
    }

  g_autoptr (GPtrArray) counts = g_ptr_array_new_with_free_func (g_free);
  g_autofree SlBox *peaks = g_new0 (SlBox, n_curves);
  Boxes taken = { 0 };
  guint64 most = 1;

  for (guint i = 0; i < n_curves; i++)
    g_ptr_array_add (counts, count_bins (&scale, curves[i].durations, &most));

  /* The highest peak leaves room for its name. */
  double ceiling = (double) most * (1 + (LINE_HEIGHT + 2) / MAX (scale.box.height, 60));
  gint64 step = sl_round_step (ceiling / MAX (scale.box.height / 36, 2)), top_count = (gint64) ceil (ceiling);
  paint_axes (canvas, &scale, step, top_count);
  for (gboolean is_selected = FALSE; is_selected <= TRUE; is_selected++)
    for (guint i = 0; i < n_curves; i++)
      if (curves[i].is_selected == is_selected && curves[i].durations->count > 0)
        {
          peaks[i] = paint_curve (canvas, &scale, &curves[i], counts->pdata[i], top_count);
          *sl_vec_push (&taken) = (SlBox){ peaks[i].x - peaks[i].width, peaks[i].y, peaks[i].width * 3, height };
          if (is_selected)
            paint_percentiles (canvas, &scale, curves[i].durations, &taken);
        }
  for (guint i = 0; i < n_curves; i++)
    if (curves[i].durations->count > 0)
      paint_curve_name (canvas, &scale, &curves[i], peaks[i], &taken);
  sl_vec_clear (&taken);
}

char *
sl_histogram_describe (const SlCurve *curves, guint n_curves, double width, double x)
{
  Scale scale;
  int bin = 0;

  if (!scale_for (curves, n_curves, width, 0, &scale) || x < scale.box.x || x > scale.box.x + scale.box.width)
    return NULL;
  while (bin + 1 < scale.n_bins && x_of (&scale, bin_edge (&scale, bin + 1)) < x)
    bin++;

  GString *text = g_string_new (NULL);
  g_string_printf (text, _ ("%s to %s"), sl_figure_duration (bin_edge (&scale, bin)).text,
                   sl_figure_duration (bin_edge (&scale, bin + 1)).text);
  for (guint i = 0; i < n_curves; i++)
    {
      guint64 most = 0;
      g_autofree guint64 *counts = count_bins (&scale, curves[i].durations, &most);
      g_autofree char *name = sl_text_printable (sl_key_or_none (curves[i].name));
      if (counts[bin] > 0)
        g_string_append_printf (text, "\n%s: %s (%s)", name, sl_figure_count (counts[bin]).text,
                                sl_figure_share ((double) counts[bin], (double) curves[i].durations->count).text);
    }
  return g_string_free (text, FALSE);
}
