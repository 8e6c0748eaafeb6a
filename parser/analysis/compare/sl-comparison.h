/* Two sides, row by row. */

#pragma once

#include "analysis/compare/sl-side.h"
#include "analysis/stacks/sl-top.h"

typedef struct
{
  const char *key;
  gconstpointer sides[2]; /* SlStatsRow, or SlTopRow if the sides have no statistics. One may be NULL */
  guint32 numbers[2];     /* of those, among their sides' rows */
  gint64 totals[2];       /* for one run, on average */
  SlJudgement judgement;
  const char *other_key; /* of an added or removed row: that of the one that it may be under another name, or NULL */
} SlComparedRow;

static inline double
sl_compared_row_get_growth (const SlComparedRow *self)
{
  return (double) self->totals[1] - (double) self->totals[0];
}

/* Immutable and shared. */
typedef struct
{
  SlRunSort sort;
  SlSide *sides[2];
  SlStacks *stacks[2]; /* the sides', in one unit; or NULL */
  double threshold;
  SL_VEC (SlComparedRow) rows; /* spans with the worst first, and all else by the size of the change */
  SlComparedRow whole;         /* a boot's length, or the sum of all stacks. Spans have none */
  double most_growth;          /* of any total, either way */

  /*< private >*/
  GArray *tops[2];
  GStringChunk *keys;
} SlComparison;

/* Fails, and says what to try, if a side is empty or the two are not alike. */
SlComparison *sl_comparison_new (SlSide *const sides[2], double threshold, GError **error);
SlComparison *sl_comparison_ref (SlComparison *self);
void sl_comparison_unref (SlComparison *self);

static inline gboolean
sl_comparison_has_stats (const SlComparison *self)
{
  return self->sides[0]->stats != NULL;
}

static inline gboolean
sl_comparison_has_several_runs (const SlComparison *self)
{
  return self->sides[0]->n_runs > 1 || self->sides[1]->n_runs > 1;
}

/* That of the totals. */
const SlValue *sl_comparison_get_value (const SlComparison *self);
guint sl_comparison_count (const SlComparison *self, SlVerdict verdict);
/* Whether a row or the whole is slower. */
gboolean sl_comparison_has_regression (const SlComparison *self);
/* Fails, and says why, if nothing could have been found slower. */
gboolean sl_comparison_check_judged (const SlComparison *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlComparison, sl_comparison_unref)
