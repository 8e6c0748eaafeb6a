/* What each thread did: a turn lasts from an `enter` line to its `exit`. */

#include "formats/tracing/sl-tracing-private.h"

/* Only a log without `exit` lines has so many on one thread. */
#define MOST_ENTERED 1024

static TracingTurns *
get_turns (Tracing *self, guint32 thread)
{
  sl_vec_extend (&self->entered, thread + 1);
  g_assert (self->entered.at != NULL);
  return &self->entered.at[thread];
}

static void
mark_turn (Tracing *self, const TracingTurn *turn, guint32 thread, gint64 end, guint8 flags)
{
  SlRange time = { turn->start, MAX (turn->start, end) };

  *(TracingMark *) sl_sorter_add (self->marks) =
      (TracingMark){ .key = { time.from, G_MAXINT64 / 2 - (time.to - time.from), turn->labels },
                     .time = time,
                     .parent = turn->span,
                     .callsite = turn->callsite,
                     .track = thread,
                     .type = TRACING_MARK_TURN,
                     .flags = flags };
}

void
tracing_enter (Tracing *self, const TracingStep *step, guint64 span)
{
  TracingTurns *turns = get_turns (self, step->thread);

  if (turns->len == MOST_ENTERED)
    sl_tally_add (&self->unexited, sl_file_place_get_offset (step->place));
  else
    *sl_vec_push (turns) = (TracingTurn){ step->time, sl_json_stream_get_place (&self->stream, &step->line.span),
                                          self->own.hash, span, step->site.of_verb[TRACING_ENTER] };
}

/* Without threads' IDs, the turns of all lie together and end in any order. */
guint64
tracing_exit (Tracing *self, const TracingStep *step)
{
  TracingTurns *turns = get_turns (self, step->thread);
  TracingTurn *found = NULL;

  for (guint i = turns->len; i-- > 0 && (found == NULL || found->hash != self->own.hash);)
    if (turns->at[i].callsite == step->site.of_verb[TRACING_ENTER]
        && (found == NULL || turns->at[i].hash == self->own.hash))
      found = &turns->at[i];
  if (found == NULL)
    {
      sl_tally_add (&self->unexited, sl_file_place_get_offset (step->place));
      return 0;
    }

  guint64 span = found->span;
  mark_turn (self, found, step->thread, step->time, 0);
  memmove (found, found + 1, (gsize) (sl_vec_last (turns) - found) * sizeof *found);
  turns->len--;
  return span;
}

void
tracing_end_turns (Tracing *self)
{
  SL_VEC_FOREACH (turns, &self->entered)
    SL_VEC_FOREACH (turn, turns)
      if (self->n_lines[TRACING_EXIT] > 0)
        mark_turn (self, turn, (guint32) (turns - self->entered.at), self->time.to, SL_SPAN_NO_END);
      else
        sl_tally_add (&self->unexited, sl_file_place_get_offset (turn->labels));
}
