#include "store/link/sl-lost-events.h"

#define MOST_RANGES 2048
#define MOST_LOST_AT_WRAP (1u << 24)

typedef struct
{
  gint64 time;
  guint32 number;
} Writer;

struct _SlLostEvents
{
  SlIdMap by_id;
  SL_VEC (Writer) writers;
  SL_VEC (guint32) vacant;
  SL_VEC (SlRange) ranges;
  gboolean has_seen_events;
  gboolean has_forgotten;
};

SlLostEvents *
sl_lost_events_new (void)
{
  return g_new0 (SlLostEvents, 1);
}

void
sl_lost_events_free (SlLostEvents *self)
{
  sl_id_map_clear (&self->by_id);
  sl_vec_clear (&self->writers);
  sl_vec_clear (&self->vacant);
  sl_vec_clear (&self->ranges);
  g_free (self);
}

static int
compare_ranges (const void *a, const void *b)
{
  return SL_COMPARE (((const SlRange *) a)->from, ((const SlRange *) b)->from);
}

static void
join_ranges (SlLostEvents *self)
{
  sl_vec_sort (&self->ranges, compare_ranges);
  for (gint64 reach = 0; self->ranges.len > MOST_RANGES / 2; reach = 2 * reach + 1)
    {
      SlRange *last = self->ranges.at;

      SL_VEC_FOREACH (range, &self->ranges)
        if (range->from - last->to <= reach)
          last->to = MAX (last->to, range->to);
        else
          *++last = *range;
      self->ranges.len = (guint) (last - self->ranges.at) + 1;
    }
}

/* Numbers count from 1. A writer's first only says where it stands if earlier events were cut away, and not lost. */
static void
add_numbering (SlLostEvents *self, const SlNumbering *numbering, SlDiagnostics *diagnostics)
{
  guint32 *index = sl_id_map_put (&self->by_id, numbering->writer);
  gboolean are_seen = numbering->type == SL_NUMBERS_SEEN;
  guint32 absent_until = are_seen ? numbering->first - 1 : numbering->last;

  self->has_seen_events |= are_seen;
  if (*index == SL_NONE)
    {
      gboolean is_base = self->has_forgotten || !self->has_seen_events;
      *index = self->vacant.len > 0 ? self->vacant.at[--self->vacant.len] : self->writers.len;
      sl_vec_extend (&self->writers, *index + 1);
      self->writers.at[*index] = (Writer){ numbering->time.from, is_base ? absent_until : 0 };
    }

  Writer *writer = &self->writers.at[*index];
  /* Numbers wrap. Otherwise an event's number falls when a new thread has taken over the ID, and a stated one when it
   * was stated late. */
  gboolean falls = absent_until < writer->number && absent_until - writer->number > MOST_LOST_AT_WRAP;
  guint32 gap = !falls ? absent_until - writer->number : are_seen ? absent_until : 0;

  if (gap > 0)
    {
      SlRange time = { MIN (writer->time, numbering->time.from), numbering->time.from };

      sl_diagnostics_add (diagnostics, &sl_diagnostic_lost_events, gap, time.from);
      *sl_vec_push (&self->ranges) = time;
    }
  *writer = (Writer){ numbering->time.to, are_seen || gap > 0 ? numbering->last : writer->number };

  if (numbering->type == SL_NUMBERS_ENDED)
    *sl_vec_push (&self->vacant) = sl_id_map_remove (&self->by_id, numbering->writer);
  if (self->ranges.len > MOST_RANGES)
    join_ranges (self);
}

static void
forget_writers (SlLostEvents *self)
{
  sl_id_map_clear (&self->by_id);
  self->writers.len = self->vacant.len = 0;
}

void
sl_lost_events_add (SlLostEvents *self, const SlSegment *segment, SlDiagnostics *diagnostics)
{
  if (segment->index == segment->first_index)
    {
      forget_writers (self);
      self->has_forgotten = self->has_seen_events = FALSE;
    }
  SL_VEC_FOREACH (numbering, &segment->numberings)
    if (numbering->type != SL_NUMBERS_FORGET)
      add_numbering (self, numbering, diagnostics);
    else
      {
        forget_writers (self);
        self->has_forgotten = TRUE;
      }
}

void
sl_lost_events_list (const SlLostEvents *self, GArray *ranges)
{
  g_array_append_vals (ranges, self->ranges.at, self->ranges.len);
}

void
sl_lost_events_save (const SlLostEvents *self, GString *out)
{
  sl_put_vec (out, &self->ranges);
}

void
sl_lost_events_restore (SlLostEvents *self, SlCursor *in)
{
  sl_cursor_vec (in, &self->ranges);
}
