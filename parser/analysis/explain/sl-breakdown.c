#include "analysis/explain/sl-breakdown.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* A feature sets B apart if its share there is so many times A's, and leads by so much or so many standard errors. */
#define LEAST_LEAD 0.1
#define LEAST_ERRORS 5
#define LEAST_FACTOR 2
/* Stretches of time were sampled, and a few spans with a feature may all lie in one. Then no error is known. */
#define LEAST_SAMPLED 20
#define MOST_FEATURES 10

static int
compare_growths (gconstpointer a, gconstpointer b)
{
  const SlBreakdownRow *x = a, *y = b;
  int order = SL_COMPARE (y->ns[1] - y->ns[0], x->ns[1] - x->ns[0]);

  return order != 0 ? order : strcmp (x->key, y->key);
}

/* What rounding leaves over goes to the greatest. */
static void
divide (GArray *rows, guint side, const SlAttribution *attribution)
{
  SlBreakdownRow *greatest = NULL;
  gint64 left = attribution->total_ns / (gint64) attribution->count;

  for (guint i = 0; i < rows->len; i++)
    {
      SlBreakdownRow *row = &g_array_index (rows, SlBreakdownRow, i);

      left -= row->ns[side] /= (gint64) attribution->count;
      greatest = greatest == NULL || row->ns[side] > greatest->ns[side] ? row : greatest;
    }
  if (greatest != NULL)
    greatest->ns[side] += left;
}

static GArray *
list_means (const SlAttribution sides[2], const SlSums *const sums[2], const char *remainder)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (SlBreakdownRow));
  SlBreakdownRow rest = { remainder, { sides[0].total_ns, sides[1].total_ns } };

  for (guint side = 0; side < 2; side++)
    for (guint32 i = 0; i < sums[side]->sums.len; i++)
      {
        const char *key = sl_string_pool_get (sums[side]->keys, i);
        SlBreakdownRow row = { key, { sl_sums_get (sums[0], key), sl_sums_get (sums[1], key) } };

        if (row.ns[side] == 0 || (side == 1 && row.ns[0] != 0))
          continue;
        g_array_append_val (rows, row);
        rest.ns[0] -= row.ns[0];
        rest.ns[1] -= row.ns[1];
      }
  if (rest.ns[0] != 0 || rest.ns[1] != 0)
    g_array_append_val (rows, rest);
  for (guint side = 0; side < 2; side++)
    divide (rows, side, &sides[side]);
  g_array_sort (rows, compare_growths);
  return rows;
}

static GArray *
list_causes (const SlAttribution sides[2])
{
  g_autoptr (GHashTable) greatest = g_hash_table_new (g_str_hash, g_str_equal);
  SlSums sums[] = { sl_sums_new (), sl_sums_new () };

  /* B comes first, so that its stacks are the ones shown. */
  for (guint side = 2; side-- > 0;)
    {
      g_autoptr (GPtrArray) causes = sl_causes_list (sl_path_sums_get_causes (sides[side].paths));

      for (guint i = 0; i < causes->len; i++)
        {
          SlCause *cause = causes->pdata[i];

          *sl_sums_of (&sums[side], cause->title) += cause->ns;
          if (!g_hash_table_contains (greatest, cause->title))
            g_hash_table_insert (greatest, cause->title, cause);
        }
    }

  GArray *rows = list_means (sides, (const SlSums *[]){ &sums[0], &sums[1] }, _ ("(remainder)"));

  for (guint i = 0; i < rows->len; i++)
    {
      SlBreakdownRow *row = &g_array_index (rows, SlBreakdownRow, i);

      if ((row->cause = g_hash_table_lookup (greatest, row->key)) != NULL)
        row->key = row->cause->title;
    }
  sl_sums_clear (&sums[0]);
  sl_sums_clear (&sums[1]);
  return rows;
}

static int
compare_leads (gconstpointer a, gconstpointer b)
{
  const SlFeature *x = a, *y = b;
  int order = SL_COMPARE (y->shares[1] - y->shares[0], x->shares[1] - x->shares[0]);

  return order != 0 ? order : strcmp (x->key, y->key);
}

static gboolean
leads (const SlFeature *feature, const SlAttribution sides[2])
{
  double sizes[] = { (double) sides[0].count / sides[0].most_weight, (double) sides[1].count / sides[1].most_weight };
  double lead = feature->shares[1] - feature->shares[0],
         pooled = (feature->shares[0] * sizes[0] + feature->shares[1] * sizes[1]) / (sizes[0] + sizes[1]);
  gboolean has_error = sides[1].most_weight == 1 || feature->shares[1] * sizes[1] >= LEAST_SAMPLED;

  return feature->shares[1] >= LEAST_FACTOR * feature->shares[0]
         && (lead >= LEAST_LEAD
             || (has_error && lead > LEAST_ERRORS * sqrt (pooled * (1 - pooled) * (1 / sizes[0] + 1 / sizes[1]))));
}

/* What only one span has, such as its request's ID, proves nothing. Nor does a feature that A may have had no room for.
 */
static GArray *
list_apart (const SlAttribution sides[2])
{
  GArray *features = g_array_new (FALSE, FALSE, sizeof (SlFeature));

  for (guint32 i = 1; i < sides[1].features.sums.len; i++)
    {
      const char *key = sl_string_pool_get (sides[1].features.keys, i);
      gint64 counts[] = { sl_sums_get (&sides[0].features, key), sides[1].features.sums.at[i] };
      SlFeature feature = {
        key, { (double) counts[0] / (double) sides[0].count, (double) counts[1] / (double) sides[1].count }
      };

      if ((counts[1] > sides[1].most_weight || (sides[1].count == 1 && counts[0] > 0))
          && (counts[0] > 0 || !sides[0].has_more_features) && leads (&feature, sides))
        g_array_append_val (features, feature);
    }
  g_array_sort (features, compare_leads);
  return g_array_set_size (features, MIN (features->len, MOST_FEATURES));
}

SlBreakdown
sl_breakdown_new (const SlAttribution sides[2])
{
  return (SlBreakdown){
    { sides[0].total_ns / (gint64) sides[0].count, sides[1].total_ns / (gint64) sides[1].count },
    list_causes (sides),
    list_means (
        sides,
        (const SlSums *[]){ sl_path_sums_get_regions (sides[0].paths), sl_path_sums_get_regions (sides[1].paths) },
        _ ("(remainder)")),
    list_means (sides, (const SlSums *[]){ &sides[0].by_state, &sides[1].by_state }, _ ("(no state recorded)")),
    list_apart (sides),
  };
}

void
sl_breakdown_clear (SlBreakdown *self)
{
  g_clear_pointer (&self->by_cause, g_array_unref);
  g_clear_pointer (&self->by_name, g_array_unref);
  g_clear_pointer (&self->by_state, g_array_unref);
  g_clear_pointer (&self->apart, g_array_unref);
}
