#include "formats/nettrace/sl-nettrace-reader.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"

#define MOST_LOADED_BYTES ((gsize) 32 * 1024 * 1024)

static const SlDiagnosticType diagnostic_damaged_events = {
  N_ ("A block of events is damaged, and the rest of it was left out."), TRUE
};
static const SlDiagnosticType diagnostic_no_labels = {
  N_ ("An event's labels are missing, more than 256, or of an unknown kind. It was "
      "read without those, so a span may lack its end or its workload."),
  TRUE
};
static const SlDiagnosticType diagnostic_no_stack = { N_ ("An event refers to a stack that the trace does not hold."),
                                                      TRUE };

void
nt_reader_init (NtReader *self, const SlDecoderInput *input)
{
  NtTrace *trace = input->shared;

  *self = (NtReader){ .header = &trace->header, .tables = input->tables, .piece = nt_piece_of (input->info) };
  for (NtSubject subject = 0; subject < NT_N_SUBJECTS && self->error == NULL; subject++)
    self->used[subject].epoch = nt_catalogue_get_epoch (trace->catalogue, subject, self->piece.epochs[subject],
                                                        input->info->offset + input->info->size, &self->error);
}

static void
unload_shelves (NtReader *self)
{
  SL_VEC_FOREACH (shelf, &self->loaded)
    {
      sl_vec_clear (&shelf->bytes);
      sl_vec_clear (&shelf->rows);
    }
  sl_vec_clear (&self->loaded);
  sl_id_map_clear (&self->by_shelf);
  self->n_loaded_bytes = 0;
}

void
nt_reader_clear (NtReader *self)
{
  for (NtUsed *used = self->used; used < self->used + NT_N_SUBJECTS; used++)
    {
      SL_VEC_FOREACH (definition, &used->all)
        g_atomic_rc_box_release (definition->row);
      sl_vec_clear (&used->all);
      sl_id_map_clear (&used->by_id);
      g_clear_pointer (&used->epoch, nt_epoch_unref);
    }
  unload_shelves (self);
  sl_vec_clear (&self->buffer);
  sl_vec_clear (&self->ahead.bytes);
  sl_vec_clear (&self->diagnostics);
  g_clear_error (&self->error);
}

gboolean
nt_reader_check (NtReader *self, GError **error)
{
  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->error == NULL;
}

/* After an error, a stand-in keeps the present event readable. */
guint32
nt_reader_look_up (NtReader *self, NtSubject subject, guint64 id, guint64 offset)
{
  NtUsed *used = &self->used[subject];
  NtDefinition definition = { .to = G_MAXUINT64 };

  if (self->error != NULL || !nt_epoch_find (used->epoch, id, offset, &self->ahead, &definition, &self->error))
    definition.row =
        subject == NT_METADATA ? (gpointer) nt_type_new_undefined () : (gpointer) nt_thread_new_bare (self->header, id);
  *sl_vec_push (&used->all) = definition;
  return *sl_id_map_put (&used->by_id, id) = used->all.len - 1;
}

/* Events */

static gboolean
next_block (NtReader *self)
{
  SlCursor body;

  /* Of the segments that read a block, the first reports it. */
  if (self->rows.cursor.failed && self->block->time.from >= self->piece.time.from)
    sl_diagnostics_add (&self->diagnostics, &diagnostic_damaged_events, 1, self->block->time.from);
  self->rows = (NtRows){ 0 };

  while (self->next_block < self->tables->events.len)
    {
      self->block = &self->tables->events.at[self->next_block++];
      if (!sl_range_meets (self->block->time, self->piece.time))
        continue;
      if (!nt_block_load (self->header, self->block, &self->buffer, &body, &self->error))
        return FALSE;
      self->rows = nt_rows_open (self->header, body);
      return TRUE;
    }
  return FALSE;
}

gboolean
nt_reader_next (NtReader *self)
{
  while (self->error == NULL)
    {
      if (!nt_rows_next (&self->rows))
        {
          if (!next_block (self))
            return FALSE;
          continue;
        }
      self->time = nt_header_get_time (self->header, self->rows.row.ticks);

      /* Whatever a block claims of its times, each event falls to one of the segments that read it. */
      gint64 claimed = CLAMP (self->time, self->block->time.from, self->block->time.to);

      if (claimed < self->piece.time.from || claimed > self->piece.time.to)
        continue;
      self->site = nt_reader_find (self, NT_METADATA, self->rows.row.metadata, self->block->offset);
      self->type = self->used[NT_METADATA].all.at[self->site].row;
      if (++self->n_events > NT_MAX_EVENTS && self->error == NULL)
        g_set_error (&self->error, SL_ERROR, SL_ERROR_LIMIT,
                     _ ("More than %s events cannot be parted by the times of their blocks, which is the limit. Have "
                        "the writer add sequence points."),
                     sl_humanize_count (NT_MAX_EVENTS).text);
      return self->error == NULL;
    }
  return FALSE;
}

/* Stacks and labels */

static SlCursor
take_stack (SlCursor *in)
{
  return sl_cursor_part (in, sl_cursor_fixed (in, 4));
}

static guint32
load_shelf (NtReader *self, const NtBlock *block)
{
  NtLoadedShelf shelf = { 0 };
  NtLabels labels;
  SlCursor in = sl_cursor (NULL, 0);

  if (self->n_loaded_bytes > MOST_LOADED_BYTES)
    unload_shelves (self);
  in.failed = self->error != NULL || !nt_block_load (self->header, block, &shelf.bytes, &in, &self->error);
  for (sl_cursor_take (&in, 8); !in.failed && shelf.rows.len < block->rows.count;)
    {
      *sl_vec_push (&shelf.rows) = (guint32) (in.at - shelf.bytes.at);
      if (block->kind == NT_BLOCK_STACKS)
        take_stack (&in);
      else
        nt_labels_parse (&labels, &in);
    }
  self->n_loaded_bytes += sizeof shelf + sl_vec_bytes (&shelf.bytes) + sl_vec_bytes (&shelf.rows);
  *sl_vec_push (&self->loaded) = shelf;
  return *sl_id_map_put (&self->by_shelf, block->offset) = self->loaded.len - 1;
}

/* The cursor has failed if there is no such row. */
static SlCursor
find_row (NtReader *self, const NtBlock *block, guint32 index)
{
  guint32 number = sl_id_map_get (&self->by_shelf, block->offset);

  number = number != SL_NONE ? number : load_shelf (self, block);

  const NtLoadedShelf *shelf = &self->loaded.at[number];

  return index < shelf->rows.len
             ? sl_cursor (shelf->bytes.at + shelf->rows.at[index], block->size - shelf->rows.at[index])
             : sl_cursor_failed ();
}

void
nt_reader_read_labels (NtReader *self, NtLabels *labels)
{
  guint32 id = self->rows.row.labels;

  if (id == 0)
    {
      nt_labels_init_for_row (labels, &self->rows.row);
      return;
    }

  const NtShelf *shelf = nt_shelves_find (&self->tables->labels, id, self->block->offset, &self->label_hint);
  SlCursor in = shelf != NULL ? find_row (self, &shelf->block, id - shelf->block.rows.first_id) : sl_cursor_failed ();

  nt_labels_parse (labels, &in);
  if (in.failed)
    sl_diagnostics_add (&self->diagnostics, &diagnostic_no_labels, 1, self->time);
}

guint32
nt_reader_get_stack (NtReader *self)
{
  guint32 id = self->rows.row.stack;
  const NtShelf *shelf =
      id != 0 ? nt_shelves_find (&self->tables->stacks, id, self->block->offset, &self->stack_hint) : NULL;

  if (id != 0 && shelf == NULL)
    sl_diagnostics_add (&self->diagnostics, &diagnostic_no_stack, 1, self->time);
  return shelf != NULL ? shelf->first_handle + (id - shelf->block.rows.first_id) : 0;
}

void
nt_reader_read_stack (NtReader *self, guint32 stack, guint32 process, GArray *frames)
{
  const NtShelf *shelf = nt_shelves_find_handle (&self->tables->stacks, stack);
  SlCursor in = shelf != NULL ? find_row (self, &shelf->block, stack - shelf->first_handle) : sl_cursor_failed ();
  SlCursor addresses = take_stack (&in);

  if (addresses.failed)
    sl_stack_add_function (frames, "(damaged stack)");
  while (sl_cursor_left (&addresses) >= self->header->pointer_size)
    g_array_append_vals (
        frames, &(SlFrame){ .address = sl_cursor_fixed (&addresses, self->header->pointer_size), .process = process },
        1);
}
