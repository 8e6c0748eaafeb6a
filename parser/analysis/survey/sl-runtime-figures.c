#include "analysis/survey/sl-runtime-figures.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static const struct
{
  const char *id;
  const char *title;
  SlMeasure measure;
} figures[SL_N_FIGURES] = {
  [SL_FIGURE_REQUEST_RATE] = { "requests_per_s", N_ ("Requests"), SL_MEASURE_RATE },
  [SL_FIGURE_PROCESSORS] = { "processors", N_ ("Processors"), SL_MEASURE_NUMBER },
  [SL_FIGURE_PROCESSORS_BUSY] = { "processors_busy", N_ ("Processors in use"), SL_MEASURE_NUMBER },
  [SL_FIGURE_DELAY_P50] = { "scheduler_delay_p50_ns", N_ ("Scheduler delay, median"), SL_MEASURE_TIME },
  [SL_FIGURE_DELAY_P99] = { "scheduler_delay_p99_ns", N_ ("Scheduler delay, p99"), SL_MEASURE_TIME },
  [SL_FIGURE_COLLECTIONS] = { "collections", N_ ("Collections"), SL_MEASURE_NUMBER },
  [SL_FIGURE_COLLECTOR_SHARE] = { "collector_share", N_ ("Collector's share of CPU"), SL_MEASURE_SHARE },
  [SL_FIGURE_ASSIST_SHARE] = { "assist_share", N_ ("Assists' share of CPU"), SL_MEASURE_SHARE },
  [SL_FIGURE_PAUSED_SHARE] = { "paused_share", N_ ("Time in the collector's pauses"), SL_MEASURE_SHARE },
  [SL_FIGURE_LONGEST_PAUSE] = { "longest_pause_ns", N_ ("Collector's longest pause"), SL_MEASURE_TIME },
  [SL_FIGURE_MMU_1MS] = { "mmu_1ms", N_ ("Minimum mutator utilisation, 1 ms"), SL_MEASURE_SHARE },
  [SL_FIGURE_MMU_10MS] = { "mmu_10ms", N_ ("Minimum mutator utilisation, 10 ms"), SL_MEASURE_SHARE },
  [SL_FIGURE_MMU_100MS] = { "mmu_100ms", N_ ("Minimum mutator utilisation, 100 ms"), SL_MEASURE_SHARE },
  [SL_FIGURE_MMU_1S] = { "mmu_1s", N_ ("Minimum mutator utilisation, 1 s"), SL_MEASURE_SHARE },
  [SL_FIGURE_ALLOCATION_RATE] = { "allocated_bytes_per_s", N_ ("Allocation rate"), SL_MEASURE_BYTE_RATE },
  [SL_FIGURE_EXCEPTIONS] = { "exceptions", N_ ("Exceptions"), SL_MEASURE_NUMBER },
  [SL_FIGURE_FIRST_WORKERS] = { "goroutines_at_start", N_ ("Goroutines at the start"), SL_MEASURE_NUMBER },
  [SL_FIGURE_LAST_WORKERS] = { "goroutines_at_end", N_ ("Goroutines at the end"), SL_MEASURE_NUMBER },
};

static SlHumanized
format_number (double value)
{
  SlHumanized figure;

  if (value >= 0 && value < 1e18 && (value >= 100 || value == floor (value)))
    return sl_humanize_count ((guint64) llround (value));
  g_ascii_formatd (figure.text, sizeof figure.text, fabs (value) < 1 ? "%.2g" : "%.3g", value);
  return figure;
}

SlHumanized
sl_measure_format (SlMeasure measure, double value)
{
  if (isnan (value))
    return (SlHumanized){ "–" };

  gint64 whole = (gint64) CLAMP (value, -1e18, 1e18);
  SlHumanized figure = measure == SL_MEASURE_SHARE   ? sl_humanize_share (value, 1)
                       : measure == SL_MEASURE_TIME  ? sl_humanize_duration (whole)
                       : measure >= SL_MEASURE_BYTES ? sl_value_format (&(SlValue){ .unit = SL_UNIT_BYTES }, whole)
                                                     : format_number (value);

  g_strlcat (figure.text,
             measure == SL_MEASURE_RATE        ? " /s"
             : measure == SL_MEASURE_BYTE_RATE ? "/s"
                                               : "",
             sizeof figure.text);
  return figure;
}

static double
or_absent (double value)
{
  return value > 0 ? value : NAN;
}

static void
add_processors (SlRuntimeFigures *self, const SlSurvey *survey, SlRange time, guint n_processors)
{
  static const gint64 windows[] = { 1000000, 10000000, 100000000, 1000000000 };
  const SlTimeBins *bins = &survey->bins;
  double duration = (double) (time.to - time.from), collector = (double) sl_time_bins_total (bins, SL_SUM_COLLECTOR_NS);

  self->at[SL_FIGURE_PROCESSORS] = n_processors;
  self->at[SL_FIGURE_PROCESSORS_BUSY] = ((double) sl_time_bins_total (bins, SL_SUM_RUNNING_NS) + collector) / duration;

  self->at[SL_FIGURE_ASSIST_SHARE] = (double) sl_time_bins_total (bins, SL_SUM_ASSIST_NS) / duration / n_processors;
  self->at[SL_FIGURE_COLLECTOR_SHARE] = sl_collector_edges_measure (
      &survey->collector, time, n_processors, windows, G_N_ELEMENTS (windows), &self->at[SL_FIGURE_MMU_1MS]);
  /* The sums count twice what goes on during a pause. */
  if (isnan (self->at[SL_FIGURE_COLLECTOR_SHARE]))
    self->at[SL_FIGURE_COLLECTOR_SHARE] =
        MIN (collector / duration / n_processors + (double) sl_time_bins_total (bins, SL_SUM_PAUSE_NS) / duration, 1);
}

SlRuntimeFigures
sl_runtime_figures_new (SlStore *store, const SlSurvey *survey, SlRange time, guint n_processors, gboolean is_partial)
{
  const SlTimeBins *bins = &survey->bins;
  gboolean has_workers = sl_store_get_format (store)->tells_wakers;
  double seconds = (double) (time.to - time.from) / 1e9;
  SlRuntimeFigures self;

  for (SlFigure figure = 0; figure < SL_N_FIGURES; figure++)
    self.at[figure] = NAN;
  if (seconds <= 0)
    return self;

  self.at[SL_FIGURE_REQUEST_RATE] = or_absent ((double) sl_time_bins_total (bins, SL_SUM_REQUESTS) / seconds);
  self.at[SL_FIGURE_ALLOCATION_RATE] = or_absent ((double) sl_time_bins_total (bins, SL_SUM_ALLOCATED) / seconds);
  self.at[SL_FIGURE_EXCEPTIONS] = or_absent ((double) sl_time_bins_total (bins, SL_SUM_EXCEPTIONS));
  self.at[SL_FIGURE_DELAY_P50] =
      or_absent ((double) sl_buckets_find_percentile (survey->totals.delays, SL_N_DELAY_BUCKETS, SL_DELAY_BITS, 50));
  self.at[SL_FIGURE_DELAY_P99] =
      or_absent ((double) sl_buckets_find_percentile (survey->totals.delays, SL_N_DELAY_BUCKETS, SL_DELAY_BITS, 99));
  if (has_workers || survey->totals.n_pauses > 0)
    {
      self.at[SL_FIGURE_COLLECTIONS] = (double) sl_time_bins_total (bins, SL_SUM_COLLECTIONS);
      self.at[SL_FIGURE_PAUSED_SHARE] = (double) sl_time_bins_total (bins, SL_SUM_PAUSE_NS) / 1e9 / seconds;
      self.at[SL_FIGURE_LONGEST_PAUSE] = or_absent ((double) survey->totals.pause_ns);
    }
  if (n_processors > 0)
    add_processors (&self, survey, time, n_processors);
  if (has_workers && !is_partial)
    {
      self.at[SL_FIGURE_FIRST_WORKERS] = (double) survey->totals.n_first_workers;
      self.at[SL_FIGURE_LAST_WORKERS] = (double) sl_time_bins_total (bins, SL_SUM_WORKERS);
    }
  return self;
}

const char *
sl_figure_get_id (SlFigure figure)
{
  return figures[figure].id;
}

const char *
sl_figure_get_title (SlFigure figure)
{
  return _ (figures[figure].title);
}

gboolean
sl_figure_is_estimate (SlFigure figure)
{
  return figure == SL_FIGURE_ALLOCATION_RATE;
}

SlHumanized
sl_runtime_figures_format (const SlRuntimeFigures *self, SlFigure figure)
{
  SlHumanized text = { "" };

  g_strlcat (text.text, sl_figure_is_estimate (figure) && !isnan (self->at[figure]) ? "≈ " : "", sizeof text.text);
  g_strlcat (text.text, sl_measure_format (figures[figure].measure, self->at[figure]).text, sizeof text.text);
  return text;
}
