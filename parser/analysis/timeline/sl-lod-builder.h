/* Draws a segment's tracks into LOD rows. */

#pragma once

#include "analysis/query/sl-rule.h"
#include "analysis/timeline/sl-lod-row.h"

typedef struct
{
  const SlSegment *segment;
  SlStringPool *names;
  SlResolver *workloads;
  guint32 *details; /* by callsite, plus 1; 0 until it is looked up */
} SlLodBuilder;

void sl_lod_builder_init (SlLodBuilder *self, const SlSegment *segment, const SlRule *workload, SlStringPool *names);
void sl_lod_builder_clear (SlLodBuilder *self);
/* Adds what @track shows within @view, whose ends are edges of the LOD row's bins. */
void sl_lod_builder_add_track (SlLodBuilder *self, const SlTrack *track, SlRange view, SlLodRow *lod_row);

/* The same for one span. */
void sl_lod_builder_add_span (SlLodBuilder *self, SlKind kind, const SlSpan *span, SlRange view, SlLodRow *lod_row);

/* Adds an item if it shows in @view. All that a series did before the view becomes one item just before it. */
void sl_lod_row_add_visible (SlLodRow *self, SlLane *lane, const SlItem *item, SlRange view);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlLodBuilder, sl_lod_builder_clear)
