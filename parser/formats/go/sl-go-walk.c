#include "formats/go/sl-go-walk.h"

static const GoRunning unknown = { GO_GOROUTINE_UNKNOWN, 0 };

GoWalk *
go_walk_new (GoTables *tables, guint64 from, guint64 to)
{
  GoWalk *self = g_new0 (GoWalk, 1);

  self->tables = tables;
  self->from = from;
  self->to = to;
  return self;
}

gboolean
go_walk_finish (GoWalk *self, GError **error)
{
  GError *failure = self->error;

  g_free (self);
  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}

static void
remember_end (GoEventBatch *batch, GoRunning running)
{
  if (running.goroutine == GO_GOROUTINE_UNKNOWN)
    return;
  batch->last_seq = running.seq;
  batch->last_goroutine = running.goroutine;
}

/* What the thread runs as @batch begins, as far as is remembered. */
static GoRunning
recall_start (const GoTables *tables, const GoEventBatch *batch)
{
  if (batch == tables->batches.at || batch[-1].thread != batch->thread)
    return (GoRunning){ 0, 0 };

  guint64 goroutine = batch[-1].last_goroutine;
  return (GoRunning){ goroutine, batch[-1].last_seq };
}

static guint64
recall_processor (const GoTables *tables, const GoEventBatch *batch)
{
  return batch == tables->batches.at || batch[-1].thread != batch->thread ? GO_NO_PROCESSOR + 1
                                                                          : batch[-1].last_processor;
}

gboolean
go_walk_next_batch (GoWalk *self)
{
  if (self->batch != NULL && self->processor != 0)
    self->batch->last_processor = self->processor;
  if (self->batch != NULL)
    remember_end (self->batch, self->position.running);

  while (self->next_batch < self->tables->batches.len)
    {
      GoEventBatch *batch = self->batch = &self->tables->batches.at[self->next_batch++];
      if (batch->ceiling < self->from || batch->floor > self->to)
        continue;
      if (!sl_source_read_exactly (self->tables->source, batch->offset, self->bytes, batch->size, &self->error))
        break;
      self->position = (GoPosition){ self->bytes, self->bytes + batch->size, batch->thread, batch->ticks,
                                     recall_start (self->tables, batch) };
      self->processor = recall_processor (self->tables, batch);
      return TRUE;
    }
  self->batch = NULL;
  return FALSE;
}

void
go_walk_skip (GoWalk *self, const guint8 is_unwanted[256])
{
  GoPosition position = self->position;
  GoEvent event;

#define SKIP(type)                                                                                                     \
  case type:                                                                                                           \
    goes_on = go_position_try_event (&position, type, self->to, &event);                                               \
    break;

  for (gboolean goes_on = position.ticks <= self->to; goes_on && is_unwanted[*position.at];)
    switch (*position.at)
      {
        GO_COMMON_EVENTS (SKIP)
      default:
        goes_on = FALSE;
      }
  self->position = position;
}

/* Reads a whole batch, for what it says of its thread at its end. @processor changes only if it tells one. */
static gboolean
read_through (GoWalk *self, const GoEventBatch *batch, GoRunning *running, guint64 *processor)
{
  g_autofree guint8 *bytes = g_malloc0 (GO_WALK_BUFFER_SIZE);
  GoPosition position = { bytes, bytes + batch->size, batch->thread, 0, unknown };
  GoEvent event;

  if (self->error != NULL
      || !sl_source_read_exactly (self->tables->source, batch->offset, bytes, batch->size, &self->error))
    return FALSE;
  while (position.at < position.end)
    {
      go_position_read_event (&position, *position.at, &event);
      go_walk_record_processor (&event, processor);
    }
  *running = position.running;
  return TRUE;
}

gboolean
go_walk_look_back (GoWalk *self)
{
  GoEventBatch *batch = self->batch;
  GoRunning running = recall_start (self->tables, batch);

  while (running.goroutine == GO_GOROUTINE_UNKNOWN)
    {
      if (!read_through (self, --batch, &running, &(guint64){ 0 }))
        return FALSE;
      if (running.goroutine == GO_GOROUTINE_UNKNOWN)
        running = recall_start (self->tables, batch);
    }
  for (; batch < self->batch; batch++)
    remember_end (batch, running);
  self->position.running = running;
  return TRUE;
}

guint64
go_walk_find_processor (GoWalk *self)
{
  if (G_LIKELY (self->processor != 0))
    return self->processor - 1;
  GoEventBatch *batch = self->batch;

  while (self->processor == 0 && (self->processor = recall_processor (self->tables, batch)) == 0)
    if (!read_through (self, --batch, &(GoRunning){ 0 }, &self->processor))
      return GO_NO_PROCESSOR;
  for (; batch < self->batch; batch++)
    batch->last_processor = self->processor;
  return self->processor - 1;
}
