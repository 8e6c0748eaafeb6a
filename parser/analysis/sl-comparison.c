#include "analysis/sl-comparison.h"

#include "analysis/sl-boot-profile.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* One run's length over the other's, past which their totals and their tails are not alike. */
#define UNEQUAL_LENGTHS 2

static const char *const side_names[] = { "A", "B" };

/* Sides */

SlRunSort
sl_run_sort_of (SlStore *store)
{
  if (sl_store_get_profile (store) != NULL)
    return SL_RUN_OF_PROFILE;
  return sl_store_get_format (store)->kinds & SL_KIND_BIT (SL_KIND_PATH) ? SL_RUN_OF_BOOT : SL_RUN_OF_SPANS;
}

gboolean
sl_run_sorts_check (SlRunSort a, SlRunSort b, GError **error)
{
  static const char *const titles[] = { N_ ("a trace"), N_ ("a boot"), N_ ("a profile") };

  if (a != b)
    g_set_error (error, SL_ERROR, SL_ERROR_ABSENT,
                 _ ("A is %s and B is %s. Compare two traces, two boots or two profiles."), _ (titles[a]),
                 _ (titles[b]));
  return a == b;
}

SlSide
sl_side_new (SlStore *store, SlRange window, SlStats *stats, SlStacks *stacks)
{
  SlStoreStatus status = sl_store_get_status (store);
  gint64 length =
      stats != NULL ? MAX (MIN (status.time.to, window.to) - MAX (status.time.from, window.from), 0) : status.duration;

  return (SlSide){ sl_run_sort_of (store), stats, stacks, length, status.has_loss, status.guesses_rate };
}

gboolean
sl_side_read_boot (SlSide *self, const SlBoot *boot, SlRange window, GError **error)
{
  SlStacks *stacks = sl_boot_profile_stacks (boot, window, error);

  *self = sl_side_new (boot->store, window, sl_boot_profile_paths (boot, window), stacks);
  return stacks != NULL;
}

SlSide
sl_side_copy (const SlSide *self)
{
  if (self->stats != NULL)
    sl_stats_ref (self->stats);
  if (self->stacks != NULL)
    sl_stacks_ref (self->stacks);
  return *self;
}

void
sl_side_clear (SlSide *self)
{
  g_clear_pointer (&self->stats, sl_stats_unref);
  g_clear_pointer (&self->stacks, sl_stacks_unref);
}

static gboolean
check_sides (const SlSide sides[2], GError **error)
{
  if (!sl_run_sorts_check (sides[0].sort, sides[1].sort, error))
    return FALSE;

  for (guint side = 0; side < 2; side++)
    if ((sides[side].stats != NULL ? sides[side].stats->rows->len : sides[side].stacks->weights.len) == 0)
      {
        g_set_error (
            error, SL_ERROR, SL_ERROR_ABSENT,
            sides[side].stats != NULL
                ? _ (
                    "%s has no such spans, so there is nothing to compare. Try another kind of span, or a longer time.")
                : _ ("%s has no samples of this value, so there is nothing to compare. Try another value."),
            side_names[side]);
        return FALSE;
      }
  if (sides[0].sort != SL_RUN_OF_PROFILE)
    return TRUE;

  const SlValue *a = sides[0].stacks->value, *b = sides[1].stacks->value;

  if (sl_value_get_factor_to (a, b) != 0 && g_str_equal (a->id, b->id))
    return TRUE;
  g_set_error (error, SL_ERROR, SL_ERROR_ABSENT,
               _ ("A measures “%s” in %s, and B “%s” in %s. Choose a value that both have; on the command "
                  "line, that is --value."),
               a->id, sl_unit_get_title (a->unit), b->id, sl_unit_get_title (b->unit));
  return FALSE;
}

/* Rows */

/* All of A's come first. @places leads from a row of A to its index plus 1. Takes @key. */
static void
match (SlComparison *self, GHashTable *places, guint side, gconstpointer row, char *key, gint64 total)
{
  guint place = side == 1 ? GPOINTER_TO_UINT (g_hash_table_lookup (places, row)) : 0;

  if (place == 0)
    sl_vec_extend (&self->rows, place = self->rows.len + 1);
  if (side == 0)
    g_hash_table_insert (places, (gpointer) row, GUINT_TO_POINTER (place));

  g_assert (place <= self->rows.len && self->rows.at != NULL);

  SlComparedRow *both = &self->rows.at[place - 1];

  g_free (both->key);
  both->key = key;
  both->sides[side] = row;
  both->totals[side] = total;
  both->verdict = both->sides[0] == NULL ? SL_ADDED : both->sides[1] == NULL ? SL_REMOVED : SL_UNSURE;
}

static void
match_stats (SlComparison *self)
{
  g_autoptr (GHashTable) places = g_hash_table_new (sl_stats_row_hash, sl_stats_row_equal);

  for (guint side = 0; side < 2; side++)
    for (guint i = 0; i < self->sides[side].stats->rows->len; i++)
      {
        const SlStatsRow *row = self->sides[side].stats->rows->pdata[i];

        match (self, places, side, row, sl_stats_dup_key (self->sides[side].stats, row),
               sl_sum_get (row->durations.total));
      }
}

static guint
top_hash (gconstpointer row)
{
  return g_str_hash (((const SlTopRow *) row)->key);
}

static gboolean
top_equal (gconstpointer a, gconstpointer b)
{
  return g_str_equal (((const SlTopRow *) a)->key, ((const SlTopRow *) b)->key);
}

static void
match_tops (SlComparison *self)
{
  g_autoptr (GHashTable) places = g_hash_table_new (top_hash, top_equal);

  for (guint side = 0; side < 2; side++)
    {
      self->tops[side] =
          (self->sides[side].stacks->is_split ? sl_top_groups : sl_top_functions) (self->sides[side].stacks);
      for (guint i = 0; i < self->tops[side]->len; i++)
        {
          const SlTopRow *row = &g_array_index (self->tops[side], SlTopRow, i);

          match (self, places, side, row, g_strdup (row->key), row->total.value);
        }
    }
}

/* The rows of further keys hold other keys on each side. */
static void
judge (SlComparedRow *row, double threshold)
{
  const SlStatsRow *before = row->sides[0], *after = row->sides[1];

  if (before != NULL && after != NULL && !before->is_rest)
    row->verdict = sl_verdict_judge (&before->durations, &after->durations, threshold, &row->change);
}

static int
compare_growths (const void *a, const void *b)
{
  int order = SL_COMPARE (sl_compared_row_get_growth (b), sl_compared_row_get_growth (a));

  return order != 0 ? order : strcmp (((const SlComparedRow *) a)->key, ((const SlComparedRow *) b)->key);
}

static int
compare_verdicts (const void *a, const void *b)
{
  const SlComparedRow *x = a, *y = b;

  return x->verdict != y->verdict             ? SL_COMPARE (x->verdict, y->verdict)
         : x->change.ratio != y->change.ratio ? SL_COMPARE (y->change.ratio, x->change.ratio)
                                              : compare_growths (a, b);
}

/* The whole */

SlComparison *
sl_comparison_new (const SlSide sides[2], double threshold, GError **error)
{
  if (!check_sides (sides, error))
    return NULL;

  SlComparison *self = g_atomic_rc_box_new (SlComparison);

  *self = (SlComparison){ sides[0].sort, { sl_side_copy (&sides[0]), sl_side_copy (&sides[1]) }, threshold };
  for (guint side = 0; self->sort == SL_RUN_OF_PROFILE && side < 2; side++)
    {
      sl_stacks_unref (self->sides[side].stacks);
      if ((self->sides[side].stacks = sl_stacks_convert (sides[side].stacks, sides[!side].stacks, error)) == NULL)
        {
          sl_comparison_unref (self);
          return NULL;
        }
    }
  (self->sort == SL_RUN_OF_PROFILE ? match_tops : match_stats) (self);
  SL_VEC_FOREACH (row, &self->rows)
    {
      self->most_growth = MAX (self->most_growth, fabs (sl_compared_row_get_growth (row)));
      if (self->sort == SL_RUN_OF_SPANS)
        judge (row, threshold);
    }
  sl_vec_sort (&self->rows, self->sort == SL_RUN_OF_SPANS ? compare_verdicts : compare_growths);
  return self;
}

SlComparison *
sl_comparison_ref (SlComparison *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
comparison_clear (gpointer data)
{
  SlComparison *self = data;

  SL_VEC_FOREACH (row, &self->rows)
    g_free (row->key);
  sl_vec_clear (&self->rows);
  for (guint side = 0; side < 2; side++)
    {
      g_clear_pointer (&self->tops[side], g_array_unref);
      sl_side_clear (&self->sides[side]);
    }
}

void
sl_comparison_unref (SlComparison *self)
{
  g_atomic_rc_box_release_full (self, comparison_clear);
}

GStrv
sl_comparison_dup_caveats (const SlComparison *self)
{
  const SlSide *sides = self->sides;
  gint64 shorter = MIN (sides[0].length, sides[1].length), longer = MAX (sides[0].length, sides[1].length);
  GPtrArray *caveats = g_ptr_array_new ();
  gboolean has_common = FALSE;

  SL_VEC_FOREACH (row, &self->rows)
    has_common |= row->sides[0] != NULL && row->sides[1] != NULL;
  if (!has_common)
    g_ptr_array_add (
        caveats,
        g_strdup (_ (
            "A and B have no key in common. If their names hold IDs, group them by another rule, such as a pattern.")));
  if (self->sort != SL_RUN_OF_BOOT && shorter > 0 && longer / UNEQUAL_LENGTHS >= shorter)
    g_ptr_array_add (caveats,
                     g_strdup_printf (_ ("A lasts %s and B %s, so their counts, totals and tails are not alike."),
                                      sl_figure_duration (sides[0].length).text,
                                      sl_figure_duration (sides[1].length).text));
  for (guint side = 0; side < 2; side++)
    {
      if (sides[side].has_loss)
        g_ptr_array_add (caveats, g_strdup_printf (_ ("Some of %s's data was lost, and is missing from its figures."),
                                                   side_names[side]));
      if (sides[side].guesses_rate)
        g_ptr_array_add (
            caveats, g_strdup_printf (_ ("%s's tick rate is unknown, so its times assume 1 GHz."), side_names[side]));
    }
  g_ptr_array_add (caveats, NULL);
  return (GStrv) g_ptr_array_free (caveats, FALSE);
}
