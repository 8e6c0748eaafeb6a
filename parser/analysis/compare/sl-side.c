#include "analysis/compare/sl-side.h"

#include "analysis/stacks/sl-top.h"
#include "base/sl-ref-count.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* No text of a trace holds these bytes. */
#define ID_OF_ALL "\xfe"
#define ID_OF_REST "\xfd"
#define ID_SEPARATOR "\xff"

/* Of the runs that are pooled in one place. */
typedef struct
{
  double total;
  double variance; /* 0 if it is unknown */
} Sum;

typedef struct
{
  SlStatsRow *figures;
  SlRowRuns runs;
  SL_VEC (Sum) sums;
} Row;

static void
row_free (gpointer data)
{
  Row *row = data;

  SL_VEC_FOREACH (run, &row->runs)
    sl_row_run_clear (run);
  sl_vec_clear (&row->runs);
  sl_vec_clear (&row->sums);
  g_free (row);
}

SlSide *
sl_side_new (void)
{
  SlSide *self = g_atomic_rc_box_new0 (SlSide);

  self->rows = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, row_free);
  return self;
}

static void
side_clear (gpointer data)
{
  SlSide *self = data;

  g_hash_table_unref (self->rows);
  g_clear_pointer (&self->stats, sl_stats_unref);
  g_clear_pointer (&self->stacks, sl_stacks_unref);
}

SL_DEFINE_REF_COUNTED (SlSide, sl_side, side_clear)

/* Adding a run */

static char *
dup_id (const SlStatsRow *row)
{
  return row->is_rest ? g_strdup (ID_OF_REST) : g_strconcat (row->keys[0], ID_SEPARATOR, row->keys[1], NULL);
}

static Row *
ensure_row (SlSide *self, const char *id)
{
  Row *row = g_hash_table_lookup (self->rows, id);

  if (row == NULL)
    g_hash_table_insert (self->rows, g_strdup (id), row = g_new0 (Row, 1));
  return row;
}

static void
add_sum (SlSide *self, Row *row, Sum more)
{
  guint place = self->n_runs % SL_MAX_RUNS;

  sl_vec_extend (&row->sums, place + 1);
  g_assert (row->sums.at != NULL);
  row->sums.at[place].total += more.total;
  row->sums.at[place].variance += more.variance;
}

static void
add_spans (SlSide *self, Row *row, const SlRun *run, const SlStatsRow *more)
{
  guint place = self->n_runs % SL_MAX_RUNS;

  sl_vec_extend (&row->runs, place + 1);
  g_assert (row->runs.at != NULL);
  sl_row_run_add (&row->runs.at[place], &more->durations, &more->unfinished, &more->slices);
  row->runs.at[place].machine_delay = MAX (row->runs.at[place].machine_delay, run->machine_delay);
  row->runs.at[place].n_lost_events += run->n_lost_events;
}

static void
add_stats (SlSide *self, const SlRun *run)
{
  if (self->stats == NULL)
    self->stats = sl_stats_new (run->stats->query);
  for (guint i = 0; i < run->stats->rows->len; i++)
    {
      const SlStatsRow *more = run->stats->rows->pdata[i];
      g_autofree char *id = dup_id (more);
      gboolean is_rest = more->is_rest
                         || (self->n_runs > 0 && self->stats->rows->len >= SL_STATS_MAX_KEYS
                             && !g_hash_table_contains (self->rows, id));
      Row *row = ensure_row (self, is_rest ? ID_OF_REST : id);

      if (row->figures == NULL)
        {
          row->figures = is_rest ? sl_stats_add_row (self->stats, sl_stacks_get_rest_name (), "")
                                 : sl_stats_add_row (self->stats, more->keys[0], more->keys[1]);
          row->figures->is_rest = is_rest;
          row->figures->longest = self->n_runs == 0 && more->durations.count > 0 ? more->longest : SL_NO_SPAN;
        }
      sl_stats_row_add (row->figures, more);
      if (run->sort == SL_RUN_OF_SPANS)
        add_spans (self, row, run, more);
      else
        add_sum (self, row, (Sum){ (double) sl_sum_get (more->durations.total), 0 });
    }
}

static Sum
measure (const SlStacks *stacks, SlAmount amount)
{
  double total = (double) amount.value * sl_value_get_scale (stacks->value);

  return (Sum){ total, pow (total * sl_stacks_get_relative_error (stacks, amount), 2) };
}

static void
add_functions (SlSide *self, const SlStacks *stacks)
{
  g_autoptr (GArray) rows = (stacks->is_split ? sl_top_groups : sl_top_functions) (stacks);

  for (guint i = 0; i < rows->len; i++)
    add_sum (self, ensure_row (self, g_array_index (rows, SlTopRow, i).key),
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
sl_side_add_run (SlSide *self, const SlRun *run, GError **error)
{
  g_assert (run->stats != NULL || run->stacks != NULL);
  if (!check_run (self, run, error) || (run->stacks != NULL && !add_stacks (self, run->stacks, error)))
    return FALSE;
  if (run->stats != NULL)
    add_stats (self, run);
  else
    add_functions (self, run->stacks);
  if (run->sort == SL_RUN_OF_BOOT)
    add_sum (self, ensure_row (self, ID_OF_ALL), (Sum){ (double) run->length, 0 });
  else if (run->stacks != NULL)
    add_sum (self, ensure_row (self, ID_OF_ALL), measure (run->stacks, run->stacks->sum));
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
  g_autofree char *id = dup_id (row);

  return &((const Row *) g_hash_table_lookup (self->rows, id))->runs;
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
estimate (const SlSide *self, const char *id)
{
  const Row *row = g_hash_table_lookup (self->rows, id);
  SlEstimates estimates = { .len = MIN (self->n_runs, SL_MAX_RUNS) };

  for (guint place = 0; place < estimates.len; place++)
    {
      Sum sum = row != NULL && place < row->sums.len ? row->sums.at[place] : (Sum){ 0 };
      guint n_pooled = (self->n_runs - place + SL_MAX_RUNS - 1) / SL_MAX_RUNS;

      estimates.at[place] =
          (SlEstimate){ sum.total / n_pooled, sum.variance > 0 ? 3 * sqrt (sum.variance) / n_pooled : -1 };
    }
  return estimates;
}

SlEstimates
sl_side_estimate_row (const SlSide *self, const SlStatsRow *row)
{
  g_autofree char *id = dup_id (row);

  return estimate (self, id);
}

SlEstimates
sl_side_estimate_function (const SlSide *self, const char *name)
{
  return estimate (self, name);
}

SlEstimates
sl_side_estimate_all (const SlSide *self)
{
  return estimate (self, ID_OF_ALL);
}
