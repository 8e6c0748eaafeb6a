#include "ingest/sl-slots.h"

void
sl_slots_clear (SlSlots *self)
{
  SL_VEC_FOREACH (heap, &self->free)
    sl_vec_clear (heap);
  sl_vec_clear (&self->free);
  sl_vec_clear (&self->releases);
}

guint32
sl_slots_take (SlSlots *self, guint32 pool, gint64 time)
{
  while (self->releases.len > 0 && self->releases.at[0].priority <= time)
    {
      SlHeaped release = sl_heap_pop (&self->releases);
      sl_heap_push (&self->free.at[release.value >> 32], (guint32) release.value, (guint64) release.priority);
    }

  while (pool < self->free.len && self->free.at[pool].len > 0)
    {
      SlHeaped slot = sl_heap_pop (&self->free.at[pool]);

      if ((gint64) slot.value <= time)
        return (guint32) slot.priority;
      /* Segments overlap in time, so takers can step back. */
      sl_slots_release (self, pool, (guint32) slot.priority, (gint64) slot.value);
    }
  return SL_NONE;
}

void
sl_slots_release (SlSlots *self, guint32 pool, guint32 row, gint64 time)
{
  sl_vec_extend (&self->free, pool + 1);
  sl_heap_push (&self->releases, time, (guint64) pool << 32 | row);
}
