/* A workload's slowest requests take many times its median, mostly for one cause. */

#include <glib/gi18n-lib.h>

#include "analysis/findings/sl-finding.h"

#define LEAST_REQUESTS 20
#define MOST_FINDINGS 5

/* The machine can make any sleep, run or system call some milliseconds longer, and a trace does not show that. */
#define LEAST_EXCESS_NS ((gint64) 10 * 1000 * 1000)

/* Locks, the collector and the scheduler have findings of their own. */
static char *
dup_action (const SlCause *cause, gconstpointer group)
{
  gboolean has_own_kind = cause->is_contended || cause->class == SL_STATE_RUNNABLE || cause->class == SL_STATE_COLLECTOR
                          || (cause->traits & SL_CALLSITE_OF_COLLECTOR);
  gboolean is_known = cause->action[0] != '(' && (cause->frames->len > 0 || cause->class == SL_STATE_NONE);

  return g_str_equal (cause->group, group) ? g_strdup (is_known && !has_own_kind ? cause->action : "") : NULL;
}

static guint
count_moments (const SlOccurrences *occurrences)
{
  guint count = 0;

  for (guint i = 0; occurrences->parts != NULL && i < SL_N_OCCURRENCES; i++)
    count += occurrences->parts[i].time.to - occurrences->parts[i].time.from >= LEAST_EXCESS_NS / 2;
  return count;
}

/* What the cause takes in one of the row's other requests. */
static gint64
measure_usual (const SlFindingEvidence *evidence, const char *workload, const SlCause *model, guint64 n_others)
{
  const GPtrArray *causes = evidence->culprits->of_requests;
  gint64 ns = 0;

  for (guint i = 0; i < causes->len; i++)
    {
      const SlCause *cause = causes->pdata[i];

      if (cause->group[0] == SL_GROUP_OF_OTHERS && g_str_equal (cause->group + 1, workload)
          && g_str_equal (cause->action, model->action))
        ns += cause->ns;
    }
  return ns / (gint64) MAX (n_others, 1);
}

/* Returns whether it has a finding. */
static gboolean
check_row (const SlFindingEvidence *evidence, SlFindings *findings, const SlStatsRow *row)
{
  g_autofree char *key = g_strdup_printf ("%c%s", SL_GROUP_OF_TAIL, row->keys[0]);
  g_autoptr (GPtrArray) actions = sl_causes_group (evidence->culprits->of_requests, dup_action, key);
  guint64 count = sl_durations_count_from (&row->durations, sl_row_find_tail (row));
  gint64 total_ns = 0;

  if (actions->len == 0 || row->durations.count < LEAST_REQUESTS || count < SL_LEAST_REPEATS)
    return FALSE;
  for (guint i = 0; i < actions->len; i++)
    total_ns += ((const SlCauseGroup *) actions->pdata[i])->ns;

  const SlCauseGroup *root = actions->pdata[0];
  const SlCause *cause = root->greatest;
  g_autofree char *action = dup_action (cause, key);
  gint64 usual_ns = measure_usual (evidence, row->keys[0], cause, row->durations.count - count),
         excess_ns = root->ns - usual_ns * (gint64) count;
  gint64 median = sl_durations_percentile (&row->durations, 50);

  /* Timers and the network are served late when the processors are all busy. */
  if (usual_ns > 0 && evidence->figures->at[SL_FIGURE_DELAY_P99] >= LEAST_EXCESS_NS / 2.0)
    return FALSE;
  /* A request's own time says nothing of why it was slow. */
  if (action[0] == '\0' || g_str_equal (action, row->keys[0]) || root->ns * 2 < total_ns
      || excess_ns / (gint64) MIN (count, root->n_steps) < LEAST_EXCESS_NS
      || count_moments (&root->occurrences) < SL_LEAST_REPEATS
      || sl_evidence_share (evidence, excess_ns) < SL_NOTE_SHARE)
    return FALSE;

  g_autofree char *doing = sl_cause_describe_doing (cause);
  SlFinding *finding = sl_findings_add (findings,
                                        cause->is_own ? _ ("The slowest requests of %s are slow because each %s.")
                                                      : _ ("The slowest requests of %s wait for a goroutine that %s."),
                                        row->keys[0], doing);

  sl_finding_set_cost (finding, evidence, excess_ns);
  sl_finding_add_group (finding, root);
  finding->count = root->n_steps;
  finding->workload = g_strdup (row->keys[0]);
  finding->detail = g_strdup_printf (_ ("%s%s times, for %s on average · of %s requests, the median takes %s"),
                                     finding->is_estimate ? "≈ " : "", sl_humanize_count (root->n_steps).text,
                                     sl_humanize_duration (root->ns / (gint64) root->n_steps).text,
                                     sl_humanize_count (row->durations.count).text, sl_humanize_duration (median).text);
  if (cause->class == SL_STATE_NONE)
    {
      finding->culprit = g_strdup (cause->action);
      return TRUE;
    }
  if (!cause->is_own)
    sl_finding_add_stack (finding, _ ("Requests"), g_strdup (_ ("where they wait")), SL_STATE_BLOCKED,
                          cause->waiter_frames);
  sl_finding_add_stack (
      finding, _ ("Cause"),
      g_strdup_printf (_ ("%s of their time"), sl_humanize_share ((double) root->ns, (double) total_ns).text),
      cause->class, cause->frames);
  return TRUE;
}

gboolean
sl_check_tail (const SlFindingEvidence *evidence, SlFindings *findings, GError **error)
{
  const GPtrArray *rows = evidence->requests->rows;
  guint n_found = 0;

  if (evidence->request_ns == 0)
    return TRUE;
  for (guint i = 0; i < MIN (rows->len, SL_MAX_EXPLAINED_ROWS) && n_found < MOST_FINDINGS; i++)
    n_found += (guint) check_row (evidence, findings, rows->pdata[i]);
  if (n_found == 0)
    sl_findings_add_fine (findings, _ ("no slow tail with a cause of its own"));
  return TRUE;
}
