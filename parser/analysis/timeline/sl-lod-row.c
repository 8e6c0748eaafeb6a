#include "analysis/timeline/sl-lod-row.h"

#define CROWD 4096

void
sl_lod_row_clear (SlLodRow *self)
{
  SL_VEC_FOREACH (lane, &self->lanes)
    sl_vec_clear (&lane->items);
  sl_vec_clear (&self->lanes);
  g_clear_pointer (&self->hints, g_free);
}

void
sl_lod_row_reset (SlLodRow *self, guint level)
{
  self->level = level;
  SL_VEC_FOREACH (lane, &self->lanes)
    lane->items.len = 0;
}

const SlLane *
sl_lod_row_find_lane (const SlLodRow *self, int id)
{
  SL_VEC_FOREACH (lane, &self->lanes)
    if (lane->id == id)
      return lane;
  return NULL;
}

SlLane *
sl_lod_row_get_lane (SlLodRow *self, int id)
{
  SlLane *lane = (SlLane *) sl_lod_row_find_lane (self, id);

  if (G_UNLIKELY (lane == NULL))
    {
      lane = sl_vec_push (&self->lanes);
      *lane = (SlLane){ .id = id };
    }
  return lane;
}

/* Orders a lane: by bin, and within one the merged item first. Odd keys are of items that stand alone. */
static inline gint64
key_of (const SlItem *item, guint level, gboolean is_series)
{
  gboolean stands_alone = item->level > level || (!is_series && (item->end - item->start) >> level != 0);
  return (item->start >> level) * 2 + stands_alone;
}

static inline void
merge_spans (SlItem *self, const SlItem *more, int lane)
{
  gint64 mine = sl_item_get_rank (self, lane), theirs = sl_item_get_rank (more, lane);
  gint64 value = self->value;

  if (theirs > mine || (theirs == mine && more->start < self->start))
    {
      guint32 count = self->count;
      *self = *more;
      self->count = count;
    }
  self->value = (gint64) MIN ((guint64) value + (guint64) more->value, G_MAXINT64);
}

static void
merge_gauge (SlItem *self, const SlItem *more)
{
  if (more->end > self->end || (more->end == self->end && more->value > self->value))
    self->value = more->value;
  self->weight = MAX (self->weight, more->weight);
}

static inline void
merge_state_counter (SlItem *self, const SlItem *more)
{
  guint64 start = (guint64) MIN (self->start, more->start);

  /* Unsigned, because only the sum is sure to fit. */
  self->weight = (gint64) ((guint64) self->weight + (guint64) self->value * ((guint64) self->start - start)
                           + (guint64) more->weight + (guint64) more->value * ((guint64) more->start - start));
  self->value += more->value;
}

static inline void
merge (SlItem *self, const SlItem *more, int lane, guint level)
{
  gboolean is_series = sl_lane_is_series (lane);

  if (!is_series)
    merge_spans (self, more, lane);
  else
    {
      (lane >= SL_LANE_STATE_COUNTER ? merge_state_counter : merge_gauge) (self, more);
      self->start = MIN (self->start, more->start);
      self->end = MAX (self->end, more->end);
    }
  self->count = (guint32) MIN ((guint64) self->count + more->count, G_MAXUINT32);
  self->level = (guint8) (is_series && self->start == self->end ? 0 : level);
}

/* The first item whose key is not below @key. */
static guint
search (SlLodRow *self, const SlLane *lane, gint64 key)
{
  gboolean is_series = sl_lane_is_series (lane->id);
  guint low = 0, high = lane->items.len;

  if (self->hints == NULL)
    self->hints = g_new0 (guint16, SL_LOD_ROW_HINTS);
  guint16 *hint = &self->hints[((guint64) key / 2 + (guint64) lane->id * SL_LOD_ROW_HINTS / 2) % SL_LOD_ROW_HINTS];
  if (*hint < high && key_of (&lane->items.at[*hint], self->level, is_series) == key)
    return *hint;

  while (low < high)
    {
      guint middle = (low + high) / 2;
      if (key_of (&lane->items.at[middle], self->level, is_series) < key)
        low = middle + 1;
      else
        high = middle;
    }
  *hint = (guint16) low;
  return low;
}

void
sl_lod_row_add (SlLodRow *self, SlLane *lane, const SlItem *item)
{
  gboolean is_series = sl_lane_is_series (lane->id);
  gint64 key = key_of (item, self->level, is_series);
  guint at = lane->items.len;
  SlItem hidden;

  if (at > 0)
    {
      gint64 last = key_of (sl_vec_last (&lane->items), self->level, is_series);
      if (last >= key)
        at = last == key ? at - 1 : search (self, lane, key);
    }
  /* Past the deepest lane, any number of long spans may hide each other. They count only where they start. */
  if (G_UNLIKELY (lane->items.len > CROWD) && key % 2 != 0 && self->level > 0 && item->level <= self->level
      && at < lane->items.len && key_of (&lane->items.at[at], self->level, is_series) == key)
    {
      hidden = *item;
      hidden.end = hidden.start;
      hidden.level = (guint8) self->level;
      item = &hidden;
      at = search (self, lane, --key);
    }
  if (key % 2 == 0 && at < lane->items.len && key_of (&lane->items.at[at], self->level, is_series) == key)
    {
      merge (&lane->items.at[at], item, lane->id, self->level);
      return;
    }

  (void) sl_vec_push (&lane->items);
  if (at < lane->items.len - 1)
    memmove (&lane->items.at[at + 1], &lane->items.at[at], (lane->items.len - 1 - at) * sizeof *item);
  lane->items.at[at] = *item;
  if (item->level != 0 || (!is_series && item->count > 1))
    lane->items.at[at].level = (guint8) MAX (item->level, self->level);
}
