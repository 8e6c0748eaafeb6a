/* Starvation in .NET: the thread pool's threads are blocked, so it must add more while work waits. */

#include <glib/gi18n-lib.h>

#include "analysis/findings/sl-finding.h"
#include "analysis/stacks/sl-stack-transform.h"
#include "analysis/stacks/sl-top.h"

typedef struct
{
  gint64 n_samples; /* of blocked threads of the pool */
  guint32 stack;    /* that has the most of them */
  gint64 period;    /* of the sampler */
} Blocking;

/* The sampler takes every thread at each tick, so the oldest thread has a sample for each. */
static Blocking
measure_blocking (const SlStacks *samples, SlRange time)
{
  g_autofree gint64 *by_stack = g_new0 (gint64, sl_stack_table_count (samples->table) + 1);
  g_autoptr (GArray) threads = sl_top_groups (samples);
  Blocking blocking = { .period = (time.to - time.from) / MAX (g_array_index (threads, SlTopRow, 0).self.value, 1) };

  SL_VEC_FOREACH (weight, &samples->weights)
    if (sl_stacks_get_activity (samples, weight->stack) == SL_THREAD_BLOCKS_POOL)
      {
        blocking.n_samples += weight->amount.value;
        if ((by_stack[weight->stack] += weight->amount.value) > by_stack[blocking.stack])
          blocking.stack = weight->stack;
      }
  return blocking;
}

/* The outermost frame of the wait, which is what the program called. */
static guint
find_call (const GArray *frames)
{
  guint index = 0;

  while (index + 1 < frames->len
         && g_str_has_prefix (g_array_index (frames, SlFrame, index + 1).function, "System.Threading."))
    index++;
  return index;
}

static gboolean
has_pool_sizes (const SlSurvey *survey)
{
  SL_VEC_FOREACH (reading, &survey->readings)
    if (reading->kind != SL_READING_LEVEL)
      return TRUE;
  return FALSE;
}

static gint64
count_added_threads (const SlSurvey *survey)
{
  return sl_time_bins_total (&survey->bins, SL_SUM_POOL_GROWTH);
}

gboolean
sl_thread_pool_may_be_starved (const SlSurvey *survey)
{
  return count_added_threads (survey) >= SL_LEAST_REPEATS || !has_pool_sizes (survey);
}

gboolean
sl_check_thread_pool (const SlFindingEvidence *evidence, SlFindings *findings, GError **error)
{
  if (evidence->samples == NULL)
    return TRUE;

  gint64 n_added = count_added_threads (evidence->survey);
  gboolean has_samples = evidence->samples->weights.len > 0;
  Blocking blocking = has_samples ? measure_blocking (evidence->samples, evidence->time) : (Blocking){ 0 };
  gint64 blocked_ns = (gint64) MIN ((double) blocking.n_samples * (double) blocking.period, (double) SL_TIME_MAX);
  gboolean is_full = !has_pool_sizes (evidence->survey) && blocked_ns >= 2 * (evidence->time.to - evidence->time.from);

  if (n_added < SL_LEAST_REPEATS && !is_full)
    {
      if (has_samples || has_pool_sizes (evidence->survey))
        sl_findings_add_fine (findings, _ ("the thread pool was not starved"));
      else
        sl_findings_add_unchecked (findings, _ ("the thread pool, which was not recorded"));
      return TRUE;
    }

  g_autoptr (GArray) frames = sl_stacks_dup_frames (evidence->samples, blocking.stack);
  SlFinding *finding =
      frames->len > 0
          ? sl_findings_add (findings,
                             _ ("The thread pool's threads are blocked in %s, so other work waits for a thread."),
                             g_array_index (frames, SlFrame, find_call (frames)).function)
          : sl_findings_add (findings,
                             _ ("The thread pool's threads do not come back, so other work waits for a thread."));

  finding->cost_ns = blocked_ns;
  if (evidence->request_ns > 0 && blocked_ns > 0)
    sl_finding_set_cost (finding, evidence, blocked_ns);
  finding->is_problem |= blocked_ns == 0 || evidence->request_ns == 0;
  finding->is_estimate = TRUE;
  finding->count = (guint64) n_added;
  finding->detail = n_added > 0 ? g_strdup_printf (_ ("the pool had to add a thread %s times"),
                                                   sl_humanize_count ((guint64) n_added).text)
                                : NULL;
  sl_finding_add_bins (finding, evidence, SL_SUM_POOL_GROWTH, 1);
  if (sl_finding_add_stack (finding, _ ("Blocked threads"), g_strdup (_ ("their commonest stack")), SL_STATE_BLOCKED,
                            frames)
      != NULL)
    finding->caption =
        g_strdup (_ ("The cost is the time for which threads of the pool were blocked, by their samples."));
  finding->value = n_added == 0 ? evidence->samples->value->id : NULL;
  if (!has_samples)
    sl_findings_add_lack (findings,
                          _ ("The recording has no samples, so it cannot say where the pool's threads were blocked."),
                          _ (evidence->samples->value->hint));
  return TRUE;
}
