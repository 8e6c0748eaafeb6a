/* Passes a segment's events to the handlers of their callsites. A log's callsite is "log/CATEGORY", any other
 * event's "go/" and its name in Go's own reader. */

#include "formats/go/sl-go-private.h"
#include "formats/go/sl-go-walk.h"
#include "formats/go/sl-go.h"

typedef struct
{
  const GoTables *tables;
  GoSlice slice;
  const char *file;
  SlEventConsumer consumer;
  gpointer data;
  SlIdMap known; /* an event's type and category, to an index of handlers */
  SL_VEC (SlEventHandler) handlers;
  GError *error; /* the first that a handler met */
} Dispatch;

typedef struct
{
  SlEvent parent;
  Dispatch *dispatch;
  const GoEvent *raw; /* NULL for a sample */
} Event;

static void
dispatch_clear (Dispatch *self)
{
  sl_id_map_clear (&self->known);
  sl_vec_clear (&self->handlers);
  g_clear_error (&self->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Dispatch, dispatch_clear)

static void
read_fields (const SlEvent *event, SlFields *fields)
{
  const Event *self = (const Event *) event;
  Dispatch *dispatch = self->dispatch;

  if (self->raw == NULL)
    return;

  const GoEventSpec *spec = &go_event_specs[self->raw->type];

  for (guint i = 0; i < spec->n_arguments && spec->fields[i] != NULL && dispatch->error == NULL; i++)
    {
      guint64 value = self->raw->args[i];
      g_autofree char *text = NULL;

      if (spec->strings & 1u << i)
        text = go_tables_read_string (dispatch->tables, value, &dispatch->error);
      else if (spec->stacks & 1u << i)
        text = go_tables_read_root (dispatch->tables, value, &dispatch->error);

      if (text != NULL)
        sl_fields_add_text (fields, spec->fields[i], text, -1);
      else
        sl_fields_add (fields, spec->fields[i], SL_FIELD_UNSIGNED)->natural = value;
    }
}

static void
read_stack (const SlEvent *event, GArray *frames)
{
  Dispatch *dispatch = ((const Event *) event)->dispatch;

  if (dispatch->error == NULL)
    go_tables_read_stack (dispatch->tables, event->stack, frames, &dispatch->error);
}

static char *
describe_track (const SlEvent *event)
{
  return event->track_id != 0 ? sl_track_describe (&sl_go_format.track_types[GO_TRACK_GOROUTINE], event->track_id, NULL)
                              : g_strdup ("");
}

static const SlEventClass event_class = { .read_fields = read_fields,
                                          .read_stack = read_stack,
                                          .describe_track = describe_track };

static const SlEventHandler *
find_handler (Dispatch *self, guint8 type, guint32 category, GError **error)
{
  guint32 *index = sl_id_map_put (&self->known, (guint64) category << 8 | type);

  if (G_UNLIKELY (*index == SL_NONE))
    {
      g_autofree char *name = type == GO_LOG
                                  ? go_tables_read_string (self->tables, category, error)
                                  : g_strdup (type == GO_CPU_SAMPLE ? "CPUSample" : go_event_specs[type].name);
      if (name == NULL)
        return NULL;

      g_autofree char *key = g_strconcat (type == GO_LOG ? "log/" : "go/", name, NULL);
      SlEventRole role = type == GO_LOG ? SL_EVENT_LOG : type == GO_CPU_SAMPLE ? SL_EVENT_SAMPLE : SL_EVENT_PLAIN;
      *index = self->handlers.len;
      *sl_vec_push (&self->handlers) = self->consumer (
          &(SlEventCallsite){ key, name, type == GO_LOG ? "log" : "go", role,
                              .field_names = go_event_specs[type].fields, .n_field_names = GO_MAX_ARGUMENTS },
          self->data);
    }
  return &self->handlers.at[*index];
}

/* The event's own stack is the last that it has. */
static guint32
stack_of (const GoEvent *event)
{
  guint stacks = go_event_specs[event->type].stacks;
  return stacks != 0 ? go_table_id (event->args[g_bit_storage (stacks) - 1]) : 0;
}

static gboolean
dispatch_timed (Dispatch *self, GoTables *tables, GError **error)
{
  GoWalk *walk = go_walk_new (tables, self->slice.from, self->slice.to);
  GoEvent event = { 0 };
  guint8 is_unwanted[256] = { 0 };

  for (; go_walk_next (walk, &event); go_walk_skip (walk, is_unwanted))
    {
      if (event.type == GO_UNREADABLE)
        continue;

      gboolean is_log = event.type == GO_LOG;
      const SlEventHandler *handler =
          find_handler (self, event.type, is_log ? go_table_id (event.args[1]) : 0, &walk->error);
      if (handler == NULL)
        break;
      is_unwanted[event.type] = handler->call == NULL && !is_log;
      if (handler->call == NULL)
        continue;

      guint64 goroutine = event.before.goroutine != 0 ? event.before.goroutine : event.after.goroutine;
      guint64 place = walk->batch->offset + (guint64) (walk->position.at - walk->bytes);
      Event timed = { { &event_class, go_clock_ns (&self->slice.clock, event.ticks), place, goroutine,
                        stack_of (&event), GO_TRACK_GOROUTINE, .file = self->file },
                      self,
                      &event };

      handler->call (&timed.parent, handler->data);
    }
  return go_walk_finish (walk, error);
}

static gboolean
dispatch_samples (Dispatch *self, const GoRow *batch, GError **error)
{
  const SlEventHandler *handler = find_handler (self, GO_CPU_SAMPLE, 0, error);
  if (handler->call == NULL)
    return TRUE;

  g_autofree guint8 *bytes = g_malloc (batch->size);
  if (!sl_source_read_exactly (self->tables->source, batch->offset, bytes, batch->size, error))
    return FALSE;

  SlCursor cursor = sl_cursor (bytes, batch->size);
  GoSample sample;
  while (go_sample_read (&cursor, &sample))
    if (sample.ticks >= self->slice.from && sample.ticks <= self->slice.to)
      {
        guint64 place = batch->offset + (guint64) (cursor.at - bytes);
        Event event = { { &event_class, go_clock_ns (&self->slice.clock, sample.ticks), place, sample.goroutine,
                          go_table_id (sample.stack), GO_TRACK_GOROUTINE, .file = self->file },
                        self,
                        NULL };

        handler->call (&event.parent, handler->data);
      }
  return TRUE;
}

static gboolean
dispatch (const SlDecoderInput *input, gboolean has_timed, SlEventConsumer consumer, gpointer data, GError **error)
{
  g_auto (Dispatch) self = {
    .tables = input->tables, .slice = go_slice_of (input->info), .file = input->file, .consumer = consumer, .data = data
  };

  SL_VEC_FOREACH (batch, &self.tables->sample_batches)
    if (!dispatch_samples (&self, batch, error))
      return FALSE;
  if (has_timed && !dispatch_timed (&self, input->tables, error))
    return FALSE;
  if (self.error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&self.error));
  return FALSE;
}

gboolean
go_dispatch (const SlDecoderInput *input, SlEventConsumer consumer, gpointer data, GError **error)
{
  return dispatch (input, TRUE, consumer, data, error);
}

gboolean
go_dispatch_samples (const SlDecoderInput *input, SlEventConsumer consumer, gpointer data, GError **error)
{
  return dispatch (input, FALSE, consumer, data, error);
}
