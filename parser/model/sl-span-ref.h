#pragma once

#include "model/sl-lane.h"
#include "model/sl-segment.h"

/* Names a span by where it is drawn. It stays true when the span's segment is evicted. */
typedef struct
{
  guint32 row; /* SL_NONE for no span */
  int lane;
  gint64 start;
  gint64 end;
} SlSpanRef;

#define SL_NO_SPAN ((SlSpanRef){ .row = SL_NONE })

static inline SlSpanRef
sl_span_ref_of (const SlSegment *segment, SlKind kind, const SlSpan *span)
{
  return (SlSpanRef){ segment->tracks.at[span->track].row, sl_lane_of (kind, span->depth), span->start, span->end };
}

/* Leads to the parent of @span by SL_MOVE_HERE. The parent's end may lie in a segment that is not at hand. */
static inline SlSpanRef
sl_span_ref_of_parent (const SlSegment *segment, SlKind kind, const SlSpan *span)
{
  const SlSpan *parent = &segment->spans[kind].at[span->parent];
  gint64 time = parent->flags & SL_SPAN_NO_START ? span->start : parent->start;

  return (SlSpanRef){ segment->tracks.at[parent->track].row, sl_lane_of (kind, parent->depth), time, time };
}

static inline gboolean
sl_span_ref_equal (const SlSpanRef *a, const SlSpanRef *b)
{
  return a->row == b->row && a->lane == b->lane && a->start == b->start && a->end == b->end;
}
