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

static inline guint32 *
find_place (SlIdMap *places, const SlSliceCell *cell)
{
  return sl_id_map_put (places, (guint64) cell->slice % N_SLICES * N_LEVELS + cell->level);
}

static inline void
add_cell (SlTimeSlices *self, SlIdMap *places, SlSliceCell cell)
{
  guint32 *place = find_place (places, &cell);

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

/* @cells may be its own, as no cell is written before it has been read. */
static void
add_cells (SlTimeSlices *self, SlIdMap *places, const SlSliceCell *cells, guint n_cells, guint widening)
{
  for (guint i = 0; i < n_cells; i++)
    add_cell (self, places,
              (SlSliceCell){ cells[i].slice >> widening, cells[i].level, cells[i].count, cells[i].total });
}

void
sl_time_slices_merge (SlTimeSlices *self, const SlTimeSlices *other)
{
  if (other->cells.len == 0)
    return;

  guint own_shift = self->cells.len > 0 ? find_shift (self->ends) : 0;
  g_auto (SlIdMap) places = { 0 };

  self->ends = self->cells.len > 0 ? self->ends : other->ends;
  sl_range_include (&self->ends, other->ends.from, other->ends.to);

  guint shift = find_shift (self->ends), n_own = self->cells.len;

  /* The other's slices are mostly later than nearly all of these, which then stay as they are. */
  if (shift == own_shift)
    {
      SL_VEC_FOREACH (cell, &self->cells)
        if (cell->slice >= other->ends.from >> shift && cell->slice <= other->ends.to >> shift)
          *find_place (&places, cell) = (guint32) (cell - self->cells.at);
    }
  else
    {
      self->cells.len = 0;
      add_cells (self, &places, self->cells.at, n_own, shift - own_shift);
    }
  add_cells (self, &places, other->cells.at, other->cells.len, shift - find_shift (other->ends));
  sl_vec_trim (&self->cells);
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

/* How many durations each slice has from some level up. */
typedef struct
{
  double counts[N_SLICES];
  guint8 order[N_SLICES]; /* the slices that have any */
  guint n_slices;
} Counts;

/* The greatest comes first. From one level to the next, few change places. */
static void
order_counts (Counts *self)
{
  for (guint next = 1; next < self->n_slices; next++)
    {
      guint8 moved = self->order[next];
      guint at = next;

      for (; at > 0 && self->counts[self->order[at - 1]] < self->counts[moved]; at--)
        self->order[at] = self->order[at - 1];
      self->order[at] = moved;
    }
}

/* A slice counts for no more than the upper quartile of those that have any. */
static SlTailStep
measure_step (guint level, Counts *slices)
{
  SlTailStep step = { level_start (level), .n_slices = slices->n_slices };
  guint quartile = MIN ((slices->n_slices + 3) / 4, slices->n_slices - 1);

  order_counts (slices);
  for (guint i = 0; i < slices->n_slices; i++)
    {
      double count = slices->counts[slices->order[MAX (i, quartile)]];

      step.count += count;
      step.squares += count * count;
    }
  return step;
}

void
sl_tail_init (SlTail *self, const SlTimeSlices *slices)
{
  const SlSliceCell *cells = slices->cells.at;
  /* Each level's cells are chained, by their indexes plus 1. */
  g_autofree guint32 *nexts = g_new (guint32, slices->cells.len + 1);
  guint32 firsts[N_LEVELS] = { 0 };
  Counts counts = { 0 };

  *self = (SlTail){ 0 };
  for (guint32 i = 0; i < slices->cells.len; i++)
    {
      nexts[i] = firsts[cells[i].level];
      firsts[cells[i].level] = i + 1;
    }
  for (guint level = N_LEVELS; level-- > 0;)
    {
      for (guint32 link = firsts[level]; link != 0; link = nexts[link - 1])
        {
          guint slice = index_of (&cells[link - 1]);

          if (counts.counts[slice] == 0)
            counts.order[counts.n_slices++] = (guint8) slice;
          counts.counts[slice] += cells[link - 1].count;
        }
      if (firsts[level] != 0)
        *sl_vec_push (self) = measure_step (level, &counts);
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
