/* Many exceptions of one type are thrown. */

#include <glib/gi18n-lib.h>

#include "analysis/findings/sl-finding.h"
#include "analysis/stacks/sl-top.h"

#define LEAST_COUNT 20
#define MOST_FINDINGS 3
/* For each second. One takes some tens of microseconds, so the second rate is a real share of a processor. */
#define NOTE_RATE 1
#define PROBLEM_RATE 1000

gboolean
sl_check_exceptions (const SlFindingEvidence *evidence, SlFindings *findings, GError **error)
{
  if (evidence->exceptions == NULL)
    return TRUE;

  g_autoptr (GArray) types = sl_top_groups (evidence->exceptions);
  double seconds = (double) (evidence->time.to - evidence->time.from) / 1e9;
  guint n_found = 0;

  for (; n_found < MIN (types->len, MOST_FINDINGS); n_found++)
    {
      const SlTopRow *type = &g_array_index (types, SlTopRow, n_found);
      double rate = (double) type->self.value / seconds;

      if (type->self.value < LEAST_COUNT || rate < NOTE_RATE)
        break;

      SlFinding *finding = sl_findings_add (findings, _ ("%s is thrown %s times."), sl_key_or_none (type->key),
                                            sl_humanize_count ((guint64) type->self.value).text);

      finding->is_problem = rate >= PROBLEM_RATE;
      finding->count = (guint64) type->self.value;
      finding->detail = g_strdup_printf (_ ("%s on average"), sl_measure_format (SL_MEASURE_RATE, rate).text);
      finding->value = evidence->exceptions->value->id;
      finding->caption = types->len > 1 ? g_strdup (_ ("The strip marks exceptions of all types.")) : NULL;
      sl_finding_add_bins (finding, evidence, SL_SUM_EXCEPTIONS, 1);
      sl_finding_add_heaviest (finding, _ ("Where it is thrown"), evidence->exceptions, type->key);
      g_free (finding->culprit);
      finding->culprit = g_strdup (type->key);
    }
  if (types->len == 0)
    sl_findings_add_unchecked (findings, _ ("exceptions, of which there were none or which were not recorded"));
  else if (n_found == 0)
    sl_findings_add_fine (findings, _ ("few exceptions (%s)"),
                          sl_humanize_count ((guint64) evidence->exceptions->sum.value).text);
  return TRUE;
}
