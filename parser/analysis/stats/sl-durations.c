#include "analysis/stats/sl-durations.h"

#include <math.h>

#define STEP_BITS 6
#define STEPS (1 << STEP_BITS)
#define N_BUCKETS (64 * STEPS)
#define COUNT_BITS 48

static inline guint
bucket_of (guint64 duration)
{
  return sl_log_bucket_of (duration, STEP_BITS);
}

static guint64
bucket_start (guint bucket)
{
  return sl_log_bucket_start (bucket, STEP_BITS);
}

static guint64
pack (guint bucket, guint64 count)
{
  return (guint64) bucket << COUNT_BITS | count;
}
static guint
bucket_in (guint64 packed)
{
  return (guint) (packed >> COUNT_BITS);
}
static guint64
count_in (guint64 packed)
{
  return packed & (((guint64) 1 << COUNT_BITS) - 1);
}

/* Value number @i as a bucket and a count, whichever way it is stored. */
static guint64
packed_at (const SlDurations *self, guint i)
{
  return sl_durations_are_exact (self) ? pack (bucket_of (self->values.at[i]), 1) : self->values.at[i];
}

static int
compare_values (const void *a, const void *b)
{
  return SL_COMPARE (*(const guint64 *) a, *(const guint64 *) b);
}

void
sl_durations_init (SlDurations *self, const gint64 *values, guint n_values)
{
  *self = (SlDurations){ .count = n_values, .min = n_values > 0 ? G_MAXINT64 : 0 };
  for (guint i = 0; i < n_values; i++)
    {
      self->min = MIN (self->min, values[i]);
      self->max = MAX (self->max, values[i]);
      sl_sum_add (&self->total, (SlSum){ (guint64) values[i], 0 });
    }

  if (sl_durations_are_exact (self))
    {
      self->values.at = g_memdup2 (values, n_values * sizeof *values);
      self->values.len = self->values.capacity = n_values;
      sl_vec_sort (&self->values, compare_values);
      return;
    }

  guint first = bucket_of ((guint64) self->min), last = bucket_of ((guint64) self->max);
  guint32 counts[N_BUCKETS];
  memset (counts + first, 0, (last - first + 1) * sizeof *counts);
  for (guint i = 0; i < n_values; i++)
    counts[bucket_of ((guint64) values[i])]++;
  for (guint bucket = first; bucket <= last; bucket++)
    if (counts[bucket] > 0)
      *sl_vec_push (&self->values) = pack (bucket, counts[bucket]);
}

void
sl_durations_clear (SlDurations *self)
{
  sl_vec_clear (&self->values);
}

/* Adds one duration in place, if its bucket is in use. */
static gboolean
add_one (SlDurations *self, gint64 duration)
{
  guint bucket = bucket_of ((guint64) duration), low = 0;

  for (guint high = self->values.len, middle; (middle = (low + high) / 2) > low;)
    *(bucket_in (self->values.at[middle]) <= bucket ? &low : &high) = middle;
  if (bucket_in (self->values.at[low]) != bucket)
    return FALSE;
  self->values.at[low]++;
  self->count++;
  self->min = MIN (self->min, duration);
  self->max = MAX (self->max, duration);
  sl_sum_add (&self->total, (SlSum){ (guint64) duration, 0 });
  return TRUE;
}

void
sl_durations_merge (SlDurations *self, const SlDurations *other)
{
  if (other->count == 0 || (other->count == 1 && !sl_durations_are_exact (self) && add_one (self, other->min)))
    return;

  SlDurations sum = { self->count + other->count,
                      self->count > 0 ? MIN (self->min, other->min) : other->min,
                      MAX (self->max, other->max),
                      self->total,
                      { 0 } };
  gboolean stays_exact = sl_durations_are_exact (&sum);
  const SlDurations *sides[] = { self, other };
  guint next[] = { 0, 0 };

  sl_sum_add (&sum.total, other->total);
  sl_vec_reserve (&sum.values, self->values.len + other->values.len);
  for (guint left = self->values.len + other->values.len; left > 0; left--)
    {
      guint64 heads[2];
      for (guint i = 0; i < 2; i++)
        heads[i] = next[i] == sides[i]->values.len ? G_MAXUINT64
                   : stays_exact                   ? sides[i]->values.at[next[i]]
                                                   : packed_at (sides[i], next[i]);

      guint side = heads[1] < heads[0];
      next[side]++;
      if (!stays_exact && sum.values.len > 0 && bucket_in (*sl_vec_last (&sum.values)) == bucket_in (heads[side]))
        *sl_vec_last (&sum.values) += count_in (heads[side]);
      else
        *sl_vec_push (&sum.values) = heads[side];
    }
  sl_vec_trim (&sum.values);
  sl_durations_clear (self);
  *self = sum;
}

gint64
sl_durations_mean (const SlDurations *self)
{
  if (self->count == 0)
    return 0;
  if (self->total.high == 0)
    return (gint64) (self->total.low / self->count);
  return (gint64) (((long double) self->total.high * 0x1p64L + (long double) self->total.low)
                   / (long double) self->count);
}

static gint64
middle_of (const SlDurations *self, guint bucket)
{
  gint64 middle = (gint64) ((bucket_start (bucket) + bucket_start (bucket + 1) - 1) / 2);

  return CLAMP (middle, self->min, self->max);
}

double
sl_durations_real_mean (const SlDurations *self)
{
  return ((double) self->total.high * 0x1p64 + (double) self->total.low) / (double) self->count;
}

double
sl_durations_deviation (const SlDurations *self)
{
  double mean = sl_durations_real_mean (self), squares = 0;

  SL_VEC_FOREACH (value, &self->values)
    squares += sl_durations_are_exact (self)
                   ? pow ((double) *value - mean, 2)
                   : (double) count_in (*value) * pow ((double) middle_of (self, bucket_in (*value)) - mean, 2);
  return sqrt (squares / (double) (self->count - 1));
}

gint64
sl_durations_percentile (const SlDurations *self, guint percent)
{
  guint64 rank = MAX ((percent * self->count + 99) / 100, 1), passed = 0;

  if (rank >= self->count)
    return self->max;
  if (sl_durations_are_exact (self))
    return (gint64) self->values.at[rank - 1];

  const guint64 *packed = self->values.at;
  while ((passed += count_in (*packed)) < rank)
    packed++;
  return middle_of (self, bucket_in (*packed));
}

guint64
sl_durations_rank (const SlDurations *self, gint64 duration, gboolean *is_exact)
{
  guint bucket = bucket_of ((guint64) duration);
  guint64 longer = 0, alike = 0;

  SL_VEC_FOREACH (value, &self->values)
    if (sl_durations_are_exact (self))
      longer += *value > (guint64) duration;
    else if (bucket_in (*value) > bucket)
      longer += count_in (*value);
    else if (bucket_in (*value) == bucket)
      alike = count_in (*value);

  *is_exact = alike <= 1 || duration == self->max;
  return longer + 1 + (*is_exact ? 0 : alike / 2);
}

guint64
sl_durations_count_from (const SlDurations *self, gint64 duration)
{
  guint64 count = 0;

  SL_VEC_FOREACH (value, &self->values)
    if (sl_durations_are_exact (self))
      count += *value >= (guint64) duration;
    else if (bucket_in (*value) >= bucket_of ((guint64) duration))
      count += count_in (*value);
  return count;
}

/* One of those that stand at @index. */
static gint64
duration_at (const SlDurations *self, guint index)
{
  return sl_durations_are_exact (self) ? (gint64) self->values.at[index]
                                       : middle_of (self, bucket_in (self->values.at[index]));
}

double
sl_durations_sum_between (const SlDurations *self, gint64 from, gint64 to)
{
  double ns = 0;

  for (guint i = 0; i < self->values.len; i++)
    if (duration_at (self, i) >= from && duration_at (self, i) < to)
      ns += (double) count_in (packed_at (self, i)) * (double) duration_at (self, i);
  return ns;
}

/* The steps of an octave that are nearest to the eighth roots of 2. */
static const guint8 eighths[] = { 0, 6, 12, 19, 27, 35, 44, 53 };

gint64
sl_bin_start (int bin, guint per_octave)
{
  if (bin <= 0)
    return 0;

  guint octave = MIN ((guint) (bin - 1) / per_octave, 61);
  guint64 steps = STEPS + eighths[(guint) (bin - 1) % per_octave * (G_N_ELEMENTS (eighths) / per_octave)];
  return (gint64) (octave >= STEP_BITS ? steps << (octave - STEP_BITS) : ((steps << octave) + STEPS - 1) >> STEP_BITS);
}

int
sl_bin_of (gint64 duration, guint per_octave)
{
  if (duration <= 0)
    return 0;

  int n_zeros = __builtin_clzll ((guint64) duration), bin = (63 - n_zeros) * (int) per_octave;
  guint64 step = ((guint64) duration << n_zeros >> (63 - STEP_BITS)) - STEPS;

  for (guint i = 0; i < per_octave; i++)
    bin += eighths[i * (G_N_ELEMENTS (eighths) / per_octave)] <= step;
  return bin;
}

void
sl_durations_fill (const SlDurations *self, guint per_octave, int first_bin, int n_bins, guint64 *counts)
{
  for (guint i = 0; i < self->values.len; i++)
    {
      guint64 packed = packed_at (self, i);
      int bin = sl_bin_of ((gint64) bucket_start (bucket_in (packed)), per_octave) - first_bin;
      if (bin >= 0 && bin < n_bins)
        counts[bin] += count_in (packed);
    }
}

void
sl_durations_fill_time (const SlDurations *self, guint per_octave, int first_bin, int n_bins, double *ns)
{
  for (guint i = 0; i < self->values.len; i++)
    {
      guint64 packed = packed_at (self, i);
      int bin = sl_bin_of ((gint64) bucket_start (bucket_in (packed)), per_octave) - first_bin;

      if (bin >= 0 && bin < n_bins)
        ns[bin] += (double) count_in (packed) * (double) duration_at (self, i);
    }
}
