#include "analysis/details/sl-task-log.h"

#include "analysis/events/sl-event-filter.h"

typedef struct
{
  SlTaskLog *task_log;
  guint64 id;
  SlIdMap family; /* the IDs of the task and of its descendants */

  SlFields fields;
} Reader;

static void
reader_clear (Reader *self)
{
  sl_id_map_clear (&self->family);

  sl_fields_clear (&self->fields);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

static void
line_clear (SlTaskLogLine *line)
{
  g_free (line->text);
  g_free (line->track);
}

void
sl_task_log_free (SlTaskLog *self)
{
  SL_VEC_FOREACH (line, &self->lines)
    line_clear (line);
  sl_vec_clear (&self->lines);
  g_free (self);
}

static gboolean
comes_before (const SlSpanRef *a, const SlSpanRef *b)
{
  return a->start != b->start ? a->start < b->start : a->end > b->end;
}

/* Takes the line's texts. */
static void
add_line (SlTaskLog *self, SlTaskLogLine line)
{
  SlTaskLogLine *at = sl_vec_push (&self->lines);

  for (; at > self->lines.at && comes_before (&line.place, &at[-1].place); at--)
    at[0] = at[-1];
  *at = line;
  if (self->n_lines++ >= SL_MAX_TASK_LOG_LINES)
    line_clear (&self->lines.at[--self->lines.len]);
}

static void
on_log (const SlEvent *event, const SlEventCallsite *callsite, gpointer data)
{
  Reader *self = data;

  sl_event_read_fields (event, &self->fields);

  int task = sl_fields_find (&self->fields, "task"), message = sl_fields_find (&self->fields, "message");

  if (task < 0 || message < 0 || sl_id_map_get (&self->family, self->fields.items.at[task].natural) == SL_NONE)
    return;

  GString *text = g_string_new (callsite->name);

  sl_fields_print_value (&self->fields, (guint) message, g_string_append (text, text->len > 0 ? ": " : ""));
  add_line (self->task_log, (SlTaskLogLine){ { SL_NONE, 0, event->time, event->time },
                                             g_string_free (text, FALSE),
                                             sl_event_describe_track (event),
                                             TRUE,
                                             FALSE });
}

/* Parents may come after their children, so this goes round until none is new. */
static void
find_family (Reader *self, const SlSpans *tasks)
{
  for (guint n_known = 0; n_known < self->family.len;)
    {
      n_known = self->family.len;
      SL_VEC_FOREACH (task, tasks)
        if (task->parent != SL_NONE && sl_id_map_get (&self->family, tasks->at[task->parent].id) != SL_NONE)
          *sl_id_map_put (&self->family, task->id) = TRUE;
    }
}

static void
read_spans (Reader *self, const SlSegment *segment)
{
  const SlSpans *tasks = &segment->spans[SL_KIND_TASK];

  find_family (self, tasks);
  SL_VEC_FOREACH (task, tasks)
    if (task->id == self->id && !(self->task_log->flags & SL_SPAN_COUNTED))
      {
        self->task_log->time = (SlRange){ task->start, sl_span_is_open (task) ? segment->time.to : task->end };
        self->task_log->flags = task->flags;
      }
  SL_VEC_FOREACH (region, &segment->spans[SL_KIND_REGION])
    if ((region->flags & SL_SPAN_ENDS_HERE) && region->owner != SL_NONE
        && sl_id_map_get (&self->family, tasks->at[region->owner].id) != SL_NONE)
      add_line (self->task_log,
                (SlTaskLogLine){ sl_span_ref_of (segment, SL_KIND_REGION, region),
                                 g_strdup (sl_segment_callsite (segment, region)->name),
                                 sl_segment_describe_track (segment, &segment->tracks.at[region->track]), FALSE,
                                 (region->flags & SL_SPAN_INCOMPLETE) != 0 });
}

SlTaskLog *
sl_task_log_load (SlStore *store, guint subtrace, guint64 id, gint64 start, guint max_segments,
                  GCancellable *cancellable, GError **error)
{
  g_autoptr (SlTaskLog) task_log = g_memdup2 (&(SlTaskLog){ { start, start }, SL_SPAN_NO_END }, sizeof (SlTaskLog));
  g_auto (Reader) reader = { task_log, id };
  SlRange segments = sl_store_get_linked_segments (store, subtrace);

  *sl_id_map_put (&reader.family, id) = TRUE;
  for (guint index = (guint) segments.from; index <= segments.to && !(task_log->flags & SL_SPAN_COUNTED); index++)
    {
      if (sl_store_get_segment_time (store, index).to < start)
        continue;
      if (max_segments-- == 0)
        break;

      g_autoptr (SlSegment) segment = sl_store_get_segment (store, index, cancellable, error);

      if (segment == NULL)
        return NULL;
      read_spans (&reader, segment);
      if (!sl_events_walk (store, index, &SL_ALL_EVENTS, 1u << SL_EVENT_LOG, on_log, &reader, error))
        return NULL;
    }
  return g_steal_pointer (&task_log);
}
