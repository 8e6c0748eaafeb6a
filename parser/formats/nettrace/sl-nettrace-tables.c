#include "formats/nettrace/sl-nettrace-tables.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"

/* Writers count upwards between sequence points. One that starts again this often has left its old rows behind. */
#define MOST_RUNS 64

static void
shelve (NtShelves *self, const NtBlock *block, NtTables *tables)
{
  NtShelf last = self->len > 0 ? *sl_vec_last (self) : (NtShelf){ .first_handle = 1 };
  NtShelf shelf = { *block, last.first_handle + last.block.rows.count, self->len };

  if (block->rows.first_id >= (guint64) last.block.rows.first_id + last.block.rows.count)
    shelf.run = last.run;
  if (block->rows.count > G_MAXUINT32 - shelf.first_handle)
    tables->n_faulty++;
  else if (block->rows.count > 0)
    *sl_vec_push (self) = shelf;
}

static void
add_block (NtTables *self, const NtBlock *block)
{
  if (block->kind == NT_BLOCK_SEQUENCE && self->events.len == 0)
    self->stacks.len = self->labels.len = 0;

  if (block->kind == NT_BLOCK_EVENTS)
    *sl_vec_push (&self->events) = *block;
  else if (block->kind == NT_BLOCK_SEQUENCE || block->kind == NT_BLOCK_REMOVAL)
    *sl_vec_push (&self->marks) = *block;
  else if (block->kind == NT_BLOCK_STACKS || block->kind == NT_BLOCK_LABELS)
    shelve (block->kind == NT_BLOCK_STACKS ? &self->stacks : &self->labels, block, self);
  self->n_unknown += block->kind == NT_BLOCK_UNKNOWN || block->kind == NT_BLOCK_TRACE;
  self->n_faulty += block->kind == NT_BLOCK_FAULTY;
}

static gboolean
list_blocks (NtTables *self, const SlDecoderInput *input, GError **error)
{
  NtWalk walk = { &((NtTrace *) input->shared)->header, input->info->offset };
  NtBlock block;

  while (walk.offset < input->info->offset + input->info->size
         && self->marks.len + self->stacks.len + self->labels.len <= NT_MAX_BLOCKS)
    {
      if (!nt_walk_again (&walk, &block, error))
        return FALSE;
      add_block (self, &block);
    }
  if (walk.offset < input->info->offset + input->info->size)
    g_set_error (error, SL_ERROR, SL_ERROR_LIMIT,
                 _ ("More than %s blocks in a row hold no events, which is the limit."),
                 sl_humanize_count (NT_MAX_BLOCKS).text);
  else if (self->events.len == 0)
    sl_source_set_changed_error (error);
  else
    return TRUE;
  return FALSE;
}

gpointer
nt_tables_load (const SlDecoderInput *input, gsize *cost, GError **error)
{
  NtTables *self = g_atomic_rc_box_new0 (NtTables);

  if (!list_blocks (self, input, error))
    {
      g_atomic_rc_box_release_full (self, (GDestroyNotify) nt_tables_clear);
      return NULL;
    }
  *cost = sizeof *self + sl_vec_bytes (&self->events) + sl_vec_bytes (&self->marks) + sl_vec_bytes (&self->stacks)
          + sl_vec_bytes (&self->labels);
  return self;
}

void
nt_tables_clear (NtTables *self)
{
  sl_vec_clear (&self->events);
  sl_vec_clear (&self->marks);
  sl_vec_clear (&self->stacks);
  sl_vec_clear (&self->labels);
}

typedef enum
{
  BY_OFFSET,
  BY_ID,
  BY_HANDLE
} Order;

/* Returns the first index from @low up to @high whose shelf begins after @key. */
static inline guint
find_after (const NtShelves *self, guint low, guint high, Order order, guint64 key)
{
  while (low < high)
    {
      const NtShelf *shelf = &self->at[(low + high) / 2];

      if ((order == BY_OFFSET ? shelf->block.offset
           : order == BY_ID   ? shelf->block.rows.first_id
                              : shelf->first_handle)
          > key)
        high = (low + high) / 2;
      else
        low = (low + high) / 2 + 1;
    }
  return low;
}

const NtShelf *
nt_shelves_search (const NtShelves *self, guint32 id, guint64 offset, NtShelfHint *hint)
{
  guint end = find_after (self, 0, self->len, BY_OFFSET, offset);

  for (int i = 0; end > 0 && i < MOST_RUNS; i++, end = self->at[end - 1].run)
    {
      guint after = find_after (self, self->at[end - 1].run, end, BY_ID, id);

      if (after > self->at[end - 1].run
          && id - self->at[after - 1].block.rows.first_id < self->at[after - 1].block.rows.count)
        {
          /* A later run may hide other IDs of an earlier one. */
          if (i == 0)
            *hint = (NtShelfHint){ offset, &self->at[after - 1] };
          return &self->at[after - 1];
        }
    }
  return NULL;
}

const NtShelf *
nt_shelves_find_handle (const NtShelves *self, guint32 handle)
{
  guint after = find_after (self, 0, self->len, BY_HANDLE, handle);

  return after > 0 && handle - self->at[after - 1].first_handle < self->at[after - 1].block.rows.count
             ? &self->at[after - 1]
             : NULL;
}
