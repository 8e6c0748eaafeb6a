/* Histograms of durations on a logarithmic axis. A bin that holds anything is always high enough to be seen. */

#pragma once

#include "analysis/sl-comparison.h"
#include "paint/sl-plot.h"

typedef struct
{
  const char *name;
  const SlDurations *durations;
  gboolean is_selected; /* it leads, and has its percentiles marked */
} SlCurve;

typedef enum
{
  /* Each curve is named at its peak. */
  SL_HEIGHTS_COUNT,
  SL_HEIGHTS_TIME,
  SL_HEIGHTS_CUMULATIVE,
  SL_HEIGHTS_OF_SIDES, /* shares of two curves: A outlined and B filled */
} SlHeights;

typedef struct
{
  SlPlot plot;
  const SlCurve *curves;
  guint n_curves;
  SlHeights heights;
} SlHistogram;

/* It has no brush, and borrows @curves. */
SlHistogram sl_histogram_new (const SlCurve *curves, guint n_curves, SlHeights heights, double width, double height);
/* The same for a row of spans, whose curves it puts in @curves. */
SlHistogram sl_histogram_of_sides (const SlComparedRow *row, SlCurve curves[2], double width, double height);
