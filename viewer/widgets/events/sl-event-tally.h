/* Counts the events that a filter passes, in the background. */

#pragma once

#include "analysis/events/sl-event-counts.h"
#include "session/sl-job.h"

typedef struct
{
  GArray *rows; /* SlEventCount, only good during the callback */
  guint64 total;
  gboolean is_final;
} SlEventTally;

/* @callback gets an SlEventTally now and then, and once more at the end, unless that is an error. It copies @filter. */
void sl_event_tally_start (SlJob *job, SlStore *store, const SlEventFilter *filter, SlJobCallback callback,
                           gpointer owner);
