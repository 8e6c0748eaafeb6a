#include "formats/nettrace/sl-nettrace-catalogue.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"

/* Blocks that lie closer than this share a stretch, so that there cannot be many stretches for a file's size. */
#define LEAST_GAP 4096
#define READ_AHEAD 8192

/* The latest epoch of each subject is kept whatever its size. */
#define MOST_EPOCHS 8
#define MOST_KEPT_ROWS 100000
/* A program has a few hundred types of event. Where an epoch has more rows, few are used twice. */
#define MOST_PARSED_BYTES ((gsize) 2 * 1024 * 1024)

#define REMOVED G_MAXUINT32
#define HAS_HISTORY ((guint32) 1 << 31)

typedef struct
{
  guint64 start;
  guint64 end;
} Stretch;

typedef struct
{
  guint64 offset;
  guint32 size; /* or REMOVED */
  guint32 lifetime;
} Row;

typedef SL_VEC (guint32) History;

struct _NtEpoch
{
  const NtHeader *header;
  NtSubject subject;
  guint64 start;
  guint n_rows; /* atomic */

  GMutex lock;
  guint64 end; /* of what is indexed */
  SL_VEC (Row) rows;
  SlIdMap by_id; /* to its only row or, with HAS_HISTORY, to the list of its rows */
  SL_VEC (History) histories;
  GHashTable *parsed; /* by the row's index */
  gsize n_parsed_bytes;
};

struct _NtCatalogue
{
  const NtHeader *header;
  GMutex lock;
  SL_VEC (Stretch) stretches[NT_N_SUBJECTS];
  guint64 last_point;           /* the end of the last sequence point, which no stretch crosses */
  GQueue epochs[NT_N_SUBJECTS]; /* the latest used first */
};

NtCatalogue *
nt_catalogue_new (const NtHeader *header)
{
  NtCatalogue *self = g_new0 (NtCatalogue, 1);

  self->header = header;
  g_mutex_init (&self->lock);
  return self;
}

void
nt_catalogue_free (NtCatalogue *self)
{
  for (NtSubject subject = 0; subject < NT_N_SUBJECTS; subject++)
    {
      sl_vec_clear (&self->stretches[subject]);
      g_queue_clear_full (&self->epochs[subject], (GDestroyNotify) nt_epoch_unref);
    }
  g_mutex_clear (&self->lock);
  g_free (self);
}

/* Blocks */

static NtSubject
subject_of (const NtBlock *block)
{
  return block->kind == NT_BLOCK_METADATA                                     ? NT_METADATA
         : block->kind == NT_BLOCK_THREADS || block->kind == NT_BLOCK_REMOVAL ? NT_THREADS
                                                                              : NT_N_SUBJECTS;
}

void
nt_catalogue_add (NtCatalogue *self, const NtBlock *block, guint64 start, guint64 end)
{
  NtSubject subject = subject_of (block);

  if (block->kind == NT_BLOCK_SEQUENCE)
    self->last_point = end;
  if (subject == NT_N_SUBJECTS)
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Stretch *stretches = self->stretches[subject].at;
  guint n = self->stretches[subject].len;

  if (n > 0 && stretches[n - 1].start >= self->last_point && start - stretches[n - 1].end < LEAST_GAP)
    stretches[n - 1].end = end;
  else
    *sl_vec_push (&self->stretches[subject]) = (Stretch){ start, end };
}

/* Returns the first that ends after @offset, or else one that lies beyond any file. */
static Stretch
find_stretch (NtCatalogue *self, NtSubject subject, guint64 offset)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const Stretch *stretches = self->stretches[subject].at;
  guint low = 0;

  for (guint high = self->stretches[subject].len; low < high;)
    if (stretches[(low + high) / 2].end > offset)
      high = (low + high) / 2;
    else
      low = (low + high) / 2 + 1;
  return low < self->stretches[subject].len ? stretches[low] : (Stretch){ G_MAXUINT64, G_MAXUINT64 };
}

gboolean
nt_catalogue_visit (NtCatalogue *self, NtSubject subject, guint64 from, guint64 to, NtBlockFunc visit, gpointer data,
                    GError **error)
{
  NtWalk walk = { self->header, from };
  NtBlock block;

  for (Stretch stretch; walk.offset < to && (stretch = find_stretch (self, subject, walk.offset)).start < to;)
    for (walk.offset = MAX (walk.offset, stretch.start); walk.offset < MIN (stretch.end, to);)
      if (!nt_walk_again (&walk, &block, error) || (subject_of (&block) == subject && !visit (&block, data, error)))
        return FALSE;
  return TRUE;
}

/* Indexing */

static void
add_row (NtEpoch *self, guint64 id, guint64 offset, guint32 size)
{
  guint32 *entry = sl_id_map_put (&self->by_id, id), lifetime = 0;

  if (*entry == SL_NONE)
    *entry = self->rows.len;
  else
    {
      if (!(*entry & HAS_HISTORY))
        {
          sl_vec_extend (&self->histories, self->histories.len + 1);
          *sl_vec_push (sl_vec_last (&self->histories)) = *entry;
          *entry = HAS_HISTORY | (self->histories.len - 1);
        }

      History *history = &self->histories.at[*entry & ~HAS_HISTORY];

      lifetime = self->rows.at[*sl_vec_last (history)].lifetime;
      *sl_vec_push (history) = self->rows.len;
    }
  *sl_vec_push (&self->rows) = (Row){ offset, size, lifetime + (size == REMOVED) };
}

/* Sets @row to the bytes of the next one, or fails @rows. */
static guint64
next_row (const NtBlock *block, NtRows *rows, SlCursor *row)
{
  SlCursor *in = &rows->cursor, head;

  if (block->kind == NT_BLOCK_REMOVAL)
    {
      *row = *in;

      guint64 index = sl_cursor_varint (in);

      sl_cursor_varint (in);
      return index;
    }
  if (rows->is_version_6)
    *row = sl_cursor_part (in, sl_cursor_fixed (in, 2));
  else
    *row = nt_rows_next (rows) ? sl_cursor (rows->row.payload, rows->row.size) : *in;
  head = *row;
  return rows->is_version_6 ? sl_cursor_varint (&head) : sl_cursor_fixed (&head, 4);
}

typedef struct
{
  NtEpoch *epoch;
  NtBuffer buffer;
} Indexing;

/* Rows that cannot be told apart stay undefined, which the events that need them report. */
static gboolean
index_block (const NtBlock *block, gpointer data, GError **error)
{
  Indexing *indexing = data;
  NtEpoch *self = indexing->epoch;
  NtRows rows = { .is_version_6 = TRUE };
  SlCursor row;

  if (!nt_block_load (self->header, block, &indexing->buffer, &rows.cursor, error))
    return FALSE;
  if (!self->header->is_version_6)
    rows = nt_rows_open (self->header, rows.cursor);
  else if (block->kind == NT_BLOCK_METADATA)
    sl_cursor_take (&rows.cursor, sl_cursor_fixed (&rows.cursor, 2));

  while (!rows.cursor.failed && sl_cursor_left (&rows.cursor) > 0 && self->rows.len <= NT_MAX_DEFINITIONS)
    {
      guint64 id = next_row (block, &rows, &row);

      if (!rows.cursor.failed)
        add_row (self, id, block->offset + (guint64) (row.at - indexing->buffer.at),
                 block->kind == NT_BLOCK_REMOVAL ? REMOVED : (guint32) sl_cursor_left (&row));
    }
  if (self->rows.len > NT_MAX_DEFINITIONS)
    return SL_FAIL (error, SL_ERROR_LIMIT,
                    _ ("More than %s types of event or threads are defined without a flush between them, which is the "
                       "limit. Have the writer flush them at its sequence points."),
                    sl_humanize_count (NT_MAX_DEFINITIONS).text);
  self->end = block->offset + block->size + (self->header->is_version_6 ? 0 : 1);
  return TRUE;
}

static void
epoch_clear (gpointer data)
{
  NtEpoch *self = data;

  SL_VEC_FOREACH (history, &self->histories)
    sl_vec_clear (history);
  sl_vec_clear (&self->histories);
  sl_vec_clear (&self->rows);
  sl_id_map_clear (&self->by_id);
  g_hash_table_unref (self->parsed);
  g_mutex_clear (&self->lock);
}

void
nt_epoch_unref (NtEpoch *self)
{
  g_atomic_rc_box_release_full (self, epoch_clear);
}

static NtEpoch *
use_epoch (NtCatalogue *self, NtSubject subject, guint64 start)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GQueue *epochs = &self->epochs[subject];
  NtEpoch *epoch = NULL;
  guint n_kept = 1, n_rows = 0;

  for (GList *link = epochs->head; link != NULL; link = link->next)
    if (((NtEpoch *) link->data)->start == start)
      epoch = link->data;
  if (epoch == NULL)
    {
      epoch = g_atomic_rc_box_new (NtEpoch);
      *epoch = (NtEpoch){ self->header, subject, start, .end = start,
                          .parsed = g_hash_table_new_full (NULL, NULL, NULL, g_atomic_rc_box_release) };
      g_mutex_init (&epoch->lock);
    }
  g_queue_remove (epochs, epoch);
  g_queue_push_head (epochs, epoch);

  /* The one before the latest stays too: a pass and a view may take turns. */
  for (GList *link = epochs->head->next; link != NULL && n_kept < MOST_EPOCHS && n_rows < MOST_KEPT_ROWS;
       link = link->next, n_kept++)
    n_rows += (guint) g_atomic_int_get (&((NtEpoch *) link->data)->n_rows);
  while (epochs->length > n_kept)
    nt_epoch_unref (g_queue_pop_tail (epochs));
  return g_atomic_rc_box_acquire (epoch);
}

NtEpoch *
nt_catalogue_get_epoch (NtCatalogue *self, NtSubject subject, guint64 start, guint64 end, GError **error)
{
  Indexing indexing = { use_epoch (self, subject, start), { 0 } };
  NtEpoch *epoch = indexing.epoch;

  g_mutex_lock (&epoch->lock);

  gboolean is_indexed = nt_catalogue_visit (self, subject, epoch->end, end, index_block, &indexing, error);

  g_atomic_int_set (&epoch->n_rows, epoch->rows.len);
  g_mutex_unlock (&epoch->lock);
  sl_vec_clear (&indexing.buffer);
  if (!is_indexed)
    g_clear_pointer (&epoch, nt_epoch_unref);
  return epoch;
}

/* Finding */

/* Returns the index of the last row of @id before @offset, or SL_NONE. */
static guint32
find_row (const NtEpoch *self, guint64 id, guint64 offset, NtDefinition *definition)
{
  guint32 entry = sl_id_map_get (&self->by_id, id);
  History history = entry != SL_NONE && (entry & HAS_HISTORY) ? self->histories.at[entry & ~HAS_HISTORY]
                                                              : (History){ &entry, entry != SL_NONE ? 1 : 0, 0 };
  guint low = 0;

  for (guint high = history.len; low < high;)
    if (self->rows.at[history.at[(low + high) / 2]].offset >= offset)
      high = (low + high) / 2;
    else
      low = (low + high) / 2 + 1;

  const Row *row = low > 0 ? &self->rows.at[history.at[low - 1]] : NULL;

  *definition = (NtDefinition){ NULL, row != NULL ? row->offset + 1 : 0,
                                low < history.len ? self->rows.at[history.at[low]].offset : G_MAXUINT64,
                                row != NULL ? row->lifetime : 0 };
  return row != NULL && row->size != REMOVED ? history.at[low - 1] : SL_NONE;
}

static gpointer
parse_row (const NtEpoch *self, guint64 id, const Row *row, guint64 end, NtReadAhead *ahead, GError **error)
{
  if (ahead->bytes.len == 0 || row->offset < ahead->offset
      || row->offset + row->size > ahead->offset + ahead->bytes.len)
    {
      guint size = (guint) MAX (row->size, MIN (READ_AHEAD, end - row->offset));

      sl_vec_reserve (&ahead->bytes, (gsize) size + 1);
      ahead->bytes.len = 0;
      if (!sl_source_read_exactly (self->header->source, row->offset, ahead->bytes.at, size, error))
        return NULL;
      ahead->offset = row->offset;
      ahead->bytes.len = size;
    }

  SlCursor bytes = sl_cursor (ahead->bytes.at + (row->offset - ahead->offset), row->size);

  if (self->subject == NT_METADATA)
    return nt_type_parse (self->header, bytes);
  sl_cursor_varint (&bytes);
  return nt_thread_parse (self->header, id, bytes);
}

gboolean
nt_epoch_find (NtEpoch *self, guint64 id, guint64 offset, NtReadAhead *ahead, NtDefinition *definition, GError **error)
{
  g_mutex_lock (&self->lock);

  guint32 index = find_row (self, id, offset, definition);
  gpointer parsed = g_hash_table_lookup (self->parsed, GUINT_TO_POINTER (index));
  gboolean has_room = self->n_parsed_bytes < MOST_PARSED_BYTES;
  Row row = index != SL_NONE ? self->rows.at[index] : (Row){ 0 };
  guint64 end = self->end;

  g_mutex_unlock (&self->lock);
  if (parsed != NULL)
    definition->row = g_atomic_rc_box_acquire (parsed);
  else if (index == SL_NONE)
    definition->row = self->subject == NT_METADATA ? (gpointer) nt_type_new_undefined ()
                                                   : (gpointer) nt_thread_new_bare (self->header, id);
  else if ((definition->row = parse_row (self, id, &row, end, ahead, error)) != NULL && has_room)
    {
      g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

      /* Another thread may have come first, and a third may be about to take its row. */
      if (!g_hash_table_contains (self->parsed, GUINT_TO_POINTER (index)))
        g_hash_table_insert (self->parsed, GUINT_TO_POINTER (index), g_atomic_rc_box_acquire (definition->row));
      self->n_parsed_bytes += g_atomic_rc_box_get_size (definition->row);
    }
  return definition->row != NULL;
}
