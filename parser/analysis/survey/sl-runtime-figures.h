/* What a survey says of the runtime over its whole time. A figure that the trace does not hold is NaN. */

#pragma once

#include "analysis/survey/sl-survey.h"

typedef enum
{
  SL_FIGURE_REQUEST_RATE,
  SL_FIGURE_PROCESSORS,
  SL_FIGURE_PROCESSORS_BUSY,
  SL_FIGURE_DELAY_P50,
  SL_FIGURE_DELAY_P99,
  SL_FIGURE_COLLECTIONS,
  SL_FIGURE_COLLECTOR_SHARE,
  SL_FIGURE_ASSIST_SHARE,
  SL_FIGURE_PAUSED_SHARE,
  SL_FIGURE_LONGEST_PAUSE,
  SL_FIGURE_MMU_1MS,
  SL_FIGURE_MMU_10MS,
  SL_FIGURE_MMU_100MS,
  SL_FIGURE_MMU_1S,
  SL_FIGURE_ALLOCATION_RATE,
  SL_FIGURE_EXCEPTIONS,
  SL_FIGURE_FIRST_WORKERS,
  SL_FIGURE_LAST_WORKERS,
  SL_N_FIGURES,
} SlFigure;

typedef enum
{
  SL_MEASURE_NUMBER,
  SL_MEASURE_RATE,
  SL_MEASURE_SHARE,
  SL_MEASURE_TIME,
  SL_MEASURE_BYTES,
  SL_MEASURE_BYTE_RATE
} SlMeasure;

/* "0.31", "418 /s", "5.2%", "86.0 µs", "2.6 MB", "12.0 MB/s"; or a dash for NaN. */
SlHumanized sl_measure_format (SlMeasure measure, double value);

typedef struct
{
  double at[SL_N_FIGURES];
} SlRuntimeFigures;

/* A survey that @is_partial knows nothing of the workers whose waits have not ended yet. */
SlRuntimeFigures sl_runtime_figures_new (SlStore *store, const SlSurvey *survey, SlRange time, guint n_processors,
                                         gboolean is_partial);

/* "collector_share" */
const char *sl_figure_get_id (SlFigure figure);
/* "Collector's share of the processors" */
const char *sl_figure_get_title (SlFigure figure);
gboolean sl_figure_is_estimate (SlFigure figure);
SlHumanized sl_runtime_figures_format (const SlRuntimeFigures *self, SlFigure figure);
