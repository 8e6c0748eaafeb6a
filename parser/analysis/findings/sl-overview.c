#include "analysis/findings/sl-overview.h"

#include "analysis/stacks/sl-stack-gather.h"
#include "base/sl-ref-count.h"

static const struct
{
  const char *key;
  SlCheck check;
} kinds[] = {
  { "contention", sl_check_contention },
  { "tail", sl_check_tail },
  { "collector", sl_check_collector },
  { "starvation", sl_check_processors },
  { "starvation", sl_check_thread_pool },
  { "leak", sl_check_leak },
  { "deadlock", sl_check_deadlock },
  { "exceptions", sl_check_exceptions },
  { "failures", sl_check_failures },
  { "stall", sl_check_stall },
  { "boot", sl_check_boot },
  { "build", sl_check_build },
  { "lost-data", sl_check_lost_data },
};

static void
overview_clear (gpointer data)
{
  SlOverview *self = data;

  sl_findings_clear (&self->findings);
  g_clear_pointer (&self->requests, sl_stats_unref);
  sl_runtime_plots_clear (&self->plots);
  sl_sums_clear (&self->collections);
  g_clear_pointer (&self->allocations, sl_stacks_unref);
  g_clear_pointer (&self->exceptions, sl_stacks_unref);
}

SL_DEFINE_REF_COUNTED (SlOverview, sl_overview, overview_clear)

/* Evidence */

/* One pass adds up the samples of a format with a thread pool, and the allocations and exceptions of any. */
static gboolean
gather_stacks (SlOverview *self, SlStore *store, SlStacks **samples, const SlPass *base, GCancellable *cancellable,
               GError **error)
{
  SlStacks **answers[] = {
    [SL_TOPIC_NONE] = samples, [SL_TOPIC_ALLOCATION] = &self->allocations, [SL_TOPIC_EXCEPTION] = &self->exceptions
  };
  SlReducer *reducers[G_N_ELEMENTS (answers)] = { NULL };
  gboolean has_any = FALSE;

  for (const SlValue *value = sl_store_get_values (store); value->id != NULL; value++)
    if (value->topic != SL_TOPIC_NONE
        || (value->role == SL_EVENT_SAMPLE && sl_store_get_format (store)->has_idle_threads))
      {
        reducers[value->topic] =
            sl_stack_reducer_new (store, &(SlStackQuery){ value,
                                                          { self->time.from, self->time.to + 1 },
                                                          .splits_by_track = value->topic == SL_TOPIC_NONE,
                                                          .splits_by_type = value->topic != SL_TOPIC_NONE });
        has_any = TRUE;
      }

  gboolean is_done = !has_any || sl_pass_run_with (base, reducers, G_N_ELEMENTS (reducers), store, cancellable, error);

  for (gsize i = 0; i < G_N_ELEMENTS (reducers); i++)
    {
      is_done =
          is_done && (reducers[i] == NULL || (*answers[i] = sl_stack_reducer_finish (reducers[i], error)) != NULL);
      g_clear_pointer (&reducers[i], sl_reducer_free);
    }
  return is_done;
}

static int
compare_findings (gconstpointer a, gconstpointer b)
{
  const SlFinding *x = *(SlFinding *const *) a, *y = *(SlFinding *const *) b;

  return x->is_problem != y->is_problem ? y->is_problem - x->is_problem : SL_COMPARE (y->cost_ns, x->cost_ns);
}

static gboolean
check (SlOverview *self, const SlFindingEvidence *evidence, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      self->findings.key = kinds[i].key;
      if (!kinds[i].check (evidence, &self->findings, error))
        return FALSE;
    }
  g_ptr_array_sort (self->findings.all, compare_findings);
  return TRUE;
}

static gboolean
judge (SlOverview *self, SlStore *store, const SlSurvey *survey, const SlPass *base, GCancellable *cancellable,
       GError **error)
{
  g_autoptr (SlBoot) boot = sl_boot_new (store);
  g_autoptr (SlStacks) samples = NULL;
  SlCulprits culprits = { 0 };

  self->request_ns = boot == NULL ? sl_time_bins_total (&survey->bins, SL_SUM_REQUEST_NS) : 0;
  self->figures = sl_runtime_figures_new (store, survey, self->time, self->is_partial);
  self->plots = sl_runtime_plots_new (survey, &self->figures, boot == NULL ? self->time : (SlRange){ 0 });
  for (guint32 i = 0; i < survey->collections.sums.len; i++)
    *sl_sums_of (&self->collections, sl_string_pool_get (survey->collections.keys, i)) = survey->collections.sums.at[i];

  gboolean is_done =
      sl_culprits_find (&culprits, store, survey, self->requests, boot == NULL ? self->time : (SlRange){ 0 }, base,
                        cancellable, error)
      && gather_stacks (self, store, &samples, base, cancellable, error)
      && check (self,
                &(SlFindingEvidence){ store, sl_store_get_format (store), self->time, self->is_partial, survey,
                                      self->requests, self->request_ns, &culprits, &self->figures, boot, samples,
                                      self->allocations, self->exceptions },
                error);

  sl_culprits_clear (&culprits);
  return is_done;
}

SlOverview *
sl_overview_compute (SlStore *store, const SlQuery *query, const SlPass *base, GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (SlOverview) self = g_atomic_rc_box_new0 (SlOverview);
  g_autoptr (SlQuery) by_workload = sl_query_new ();
  SlRange window = { MAX (query->starts.from, 0), MIN (query->starts.to + 1, SL_RANGE_ALL.to) };

  sl_findings_init (&self->findings);
  self->collections = sl_sums_new ();
  by_workload->by[0] = SL_BY_WORKLOAD;
  by_workload->starts = query->starts;
  sl_query_set_workload (by_workload, query->workload);

  g_autoptr (SlReducer) survey = sl_survey_reducer_new (store, query->workload, window),
                        stats = sl_stats_reducer_new (by_workload);

  if (!sl_pass_run_with (base, (SlReducer *[]){ survey, stats }, 2, store, cancellable, error))
    return NULL;

  SlStoreStatus status = sl_store_get_status (store);

  self->is_partial = base->n_segments > 0 && (base->n_segments < status.n_segments || !status.is_scanned);
  self->time = (SlRange){ window.from,
                          MIN (window.to, self->is_partial ? sl_store_get_segment_time (store, base->n_segments - 1).to
                                                           : status.time.to) };
  self->time.to = MAX (self->time.to, self->time.from);
  self->requests = sl_stats_reducer_take (stats);
  return judge (self, store, sl_survey_reducer_get (survey), base, cancellable, error) ? g_steal_pointer (&self) : NULL;
}
