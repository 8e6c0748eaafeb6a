/* A flow is an arrow from one region to another. */

#pragma once

#include "base/sl-range.h"

/* Where a flow leaves or reaches a region. */
typedef struct
{
  gint64 time;
  SlRange span;
  guint32 row;
  guint32 callsite; /* of the whole trace */
  gint32 depth;
  guint32 flow; /* the callsite of the event that says so */
} SlFlowEnd;

static inline gboolean
sl_flow_end_is_at (const SlFlowEnd *self, guint32 row, int depth, SlRange span)
{
  return self->row == row && self->depth == depth && sl_range_equal (self->span, span);
}

typedef struct
{
  SlFlowEnd from, to;
} SlFlow;

/* Its texts live as long as the trace. */
typedef struct
{
  SlFlow flow;
  const char *name;
  const char *from_name, *to_name; /* of the regions */
} SlNamedFlow;
