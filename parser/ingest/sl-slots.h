/* Rows that are used in turn. They lie in numbered pools, and the lowest that is free is taken first. A zeroed set has
 * none. */

#pragma once

#include "base/sl-heap.h"
#include "base/sl-id-map.h"

typedef struct
{
  SL_VEC (SlHeap) free; /* of each pool: by row, with the time since when */
  SlHeap releases;      /* by a time that the takers have not reached, with the pool above the row */
} SlSlots;

void sl_slots_clear (SlSlots *self);
/* A row that is free at @time, or SL_NONE. Calls should come in the order of their times. */
guint32 sl_slots_take (SlSlots *self, guint32 pool, gint64 time);
void sl_slots_release (SlSlots *self, guint32 pool, guint32 row, gint64 time);
