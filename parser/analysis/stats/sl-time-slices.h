/* Durations by the time at which they ended.
 *
 * One stall of the machine delays every span that is under way, so spans are no independent evidence. Time is
 * therefore cut into 64 to 128 equal slices, and a verdict asks how many slices agree. The result does not depend on
 * how the set was split and merged. */

#pragma once

#include "base/sl-vec.h"
#include "model/sl-span.h"

/* The durations of one slice that have one level. There are eight levels to each doubling. */
typedef struct
{
  gint64 slice;
  guint32 level;
  guint32 count;
  double total;
} SlSliceCell;

/* A zeroed one is empty. */
typedef struct
{
  SlRange ends;
  SL_VEC (SlSliceCell) cells;
} SlTimeSlices;

void sl_time_slices_init (SlTimeSlices *self, const gint64 *durations, const gint64 *ends, guint n_durations);
void sl_time_slices_clear (SlTimeSlices *self);
void sl_time_slices_merge (SlTimeSlices *self, const SlTimeSlices *other);

/* The standard error of the mean, if only whole slices are independent. Sets @freedom to its degrees of freedom, which
 * are few where a few slices make most of it. */
double sl_time_slices_get_error (const SlTimeSlices *self, double *freedom);
/* The longest duration that so many slices reach, or 0 if there are fewer. */
gint64 sl_time_slices_get_peak (const SlTimeSlices *self, guint n_slices);

/* The durations from some length on. A slice counts for no more than most others do, so a burst is one of them. */
typedef struct
{
  gint64 from;
  double count;
  double squares; /* of each slice's count */
  double n_slices;
} SlTailStep;

/* The longest first. A zeroed one is empty. */
typedef SL_VEC (SlTailStep) SlTail;

void sl_tail_init (SlTail *self, const SlTimeSlices *slices);
/* Adds another run's. */
void sl_tail_add (SlTail *self, const SlTail *other);
/* Of the levels that begin at or after @duration. */
SlTailStep sl_tail_get (const SlTail *self, gint64 duration);
/* Where the level of @duration begins, and where the next does. */
gint64 sl_tail_round_down (gint64 duration);
gint64 sl_tail_round_up (gint64 duration);
