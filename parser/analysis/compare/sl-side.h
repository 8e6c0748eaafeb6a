/* One side of a comparison: the figures of all its runs together, and for each row what a verdict needs of each run.
 * Runs are added one at a time, and then it is shared. */

#pragma once

#include "analysis/compare/sl-run.h"
#include "analysis/compare/sl-verdict.h"

/* Of the runs that are pooled in one place. */
typedef struct
{
  double total;
  double variance; /* 0 if it is unknown */
} SlSideSum;

typedef SL_VEC (SlSideSum) SlSideSums;

typedef struct
{
  SlRunSort sort;
  guint n_runs;
  SlStats *stats;   /* as in a run. Each row's longest span is that of the first run */
  SlStacks *stacks; /* likewise */
  gint64 length;    /* of all runs */
  gboolean has_loss;
  gboolean guesses_rate;

  /*< private >*/
  const SlFormat *format;
  GHashTable *numbers;          /* from a row of the statistics to its place in them */
  SlStringPool *functions;      /* which numbers the rows if there are no statistics */
  SL_VEC (SlRowRuns) runs;      /* by row, for spans */
  SlSideSums sums[SL_MAX_RUNS]; /* for all else */
} SlSide;

SlSide *sl_side_new (void);
SlSide *sl_side_ref (SlSide *self);
void sl_side_unref (SlSide *self);

/* Both fail if the run is not like the earlier ones. The first saves reading it. The second may take its
 * statistics. */
gboolean sl_side_check_format (const SlSide *self, const SlFormat *format, GError **error);
gboolean sl_side_add_run (SlSide *self, SlRun *run, GError **error);

/* The number of the row that has the keys of @like, or SL_NONE. */
guint32 sl_side_find_row (const SlSide *self, const SlStatsRow *like);
/* Of one of its rows of spans. */
const SlRowRuns *sl_side_get_runs (const SlSide *self, const SlStatsRow *row);
/* The run whose mean for that row is in the middle. */
guint sl_side_find_typical_run (const SlSide *self, const SlStatsRow *row);

/* Each run's total of a boot's row, of a function, or of everything. Times are in nanoseconds, and sizes in bytes. */
SlEstimates sl_side_estimate_row (const SlSide *self, guint32 number);
SlEstimates sl_side_estimate_function (const SlSide *self, const char *name);
SlEstimates sl_side_estimate_all (const SlSide *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSide, sl_side_unref)
