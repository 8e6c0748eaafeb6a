#include "analysis/stats/sl-time-slices.h"

#include "analysis/stats/sl-durations.h"

#include <math.h>

#define N_SLICES 128
#define STEP_BITS 3
#define N_LEVELS (64 << STEP_BITS)

static inline guint
level_of (gint64 duration)
{
  return sl_log_bucket_of ((guint64) duration, STEP_BITS);
}

static gint64
level_start (guint level)
{
  return (gint64) sl_log_bucket_start (level, STEP_BITS);
}

/* A slice lasts two to this power. */
static guint
find_shift (SlRange ends)
{
  guint shift = 0;

  while ((ends.to >> shift) - (ends.from >> shift) >= N_SLICES)
    shift++;
  return shift;
}

static inline void
add_cell (SlTimeSlices *self, SlIdMap *places, SlSliceCell cell)
{
  guint32 *place = sl_id_map_put (places, (guint64) cell.slice % N_SLICES * N_LEVELS + cell.level);

  if (*place >= self->cells.len)
    {
      *place = self->cells.len;
      *sl_vec_push (&self->cells) = cell;
      return;
    }
  self->cells.at[*place].count += cell.count;
  self->cells.at[*place].total += cell.total;
}

void
sl_time_slices_init (SlTimeSlices *self, const gint64 *durations, const gint64 *ends, guint n_durations)
{
  SlIdMap places = { 0 };

  *self = (SlTimeSlices){ SL_RANGE_EMPTY };
  for (guint i = 0; i < n_durations; i++)
    sl_range_include (&self->ends, ends[i], ends[i]);

  guint shift = find_shift (self->ends);

  for (guint i = 0; i < n_durations; i++)
    add_cell (self, &places, (SlSliceCell){ ends[i] >> shift, level_of (durations[i]), 1, (double) durations[i] });
  sl_id_map_clear (&places);
}

void
sl_time_slices_clear (SlTimeSlices *self)
{
  sl_vec_clear (&self->cells);
}

void
sl_time_slices_merge (SlTimeSlices *self, const SlTimeSlices *other)
{
  if (other->cells.len == 0)
    return;

  const SlTimeSlices *parts[] = { self, other };
  SlTimeSlices sum = { other->ends };
  SlIdMap places = { 0 };

  sl_id_map_reserve (&places, self->cells.len + other->cells.len);
  sl_vec_reserve (&sum.cells, (gsize) self->cells.len + other->cells.len);
  if (self->cells.len > 0)
    sl_range_include (&sum.ends, self->ends.from, self->ends.to);
  for (guint i = self->cells.len == 0; i < 2; i++)
    {
      guint widening = find_shift (sum.ends) - find_shift (parts[i]->ends);

      SL_VEC_FOREACH (cell, &parts[i]->cells)
        add_cell (&sum, &places, (SlSliceCell){ cell->slice >> widening, cell->level, cell->count, cell->total });
    }
  sl_id_map_clear (&places);
  sl_vec_trim (&sum.cells);
  sl_time_slices_clear (self);
  *self = sum;
}

static guint
index_of (const SlSliceCell *cell)
{
  return (guint) ((guint64) cell->slice % N_SLICES);
}

double
sl_time_slices_get_error (const SlTimeSlices *self, double *freedom)
{
  double counts[N_SLICES] = { 0 }, totals[N_SLICES] = { 0 }, count = 0, total = 0, squares = 0, fourths = 0;

  SL_VEC_FOREACH (cell, &self->cells)
    {
      counts[index_of (cell)] += cell->count;
      totals[index_of (cell)] += cell->total;
      count += cell->count;
      total += cell->total;
    }
  for (guint i = 0; i < N_SLICES; i++)
    {
      double square = counts[i] > 0 ? pow (totals[i] - counts[i] * total / count, 2) : 0;

      squares += square;
      fourths += square * square;
    }
  *freedom = fourths > 0 ? squares * squares / fourths : 1;
  return count > 0 ? sqrt (squares) / count : 0;
}

static int
compare_greatest_first (const void *a, const void *b)
{
  return SL_COMPARE (*(const double *) b, *(const double *) a);
}

gint64
sl_time_slices_get_peak (const SlTimeSlices *self, guint n_slices)
{
  double peaks[N_SLICES] = { 0 };

  SL_VEC_FOREACH (cell, &self->cells)
    peaks[index_of (cell)] = MAX (peaks[index_of (cell)], cell->total / cell->count);
  qsort (peaks, N_SLICES, sizeof *peaks, compare_greatest_first);
  return (gint64) peaks[CLAMP (n_slices, 1, N_SLICES) - 1];
}

/* Tails */

/* A slice counts for no more than the upper quartile of those that have any. */
static SlTailStep
measure_step (guint level, const double counts[N_SLICES])
{
  SlTailStep step = { level_start (level) };
  double sorted[N_SLICES];
  guint n_slices = 0;

  for (guint i = 0; i < N_SLICES; i++)
    if (counts[i] > 0)
      sorted[n_slices++] = counts[i];
  qsort (sorted, n_slices, sizeof *sorted, compare_greatest_first);
  for (guint i = 0; i < n_slices; i++)
    {
      double count = sorted[MAX (i, MIN ((n_slices + 3) / 4, n_slices - 1))];

      step.count += count;
      step.squares += count * count;
    }
  step.n_slices = n_slices;
  return step;
}

static int
compare_levels (const void *a, const void *b)
{
  return SL_COMPARE (((const SlSliceCell *) b)->level, ((const SlSliceCell *) a)->level);
}

void
sl_tail_init (SlTail *self, const SlTimeSlices *slices)
{
  guint n_cells = slices->cells.len;
  g_autofree SlSliceCell *cells = g_memdup2 (slices->cells.at, n_cells * sizeof *cells);
  double counts[N_SLICES] = { 0 };

  *self = (SlTail){ 0 };
  if (n_cells > 1)
    qsort (cells, n_cells, sizeof *cells, compare_levels);
  for (guint i = 0; i < n_cells; i++)
    {
      counts[index_of (&cells[i])] += cells[i].count;
      if (i + 1 == n_cells || cells[i + 1].level != cells[i].level)
        *sl_vec_push (self) = measure_step (cells[i].level, counts);
    }
  sl_vec_trim (self);
}

SlTailStep
sl_tail_get (const SlTail *self, gint64 duration)
{
  guint n_steps = 0;

  while (n_steps < self->len && self->at[n_steps].from >= duration)
    n_steps++;
  return n_steps > 0 ? self->at[n_steps - 1] : (SlTailStep){ 0 };
}

void
sl_tail_add (SlTail *self, const SlTail *other)
{
  SlTail sum = { 0 };

  for (guint i = 0, j = 0; i < self->len || j < other->len;)
    {
      gint64 own = i < self->len ? self->at[i].from : -1, more = j < other->len ? other->at[j].from : -1;
      SlTailStep a = sl_tail_get (self, MAX (own, more)), b = sl_tail_get (other, MAX (own, more));

      *sl_vec_push (&sum) =
          (SlTailStep){ MAX (own, more), a.count + b.count, a.squares + b.squares, a.n_slices + b.n_slices };
      i += own >= more;
      j += more >= own;
    }
  sl_vec_trim (&sum);
  sl_vec_clear (self);
  *self = sum;
}

gint64
sl_tail_round_down (gint64 duration)
{
  return level_start (level_of (duration));
}

gint64
sl_tail_round_up (gint64 duration)
{
  return level_start (level_of (duration) + 1);
}
