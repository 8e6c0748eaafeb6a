/* Requests end in an error, by their own account. */

#include <glib/gi18n-lib.h>

#include "analysis/findings/sl-finding.h"

#define MOST_FINDINGS 3

static int
compare_failures (gconstpointer a, gconstpointer b)
{
  return SL_COMPARE ((*(const SlStatsRow *const *) b)->failed, (*(const SlStatsRow *const *) a)->failed);
}

gboolean
sl_check_failures (const SlFindingEvidence *evidence, SlFindings *findings, GError **error)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();

  g_ptr_array_extend (rows, evidence->requests->rows, NULL, NULL);
  g_ptr_array_sort (rows, compare_failures);
  for (guint i = 0; i < MIN (rows->len, MOST_FINDINGS) && ((const SlStatsRow *) rows->pdata[i])->failed > 0; i++)
    {
      const SlStatsRow *row = rows->pdata[i];
      SlFinding *finding =
          sl_findings_add (findings, _ ("%s failed in %s of %s requests."), sl_key_or_none (row->keys[0]),
                           sl_humanize_count (row->failed).text, sl_humanize_count (row->durations.count).text);

      finding->is_problem =
          row->failed >= SL_LEAST_REPEATS && (double) row->failed >= SL_PROBLEM_SHARE * (double) row->durations.count;
      finding->count = row->failed;
      finding->culprit = g_strdup (row->keys[0]);
      finding->detail = g_strdup (_ ("The search status=error finds them"));
    }
  return TRUE;
}
