#include "io/sort/sl-sorter.h"

#include "base/sl-prefetch.h"
#include "io/sl-block-file.h"
#include "io/sort/sl-radix.h"
#include "io/sort/sl-record-packing.h"

/* The merge holds one of each run. */
#define BLOCK_SIZE ((gsize) 24 * 1024)
/* The merge hands over records in batches of this part of a run. */
#define BATCHES_IN_A_RUN 4
#define BYTES_AHEAD 1024
#define RECORDS_AHEAD 8

typedef struct
{
  const char *at;
  const char *end;
  char *block;
  guint next_block, end_block;
} Run;

typedef struct
{
  char *records;
  gsize size;
} Batch;

/* The caller has one batch, and a second thread has the other. That one first spills those that the caller has filled,
 * and then fills those that the caller will take. */
struct _SlSorter
{
  gsize record_size;
  gsize run_size;
  GCancellable *cancellable;
  Batch own;
  gsize n_taken;
  gboolean is_merging;

  /* These are the second thread's while there is one. */
  GThread *thread;
  Batch other;
  guint64 *order; /* kept from run to run, as fresh memory is slow to touch */
  SlBlockFile *file;
  GArray *blocks; /* SlBlock */
  GArray *runs;   /* Run; in the merge, a heap */
  GError *error;
};

static void
run_clear (gpointer run)
{
  g_free (((Run *) run)->block);
}

SlSorter *
sl_sorter_new (gsize record_size, gsize run_size, const char *folder, GCancellable *cancellable)
{
  g_assert (record_size <= SL_MOST_RECORD_SIZE && record_size % sizeof (guint64) == 0);

  SlSorter *self = g_new (SlSorter, 1);

  *self = (SlSorter){ .record_size = record_size,
                      .run_size = MAX (run_size / record_size, 1) * record_size,
                      .cancellable = cancellable,
                      .file = sl_block_file_new (folder),
                      .blocks = g_array_new (FALSE, FALSE, sizeof (SlBlock)),
                      .runs = g_array_new (FALSE, FALSE, sizeof (Run)) };
  g_array_set_clear_func (self->runs, run_clear);
  return self;
}

void
sl_sorter_free (SlSorter *self)
{
  g_clear_pointer (&self->thread, g_thread_join);
  g_clear_pointer (&self->file, sl_block_file_unref);
  g_clear_error (&self->error);
  g_array_unref (self->runs);
  g_array_unref (self->blocks);
  g_free (self->own.records);
  g_free (self->other.records);
  g_free (self->order);
  g_free (self);
}

gboolean
sl_sorter_check (SlSorter *self, GError **error)
{
  g_clear_pointer (&self->thread, g_thread_join);
  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->error == NULL;
}

static void
swap_batches (SlSorter *self)
{
  g_clear_pointer (&self->thread, g_thread_join);

  Batch other = self->other;

  self->other = self->own;
  self->own = other;
}

/* Spilling */

static inline int
compare (const void *a, const void *b)
{
  const SlSortKey *x = a, *y = b;

  if (x->time != y->time)
    return x->time < y->time ? -1 : 1;
  if (x->rank != y->rank)
    return x->rank < y->rank ? -1 : 1;
  return (x->place > y->place) - (x->place < y->place);
}

/* Returns how many records the other batch has. No later one has more. */
static gsize
order_other (SlSorter *self)
{
  gsize n_records = self->other.size / self->record_size;

  self->order = self->order != NULL ? self->order : g_new (guint64, 2 * n_records + 1);
  sl_radix_order_into (self->other.records, self->record_size, n_records, compare, self->order,
                       self->order + n_records);
  return n_records;
}

/* The records lie anywhere, so each is asked for before it is needed. */
static void
gather (const SlSorter *self, const guint64 *order, gsize n_records, char *to)
{
  const char *records = self->other.records;
  gsize size = self->record_size;

  for (gsize i = 0; i < n_records; i++)
    {
      const char *coming = records + (guint32) order[MIN (i + RECORDS_AHEAD, n_records - 1)] * size;

      __builtin_prefetch (coming);
      __builtin_prefetch (coming + size - 1);
      memcpy (to + i * size, records + (guint32) order[i] * size, size);
    }
}

static gpointer
spill (gpointer data)
{
  SlSorter *self = data;
  gsize n_records = self->error == NULL ? order_other (self) : 0, n_in_block = BLOCK_SIZE / self->record_size;
  g_autofree char *sorted = g_malloc (BLOCK_SIZE);
  g_autofree guint8 *packed = g_malloc (BLOCK_SIZE + SL_PACKING_ROOM);
  Run run = { .next_block = self->blocks->len };
  SlBlock block;

  for (gsize done = 0; done < n_records && self->error == NULL; done += n_in_block)
    {
      guint32 count = (guint32) MIN (n_in_block, n_records - done);

      gather (self, self->order + done, count, sorted);
      if (sl_block_file_append_plain (self->file, packed, sl_records_pack (sorted, self->record_size, count, packed),
                                      &block, &self->error))
        g_array_append_val (self->blocks, block);
    }
  run.end_block = self->blocks->len;
  g_array_append_val (self->runs, run);
  self->other.size = 0;
  return NULL;
}

/* The second thread has read this memory, or will. */
static inline char *
push (Batch *self, gsize size)
{
  char *record = self->records + self->size;

  sl_prefetch_for_writing (record, BYTES_AHEAD);
  sl_prefetch_for_writing (record, BYTES_AHEAD + SL_CACHE_LINE);
  self->size += size;
  return record;
}

gpointer
sl_sorter_add (SlSorter *self)
{
  if (G_UNLIKELY (self->own.size == self->run_size))
    {
      swap_batches (self);
      self->thread = g_thread_new ("sort", spill, self);
    }
  if (G_UNLIKELY (self->own.records == NULL))
    self->own.records = g_malloc (self->run_size);
  return push (&self->own, self->record_size);
}

/* Merging */

/* Returns FALSE if the run is used up. */
static gboolean
load (SlSorter *self, Run *run)
{
  if (run->next_block == run->end_block || self->error != NULL
      || g_cancellable_set_error_if_cancelled (self->cancellable, &self->error))
    return FALSE;

  g_autoptr (GBytes) packed =
      sl_block_file_read (self->file, &g_array_index (self->blocks, SlBlock, run->next_block++), &self->error);

  if (packed == NULL)
    return FALSE;
  run->at = run->block = run->block != NULL ? run->block : g_malloc (BLOCK_SIZE);
  run->end =
      run->at + self->record_size * sl_records_unpack (g_bytes_get_data (packed, NULL), self->record_size, run->block);
  return TRUE;
}

static inline void
sift_down (SlSorter *self, guint at)
{
  Run *runs = (Run *) self->runs->data;

  for (guint child = 2 * at + 1; child < self->runs->len; at = child, child = 2 * at + 1)
    {
      child += child + 1 < self->runs->len && compare (runs[child + 1].at, runs[child].at) < 0;
      if (compare (runs[at].at, runs[child].at) <= 0)
        return;

      Run moved = runs[at];
      runs[at] = runs[child];
      runs[child] = moved;
    }
}

static inline gsize
get_batch_size (const SlSorter *self)
{
  return MAX (self->run_size / self->record_size / BATCHES_IN_A_RUN, 1) * self->record_size;
}

/* Most runs follow each other, so that the rest of a block often comes before all other records. */
static inline gboolean
is_block_least (const SlSorter *self)
{
  const Run *runs = (Run *) self->runs->data;

  for (guint child = 1; child < MIN (self->runs->len, 3); child++)
    if (compare (runs[0].end - self->record_size, runs[child].at) > 0)
      return FALSE;
  return TRUE;
}

/* Fills the other batch. Giving the file's room back takes a while, so that is done here too. */
static gpointer
merge (gpointer data)
{
  SlSorter *self = data;
  Batch batch = { self->other.records };
  gsize record_size = self->record_size, size = get_batch_size (self);

  while (batch.size < size && self->runs->len > 0 && self->error == NULL)
    {
      Run *least = (Run *) self->runs->data;

      gsize taken = is_block_least (self) ? MIN ((gsize) (least->end - least->at), size - batch.size) : record_size;

      memcpy (push (&batch, taken), least->at, taken);
      least->at += taken;
      if (least->at == least->end && !load (self, least))
        g_array_remove_index_fast (self->runs, 0);
      sift_down (self, 0);
    }
  self->other = batch;
  if (self->runs->len == 0)
    g_clear_pointer (&self->file, sl_block_file_unref);
  return NULL;
}

/* Leaves the first records in the other batch. That is all of them, if they fit one run. */
static void
begin_merge (SlSorter *self)
{
  self->is_merging = TRUE;
  swap_batches (self);
  if (self->runs->len == 0)
    {
      gsize n_records = order_other (self);

      self->own = (Batch){ g_malloc (self->other.size), self->other.size };
      gather (self, self->order, n_records, self->own.records);
      g_clear_pointer (&self->other.records, g_free);
      swap_batches (self);
      return;
    }
  spill (self);
  self->own.records = g_realloc (self->own.records, get_batch_size (self));
  self->other.records = g_realloc (self->other.records, get_batch_size (self));
  for (guint i = 0; i < self->runs->len; i++)
    load (self, &g_array_index (self->runs, Run, i));
  for (guint i = self->runs->len / 2; self->error == NULL && i-- > 0;)
    sift_down (self, i);
  merge (self);
}

static gboolean
take_batch (SlSorter *self)
{
  if (!self->is_merging)
    begin_merge (self);
  g_clear_pointer (&self->order, g_free);
  self->own.size = self->n_taken = 0;
  swap_batches (self);
  if (self->runs->len > 0 && self->error == NULL)
    self->thread = g_thread_new ("sort", merge, self);
  return self->own.size > 0;
}

gconstpointer
sl_sorter_next (SlSorter *self)
{
  if (G_UNLIKELY (!self->is_merging || self->n_taken == self->own.size) && !take_batch (self))
    return NULL;
  self->n_taken += self->record_size;
  return self->own.records + self->n_taken - self->record_size;
}
