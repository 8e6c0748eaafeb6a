#include "analysis/survey/sl-time-bins.h"

#include "model/sl-span.h"

#define LEAST_SHIFT 10

void
sl_time_bins_init (SlTimeBins *self, gint64 origin)
{
  *self = (SlTimeBins){ origin, LEAST_SHIFT };
}

void
sl_time_bins_clear (SlTimeBins *self)
{
  for (guint i = 0; i < SL_N_TIME_BINS; i++)
    g_clear_pointer (&self->at[i], g_free);
}

/* Takes @more, which may be NULL. */
static void
add_bin (SlTimeBin **place, SlTimeBin *more)
{
  SlTimeBin *bin = *place;

  if (bin == NULL || more == NULL)
    {
      *place = bin != NULL ? bin : more;
      return;
    }
  for (SlSumKind kind = 0; kind < SL_N_SUMS; kind++)
    sl_time_add (&bin->sums[kind], more->sums[kind]);
  for (gsize i = 0; i < G_N_ELEMENTS (bin->heap); i++)
    bin->heap[i] = MAX (bin->heap[i], more->heap[i]);
  for (SlSpreadKind kind = 0; kind < SL_N_SPREADS; kind++)
    for (guint i = 0; i < SL_N_SPREAD_BUCKETS; i++)
      bin->spreads[kind][i] += more->spreads[kind][i];
  g_free (more);
}

static void
widen (SlTimeBins *self)
{
  for (guint i = 1; i < SL_N_TIME_BINS; i++)
    add_bin (&self->at[i / 2], g_steal_pointer (&self->at[i]));
  self->shift++;
}

void
sl_time_bins_init_coarse (SlTimeBins *self, const SlTimeBins *model, gint64 end, guint n_bins)
{
  *self = *model;
  for (guint i = 0; i < SL_N_TIME_BINS; i++)
    self->at[i] = g_memdup2 (model->at[i], sizeof (SlTimeBin));
  while (sl_time_bins_find (self, end) >= n_bins)
    widen (self);
}

SlTimeBin *
sl_time_bins_add (SlTimeBins *self, gint64 time)
{
  while (sl_time_bins_find (self, time) >= SL_N_TIME_BINS)
    widen (self);

  SlTimeBin **place = &self->at[sl_time_bins_find (self, time)];

  return *place = *place != NULL ? *place : g_new0 (SlTimeBin, 1);
}

void
sl_time_bins_cover (SlTimeBins *self, SlSumKind kind, SlRange time, int sign)
{
  if (time.from >= time.to)
    return;
  sl_time_bins_at (self, time.to - 1);
  while (time.from < time.to)
    {
      gint64 end = sl_time_bins_get_time (self, (guint) sl_time_bins_find (self, time.from), time.to).to;

      sl_time_add (&sl_time_bins_at (self, time.from)->sums[kind], sign * (end - time.from));
      time.from = end;
    }
}

void
sl_time_bins_merge (SlTimeBins *self, SlTimeBins *more)
{
  while (self->shift < more->shift)
    widen (self);
  for (guint64 i = 0; i < SL_N_TIME_BINS; i++)
    add_bin (&self->at[i >> (self->shift - more->shift)], g_steal_pointer (&more->at[i]));
}

gint64
sl_time_bins_total (const SlTimeBins *self, SlSumKind kind)
{
  gint64 total = 0;

  for (guint i = 0; i < SL_N_TIME_BINS; i++)
    sl_time_add (&total, sl_time_bins_get (self, i, kind));
  return total;
}

gint64
sl_buckets_find_percentile (const guint32 *counts, guint n_buckets, guint bits, guint percent)
{
  guint64 total = 0, passed = 0;

  for (guint i = 0; i < n_buckets; i++)
    total += counts[i];
  for (guint i = 0; total > 0 && i < n_buckets; i++)
    if ((passed += counts[i]) * 100 >= total * percent)
      return (gint64) (sl_log_bucket_start (i, bits) + sl_log_bucket_start (i + 1, bits) - 1) / 2;
  return -1;
}
