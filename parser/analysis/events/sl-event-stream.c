#include "analysis/events/sl-event-stream.h"

/* Of segments that are held in part. Only a clock that jumps back and forth leaves more than two. */
#define MOST_PARTS 8

typedef struct
{
  gint64 time;
  guint64 place;
  gsize offset;
  gsize size;
} Line;

typedef struct _StreamReducer StreamReducer;

typedef struct
{
  const StreamReducer *reducer;
  guint subtrace;
  gint64 begins;
  SL_VEC (Line) lines;
  guint next;
  GString *text;

  SlFields scratch;
} Part;

struct _StreamReducer
{
  SlReducer parent;
  SlStore *store;
  SlEventFilter filter;
  SlEventSink sink;
  GPtrArray *held; /* Part, in the order of the segments */
  gint64 now;
  guint64 n_late;
  guint subtrace;
};

static void
part_clear (gpointer data)
{
  Part *part = data;

  sl_vec_clear (&part->lines);
  g_string_free (part->text, TRUE);

  sl_fields_clear (&part->scratch);
}

static void
part_unref (gpointer part)
{
  g_atomic_rc_box_release_full (part, part_clear);
}

static void
print_event (const SlEvent *event, const SlEventCallsite *callsite, gpointer data)
{
  Part *part = data;
  gsize offset = part->text->len;

  part->reducer->sink.print (event, callsite, &part->scratch, part->text, part->reducer->sink.data);
  *sl_vec_push (&part->lines) = (Line){ event->time, event->place, offset, part->text->len - offset };
  part->begins = MIN (part->begins, event->time);
}

static int
compare_lines (const void *a, const void *b)
{
  const Line *x = a, *y = b;

  return x->time != y->time ? SL_COMPARE (x->time, y->time) : SL_COMPARE (x->place, y->place);
}

static gpointer
stream_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  StreamReducer *self = (StreamReducer *) reducer;
  Part *part = g_atomic_rc_box_new (Part);

  *part = (Part){ self, segment->subtrace, segment->time.from, .text = g_string_new (NULL) };
  if (!sl_events_walk (self->store, segment->index, &self->filter, SL_ALL_ROLES, print_event, part, error))
    g_clear_pointer (&part, part_unref);
  else
    sl_vec_sort (&part->lines, compare_lines);
  return part;
}

static gboolean
emit_until (StreamReducer *self, gint64 time, GError **error)
{
  while (self->held->len > 0)
    {
      Part *first = self->held->pdata[0];

      for (guint i = 1; i < self->held->len; i++)
        {
          Part *other = self->held->pdata[i];

          first = other->lines.at[other->next].time < first->lines.at[first->next].time ? other : first;
        }

      const Line *line = &first->lines.at[first->next];

      if (line->time > time && self->held->len <= MOST_PARTS)
        break;
      if (!self->sink.emit (first->text->str + line->offset, line->size, self->sink.data, error))
        return FALSE;
      self->n_late += line->time < self->now;
      self->now = MAX (self->now, line->time);
      if (++first->next == first->lines.len)
        g_ptr_array_remove (self->held, first);
    }
  return TRUE;
}

static gboolean
stream_merge (SlReducer *reducer, gpointer data, GError **error)
{
  StreamReducer *self = (StreamReducer *) reducer;
  Part *part = data;

  /* To merge several files, a segment of each would have to be held. */
  if (part->subtrace != self->subtrace)
    {
      if (!emit_until (self, G_MAXINT64, error))
        return FALSE;
      self->subtrace = part->subtrace;
      self->now = G_MININT64;
    }
  if (part->lines.len > 0)
    g_ptr_array_add (self->held, g_atomic_rc_box_acquire (part));
  return part->begins > SL_TIME_MAX || emit_until (self, part->begins, error);
}

static void
stream_clear (SlReducer *reducer)
{
  g_ptr_array_unref (((StreamReducer *) reducer)->held);
}

SlReducer *
sl_event_stream_reducer_new (SlStore *store, const SlEventFilter *filter, const SlEventSink *sink)
{
  StreamReducer *self = g_new (StreamReducer, 1);

  *self = (StreamReducer){ { sl_needs_during (SL_NEEDS_EVENTS, filter->time), stream_map, stream_merge, part_unref,
                             NULL, stream_clear },
                           store,
                           *filter,
                           *sink,
                           g_ptr_array_new_with_free_func (part_unref),
                           G_MININT64,
                           0 };
  return &self->parent;
}

gboolean
sl_event_stream_reducer_finish (SlReducer *reducer, guint64 *n_late, GError **error)
{
  gboolean is_done = emit_until ((StreamReducer *) reducer, G_MAXINT64, error);

  *n_late = ((StreamReducer *) reducer)->n_late;
  return is_done;
}
