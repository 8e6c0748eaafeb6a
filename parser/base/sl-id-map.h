/* A map from 64-bit IDs to indexes, for loops that run once for each event: open addressing, an inlined lookup,
 * and memory that is kept from one use to the next. A zeroed map is empty. */

#pragma once

#include <glib.h>

/* No index: no parent, no owner, no row. */
#define SL_NONE G_MAXUINT32

typedef struct
{
  guint64 id;
  guint32 index;
  guint32 used;
} SlIdSlot;

typedef struct
{
  SlIdSlot *slots;
  guint capacity; /* a power of two, at least twice len */
  guint len;
} SlIdMap;

/* Makes room for @len IDs in all. */
void sl_id_map_reserve (SlIdMap *self, guint len);
void sl_id_map_empty (SlIdMap *self);
void sl_id_map_clear (SlIdMap *self);

/* Returns the index that @id had, or SL_NONE. */
guint32 sl_id_map_remove (SlIdMap *self, guint64 id);

static inline guint
sl_id_map_home (const SlIdMap *self, guint64 id)
{
  /* IDs mostly count upwards, so four neighbours share a line of the processor's cache. */
  guint64 line = ((id >> 2 ^ id >> 34) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)) >> 32;

  return (guint) (line + id % 4) & (self->capacity - 1);
}

G_ALWAYS_INLINE static inline SlIdSlot *
sl_id_map_probe (const SlIdMap *self, guint64 id)
{
  guint mask = self->capacity - 1, at = sl_id_map_home (self, id);

  while (self->slots[at].used && self->slots[at].id != id)
    at = (at + 1) & mask;
  return &self->slots[at];
}

static inline guint32
sl_id_map_get (const SlIdMap *self, guint64 id)
{
  const SlIdSlot *slot = self->len > 0 ? sl_id_map_probe (self, id) : NULL;
  return slot != NULL && slot->used ? slot->index : SL_NONE;
}

/* Returns where the index of @id is kept, until the map next changes. It is SL_NONE if @id is new. */
G_ALWAYS_INLINE static inline guint32 *
sl_id_map_put (SlIdMap *self, guint64 id)
{
  if (G_UNLIKELY (self->len * 2 >= self->capacity))
    sl_id_map_reserve (self, self->len + 1);

  SlIdSlot *slot = sl_id_map_probe (self, id);
  if (!slot->used)
    {
      *slot = (SlIdSlot){ id, SL_NONE, TRUE };
      self->len++;
    }
  return &slot->index;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlIdMap, sl_id_map_clear)
