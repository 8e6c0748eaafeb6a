/* Sums over equal stretches of a trace whose length is not yet known. When time outgrows the bins, their width doubles.
 * All that they hold is exact, so it does not depend on the order in which it was added. */

#pragma once

#include "analysis/stats/sl-durations.h"
#include "base/sl-range.h"

#define SL_N_TIME_BINS 512

typedef enum
{
  SL_SUM_REQUESTS,     /* that begin in the bin */
  SL_SUM_REQUEST_NS,   /* of those, wherever they end */
  SL_SUM_RUNNING_NS,   /* of the program's own code */
  SL_SUM_COLLECTOR_NS, /* of its workers and assists */
  SL_SUM_ASSIST_NS,
  SL_SUM_PAUSE_NS, /* the collector's */
  SL_SUM_DELAY_NS, /* in long waits for a processor */
  SL_SUM_WORKERS,  /* the change in how many are alive */
  SL_SUM_ALLOCATED,
  SL_SUM_EXCEPTIONS,
  SL_SUM_COLLECTIONS,
  SL_SUM_POOL_GROWTH,
  SL_N_SUMS,
} SlSumKind;

typedef enum
{
  SL_SPREAD_OF_REQUESTS,
  SL_SPREAD_OF_DELAYS,
  SL_N_SPREADS
} SlSpreadKind;

/* Durations are counted in buckets, with two to the power of this in each doubling, up to 18 minutes. */
#define SL_SPREAD_BITS 3
#define SL_N_SPREAD_BUCKETS (38 << SL_SPREAD_BITS)

typedef struct
{
  gint64 sums[SL_N_SUMS];
  gint64 heap[2]; /* the most that was in use, and the highest goal; or 0 */
  guint32 spreads[SL_N_SPREADS][SL_N_SPREAD_BUCKETS];
} SlTimeBin;

typedef struct
{
  gint64 origin;
  guint shift;                   /* a bin's width is two to the power of this */
  SlTimeBin *at[SL_N_TIME_BINS]; /* or NULL, for an empty one */
} SlTimeBins;

void sl_time_bins_init (SlTimeBins *self, gint64 origin);
/* A copy in which at most @n_bins reach to @end. */
void sl_time_bins_init_coarse (SlTimeBins *self, const SlTimeBins *model, gint64 end, guint n_bins);
void sl_time_bins_clear (SlTimeBins *self);

/* Only for sl_time_bins_at(). */
SlTimeBin *sl_time_bins_add (SlTimeBins *self, gint64 time);

static inline guint64
sl_time_bins_find (const SlTimeBins *self, gint64 time)
{
  return (guint64) MAX (time - self->origin, 0) >> self->shift;
}

/* It is borrowed until the bins are next asked for a later time. */
static inline SlTimeBin *
sl_time_bins_at (SlTimeBins *self, gint64 time)
{
  guint64 index = sl_time_bins_find (self, time);

  return G_LIKELY (index < SL_N_TIME_BINS && self->at[index] != NULL) ? self->at[index] : sl_time_bins_add (self, time);
}

static inline void
sl_time_bin_count (SlTimeBin *self, SlSpreadKind kind, gint64 duration)
{
  self->spreads[kind][MIN (sl_log_bucket_of ((guint64) duration, SL_SPREAD_BITS), SL_N_SPREAD_BUCKETS - 1)]++;
}

/* Gives each bin its part of @time, multiplied by @sign. */
void sl_time_bins_cover (SlTimeBins *self, SlSumKind kind, SlRange time, int sign);
void sl_time_bins_merge (SlTimeBins *self, SlTimeBins *more);

static inline gint64
sl_time_bins_get (const SlTimeBins *self, guint index, SlSumKind kind)
{
  return self->at[index] != NULL ? self->at[index]->sums[kind] : 0;
}

/* The part of a bin that lies before @end. */
static inline SlRange
sl_time_bins_get_time (const SlTimeBins *self, guint index, gint64 end)
{
  return (SlRange){ self->origin + ((gint64) index << self->shift),
                    MIN (self->origin + ((gint64) (index + 1) << self->shift), end) };
}

gint64 sl_time_bins_total (const SlTimeBins *self, SlSumKind kind);

/* The middle of the bucket that holds it, or -1 if all counts are 0. */
gint64 sl_buckets_find_percentile (const guint32 *counts, guint n_buckets, guint bits, guint percent);
