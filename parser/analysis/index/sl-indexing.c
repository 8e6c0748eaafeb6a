#include "analysis/index/sl-indexing.h"

#include "analysis/explain/sl-explanation.h"
#include "analysis/findings/sl-overview.h"
#include "analysis/stats/sl-dominant-root.h"

gboolean
sl_indexing_run (SlIndexing *self, const SlPass *base, GCancellable *cancellable, GError **error)
{
  SlStore *store = sl_lod_tree_get_store (self->lod_tree);
  SlRule *workload = self->request.query->workload;
  g_autoptr (SlQuery) by_name = sl_query_new ();
  g_autoptr (SlReducer) lod_tree = sl_lod_tree_reducer_new (self->lod_tree, workload);
  g_autoptr (SlReducer) names = sl_stats_reducer_new (by_name);
  g_autoptr (SlReducer) dominant_root = sl_dominant_root_reducer_new (workload, SL_RANGE_ALL);
  /* These cost little beside the decoding, which the Overview and Workloads would otherwise repeat. */
  g_autoptr (SlReducer) survey = sl_overview_prepare (store, workload);
  g_autoptr (SlReducer) spans = sl_span_table_prepare (store, self->request.query);
  SlPass pass = *base;

  self->request.wants_cpu = TRUE;
  self->highlights = sl_highlights_reducer_new (store);

  SlReducer *reducers[] = { lod_tree, names, dominant_root, self->highlights, survey, spans };

  pass.reducers = reducers;
  pass.n_reducers = G_N_ELEMENTS (reducers);

  gboolean is_done = sl_stats_compute (store, &self->request, &pass, &self->stats, cancellable, error)
                     && sl_lod_tree_complete (self->lod_tree, workload,
                                              &(SlPass){ .is_background = base->is_background }, cancellable, error);

  self->by_name = sl_stats_reducer_take (names);
  self->dominant_root = sl_dominant_root_reducer_dup_name (dominant_root);
  return is_done;
}

gboolean
sl_indexing_answer_ahead (SlIndexing *self, const SlPass *base, GCancellable *cancellable, GError **error)
{
  SlStore *store = sl_lod_tree_get_store (self->lod_tree);
  const SlStatsRow *greatest = self->stats->rows->len > 0 ? self->stats->rows->pdata[0] : NULL;
  g_autoptr (SlOverview) overview = sl_overview_compute (store, self->request.query, base, cancellable, error);

  if (overview == NULL || greatest == NULL || greatest->is_rest)
    return overview != NULL;

  g_autofree char *key = sl_stats_dup_key (self->stats, greatest);
  g_auto (SlExplanation) explanation = {
    store, self->request.query, key, SL_NO_BRUSH, SL_EXPLAIN_TAIL, .wants_distribution = TRUE, .is_hurried = TRUE
  };

  return sl_explanations_select (&(SlExplanation *){ &explanation }, 1, base, cancellable, error)
         && sl_explanation_attribute (&explanation, base, cancellable, error);
}

void
sl_indexing_clear (SlIndexing *self)
{
  g_clear_pointer (&self->highlights, sl_reducer_free);
  g_clear_pointer (&self->stats, sl_stats_unref);
  g_clear_pointer (&self->by_name, sl_stats_unref);
  g_clear_pointer (&self->dominant_root, g_free);
}
