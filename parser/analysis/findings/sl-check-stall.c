/* A pause or a silence stops everything. */

#include <glib/gi18n-lib.h>

#include "analysis/findings/sl-finding.h"

#define LEAST_PAUSE_NS ((gint64) 10 * 1000 * 1000)
#define PROBLEM_NS ((gint64) 250 * 1000 * 1000)
/* A program that is active in this share of all other ticks is never silent by itself. */
#define LEAST_ACTIVITY 0.6

static char *
dup_if_pause (const SlCause *cause, gconstpointer name)
{
  return g_str_equal (cause->state, name) ? g_strdup ("") : NULL;
}

static gboolean
add_stack (const SlFindingEvidence *evidence, SlFinding *finding, const char *title, const SlNotedSpan *span,
           GError **error)
{
  g_autoptr (GArray) frames = sl_noted_span_read_stack (span, evidence->store, error);

  if (frames != NULL)
    sl_finding_add_stack (finding, title, NULL, SL_STATE_RUNNING, frames);
  return frames != NULL;
}

static inline gint64
measure (const SlNotedSpan *span)
{
  return span->span.end - span->span.start;
}

static gboolean
check_pauses (const SlFindingEvidence *evidence, SlFindings *findings, GError **error)
{
  const SlNotedSpan *longest = NULL;

  SL_VEC_FOREACH (pause, &evidence->survey->long_pauses)
    longest = longest == NULL || measure (pause) > measure (longest) ? pause : longest;
  /* The collector's usual pauses have their own finding. */
  if (longest == NULL || measure (longest) < (longest->traits & SL_CALLSITE_OF_COLLECTOR ? 5 : 1) * LEAST_PAUSE_NS)
    return TRUE;

  const char *name = sl_string_pool_get (evidence->survey->names, longest->name);
  g_autoptr (GPtrArray) held = sl_causes_group (evidence->culprits->of_requests, dup_if_pause, name);
  SlFinding *finding = sl_findings_add (findings, _ ("Everything stood still for %s, in “%s”."),
                                        sl_humanize_duration (measure (longest)).text, name);

  SL_VEC_FOREACH (pause, &evidence->survey->long_pauses)
    if (pause->name == longest->name)
      {
        finding->count++;
        finding->cost_ns += measure (pause);
        sl_finding_add_occurrence (finding, evidence, pause->span, (SlRange){ pause->span.start, pause->span.end });
      }
  finding->detail =
      g_strdup_printf (_ ("%s in such pauses of %s or more"), sl_humanize_duration (finding->cost_ns).text,
                       sl_humanize_tick (SL_LONG_PAUSE_NS).text);

  gboolean is_long =
      measure (longest) >= PROBLEM_NS
      || (double) finding->cost_ns >= SL_PROBLEM_SHARE * (double) (evidence->time.to - evidence->time.from);

  if (held->len > 0)
    sl_finding_set_cost (finding, evidence, ((const SlCauseGroup *) held->pdata[0])->ns);
  finding->is_problem |= is_long;
  return add_stack (evidence, finding, _ ("Who stopped the others"), longest, error);
}

static const SlNotedSpan *
find_around (const SlNotedSpans *spans, SlRange silence, guint64 *count)
{
  const SlNotedSpan *first = NULL;

  SL_VEC_FOREACH (span, spans)
    if (span->span.start <= silence.from && span->span.end >= silence.to)
      {
        first = first == NULL || (first->stack == 0 && span->stack != 0) ? span : first;
        ++*count;
      }
  return first;
}

static gboolean
is_in_pause (const SlSurvey *survey, SlRange silence)
{
  SL_VEC_FOREACH (pause, &survey->long_pauses)
    if (sl_range_overlap ((SlRange){ pause->span.start, pause->span.end }, silence) * 2 > silence.to - silence.from)
      return TRUE;
  return FALSE;
}

/* A goroutine that runs is preempted every 10 ms, and that is an event. So one that runs or is ready all through a
 * silence shows that the process itself stood still. */
static gboolean
check_silences (const SlFindingEvidence *evidence, SlFindings *findings, GError **error)
{
  const SlSurvey *survey = evidence->survey;
  const SlRange *longest = NULL;
  gint64 silent_ns = 0;

  SL_VEC_FOREACH (silence, &survey->silences)
    {
      silent_ns += silence->to - silence->from;
      longest = longest == NULL || silence->to - silence->from > longest->to - longest->from ? silence : longest;
    }
  if (longest == NULL || is_in_pause (survey, *longest))
    return TRUE;

  gint64 length = longest->to - longest->from, rest = evidence->time.to - evidence->time.from - length;
  guint64 n_ready = 0, n_requests = 0;
  const SlNotedSpan *run = find_around (&survey->long_runs, *longest, &n_ready),
                    *request = find_around (&survey->long_requests, *longest, &n_requests);
  gboolean is_unusual = length >= PROBLEM_NS && silent_ns < 3 * length
                        && (double) (survey->totals.n_ticks << SL_TICK_SHIFT) >= LEAST_ACTIVITY * (double) rest;

  if (run == NULL && (request == NULL || !is_unusual))
    return TRUE;

  SlFinding *finding = sl_findings_add (
      findings,
      run != NULL ? _ ("Nothing at all happened for about %s, though goroutines were running or ready to run.")
                  : _ ("Nothing at all happened for about %s, though requests were open."),
      sl_humanize_duration (length).text);

  finding->cost_ns = length;
  if (n_requests > 0)
    sl_finding_set_cost (finding, evidence, (gint64) MIN ((double) length * (double) n_requests, (double) SL_TIME_MAX));
  finding->is_problem |= length >= PROBLEM_NS;
  finding->is_estimate = TRUE;
  finding->count = 1;
  finding->detail =
      g_strdup_printf (_ ("at %s · open requests: %s"), sl_humanize_instant (longest->from, 10000000).text,
                       sl_humanize_count (n_requests).text);
  finding->caption = g_strdup (_ ("This is the longest such silence. The process may have been stopped, swapped out or "
                                  "throttled, which a trace does not record."));
  sl_finding_add_occurrence (finding, evidence, SL_NO_SPAN, *longest);
  return run == NULL || add_stack (evidence, finding, _ ("What was about to run"), run, error);
}

gboolean
sl_check_stall (const SlFindingEvidence *evidence, SlFindings *findings, GError **error)
{
  guint n_before = findings->all->len;

  if (!(evidence->format->kinds & SL_KIND_BIT (SL_KIND_GC)))
    return TRUE;
  if (!check_pauses (evidence, findings, error) || !check_silences (evidence, findings, error))
    return FALSE;
  if (findings->all->len == n_before)
    sl_findings_add_fine (findings, _ ("no stall"));
  return TRUE;
}
