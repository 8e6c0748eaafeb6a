#define XXH_INLINE_ALL

#include "model/sl-stack-table.h"

#include "base/sl-ref-count.h"

#include <xxhash.h>

SlStackTable *
sl_stack_table_new (void)
{
  SlStackTable *self = g_atomic_rc_box_new0 (SlStackTable);

  self->names = sl_string_pool_new ();
  *sl_vec_push (&self->ends) = 0;
  return self;
}

static void
table_clear (gpointer data)
{
  SlStackTable *self = data;

  sl_string_pool_free (self->names);
  sl_vec_clear (&self->frames);
  sl_vec_clear (&self->ends);
  sl_id_map_clear (&self->by_hash);
}

SL_DEFINE_REF_COUNTED (SlStackTable, sl_stack_table, table_clear)

/* A stack whose hash is taken by another has the next free one, which is left in @hash. */
static guint32
look_up (const SlStackTable *self, SlFrames frames, guint64 *hash)
{
  gsize size = frames.len * sizeof (guint32);

  for (*hash = XXH3_64bits (frames.at, size);; ++*hash)
    {
      guint32 stack = sl_id_map_get (&self->by_hash, *hash);

      if (stack == SL_NONE)
        return SL_NONE;

      SlFrames known = sl_stack_table_get (self, stack);

      if (known.len == frames.len && known.len > 0 && memcmp (known.at, frames.at, size) == 0)
        return stack;
    }
}

guint32
sl_stack_table_find (const SlStackTable *self, SlFrames frames)
{
  return frames.len > 0 ? look_up (self, frames, &(guint64){ 0 }) : SL_EMPTY_STACK;
}

guint32
sl_stack_table_add (SlStackTable *self, SlFrames frames)
{
  guint64 hash = 0;
  guint32 stack = frames.len > 0 ? look_up (self, frames, &hash) : SL_EMPTY_STACK;

  if (stack != SL_NONE || frames.len > SL_MAX_FRAMES - self->frames.len)
    return stack;

  sl_vec_reserve (&self->frames, (gsize) self->frames.len + frames.len);
  memcpy (self->frames.at + self->frames.len, frames.at, frames.len * sizeof (guint32));
  self->frames.len += frames.len;
  *sl_vec_push (&self->ends) = self->frames.len;
  return *sl_id_map_put (&self->by_hash, hash) = self->ends.len - 1;
}

void
sl_stack_table_seal (SlStackTable *self)
{
  sl_id_map_clear (&self->by_hash);
  sl_vec_trim (&self->frames);
  sl_vec_trim (&self->ends);
}

void
sl_stack_table_save (const SlStackTable *self, GString *out)
{
  sl_put_pool (out, self->names);
  sl_put_vec (out, &self->frames);
  sl_put_vec (out, &self->ends);
}

void
sl_stack_table_restore (SlStackTable *self, SlCursor *in)
{
  sl_vec_clear (&self->frames);
  sl_vec_clear (&self->ends);
  sl_cursor_pool (in, self->names);
  sl_cursor_vec (in, &self->frames);
  sl_cursor_vec (in, &self->ends);
}
