#include "analysis/compare/sl-side.h"

#include "analysis/stacks/sl-top.h"
#include "base/sl-ref-count.h"

#include <glib/gi18n-lib.h>
#include <math.h>

SlSide *
sl_side_new (void)
{
  SlSide *self = g_atomic_rc_box_new0 (SlSide);

  self->numbers = g_hash_table_new (sl_stats_row_hash, sl_stats_row_equal);
  self->functions = sl_string_pool_new ();
  return self;
}

static void
side_clear (gpointer data)
{
  SlSide *self = data;

  SL_VEC_FOREACH (runs, &self->runs)
    {
      SL_VEC_FOREACH (run, runs)
        sl_row_run_clear (run);
      sl_vec_clear (runs);
    }
  sl_vec_clear (&self->runs);
  for (guint place = 0; place < SL_MAX_RUNS; place++)
    sl_vec_clear (&self->sums[place]);
  g_hash_table_unref (self->numbers);
  sl_string_pool_free (self->functions);
  g_clear_pointer (&self->stats, sl_stats_unref);
  g_clear_pointer (&self->stacks, sl_stacks_unref);
}

SL_DEFINE_REF_COUNTED (SlSide, sl_side, side_clear)

guint32
sl_side_find_row (const SlSide *self, const SlStatsRow *like)
{
  gpointer number;

  return g_hash_table_lookup_extended (self->numbers, like, NULL, &number) ? GPOINTER_TO_UINT (number) : SL_NONE;
}

/* Adding a run */

/* The sum of everything comes first. */
#define SUM_OF_ALL 0
#define SUM_OF_ROW(number) ((number) + 1)

static void
add_sum (SlSide *self, guint32 index, SlSideSum more)
{
  SlSideSums *sums = &self->sums[self->n_runs % SL_MAX_RUNS];

  sl_vec_extend (sums, index + 1);
  g_assert (sums->at != NULL);
  sums->at[index].total += more.total;
  sums->at[index].variance += more.variance;
}

static void
add_spans (SlSide *self, guint32 number, const SlRun *run, const SlStatsRow *more)
{
  guint place = self->n_runs % SL_MAX_RUNS;

  sl_vec_extend (&self->runs, number + 1);
  g_assert (self->runs.at != NULL);

  SlRowRuns *runs = &self->runs.at[number];

  sl_vec_extend (runs, place + 1);
  g_assert (runs->at != NULL);
  sl_row_run_add (&runs->at[place], &more->durations, &sl_stats_row_peek_verdict_input (more)->unfinished,
                  &sl_stats_row_peek_verdict_input (more)->slices);
  runs->at[place].machine_delay = MAX (runs->at[place].machine_delay, run->machine_delay);
  runs->at[place].n_lost_events += run->n_lost_events;
}

static void
add_to_row (SlSide *self, guint32 number, const SlRun *run, const SlStatsRow *more)
{
  if (run->sort == SL_RUN_OF_SPANS)
    add_spans (self, number, run, more);
  else
    add_sum (self, SUM_OF_ROW (number), (SlSideSum){ (double) sl_sum_get (more->durations.total), 0 });
}

static void
take_first_stats (SlSide *self, SlRun *run)
{
  self->stats = g_steal_pointer (&run->stats);
  for (guint32 number = 0; number < self->stats->rows->len; number++)
    {
      SlStatsRow *row = self->stats->rows->pdata[number];

      g_hash_table_insert (self->numbers, row, GUINT_TO_POINTER (number));
      add_to_row (self, number, run, row);
      if (row->for_verdicts != NULL)
        sl_time_slices_clear (&row->for_verdicts->slices);
      if (row->durations.count == 0)
        row->longest = SL_NO_SPAN;
    }
}

/* Once there are too many keys, a new one counts in the row of the rest. */
static guint32
ensure_row (SlSide *self, const SlStatsRow *like)
{
  const SlStatsRow rest = { { (char *) sl_stacks_get_rest_name (), (char *) "" }, .is_rest = TRUE };
  guint32 number = sl_side_find_row (self, like);

  if (number == SL_NONE && (like->is_rest || self->stats->rows->len >= SL_STATS_MAX_KEYS))
    number = sl_side_find_row (self, like = &rest);
  if (number != SL_NONE)
    return number;

  SlStatsRow *row = sl_stats_add_row (self->stats, like->keys[0], like->keys[1]);

  row->is_rest = like->is_rest;
  row->longest = SL_NO_SPAN;
  g_hash_table_insert (self->numbers, row, GUINT_TO_POINTER (self->stats->rows->len - 1));
  return self->stats->rows->len - 1;
}

static void
add_stats (SlSide *self, const SlRun *run)
{
  for (guint i = 0; i < run->stats->rows->len; i++)
    {
      const SlStatsRow *more = run->stats->rows->pdata[i];
      guint32 number = ensure_row (self, more);

      sl_stats_row_add (self->stats->rows->pdata[number], more);
      add_to_row (self, number, run, more);
    }
}

static SlSideSum
measure (const SlStacks *stacks, SlAmount amount)
{
  double total = (double) amount.value * sl_value_get_scale (stacks->value);

  return (SlSideSum){ total, pow (total * sl_stacks_get_relative_error (stacks, amount), 2) };
}

static void
add_functions (SlSide *self, const SlStacks *stacks)
{
  g_autoptr (GArray) rows = (stacks->is_split ? sl_top_groups : sl_top_functions) (stacks);

  for (guint i = 0; i < rows->len; i++)
    add_sum (self, SUM_OF_ROW (sl_string_pool_add (self->functions, g_array_index (rows, SlTopRow, i).key)),
             measure (stacks, g_array_index (rows, SlTopRow, i).total));
}

static gboolean
add_stacks (SlSide *self, SlStacks *more, GError **error)
{
  g_autoptr (SlStacks) earlier = self->stacks;

  self->stacks = earlier != NULL ? sl_stacks_merge (earlier, more, error) : sl_stacks_ref (more);
  return self->stacks != NULL;
}

gboolean
sl_side_check_format (const SlSide *self, const SlFormat *format, GError **error)
{
  if (self->n_runs == 0 || format == self->format)
    return TRUE;
  return SL_FAIL (
      error, SL_ERROR_ABSENT,
      _ ("The formats are mixed: this run is %s, and the first is %s. All runs of a side must have one format."),
      format->id, self->format->id);
}

static gboolean
check_run (const SlSide *self, const SlRun *run, GError **error)
{
  if (!sl_side_check_format (self, run->format, error))
    return FALSE;
  if (self->stacks != NULL && !sl_values_are_alike (self->stacks->value, run->stacks->value))
    g_set_error (error, SL_ERROR, SL_ERROR_ABSENT,
                 _ ("This run measures “%s”, and the first run “%s”. All runs of a side must measure the same."),
                 run->stacks->value->id, self->stacks->value->id);
  else if (self->stats != NULL && (self->stats->rows->len == 0) != (run->stats->rows->len == 0))
    g_set_error_literal (error, SL_ERROR, SL_ERROR_ABSENT,
                         run->stats->rows->len == 0 ? _ ("This run has no such spans, though the first run has.")
                                                    : _ ("This run has such spans, though the first run has none."));
  else
    return TRUE;
  return FALSE;
}

gboolean
sl_side_add_run (SlSide *self, SlRun *run, GError **error)
{
  g_assert (run->stats != NULL || run->stacks != NULL);
  if (!check_run (self, run, error) || (run->stacks != NULL && !add_stacks (self, run->stacks, error)))
    return FALSE;
  if (run->stats == NULL)
    add_functions (self, run->stacks);
  else if (self->stats == NULL)
    take_first_stats (self, run);
  else
    add_stats (self, run);
  if (run->sort == SL_RUN_OF_BOOT)
    add_sum (self, SUM_OF_ALL, (SlSideSum){ (double) run->length, 0 });
  else if (run->stacks != NULL)
    add_sum (self, SUM_OF_ALL, measure (run->stacks, run->stacks->sum));
  self->sort = run->sort;
  self->format = run->format;
  sl_time_add (&self->length, MIN (run->length, SL_TIME_MAX));
  self->has_loss |= run->has_loss;
  self->guesses_rate |= run->guesses_rate;
  self->n_runs++;
  return TRUE;
}

/* What it knows of a row */

const SlRowRuns *
sl_side_get_runs (const SlSide *self, const SlStatsRow *row)
{
  return &self->runs.at[sl_side_find_row (self, row)];
}

guint
sl_side_find_typical_run (const SlSide *self, const SlStatsRow *row)
{
  const SlRowRuns *runs = sl_side_get_runs (self, row);
  double least = G_MAXDOUBLE;
  guint typical = 0;

  SL_VEC_FOREACH (run, runs)
    {
      double distance = 0;

      SL_VEC_FOREACH (other, runs)
        distance += fabs (other->mean.value - run->mean.value);
      if (run->durations.count + run->unfinished.count > 0 && distance < least)
        {
          least = distance;
          typical = (guint) (run - runs->at);
        }
    }
  return typical;
}

static SlEstimates
estimate (const SlSide *self, guint32 index)
{
  SlEstimates estimates = { .len = MIN (self->n_runs, SL_MAX_RUNS) };

  for (guint place = 0; place < estimates.len; place++)
    {
      SlSideSum sum = index < self->sums[place].len ? self->sums[place].at[index] : (SlSideSum){ 0 };
      guint n_pooled = (self->n_runs - place + SL_MAX_RUNS - 1) / SL_MAX_RUNS;

      estimates.at[place] =
          (SlEstimate){ sum.total / n_pooled, sum.variance > 0 ? 3 * sqrt (sum.variance) / n_pooled : -1 };
    }
  return estimates;
}

SlEstimates
sl_side_estimate_row (const SlSide *self, guint32 number)
{
  return estimate (self, SUM_OF_ROW (number));
}

SlEstimates
sl_side_estimate_function (const SlSide *self, const char *name)
{
  guint32 number = sl_string_pool_find (self->functions, name);

  return estimate (self, number != 0 || name[0] == '\0' ? SUM_OF_ROW (number) : SL_NONE);
}

SlEstimates
sl_side_estimate_all (const SlSide *self)
{
  return estimate (self, SUM_OF_ALL);
}
