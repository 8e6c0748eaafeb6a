/* One row of the timeline at one resolution.
 *
 * Time is divided into bins of 2^level nanoseconds, on one grid for the whole trace. A span as long as a bin is an
 * item by itself. Shorter ones that start in the same bin of a lane merge into one item, which keeps their count,
 * their total and the longest of them. So an LOD row's size follows its bins and not its spans; merging is by sum and
 * maximum, so the order does not matter; and an LOD row can be merged into a coarser one with the same result as its
 * spans would give. View data on the screen and tiles in the index are both made of LOD rows. */

#pragma once

#include "base/sl-vec.h"
#include "model/sl-callsite.h"
#include "model/sl-lane.h"
#include "model/sl-span.h"

typedef enum
{
  SL_ITEM_NO_START = SL_SPAN_NO_START,
  SL_ITEM_NO_END = SL_SPAN_NO_END,
  SL_ITEM_INCOMPLETE = SL_ITEM_NO_START | SL_ITEM_NO_END,
  SL_ITEM_NESTED = 1 << 2, /* its workload does not begin at it */
  SL_ITEM_INFERRED = 1 << 3,
} SlItemFlags;

typedef struct
{
  /* Of the longest span; in a series, of the first and the last change. */
  gint64 start;
  gint64 end;
  /* The spans' total time; a gauge's last value; a state counter's net change. */
  gint64 value;
  union
  {
    /* A gauge's peak; a state counter's changes, each times its distance from `start`. */
    gint64 weight;
    /* What is still to be added to the longest span's name, or 0. View data has none. */
    guint64 number;
  };
  guint32 count;
  /* Of the longest span, as numbers in a pool of names. */
  guint32 name;
  guint32 detail;  /* its label if it has a category; else a region's workload, or a state's reason */
  guint32 caption; /* its telling label */
  guint8 state;
  guint8 category;
  guint8 flags;
  guint8 level; /* of its bin, if it is inexact; otherwise 0 */
} SlItem;

/* Which item stands for others: the longest or, since instants are all of one length, the most notable. */
static inline gint64
sl_item_get_rank (const SlItem *self, int lane)
{
  if (lane != SL_LANE_OF_KIND (SL_KIND_EVENT))
    return self->end - self->start;
  return self->state == SL_STATE_OF_SAMPLE ? 0 : self->state == SL_STATE_OF_WARNING ? 2 : 1;
}

typedef struct
{
  int id;
  SL_VEC (SlItem) items; /* by bin */
} SlLane;

#define SL_LOD_ROW_HINTS 512

/* A zeroed one is empty, at level 0. */
typedef struct
{
  guint level;
  SL_VEC (SlLane) lanes; /* in no order; some may be empty */
  guint16 *hints;        /* where a bin was last found, for items that come out of order */
} SlLodRow;

void sl_lod_row_clear (SlLodRow *self);
/* Empties it but keeps its memory. */
void sl_lod_row_reset (SlLodRow *self, guint level);
/* Returns NULL if there is none. */
const SlLane *sl_lod_row_find_lane (const SlLodRow *self, int id);
/* The lane is good until another is asked for. */
SlLane *sl_lod_row_get_lane (SlLodRow *self, int id);
/* An inexact item from a coarser LOD row stays as it is, and stands in for its spans. */
void sl_lod_row_add (SlLodRow *self, SlLane *lane, const SlItem *item);

/* Most spans are short, and share the bin of the one before, which has a longer one. Such a span needs no item of its
 * own: this adds it to that bin's, and returns TRUE. */
static inline gboolean
sl_lod_row_absorb (const SlLodRow *self, SlLane *lane, gint64 start, gint64 end)
{
  SlItem *last = lane->items.len > 0 ? sl_vec_last (&lane->items) : NULL;

  if (last == NULL || (start ^ last->start) >> self->level != 0 || end - start >= last->end - last->start
      || (last->end - last->start) >> self->level != 0 || last->level > self->level)
    return FALSE;
  last->value = (gint64) MIN ((guint64) last->value + (guint64) (end - start), G_MAXINT64);
  last->count += last->count < G_MAXUINT32;
  last->level = (guint8) self->level;
  return TRUE;
}

static inline SlRange
sl_bin_around (gint64 time, guint level)
{
  gint64 size = (gint64) 1 << level;
  return (SlRange){ time & -size, (time & -size) + size - 1 };
}

/* The level whose bins are no longer than @ns, and more than half as long. */
static inline guint
sl_level_for (gint64 ns)
{
  return 63 - (guint) __builtin_clzll ((guint64) MAX (ns, 1));
}
