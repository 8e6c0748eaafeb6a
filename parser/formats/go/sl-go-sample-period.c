#include "formats/go/sl-go-sample-period.h"

#include <math.h>

#define MOST_SAMPLES 20000
#define LEAST_GAPS 16
/* The kernel sends a sample at its next tick, so at 100 Hz and a tick of 4 ms the gaps are 8 and 12 ms in turn. Their
 * mean over so many is steady. */
#define RUN_LENGTH 16

gboolean
go_sample_times_read (GoSampleTimes *self, SlSource *source, const GoBatch *batch, GError **error)
{
  if (self->len >= MOST_SAMPLES)
    return TRUE;

  g_autofree guint8 *bytes = g_malloc (batch->size);
  GoSample sample;

  if (!sl_source_read_exactly (source, batch->offset, bytes, batch->size, error))
    return FALSE;
  /* A trace from before 1.22 names no threads, and a processor is nearly as good. */
  for (SlCursor cursor = sl_cursor (bytes + 1, batch->size - 1); go_sample_read (&cursor, &sample);)
    if (sample.thread != GO_NO_THREAD || sample.processor != GO_NO_THREAD)
      *sl_vec_push (self) = (GoSampleTime){ sample.thread != GO_NO_THREAD ? sample.thread : sample.processor,
                                            sample.ticks, sample.goroutine };
  return TRUE;
}

static int
compare_times (const void *a, const void *b)
{
  const GoSampleTime *x = a, *y = b;

  return x->thread != y->thread ? SL_COMPARE (x->thread, y->thread) : SL_COMPARE (x->ticks, y->ticks);
}

static int
compare_gaps (const void *a, const void *b)
{
  return SL_COMPARE (*(const double *) a, *(const double *) b);
}

/* Averages each @run successive gaps of a thread. Returns their median if more than @share of them lie within
 * @tolerance of it, and otherwise 0. */
static double
find_agreement (const GoSampleTimes *self, guint run, double share, double tolerance)
{
  g_autofree double *gaps = g_new (double, self->len + 1);
  guint n_gaps = 0, n_agreeing = 0;

  for (guint i = run; i < self->len; i++)
    if (self->at[i].thread == self->at[i - run].thread)
      gaps[n_gaps++] = (double) (self->at[i].ticks - self->at[i - run].ticks) / run;
  if (n_gaps < LEAST_GAPS)
    return 0;
  qsort (gaps, n_gaps, sizeof *gaps, compare_gaps);
  for (guint i = 0; i < n_gaps; i++)
    n_agreeing += fabs (gaps[i] - gaps[n_gaps / 2]) <= tolerance * gaps[n_gaps / 2];
  return n_agreeing > share * n_gaps ? gaps[n_gaps / 2] : 0;
}

/* At the usual rate, a short gap is made up for by a long one. */
static gboolean
alternates_around_usual (const GoSampleTimes *self, double usual)
{
  guint n_short = 0, n_long = 0;

  for (guint i = 1; i < self->len; i++)
    {
      double gap = self->at[i].thread == self->at[i - 1].thread
                       ? (double) (self->at[i].ticks - self->at[i - 1].ticks) / usual
                       : 0;

      n_short += gap > 0.7 && gap < 0.9;
      n_long += gap > 1.1 && gap < 1.3;
    }
  return n_short + n_long > self->len / 2 && MIN (n_short, n_long) > (n_short + n_long) / 4;
}

/* Two threads that take turns at one goroutine each show twice the period. A goroutine runs on one at a time, so the
 * mean gap between its own samples is the most that the period can be. Returns 0 if they show none. */
static double
find_longest_period (const GoSampleTimes *self)
{
  GoSampleTimes own = { 0 };

  SL_VEC_FOREACH (time, self)
    if (time->goroutine != 0 && time->goroutine != GO_NO_THREAD)
      *sl_vec_push (&own) = (GoSampleTime){ time->goroutine, time->ticks };
  sl_vec_sort (&own, compare_times);

  double gap = find_agreement (&own, RUN_LENGTH, 0.5, 0.1);

  sl_vec_clear (&own);
  return gap;
}

/* A thread that shares its processor has longer gaps, whose means are steady too. So means can only show a shorter
 * period than the usual one. */
gint64
go_sample_times_find_period (GoSampleTimes *self, double ns_per_tick)
{
  double usual = GO_USUAL_SAMPLE_PERIOD / ns_per_tick;

  sl_vec_sort (self, compare_times);

  double period = find_agreement (self, RUN_LENGTH, 0.8, 0.05);

  if (period == 0 || period > 1.05 * usual)
    period = alternates_around_usual (self, usual) ? 0 : find_agreement (self, 1, 0.5, 0.1);

  double longest = find_longest_period (self);

  if (longest > 0 && period > 1.2 * longest)
    period = longest;

  /* The rate is a whole number of hertz. */
  double rate = period > 0 ? round (1e9 / (period * ns_per_tick)) : 0;

  return rate >= 1 && rate <= 1e6 && fabs (period - usual) > 0.05 * usual ? llround (1e9 / rate) : 0;
}
