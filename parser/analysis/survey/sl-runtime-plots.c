#include "analysis/survey/sl-runtime-plots.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Finer plots would mostly show chance. */
#define MOST_VALUES 160

typedef struct
{
  SlRuntimePlots *plots;
  const SlSurvey *survey;
  const SlRuntimeFigures *figures;
  SlTimeBins bins; /* the survey's, but as wide as a value */
} Plotter;

static void
plot_free (gpointer data)
{
  SlRuntimePlot *self = data;

  g_free (self->title);
  g_free (self->unit);
  g_free (self->overall[0]);
  g_free (self->overall[1]);
  g_free (self);
}

/* Takes @remark. */
static SlRuntimePlot *
add_plot (Plotter *self, const char *title, SlHumanized overall, char *remark)
{
  SlRuntimePlot *plot = g_new0 (SlRuntimePlot, 1);

  plot->title = g_strdup (title);
  plot->overall[0] = g_strdup (overall.text);
  plot->overall[1] = remark;
  g_ptr_array_add (self->plots->all, plot);
  return plot;
}

static SlRuntimeCurve *
add_curve (SlRuntimePlot *plot, const char *title, SlCurveShape shape, SlState state, SlMeasure measure)
{
  SlRuntimeCurve *curve = plot->curves;

  while (curve->title != NULL)
    curve++;
  *curve = (SlRuntimeCurve){ title, shape, state, measure };
  for (guint i = 0; i < SL_N_TIME_BINS; i++)
    curve->values[i] = NAN;
  return curve;
}

static void
set_value (SlRuntimeCurve *curve, guint index, double value)
{
  curve->values[index] = value;
  curve->most = fmax (curve->most, value);
}

/* Adds a sum for each nanosecond, times @factor. The last bin is left out if it is so short as to be mostly chance. */
static void
add_rates (Plotter *self, SlRuntimeCurve *curve, SlSumKind kind, double factor)
{
  for (guint i = 0; i < self->plots->n_values; i++)
    {
      SlRange time = sl_time_bins_get_time (&self->bins, i, self->plots->time.to);
      double before = isnan (curve->values[i]) ? 0 : curve->values[i];

      if (time.to - time.from >= self->plots->step / 2)
        set_value (curve, i,
                   before
                       + (double) MAX (sl_time_bins_get (&self->bins, i, kind), 0) / (double) (time.to - time.from)
                             * factor);
    }
}

static void
add_p99 (Plotter *self, SlRuntimeCurve *curve, SlSpreadKind kind)
{
  for (guint i = 0; i < self->plots->n_values; i++)
    {
      gint64 p99 = self->bins.at[i] != NULL ? sl_buckets_find_percentile (self->bins.at[i]->spreads[kind],
                                                                          SL_N_SPREAD_BUCKETS, SL_SPREAD_BITS, 99)
                                            : -1;

      set_value (curve, i, p99 >= 0 ? (double) p99 : NAN);
    }
}

static gboolean
has (const Plotter *self, SlFigure figure)
{
  return !isnan (self->figures->at[figure]);
}

static SlHumanized
format (const Plotter *self, SlFigure figure)
{
  return sl_runtime_figures_format (self->figures, figure);
}

static void
plot_requests (Plotter *self)
{
  SlRuntimePlot *plot = add_plot (self, _ ("Requests"), format (self, SL_FIGURE_REQUEST_RATE), NULL);

  add_rates (self, add_curve (plot, _ ("rate"), SL_CURVE_AREA, SL_STATE_NONE, SL_MEASURE_RATE), SL_SUM_REQUESTS, 1e9);
  add_p99 (self, add_curve (plot, _ ("p99"), SL_CURVE_BARS, SL_STATE_BLOCKED, SL_MEASURE_TIME), SL_SPREAD_OF_REQUESTS);
}

static void
plot_processors (Plotter *self)
{
  double n_processors = self->figures->at[SL_FIGURE_PROCESSORS];
  SlRuntimePlot *plot = add_plot (self, _ ("Processors in use"), format (self, SL_FIGURE_PROCESSORS_BUSY),
                                  g_strdup_printf (_ ("of %s"), format (self, SL_FIGURE_PROCESSORS).text));
  SlRuntimeCurve *all = add_curve (plot, _ ("running"), SL_CURVE_AREA, SL_STATE_RUNNING, SL_MEASURE_NUMBER);

  add_rates (self, all, SL_SUM_RUNNING_NS, 1);
  add_rates (self, all, SL_SUM_COLLECTOR_NS, 1);
  all->most = n_processors;

  plot = add_plot (self, _ ("Scheduler delay"), format (self, SL_FIGURE_DELAY_P99), g_strdup (_ ("p99")));
  add_p99 (self, add_curve (plot, _ ("p99"), SL_CURVE_AREA, SL_STATE_RUNNABLE, SL_MEASURE_TIME), SL_SPREAD_OF_DELAYS);
}

static void
plot_collector (Plotter *self)
{
  gboolean has_cpu = has (self, SL_FIGURE_COLLECTOR_SHARE);
  SlRuntimePlot *plot =
      add_plot (self, _ ("Collector"), format (self, has_cpu ? SL_FIGURE_COLLECTOR_SHARE : SL_FIGURE_PAUSED_SHARE),
                g_strdup (has_cpu ? _ ("of CPU") : _ ("of the time")));
  SlRuntimeCurve *all = add_curve (plot, has_cpu ? _ ("share of CPU") : _ ("paused"), SL_CURVE_AREA, SL_STATE_COLLECTOR,
                                   SL_MEASURE_SHARE);

  add_rates (self, all, SL_SUM_PAUSE_NS, 1);
  if (!has_cpu)
    return;
  add_rates (self, all, SL_SUM_COLLECTOR_NS, 1 / self->figures->at[SL_FIGURE_PROCESSORS]);
  add_rates (self, add_curve (plot, _ ("assists"), SL_CURVE_LINE, SL_STATE_BLOCKED, SL_MEASURE_SHARE), SL_SUM_ASSIST_NS,
             1 / self->figures->at[SL_FIGURE_PROCESSORS]);
}

/* A size holds until the next is told. Returns the greatest. */
static double
add_heap (Plotter *self, SlRuntimeCurve *curve, guint series)
{
  for (guint i = 0; i < self->plots->n_values; i++)
    set_value (curve, i,
               self->bins.at[i] != NULL && self->bins.at[i]->heap[series] > 0 ? (double) self->bins.at[i]->heap[series]
               : i > 0                                                        ? curve->values[i - 1]
                                                                              : NAN);
  return curve->most;
}

static void
plot_heap (Plotter *self)
{
  gint64 most[2] = { 0 };

  for (guint i = 0; i < self->plots->n_values; i++)
    for (guint series = 0; series < 2 && self->bins.at[i] != NULL; series++)
      most[series] = MAX (most[series], self->bins.at[i]->heap[series]);
  if (most[0] == 0)
    return;

  SlRuntimePlot *plot =
      add_plot (self, _ ("Heap"), sl_measure_format (SL_MEASURE_BYTES, (double) most[0]), g_strdup (_ ("at most")));

  add_heap (self,
            add_curve (plot, has (self, SL_FIGURE_PROCESSORS) ? _ ("in use") : _ ("after a collection"), SL_CURVE_AREA,
                       SL_STATE_NONE, SL_MEASURE_BYTES),
            0);
  if (most[1] > 0)
    plot->curves[0].most =
        fmax (plot->curves[0].most,
              add_heap (self, add_curve (plot, _ ("goal"), SL_CURVE_LINE, SL_STATE_SLEEPING, SL_MEASURE_BYTES), 1));

  SlRuntimeCurve *collections =
      add_curve (plot, _ ("collections"), SL_CURVE_MARKS, SL_STATE_COLLECTOR, SL_MEASURE_NUMBER);

  for (guint i = 0; i < self->plots->n_values; i++)
    set_value (collections, i, (double) sl_time_bins_get (&self->bins, i, SL_SUM_COLLECTIONS));
}

static void
plot_workers (Plotter *self)
{
  SlRuntimePlot *plot = add_plot (self, _ ("Live goroutines"), format (self, SL_FIGURE_LAST_WORKERS),
                                  g_strdup_printf (_ ("from %s"), format (self, SL_FIGURE_FIRST_WORKERS).text));
  SlRuntimeCurve *curve = add_curve (plot, _ ("in any state"), SL_CURVE_AREA, SL_STATE_NONE, SL_MEASURE_NUMBER);
  gint64 alive = 0;

  for (guint i = 0; i < self->plots->n_values; i++)
    set_value (curve, i, (double) (alive += sl_time_bins_get (&self->bins, i, SL_SUM_WORKERS)));
}

/* Counters */

/* A counter's value is the last in each bin, and holds until the next. */
static void
plot_readings (Plotter *self)
{
  const SlStringPool *names = self->survey->names;
  g_autofree SlRuntimePlot **by_name = g_new0 (SlRuntimePlot *, sl_string_pool_count (names));
  guint first = self->plots->all->len;

  SL_VEC_FOREACH (reading, &self->survey->readings)
    {
      SlRuntimePlot **plot = &by_name[reading->name];

      if (*plot == NULL && self->plots->all->len - first < SL_MAX_COUNTER_PLOTS)
        {
          *plot =
              add_plot (self, sl_string_pool_get (names, reading->name), (SlHumanized){ "" }, g_strdup (_ ("at most")));
          (*plot)->unit = g_strdup (sl_string_pool_get (names, reading->unit));
          (*plot)->is_counter = reading->kind == SL_READING_LEVEL;
          add_curve (*plot, (*plot)->unit, SL_CURVE_AREA, SL_STATE_NONE, SL_MEASURE_NUMBER);
        }
      if (*plot != NULL)
        set_value ((*plot)->curves,
                   (guint) MIN (sl_time_bins_find (&self->bins, reading->time), self->plots->n_values - 1),
                   reading->value);
    }

  for (guint i = first; i < self->plots->all->len; i++)
    {
      SlRuntimePlot *plot = self->plots->all->pdata[i];
      double *values = plot->curves[0].values;

      for (guint bin = 1; bin < self->plots->n_values; bin++)
        values[bin] = isnan (values[bin]) ? values[bin - 1] : values[bin];
      g_free (plot->overall[0]);
      plot->overall[0] = g_strdup (sl_measure_format (SL_MEASURE_NUMBER, plot->curves[0].most).text);
    }
}

SlRuntimePlots
sl_runtime_plots_new (const SlSurvey *survey, const SlRuntimeFigures *figures, SlRange time)
{
  SlRuntimePlots plots = { time, .all = g_ptr_array_new_with_free_func (plot_free) };
  Plotter self = { &plots, survey, figures };

  if (time.to <= time.from)
    return plots;
  sl_time_bins_init_coarse (&self.bins, &survey->bins, time.to, MOST_VALUES);
  plots.step = (gint64) 1 << self.bins.shift;
  plots.n_values = (guint) sl_time_bins_find (&self.bins, time.to - 1) + 1;

  if (has (&self, SL_FIGURE_REQUEST_RATE))
    plot_requests (&self);
  if (has (&self, SL_FIGURE_PROCESSORS))
    plot_processors (&self);
  if (survey->totals.n_pauses > 0)
    plot_collector (&self);
  plot_heap (&self);
  if (has (&self, SL_FIGURE_ALLOCATION_RATE))
    add_rates (&self,
               add_curve (add_plot (&self, _ ("Allocation"), format (&self, SL_FIGURE_ALLOCATION_RATE), NULL),
                          _ ("rate"), SL_CURVE_AREA, SL_STATE_NONE, SL_MEASURE_BYTE_RATE),
               SL_SUM_ALLOCATED, 1e9);
  if (has (&self, SL_FIGURE_EXCEPTIONS))
    add_rates (
        &self,
        add_curve (add_plot (&self, _ ("Exceptions"), format (&self, SL_FIGURE_EXCEPTIONS), g_strdup (_ ("in all"))),
                   _ ("rate"), SL_CURVE_AREA, SL_STATE_BLOCKED, SL_MEASURE_RATE),
        SL_SUM_EXCEPTIONS, 1e9);
  if (has (&self, SL_FIGURE_LAST_WORKERS))
    plot_workers (&self);
  plot_readings (&self);
  sl_time_bins_clear (&self.bins);
  return plots;
}

void
sl_runtime_plots_clear (SlRuntimePlots *self)
{
  g_clear_pointer (&self->all, g_ptr_array_unref);
}
