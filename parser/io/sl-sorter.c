#include "io/sl-sorter.h"

#include "io/sl-block-file.h"
#include "io/sl-radix.h"

#include <stdlib.h>

/* The merge holds one of each run. */
#define BLOCK_SIZE ((gsize) 32 * 1024)

/* Past this, waiting for the disk would cost more than compressing does. */
#define MOST_PLAIN_BYTES ((guint64) 1024 * 1024 * 1024)

typedef struct
{
  const char *at;
  const char *end;
  GBytes *bytes;
  guint next_block, end_block;
} Run;

struct _SlSorter
{
  gsize record_size;
  gsize run_size;
  GCancellable *cancellable;
  char *filling;
  gsize n_filled;
  gboolean is_merging;

  /* These are the spilling thread's while there is one. */
  GThread *spiller;
  char *spilling;
  SlBlockFile *file;
  GArray *blocks; /* SlBlock */
  GArray *runs;   /* Run; in the merge, a heap */
  GError *error;
};

static void
run_clear (gpointer run)
{
  g_clear_pointer (&((Run *) run)->bytes, g_bytes_unref);
}

SlSorter *
sl_sorter_new (gsize record_size, gsize run_size, const char *folder, GCancellable *cancellable)
{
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
  g_clear_pointer (&self->spiller, g_thread_join);
  sl_block_file_unref (self->file);
  g_clear_error (&self->error);
  g_array_unref (self->runs);
  g_array_unref (self->blocks);
  g_free (self->filling);
  g_free (self->spilling);
  g_free (self);
}

gboolean
sl_sorter_check (SlSorter *self, GError **error)
{
  g_clear_pointer (&self->spiller, g_thread_join);
  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->error == NULL;
}

typedef struct
{
  const char *records;
  gsize record_size;
  guint64 *keys;
} Order;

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

static Order
order_records (const SlSorter *self, const char *records, gsize size)
{
  return (Order){ records, self->record_size,
                  sl_radix_order (records, self->record_size, size / self->record_size, compare) };
}

/* Copies the records that will lie from @offset on. */
static void
gather (const Order *self, gsize offset, char *to, gsize size)
{
  for (const guint64 *key = self->keys + offset / self->record_size; size > 0;
       size -= self->record_size, to += self->record_size)
    memcpy (to, self->records + (guint32) *key++ * self->record_size, self->record_size);
}

static gpointer
spill (gpointer data)
{
  SlSorter *self = data;
  gsize block_size = MAX (BLOCK_SIZE / self->record_size, 1) * self->record_size;
  Run run = { .next_block = self->blocks->len };
  gboolean is_large = (guint64) self->blocks->len * BLOCK_SIZE > MOST_PLAIN_BYTES;
  SlBlock block;

  if (self->error != NULL)
    return NULL;
  Order order = order_records (self, self->spilling, self->run_size);
  g_autofree char *bytes = g_malloc (block_size);

  for (gsize done = 0; done < self->run_size && self->error == NULL; done += block_size)
    {
      gsize size = MIN (block_size, self->run_size - done);

      gather (&order, done, bytes, size);
      if ((is_large ? sl_block_file_append : sl_block_file_append_plain) (self->file, bytes, size, &block,
                                                                          &self->error))
        g_array_append_val (self->blocks, block);
    }
  g_free (order.keys);
  run.end_block = self->blocks->len;
  g_array_append_val (self->runs, run);
  return NULL;
}

gpointer
sl_sorter_add (SlSorter *self)
{
  if (G_UNLIKELY (self->n_filled == self->run_size))
    {
      char *full = self->filling;

      g_clear_pointer (&self->spiller, g_thread_join);
      self->filling = self->spilling;
      self->spilling = full;
      self->n_filled = 0;
      self->spiller = g_thread_new ("sort", spill, self);
    }
  if (G_UNLIKELY (self->filling == NULL))
    self->filling = g_malloc (self->run_size);
  self->n_filled += self->record_size;
  return self->filling + self->n_filled - self->record_size;
}

/* Returns FALSE if the run is used up. */
static gboolean
load (SlSorter *self, Run *run)
{
  run_clear (run);
  if (run->next_block == run->end_block || self->error != NULL
      || g_cancellable_set_error_if_cancelled (self->cancellable, &self->error)
      || (run->bytes =
              sl_block_file_read (self->file, &g_array_index (self->blocks, SlBlock, run->next_block++), &self->error))
             == NULL)
    return FALSE;
  run->at = g_bytes_get_data (run->bytes, NULL);
  run->end = run->at + g_bytes_get_size (run->bytes);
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

static void
begin_merge (SlSorter *self)
{
  self->is_merging = TRUE;
  Order order = order_records (self, self->filling, self->n_filled);
  g_clear_pointer (&self->spiller, g_thread_join);

  g_autofree char *unordered = g_steal_pointer (&self->filling);
  self->filling = self->spilling != NULL ? g_steal_pointer (&self->spilling) : g_malloc (self->n_filled);
  gather (&order, 0, self->filling, self->n_filled);
  g_free (order.keys);

  for (guint i = 0; i < self->runs->len; i++)
    load (self, &g_array_index (self->runs, Run, i));
  if (self->n_filled > 0)
    g_array_append_vals (self->runs, &(Run){ self->filling, self->filling + self->n_filled }, 1);
  for (guint i = self->runs->len / 2; self->error == NULL && i-- > 0;)
    sift_down (self, i);
}

gconstpointer
sl_sorter_next (SlSorter *self)
{
  if (G_UNLIKELY (!self->is_merging))
    begin_merge (self);
  else if (self->runs->len > 0 && self->error == NULL)
    {
      Run *least = (Run *) self->runs->data;

      least->at += self->record_size;
      if (least->at == least->end && !load (self, least))
        g_array_remove_index_fast (self->runs, 0);
      sift_down (self, 0);
    }
  return self->runs->len > 0 && self->error == NULL ? g_array_index (self->runs, Run, 0).at : NULL;
}
