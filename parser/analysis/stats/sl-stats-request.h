/* From a query to its statistics. */

#pragma once

#include "analysis/stats/sl-stats.h"

typedef struct
{
  SlQuery *query;     /* borrowed */
  gboolean wants_cpu; /* of workloads, where the trace has samples */

  /*< private >*/
  SlReducer *reducer;
} SlStatsRequest;

/* The figures of the whole trace, if any earlier opening has left them in the cache folder; or NULL. They are as the
 * partial ones below, and lack their longest spans. */
SlStats *sl_stats_recall (SlStore *store, SlQuery *query);

/* Sets @stats even if it fails, to the figures so far. */
gboolean sl_stats_compute (SlStore *store, SlStatsRequest *request, const SlPass *base, SlStats **stats,
                           GCancellable *cancellable, GError **error);
/* The figures so far, without CPU times. Unless @store is live, the smallest of very many rows are added up in
 * one. Call it from the progress function of the base. */
SlStats *sl_stats_request_copy_partial (const SlStatsRequest *self, SlStore *store);
