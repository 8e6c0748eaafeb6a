#include "ingest/sl-flow-joiner.h"

/* One start may have several ends, so a flow is forgotten only after so many others have ended. */
#define MOST_ENDED 100000

void
sl_flow_joiner_clear (SlFlowJoiner *self)
{
  SL_VEC_FOREACH (awaited, &self->awaited)
    sl_vec_clear (&awaited->starts);
  sl_vec_clear (&self->awaited);
  sl_vec_clear (&self->known);
  sl_vec_clear (&self->ended);
  sl_vec_clear (&self->spare);
  sl_id_map_clear (&self->by_id);
}

SlFlowEnd
sl_flow_joiner_place (const SlFlowJoiner *self, guint32 slice, gint64 time, guint32 callsite)
{
  const SlSpan *span = sl_segment_file_builder_peek (self->builder, slice);

  return (SlFlowEnd){
    time, { span->start, span->end }, sl_loaded_trace_row_of (span->track), span->callsite, span->depth, callsite
  };
}

void
sl_flow_joiner_leave (SlFlowJoiner *self, guint64 id, const SlFlowEnd *end)
{
  guint32 *index = sl_id_map_put (&self->by_id, id);

  if (*index == SL_NONE)
    *index = self->spare.len > 0 ? self->spare.at[--self->spare.len] : self->known.len;
  sl_vec_extend (&self->known, *index + 1);
  g_assert (self->known.at != NULL);
  self->known.at[*index] = (SlKnownFlow){ *end, FALSE };
}

static void
remember_ended (SlFlowJoiner *self, guint64 id)
{
  guint place = (guint) (self->n_ended++ % MOST_ENDED);

  if (place == self->ended.len)
    {
      *sl_vec_push (&self->ended) = id;
      return;
    }

  guint64 oldest = self->ended.at[place];
  guint32 index = oldest != id ? sl_id_map_get (&self->by_id, oldest) : SL_NONE;

  if (index != SL_NONE && self->known.at[index].has_ended)
    *sl_vec_push (&self->spare) = sl_id_map_remove (&self->by_id, oldest);
  self->ended.at[place] = id;
}

/* Good until a flow next leaves. */
static const SlFlowEnd *
find (SlFlowJoiner *self, guint64 id, gboolean is_end)
{
  guint32 index = sl_id_map_get (&self->by_id, id);

  if (index == SL_NONE)
    return NULL;
  if (is_end && !self->known.at[index].has_ended)
    remember_ended (self, id);
  self->known.at[index].has_ended |= is_end;
  return &self->known.at[index].last;
}

void
sl_flow_joiner_let_lapse (SlFlowJoiner *self, guint64 id)
{
  find (self, id, TRUE);
}

void
sl_flow_joiner_forget (SlFlowJoiner *self, guint64 id)
{
  if (sl_id_map_get (&self->by_id, id) != SL_NONE)
    *sl_vec_push (&self->spare) = sl_id_map_remove (&self->by_id, id);
}

gboolean
sl_flow_joiner_reach (SlFlowJoiner *self, guint64 id, const SlFlowEnd *end, gboolean is_end)
{
  const SlFlowEnd *from = find (self, id, is_end);

  if (from != NULL)
    sl_segment_file_builder_add_flow (self->builder, &(SlFlow){ *from, *end });
  return from != NULL;
}

gboolean
sl_flow_joiner_await (SlFlowJoiner *self, guint64 id, guint32 track, guint64 offset)
{
  const SlFlowEnd *from = find (self, id, TRUE);

  sl_vec_extend (&self->awaited, track + 1);
  g_assert (self->awaited.at != NULL);
  if (self->awaited.at[track].starts.len == 0)
    self->awaited.at[track].offset = offset;
  if (from != NULL)
    *sl_vec_push (&self->awaited.at[track].starts) = *from;
  return from != NULL;
}

void
sl_flow_joiner_arrive (SlFlowJoiner *self, guint32 track, guint32 slice)
{
  if (track >= self->awaited.len)
    return;
  SL_VEC_FOREACH (from, &self->awaited.at[track].starts)
    sl_segment_file_builder_add_flow (
        self->builder,
        &(SlFlow){ *from, sl_flow_joiner_place (self, slice, sl_segment_file_builder_peek (self->builder, slice)->start,
                                                from->flow) });
  self->awaited.at[track].starts.len = 0;
}
