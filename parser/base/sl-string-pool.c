#define XXH_INLINE_ALL

#include "base/sl-string-pool.h"

#include <xxhash.h>

#include "base/sl-id-map.h"

struct _SlStringPool
{
  GStringChunk *storage;
  GPtrArray *texts;
  SlIdMap by_hash;
};

SlStringPool *
sl_string_pool_new (void)
{
  SlStringPool *self = g_new (SlStringPool, 1);

  *self = (SlStringPool){ g_string_chunk_new (4096), g_ptr_array_new () };
  g_ptr_array_add (self->texts, (gpointer) "");
  return self;
}

void
sl_string_pool_free (SlStringPool *self)
{
  sl_id_map_clear (&self->by_hash);
  g_ptr_array_unref (self->texts);
  g_string_chunk_free (self->storage);
  g_free (self);
}

/* A text whose hash is taken by another has the next free one, which is left in @hash. */
static inline guint32
look_up (const SlStringPool *self, const char *text, guint64 *hash)
{
  for (*hash = XXH3_64bits (text, strlen (text));; ++*hash)
    {
      guint32 number = sl_id_map_get (&self->by_hash, *hash);

      if (number == SL_NONE)
        return 0;
      if (strcmp (self->texts->pdata[number], text) == 0)
        return number;
    }
}

guint32
sl_string_pool_find (const SlStringPool *self, const char *text)
{
  return look_up (self, text, &(guint64){ 0 });
}

guint32
sl_string_pool_add (SlStringPool *self, const char *text)
{
  guint64 hash;

  if (text[0] == '\0')
    return 0;

  guint32 number = look_up (self, text, &hash);

  if (number == 0)
    {
      number = *sl_id_map_put (&self->by_hash, hash) = self->texts->len;
      g_ptr_array_add (self->texts, g_string_chunk_insert (self->storage, text));
    }
  return number;
}

const char *
sl_string_pool_get (const SlStringPool *self, guint32 number)
{
  return g_ptr_array_index (self->texts, number);
}

guint32
sl_string_pool_count (const SlStringPool *self)
{
  return self->texts->len;
}

guint
sl_text_hash (gconstpointer text)
{
  return (guint) XXH3_64bits (text, strlen (text));
}
