#include "writers/go-writer.h"

#define MAX_EVENT_SIZE 51

typedef struct
{
  guint64 thread;
  guint64 base_time;
  guint64 last_time;
  GString *bytes;
} Batch;

struct _GoWriter
{
  guint version;
  FILE *file;
  GString *out;
  guint64 n_written;
  gsize batch_size;
  guint64 frequency;
  guint64 generation;
  guint64 first_time, last_time;
  gboolean has_events;
  GArray *threads; /* Batch */
  guint thread;
  Batch strings, stacks, samples;
  GHashTable *string_ids, *stack_ids;
};

static void
put (GString *out, guint64 value)
{
  for (; value > 127; value /= 128)
    g_string_append_c (out, (char) (128 + value % 128));
  g_string_append_c (out, (char) value);
}

static void
flush (GoWriter *self, Batch *batch)
{
  if (batch->bytes->len == 0)
    return;
  put (self->out, 1);
  put (self->out, self->generation);
  put (self->out, batch->thread);
  put (self->out, batch->base_time);
  /* The runtime pads the size to ten bytes. */
  for (guint i = 0; i < 10; i++)
    g_string_append_c (self->out, (char) ((i < 9 ? 128 : 0) + (i < 4 ? batch->bytes->len >> (7 * i) & 127 : 0)));
  g_string_append_len (self->out, batch->bytes->str, (gssize) batch->bytes->len);
  g_string_truncate (batch->bytes, 0);
}

/* Returns the bytes to append a row of at most @size to. */
static GString *
begin_row (GoWriter *self, Batch *table, guint8 table_type, gsize size)
{
  table->base_time = self->last_time;
  if (table->bytes->len + size > 65536)
    flush (self, table);
  if (table->bytes->len == 0)
    put (table->bytes, table_type);
  put (table->bytes, table_type + 1);
  return table->bytes;
}

static Batch
batch_new (guint64 thread)
{
  return (Batch){ thread, 0, 0, g_string_new (NULL) };
}

GoWriter *
go_writer_new (guint version, FILE *file)
{
  GoWriter *self = g_new (GoWriter, 1);

  *self = (GoWriter){
    .version = version,
    .file = file,
    .out = g_string_new (NULL),
    .batch_size = 65536 - MAX_EVENT_SIZE,
    .frequency = 1000000000,
    .generation = 1,
    .threads = g_array_new (FALSE, FALSE, sizeof (Batch)),
    .strings = batch_new (NO_THREAD),
    .stacks = batch_new (NO_THREAD),
    .samples = batch_new (NO_THREAD),
    .string_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .stack_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
  };
  g_string_printf (self->out, "go 1.%u trace", version);
  while (self->out->len < 16)
    g_string_append_c (self->out, '\0');
  go_writer_set_thread (self, 0);
  return self;
}

void
go_writer_set_batch_size (GoWriter *self, gsize size)
{
  self->batch_size = size;
}

void
go_writer_set_frequency (GoWriter *self, guint64 ticks_per_second)
{
  self->frequency = ticks_per_second;
}

guint64
go_writer_get_size (const GoWriter *self)
{
  return self->n_written + self->out->len;
}

void
go_writer_set_thread (GoWriter *self, guint64 thread)
{
  for (self->thread = 0; self->thread < self->threads->len; self->thread++)
    if (g_array_index (self->threads, Batch, self->thread).thread == thread)
      return;

  Batch batch = batch_new (thread);
  g_array_append_val (self->threads, batch);
}

void
go_writer_event (GoWriter *self, guint64 time, guint8 type, const guint64 *arguments, gsize n_arguments)
{
  Batch *batch = &g_array_index (self->threads, Batch, self->thread);

  if (batch->bytes->len >= self->batch_size || time < batch->last_time)
    flush (self, batch);
  if (batch->bytes->len == 0)
    batch->base_time = batch->last_time = time;
  g_string_append_c (batch->bytes, (char) type);
  put (batch->bytes, time - batch->last_time);
  for (gsize i = 0; i < n_arguments; i++)
    put (batch->bytes, arguments[i]);
  batch->last_time = time;
  self->first_time = self->has_events ? MIN (self->first_time, time) : time;
  self->last_time = MAX (self->last_time, time);
  self->has_events = TRUE;
}

void
go_writer_sample (GoWriter *self, guint64 time, guint64 goroutine, guint64 stack)
{
  const guint64 numbers[] = { time, self->thread, 0, goroutine, stack };
  GString *row = begin_row (self, &self->samples, 6, MAX_EVENT_SIZE);

  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    put (row, numbers[i]);
}

guint64
go_writer_string (GoWriter *self, const char *text)
{
  guint id = GPOINTER_TO_UINT (g_hash_table_lookup (self->string_ids, text));
  if (id != 0)
    return id;

  GString *row = begin_row (self, &self->strings, 4, strlen (text) + MAX_EVENT_SIZE);
  id = g_hash_table_size (self->string_ids) + 1;
  g_hash_table_insert (self->string_ids, g_strdup (text), GUINT_TO_POINTER (id));
  put (row, id);
  put (row, strlen (text));
  g_string_append (row, text);
  return id;
}

guint64
go_writer_stack (GoWriter *self, const char *functions)
{
  guint id = GPOINTER_TO_UINT (g_hash_table_lookup (self->stack_ids, functions));
  if (id != 0)
    return id;

  g_auto (GStrv) frames = g_strsplit (functions, " ", -1);
  GString *row = begin_row (self, &self->stacks, 2, (g_strv_length (frames) + 1) * (gsize) MAX_EVENT_SIZE);
  id = g_hash_table_size (self->stack_ids) + 1;
  g_hash_table_insert (self->stack_ids, g_strdup (functions), GUINT_TO_POINTER (id));
  put (row, id);
  put (row, g_strv_length (frames));
  for (guint i = 0; frames[i] != NULL; i++)
    {
      g_auto (GStrv) place = g_strsplit (frames[i], "@", 2);

      put (row, g_str_hash (frames[i]));
      put (row, go_writer_string (self, frames[i][0] != '\0' ? place[0] : ""));
      put (row, go_writer_string (self, "/src/main.go"));
      put (row, g_strv_length (place) == 2 ? g_ascii_strtoull (place[1], NULL, 10) : 10 + i);
    }
  return id;
}

void
go_writer_end_batches (GoWriter *self)
{
  for (guint i = 0; i < self->threads->len; i++)
    flush (self, &g_array_index (self->threads, Batch, i));
}

static void
write_sync (GoWriter *self)
{
  const guint64 sync[] = { 50,
                           8,
                           self->frequency,
                           51,
                           0,
                           self->first_time,
                           1700000000 + self->first_time / self->frequency,
                           self->first_time % self->frequency * (1000000000 / self->frequency) };
  Batch batch = batch_new (NO_THREAD);

  batch.base_time = self->first_time;
  for (gsize i = self->version >= 25 ? 0 : 1; i < (self->version >= 25 ? G_N_ELEMENTS (sync) : 3); i++)
    put (batch.bytes, sync[i]);
  flush (self, &batch);
  g_string_free (batch.bytes, TRUE);
}

void
go_writer_end_generation (GoWriter *self)
{
  go_writer_end_batches (self);
  write_sync (self);
  self->samples.base_time = self->stacks.base_time = self->strings.base_time = self->last_time;
  flush (self, &self->samples);
  flush (self, &self->stacks);
  flush (self, &self->strings);
  if (self->version >= 26)
    put (self->out, 52);

  g_hash_table_remove_all (self->string_ids);
  g_hash_table_remove_all (self->stack_ids);
  self->generation++;
  self->has_events = FALSE;
  if (self->file != NULL)
    {
      self->n_written += fwrite (self->out->str, 1, self->out->len, self->file);
      g_string_truncate (self->out, 0);
    }
}

GBytes *
go_writer_finish (GoWriter *self)
{
  if (self->has_events)
    go_writer_end_generation (self);

  GBytes *bytes = g_string_free_to_bytes (self->out);
  for (guint i = 0; i < self->threads->len; i++)
    g_string_free (g_array_index (self->threads, Batch, i).bytes, TRUE);
  g_array_unref (self->threads);
  g_string_free (self->strings.bytes, TRUE);
  g_string_free (self->stacks.bytes, TRUE);
  g_string_free (self->samples.bytes, TRUE);
  g_hash_table_unref (self->string_ids);
  g_hash_table_unref (self->stack_ids);
  g_free (self);
  return bytes;
}
