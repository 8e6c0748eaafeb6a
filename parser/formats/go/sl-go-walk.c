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
    remember_end (self->batch, self->running);

  while (self->next_batch < self->tables->batches.len)
    {
      GoEventBatch *batch = self->batch = &self->tables->batches.at[self->next_batch++];
      if (batch->ceiling < self->from || batch->floor > self->to)
        continue;
      if (!sl_source_read_exactly (self->tables->source, batch->offset, self->bytes, batch->size, &self->error))
        break;
      self->cursor = sl_cursor (self->bytes, batch->size);
      self->ticks = batch->ticks;
      self->running = recall_start (self->tables, batch);
      self->processor = recall_processor (self->tables, batch);
      return TRUE;
    }
  self->batch = NULL;
  return FALSE;
}

gboolean
go_walk_look_back (GoWalk *self)
{
  g_autofree guint8 *bytes = g_malloc0 (GO_WALK_BUFFER_SIZE);
  GoEventBatch *batch = self->batch;
  GoRunning running = recall_start (self->tables, batch);

  while (running.goroutine == GO_GOROUTINE_UNKNOWN)
    {
      guint64 ticks = 0;
      GoEvent event = { 0 };

      batch--;
      if (!sl_source_read_exactly (self->tables->source, batch->offset, bytes, batch->size, &self->error))
        return FALSE;
      running = unknown;
      for (SlCursor cursor = sl_cursor (bytes, batch->size); sl_cursor_left (&cursor) > 0;)
        go_walk_read_event (&cursor, batch->thread, &ticks, &running, &event);
      if (running.goroutine == GO_GOROUTINE_UNKNOWN)
        running = recall_start (self->tables, batch);
    }
  for (; batch < self->batch; batch++)
    remember_end (batch, running);
  self->running = running;
  return TRUE;
}

guint64
go_walk_find_processor (GoWalk *self)
{
  if (G_LIKELY (self->processor != 0))
    return self->processor - 1;

  g_autofree guint8 *bytes = g_malloc0 (GO_WALK_BUFFER_SIZE);
  GoEventBatch *batch = self->batch;

  while (self->processor == 0 && (self->processor = recall_processor (self->tables, batch)) == 0)
    {
      GoRunning running = unknown;
      GoEvent event = { 0 };
      guint64 ticks = 0;

      batch--;
      if (self->error != NULL
          || !sl_source_read_exactly (self->tables->source, batch->offset, bytes, batch->size, &self->error))
        return GO_NO_PROCESSOR;
      for (SlCursor cursor = sl_cursor (bytes, batch->size); sl_cursor_left (&cursor) > 0;)
        {
          go_walk_read_event (&cursor, batch->thread, &ticks, &running, &event);
          go_walk_record_processor (&event, &self->processor);
        }
    }
  for (; batch < self->batch; batch++)
    batch->last_processor = self->processor;
  return self->processor - 1;
}
