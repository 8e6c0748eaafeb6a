/* Histograms of durations on a logarithmic axis. A bin that holds anything is always high enough to be seen. */

#pragma once

#include "analysis/sl-durations.h"
#include "model/sl-span.h"
#include "paint/sl-canvas.h"

typedef struct
{
  const char *name;
  const SlDurations *durations;
  gboolean is_selected; /* it leads, and has its percentiles marked */
} SlCurve;

/* Lays the curves over each other, each named at its peak. */
void sl_histogram_paint (SlCanvas *canvas, const SlCurve *curves, guint n_curves, double width, double height);
/* The bin at @x and each curve's count in it, in words. NULL outside the plot. */
char *sl_histogram_describe (const SlCurve *curves, guint n_curves, double width, double x);

/* Round durations that enclose those from @least to @most. */
SlRange sl_histogram_round_domain (gint64 least, gint64 most);
/* Bars with heights by square root. If @mark is not negative, a pin stands at that duration. */
void sl_histogram_paint_small (SlCanvas *canvas, const SlDurations *durations, SlRange domain, guint hue, gint64 mark,
                               SlBox box);
