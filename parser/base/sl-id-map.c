#include "base/sl-id-map.h"

#include "base/sl-vec.h"

#include <string.h>

void
sl_id_map_reserve (SlIdMap *self, guint len)
{
  if ((gsize) len * 2 <= self->capacity)
    return;

  g_autofree SlIdSlot *old = self->slots;
  guint old_capacity = self->capacity;

  self->capacity = MAX (1u << g_bit_storage (len * 2 - 1), 64);
  self->slots = sl_new_zeroed (self->capacity, sizeof (SlIdSlot));
  for (guint i = 0; i < old_capacity; i++)
    if (old[i].used)
      *sl_id_map_probe (self, old[i].id) = old[i];
}

void
sl_id_map_empty (SlIdMap *self)
{
  if (self->len > 0)
    memset (self->slots, 0, self->capacity * sizeof *self->slots);
  self->len = 0;
}

void
sl_id_map_clear (SlIdMap *self)
{
  g_free (self->slots);
  *self = (SlIdMap){ 0 };
}

guint32
sl_id_map_remove (SlIdMap *self, guint64 id)
{
  SlIdSlot *slot = self->len > 0 ? sl_id_map_probe (self, id) : NULL;

  if (slot == NULL || !slot->used)
    return SL_NONE;

  /* Those that were pushed past the hole move back into it. */
  guint32 index = slot->index;
  guint mask = self->capacity - 1, hole = (guint) (slot - self->slots);
  for (guint at = (hole + 1) & mask; self->slots[at].used; at = (at + 1) & mask)
    if (((at - sl_id_map_home (self, self->slots[at].id)) & mask) >= ((at - hole) & mask))
      {
        self->slots[hole] = self->slots[at];
        hole = at;
      }
  self->slots[hole].used = FALSE;
  self->len--;
  return index;
}
