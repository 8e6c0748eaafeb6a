#include "model/sl-id-map.h"

#include <string.h>

void
sl_id_map_grow (SlIdMap *self)
{
  g_autofree SlIdSlot *old = self->slots;
  guint old_capacity = self->capacity;

  self->capacity = MAX (old_capacity * 2, 64);
  self->slots = g_new0 (SlIdSlot, self->capacity);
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
