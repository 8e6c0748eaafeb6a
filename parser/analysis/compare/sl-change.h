/* B's figure over A's, with the interval that chance leaves, from one run a side or from several. */

#pragma once

#include <glib.h>

/* Further runs are pooled with these in turn, so that memory does not grow with their number. */
#define SL_MAX_RUNS 10

typedef struct
{
  double value;
  double margin; /* about three standard errors, as far as the run itself shows them; negative if it does not */
} SlEstimate;

/* One for each run of a side. */
typedef struct
{
  SlEstimate at[SL_MAX_RUNS];
  guint len;
} SlEstimates;

/* All three figures are 0 where there is no ratio, and the ends where there is no spread to judge by. */
typedef struct
{
  double ratio;
  double low;
  double high;
  gboolean omits_run[2]; /* one of that side, which lies far from the others */
} SlChange;

SlChange sl_change_estimate (const SlEstimates runs[2]);

/* Student's quantile that is as unlikely as @z standard errors that are known exactly. */
double sl_student_quantile (double z, double freedom);
