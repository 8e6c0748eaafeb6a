/* The figures are missing events. */

#include <glib/gi18n-lib.h>

#include "analysis/findings/sl-finding.h"

gboolean
sl_check_lost_data (const SlFindingEvidence *evidence, SlFindings *findings, GError **error)
{
  SlStoreStatus status = sl_store_get_status (evidence->store);
  g_autoptr (GArray) losses = sl_store_dup_losses (evidence->store);
  g_auto (GStrv) warnings = sl_store_dup_warnings (evidence->store);
  gboolean is_met = losses->len == 0;

  for (guint i = 0; i < losses->len; i++)
    is_met |= sl_range_meets (g_array_index (losses, SlRange, i), evidence->time);
  if (!status.has_loss || !is_met)
    return TRUE;

  SlFinding *finding =
      status.n_lost_events > 0
          ? sl_findings_add (findings, _ ("The recording lost %s events, so counts and totals are too low."),
                             sl_humanize_count (status.n_lost_events).text)
          : sl_findings_add (findings, _ ("A part of the recording is missing, so counts and totals may be too low."));

  finding->count = status.n_lost_events;
  finding->caption = g_strdup (warnings[0]);
  for (guint i = 0; i < losses->len; i++)
    {
      SlRange loss = g_array_index (losses, SlRange, i);

      if (sl_range_meets (loss, evidence->time))
        sl_finding_add_occurrence (finding, evidence, SL_NO_SPAN,
                                   (SlRange){ MIN (loss.from, evidence->time.to - 1), MAX (loss.to, loss.from + 1) });
    }
  return TRUE;
}
