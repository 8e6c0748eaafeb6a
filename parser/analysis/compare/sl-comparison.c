#include "analysis/compare/sl-comparison.h"

#include "base/sl-ref-count.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* A profile or a boot has thousands of rows, and one of them counts only if it changes the whole by this share. */
#define LEAST_SHARE 0.01
/* So many of the greatest added and removed rows are tried as one another's new names. */
#define MOST_RENAMINGS 64

static gboolean
is_empty (const SlSide *side)
{
  return (side->stats != NULL ? side->stats->rows->len : side->stacks->weights.len) == 0;
}

static gboolean
check_sides (SlSide *const sides[2], GError **error)
{
  if (!sl_run_sorts_check (sides[0]->sort, sides[1]->sort, error))
    return FALSE;

  /* A trace holds every wait, so having none is a figure. */
  for (guint side = 0; side < 2; side++)
    if (is_empty (sides[side])
        && (sides[side]->stats != NULL || sides[side]->stacks->value->source != SL_OF_WAITS || is_empty (sides[!side])))
      return SL_FAIL (
          error, SL_ERROR_ABSENT,
          sides[side]->stats != NULL
              ? _ ("%s has no such spans, so there is nothing to compare. Try another kind of span, a longer time, "
                   "or a value such as its samples or its waits.")
              : _ ("%s has no samples of this value, so there is nothing to compare. Try another value."),
          side == 0 ? "A" : "B");
  if (sides[0]->stats != NULL)
    return TRUE;

  const SlValue *a = sides[0]->stacks->value, *b = sides[1]->stacks->value;

  if (sl_values_are_alike (a, b))
    return TRUE;
  return SL_FAIL (error, SL_ERROR_ABSENT,
                  _ ("A measures “%s” in %s, and B “%s” in %s. Choose a value that both have; on the command "
                     "line, that is --value."),
                  a->id, sl_unit_get_title (a->unit), b->id, sl_unit_get_title (b->unit));
}

/* Matching */

static gint64
per_run (const SlComparison *self, guint side, gint64 total)
{
  gint64 n_runs = self->sides[side]->n_runs;

  return total / n_runs + total % n_runs * 2 / n_runs;
}

/* A's rows come first, so @place is the number of one of those, or SL_NONE. */
static SlComparedRow *
match (SlComparison *self, guint32 place, guint side, guint32 number, gconstpointer row, gint64 total)
{
  if (place == SL_NONE)
    sl_vec_extend (&self->rows, (place = self->rows.len) + 1);
  g_assert (place < self->rows.len && self->rows.at != NULL);

  SlComparedRow *both = &self->rows.at[place];

  both->sides[side] = row;
  both->numbers[side] = number;
  both->totals[side] = per_run (self, side, total);
  return both;
}

static void
match_stats (SlComparison *self)
{
  for (guint side = 0; side < 2; side++)
    for (guint i = 0; i < self->sides[side]->stats->rows->len; i++)
      {
        const SlStatsRow *row = self->sides[side]->stats->rows->pdata[i];
        SlComparedRow *both = match (self, side == 1 ? sl_side_find_row (self->sides[0], row) : SL_NONE, side, i, row,
                                     sl_sum_get (row->durations.total));

        if (both->key == NULL)
          {
            g_autofree char *key = sl_stats_dup_key (self->sides[side]->stats, row);

            both->key = g_string_chunk_insert (self->keys, key);
          }
      }
}

static void
match_tops (SlComparison *self)
{
  g_autoptr (GHashTable) in_a = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint side = 0; side < 2; side++)
    {
      g_assert (self->stacks[side] != NULL);
      self->tops[side] = (self->stacks[side]->is_split ? sl_top_groups : sl_top_functions) (self->stacks[side]);
      for (guint i = 0; i < self->tops[side]->len; i++)
        {
          const SlTopRow *row = &g_array_index (self->tops[side], SlTopRow, i);
          gpointer place;
          gboolean is_in_a = side == 1 && g_hash_table_lookup_extended (in_a, row->key, NULL, &place);

          if (side == 0)
            g_hash_table_insert (in_a, (gpointer) row->key, GUINT_TO_POINTER (i));
          match (self, is_in_a ? GPOINTER_TO_UINT (place) : SL_NONE, side, i, row, row->total.value)->key = row->key;
        }
    }
}

/* Judging */

static void
judge_whole (SlComparison *self)
{
  const SlEstimates runs[] = { sl_side_estimate_all (self->sides[0]), sl_side_estimate_all (self->sides[1]) };

  self->whole.judgement = sl_verdict_judge_amounts (runs, self->threshold);
  for (guint side = 0; side < 2; side++)
    self->whole.totals[side] = per_run (self, side, self->sides[side]->length);
  if (self->sort == SL_RUN_OF_BOOT)
    return;
  g_assert (self->stacks[0] != NULL && self->stacks[1] != NULL);
  for (guint side = 0; side < 2; side++)
    self->whole.totals[side] = per_run (self, side, self->stacks[side]->sum.value);

  /* From no waits at all there is no ratio, and it is enough that the other side's are clearly some. */
  for (guint side = 0; side < 2; side++)
    if (is_empty (self->sides[side]))
      self->whole.judgement = 3 * sl_stacks_get_relative_error (self->stacks[!side], self->stacks[!side]->sum) < 1
                                  ? (SlJudgement){ side == 0 ? SL_SLOWER : SL_FASTER, SL_FOR_MEAN, .is_judged = TRUE }
                                  : (SlJudgement){ SL_UNSURE, SL_FOR_NOTHING, .is_judged = TRUE };
}

static gboolean
matters (const SlComparison *self, const SlComparedRow *row)
{
  return fabs (sl_compared_row_get_growth (row))
         >= LEAST_SHARE * (double) MAX (self->whole.totals[0], self->whole.totals[1]);
}

static SlJudgement
judge_total (const SlComparison *self, const SlComparedRow *row)
{
  SlEstimates runs[2];

  for (guint side = 0; side < 2; side++)
    runs[side] = sl_comparison_has_stats (self) ? sl_side_estimate_row (self->sides[side], row->numbers[side])
                                                : sl_side_estimate_function (self->sides[side], row->key);

  SlJudgement judgement = sl_verdict_judge_amounts (runs, self->threshold);

  /* Time moves between the rows from one boot to the next, so without a spread a row only explains the length. */
  gboolean stands_alone =
      self->sort == SL_RUN_OF_BOOT && judgement.change.high == 0 && judgement.verdict != self->whole.judgement.verdict;

  if (sl_verdict_is_change (judgement.verdict) && (stands_alone || !matters (self, row)))
    return (SlJudgement){ SL_UNSURE, SL_FOR_NOTHING, judgement.change };
  return judgement;
}

/* The rows of further keys hold other keys on each side. */
static SlJudgement
judge_row (const SlComparison *self, const SlComparedRow *row)
{
  if (row->sides[0] == NULL || row->sides[1] == NULL)
    return (SlJudgement){ row->sides[0] == NULL ? SL_ADDED : SL_REMOVED, SL_FOR_NOTHING };
  if (sl_comparison_has_stats (self) ? ((const SlStatsRow *) row->sides[0])->is_rest
                                     : g_str_equal (row->key, sl_stacks_get_rest_name ()))
    return (SlJudgement){ SL_UNSURE, SL_FOR_NOTHING };
  if (self->sort != SL_RUN_OF_SPANS)
    return judge_total (self, row);
  return sl_verdict_judge_spans (sl_side_get_runs (self->sides[0], row->sides[0]),
                                 sl_side_get_runs (self->sides[1], row->sides[1]), self->threshold);
}

/* Sorting */

static int
compare_growths (const void *a, const void *b)
{
  double x = sl_compared_row_get_growth (a), y = sl_compared_row_get_growth (b);
  int order = fabs (x) != fabs (y) ? SL_COMPARE (fabs (y), fabs (x)) : SL_COMPARE (y, x);

  return order != 0 ? order : strcmp (((const SlComparedRow *) a)->key, ((const SlComparedRow *) b)->key);
}

/* Spans that never end are worse than any that do, and a doubt comes before a mere lack of spans. */
static int
rank (const SlJudgement *judgement)
{
  if (judgement->verdict == SL_UNSURE)
    return (int) judgement->reason;
  return judgement->reason != SL_FOR_UNFINISHED ? 0 : judgement->verdict == SL_SLOWER ? -1 : 1;
}

static int
compare_verdicts (const void *a, const void *b)
{
  const SlJudgement *x = &((const SlComparedRow *) a)->judgement, *y = &((const SlComparedRow *) b)->judgement;

  return x->verdict != y->verdict             ? SL_COMPARE (x->verdict, y->verdict)
         : rank (x) != rank (y)               ? SL_COMPARE (rank (x), rank (y))
         : x->change.ratio != y->change.ratio ? SL_COMPARE (y->change.ratio, x->change.ratio)
                                              : compare_growths (a, b);
}

/* Renamings */

/* How unlike a removed and an added row are. Spans that became slower keep their number. */
static double
measure_distance (const SlComparison *self, const SlComparedRow *removed, const SlComparedRow *added)
{
  const SlStatsRow *a = removed->sides[0], *b = added->sides[1];
  double by_total = fabs (log ((fabs ((double) added->totals[1]) + 1) / (fabs ((double) removed->totals[0]) + 1)));

  if (self->sort != SL_RUN_OF_SPANS)
    return by_total;
  g_assert (a != NULL && b != NULL);
  return by_total / 10
         + fabs (log ((double) (b->durations.count + b->incomplete) * self->sides[0]->n_runs
                      / ((double) (a->durations.count + a->incomplete) * self->sides[1]->n_runs)));
}

/* Where there is a choice, the two must be within a factor of two. */
static void
find_renamings (SlComparison *self)
{
  SlComparedRow *alone[2][MOST_RENAMINGS];
  guint counts[2] = { 0 };

  SL_VEC_FOREACH (row, &self->rows)
    for (guint side = 0; side < 2; side++)
      if (row->sides[!side] == NULL && counts[side] < MOST_RENAMINGS && matters (self, row))
        alone[side][counts[side]++] = row;
  for (guint i = 0; i < counts[0]; i++)
    {
      double least = counts[0] == 1 && counts[1] == 1 ? G_MAXDOUBLE : G_LN2;
      SlComparedRow *nearest = NULL;

      for (guint j = 0; j < counts[1]; j++)
        if (alone[1][j]->other_key == NULL && measure_distance (self, alone[0][i], alone[1][j]) < least)
          least = measure_distance (self, alone[0][i], nearest = alone[1][j]);
      if (nearest == NULL)
        continue;
      nearest->other_key = alone[0][i]->key;
      alone[0][i]->other_key = nearest->key;
    }
}

/* The whole */

SlComparison *
sl_comparison_new (SlSide *const sides[2], double threshold, GError **error)
{
  if (!check_sides (sides, error))
    return NULL;

  g_autoptr (SlComparison) self = g_atomic_rc_box_new (SlComparison);

  *self = (SlComparison){ sides[0]->sort,
                          { sl_side_ref (sides[0]), sl_side_ref (sides[1]) },
                          .threshold = threshold,
                          .whole.judgement = { SL_UNSURE, SL_FOR_NOTHING },
                          .keys = g_string_chunk_new (4096) };
  for (guint side = 0; side < 2 && sides[side]->stacks != NULL; side++)
    if ((self->stacks[side] = sl_stacks_convert (sides[side]->stacks, sides[!side]->stacks, error)) == NULL)
      return NULL;
  (sl_comparison_has_stats (self) ? match_stats : match_tops) (self);
  if (self->sort != SL_RUN_OF_SPANS)
    judge_whole (self);
  SL_VEC_FOREACH (row, &self->rows)
    {
      self->most_growth = MAX (self->most_growth, fabs (sl_compared_row_get_growth (row)));
      row->judgement = judge_row (self, row);
    }
  sl_vec_sort (&self->rows, self->sort == SL_RUN_OF_SPANS ? compare_verdicts : compare_growths);
  find_renamings (self);
  return g_steal_pointer (&self);
}

static void
comparison_clear (gpointer data)
{
  SlComparison *self = data;

  g_string_chunk_free (self->keys);
  sl_vec_clear (&self->rows);
  for (guint side = 0; side < 2; side++)
    {
      g_clear_pointer (&self->tops[side], g_array_unref);
      g_clear_pointer (&self->stacks[side], sl_stacks_unref);
      sl_side_unref (self->sides[side]);
    }
}

SL_DEFINE_REF_COUNTED (SlComparison, sl_comparison, comparison_clear)

const SlValue *
sl_comparison_get_value (const SlComparison *self)
{
  return sl_comparison_has_stats (self) ? &sl_value_of_time : self->stacks[0]->value;
}

guint
sl_comparison_count (const SlComparison *self, SlVerdict verdict)
{
  guint count = 0;

  SL_VEC_FOREACH (row, &self->rows)
    count += row->judgement.verdict == verdict;
  return count;
}

gboolean
sl_comparison_has_regression (const SlComparison *self)
{
  return self->whole.judgement.verdict == SL_SLOWER || sl_comparison_count (self, SL_SLOWER) > 0;
}

gboolean
sl_comparison_check_judged (const SlComparison *self, GError **error)
{
  gboolean is_judged = self->whole.judgement.is_judged, has_common = FALSE;

  SL_VEC_FOREACH (row, &self->rows)
    {
      is_judged |= row->judgement.is_judged;
      has_common |= row->sides[0] != NULL && row->sides[1] != NULL;
    }
  if (!is_judged)
    g_set_error_literal (
        error, SL_ERROR, SL_ERROR_ABSENT,
        self->sort != SL_RUN_OF_SPANS ? _ ("Nothing can be judged, because a side's values add up to 0 or less.")
        : !has_common                 ? _ ("Nothing can be judged, because A and B have no key in common.")
                      : _ ("Nothing can be judged, because no row has two complete spans on each side. Record for "
                           "longer, or give each side a folder of several runs."));
  return is_judged;
}
