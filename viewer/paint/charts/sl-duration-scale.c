#include "paint/charts/sl-duration-scale.h"

#include "analysis/stats/sl-durations.h"
#include "paint/timeline/sl-axis.h"
#include "text/sl-humanize.h"

SlRange
sl_duration_scale_round_domain (gint64 least, gint64 most)
{
  gint64 from = least > 0 ? 1 : 0;

  while (from > 0 && sl_round_step ((double) from * 1.5) <= least && from < SL_TIME_MAX)
    from = sl_round_step ((double) from * 1.5);
  return (SlRange){ from, sl_round_step (MAX ((double) most + 1, (double) from * 4 + 1)) };
}

SlDurationScale
sl_duration_scale_new (SlRange domain, SlBox box, double least_bin_width, guint most_per_octave)
{
  SlDurationScale scale = { domain, box, most_per_octave * 2, 0, 0 };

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
log_of (gint64 duration)
{
  return log10 (MAX ((double) duration, 0.7));
}

double
sl_duration_scale_get_share (SlRange domain, gint64 duration)
{
  return CLAMP ((log_of (duration) - log_of (domain.from)) / (log_of (domain.to) - log_of (domain.from)), 0, 1);
}

gint64
sl_duration_scale_get_duration (SlRange domain, double share)
{
  double exponent = log_of (domain.from) + CLAMP (share, 0, 1) * (log_of (domain.to) - log_of (domain.from));
  double step = pow (10, MAX (floor (exponent) - 1, 0));

  return share <= 0 ? domain.from : share >= 1 ? domain.to : llround (round (pow (10, exponent) / step) * step);
}

gint64
sl_duration_scale_get_edge (const SlDurationScale *self, int i)
{
  return sl_bin_start (self->first_bin + i, self->per_octave);
}

void
sl_duration_scale_paint (SlCanvas *canvas, const SlDurationScale *self)
{
  const SlPalette *palette = canvas->palette;
  SlBox box = self->box;
  double bottom = box.y + box.height,
         decade_width = box.width / (log_of (self->domain.to) - log_of (self->domain.from));

  for (gint64 decade = 1, n_decades = 0; decade <= self->domain.to; decade *= 10, n_decades++)
    for (gint64 times = 1; times < 10 && decade * times <= self->domain.to; times++)
      {
        double x = sl_duration_scale_get_x (self, decade * times);

        if (decade * times < self->domain.from)
          continue;
        sl_canvas_fill (canvas, (SlBox){ x, bottom, 1, times == 1 ? 5 : 3 }, palette->tick, 1);
        if (times == 1)
          sl_canvas_fill (canvas, (SlBox){ x, box.y, 1, box.height }, palette->grid, 1);
        if ((times == 1 && (decade_width > 56 || n_decades % 3 == 0))
            || ((times == 2 || times == 5) && decade_width > 220))
          sl_canvas_text (canvas, sl_humanize_tick (decade * times).text, SL_TEXT_FIGURES, palette->dim_text, x,
                          bottom + 15, 0.5);
      }
}
