#define XXH_INLINE_ALL

#include "ingest/sl-label-file.h"

#include <xxhash.h>

#include "text/sl-append.h"

#define BLOCK_SIZE ((gsize) 1 << SL_LABEL_BLOCK_BITS)
/* A longer text is cut, and so is a set after so many times that. */
#define MOST_TEXT ((gsize) 1024 * 1024)
#define MOST_SET (16 * MOST_TEXT)

void
sl_label_file_init (SlLabelFile *self, const char *folder)
{
  *self = (SlLabelFile){ sl_block_file_new (folder), .set = g_string_new (NULL), .block = g_string_new (NULL) };
}

void
sl_label_file_clear (SlLabelFile *self)
{
  g_clear_pointer (&self->file, sl_block_file_unref);
  sl_vec_clear (&self->blocks);
  sl_id_map_clear (&self->recent);
  g_clear_error (&self->error);
  if (self->set == NULL)
    return;
  g_string_free (self->set, TRUE);
  g_string_free (self->block, TRUE);
}

void
sl_label_file_put (SlLabelFile *self, const void *text, gsize size)
{
  size = self->set->len < MOST_SET ? MIN (size, MOST_TEXT) : 0;

  guint8 bits = 0;

  /* A NUL sets the high bit here too. */
  for (gsize i = 0; i < size; i++)
    bits |= ((const guint8 *) text)[i] | (guint8) (((const guint8 *) text)[i] - 1);

  g_autofree char *repaired = bits < 0x80 ? NULL : g_utf8_make_valid (text, (gssize) size);

  sl_append_bytes (self->set,
                   repaired != NULL ? repaired
                   : size > 0       ? text
                                    : "",
                   repaired != NULL ? strlen (repaired) : size);
  g_string_append_c (self->set, '\0');
}

void
sl_label_file_put_pair (SlLabelFile *self, const char *key, const char *value)
{
  sl_label_file_put (self, key, strlen (key));
  sl_label_file_put (self, value, strlen (value));
}

static void
write_block (SlLabelFile *self)
{
  SlBlock *block = sl_vec_push (&self->blocks);

  *block = (SlBlock){ 0 };
  if (self->error == NULL)
    sl_block_file_append_plain (self->file, self->block->str, self->block->len, block, &self->error);
  g_string_truncate (self->block, 0);
  sl_id_map_empty (&self->recent);
}

/* A set begins within a block's size, and may run past that. */
SlFilePlace
sl_label_file_end_set (SlLabelFile *self)
{
  gsize size = self->set->len;

  if (size >= SL_MAX_RECORD)
    g_string_truncate (self->set, 0);
  if (self->set->len == 0)
    return 0;
  if (self->block->len >= BLOCK_SIZE)
    write_block (self);

  guint32 *offset = sl_id_map_put (&self->recent, XXH3_64bits (self->set->str, size));

  if (*offset == SL_NONE)
    {
      *offset = (guint32) self->block->len;
      sl_append_bytes (self->block, self->set->str, size);
    }
  g_string_truncate (self->set, 0);
  return ((guint64) self->blocks.len << SL_LABEL_BLOCK_BITS | *offset) << SL_FILE_PLACE_SIZE_BITS | size;
}

gboolean
sl_label_file_finish (SlLabelFile *self, GError **error)
{
  if (self->block->len > 0)
    write_block (self);
  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->error == NULL;
}
