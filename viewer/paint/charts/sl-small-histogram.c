#include "paint/charts/sl-small-histogram.h"

void
sl_small_histogram_paint (SlCanvas *canvas, const SlDurations *durations, SlRange domain, guint hue, gint64 mark,
                          SlBox box)
{
  SlDurationScale scale = sl_duration_scale_new (domain, box, 3, 8);
  g_autofree guint64 *counts = g_new0 (guint64, scale.n_bins);
  double bottom = box.y + box.height, tallest = box.height - (mark >= 0 ? 4 : 1), pitch = box.width / scale.n_bins;
  guint64 most = 1;

  sl_durations_fill (durations, scale.per_octave, scale.first_bin, scale.n_bins, counts);
  for (int i = 0; i < scale.n_bins; i++)
    most = MAX (most, counts[i]);

  sl_canvas_fill (canvas, (SlBox){ box.x, bottom - 1, box.width, 1 }, canvas->palette->hairline, 1);
  for (int i = 0; i < scale.n_bins; i++)
    {
      double height = MAX (tallest * sqrt ((double) counts[i] / (double) most), 2), left = floor (box.x + i * pitch);

      if (counts[i] > 0)
        sl_canvas_fill (
            canvas, (SlBox){ left, bottom - 1 - height, MAX (floor (box.x + (i + 1) * pitch) - left - 1, 1), height },
            canvas->palette->tones[SL_TONE_SWATCH][hue], 1);
    }
  if (mark < 0)
    return;

  double x = floor (box.x + (sl_bin_of (mark, scale.per_octave) - scale.first_bin + 0.4) * pitch);

  x = CLAMP (x, box.x + 3, box.x + box.width - 3);
  sl_canvas_fill (canvas, (SlBox){ x - 1, box.y + 3, 2, box.height - 3 }, canvas->palette->selection, 1);
  cairo_arc (canvas->cr, x, box.y + 3, 3, 0, 2 * G_PI);
  cairo_fill (canvas->cr);
}
