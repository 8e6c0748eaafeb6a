#include "analysis/stats/sl-stats-request.h"

#include "analysis/stacks/sl-stack-gather.h"

#define MOST_PARTIAL_KEYS 5000

SlStats *
sl_stats_recall (SlStore *store, SlQuery *query)
{
  g_autoptr (SlReducer) reducer = sl_stats_reducer_new (query);
  g_autoptr (GBytes) answer = sl_store_borrow_answer (store, reducer->name);

  if (answer == NULL)
    return NULL;

  SlCursor in = sl_cursor_for_bytes (answer);

  reducer->restore (reducer, &in);

  SlStats *stats = sl_stats_reducer_copy (reducer, MOST_PARTIAL_KEYS);

  for (guint i = 0; i < stats->rows->len; i++)
    ((SlStatsRow *) stats->rows->pdata[i])->longest = SL_NO_SPAN;
  return stats;
}

/* A sample knows its workload, but not whether its span matches a filter. */
static SlReducer *
cpu_reducer_new (SlStore *store, const SlQuery *query)
{
  const SlValue *value = sl_store_get_values (store);

  if (value->usual_period == 0 || query->filter != NULL || query->by[0] != SL_BY_WORKLOAD
      || query->by[1] != SL_BY_NOTHING)
    return NULL;
  return sl_stack_reducer_new (
      store, &(SlStackQuery){
                 value, { query->starts.from, query->starts.to + 1 }, query->workload, .wants_only_groups = TRUE });
}

gboolean
sl_stats_compute (SlStore *store, SlStatsRequest *request, const SlPass *base, SlStats **stats,
                  GCancellable *cancellable, GError **error)
{
  g_autoptr (SlReducer) spans = request->reducer = sl_stats_reducer_new (request->query);
  g_autoptr (SlReducer) cpu = request->wants_cpu ? cpu_reducer_new (store, request->query) : NULL;
  gboolean is_done = sl_pass_run_with (base, (SlReducer *[]){ spans, cpu }, 2, store, cancellable, error);
  g_autoptr (SlStacks) samples = is_done && cpu != NULL ? sl_stack_reducer_finish (cpu, error) : NULL;

  request->reducer = NULL;
  *stats = sl_stats_reducer_take (spans);
  if (samples != NULL)
    sl_stats_add_cpu (*stats, samples);
  return is_done && (cpu == NULL || samples != NULL);
}

SlStats *
sl_stats_request_copy_partial (const SlStatsRequest *self, SlStore *store)
{
  return sl_stats_reducer_copy (self->reducer,
                                sl_store_get_status (store).is_live ? SL_STATS_MAX_KEYS : MOST_PARTIAL_KEYS);
}
