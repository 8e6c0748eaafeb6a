/* Two runs, row by row. */

#pragma once

#include "analysis/sl-boot.h"
#include "analysis/sl-stats.h"
#include "analysis/sl-top.h"
#include "analysis/sl-verdict.h"

/* Only spans have a spread to judge by. The others are ranked by the growth of their totals. */
typedef enum
{
  SL_RUN_OF_SPANS,
  SL_RUN_OF_BOOT,
  SL_RUN_OF_PROFILE
} SlRunSort;

SlRunSort sl_run_sort_of (SlStore *store);
/* Fails if two runs of these sorts cannot be compared. */
gboolean sl_run_sorts_check (SlRunSort a, SlRunSort b, GError **error);

/* One run's figures. It does not keep a store open, unless it has stacks. */
typedef struct
{
  SlRunSort sort;
  SlStats *stats;   /* NULL for a profile */
  SlStacks *stacks; /* a profile's, or a boot path's */
  gint64 length;    /* of the time that they cover; 0 if unknown */
  gboolean has_loss;
  gboolean guesses_rate;
} SlSide;

/* Takes @stats and @stacks, which were gathered over @window. */
SlSide sl_side_new (SlStore *store, SlRange window, SlStats *stats, SlStacks *stacks);
/* Its path, by stacks of names. */
gboolean sl_side_read_boot (SlSide *self, const SlBoot *boot, SlRange window, GError **error);
SlSide sl_side_copy (const SlSide *self);
void sl_side_clear (SlSide *self);

typedef struct
{
  char *key;
  gconstpointer sides[2]; /* SlStatsRow, or for profiles SlTopRow. One may be NULL */
  gint64 totals[2];
  SlVerdict verdict;
  SlChange change;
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
  SlSide sides[2];
  double threshold;
  SL_VEC (SlComparedRow) rows; /* by verdict, and then by the change */
  double most_growth;          /* of any total, either way */

  /*< private >*/
  GArray *tops[2];
} SlComparison;

/* Fails, and says what to try, if a side is empty or the two are not alike. */
SlComparison *sl_comparison_new (const SlSide sides[2], double threshold, GError **error);
SlComparison *sl_comparison_ref (SlComparison *self);
void sl_comparison_unref (SlComparison *self);

/* Sentences on all that weakens its figures. */
GStrv sl_comparison_dup_caveats (const SlComparison *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlComparison, sl_comparison_unref)
