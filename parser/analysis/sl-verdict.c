#include "analysis/sl-verdict.h"

#include <glib/gi18n-lib.h>
#include <math.h>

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

/* Three standard errors, and more where those come from few spans: Student's quantile, by its Cornish-Fisher series. */
static double
count_errors (guint64 n_spans)
{
  const double z = 3, freedom = (double) n_spans - 1;

  return z + (pow (z, 3) + z) / (4 * freedom) + (5 * pow (z, 5) + 16 * pow (z, 3) + 3 * z) / (96 * freedom * freedom);
}

static double
find_reach (const SlDurations *self, double mean)
{
  return count_errors (self->count) * sl_durations_deviation (self) / sqrt ((double) self->count) / mean;
}

/* It works in logarithms, so that swapping the sides mirrors it exactly. */
SlVerdict
sl_verdict_judge (const SlDurations *a, const SlDurations *b, double threshold, SlChange *change)
{
  *change = (SlChange){ 0 };
  if (a->count == 0 || b->count == 0)
    return SL_UNSURE;
  if (a->max == 0 || b->max == 0)
    return a->max == b->max ? SL_SAME : SL_UNSURE;

  double a_mean = sl_durations_real_mean (a), b_mean = sl_durations_real_mean (b);

  change->ratio = b_mean / a_mean;
  if (a->count < 2 || b->count < 2)
    return SL_UNSURE;

  double shift = log (b_mean) - log (a_mean), least = log1p (threshold);
  double reaches[] = { find_reach (a, a_mean), find_reach (b, b_mean) },
         reach = hypot (MIN (reaches[0], reaches[1]), MAX (reaches[0], reaches[1]));

  change->low = exp (shift - reach);
  change->high = exp (shift + reach);
  if (fabs (shift) - reach > least)
    return shift > 0 ? SL_SLOWER : SL_FASTER;
  return fabs (shift) + reach <= least ? SL_SAME : SL_UNSURE;
}
