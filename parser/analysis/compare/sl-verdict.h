/* Whether a row became slower, and why. docs/verdicts.md has the method and its limits. */

#pragma once

#include "analysis/compare/sl-change.h"
#include "analysis/stats/sl-durations.h"
#include "analysis/stats/sl-time-slices.h"

#define SL_DEFAULT_THRESHOLD 0.25
/* A tail shows in at least so many slices of time. */
#define SL_LEAST_TAIL_SLICES 5

/* The worst first. */
typedef enum
{
  SL_SLOWER,
  SL_ADDED,
  SL_UNSURE,
  SL_SAME,
  SL_REMOVED,
  SL_FASTER
} SlVerdict;

/* The worst first. */
typedef enum
{
  SL_FOR_UNFINISHED,
  SL_FOR_MEAN,
  SL_FOR_TAIL,
  SL_FOR_NOTHING
} SlReason;

typedef struct
{
  SlVerdict verdict;
  SlReason reason; /* of slower and faster; of unsure, what may have grown without enough evidence */
  SlChange change;
  gint64 bound;       /* from which a span is in the tail, or an unfinished one is overdue */
  gboolean is_judged; /* there was enough to go by, so that it could have been slower */
} SlJudgement;

/* A row's spans in one run. */
typedef struct
{
  SlEstimate mean;
  SlDurations durations;
  SlDurations unfinished; /* for how long each had been open */
  SlTail tail;
  gint64 machine_delay;  /* as much as this may have been added to a span by the machine */
  guint64 n_lost_events; /* any of which may have been a span's end */
} SlRowRun;

/* Adds a run to a zeroed one, or pools it with those that it has. */
void sl_row_run_add (SlRowRun *self, const SlDurations *durations, const SlDurations *unfinished,
                     const SlTimeSlices *slices);
void sl_row_run_clear (SlRowRun *self);

/* At most SL_MAX_RUNS. */
typedef SL_VEC (SlRowRun) SlRowRuns;

/* @threshold is the least change that counts, as a share. */
SlJudgement sl_verdict_judge_spans (const SlRowRuns *a, const SlRowRuns *b, double threshold);
/* Of sums, such as a function's samples. Where they show no spread, the threshold alone judges. */
SlJudgement sl_verdict_judge_amounts (const SlEstimates sides[2], double threshold);

/* "slower" */
const char *sl_verdict_get_id (SlVerdict self);
/* "Slower" */
const char *sl_verdict_get_title (SlVerdict self);
/* "tail" */
const char *sl_reason_get_id (SlReason self);

static inline gboolean
sl_verdict_is_change (SlVerdict self)
{
  return self == SL_SLOWER || self == SL_FASTER;
}

/* Whether fewer than ten spans lie beyond it. */
static inline gboolean
sl_percentile_is_weak (const SlDurations *durations, guint percent)
{
  return durations->count * (100 - percent) < (guint64) 10 * 100;
}
