#include "formats/go/old/sl-go-batcher.h"

#define GENERATION 1
#define MOST_NUMBERS ((gsize) (2 + GO_MAX_ARGUMENTS) * SL_VARINT_MAX)

static void
draft_clear (GoDraft *draft)
{
  if (draft->bytes != NULL)
    g_string_free (g_steal_pointer (&draft->bytes), TRUE);
}

void
go_batcher_clear (GoBatcher *self)
{
  SL_VEC_FOREACH (draft, &self->threads)
    draft_clear (draft);
  sl_vec_clear (&self->threads);
  draft_clear (&self->strings);
  draft_clear (&self->stacks);
  draft_clear (&self->samples);
  g_string_free (self->out, TRUE);
}

static void
flush (GoBatcher *self, GoDraft *draft, guint64 thread)
{
  if (draft->bytes == NULL)
    return;

  const guint64 header[] = { GO_BATCH, GENERATION, thread, draft->first_ticks, draft->bytes->len };
  for (gsize i = 0; i < G_N_ELEMENTS (header); i++)
    sl_put_varint (self->out, header[i]);
  g_string_append_len (self->out, draft->bytes->str, (gssize) draft->bytes->len);
  draft_clear (draft);
}

/* Times within a batch never go back. */
void
go_batcher_add_event (GoBatcher *self, guint32 thread, guint8 type, guint64 ticks, const guint64 *args)
{
  sl_vec_extend (&self->threads, thread + 1);
  g_assert (self->threads.at != NULL);

  GoDraft *draft = &self->threads.at[thread];
  if (draft->bytes != NULL && (ticks < draft->last_ticks || draft->bytes->len + MOST_NUMBERS > GO_MAX_BATCH_SIZE))
    flush (self, draft, thread);
  if (draft->bytes == NULL)
    *draft = (GoDraft){ g_string_new (NULL), ticks, ticks };

  g_string_append_c (draft->bytes, (char) type);
  sl_put_varint (draft->bytes, ticks - draft->last_ticks);
  for (guint i = 0; i < go_event_specs[type].n_arguments; i++)
    sl_put_varint (draft->bytes, args[i]);
  draft->last_ticks = ticks;
  self->last_ticks = MAX (self->last_ticks, ticks);
}

guint64
go_batcher_get_ticks (const GoBatcher *self, guint32 thread)
{
  return thread < self->threads.len ? self->threads.at[thread].last_ticks : 0;
}

/* A table's first byte tells its kind, and each row's is the next number. */
static GString *
begin_row (GoBatcher *self, GoDraft *draft, guint8 table, gsize size)
{
  if (draft->bytes != NULL && draft->bytes->len + size + MOST_NUMBERS > GO_MAX_BATCH_SIZE)
    flush (self, draft, GO_NO_THREAD);
  if (draft->bytes == NULL)
    draft->bytes = g_string_append_c (g_string_new (NULL), (char) table);
  return g_string_append_c (draft->bytes, (char) (table + 1));
}

void
go_batcher_add_string (GoBatcher *self, guint64 id, const void *text, gsize size)
{
  GString *row = begin_row (self, &self->strings, GO_STRINGS, size);

  sl_put_varint (row, id);
  sl_put_varint (row, size);
  g_string_append_len (row, text, (gssize) size);
}

void
go_batcher_add_stack (GoBatcher *self, const void *row, gsize size)
{
  g_string_append_len (begin_row (self, &self->stacks, GO_STACKS, size), row, (gssize) size);
}

void
go_batcher_add_sample (GoBatcher *self, const GoSample *sample)
{
  GString *row = begin_row (self, &self->samples, GO_CPU_SAMPLES, 0);
  const guint64 numbers[] = { sample->ticks, sample->thread, sample->processor, sample->goroutine, sample->stack };

  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    sl_put_varint (row, numbers[i]);
}

void
go_batcher_finish (GoBatcher *self, guint64 frequency)
{
  GoDraft clock = { g_string_append_c (g_string_new (NULL), GO_FREQUENCY), self->last_ticks, 0 };

  SL_VEC_FOREACH (draft, &self->threads)
    flush (self, draft, (guint64) (draft - self->threads.at));
  flush (self, &self->strings, GO_NO_THREAD);
  flush (self, &self->stacks, GO_NO_THREAD);
  flush (self, &self->samples, GO_NO_THREAD);
  sl_put_varint (clock.bytes, frequency);
  flush (self, &clock, GO_NO_THREAD);
  g_string_append_c (self->out, GO_END_OF_GENERATION);
}
