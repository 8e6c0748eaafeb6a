/* The largest savings on a boot's path. */

#include <glib/gi18n-lib.h>

#include "analysis/findings/sl-finding.h"
#include "analysis/stats/sl-boot-saving.h"
#include "analysis/stats/sl-boot-stats.h"

#define MOST_FINDINGS 6

static char *
dup_detail (const SlFindingEvidence *evidence, SlRange window, const SlStatsRow *row)
{
  g_autoptr (SlStats) callers = sl_boot_stats_callers (evidence->boot, window, row->keys[0]);
  const SlStatsRow *caller = callers->rows->len > 0 ? callers->rows->pdata[0] : NULL;
  g_autofree char *calls = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s call", "%s calls", row->durations.count),
                                            sl_humanize_count (row->durations.count).text);

  if (caller == NULL || caller->keys[0][0] == '(')
    return g_steal_pointer (&calls);
  return g_strdup_printf (_ ("%s · %s of it under %s"), calls, sl_humanize_duration (sl_sum_get (caller->self)).text,
                          caller->keys[0]);
}

static void
describe_saving (SlFinding *finding, const SlBootSaving *saving)
{
  SlHumanized gain = sl_humanize_duration (saving->ns);

  finding->is_estimate = TRUE;
  finding->detail =
      saving->limit != NULL ? g_strdup_printf (
          _ ("Without it the boot would be about %s shorter, and would then wait for %s"), gain.text, saving->limit)
                            : g_strdup_printf (_ ("Without it the boot would be about %s shorter"), gain.text);
  finding->caption = g_strdup (_ ("This assumes that every other unit takes as long as it did, and starts when those "
                                  "that it comes after have ended."));
}

static const char *
choose_sentence (SlCategory category, gboolean is_unit)
{
  return is_unit                               ? _ ("The boot waits %s for %s.")
         : category == SL_CATEGORY_SLEEPING    ? _ ("The boot sleeps for %s in %s.")
         : category == SL_CATEGORY_SPINNING    ? _ ("The boot spins for %s in %s.")
         : category == SL_CATEGORY_CONSOLE     ? _ ("The boot writes to the console for %s, in %s.")
         : category == SL_CATEGORY_UNEXPLAINED ? _ ("Nothing that was recorded explains %s of the boot, in %s.")
                                               : _ ("The boot spends %s in %s itself.");
}

gboolean
sl_check_boot (const SlFindingEvidence *evidence, SlFindings *findings, GError **error)
{
  const SlBoot *boot = evidence->boot;

  if (boot == NULL)
    return TRUE;

  /* Nobody can shorten the firmware's time from here. */
  SlRange window = { MAX (evidence->time.from, boot->firmware_end), MIN (evidence->time.to, boot->time.to) };
  g_autoptr (SlStats) names = sl_boot_stats_names (boot, window);
  guint n_found = 0;

  for (; window.from < window.to && n_found < MIN (names->rows->len, MOST_FINDINGS); n_found++)
    {
      const SlStatsRow *row = names->rows->pdata[n_found];
      gint64 ns = sl_sum_get (row->self);
      double share = (double) ns / (double) (window.to - window.from);

      if (share < SL_NOTE_SHARE)
        break;

      gboolean is_unit = row->category == SL_CATEGORY_PROCESS && (evidence->format->kinds & SL_KIND_BIT (SL_KIND_UNIT));
      SlBootSaving saving = sl_boot_estimate_saving (boot, &row, 1);
      SlFinding *finding = sl_findings_add (findings, choose_sentence (row->category, is_unit),
                                            sl_humanize_duration (ns).text, row->keys[0]);

      finding->is_problem = share >= SL_PROBLEM_SHARE && sl_category_is_waste (row->category);
      finding->culprit = g_strdup (row->keys[0]);
      if (is_unit && saving.is_modelled)
        describe_saving (finding, &saving);
      else
        finding->detail = dup_detail (evidence, window, row);
      finding->cost_ns = saving.ns;
      finding->share = (double) saving.ns / (double) (window.to - window.from);
      finding->count = row->durations.count;
      SL_VEC_FOREACH (frame, &boot->frames)
        if (sl_boot_frame_clip (frame, window) > 0 && g_str_equal (frame->callsite->name, row->keys[0]))
          sl_finding_add_occurrence (finding, evidence, sl_boot_get_ref (boot, frame),
                                     (SlRange){ frame->start, frame->end });
    }
  if (n_found == 0)
    sl_findings_add_fine (findings, _ ("no single step takes a large share of the boot"));
  return TRUE;
}
