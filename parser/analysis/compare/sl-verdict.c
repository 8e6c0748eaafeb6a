#include "analysis/compare/sl-verdict.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define Z_WITHIN_RUN 3
/* A tail begins at so many times the other side's p99. */
#define TAIL_FACTOR 1.5
/* More means at least so many times the other side's share. */
#define LEAST_FACTOR 2
/* Of a likelihood ratio test. Chance alone reaches the first less than once in 400 times. */
#define CLEAR_EVIDENCE 12
#define SOME_EVIDENCE 6

static const char *const ids[] = { "slower", "added", "unsure", "same", "removed", "faster" };
static const char *const titles[] = { N_ ("Slower"), N_ ("Added"),   N_ ("Unsure"),
                                      N_ ("Same"),   N_ ("Removed"), N_ ("Faster") };

const char *
sl_verdict_get_id (SlVerdict self)
{
  return ids[self];
}

const char *
sl_verdict_get_title (SlVerdict self)
{
  return _ (titles[self]);
}

const char *
sl_reason_get_id (SlReason self)
{
  return (const char *const[]){ "unfinished", "mean", "tail", "" }[self];
}

/* Runs */

/* The error of independent spans, and whatever more the slices show. */
static double
find_margin (const SlDurations *durations, const SlTimeSlices *slices)
{
  double count = (double) durations->count, freedom;
  double own = sl_durations_deviation (durations) / sqrt (count), sliced = sl_time_slices_get_error (slices, &freedom);

  return hypot (sl_student_quantile (Z_WITHIN_RUN, count - 1) * own,
                sl_student_quantile (Z_WITHIN_RUN, freedom) * sqrt (MAX (sliced * sliced - own * own, 0)));
}

void
sl_row_run_add (SlRowRun *self, const SlDurations *durations, const SlDurations *unfinished, const SlTimeSlices *slices)
{
  double before = (double) self->durations.count, more = (double) durations->count;
  double margin = more > 1 ? find_margin (durations, slices) : -1;
  SlTail tail;

  sl_durations_merge (&self->unfinished, unfinished);
  if (durations->count == 0)
    return;
  sl_durations_merge (&self->durations, durations);
  if (before > 0 && (margin >= 0 || self->mean.margin >= 0))
    margin = hypot (before * MAX (self->mean.margin, 0), more * MAX (margin, 0)) / (before + more);
  self->mean = (SlEstimate){ sl_durations_real_mean (&self->durations), margin };
  sl_tail_init (&tail, slices);
  sl_tail_add (&self->tail, &tail);
  sl_vec_clear (&tail);
}

void
sl_row_run_clear (SlRowRun *self)
{
  sl_durations_clear (&self->durations);
  sl_durations_clear (&self->unfinished);
  sl_vec_clear (&self->tail);
}

/* The mean */

static SlJudgement
judge_change (SlChange change, double threshold)
{
  double least = 1 + threshold;
  SlVerdict verdict = change.high == 0                                  ? SL_UNSURE
                      : change.low > least                              ? SL_SLOWER
                      : change.high * least < 1                         ? SL_FASTER
                      : change.high <= least && change.low * least >= 1 ? SL_SAME
                                                                        : SL_UNSURE;

  return (SlJudgement){ verdict, sl_verdict_is_change (verdict) ? SL_FOR_MEAN : SL_FOR_NOTHING, change,
                        .is_judged = change.high > 0 };
}

SlJudgement
sl_verdict_judge_amounts (const SlEstimates sides[2], double threshold)
{
  SlChange change = sl_change_estimate (sides), point = { change.ratio, change.ratio, change.ratio };
  SlJudgement self = judge_change (change.high > 0 ? change : point, threshold);

  self.change = change;
  return self;
}

static SlJudgement
judge_means (const SlRowRuns *const runs[2], double threshold)
{
  SlEstimates means[2] = { 0 };
  gboolean takes_time = FALSE;

  for (guint side = 0; side < 2; side++)
    SL_VEC_FOREACH (run, runs[side])
      if (run->durations.count > 0)
        {
          means[side].at[means[side].len++] = run->mean;
          takes_time |= run->durations.max > 0;
        }
  if (!takes_time && means[0].len > 0 && means[1].len > 0)
    return (SlJudgement){ SL_SAME, SL_FOR_NOTHING, .is_judged = TRUE };
  return judge_change (sl_change_estimate (means), threshold);
}

/* Shares of spans */

/* Some of a run's spans, which came in bunches. */
typedef struct
{
  double n_spans;
  double count;
  double squares; /* of the bunches' sizes */
  double n_bunches;
} Share;

typedef struct
{
  Share at[SL_MAX_RUNS];
  guint len;
} Shares;

static void
add_share (Shares *self, Share share)
{
  if (share.n_spans > 0)
    self->at[self->len++] = share;
}

static int
compare_shares (const void *a, const void *b)
{
  const Share *x = a, *y = b;

  return SL_COMPARE (x->count * y->n_spans, y->count * x->n_spans);
}

/* Of the @len smallest. */
static Share
pool (Shares *self, guint len)
{
  Share sum = { 0 };

  qsort (self->at, self->len, sizeof *self->at, compare_shares);
  for (const Share *run = self->at; run < self->at + len; run++)
    sum = (Share){ sum.n_spans + run->n_spans, sum.count + run->count, sum.squares + run->squares,
                   sum.n_bunches + run->n_bunches };
  return sum;
}

static double
weigh_cell (double count, double expected)
{
  return count > 0 ? 2 * count * log (count / expected) : 0;
}

/* The evidence that @after's share is the greater. Each side's worst run is left out, so that it can neither make a
 * regression nor hide one, and most other runs must agree. */
static double
weigh_shares (Shares before, Shares after, double least_bunches)
{
  if (before.len == 0 || after.len == 0)
    return 0;

  Share a = pool (&before, before.len - (before.len > 2)), b = pool (&after, after.len - (after.len > 1));
  const Share *middle = &after.at[(after.len - 1) / 2];
  double least = LEAST_FACTOR * a.count / a.n_spans, common = (a.count + b.count) / (a.n_spans + b.n_spans);

  if (b.count <= least * b.n_spans || middle->count <= least * middle->n_spans || b.n_bunches < least_bunches)
    return 0;
  return (weigh_cell (a.count, common * a.n_spans) + weigh_cell (b.count, common * b.n_spans)) * (a.count + b.count)
         / (a.squares + b.squares);
}

/* The tail and the unfinished */

typedef struct
{
  double weight;
  gint64 bound;
} Evidence;

static int
compare_times (const void *a, const void *b)
{
  return SL_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

static gint64
scale (gint64 ns, double factor)
{
  return (gint64) MIN ((double) ns * factor, 4.0 * SL_TIME_MAX);
}

/* That of the middle run. It is negative if no span is complete. */
static gint64
find_percentile (const SlRowRuns *runs, guint percent)
{
  gint64 percentiles[SL_MAX_RUNS];
  guint len = 0;

  SL_VEC_FOREACH (run, runs)
    if (run->durations.count > 0)
      percentiles[len++] = sl_durations_percentile (&run->durations, percent);
  qsort (percentiles, len, sizeof *percentiles, compare_times);
  return len > 0 ? percentiles[(len - 1) / 2] : -1;
}

static gint64
find_tail_start (const SlRowRuns *runs)
{
  return scale (find_percentile (runs, 99), TAIL_FACTOR);
}

/* A tail that is long enough moves the mean too, and is still the better explanation unless the median has moved. */
static gboolean
is_only_tail (const SlRowRuns *before, const SlRowRuns *after, Evidence tail, double threshold)
{
  return tail.weight >= CLEAR_EVIDENCE
         && find_percentile (after, 50) <= scale (find_percentile (before, 50), 1 + threshold);
}

static Share
measure_tail (const SlRowRun *run, gint64 from)
{
  SlTailStep step = sl_tail_get (&run->tail, from);

  return (Share){ (double) run->durations.count, step.count, step.squares, step.n_slices };
}

/* The spans of @after must be longer by the threshold, so that a smaller change of all spans is no new tail. */
static Evidence
weigh_tail (const SlRowRuns *before, const SlRowRuns *after, double threshold)
{
  gint64 start = find_tail_start (before);
  Shares shares[2] = { 0 }, with_delay = { 0 };

  if (start < 0)
    return (Evidence){ 0 };

  gint64 bound = scale (start, 1 + threshold);

  SL_VEC_FOREACH (run, before)
    add_share (&shares[0], measure_tail (run, sl_tail_round_down (start)));
  SL_VEC_FOREACH (run, after)
    {
      add_share (&shares[1], measure_tail (run, sl_tail_round_up (bound + run->machine_delay)));
      add_share (&with_delay, measure_tail (run, sl_tail_round_up (bound)));
    }

  /* A tail that the machine may have made is no regression, and yet the row is not known to be the same. */
  double doubt = MIN (weigh_shares (shares[0], with_delay, SL_LEAST_TAIL_SLICES), SOME_EVIDENCE);

  return (Evidence){ MAX (weigh_shares (shares[0], shares[1], SL_LEAST_TAIL_SLICES), doubt), sl_tail_round_up (bound) };
}

static Share
measure_overdue (const SlRowRun *run, guint64 count)
{
  return (Share){ (double) (run->durations.count + run->unfinished.count), (double) count, (double) count,
                  (double) count };
}

/* A deadlock stops many spans at one moment, so each counts. A span is overdue once it has been open for longer than
 * any that ended, unless that one was far out itself. */
static Evidence
weigh_unfinished (const SlRowRuns *before, const SlRowRuns *after, double threshold)
{
  gint64 start = find_tail_start (before), longest = 0;
  double counts[2] = { 0 };
  Shares shares[2] = { 0 };

  if (start < 0)
    return (Evidence){ 0 };
  for (guint side = 0; side < 2; side++)
    SL_VEC_FOREACH (run, side == 0 ? before : after)
      longest = MAX (longest, run->durations.max);

  gint64 least = scale (start, 1 + threshold), bound = sl_tail_round_up (CLAMP (longest, least, 2 * least));

  SL_VEC_FOREACH (run, before)
    {
      guint64 count = sl_durations_count_from (&run->unfinished, bound);

      add_share (&shares[0], measure_overdue (run, count));
      counts[0] += (double) count / before->len;
    }
  SL_VEC_FOREACH (run, after)
    {
      guint64 count = sl_durations_count_from (&run->unfinished, bound + run->machine_delay);

      count -= MIN (count, run->n_lost_events);
      add_share (&shares[1], measure_overdue (run, count));
      counts[1] += (double) count / after->len;
    }
  /* A pool of connections that stay open is a greater share of a shorter run. */
  if (counts[1] <= LEAST_FACTOR * counts[0])
    return (Evidence){ 0 };
  return (Evidence){ MAX (weigh_shares (shares[0], shares[1], 1), SOME_EVIDENCE), bound };
}

static SlJudgement
overrule (SlJudgement self, SlVerdict verdict, SlReason reason, Evidence evidence)
{
  return (SlJudgement){ verdict, reason, self.change, evidence.bound, self.is_judged || verdict != SL_UNSURE };
}

/* Any reason to be slower outweighs any to be faster, and a doubt outweighs all but that. */
SlJudgement
sl_verdict_judge_spans (const SlRowRuns *a, const SlRowRuns *b, double threshold)
{
  SlJudgement mean = judge_means ((const SlRowRuns *[]){ a, b }, threshold);
  Evidence unfinished = weigh_unfinished (a, b, threshold), tail = weigh_tail (a, b, threshold);

  if (unfinished.weight >= CLEAR_EVIDENCE)
    return overrule (mean, SL_SLOWER, SL_FOR_UNFINISHED, unfinished);
  if (mean.verdict == SL_SLOWER && !is_only_tail (a, b, tail, threshold))
    return mean;
  if (tail.weight >= CLEAR_EVIDENCE)
    return overrule (mean, SL_SLOWER, SL_FOR_TAIL, tail);
  if (unfinished.weight >= SOME_EVIDENCE)
    return overrule (mean, SL_UNSURE, SL_FOR_UNFINISHED, unfinished);
  if (tail.weight >= SOME_EVIDENCE)
    return overrule (mean, SL_UNSURE, SL_FOR_TAIL, tail);

  unfinished = weigh_unfinished (b, a, threshold);
  tail = weigh_tail (b, a, threshold);
  if (unfinished.weight >= CLEAR_EVIDENCE)
    return overrule (mean, SL_FASTER, SL_FOR_UNFINISHED, unfinished);
  if (mean.verdict == SL_FASTER ? is_only_tail (b, a, tail, threshold) : tail.weight >= CLEAR_EVIDENCE)
    return overrule (mean, SL_FASTER, SL_FOR_TAIL, tail);
  return mean;
}
