/* Joins the ends of flows, which come in the order of time. A zeroed set has none but its file builder. */

#pragma once

#include "ingest/sl-segment-file-builder.h"

typedef struct
{
  SL_VEC (SlFlowEnd) starts;
  guint64 offset; /* of the first event that waits */
} ChromeAwaited;

typedef struct
{
  SlFlowEnd last; /* where it was */
  gboolean has_ended;
} ChromeFlow;

typedef struct
{
  SlSegmentFileBuilder *builder;
  SL_VEC (ChromeFlow) known;
  SL_VEC (guint64) ended; /* a ring of the latest IDs that had an end, and may have more */
  guint64 n_ended;
  SL_VEC (guint32) spare;
  SlIdMap by_id;
  SL_VEC (ChromeAwaited) awaited; /* by track: those that end at its next slice */
} ChromeFlows;

void chrome_flows_clear (ChromeFlows *self);

/* An end at @time in a slice, by an event of @callsite. */
SlFlowEnd chrome_flows_place (const ChromeFlows *self, guint32 slice, gint64 time, guint32 callsite);
void chrome_flows_leave (ChromeFlows *self, guint64 id, const SlFlowEnd *end);
/* These two return FALSE if the flow has left nothing. */
gboolean chrome_flows_reach (ChromeFlows *self, guint64 id, const SlFlowEnd *end, gboolean is_end);
gboolean chrome_flows_await (ChromeFlows *self, guint64 id, guint32 track, guint64 offset);
/* Tells of a thread's next slice. */
void chrome_flows_arrive (ChromeFlows *self, guint32 track, guint32 slice);
