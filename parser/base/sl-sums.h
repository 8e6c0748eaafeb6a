/* Sums by key, for a bounded number of keys. */

#pragma once

#include "base/sl-string-pool.h"
#include "base/sl-vec.h"

typedef struct
{
  SlStringPool *keys;
  SL_VEC (gint64) sums; /* by key */
} SlSums;

static inline SlSums
sl_sums_new (void)
{
  return (SlSums){ sl_string_pool_new (), { 0 } };
}

static inline void
sl_sums_clear (SlSums *self)
{
  g_clear_pointer (&self->keys, sl_string_pool_free);
  sl_vec_clear (&self->sums);
}

/* The sum of a number in the keys. */
static inline gint64 *
sl_sums_at (SlSums *self, guint32 key)
{
  sl_vec_extend (&self->sums, key + 1);
  return &self->sums.at[key];
}

static inline gint64 *
sl_sums_of (SlSums *self, const char *key)
{
  return sl_sums_at (self, sl_string_pool_add (self->keys, key));
}

/* 0 for a key that it lacks. */
static inline gint64
sl_sums_get (const SlSums *self, const char *key)
{
  guint32 number = sl_string_pool_find (self->keys, key);

  return number < self->sums.len && (number != 0 || key[0] == '\0') ? self->sums.at[number] : 0;
}
