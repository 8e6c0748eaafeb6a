#include "base/sl-lru-cache.h"

typedef struct
{
  guint64 key;
  gpointer box;
  GDestroyNotify clear;
  gsize cost;
  GList link;
} Item;

struct _SlLruCache
{
  GMutex lock;
  gsize budget;
  gsize used;
  GHashTable *items;
  GQueue by_use; /* the latest first */
};

static void
item_free (gpointer data)
{
  Item *item = data;

  g_atomic_rc_box_release_full (item->box, item->clear);
  g_free (item);
}

SlLruCache *
sl_lru_cache_new (gsize budget)
{
  SlLruCache *self = g_new0 (SlLruCache, 1);

  g_mutex_init (&self->lock);
  self->budget = budget;
  self->items = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, item_free);
  return self;
}

void
sl_lru_cache_free (SlLruCache *self)
{
  g_hash_table_unref (self->items);
  g_mutex_clear (&self->lock);
  g_free (self);
}

gpointer
sl_lru_cache_get (SlLruCache *self, guint64 key)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Item *item = g_hash_table_lookup (self->items, &key);

  if (item == NULL)
    return NULL;
  g_queue_unlink (&self->by_use, &item->link);
  g_queue_push_head_link (&self->by_use, &item->link);
  return g_atomic_rc_box_acquire (item->box);
}

gboolean
sl_lru_cache_has (SlLruCache *self, guint64 key)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_hash_table_contains (self->items, &key);
}

static void
evict (SlLruCache *self)
{
  while (self->used > self->budget && self->by_use.length > 0)
    {
      Item *oldest = g_queue_pop_tail_link (&self->by_use)->data;
      self->used -= oldest->cost;
      g_hash_table_remove (self->items, &oldest->key);
    }
}

void
sl_lru_cache_set_budget (SlLruCache *self, gsize budget)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->budget = budget;
  evict (self);
}

void
sl_lru_cache_put (SlLruCache *self, guint64 key, gpointer box, GDestroyNotify clear, gsize cost)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Item *item = g_new (Item, 1);

  self->used += cost;
  evict (self);
  *item = (Item){ key, g_atomic_rc_box_acquire (box), clear, cost, { .data = item } };
  g_hash_table_insert (self->items, &item->key, item);
  g_queue_push_head_link (&self->by_use, &item->link);
}

gsize
sl_lru_cache_get_used (SlLruCache *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  return self->used;
}

gsize
sl_lru_cache_get_budget (SlLruCache *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->budget;
}
