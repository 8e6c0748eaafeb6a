/* Old batches have no sizes, so a survey first reads the whole file, and passes its tables on. The processors' events
 * are then merged by time, as far as their goroutines' numbers allow. */

#include "formats/go/old/sl-go-old.h"

#include <glib/gi18n-lib.h>

#include "formats/go/old/sl-go-interpreter.h"

#include "base/sl-heap.h"
#include "formats/go/sl-go-private.h"
#include "io/sl-error.h"
#include "io/sl-spool.h"
#include "model/sl-diagnostics.h"
#include "text/sl-humanize.h"

#define MAX_PROCESSORS 4096
#define SURVEY_WINDOW ((gsize) 1024 * 1024)
#define MOST_STRETCH ((guint64) 64 * 1024)

/* Events of one processor that follow one another in the file. */
typedef struct
{
  guint64 offset, size;
  guint64 ticks; /* before the first */
} Stretch;

typedef struct
{
  GoOldProcessor state;
  SL_VEC (Stretch) stretches;
  guint next_stretch;
  SL_VEC (guint8) buffers[2]; /* in turn, so that an event's body outlasts the reading of the next */
  SlCursor cursor;
  GoOldEvent head;
} Processor;

typedef struct
{
  SlStream parent;
  SlSource *old;
  GoBatcher batcher;
  gsize n_taken; /* of the batcher's bytes */
  guint minor;
  SL_VEC (Processor) processors;

  /* The survey. */
  guint64 offset;
  GoOldEvent event;
  SlIdMap by_id;
  guint64 batch_processor;
  Stretch *stretch; /* or NULL */
  guint64 frequency, last_string, last_stack, n_stacks;

  /* The merge. */
  GoInterpreter *interpreter;
  SlHeap heads;
  SL_VEC (guint32) waiting; /* processors whose heads are not ready */
  gboolean is_done;
} Translation;

static void
translation_free (SlStream *stream)
{
  Translation *self = (Translation *) stream;

  SL_VEC_FOREACH (processor, &self->processors)
    {
      sl_vec_clear (&processor->stretches);
      sl_vec_clear (&processor->buffers[0]);
      sl_vec_clear (&processor->buffers[1]);
    }
  sl_vec_clear (&self->processors);
  sl_id_map_clear (&self->by_id);
  g_clear_pointer (&self->interpreter, go_interpreter_free);
  sl_vec_clear (&self->heads);
  sl_vec_clear (&self->waiting);
  go_batcher_clear (&self->batcher);
  sl_source_unref (self->old);
  g_free (self);
}

static inline gboolean
is_merged (const GoOldEvent *event)
{
  return event->is_timed && event->type != GO_OLD_CPU_SAMPLE;
}

/* The survey */

static gboolean
begin_stretch (Translation *self, guint64 ticks, GError **error)
{
  guint32 *index = sl_id_map_put (&self->by_id, self->batch_processor);

  if (*index == SL_NONE)
    {
      *index = self->processors.len;
      *sl_vec_push (&self->processors) = (Processor){ .state.id = self->batch_processor };
    }
  self->stretch = sl_vec_push (&self->processors.at[*index].stretches);
  *self->stretch = (Stretch){ self->offset, 0, ticks };
  if (self->processors.len <= MAX_PROCESSORS)
    return TRUE;
  return SL_FAIL (error, SL_ERROR_LIMIT, _ ("The trace has more than %d processors, which is the limit."),
                  MAX_PROCESSORS);
}

static void
take_table_row (Translation *self, const GoOldEvent *event)
{
  const guint64 *args = event->args;

  if (event->type == GO_OLD_BATCH)
    {
      self->batch_processor = args[0];
      self->stretch = NULL;
    }
  else if (event->type == GO_OLD_FREQUENCY)
    self->frequency = args[0];
  else if (event->type == GO_OLD_STRING)
    {
      go_batcher_add_string (&self->batcher, args[0], event->body.at, sl_cursor_left (&event->body));
      self->last_string = MAX (self->last_string, MIN (args[0], G_MAXINT32));
    }
  else if (event->type == GO_OLD_STACK)
    {
      go_batcher_add_stack (&self->batcher, event->body.at, sl_cursor_left (&event->body));
      self->n_stacks++;
    }
  else if (event->type == GO_OLD_CPU_SAMPLE)
    go_batcher_add_sample (&self->batcher, &(GoSample){ args[0], args[2], event->stack, GO_NO_THREAD, args[1] });
}

static gboolean advance (Translation *self, Processor *processor, GError **error);

/* The runtime writes its clock's rate after the last event, and then the stacks, which it numbers from 1. */
static gboolean
end_survey (Translation *self, gboolean is_whole, GError **error)
{
  const char *damage = sl_source_get_damage (self->old);

  if (self->frequency == 0)
    return SL_FAIL (
        error, SL_ERROR_READ,
        _ ("%s%sThe trace is cut off or damaged at byte %s. Before version 1.22, Go writes its clock's rate "
           "last, so no time in it can be told. Let the program call trace.Stop, or copy the file again."),
        damage != NULL ? damage : "", damage != NULL ? " " : "", sl_humanize_count (self->offset).text);
  self->parent.damage =
      go_is_header_at (self->old, self->offset) ? go_describe_joined (self->offset)
      : damage == NULL && (!is_whole || self->n_stacks < self->last_stack)
          ? g_strdup_printf (_ ("The trace is cut off or damaged at byte %s, among its stacks. All its events are "
                                "there, but some lack their stacks, and some goroutines their names."),
                             sl_humanize_count (self->offset).text)
          : g_strdup (damage);

  self->interpreter = go_interpreter_new (&self->batcher, self->minor, self->last_string + 1);
  SL_VEC_FOREACH (processor, &self->processors)
    {
      if (!advance (self, processor, error))
        return FALSE;
      sl_heap_push (&self->heads, (gint64) processor->head.ticks, (guint64) (processor - self->processors.at));
    }
  return TRUE;
}

static gboolean
survey_window (Translation *self, GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *bytes = g_malloc (SURVEY_WINDOW);
  gssize got = sl_source_read (self->old, self->offset, bytes, SURVEY_WINDOW, cancellable, error);

  if (got < 0)
    return FALSE;

  gboolean is_last = (gsize) got < SURVEY_WINDOW;
  for (SlCursor cursor = sl_cursor (bytes, (gsize) got); sl_cursor_left (&cursor) > (is_last ? 0 : GO_OLD_MAX_EVENT);)
    {
      const guint8 *start = cursor.at;
      guint64 ticks = self->event.ticks;

      if ((self->frequency != 0 && *start == 'g' && go_is_header_at (self->old, self->offset))
          || !go_old_event_read (&cursor, &self->event))
        return end_survey (self, FALSE, error);
      if (!is_merged (&self->event))
        take_table_row (self, &self->event);
      else if ((self->stretch == NULL || self->offset - self->stretch->offset > MOST_STRETCH)
               && !begin_stretch (self, ticks, error))
        return FALSE;

      self->offset += (guint64) (cursor.at - start);
      self->last_stack = MAX (self->last_stack, self->event.stack);
      if (is_merged (&self->event) && self->stretch != NULL)
        self->stretch->size = self->offset - self->stretch->offset;
    }
  return !is_last || end_survey (self, TRUE, error);
}

/* The merge */

/* After its last event, a processor's head has no type. */
static gboolean
advance (Translation *self, Processor *processor, GError **error)
{
  do
    {
      if (sl_cursor_left (&processor->cursor) == 0 && processor->next_stretch == processor->stretches.len)
        {
          processor->head.type = GO_OLD_NONE;
          return TRUE;
        }
      if (sl_cursor_left (&processor->cursor) == 0)
        {
          const Stretch *stretch = &processor->stretches.at[processor->next_stretch];
          guint turn = processor->next_stretch++ % 2;

          sl_vec_reserve (&processor->buffers[turn], stretch->size);
          if (!sl_source_read_exactly (self->old, stretch->offset, processor->buffers[turn].at, stretch->size, error))
            return FALSE;
          processor->cursor = sl_cursor (processor->buffers[turn].at, stretch->size);
          processor->head.ticks = stretch->ticks;
        }
      if (!go_old_event_read (&processor->cursor, &processor->head))
        {
          sl_source_set_changed_error (error);
          return FALSE;
        }
    }
  while (!is_merged (&processor->head));
  return TRUE;
}

/* The earliest that is ready. If none is, events are missing, and the earliest goes on regardless. */
static Processor *
choose (Translation *self)
{
  guint earliest = 0;

  while (earliest < self->waiting.len
         && !go_interpreter_is_ready (self->interpreter, &self->processors.at[self->waiting.at[earliest]].head))
    earliest++;

  while (earliest == self->waiting.len && self->heads.len > 0)
    {
      guint32 index = (guint32) sl_heap_pop (&self->heads).value;

      if (go_interpreter_is_ready (self->interpreter, &self->processors.at[index].head))
        return &self->processors.at[index];
      *sl_vec_push (&self->waiting) = index;
      earliest++;
    }
  if (self->waiting.len == 0)
    return NULL;

  earliest %= self->waiting.len;
  Processor *chosen = &self->processors.at[self->waiting.at[earliest]];
  memmove (self->waiting.at + earliest, self->waiting.at + earliest + 1,
           (--self->waiting.len - earliest) * sizeof *self->waiting.at);
  return chosen;
}

static gboolean
merge_event (Translation *self, GError **error)
{
  Processor *processor = choose (self);

  if (processor == NULL)
    {
      go_batcher_finish (&self->batcher, self->frequency);
      return self->is_done = TRUE;
    }

  GoOldEvent event = processor->head;
  if (!advance (self, processor, error))
    return FALSE;
  go_interpreter_take (self->interpreter, &processor->state, &event, &processor->head);
  if (processor->head.type != GO_OLD_NONE)
    sl_heap_push (&self->heads, (gint64) processor->head.ticks, (guint64) (processor - self->processors.at));

  if (go_interpreter_count_goroutines (self->interpreter) <= SL_MAX_OPEN_SPANS)
    return TRUE;
  sl_set_open_spans_error (error);
  return FALSE;
}

static gssize
translation_read (SlStream *stream, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  Translation *self = (Translation *) stream;
  GString *out = self->batcher.out;

  if (self->n_taken == out->len)
    self->n_taken = g_string_truncate (out, 0)->len;
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return -1;
  while (out->len == 0 && !self->is_done)
    if (!(self->interpreter == NULL ? survey_window (self, cancellable, error) : merge_event (self, error)))
      return -1;

  size = MIN (size, out->len - self->n_taken);
  memcpy (buffer, out->str + self->n_taken, size);
  self->n_taken += size;
  return (gssize) size;
}

SlSource *
go_old_translate (SlSource *old, guint minor, const char *folder, GError **error)
{
  char header[GO_HEADER_SIZE];

  if (!sl_source_read_exactly (old, 0, header, sizeof header, error))
    return NULL;

  Translation *self = g_new (Translation, 1);
  *self = (Translation){ { translation_read, translation_free, -1, NULL },
                         sl_source_ref (old),
                         { g_string_new_len (header, sizeof header) },
                         .minor = minor,
                         .offset = GO_HEADER_SIZE };
  return sl_spool_new (&self->parent, folder);
}
