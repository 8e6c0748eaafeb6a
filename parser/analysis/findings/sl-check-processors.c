/* Starvation: goroutines are ready to run, and wait long for a processor. */

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/findings/sl-finding.h"
#include "model/sl-function.h"

/* If fewer of the processors are in use meanwhile, it was the machine that did not run the program. */
#define LEAST_BUSY_SHARE 0.6
/* Without requests to measure it by, so many must be waiting on average. */
#define LEAST_WAITING 0.25
/* With this share of the work, the collector's own finding is the problem. */
#define LEAST_COLLECTOR_SHARE 0.2

/* What went on in the bins that have long waits, in proportion to those. */
typedef struct
{
  double busy;      /* the share of the processors in use */
  double collector; /* and of those, the collector's */
  gint64 running_ns;
} Load;

static Load
measure_load (const SlFindingEvidence *evidence)
{
  const SlTimeBins *bins = &evidence->survey->bins;
  double total = (double) MAX (sl_time_bins_total (bins, SL_SUM_DELAY_NS), 1);
  Load load = { 0 };

  for (guint i = 0; i < SL_N_TIME_BINS; i++)
    {
      SlRange time = sl_time_bins_get_time (bins, i, evidence->time.to);
      double weight = (double) sl_time_bins_get (bins, i, SL_SUM_DELAY_NS) / total,
             room = (double) MAX (time.to - time.from, 1) * evidence->figures->at[SL_FIGURE_PROCESSORS];
      gint64 running = sl_time_bins_get (bins, i, SL_SUM_RUNNING_NS),
             collector = sl_time_bins_get (bins, i, SL_SUM_COLLECTOR_NS);

      load.busy += weight * (double) (running + collector) / room;
      load.collector += weight * (double) collector / (double) MAX (running + collector, 1);
      load.running_ns += weight > 0 ? running : 0;
    }
  return load;
}

static const char *
get_root (const GArray *frames)
{
  return frames->len > 0 ? g_array_index (frames, SlFrame, frames->len - 1).function : "";
}

/* A function without a frame of its own hides its callers from the stack of a preemption. The goroutine's own function
 * is then taken from where it next waited. */
static GArray *
dup_stack (const SlCauseGroup *hog)
{
  const GArray *own = hog->greatest->frames;
  GArray *frames = sl_stack_new ();

  for (guint i = 0; i < own->len; i++)
    sl_stack_add (frames, g_array_index (own, SlFrame, i));
  for (guint i = 0; i < hog->members->len && frames->len == own->len; i++)
    {
      const SlCause *member = hog->members->pdata[i];

      if (g_str_equal (member->stack, hog->greatest->stack) && member->waiter_frames->len > 0
          && !g_str_equal (get_root (member->waiter_frames), get_root (own)))
        sl_stack_add_function (frames, get_root (member->waiter_frames));
    }
  return frames;
}

static char *
dup_if_delay (const SlCause *cause, gconstpointer unused)
{
  return cause->class == SL_STATE_RUNNABLE && !cause->is_contended ? g_strdup ("") : NULL;
}

gboolean
sl_check_processors (const SlFindingEvidence *evidence, SlFindings *findings, GError **error)
{
  const SlRuntimeFigures *figures = evidence->figures;
  const SlTimeBins *bins = &evidence->survey->bins;

  if (isnan (figures->at[SL_FIGURE_PROCESSORS]) || isnan (figures->at[SL_FIGURE_DELAY_P99]))
    return TRUE;

  g_autoptr (GPtrArray) groups = sl_causes_group (evidence->culprits->of_requests, dup_if_delay, NULL);
  const SlCauseGroup *delayed = groups->len > 0 ? groups->pdata[0] : NULL;
  gint64 delay_ns = sl_time_bins_total (bins, SL_SUM_DELAY_NS),
         request_ns = delayed != NULL ? MIN (delayed->ns, delay_ns) : 0;
  gboolean holds_requests = sl_evidence_share (evidence, request_ns) >= SL_NOTE_SHARE;
  gboolean has_queue = (double) delay_ns >= LEAST_WAITING * (double) (evidence->time.to - evidence->time.from);
  Load load = measure_load (evidence);
  SlHumanized p99 = sl_runtime_figures_format (figures, SL_FIGURE_DELAY_P99);

  if ((!holds_requests && !has_queue) || figures->at[SL_FIGURE_DELAY_P99] < SL_LONG_DELAY_NS
      || load.busy < LEAST_BUSY_SHARE)
    {
      sl_findings_add_fine (findings, _ ("scheduler delay p99 %s"), p99.text);
      return TRUE;
    }

  g_autoptr (GPtrArray) places = sl_causes_group (evidence->culprits->of_long_runs, sl_cause_dup_place, NULL);
  const SlCauseGroup *hog = places->len > 0 ? places->pdata[0] : NULL;
  gboolean has_hog = hog != NULL && hog->ns * 3 >= load.running_ns && hog->greatest->frames->len > 0
                     && !sl_function_is_standard (sl_frames_get_place (hog->greatest->frames));
  gboolean is_of_collector = !has_hog && load.collector >= LEAST_COLLECTOR_SHARE;
  SlFinding *finding =
      has_hog
          ? sl_findings_add (findings, _ ("Goroutines wait long for a processor, while %s keeps the processors busy."),
                             sl_frames_get_place (hog->greatest->frames))
          : sl_findings_add (findings, "%s",
                             is_of_collector
                                 ? _ ("Goroutines wait long for a processor, while the collector takes a part of them.")
                                 : _ ("Goroutines wait long for a processor, as there is more work at once than the "
                                      "processors can do."));

  finding->cost_ns = delay_ns;
  if (holds_requests)
    {
      sl_finding_set_cost (finding, evidence, request_ns);
      finding->worst = delayed->worst;
    }
  /* A request that has not been read yet waits too, and that is in no span. */
  finding->is_problem |= evidence->request_ns > 0 && has_hog && delay_ns >= evidence->request_ns;
  finding->detail = g_strdup_printf (
      _ ("scheduler delay p99 %s · processors in use meanwhile: %s of %s"), p99.text,
      sl_measure_format (SL_MEASURE_NUMBER, MIN (load.busy, 1) * figures->at[SL_FIGURE_PROCESSORS]).text,
      sl_runtime_figures_format (figures, SL_FIGURE_PROCESSORS).text);
  sl_finding_add_bins (finding, evidence, SL_SUM_DELAY_NS, ((gint64) 1 << bins->shift) / 4);
  if (!has_hog)
    return TRUE;
  g_autoptr (GArray) frames = dup_stack (hog);

  finding->count = hog->n_steps;
  sl_finding_add_stack (finding, _ ("Long runs"),
                        g_strdup_printf (_ ("%s on a processor"), sl_humanize_duration (hog->ns).text),
                        SL_STATE_RUNNING, frames);
  finding->caption =
      g_strdup (_ ("The stack shows where it was preempted or stopped, after running for a millisecond or more."));
  return TRUE;
}
