#include "formats/chrome/sl-chrome-flows.h"

void
chrome_flows_clear (ChromeFlows *self)
{
  SL_VEC_FOREACH (awaited, &self->awaited)
    sl_vec_clear (&awaited->starts);
  sl_vec_clear (&self->awaited);
  sl_vec_clear (&self->open);
  sl_vec_clear (&self->spare);
  sl_id_map_clear (&self->by_id);
}

SlFlowEnd
chrome_flows_place (const ChromeFlows *self, guint32 slice, gint64 time, guint32 callsite)
{
  const SlSpan *span = sl_archiver_peek (self->archiver, slice);

  return (SlFlowEnd){ time,    { span->start, span->end }, sl_whole_row_of (span->track), span->callsite, span->depth,
                      callsite };
}

void
chrome_flows_leave (ChromeFlows *self, guint64 id, const SlFlowEnd *end)
{
  guint32 *index = sl_id_map_put (&self->by_id, id);

  if (*index == SL_NONE)
    *index = self->spare.len > 0 ? self->spare.at[--self->spare.len] : self->open.len;
  sl_vec_extend (&self->open, *index + 1);
  g_assert (self->open.at != NULL);
  self->open.at[*index] = *end;
}

/* Good until a flow next leaves. */
static const SlFlowEnd *
find (ChromeFlows *self, guint64 id, gboolean forgets)
{
  guint32 index = forgets ? sl_id_map_remove (&self->by_id, id) : sl_id_map_get (&self->by_id, id);

  if (index != SL_NONE && forgets)
    *sl_vec_push (&self->spare) = index;
  return index != SL_NONE ? &self->open.at[index] : NULL;
}

gboolean
chrome_flows_reach (ChromeFlows *self, guint64 id, const SlFlowEnd *end, gboolean is_last)
{
  const SlFlowEnd *from = find (self, id, is_last);

  if (from != NULL)
    sl_archiver_add_flow (self->archiver, &(SlFlow){ *from, *end });
  return from != NULL;
}

gboolean
chrome_flows_await (ChromeFlows *self, guint64 id, guint32 track, guint64 offset)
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
chrome_flows_arrive (ChromeFlows *self, guint32 track, guint32 slice)
{
  if (track >= self->awaited.len)
    return;
  SL_VEC_FOREACH (from, &self->awaited.at[track].starts)
    sl_archiver_add_flow (
        self->archiver,
        &(SlFlow){ *from,
                   chrome_flows_place (self, slice, sl_archiver_peek (self->archiver, slice)->start, from->flow) });
  self->awaited.at[track].starts.len = 0;
}
