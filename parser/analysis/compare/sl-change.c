#include "analysis/compare/sl-change.h"

#include <math.h>

/* Runs are few and the threshold guards too, so the interval between them is one of 99%. */
#define Z_BETWEEN_RUNS 2.576
/* A run is disturbed if it lies outside the interval that the others predict, and this share from their mean. */
#define DISTURBED_SHARE 0.05

typedef struct
{
  double n_runs;
  double mean;
  double deviation; /* between the runs */
  double margin;    /* of the mean, from within them */
  gboolean has_margin;
} Summary;

/* By its Cornish-Fisher series. */
double
sl_student_quantile (double z, double freedom)
{
  return z + (pow (z, 3) + z) / (4 * freedom) + (5 * pow (z, 5) + 16 * pow (z, 3) + 3 * z) / (96 * freedom * freedom);
}

/* Of all but run number @omitted. */
static Summary
summarise (const SlEstimates *runs, guint omitted)
{
  Summary self = { runs->len - (omitted < runs->len) };
  double squares = 0, margins = 0;

  for (guint i = 0; i < runs->len; i++)
    self.mean += i != omitted ? runs->at[i].value / self.n_runs : 0;
  for (guint i = 0; i < runs->len; i++)
    if (i != omitted)
      {
        squares += pow (runs->at[i].value - self.mean, 2);
        margins += pow (MAX (runs->at[i].margin, 0), 2);
        self.has_margin |= runs->at[i].margin >= 0;
      }
  self.deviation = self.n_runs > 1 ? sqrt (squares / (self.n_runs - 1)) : 0;
  self.margin = self.n_runs > 0 ? sqrt (margins) / self.n_runs : 0;
  return self;
}

static Summary
summarise_undisturbed (const SlEstimates *runs, gboolean *omits_run)
{
  Summary all = summarise (runs, runs->len);
  guint farthest = 0;

  if (runs->len < 3)
    return all;
  for (guint i = 1; i < runs->len; i++)
    if (fabs (runs->at[i].value - all.mean) > fabs (runs->at[farthest].value - all.mean))
      farthest = i;

  Summary rest = summarise (runs, farthest);
  double predicted =
      MAX (sl_student_quantile (Z_BETWEEN_RUNS, rest.n_runs - 1) * rest.deviation * sqrt (1 + 1 / rest.n_runs),
           rest.margin * sqrt (rest.n_runs + 1));

  *omits_run =
      rest.mean > 0 && fabs (runs->at[farthest].value - rest.mean) > MAX (predicted, DISTURBED_SHARE * rest.mean);
  return *omits_run ? rest : all;
}

/* Welch's interval. A side of one run is taken to vary as the other does. */
static double
find_reach_between_runs (const Summary sides[2])
{
  double variances[2], weights = 0;

  for (guint side = 0; side < 2; side++)
    {
      const Summary *model = &sides[sides[side].n_runs > 1 ? side : !side];

      variances[side] = pow (model->deviation / model->mean, 2) / sides[side].n_runs;
      weights += pow (variances[side], 2) / (model->n_runs - 1);
    }

  double variance = variances[0] + variances[1];

  if (variance == 0)
    return 0;
  return sqrt (variance)
         * sl_student_quantile (Z_BETWEEN_RUNS,
                                MIN (variance * variance / weights, sides[0].n_runs + sides[1].n_runs - 2));
}

/* It works in logarithms, so that swapping the sides mirrors it. */
SlChange
sl_change_estimate (const SlEstimates runs[2])
{
  SlChange self = { 0 };
  const Summary sides[] = { summarise_undisturbed (&runs[0], &self.omits_run[0]),
                            summarise_undisturbed (&runs[1], &self.omits_run[1]) };
  gboolean has_several = sides[0].n_runs > 1 || sides[1].n_runs > 1;

  if (sides[0].mean <= 0 || sides[1].mean <= 0)
    return (SlChange){ 0 };
  self.ratio = sides[1].mean / sides[0].mean;
  for (guint side = 0; side < 2; side++)
    if (sides[side].n_runs == 1 && !sides[side].has_margin && (!has_several || sides[!side].has_margin))
      return self;

  double reach = MAX (hypot (sides[0].margin / sides[0].mean, sides[1].margin / sides[1].mean),
                      has_several ? find_reach_between_runs (sides) : 0);

  /* Beyond this, an end would round to 0 or to infinity. */
  reach = MIN (reach, 100);
  self.low = self.ratio * exp (-reach);
  self.high = self.ratio * exp (reach);
  return self;
}
