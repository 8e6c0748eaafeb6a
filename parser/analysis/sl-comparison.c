#include "analysis/sl-comparison.h"

/* Matching */

typedef struct
{
  GArray *rows;
  GHashTable *places; /* a row of A, to its index plus 1 */
} Matching;

static Matching
matching_new (GHashFunc hash, GEqualFunc equal)
{
  return (Matching){ g_array_new (FALSE, TRUE, sizeof (SlComparedRow)), g_hash_table_new (hash, equal) };
}

/* All of A's come first. */
static void
match (Matching *self, guint side, gconstpointer row, const char *key, gint64 total)
{
  guint place = side == 1 ? GPOINTER_TO_UINT (g_hash_table_lookup (self->places, row)) : 0;

  if (place == 0)
    place = g_array_set_size (self->rows, self->rows->len + 1)->len;
  if (side == 0)
    g_hash_table_insert (self->places, (gpointer) row, GUINT_TO_POINTER (place));

  SlComparedRow *both = &g_array_index (self->rows, SlComparedRow, place - 1);

  both->key = key;
  both->sides[side] = row;
  both->growth += side == 1 ? (double) total : -(double) total;
  both->verdict = both->sides[0] == NULL ? SL_ADDED : both->sides[1] == NULL ? SL_REMOVED : SL_UNSURE;
}

static GArray *
matching_finish (Matching *self)
{
  g_hash_table_unref (self->places);
  return self->rows;
}

static GArray *
match_stats (const SlStats *a, const SlStats *b)
{
  Matching matching = matching_new (sl_stats_row_hash, sl_stats_row_equal);

  for (guint side = 0; side < 2; side++)
    for (guint i = 0; i < (side == 0 ? a : b)->rows->len; i++)
      {
        const SlStatsRow *row = (side == 0 ? a : b)->rows->pdata[i];

        match (&matching, side, row, row->keys[0], sl_sum_get (row->durations.total));
      }
  return matching_finish (&matching);
}

/* Ranking. The sort is stable, and both sides come in an order of their own. */

static int
compare_growths (gconstpointer a, gconstpointer b)
{
  return SL_COMPARE (((const SlComparedRow *) b)->growth, ((const SlComparedRow *) a)->growth);
}

static int
compare_verdicts (gconstpointer a, gconstpointer b)
{
  const SlComparedRow *x = a, *y = b;

  return x->verdict != y->verdict             ? SL_COMPARE (x->verdict, y->verdict)
         : x->change.ratio != y->change.ratio ? SL_COMPARE (y->change.ratio, x->change.ratio)
                                              : compare_growths (a, b);
}

/* The rows of further keys hold other keys on each side. */
GArray *
sl_compare_spans (const SlStats *a, const SlStats *b, double threshold)
{
  GArray *rows = match_stats (a, b);

  for (guint i = 0; i < rows->len; i++)
    {
      SlComparedRow *row = &g_array_index (rows, SlComparedRow, i);
      const SlStatsRow *before = row->sides[0], *after = row->sides[1];

      if (before != NULL && after != NULL && !before->is_rest)
        row->verdict = sl_verdict_judge (&before->durations, &after->durations, threshold, &row->change);
    }
  g_array_sort (rows, compare_verdicts);
  return rows;
}

GArray *
sl_compare_totals (const SlStats *a, const SlStats *b)
{
  GArray *rows = match_stats (a, b);

  g_array_sort (rows, compare_growths);
  return rows;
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

GArray *
sl_compare_tops (const GArray *a, const GArray *b)
{
  Matching matching = matching_new (top_hash, top_equal);

  for (guint side = 0; side < 2; side++)
    for (guint i = 0; i < (side == 0 ? a : b)->len; i++)
      {
        const SlTopRow *row = &g_array_index (side == 0 ? a : b, SlTopRow, i);

        match (&matching, side, row, row->key, row->total.value);
      }
  g_array_sort (matching.rows, compare_growths);
  return matching_finish (&matching);
}

guint
sl_comparison_count_common (const GArray *rows)
{
  guint count = 0;

  for (guint i = 0; i < rows->len; i++)
    count += g_array_index (rows, SlComparedRow, i).sides[0] != NULL
             && g_array_index (rows, SlComparedRow, i).sides[1] != NULL;
  return count;
}
