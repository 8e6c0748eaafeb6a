/* A bounded cache that drops what was used longest ago. Any thread may use it.
 *
 * Values are atomic rc boxes, so one that is in use outlives its eviction. The newest is kept whatever it costs. */

#pragma once

#include <glib.h>

typedef struct _SlCache SlCache;

SlCache *sl_cache_new (gsize budget);
void sl_cache_free (SlCache *self);

/* Returns a reference, or NULL. */
gpointer sl_cache_get (SlCache *self, guint64 key);
/* This does not count as a use. */
gboolean sl_cache_has (SlCache *self, guint64 key);
/* Takes a reference of its own. @key must be absent. */
void sl_cache_put (SlCache *self, guint64 key, gpointer box, GDestroyNotify clear, gsize cost);
void sl_cache_set_budget (SlCache *self, gsize budget);
gsize sl_cache_get_budget (SlCache *self);
gsize sl_cache_get_used (SlCache *self);
