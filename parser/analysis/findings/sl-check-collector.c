/* The garbage collector holds requests up, or takes much of the processors' time. */

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/findings/sl-finding.h"
#include "analysis/stacks/sl-top.h"

/* Of the processors' time, or of the time in which it pauses everything. */
#define NOTE_SHARE_OF_CPU 0.05
#define PROBLEM_SHARE_IN_SERVICE 0.1
#define PROBLEM_SHARE_OF_CPU 0.25
/* Below both of these it is at its ordinary work, however short the requests are. */
#define LEAST_SHARE_OF_CPU 0.02
#define LEAST_PAUSE_NS ((gint64) 5 * 1000 * 1000)

static char *
dup_if_collector (const SlCause *cause, gconstpointer unused)
{
  return cause->traits & SL_CALLSITE_OF_COLLECTOR ? g_strdup ("") : NULL;
}

/* A goroutine must help in proportion to what it allocates during a collection. */
static void
blame_assists (const SlFindingEvidence *evidence, SlFinding *finding)
{
  g_autoptr (GPtrArray) places = sl_causes_group (evidence->culprits->of_assists, sl_cause_dup_place, NULL);
  gint64 total_ns = 0;

  for (guint i = 0; i < places->len; i++)
    total_ns += ((const SlCauseGroup *) places->pdata[i])->ns;
  if (places->len == 0)
    return;

  const SlCauseGroup *place = places->pdata[0];

  sl_finding_add_stack (
      finding, _ ("Assists"),
      g_strdup_printf (_ ("%s are in this function"), sl_humanize_share ((double) place->ns, (double) total_ns).text),
      SL_STATE_COLLECTOR, place->greatest->frames);
  finding->caption = g_strdup (_ ("A trace does not record who allocates. Whoever allocates during a collection must "
                                  "assist it, so the assists show where."));
}

static void
blame_type (const SlFindingEvidence *evidence, SlFinding *finding)
{
  g_autoptr (GArray) types = sl_top_groups (evidence->allocations);
  const SlTopRow *type = &g_array_index (types, SlTopRow, 0);

  sl_finding_add_heaviest (finding, _ ("Allocations"), evidence->allocations, type->key);
  g_free (finding->culprit);
  finding->culprit = g_strdup (type->key);
  finding->caption = g_strdup_printf (
      _ ("About %s of what is allocated is %s."),
      sl_humanize_share ((double) type->self.value, (double) evidence->allocations->sum.value).text, type->key);
  finding->value = evidence->allocations->value->id;
}

static char *
dup_detail (const SlRuntimeFigures *figures)
{
  GString *detail = g_string_new (NULL);

  g_string_printf (detail, _ ("%s collections · longest pause %s"),
                   sl_runtime_figures_format (figures, SL_FIGURE_COLLECTIONS).text,
                   sl_runtime_figures_format (figures, SL_FIGURE_LONGEST_PAUSE).text);
  if (!isnan (figures->at[SL_FIGURE_ALLOCATION_RATE]))
    g_string_append_printf (detail, _ (" · %s allocated"),
                            sl_runtime_figures_format (figures, SL_FIGURE_ALLOCATION_RATE).text);
  if (!isnan (figures->at[SL_FIGURE_MMU_100MS]))
    g_string_append_printf (detail, _ (" · the worst 100 ms left the program %s"),
                            sl_runtime_figures_format (figures, SL_FIGURE_MMU_100MS).text);
  return g_string_free (detail, FALSE);
}

gboolean
sl_check_collector (const SlFindingEvidence *evidence, SlFindings *findings, GError **error)
{
  const SlRuntimeFigures *figures = evidence->figures;
  const SlTimeBins *bins = &evidence->survey->bins;
  gboolean has_cpu = !isnan (figures->at[SL_FIGURE_COLLECTOR_SHARE]);
  SlFigure figure = has_cpu ? SL_FIGURE_COLLECTOR_SHARE : SL_FIGURE_PAUSED_SHARE;

  if (!(evidence->format->kinds & SL_KIND_BIT (SL_KIND_GC)))
    return TRUE;
  if (isnan (figures->at[figure]))
    {
      sl_findings_add_unchecked (findings, _ ("the collector, which did not run or was not recorded"));
      return TRUE;
    }

  g_autoptr (GPtrArray) groups = sl_causes_group (evidence->culprits->of_requests, dup_if_collector, NULL);
  const SlCauseGroup *held = groups->len > 0 ? groups->pdata[0] : NULL;
  gboolean holds_requests =
      held != NULL && sl_evidence_share (evidence, held->ns) >= SL_NOTE_SHARE
      && figures->at[SL_FIGURE_COLLECTIONS] >= SL_LEAST_REPEATS
      && (figures->at[figure] >= LEAST_SHARE_OF_CPU || figures->at[SL_FIGURE_LONGEST_PAUSE] >= LEAST_PAUSE_NS);
  g_autofree char *taken =
      g_strdup_printf (has_cpu ? _ ("took %s of CPU") : _ ("paused the program for %s of the time"),
                       sl_runtime_figures_format (figures, figure).text);

  if (!holds_requests && figures->at[figure] < NOTE_SHARE_OF_CPU)
    {
      sl_findings_add_fine (findings, _ ("the collector %s"), taken);
      return TRUE;
    }

  SlFinding *finding = sl_findings_add (
      findings,
      holds_requests ? _ ("The garbage collector %s, and held requests up.") : _ ("The garbage collector %s."), taken);

  finding->cost_ns = sl_time_bins_total (bins, SL_SUM_COLLECTOR_NS) + sl_time_bins_total (bins, SL_SUM_PAUSE_NS);
  if (holds_requests)
    {
      sl_finding_set_cost (finding, evidence, held->ns);
      finding->worst = held->worst;
    }
  finding->is_problem |=
      figures->at[figure] >= (evidence->request_ns > 0 ? PROBLEM_SHARE_IN_SERVICE : PROBLEM_SHARE_OF_CPU)
      && figures->at[SL_FIGURE_COLLECTIONS] >= SL_LEAST_REPEATS;
  finding->count = (guint64) figures->at[SL_FIGURE_COLLECTIONS];
  finding->detail = dup_detail (figures);
  sl_finding_add_bins (finding, evidence, has_cpu ? SL_SUM_COLLECTOR_NS : SL_SUM_PAUSE_NS,
                       ((gint64) 1 << bins->shift) / 20);

  if (has_cpu)
    blame_assists (evidence, finding);
  else if (evidence->allocations != NULL && evidence->allocations->weights.len > 0)
    blame_type (evidence, finding);
  else if (evidence->allocations != NULL)
    sl_findings_add_lack (findings,
                          _ ("The recording has no allocations, so it cannot say what gives the collector its work."),
                          _ (evidence->allocations->value->hint));
  return TRUE;
}
