/* Goroutines pile up at one stack, and never leave it. */

#include <glib/gi18n-lib.h>

#include "analysis/findings/sl-stuck.h"

#define LEAST_GOROUTINES 10
#define MOST_FINDINGS 3
#define N_PARTS 5

/* A pool that fills and then stays as it is has few new members in most parts of the time. */
static gboolean
keeps_growing (const SlFindingEvidence *evidence, const SlStuckGroup *group, guint *n_new)
{
  guint counts[N_PARTS] = { 0 }, n_growing = 0;

  SL_VEC_FOREACH (wait, &group->waits)
    if (!((*wait)->flags & SL_SPAN_NO_START) && (*wait)->span.start >= evidence->time.from)
      {
        counts[MIN (((*wait)->span.start - evidence->time.from) * N_PARTS / (evidence->time.to - evidence->time.from),
                    N_PARTS - 1)]++;
        ++*n_new;
      }
  for (guint i = 0; i < N_PARTS; i++)
    n_growing += counts[i] * N_PARTS * 4 >= *n_new;

  double growth = evidence->figures->at[SL_FIGURE_LAST_WORKERS] - evidence->figures->at[SL_FIGURE_FIRST_WORKERS];

  return *n_new >= LEAST_GOROUTINES && n_growing >= 3 && growth * 2 >= *n_new;
}

/* A timer or a peer may end these at any time after the trace. */
static gboolean
may_end (const SlStuckGroup *group)
{
  return (group->traits & SL_CALLSITE_ROOT_CAUSE) != 0;
}

gboolean
sl_check_leak (const SlFindingEvidence *evidence, SlFindings *findings, GError **error)
{
  if (!evidence->format->tells_wakers || evidence->is_partial)
    return TRUE;

  g_autoptr (GPtrArray) groups = sl_stuck_list (evidence, FALSE, LEAST_GOROUTINES, error);
  guint n_found = 0;

  for (guint i = 0; groups != NULL && i < groups->len && n_found < MOST_FINDINGS; i++)
    {
      const SlStuckGroup *group = groups->pdata[i];
      guint n_new = 0;

      if (group->frames->len == 0 || !keeps_growing (evidence, group, &n_new))
        continue;

      g_autofree char *wait = sl_frames_name_wait (group->frames, group->reason);
      SlFinding *finding =
          sl_findings_add (findings, _ ("Goroutines pile up in %s, where %s wait until the trace ends."),
                           sl_frames_get_place (group->frames), sl_humanize_count (group->waits.len).text);

      n_found++;
      finding->is_problem = !may_end (group);
      finding->count = group->waits.len;
      finding->detail = g_strdup_printf (
          _ ("%s · %s came in this time, or %s"), wait, sl_humanize_count (n_new).text,
          sl_measure_format (SL_MEASURE_RATE, n_new * 1e9 / (double) (evidence->time.to - evidence->time.from)).text);
      finding->caption = g_strdup (
          may_end (group)
              ? _ ("They wait for a timer or the network, which may end their waits later. A longer trace would tell.")
              : _ ("Each has waited more than twice as long as any wait that ended there, and new ones keep coming. "
                   "Those of the last moments are not counted."));
      sl_finding_add_stuck (finding, evidence, group);
      sl_finding_add_stack (finding, _ ("Where they wait"), g_strdup (wait), SL_STATE_BLOCKED, group->frames);
    }
  if (groups != NULL && n_found == 0)
    sl_findings_add_fine (findings, _ ("no goroutine leak"));
  return groups != NULL;
}
