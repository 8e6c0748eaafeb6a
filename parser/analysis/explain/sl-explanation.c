#include "analysis/explain/sl-explanation.h"

#include "analysis/explain/sl-time-sample.h"

/* Each row's reducers. Those that it does not need are NULL. */
enum
{
  DISTRIBUTION,
  ALL,
  CHOSEN,
  N_REDUCERS
};

static gint64
find_shortest (const SlSpanSet *span_set)
{
  gint64 shortest = G_MAXINT64;

  SL_VEC_FOREACH (member, &span_set->members)
    shortest = MIN (shortest, member->end - member->start);
  return shortest;
}

static void
make_reducers (const SlExplanation *self, SlReducer *reducers[N_REDUCERS])
{
  SlRange whole = sl_store_get_status (self->store).time, starts = self->query->starts;

  if (self->wants_distribution)
    reducers[DISTRIBUTION] = sl_distribution_reducer_new (
        self->query, self->key, self->brush, (SlRange){ MAX (whole.from, starts.from), MIN (whole.to, starts.to) });
  reducers[ALL] = sl_span_set_reducer_new (self->query, self->key, SL_NO_BRUSH);
  if (!sl_brush_is_set (self->brush) && self->filter == NULL)
    return;
  reducers[CHOSEN] = sl_span_set_reducer_new (self->query, self->key, self->brush);
  sl_span_set_reducer_narrow (reducers[CHOSEN], self->filter);
}

static void
choose_sets (SlExplanation *self, SlReducer *const reducers[N_REDUCERS])
{
  g_autoptr (SlSpanSet) row = sl_span_set_reducer_take (reducers[ALL]);
  g_autoptr (SlSpanSet) chosen = reducers[CHOSEN] != NULL ? sl_span_set_reducer_take (reducers[CHOSEN]) : NULL;
  g_autoptr (SlSpanSet) slowest = sl_span_set_dup_slowest (row);

  self->row = (SlSetSize){ row->members.len, row->is_sampled };
  if (chosen != NULL)
    self->chosen = (SlSetSize){ chosen->members.len, chosen->is_sampled };
  if (self->wants_distribution)
    self->distribution = sl_distribution_ref (sl_distribution_reducer_get (reducers[DISTRIBUTION]));
  self->slowest_from = find_shortest (slowest);

  self->span_sets[0] = self->mode == SL_EXPLAIN_TAIL                       ? sl_span_set_dup_typical (row)
                       : self->mode == SL_EXPLAIN_CHOSEN && chosen != NULL ? g_steal_pointer (&chosen)
                                                                           : g_steal_pointer (&row);
  self->span_sets[1] =
      self->mode == SL_EXPLAIN_TAIL && chosen == NULL ? g_steal_pointer (&slowest) : g_steal_pointer (&chosen);
}

gboolean
sl_explanations_select (SlExplanation *const *rows, guint n_rows, const SlPass *base, GCancellable *cancellable,
                        GError **error)
{
  guint n_reducers = n_rows * N_REDUCERS;
  g_autofree SlReducer **reducers = g_new0 (SlReducer *, n_reducers);

  for (gsize i = 0; i < n_rows; i++)
    make_reducers (rows[i], reducers + i * N_REDUCERS);

  gboolean is_done = sl_pass_run_with (base, reducers, n_reducers, rows[0]->store, cancellable, error);

  for (gsize i = 0; is_done && i < n_rows; i++)
    choose_sets (rows[i], reducers + i * N_REDUCERS);
  for (guint i = 0; i < n_reducers; i++)
    g_clear_pointer (&reducers[i], sl_reducer_free);
  return is_done;
}

gboolean
sl_explanation_attribute (SlExplanation *self, const SlPass *base, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlReducer) waits = NULL;
  SlPass pass = { &waits, 1, base->progress, base->data, base->is_background };

  if (self->mode == SL_EXPLAIN_TAIL && self->distribution != NULL && self->distribution->brushed->count > 0)
    {
      self->waited_ns = g_new0 (gint64, SL_MAX_BRUSHED);
      waits = sl_distribution_waits_reducer_new (self->distribution, self->waited_ns);
    }

  guint n_sets = self->span_sets[0]->members.len == 0                                ? 0
                 : self->span_sets[1] != NULL && self->span_sets[1]->members.len > 0 ? 2
                                                                                     : 1;

  if (n_sets > 0 && self->span_sets[0]->is_sampled && self->span_sets[n_sets - 1]->is_sampled)
    sl_time_sample_take (self->span_sets, n_sets, sl_store_get_status (self->store).time,
                         sl_time_sample_count_slices (self->store, 1));

  gboolean is_done =
      n_sets == 0
      || sl_attribution_take (self->store, self->span_sets, self->attributions, n_sets, &pass, cancellable, error);

  for (guint i = 0; i < 2; i++)
    g_clear_pointer (&self->span_sets[i], sl_span_set_free);
  return is_done;
}

void
sl_explanation_clear (SlExplanation *self)
{
  g_clear_pointer (&self->distribution, sl_distribution_unref);
  g_clear_pointer (&self->waited_ns, g_free);
  for (guint i = 0; i < 2; i++)
    {
      g_clear_pointer (&self->span_sets[i], sl_span_set_free);
      sl_attribution_clear (&self->attributions[i]);
    }
}
