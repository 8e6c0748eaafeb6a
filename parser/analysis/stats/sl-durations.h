/* The distribution of a set of durations.
 *
 * Up to SL_DURATIONS_EXACT are kept as they are. More go into buckets, 64 to each doubling, of which only those in
 * use are stored; a percentile is then the middle of its bucket, and wrong by less than 0.8%. Count, minimum, maximum
 * and total are always exact. The result does not depend on how the set was split and merged. */

#pragma once

#include "base/sl-vec.h"

#define SL_DURATIONS_EXACT 128

/* A sum that cannot overflow: 100,000 goroutines that wait for a day fill 63 bits. */
typedef struct
{
  guint64 low;
  guint64 high;
} SlSum;

static inline void
sl_sum_add (SlSum *self, SlSum more)
{
  self->low += more.low;
  self->high += more.high + (self->low < more.low);
}

static inline gboolean
sl_sum_fits (SlSum self)
{
  return self.high == 0 && self.low <= G_MAXINT64;
}

/* G_MAXINT64 if it does not fit. */
static inline gint64
sl_sum_get (SlSum self)
{
  return sl_sum_fits (self) ? (gint64) self.low : G_MAXINT64;
}

/* Buckets on a logarithmic scale, with two to the power of @bits in each doubling. Small durations have one each. */
static inline guint
sl_log_bucket_of (guint64 duration, guint bits)
{
  guint shift = 63 - bits - (guint) __builtin_clzll (duration | 1u << bits);

  return (shift << bits) + (guint) (duration >> shift);
}

static inline guint64
sl_log_bucket_start (guint bucket, guint bits)
{
  guint shift = MAX (bucket >> bits, 1) - 1;

  return (guint64) (bucket - (shift << bits)) << shift;
}

/* A zeroed one is empty. */
typedef struct
{
  guint64 count;
  gint64 min;
  gint64 max;
  SlSum total;
  SL_VEC (guint64) values; /* sorted: durations, or buckets with their counts */
} SlDurations;

void sl_durations_init (SlDurations *self, const gint64 *values, guint n_values);
void sl_durations_clear (SlDurations *self);
void sl_durations_merge (SlDurations *self, const SlDurations *other);

static inline gboolean
sl_durations_are_exact (const SlDurations *self)
{
  return self->count <= SL_DURATIONS_EXACT;
}

gint64 sl_durations_mean (const SlDurations *self);
/* Not rounded. It needs at least one duration. */
double sl_durations_real_mean (const SlDurations *self);
/* The sample's standard deviation, which needs two. That of buckets is worked out from their middles. */
double sl_durations_deviation (const SlDurations *self);
/* By nearest rank. */
gint64 sl_durations_percentile (const SlDurations *self, guint percent);
/* Where @duration ranks, 1 being the longest. @is_exact says whether that is certain. */
guint64 sl_durations_rank (const SlDurations *self, gint64 duration, gboolean *is_exact);

/* How many last at least @duration. It is exact if that has no more than seven significant bits. */
guint64 sl_durations_count_from (const SlDurations *self, gint64 duration);
/* The time of those that last at least @from and less than @to. That of buckets is worked out from their middles. */
double sl_durations_sum_between (const SlDurations *self, gint64 from, gint64 to);

/* Histograms. Bins lie evenly on a logarithmic scale, as nearly as edges of buckets allow, so their counts are exact.
 * @per_octave is 1, 2, 4 or 8. Bin 0 holds the durations of 0 ns. */

int sl_bin_of (gint64 duration, guint per_octave);
/* The least duration in or after @bin. */
gint64 sl_bin_start (int bin, guint per_octave);
/* Adds to @counts, which begins at @first_bin. Durations outside the bins are left out. */
void sl_durations_fill (const SlDurations *self, guint per_octave, int first_bin, int n_bins, guint64 *counts);
/* The same for each bin's total time. That of buckets is worked out from their middles. */
void sl_durations_fill_time (const SlDurations *self, guint per_octave, int first_bin, int n_bins, double *ns);
