#include "analysis/explain/sl-explanation.h"

static gint64
find_shortest (const SlSpanSet *span_set)
{
  gint64 shortest = G_MAXINT64;

  SL_VEC_FOREACH (member, &span_set->members)
    shortest = MIN (shortest, member->end - member->start);
  return shortest;
}

gboolean
sl_explanation_list (SlExplanation *self, const SlPass *style, GCancellable *cancellable, GError **error)
{
  SlRange whole = sl_store_get_status (self->store).time, starts = self->query->starts;
  gboolean has_brush = sl_brush_is_set (self->brush);
  g_autoptr (SlReducer) distribution = sl_distribution_reducer_new (
      self->query, self->key, self->brush, (SlRange){ MAX (whole.from, starts.from), MIN (whole.to, starts.to) });
  g_autoptr (SlReducer) all = sl_span_set_reducer_new (self->query, self->key, SL_NO_BRUSH);
  g_autoptr (SlReducer) brushed = sl_span_set_reducer_new (self->query, self->key, self->brush);
  SlReducer *reducers[] = { distribution, all, brushed };
  SlPass pass = *style;

  pass.reducers = reducers;
  pass.n_reducers = has_brush ? 3 : 2;

  if (!sl_pass_run (&pass, self->store, cancellable, error))
    return FALSE;

  g_autoptr (SlSpanSet) row = sl_span_set_reducer_take (all);
  g_autoptr (SlSpanSet) slowest = sl_span_set_dup_slowest (row);

  self->distribution = sl_distribution_ref (sl_distribution_reducer_get (distribution));
  self->slowest_from = find_shortest (slowest);
  self->span_sets[0] = self->is_of_pair ? g_steal_pointer (&row) : sl_span_set_dup_typical (row);
  self->span_sets[1] = has_brush || self->is_of_pair ? sl_span_set_reducer_take (brushed) : g_steal_pointer (&slowest);
  return TRUE;
}

gboolean
sl_explanation_look_inside (SlExplanation *self, const SlPass *style, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlReducer) waits = sl_distribution_waits_reducer_new (self->distribution, self->waited_ns);
  SlPass pass = *style;

  pass.reducers = &waits;
  pass.n_reducers = !self->is_of_pair && self->distribution->brushed->count > 0 ? 1 : 0;

  gboolean is_done = self->query->subject->kind != SL_KIND_REGION || self->span_sets[0]->members.len == 0
                     || sl_attribution_take (self->store, self->span_sets, self->attributions,
                                             self->span_sets[1]->members.len > 0 ? 2 : 1, &pass, cancellable, error);

  for (guint i = 0; i < 2; i++)
    g_clear_pointer (&self->span_sets[i], sl_span_set_free);
  return is_done;
}

void
sl_explanation_clear (SlExplanation *self)
{
  g_clear_pointer (&self->distribution, sl_distribution_unref);
  for (guint i = 0; i < 2; i++)
    {
      g_clear_pointer (&self->span_sets[i], sl_span_set_free);
      sl_attribution_clear (&self->attributions[i]);
    }
}
