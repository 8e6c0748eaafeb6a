/* Goes through a segment's events in the order of the file, and finds what each refers to when it is asked. */

#pragma once

#include "formats/nettrace/sl-nettrace-labels.h"
#include "formats/nettrace/sl-nettrace-tables.h"

/* Only events that share one instant, or blocks that all overlap, can make a segment so large. */
#define NT_MAX_EVENTS 4000000

/* The definitions of one subject that have been used, numbered from 0 in that order. */
typedef struct
{
  NtEpoch *epoch;
  SlIdMap by_id;
  SL_VEC (NtDefinition) all;
} NtUsed;

typedef struct
{
  NtBuffer bytes;
  SL_VEC (guint32) rows; /* where each begins; fewer than the block claims if it is damaged */
} NtLoadedShelf;

typedef struct
{
  /* The present event. */
  NtRows rows;
  gint64 time;
  guint32 site; /* the number of its type */
  const NtType *type;

  const NtHeader *header;
  const NtTables *tables;
  NtPiece piece;
  SlDiagnostics diagnostics;
  GError *error; /* it ends the events */

  /*< private >*/
  const NtBlock *block;
  guint next_block;
  guint n_events;
  NtBuffer buffer;
  NtReadAhead ahead;
  NtUsed used[NT_N_SUBJECTS];
  SlIdMap by_shelf; /* by its offset, to an index of loaded ones */
  SL_VEC (NtLoadedShelf) loaded;
  gsize n_loaded_bytes;
  NtShelfHint label_hint, stack_hint;
} NtReader;

void nt_reader_init (NtReader *self, const SlDecoderInput *input);
void nt_reader_clear (NtReader *self);
gboolean nt_reader_check (NtReader *self, GError **error);

gboolean nt_reader_next (NtReader *self);

/* Where the present event lies in the file. */
static inline guint64
nt_reader_get_place (const NtReader *self)
{
  return self->block->offset + (guint64) (self->rows.row.payload - self->buffer.at);
}

guint32 nt_reader_look_up (NtReader *self, NtSubject subject, guint64 id, guint64 offset);

/* The number of what @id means at @offset. */
static inline guint32
nt_reader_find (NtReader *self, NtSubject subject, guint64 id, guint64 offset)
{
  const NtUsed *used = &self->used[subject];
  guint32 number = sl_id_map_get (&used->by_id, id);

  if (G_LIKELY (number != SL_NONE && offset >= used->all.at[number].from && offset <= used->all.at[number].to))
    return number;
  return nt_reader_look_up (self, subject, id, offset);
}

/* The same for a thread that the present event names. */
static inline guint32
nt_reader_find_thread (NtReader *self, guint64 index)
{
  return nt_reader_find (self, NT_THREADS, index, self->block->offset);
}

static inline const NtThread *
nt_reader_get_thread (const NtReader *self, guint32 number)
{
  return self->used[NT_THREADS].all.at[number].row;
}

/* Both are of the present event. The labels are borrowed until more labels or a stack are read. */
void nt_reader_read_labels (NtReader *self, NtLabels *labels);
guint32 nt_reader_get_stack (NtReader *self);

/* Appends SlFrame. @stack is from nt_reader_get_stack(), in any segment of the unit. */
void nt_reader_read_stack (NtReader *self, guint32 stack, guint32 process, GArray *frames);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NtReader, nt_reader_clear)
