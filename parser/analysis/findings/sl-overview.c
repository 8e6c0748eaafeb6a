#include "analysis/findings/sl-overview.h"

#include <glib/gi18n-lib.h>

#include "analysis/stacks/sl-stack-gather.h"
#include "base/sl-ref-count.h"

#define N_TOPICS (MAX (SL_TOPIC_ALLOCATION, SL_TOPIC_EXCEPTION) + 1)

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
};

/* Of one subtrace. */
struct _SlOverviewReader
{
  SlStore *store;
  guint subtrace;
  SlQuery *by_workload;
  SlRange window;
  SlReducer *survey, *stats;
  SlReducer *stacks[N_TOPICS]; /* each may be NULL */
  SlCulprits culprits;
};

static void
overview_clear (gpointer data)
{
  SlOverview *self = data;

  sl_findings_clear (&self->findings);
  g_clear_pointer (&self->requests, sl_stats_unref);
  SL_VEC_FOREACH (runtime, &self->runtimes)
    {
      sl_runtime_plots_clear (&runtime->plots);
      sl_sums_clear (&runtime->collections);
      g_clear_pointer (&runtime->allocations, sl_stacks_unref);
      g_clear_pointer (&runtime->exceptions, sl_stacks_unref);
    }
  sl_vec_clear (&self->runtimes);
}

SL_DEFINE_REF_COUNTED (SlOverview, sl_overview, overview_clear)

static SlOverview *
overview_new (void)
{
  SlOverview *self = g_atomic_rc_box_new0 (SlOverview);

  sl_findings_init (&self->findings);
  return self;
}

guint
sl_overview_get_kinds (const SlQuery *query)
{
  const guint own = SL_PATH_NEEDED_KINDS | SL_KIND_BIT (SL_KIND_PATH) | SL_KIND_BIT (SL_KIND_PHASE);

  return sl_rule_add_needs (query->workload, sl_needs_of_kinds (own)).kinds;
}

GStrv
sl_overview_dup_label_keys (const SlQuery *query)
{
  g_autoptr (GStrvBuilder) keys = g_strv_builder_new ();

  g_strv_builder_addv (keys, (const char **) query->workload->label_keys);
  g_strv_builder_add (keys, SL_COLLECTION_REASON_KEY);
  return g_strv_builder_end (keys);
}

/* One subtrace */

static SlQuery *
query_new_by_workload (const SlQuery *query)
{
  SlQuery *by_workload = sl_query_new ();

  by_workload->by[0] = SL_BY_WORKLOAD;
  by_workload->starts = query->starts;
  sl_query_set_workload (by_workload, query->workload);
  return by_workload;
}

static SlReducer *
begin_at (guint first_segment, SlReducer *reducer)
{
  reducer->place.first_segment = first_segment;
  return reducer;
}

/* The stacks are the samples of a format with a thread pool, and the allocations and exceptions of any. */
static SlOverviewReader *
reader_new (SlStore *store, guint subtrace, const SlQuery *query)
{
  SlOverviewReader *self = g_new0 (SlOverviewReader, 1);
  SlSubtrace about = sl_store_get_subtrace (store, subtrace);
  guint first = subtrace > 0 ? about.first_segment : 0;

  self->store = store;
  self->subtrace = subtrace;
  self->by_workload = query_new_by_workload (query);
  self->window = (SlRange){ MAX (query->starts.from, about.offset), MIN (query->starts.to + 1, SL_RANGE_ALL.to) };
  self->window.to = MAX (self->window.to, self->window.from);
  self->survey = begin_at (first, sl_survey_reducer_new (store, self->by_workload->workload, self->window));
  self->stats = begin_at (first, sl_stats_reducer_new (self->by_workload));
  sl_culprits_init (&self->culprits, store, first);
  for (const SlValue *value = sl_store_get_values (store); value->id != NULL; value++)
    if (value->topic != SL_TOPIC_NONE
        || (value->role == SL_EVENT_SAMPLE && sl_store_get_format (store)->has_idle_threads))
      self->stacks[value->topic] = begin_at (
          first, sl_stack_reducer_new (store, &(SlStackQuery){ value, self->window,
                                                               .splits_by_track = value->topic == SL_TOPIC_NONE,
                                                               .splits_by_type = value->topic != SL_TOPIC_NONE }));
  return self;
}

SlOverviewReader *
sl_overview_reader_new (SlStore *store, const SlQuery *query)
{
  return reader_new (store, 0, query);
}

void
sl_overview_reader_free (SlOverviewReader *self)
{
  sl_culprits_clear (&self->culprits);
  for (guint i = 0; i < N_TOPICS; i++)
    g_clear_pointer (&self->stacks[i], sl_reducer_free);
  sl_reducer_free (self->survey);
  sl_reducer_free (self->stats);
  sl_query_unref (self->by_workload);
  g_free (self);
}

static gboolean
gather_stacks (SlOverviewReader *self, SlStacks **const *answers, const SlPass *base, GCancellable *cancellable,
               GError **error)
{
  const SlSurvey *survey = sl_survey_reducer_get (self->survey);
  const SlTimeBins *bins = &survey->bins;
  /* Each would go through all events again, also to find none. */
  SlReducer *wanted[N_TOPICS] = {
    [SL_TOPIC_NONE] = sl_thread_pool_may_be_starved (survey) ? self->stacks[SL_TOPIC_NONE] : NULL,
    [SL_TOPIC_ALLOCATION] = sl_time_bins_total (bins, SL_SUM_ALLOCATED) > 0 ? self->stacks[SL_TOPIC_ALLOCATION] : NULL,
    [SL_TOPIC_EXCEPTION] = sl_time_bins_total (bins, SL_SUM_EXCEPTIONS) > 0 ? self->stacks[SL_TOPIC_EXCEPTION] : NULL,
  };
  gboolean has_any = FALSE;

  for (guint i = 0; i < N_TOPICS; i++)
    has_any |= wanted[i] != NULL;
  if (has_any && !sl_pass_run_with (base, wanted, N_TOPICS, self->store, cancellable, error))
    return FALSE;
  for (guint i = 0; i < N_TOPICS; i++)
    if (self->stacks[i] != NULL && (*answers[i] = sl_stack_reducer_copy (self->stacks[i], error)) == NULL)
      return FALSE;
  return TRUE;
}

static gboolean
check (const SlFindingEvidence *evidence, SlFindings *findings, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      findings->key = kinds[i].key;
      if (!kinds[i].check (evidence, findings, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
judge (SlOverviewReader *self, SlOverview *overview, const SlPass *base, GCancellable *cancellable, GError **error)
{
  SlStore *store = self->store;
  const SlSurvey *survey = sl_survey_reducer_get (self->survey);
  SlSubtrace about = sl_store_get_subtrace (store, self->subtrace);
  g_autoptr (SlBoot) boot = sl_boot_new (store);
  g_autoptr (SlStacks) samples = NULL;
  SlRange time = boot == NULL ? overview->time : (SlRange){ 0 };
  SlRuntime *runtime = sl_vec_push (&overview->runtimes);

  overview->request_ns = boot == NULL ? sl_time_bins_total (&survey->bins, SL_SUM_REQUEST_NS) : 0;
  *runtime =
      (SlRuntime){ about.name, overview->time,
                   sl_runtime_figures_new (store, survey, overview->time, about.n_processors, overview->is_partial),
                   .collections = sl_sums_new () };
  runtime->plots = sl_runtime_plots_new (survey, &runtime->figures, time);
  for (guint32 i = 0; i < survey->collections.sums.len; i++)
    *sl_sums_of (&runtime->collections, sl_string_pool_get (survey->collections.keys, i)) =
        survey->collections.sums.at[i];

  SlStacks **answers[N_TOPICS] = { [SL_TOPIC_NONE] = &samples,
                                   [SL_TOPIC_ALLOCATION] = &runtime->allocations,
                                   [SL_TOPIC_EXCEPTION] = &runtime->exceptions };

  return sl_culprits_find (&self->culprits, store, survey, overview->requests, time, base, cancellable, error)
         && gather_stacks (self, answers, base, cancellable, error)
         && check (&(SlFindingEvidence){ store, sl_store_get_format (store), overview->time, overview->is_partial,
                                         survey, overview->requests, overview->request_ns, &self->culprits,
                                         &runtime->figures, boot, samples, runtime->allocations, runtime->exceptions,
                                         self->subtrace },
                   &overview->findings, error);
}

/* @also is a reducer that takes part in the first pass, or NULL. */
static SlOverview *
read_subtrace (SlOverviewReader *self, SlReducer *also, const SlPass *base, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlOverview) overview = overview_new ();

  if (!sl_pass_run_with (base, (SlReducer *[]){ self->survey, self->stats, also }, 3, self->store, cancellable, error))
    return NULL;

  SlStoreStatus status = sl_store_get_status (self->store);
  SlSubtrace about = sl_store_get_subtrace (self->store, self->subtrace);

  overview->is_partial = base->n_segments > 0 && base->n_segments < about.end_segment;
  overview->is_live = overview->is_partial && status.is_live;

  gint64 end = overview->is_partial     ? sl_store_get_segment_time (self->store, base->n_segments - 1).to
               : status.n_subtraces > 1 ? about.time.to
                                        : status.time.to;

  overview->time = (SlRange){ self->window.from, CLAMP (end, self->window.from, self->window.to) };
  overview->requests = overview->is_partial ? sl_stats_reducer_copy (self->stats, SL_STATS_MAX_KEYS)
                                            : sl_stats_reducer_take (self->stats);
  return judge (self, overview, base, cancellable, error) ? g_steal_pointer (&overview) : NULL;
}

/* The whole */

static int
compare_findings (gconstpointer a, gconstpointer b)
{
  const SlFinding *x = *(SlFinding *const *) a, *y = *(SlFinding *const *) b;

  return x->is_problem != y->is_problem ? y->is_problem - x->is_problem : SL_COMPARE (y->cost_ns, x->cost_ns);
}

static gboolean
finish (SlOverview *self, SlStore *store, GError **error)
{
  self->findings.key = "lost-data";
  if (!sl_check_lost_data (&(SlFindingEvidence){ store, sl_store_get_format (store), self->time }, &self->findings,
                           error))
    return FALSE;
  g_ptr_array_sort (self->findings.all, compare_findings);
  return TRUE;
}

SlOverview *
sl_overview_reader_read (SlOverviewReader *self, const SlPass *base, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlOverview) overview = read_subtrace (self, NULL, base, cancellable, error);

  return overview != NULL && finish (overview, self->store, error) ? g_steal_pointer (&overview) : NULL;
}

/* Takes what @part has. What is fine in one file is too much to list for each. */
static void
add_file (SlOverview *self, SlOverview *part)
{
  const char *file = part->runtimes.at[0].file;
  const SlFindings *more = &part->findings;

  if (more->all->len == 0 && more->fine->len > 0)
    sl_findings_add_fine (&self->findings, _ ("no findings in %s"), file);
  for (guint i = 0; i < more->unchecked->len; i++)
    if (!g_ptr_array_find_with_equal_func (self->findings.unchecked, more->unchecked->pdata[i], g_str_equal, NULL))
      sl_findings_add_unchecked (&self->findings, more->unchecked->pdata[i]);
  while (more->all->len > 0)
    {
      SlFinding *finding = g_ptr_array_steal_index (more->all, 0);
      g_autofree char *title = finding->title;

      finding->file = file;
      finding->title = g_strdup_printf ("%s: %s", file, title);
      g_ptr_array_add (self->findings.all, finding);
    }
  *sl_vec_push (&self->runtimes) = part->runtimes.at[--part->runtimes.len];
  sl_time_add (&self->request_ns, part->request_ns);
  if (part->time.to > part->time.from)
    sl_range_include (&self->time, part->time.from, part->time.to);
}

static SlOverview *
compute_of_several (SlStore *store, const SlQuery *query, const SlPass *base, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlOverview) self = overview_new ();
  g_autoptr (SlQuery) by_workload = query_new_by_workload (query);
  g_autoptr (SlReducer) stats = sl_stats_reducer_new (by_workload);

  /* Each pass gives it only a part of what it would keep. */
  g_clear_pointer (&stats->name, g_free);
  self->time = SL_RANGE_EMPTY;
  for (guint i = 0; i < sl_store_get_status (store).n_subtraces; i++)
    {
      SlSubtrace about;
      SlPass pass = *base;

      if (!sl_store_await_subtrace (store, i, &about, cancellable, error))
        return NULL;
      if (about.end_segment == about.first_segment)
        continue;
      pass.n_segments = about.end_segment;

      g_autoptr (SlOverviewReader) reader = reader_new (store, i, query);
      g_autoptr (SlOverview) part = read_subtrace (reader, stats, &pass, cancellable, error);

      if (part == NULL)
        return NULL;
      add_file (self, part);
    }
  if (self->runtimes.len == 0)
    return SL_FAIL_NULL (error, SL_ERROR_ABSENT, _ ("These files hold nothing that could be checked."));
  self->time = sl_range_is_empty (self->time) ? (SlRange){ 0 } : self->time;
  self->requests = sl_stats_reducer_take (stats);
  return finish (self, store, error) ? g_steal_pointer (&self) : NULL;
}

SlReducer *
sl_overview_prepare (SlStore *store, const SlRule *workload)
{
  return sl_store_keeps_answers (store) && sl_store_get_status (store).n_subtraces == 1
             ? sl_survey_reducer_new (store, workload, (SlRange){ 0, SL_RANGE_ALL.to })
             : NULL;
}

SlOverview *
sl_overview_compute (SlStore *store, const SlQuery *query, const SlPass *base, GCancellable *cancellable,
                     GError **error)
{
  if (sl_store_get_status (store).n_subtraces > 1)
    return compute_of_several (store, query, base, cancellable, error);

  g_autoptr (SlOverviewReader) reader = sl_overview_reader_new (store, query);

  return sl_overview_reader_read (reader, base, cancellable, error);
}
