/* Traces a segment's tracks into strips. */

#pragma once

#include "analysis/query/sl-rule.h"
#include "analysis/timeline/sl-lod-row.h"

typedef struct
{
  const SlSegment *segment;
  SlNames *names;
  SlResolver *workloads;
  guint32 *details; /* by callsite, plus 1; 0 until it is looked up */
} SlTracer;

void sl_tracer_init (SlTracer *self, const SlSegment *segment, const SlRule *workload, SlNames *names);
void sl_tracer_clear (SlTracer *self);
/* Adds what @track shows within @view, whose ends are edges of the strip's bins. */
void sl_tracer_add_track (SlTracer *self, const SlTrack *track, SlRange view, SlStrip *strip);

/* The same for one span. */
void sl_tracer_add_span (SlTracer *self, SlKind kind, const SlSpan *span, SlRange view, SlStrip *strip);

/* Adds an item if it shows in @view. All that a series did before the view becomes one item just before it. */
void sl_strip_add_visible (SlStrip *self, SlLane *lane, const SlItem *item, SlRange view);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlTracer, sl_tracer_clear)
