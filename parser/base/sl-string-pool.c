#include "base/sl-string-pool.h"

struct _SlStringPool
{
  GStringChunk *storage;
  GPtrArray *texts;
  GHashTable *numbers;
};

SlStringPool *
sl_string_pool_new (void)
{
  SlStringPool *self = g_new (SlStringPool, 1);

  self->storage = g_string_chunk_new (4096);
  self->texts = g_ptr_array_new ();
  self->numbers = g_hash_table_new (g_str_hash, g_str_equal);
  g_ptr_array_add (self->texts, (gpointer) "");
  return self;
}

void
sl_string_pool_free (SlStringPool *self)
{
  g_hash_table_unref (self->numbers);
  g_ptr_array_unref (self->texts);
  g_string_chunk_free (self->storage);
  g_free (self);
}

guint32
sl_string_pool_find (const SlStringPool *self, const char *text)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->numbers, text));
}

guint32
sl_string_pool_add (SlStringPool *self, const char *text)
{
  if (text[0] == '\0')
    return 0;

  guint32 number = sl_string_pool_find (self, text);
  if (number == 0)
    {
      char *copy = g_string_chunk_insert (self->storage, text);
      number = self->texts->len;
      g_ptr_array_add (self->texts, copy);
      g_hash_table_insert (self->numbers, copy, GUINT_TO_POINTER (number));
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
