#include "formats/chrome/sl-chrome-clock.h"

/* Times with so many empty eras between them are about a year apart. */
#define LEAST_GAP 3
/* A trace whose first time is less counts from its own start. */
#define OWN_START G_GINT64_CONSTANT (1000000000)

void
chrome_clock_clear (ChromeClock *self)
{
  sl_vec_clear (&self->traces);
}

static inline int
era_of (gint64 time)
{
  return (int) (time >> CHROME_ERA_BITS) + CHROME_N_ERAS / 2;
}

static gint64
start_of (int era)
{
  return (era - CHROME_N_ERAS / 2) * ((gint64) 1 << CHROME_ERA_BITS);
}

gboolean
chrome_clock_take (ChromeClock *self, guint trace, gint64 *time)
{
  if (G_UNLIKELY (ABS (*time) > CHROME_MAX_MAGNITUDE))
    {
      self->n_beyond += !self->is_settled;
      return FALSE;
    }
  if (G_UNLIKELY (self->is_settled))
    {
      gboolean is_kept = *time >= self->kept.from && *time <= self->kept.to;

      *time += trace < self->traces.len ? self->traces.at[trace].shift : 0;
      return is_kept;
    }

  while (self->traces.len <= trace)
    *sl_vec_push (&self->traces) = (ChromeTraceClock){ G_MAXINT64, 0 };
  self->traces.at[trace].first_time = MIN (self->traces.at[trace].first_time, *time);
  self->n_by_era[era_of (*time)]++;
  return TRUE;
}

static guint64
count_eras (const ChromeClock *self, int first, int last)
{
  guint64 count = 0;

  for (int era = MAX (first, 0); era <= MIN (last, CHROME_N_ERAS - 1); era++)
    count += self->n_by_era[era];
  return count;
}

static gboolean
are_few (guint64 n_stray, guint64 n_others)
{
  return 2 * n_stray <= n_others;
}

gboolean
chrome_clock_overflows (const ChromeClock *self)
{
  return !are_few (self->n_beyond, count_eras (self, 0, CHROME_N_ERAS));
}

/* Returns whether there are any. If they are not few, all is kept, and the limit on a trace's length decides. */
static gboolean
find_strays (ChromeClock *self)
{
  int first = 0, last;

  for (int era = 0; era < CHROME_N_ERAS; era++)
    first = self->n_by_era[era] > self->n_by_era[first] ? era : first;
  for (last = first; count_eras (self, last + 1, last + LEAST_GAP) > 0;)
    last++;
  while (count_eras (self, first - LEAST_GAP, first - 1) > 0)
    first--;

  guint64 n_kept = count_eras (self, first, last), n_stray = count_eras (self, 0, CHROME_N_ERAS) - n_kept;
  gboolean has_strays = n_stray > 0 && are_few (n_stray, n_kept);

  self->kept =
      has_strays ? (SlRange){ start_of (first), start_of (last + 1) - 1 } : (SlRange){ G_MININT64, G_MAXINT64 };
  return has_strays;
}

/* clang says when each of its traces began. */
static void
align_traces (ChromeClock *self, const ChromeDocument *document)
{
  SlRange beginnings = SL_RANGE_EMPTY_WIDE;
  guint n_from_zero = 0;

  SL_VEC_FOREACH (beginning, &document->beginnings)
    sl_range_include (&beginnings, *beginning, *beginning);
  SL_VEC_FOREACH (trace, &self->traces)
    n_from_zero += trace->first_time < OWN_START;
  self->has_own_clocks = n_from_zero > 1;
  if (sl_range_is_empty (beginnings) || beginnings.from <= 0 || beginnings.to - beginnings.from > CHROME_MAX_DURATION)
    return;

  self->beginning = beginnings.from;
  self->has_own_clocks = self->is_shifted = document->beginnings.len > 1;
  for (guint i = 0; i < MIN (self->traces.len, document->beginnings.len); i++)
    self->traces.at[i].shift = document->beginnings.at[i] - beginnings.from;
}

gboolean
chrome_clock_settle (ChromeClock *self, const ChromeDocument *document)
{
  self->is_settled = TRUE;
  align_traces (self, document);
  return find_strays (self) || self->has_own_clocks;
}
