/* Finds a row and a lane for each span of a whole trace, as they come by their starts. */

#pragma once

#include "ingest/sl-loaded-trace.h"

/* The rows of one set of slots take up so many ranks. */
#define SL_SLOT_RANKS ((gint64) 1 << 33)

typedef struct _SlLaneAllocator SlLaneAllocator;

SlLaneAllocator *sl_lane_allocator_new (SlLoadedTrace *loaded);
void sl_lane_allocator_free (SlLaneAllocator *self);

guint32 sl_lane_allocator_add_slots (SlLaneAllocator *self, const SlNamedTrack *model);
/* Sets the depth of @span, and its track if it has none. A tree that takes a slot has it during @tree. The slot goes by
 * @name or, if that is NULL, by the span's. */
void sl_lane_allocator_place (SlLaneAllocator *self, SlSpan *span, const SlSpan *parent, guint32 slots,
                              const char *name, SlRange tree);
/* Gives the names that took many slots headings of their own. */
void sl_lane_allocator_finish (SlLaneAllocator *self);
