/* How many events each callsite has. */

#pragma once

#include "analysis/events/sl-event-filter.h"
#include "store/sl-pass.h"

typedef struct
{
  SlEventCallsite callsite;
  guint64 count;
  gboolean is_rest; /* the row of all callsites past SL_STATS_MAX_KEYS */
} SlEventCount;

/* @store and the filter's texts must outlive the reducer. */
SlReducer *sl_event_counts_reducer_new (SlStore *store, const SlEventFilter *filter);
/* SlEventCount, the most frequent first. The texts are the reducer's. */
GArray *sl_event_counts_reducer_dup (SlReducer *reducer);
guint64 sl_event_counts_reducer_get_total (SlReducer *reducer);
