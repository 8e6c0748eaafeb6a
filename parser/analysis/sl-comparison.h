/* The rows of two runs, matched by key. */

#pragma once

#include "analysis/sl-stats.h"
#include "analysis/sl-top.h"
#include "analysis/sl-verdict.h"

typedef struct
{
  const char *key; /* the first, if there are two */
  /* SlStatsRow or SlTopRow, by side. One may be NULL. */
  gconstpointer sides[2];
  SlVerdict verdict;
  SlChange change;
  double growth; /* of the total */
} SlComparedRow;

/* All of these return SlComparedRow, which borrow from what was compared. */

/* By verdict, and then by the change. */
GArray *sl_compare_spans (const SlStats *a, const SlStats *b, double threshold);
/* For runs that hold no spread to judge by: the most growth first, and no verdict but added, removed and unsure. */
GArray *sl_compare_totals (const SlStats *a, const SlStats *b);
/* The same for SlTopRow. */
GArray *sl_compare_tops (const GArray *a, const GArray *b);

/* How many have both sides. */
guint sl_comparison_count_common (const GArray *rows);
