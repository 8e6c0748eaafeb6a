/* Histograms of durations on a logarithmic axis. A bin that holds anything is always high enough to be seen. */

#pragma once

#include "analysis/compare/sl-comparison.h"
#include "paint/charts/sl-plot.h"

typedef struct
{
  const char *name;
  const SlDurations *durations;
  gboolean is_selected; /* it leads, and has its percentiles marked */
  guint side;           /* in a comparison */
} SlCurve;

typedef enum
{
  /* Each curve is named at its peak. */
  SL_HEIGHTS_COUNT,
  SL_HEIGHTS_TIME,
  SL_HEIGHTS_CUMULATIVE,
  SL_HEIGHTS_OF_SIDES, /* shares of two curves, A outlined and B filled. Any others are their runs, and are faint */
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
#define SL_MOST_SIDE_CURVES (2 + 2 * SL_MAX_RUNS)

/* The same for a compared row, whose curves it puts in @curves. */
SlHistogram sl_histogram_of_sides (const SlComparison *comparison, const SlComparedRow *row,
                                   SlCurve curves[SL_MOST_SIDE_CURVES], double width, double height);
