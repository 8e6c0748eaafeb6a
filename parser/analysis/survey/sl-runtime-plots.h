/* A survey's figures over time, as plots that share one axis. */

#pragma once

#include "analysis/survey/sl-runtime-figures.h"

/* Of a program's counters, only so many are plotted. */
#define SL_MAX_COUNTER_PLOTS 100

typedef enum
{
  SL_CURVE_AREA,
  SL_CURVE_LINE,
  SL_CURVE_BARS,
  SL_CURVE_MARKS
} SlCurveShape;

typedef struct
{
  const char *title; /* or NULL, if the plot has no such curve */
  SlCurveShape shape;
  SlState state; /* whose colour it has, or none */
  SlMeasure measure;
  double most;                   /* it has a scale of its own if its measure is not the first curve's */
  double values[SL_N_TIME_BINS]; /* NaN where there is none */
} SlRuntimeCurve;

#define SL_MAX_CURVES 3

typedef struct
{
  char *title;
  char *unit;       /* of a counter, or NULL */
  char *overall[2]; /* two short lines; the second may be NULL */
  gboolean is_counter;
  SlRuntimeCurve curves[SL_MAX_CURVES];
} SlRuntimePlot;

typedef struct
{
  SlRange time;
  gint64 step; /* of one value */
  guint n_values;
  GPtrArray *all; /* SlRuntimePlot */
} SlRuntimePlots;

SlRuntimePlots sl_runtime_plots_new (const SlSurvey *survey, const SlRuntimeFigures *figures, SlRange time);
void sl_runtime_plots_clear (SlRuntimePlots *self);
