/* The second pass of an overview: where the requests' time went, who kept the processors busy while others waited, and
 * who had to help the collector. Of many requests it takes a sample, and of a large trace only some slices of time. */

#pragma once

#include "analysis/path/sl-path-sums.h"
#include "analysis/stats/sl-stats.h"
#include "analysis/survey/sl-survey.h"

/* A cause's group is one of these, and then the request's workload if it is among the greatest. */
#define SL_GROUP_OF_TAIL 'T'
#define SL_GROUP_OF_OTHERS 'O'

/* Only so many workloads are told apart. */
#define SL_MAX_EXPLAINED_ROWS 50

typedef struct
{
  gboolean is_estimate;
  GPtrArray *of_requests;  /* SlCause, the longest first, in all three */
  GPtrArray *of_long_runs; /* at times when others waited long for a processor, by where each run ended. Its waiter is
                              where it next waited */
  GPtrArray *of_assists;

  /*< private >*/
  SlPathSums *paths;
  SlCauses *long_runs, *assists;
  SlReducerPlace place;
  gint64 n_requests; /* up to there */
} SlCulprits;

/* The least duration of a row's tail. It is one that its distribution can count from exactly. */
gint64 sl_row_find_tail (const SlStatsRow *row);

void sl_culprits_init (SlCulprits *self, SlStore *store, guint first_segment);
/* @requests are by workload, and of the same time as @survey. A second call reads only the segments that have come
 * since, and judges them by the tails as they are then. */
gboolean sl_culprits_find (SlCulprits *self, SlStore *store, const SlSurvey *survey, const SlStats *requests,
                           SlRange time, const SlPass *base, GCancellable *cancellable, GError **error);
void sl_culprits_clear (SlCulprits *self);
