/* A bounded cache that drops what was used longest ago. Any thread may use it.
 *
 * Values are atomic rc boxes, so one that is in use outlives its eviction. The newest is kept whatever it costs. */

#pragma once

#include <glib.h>

typedef struct _SlLruCache SlLruCache;

SlLruCache *sl_lru_cache_new (gsize budget);
void sl_lru_cache_free (SlLruCache *self);

/* Returns a reference, or NULL. */
gpointer sl_lru_cache_get (SlLruCache *self, guint64 key);
/* This does not count as a use. */
gboolean sl_lru_cache_has (SlLruCache *self, guint64 key);
/* Takes a reference of its own. @key must be absent. */
void sl_lru_cache_put (SlLruCache *self, guint64 key, gpointer box, GDestroyNotify clear, gsize cost);
void sl_lru_cache_set_budget (SlLruCache *self, gsize budget);
gsize sl_lru_cache_get_budget (SlLruCache *self);
gsize sl_lru_cache_get_used (SlLruCache *self);
