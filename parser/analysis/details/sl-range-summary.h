/* What went on in a range of time: its requests, its heaviest names and its time by state. */

#pragma once

#include "analysis/stats/sl-stats.h"

typedef struct
{
  SlStats *requests;            /* that start in it, by workload */
  SlStacks *wall;               /* the regions' time in it */
  gint64 state_ns[SL_N_STATES]; /* of all tracks together */
} SlRangeSummary;

/* Clear it even if it fails. */
gboolean sl_range_summary_compute (SlRangeSummary *self, SlStore *store, SlRule *workload, SlRange range,
                                   const SlPass *base, GCancellable *cancellable, GError **error);
void sl_range_summary_clear (SlRangeSummary *self);
