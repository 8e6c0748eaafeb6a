/* Goroutines wait for locks until the trace ends, and for far longer than any such wait that ended. */

#include <glib/gi18n-lib.h>

#include "analysis/findings/sl-stuck.h"

#define LEAST_WAIT_NS ((gint64) 500 * 1000 * 1000)
/* One goroutine alone may be waiting for a slow holder. */
#define LEAST_LONE_WAIT_NS ((gint64) 2 * 1000 * 1000 * 1000)

static gint64
measure_first (const SlStuckGroup *group)
{
  return group->waits.at[0]->span.end - group->waits.at[0]->span.start;
}

static int
compare_waits (gconstpointer a, gconstpointer b)
{
  return SL_COMPARE (measure_first (*(SlStuckGroup *const *) b), measure_first (*(SlStuckGroup *const *) a));
}

gboolean
sl_check_deadlock (const SlFindingEvidence *evidence, SlFindings *findings, GError **error)
{
  if (!evidence->format->tells_wakers || evidence->is_partial)
    return TRUE;

  g_autoptr (GPtrArray) groups = sl_stuck_list (evidence, TRUE, 1, error);
  guint count = 0, n_groups = 0;

  if (groups == NULL)
    return FALSE;
  g_ptr_array_sort (groups, compare_waits);
  for (; n_groups < groups->len && measure_first (groups->pdata[n_groups]) >= LEAST_WAIT_NS; n_groups++)
    count += ((const SlStuckGroup *) groups->pdata[n_groups])->waits.len;
  if (count == 0)
    {
      sl_findings_add_fine (findings, _ ("no deadlock"));
      return TRUE;
    }

  const SlStuckGroup *first = groups->pdata[0], *second = n_groups > 1 ? groups->pdata[1] : NULL;
  const char *place = sl_key_or_none (first->frames->len > 0 ? sl_frames_get_place (first->frames) : "");
  SlFinding *finding =
      second != NULL && second->frames->len > 0
          ? sl_findings_add (findings, _ ("%s goroutines wait for locks that nobody releases, first in %s and in %s."),
                             sl_humanize_count (count).text, place, sl_frames_get_place (second->frames))
          : sl_findings_add (findings,
                             g_dngettext (GETTEXT_PACKAGE, "%s goroutine waits in %s for a lock that nobody releases.",
                                          "%s goroutines wait in %s for a lock that nobody releases.", count),
                             sl_humanize_count (count).text, place);

  finding->is_problem = count > 1 || measure_first (first) >= LEAST_LONE_WAIT_NS;
  finding->count = count;
  finding->cost_ns = measure_first (first);
  finding->detail =
      g_strdup_printf (_ ("for at least %s, until the trace ends"), sl_humanize_duration (finding->cost_ns).text);
  finding->caption = g_strdup (
      _ ("A trace does not record who holds a lock. Every wait for a lock that did end took less than half as long."));
  for (guint i = 0; i < n_groups; i++)
    {
      const SlSpanRef *span = &((const SlStuckGroup *) groups->pdata[i])->waits.at[0]->span;

      sl_finding_add_occurrence (finding, evidence, *span, (SlRange){ span->start, span->end });
    }
  for (guint i = MIN (n_groups, 2); i-- > 0;)
    {
      const SlStuckGroup *group = groups->pdata[i];

      sl_finding_add_stack (finding, i == 0 ? _ ("The first to wait") : _ ("The next"),
                            g_strdup_printf (_ ("%s at this stack"), sl_humanize_count (group->waits.len).text),
                            SL_STATE_BLOCKED, group->frames);
    }
  return TRUE;
}
