/* Whether one run's spans are slower than another's. docs/comparing.md has the method and its limits. */

#pragma once

#include "analysis/sl-durations.h"

#define SL_DEFAULT_THRESHOLD 0.25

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

/* B's mean over A's. All three are 0 where that has no value, and the ends where there is no spread to judge by. */
typedef struct
{
  double ratio;
  double low;
  double high;
} SlChange;

/* @threshold is the least change that counts, as a share. */
SlVerdict sl_verdict_judge (const SlDurations *a, const SlDurations *b, double threshold, SlChange *change);

/* "slower" */
const char *sl_verdict_get_id (SlVerdict self);
/* "Slower" */
const char *sl_verdict_get_title (SlVerdict self);

/* Whether fewer than ten spans lie beyond it. */
static inline gboolean
sl_percentile_is_weak (const SlDurations *durations, guint percent)
{
  return durations->count * (100 - percent) < (guint64) 10 * 100;
}
