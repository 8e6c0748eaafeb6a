#include "formats/go/sl-go-tables.h"

#include "model/sl-event.h"

/* Each frame may have copies of two strings, which may be long. Outer ones become an ellipsis. */
#define MOST_READ_FRAMES 512
#define ELLIPSIS "…"
/* A stack is read once for a segment, and a string for each frame or event. */
#define MOST_KEPT_STRING_BYTES (4 << 20)
/* Or, of very many, so much for each. Names that hold IDs are all read, and are no larger than twice their rows. */
#define KEPT_BYTES_OF_STRING 32
#define MOST_KEPT_STACK_BYTES (1 << 20)

/* Loading */

/* Both tables are rows of a tag, an ID, a count, and that many bytes or frames. A frame is four numbers. */
typedef struct
{
  const GoTableBatch *batch;
  const guint8 *bytes;
  SlCursor cursor;
  /* The present row. */
  GoRow row;
  guint64 count;
  const guint8 *body;
} RowIter;

static RowIter
row_iter (const GoTableBatch *batch, const guint8 *bytes)
{
  return (RowIter){ batch, bytes, sl_cursor (bytes + 1, batch->size - 1) };
}

/* At damage, it ends with a cursor that has failed. */
static inline gboolean
row_iter_next (RowIter *self)
{
  SlCursor *cursor = &self->cursor;

  if (sl_cursor_left (cursor) == 0)
    return FALSE;

  guint8 tag = sl_cursor_byte (cursor);
  guint64 id = sl_cursor_varint (cursor);

  self->count = sl_cursor_varint (cursor);
  self->body = cursor->at;
  if (self->batch->has_stacks)
    sl_cursor_skip_varints (cursor, 4 * MIN (self->count, GO_MAX_BATCH_SIZE));
  else
    sl_cursor_take (cursor, self->count);
  cursor->failed |= tag != (self->batch->has_stacks ? GO_STACKS : GO_STRINGS) + 1 || id >= G_MAXUINT32;
  self->row = (GoRow){ self->batch->offset + (guint64) (self->body - self->bytes), (guint32) (cursor->at - self->body),
                       (guint32) id };
  return !cursor->failed;
}

static void
index_rows (GoTables *self, const GoBatch *batch, const guint8 *bytes)
{
  gboolean has_stacks = batch->content == GO_STACKS;
  GoRows *rows = has_stacks ? &self->stacks : &self->strings;
  GoTableBatch *own = sl_vec_push (&self->table_batches);

  *own = (GoTableBatch){ batch->offset, batch->size, has_stacks, G_MAXUINT64 };
  self->room[has_stacks] += batch->size;

  RowIter iter = row_iter (own, bytes);

  while (row_iter_next (&iter))
    {
      *sl_vec_push (rows) = iter.row;
      own->least_count = MIN (own->least_count, iter.count);
    }
  self->is_damaged |= iter.cursor.failed;
}

static void
index_samples (GoTables *self, const GoBatch *batch, const guint8 *bytes)
{
  SlCursor cursor = sl_cursor (bytes + 1, batch->size - 1);
  GoSample sample;

  while (go_sample_read (&cursor, &sample))
    continue;
  self->is_damaged |= cursor.failed;
  *sl_vec_push (&self->sample_batches) = (GoRow){ batch->offset + 1, batch->size - 1, 0 };
}

static int
compare_rows (const void *a, const void *b)
{
  return SL_COMPARE (((const GoRow *) a)->id, ((const GoRow *) b)->id);
}

/* The runtime counts from 1 and seldom skips, so each row can go straight to its place. Fails if they are too sparse.
 * Of rows with one ID, the last is kept. */
static gboolean
place_rows (GoRows *rows)
{
  guint32 most = 0, n_placed = 0;

  SL_VEC_FOREACH (row, rows)
    most = MAX (most, row->id);
  if (most / 2 >= rows->len)
    return FALSE;

  g_autofree GoRow *places = sl_new_zeroed ((gsize) most + 1, sizeof (GoRow));

  SL_VEC_FOREACH (row, rows)
    places[row->id] = *row;
  for (guint32 id = 0; id <= most; id++)
    if (places[id].offset != 0)
      rows->at[n_placed++] = places[id];
  rows->len = n_placed;
  return TRUE;
}

static void
order_rows (GoRows *rows)
{
  if (!place_rows (rows))
    sl_vec_sort (rows, compare_rows);
  sl_vec_trim (rows);
}

static int
compare_batches (const void *a, const void *b)
{
  const GoEventBatch *x = a, *y = b;
  return x->thread != y->thread ? SL_COMPARE (x->thread, y->thread) : SL_COMPARE (x->offset, y->offset);
}

static void
order_batches (GoTables *self)
{
  sl_vec_sort (&self->batches, compare_batches);
  for (guint i = 1; i < self->batches.len; i++)
    {
      GoEventBatch *batch = &self->batches.at[i];
      if (batch->thread == batch[-1].thread)
        batch[-1].ceiling = batch->floor = MAX (batch->ticks, batch[-1].floor);
    }
}

GoTables *
go_tables_load (SlSource *source, guint64 offset, guint64 size, GError **error)
{
  g_autoptr (GoTables) self = g_atomic_rc_box_new0 (GoTables);
  g_autofree guint8 *bytes = g_malloc (GO_MAX_BATCH_SIZE);
  GoBatch batch;

  self->source = source;
  g_mutex_init (&self->roles_lock);
  for (guint64 at = offset; at < offset + size; at = batch.offset + batch.size)
    {
      GoRead result = go_batch_read (source, at, &batch, NULL, error);
      if (result != GO_READ_OK)
        {
          if (result != GO_READ_FAILED)
            sl_source_set_changed_error (error);
          return NULL;
        }

      if (go_batch_has_events (&batch))
        *sl_vec_push (&self->batches) = (GoEventBatch){ batch.thread, batch.offset, batch.ticks,          batch.ticks,
                                                        G_MAXUINT64,  batch.size,   GO_GOROUTINE_UNKNOWN, 0 };
      else if (batch.type == GO_BATCH
               && (batch.content == GO_STRINGS || batch.content == GO_STACKS || batch.content == GO_CPU_SAMPLES))
        {
          if (!sl_source_read_exactly (source, batch.offset, bytes, batch.size, error))
            return NULL;
          if (batch.content == GO_CPU_SAMPLES)
            index_samples (self, &batch, bytes);
          else
            index_rows (self, &batch, bytes);
        }
    }

  order_batches (self);
  order_rows (&self->strings);
  order_rows (&self->stacks);
  self->room[0] = MIN (self->room[0], MAX (MOST_KEPT_STRING_BYTES, KEPT_BYTES_OF_STRING * (gint64) self->strings.len));
  self->room[1] = MIN (self->room[1], MOST_KEPT_STACK_BYTES);
  return g_steal_pointer (&self);
}

void
go_tables_clear (GoTables *self)
{
  g_clear_pointer (&self->roles, self->free_roles);
  g_mutex_clear (&self->roles_lock);
  SL_VEC_FOREACH (batch, &self->table_batches)
    g_free (batch->bytes);
  sl_vec_clear (&self->table_batches);
  sl_vec_clear (&self->batches);
  sl_vec_clear (&self->sample_batches);
  sl_vec_clear (&self->strings);
  sl_vec_clear (&self->stacks);
}

void
go_tables_unref (GoTables *self)
{
  g_atomic_rc_box_release_full (self, (GDestroyNotify) go_tables_clear);
}

gsize
go_tables_get_cost (const GoTables *self)
{
  return sizeof *self + (gsize) (self->room[0] + self->room[1]) + sl_vec_bytes (&self->batches)
         + sl_vec_bytes (&self->sample_batches) + sl_vec_bytes (&self->strings) + sl_vec_bytes (&self->stacks);
}

/* Reading */

const GoRow *
go_rows_search (const GoRows *rows, guint64 id)
{
  if (id == 0 || rows->len == 0)
    return NULL;
  return bsearch (&(GoRow){ .id = go_table_id (id) }, rows->at, rows->len, sizeof (GoRow), compare_rows);
}

static GoTableBatch *
find_batch (const GoTables *self, const GoRow *row)
{
  guint low = 0;

  for (guint high = self->table_batches.len, middle; (middle = (low + high) / 2) > low;)
    if (self->table_batches.at[middle].offset <= row->offset)
      low = middle;
    else
      high = middle;
  return &self->table_batches.at[low];
}

/* Returns the bytes of a row, which is not empty. They are the tables', or else new ones that @own is set to. */
static const guint8 *
read_row (const GoTables *self, const GoRow *row, guint8 **own, GError **error)
{
  GoTableBatch *batch = find_batch (self, row);
  _Atomic gint64 *room = &((GoTables *) self)->room[batch->has_stacks];

  if (g_atomic_pointer_get (&batch->bytes) == NULL && *room >= batch->size)
    {
      g_autofree guint8 *bytes = g_malloc (batch->size);

      if (!sl_source_read_exactly (self->source, batch->offset, bytes, batch->size, error))
        return NULL;
      if (g_atomic_pointer_compare_and_exchange (&batch->bytes, NULL, bytes))
        {
          *room -= batch->size;
          bytes = NULL;
        }
    }
  const guint8 *kept = g_atomic_pointer_get (&batch->bytes);

  if (kept != NULL)
    return kept + (row->offset - batch->offset);
  *own = g_malloc (row->size);
  return sl_source_read_exactly (self->source, row->offset, *own, row->size, error) ? *own : NULL;
}

char *
go_tables_read_string (const GoTables *self, guint64 id, GError **error)
{
  const GoRow *row = go_rows_find (&self->strings, id);

  if (row == NULL || row->size == 0)
    return g_strdup (row == NULL && id != 0 ? "(name lost)" : "");

  g_autofree guint8 *own = NULL;
  const char *bytes = (const char *) read_row (self, row, &own, error);

  return bytes != NULL ? g_utf8_make_valid (bytes, (gssize) row->size) : NULL;
}

/* Stacks */

static void
parse_frames (const guint8 *bytes, guint32 size, GoRawFrames *frames)
{
  SlCursor cursor = sl_cursor (bytes, size);

  sl_vec_reserve (frames, size / 4 + 1);
  g_assert (frames->at != NULL);
  for (frames->len = 0; sl_cursor_left (&cursor) > 0; frames->len++)
    {
      GoRawFrame *frame = &frames->at[frames->len];

      sl_cursor_varint (&cursor); /* the program counter */
      frame->function = sl_cursor_varint (&cursor);
      frame->file = sl_cursor_varint (&cursor);
      frame->line = sl_cursor_varint (&cursor);
    }
}

static void
raw_frames_clear (GoRawFrames *self)
{
  sl_vec_clear (self);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GoRawFrames, raw_frames_clear)

/* @frames stay empty if the table lacks @id. */
static gboolean
read_raw_stack (const GoTables *self, guint64 id, GoRawFrames *frames, GError **error)
{
  const GoRow *row = go_rows_find (&self->stacks, id);
  g_autofree guint8 *own = NULL;

  if (row == NULL || row->size == 0)
    return TRUE;

  const guint8 *bytes = read_row (self, row, &own, error);

  if (bytes != NULL)
    parse_frames (bytes, row->size, frames);
  return bytes != NULL;
}

/* The strings that a stack's frames have had, which are borrowed from those. Most stacks repeat theirs. */
typedef struct
{
  guint64 id;
  char *text;
} RecentString;

#define N_RECENT_STRINGS 32

/* Returns a GRefString, or NULL. */
static inline char *
share_string (const GoTables *self, guint64 id, RecentString *recent, GError **error)
{
  RecentString *known = &recent[id % N_RECENT_STRINGS];

  if (known->text != NULL && known->id == id)
    return g_ref_string_acquire (known->text);

  g_autofree char *text = go_tables_read_string (self, id, error);

  *known = (RecentString){ id, text != NULL ? g_ref_string_new (text) : NULL };
  return known->text;
}

gboolean
go_tables_read_stack (const GoTables *self, guint64 id, GArray *frames, GError **error)
{
  g_auto (GoRawFrames) raw = { 0 };
  RecentString recent[N_RECENT_STRINGS] = { 0 };

  if (!read_raw_stack (self, id, &raw, error))
    return FALSE;

  guint first = frames->len;

  g_array_set_size (frames, first + MIN (raw.len, MOST_READ_FRAMES));
  for (guint i = 0; i < MIN (raw.len, MOST_READ_FRAMES); i++)
    {
      SlFrame *frame = &g_array_index (frames, SlFrame, first + i);

      frame->line = raw.at[i].line;
      if ((frame->function = share_string (self, raw.at[i].function, recent, error)) == NULL
          || (frame->file = share_string (self, raw.at[i].file, recent, error)) == NULL)
        {
          g_array_set_size (frames, first + i);
          return FALSE;
        }
    }
  if (raw.len > MOST_READ_FRAMES)
    sl_stack_add_function (frames, ELLIPSIS);
  return TRUE;
}

gboolean
go_tables_read_functions (const GoTables *self, guint64 id, SlFunctionNumbers *numbers, GError **error)
{
  g_auto (GoRawFrames) raw = { 0 };

  if (!read_raw_stack (self, id, &raw, error))
    return FALSE;
  if (raw.len > MOST_READ_FRAMES)
    *sl_vec_push (&numbers->frames) = sl_string_pool_add (numbers->names, ELLIPSIS);
  for (guint i = MIN (raw.len, MOST_READ_FRAMES); i-- > 0;)
    {
      guint32 *number = sl_id_map_put (&numbers->known, raw.at[i].function);

      if (G_UNLIKELY (*number == SL_NONE))
        {
          g_autofree char *name = go_tables_read_string (self, raw.at[i].function, error);

          if (name == NULL)
            return FALSE;
          *number = sl_string_pool_add (numbers->names, name);
        }
      *sl_vec_push (&numbers->frames) = *number;
    }
  return TRUE;
}

char *
go_tables_read_root (const GoTables *self, guint64 id, GError **error)
{
  g_auto (GoRawFrames) raw = { 0 };

  if (!read_raw_stack (self, id, &raw, error))
    return NULL;
  if (raw.len == 0 || raw.len > GO_MOST_WHOLE_FRAMES)
    return g_strdup ("");
  return go_tables_read_string (self, sl_vec_last (&raw)->function, error);
}

gboolean
go_tables_foreach_stack (const GoTables *self, guint most_frames, GoRawStackFunc func, gpointer data, GError **error)
{
  g_autofree guint8 *bytes = g_malloc (GO_MAX_BATCH_SIZE);
  g_auto (GoRawFrames) frames = { 0 };

  SL_VEC_FOREACH (batch, &self->table_batches)
    {
      if (!batch->has_stacks || batch->least_count > most_frames)
        continue;
      if (!sl_source_read_exactly (self->source, batch->offset, bytes, batch->size, error))
        return FALSE;
      for (RowIter iter = row_iter (batch, bytes); row_iter_next (&iter);)
        {
          const GoRow *row = iter.count <= most_frames ? go_rows_find (&self->stacks, iter.row.id) : NULL;

          if (row == NULL || row->offset != iter.row.offset)
            continue;
          parse_frames (iter.body, iter.row.size, &frames);
          func ((guint) (row - self->stacks.at), &frames, data);
        }
    }
  return TRUE;
}

typedef struct
{
  const GoRows *strings;
  gboolean is_whole;
} StackCheck;

static void
check_stack (guint index, const GoRawFrames *frames, gpointer data)
{
  StackCheck *self = data;

  SL_VEC_FOREACH (frame, frames)
    self->is_whole &= (frame->function == 0 || go_rows_find (self->strings, frame->function) != NULL)
                      && (frame->file == 0 || go_rows_find (self->strings, frame->file) != NULL);
}

gboolean
go_tables_check_stacks (const GoTables *self, gboolean *is_whole, GError **error)
{
  StackCheck check = { &self->strings, TRUE };
  gboolean is_read = go_tables_foreach_stack (self, G_MAXUINT, check_stack, &check, error);

  *is_whole = check.is_whole;
  return is_read;
}
