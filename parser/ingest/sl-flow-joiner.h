/* Joins the ends of flows, which come in the order of time. A zeroed set has none but its file builder. */

#pragma once

#include "ingest/sl-segment-file-builder.h"

typedef struct
{
  SL_VEC (SlFlowEnd) starts;
  guint64 offset; /* of the first event that waits */
} SlAwaitedFlows;

typedef struct
{
  SlFlowEnd last; /* where it was */
  gboolean has_ended;
} SlKnownFlow;

typedef struct
{
  SlSegmentFileBuilder *builder;
  SL_VEC (SlKnownFlow) known;
  SL_VEC (guint64) ended; /* a ring of the latest IDs that had an end, and may have more */
  guint64 n_ended;
  SL_VEC (guint32) spare;
  SlIdMap by_id;
  SL_VEC (SlAwaitedFlows) awaited; /* by track: those that end at its next slice */
} SlFlowJoiner;

void sl_flow_joiner_clear (SlFlowJoiner *self);

/* An end at @time in a slice, by an event of @callsite. */
SlFlowEnd sl_flow_joiner_place (const SlFlowJoiner *self, guint32 slice, gint64 time, guint32 callsite);
void sl_flow_joiner_leave (SlFlowJoiner *self, guint64 id, const SlFlowEnd *end);
/* For a flow that need never end: it is forgotten as one is that has. */
void sl_flow_joiner_let_lapse (SlFlowJoiner *self, guint64 id);
/* Its ID may now begin another. */
void sl_flow_joiner_forget (SlFlowJoiner *self, guint64 id);
/* These two return FALSE if the flow has left nothing. */
gboolean sl_flow_joiner_reach (SlFlowJoiner *self, guint64 id, const SlFlowEnd *end, gboolean is_end);
gboolean sl_flow_joiner_await (SlFlowJoiner *self, guint64 id, guint32 track, guint64 offset);
/* Tells of a thread's next slice. */
void sl_flow_joiner_arrive (SlFlowJoiner *self, guint32 track, guint32 slice);
