#include "analysis/explain/sl-breakdown.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* A mark sets B apart if its share there is so many times A's, and leads by so much or so many standard errors. */
#define LEAST_LEAD 0.1
#define LEAST_ERRORS 5
#define LEAST_FACTOR 2
#define MOST_MARKS 10

static int
compare_growths (gconstpointer a, gconstpointer b)
{
  const SlBreakdownRow *x = a, *y = b;
  int order = SL_COMPARE (y->ns[1] - y->ns[0], x->ns[1] - x->ns[0]);

  return order != 0 ? order : strcmp (x->key, y->key);
}

/* What rounding leaves over goes to the greatest. */
static void
divide (GArray *rows, guint side, const SlAnatomy *anatomy)
{
  SlBreakdownRow *greatest = NULL;
  gint64 left = anatomy->total_ns / (gint64) anatomy->count;

  for (guint i = 0; i < rows->len; i++)
    {
      SlBreakdownRow *row = &g_array_index (rows, SlBreakdownRow, i);

      left -= row->ns[side] /= (gint64) anatomy->count;
      greatest = greatest == NULL || row->ns[side] > greatest->ns[side] ? row : greatest;
    }
  if (greatest != NULL)
    greatest->ns[side] += left;
}

static GArray *
list_means (const SlAnatomy sides[2], const SlSums *const sums[2], const char *remainder)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (SlBreakdownRow));
  SlBreakdownRow rest = { remainder, { sides[0].total_ns, sides[1].total_ns } };

  for (guint side = 0; side < 2; side++)
    for (guint32 i = 0; i < sums[side]->sums.len; i++)
      {
        const char *key = sl_names_get (sums[side]->keys, i);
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

static int
compare_leads (gconstpointer a, gconstpointer b)
{
  const SlMark *x = a, *y = b;
  int order = SL_COMPARE (y->shares[1] - y->shares[0], x->shares[1] - x->shares[0]);

  return order != 0 ? order : strcmp (x->key, y->key);
}

static gboolean
leads (const SlMark *mark, const SlAnatomy sides[2])
{
  double sizes[] = { (double) sides[0].count, (double) sides[1].count };
  double lead = mark->shares[1] - mark->shares[0],
         pooled = (mark->shares[0] * sizes[0] + mark->shares[1] * sizes[1]) / (sizes[0] + sizes[1]);

  return mark->shares[1] >= LEAST_FACTOR * mark->shares[0]
         && (lead >= LEAST_LEAD || lead > LEAST_ERRORS * sqrt (pooled * (1 - pooled) * (1 / sizes[0] + 1 / sizes[1])));
}

/* What only one span has, such as its request's ID, proves nothing. Nor does a mark that A may have had no room for. */
static GArray *
list_apart (const SlAnatomy sides[2])
{
  GArray *marks = g_array_new (FALSE, FALSE, sizeof (SlMark));

  for (guint32 i = 1; i < sides[1].marks.sums.len; i++)
    {
      const char *key = sl_names_get (sides[1].marks.keys, i);
      gint64 counts[] = { sl_sums_get (&sides[0].marks, key), sides[1].marks.sums.at[i] };
      SlMark mark = { key,
                      { (double) counts[0] / (double) sides[0].count, (double) counts[1] / (double) sides[1].count } };

      if ((counts[1] > 1 || (sides[1].count == 1 && counts[0] > 0)) && (counts[0] > 0 || !sides[0].has_more_marks)
          && leads (&mark, sides))
        g_array_append_val (marks, mark);
    }
  g_array_sort (marks, compare_leads);
  return g_array_set_size (marks, MIN (marks->len, MOST_MARKS));
}

SlBreakdown
sl_breakdown_new (const SlAnatomy sides[2])
{
  return (SlBreakdown){
    { sides[0].total_ns / (gint64) sides[0].count, sides[1].total_ns / (gint64) sides[1].count },
    list_means (sides, (const SlSums *[]){ &sides[0].by_name, &sides[1].by_name }, _ ("(remainder)")),
    list_means (sides, (const SlSums *[]){ &sides[0].by_state, &sides[1].by_state }, _ ("(no state recorded)")),
    list_apart (sides),
  };
}

void
sl_breakdown_clear (SlBreakdown *self)
{
  g_clear_pointer (&self->by_name, g_array_unref);
  g_clear_pointer (&self->by_state, g_array_unref);
  g_clear_pointer (&self->apart, g_array_unref);
}
