/* A slice is the file's header, the definitions that are in force as its first unit begins, the sequence point before
 * that, its units, and an end. The point says where each thread's numbers stand, so that earlier events are not taken
 * for lost. */

#include "formats/nettrace/sl-nettrace-private.h"

typedef struct
{
  SlSlicing *slicing;
  const NtHeader *header;
  guint64 size;
} Writer;

static gboolean
copy (Writer *self, guint64 offset, guint64 size, GError **error)
{
  self->size += size;
  return sl_source_copy (self->slicing->source, offset, size, self->slicing->out, self->slicing->cancellable, error);
}

static gboolean
put (Writer *self, const void *bytes, gsize size, GError **error)
{
  self->size += size;
  return g_output_stream_write_all (self->slicing->out, bytes, size, NULL, self->slicing->cancellable, error);
}

/* Before version 6 a body lies at a multiple of 4 in the file, so its padding changes. */
static gboolean
copy_block (const NtBlock *block, gpointer data, GError **error)
{
  Writer *self = data;
  gboolean is_old = !self->header->is_version_6;

  return copy (self, block->offset - block->padding - block->frame_size, block->frame_size, error)
         && put (self, "\0\0\0", is_old ? -self->size % 4 : 0, error)
         && copy (self, block->offset, (guint64) block->size + (is_old ? 1 : 0), error);
}

/* The runtime writes an empty stack for events that have none. */
static gboolean
holds_addresses (const NtBlock *block)
{
  return block->kind == NT_BLOCK_STACKS && block->size > 8 + 4 * (guint64) block->rows.count;
}

static gboolean
copy_unit (Writer *self, const SlSegmentInfo *unit, GError **error)
{
  NtBlock block;

  for (NtWalk walk = { self->header, unit->offset, self->slicing->cancellable };
       walk.offset < unit->offset + unit->size;)
    {
      if (!nt_walk_again (&walk, &block, error) || !copy_block (&block, self, error))
        return FALSE;
      self->slicing->has_addresses |= holds_addresses (&block);
    }
  return TRUE;
}

/* Threads that were flushed may come back with any number, and no later sequence point need list them. */
static gboolean
put_thread_flush (Writer *self, GError **error)
{
  guint8 block[4 + 8 + 4 + 4] = { sizeof block - 4, [3] = NT_BLOCK_SEQUENCE, [12] = 1u << NT_THREADS };

  memcpy (block + 4, &(guint64){ GUINT64_TO_LE (self->header->sync_ticks) }, 8);
  return put (self, block, sizeof block, error);
}

static gboolean
copy_point (Writer *self, guint64 offset, GError **error)
{
  NtWalk walk = { self->header, offset, self->slicing->cancellable };
  NtBlock block;

  return nt_walk_again (&walk, &block, error) && copy_block (&block, self, error);
}

gboolean
nt_write_slice (SlSlicing *slicing, GError **error)
{
  NtTrace *trace = slicing->shared;
  Writer self = { slicing, &trace->header, 0 };
  NtPiece first = nt_piece_of (&slicing->units[0]);
  gboolean is_written = copy (&self, 0, trace->header.first_block, error);

  if (is_written && first.epochs[NT_THREADS] > trace->header.first_block)
    is_written = put_thread_flush (&self, error);
  for (NtSubject subject = 0; is_written && subject < NT_N_SUBJECTS; subject++)
    is_written = nt_catalogue_visit (trace->catalogue, subject, first.epochs[subject], slicing->units[0].offset,
                                     copy_block, &self, error);
  if (is_written && first.previous_point != 0)
    is_written = copy_point (&self, first.previous_point, error);
  for (guint i = 0; is_written && i < slicing->n_units; i++)
    is_written = copy_unit (&self, &slicing->units[i], error);
  return is_written && (trace->header.is_version_6 ? put (&self, "\0\0\0\0", 4, error) : put (&self, "\1", 1, error));
}
