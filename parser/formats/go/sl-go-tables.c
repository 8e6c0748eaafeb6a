#include "formats/go/sl-go-tables.h"

#include "model/sl-event.h"

/* Each frame has copies of two strings, which may be long. Outer ones become an ellipsis. */
#define MOST_READ_FRAMES 512
/* A stack is read once for a segment, and a string for each frame or event. */
#define MOST_KEPT_STRING_BYTES (4 << 20)
#define MOST_KEPT_STACK_BYTES (1 << 20)

static GoRawFrame
read_frame (SlCursor *cursor)
{
  GoRawFrame frame;

  sl_cursor_varint (cursor); /* the program counter */
  frame.function = sl_cursor_varint (cursor);
  frame.file = sl_cursor_varint (cursor);
  frame.line = sl_cursor_varint (cursor);
  return frame;
}

/* Both tables are rows of a tag, an ID, a count, and that many bytes or frames. */
static void
index_rows (GoTables *self, const GoBatch *batch, const guint8 *bytes)
{
  gboolean are_strings = batch->content == GO_STRINGS;
  SlCursor cursor = sl_cursor (bytes + 1, batch->size - 1);

  *sl_vec_push (&self->table_batches) = (GoTableBatch){ batch->offset, batch->size };
  self->room[!are_strings] =
      MIN (self->room[!are_strings] + batch->size, are_strings ? MOST_KEPT_STRING_BYTES : MOST_KEPT_STACK_BYTES);
  while (sl_cursor_left (&cursor) > 0)
    {
      guint8 tag = sl_cursor_byte (&cursor);
      guint64 id = sl_cursor_varint (&cursor);
      guint64 count = sl_cursor_varint (&cursor);
      const guint8 *body = cursor.at;

      if (are_strings)
        sl_cursor_take (&cursor, count);
      for (; !are_strings && count > 0 && !cursor.failed; count--)
        read_frame (&cursor);
      if (cursor.failed || tag != batch->content + 1 || id >= G_MAXUINT32)
        {
          self->is_damaged = TRUE;
          return;
        }

      GoRows *rows = are_strings ? &self->strings : &self->stacks;
      *sl_vec_push (rows) =
          (GoRow){ batch->offset + (guint64) (body - bytes), (guint32) id, (guint32) (cursor.at - body) };
    }
}

static void
index_samples (GoTables *self, const GoBatch *batch, const guint8 *bytes)
{
  SlCursor cursor = sl_cursor (bytes + 1, batch->size - 1);
  GoSample sample;

  while (go_sample_read (&cursor, &sample))
    continue;
  self->is_damaged |= cursor.failed;
  *sl_vec_push (&self->sample_batches) = (GoRow){ batch->offset + 1, 0, batch->size - 1 };
}

static int
compare_rows (const void *a, const void *b)
{
  return SL_COMPARE (((const GoRow *) a)->id, ((const GoRow *) b)->id);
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
  sl_vec_sort (&self->strings, compare_rows);
  sl_vec_sort (&self->stacks, compare_rows);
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
read_row (const GoTables *self, const GoRow *row, gboolean is_stack, guint8 **own, GError **error)
{
  GoTableBatch *batch = find_batch (self, row);
  _Atomic gint64 *room = &((GoTables *) self)->room[is_stack];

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
  const char *bytes = (const char *) read_row (self, row, FALSE, &own, error);

  return bytes != NULL ? g_utf8_make_valid (bytes, row->size) : NULL;
}

GArray *
go_tables_read_raw_stack (const GoTables *self, const GoRow *row, GError **error)
{
  if (row == NULL || row->size == 0)
    return g_array_new (FALSE, FALSE, sizeof (GoRawFrame));

  g_autofree guint8 *own = NULL;
  const guint8 *bytes = read_row (self, row, TRUE, &own, error);

  if (bytes == NULL)
    return NULL;

  /* A frame has four numbers. */
  GArray *frames = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (GoRawFrame)), row->size / 4 + 1);
  guint n_frames = 0;

  for (SlCursor cursor = sl_cursor (bytes, row->size); sl_cursor_left (&cursor) > 0;)
    g_array_index (frames, GoRawFrame, n_frames++) = read_frame (&cursor);
  return g_array_set_size (frames, n_frames);
}

gboolean
go_tables_read_stack (const GoTables *self, guint64 id, GArray *frames, GError **error)
{
  g_autoptr (GArray) raw = go_tables_read_raw_stack (self, go_rows_find (&self->stacks, id), error);

  if (raw == NULL)
    return FALSE;
  for (guint i = 0; i < MIN (raw->len, MOST_READ_FRAMES); i++)
    {
      const GoRawFrame *ids = &g_array_index (raw, GoRawFrame, i);
      SlFrame frame = { go_tables_read_string (self, ids->function, error), NULL, ids->line };
      if (frame.function != NULL)
        frame.file = go_tables_read_string (self, ids->file, error);
      g_array_append_val (frames, frame);
      if (frame.file == NULL)
        return FALSE;
    }
  if (raw->len > MOST_READ_FRAMES)
    g_array_append_vals (frames, &(SlFrame){ g_strdup ("…") }, 1);
  return TRUE;
}

char *
go_tables_read_root (const GoTables *self, guint64 id, GError **error)
{
  g_autoptr (GArray) raw = go_tables_read_raw_stack (self, go_rows_find (&self->stacks, id), error);

  if (raw == NULL)
    return NULL;

  if (raw->len == 0 || raw->len > GO_MOST_WHOLE_FRAMES)
    return g_strdup ("");
  return go_tables_read_string (self, g_array_index (raw, GoRawFrame, raw->len - 1).function, error);
}

gboolean
go_tables_check_stacks (const GoTables *self, gboolean *is_whole, GError **error)
{
  *is_whole = TRUE;
  SL_VEC_FOREACH (row, &self->stacks)
    {
      g_autoptr (GArray) raw = go_tables_read_raw_stack (self, row, error);
      if (raw == NULL)
        return FALSE;
      for (guint i = 0; i < raw->len; i++)
        {
          const GoRawFrame *ids = &g_array_index (raw, GoRawFrame, i);
          if ((ids->function != 0 && go_rows_find (&self->strings, ids->function) == NULL)
              || (ids->file != 0 && go_rows_find (&self->strings, ids->file) == NULL))
            *is_whole = FALSE;
        }
    }
  return TRUE;
}
