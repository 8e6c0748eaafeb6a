/* A thread numbers the events that it captures, and sequence points and removals say how far it has come. A segment
 * passes these numbers on in runs, for the link to find the gaps. */

#include <glib/gi18n-lib.h>

#include "formats/nettrace/sl-nettrace-decoder.h"

static const SlDiagnosticType diagnostic_damaged_mark = {
  N_ ("A list of sequence numbers is damaged, so more events may be lost than were counted."), TRUE
};

/* An index that is removed and given again is another writer. */
static guint64
identify (const NtDecoder *self, guint64 index, guint32 thread)
{
  return nt_hash (NT_KEY_WRITER, index, self->reader.used[NT_THREADS].all.at[thread].lifetime, 0);
}

static void
end_run (NtDecoder *self, NtThreadState *state)
{
  if (state->is_numbering)
    sl_builder_number (self->builder, &state->numbering);
  state->is_numbering = FALSE;
}

void
nt_decoder_number_event (NtDecoder *self)
{
  NtReader *reader = &self->reader;
  const NtRow *row = &reader->rows.row;
  guint32 thread = nt_reader_find_thread (reader, row->writer);
  NtThreadState *state = nt_decoder_get_thread (self, thread);

  if (G_UNLIKELY (!state->is_numbering || row->number != state->numbering.last + 1))
    {
      /* A thread that is defined again goes on with its numbers. */
      guint32 *last = sl_id_map_put (&self->writers, row->writer);

      end_run (self, *last != SL_NONE ? &self->threads.at[*last] : state);
      *last = thread;
      end_run (self, state);
      state->numbering =
          (SlNumbering){ identify (self, row->writer, thread), { reader->time, 0 }, row->number, 0, SL_NUMBERS_SEEN };
      state->is_numbering = TRUE;
    }
  state->numbering.last = row->number;
  state->numbering.time.to = reader->time;
}

/* A removal has no time, so @time stands for it. */
static void
read_mark (NtDecoder *self, const NtBlock *block, gint64 time)
{
  NtReader *reader = &self->reader;
  gboolean is_point = block->kind == NT_BLOCK_SEQUENCE, is_old = !reader->header->is_version_6;
  SlCursor in;

  if (reader->error != NULL || !nt_block_load (reader->header, block, &reader->buffer, &in, &reader->error))
    return;
  sl_cursor_take (&in, !is_point ? 0 : is_old ? 8 : 12);
  time = is_point ? block->point.time : time;
  for (guint64 left = is_point ? sl_cursor_fixed (&in, 4) : G_MAXUINT64;
       !in.failed && (is_point ? left-- > 0 : sl_cursor_left (&in) > 0);)
    {
      guint64 index = is_old ? sl_cursor_fixed (&in, 8) : sl_cursor_varint (&in);
      guint32 number = (guint32) (is_old ? sl_cursor_fixed (&in, 4) : sl_cursor_varint (&in));
      guint32 thread = nt_reader_find (reader, NT_THREADS, index, block->offset);

      if (!in.failed)
        sl_builder_number (self->builder, &(SlNumbering){ identify (self, index, thread),
                                                          { time, time },
                                                          number,
                                                          number,
                                                          is_point ? SL_NUMBERS_REACHED : SL_NUMBERS_ENDED });
    }
  if (in.failed)
    sl_builder_diagnose (self->builder, &diagnostic_damaged_mark, 1, time);
  if (is_point && (block->point.flushes & 1u << NT_THREADS))
    sl_builder_number (self->builder, &(SlNumbering){ .type = SL_NUMBERS_FORGET });
}

/* A unit's first segment takes the marks before its events, and its last all others. */
static void
read_marks (NtDecoder *self, gboolean are_leading)
{
  const NtTables *tables = self->reader.tables;
  const NtBlock *events = tables->events.at;

  SL_VEC_FOREACH (mark, &tables->marks)
    {
      while (events < sl_vec_last (&tables->events) && events[1].offset < mark->offset)
        events++;
      if ((mark->offset < tables->events.at[0].offset) == are_leading)
        read_mark (self, mark, are_leading ? events->time.from : events->time.to);
    }
}

void
nt_decoder_begin_numbers (NtDecoder *self)
{
  sl_id_map_empty (&self->writers);
  if (self->reader.piece.time.from == SL_RANGE_ALL.from)
    read_marks (self, TRUE);
}

void
nt_decoder_finish_numbers (NtDecoder *self)
{
  SL_VEC_FOREACH (state, &self->threads)
    end_run (self, state);
  if (self->reader.piece.time.to == SL_RANGE_ALL.to)
    read_marks (self, FALSE);
}
