/* Finds the latest of the items that have a key, while items come and go in any order. Items are numbered from 0 by
 * their owner, who uses the numbers again. A zeroed set is empty. */

#pragma once

#include "base/sl-id-map.h"
#include "base/sl-vec.h"

typedef struct
{
  guint64 key;
  guint32 older, newer;
} SlLatestLink;

typedef struct
{
  SlIdMap latest;
  SL_VEC (SlLatestLink) links; /* by item */
} SlLatestIndex;

static inline void
sl_latest_index_clear (SlLatestIndex *self)
{
  sl_id_map_clear (&self->latest);
  sl_vec_clear (&self->links);
}

/* Returns SL_NONE if there is none, as there never is for the key 0. */
static inline guint32
sl_latest_index_find (const SlLatestIndex *self, guint64 key)
{
  return key != 0 ? sl_id_map_get (&self->latest, key) : SL_NONE;
}

static inline void
sl_latest_index_add (SlLatestIndex *self, guint32 item, guint64 key)
{
  if (key == 0)
    return;

  guint32 *latest = sl_id_map_put (&self->latest, key);

  sl_vec_extend (&self->links, item + 1);
  g_assert (self->links.at != NULL);
  self->links.at[item] = (SlLatestLink){ key, *latest, SL_NONE };
  if (*latest != SL_NONE)
    self->links.at[*latest].newer = item;
  *latest = item;
}

/* It need not have been added. */
static inline void
sl_latest_index_remove (SlLatestIndex *self, guint32 item)
{
  if (item >= self->links.len || self->links.at[item].key == 0)
    return;

  SlLatestLink link = self->links.at[item];

  self->links.at[item].key = 0;
  if (link.older != SL_NONE)
    self->links.at[link.older].newer = link.newer;
  if (link.newer != SL_NONE)
    self->links.at[link.newer].older = link.older;
  else if (link.older != SL_NONE)
    *sl_id_map_put (&self->latest, link.key) = link.older;
  else
    sl_id_map_remove (&self->latest, link.key);
}
