/* The window's first reading of a trace: one pass that makes the timeline's summary, the statistics, and what the
 * Overview and Workloads need. All of it goes to the cache folder, so the command line can also do it ahead. */

#pragma once

#include "analysis/stats/sl-stats-request.h"
#include "analysis/timeline/sl-highlights.h"
#include "analysis/timeline/sl-lod-tree.h"

typedef struct
{
  SlLodTree *lod_tree;    /* borrowed */
  SlStatsRequest request; /* its query has the rule of all the answers */

  /* From when it runs. The progress function of the base may copy from the request and from this. */
  SlReducer *highlights;

  /* Once it has run. If it failed, they are of what was read. */
  SlStats *stats;
  SlStats *by_name;    /* of regions */
  char *dominant_root; /* see sl-dominant-root.h; may stay NULL */
} SlIndexing;

/* @base has no reducers. */
gboolean sl_indexing_run (SlIndexing *self, const SlPass *base, GCancellable *cancellable, GError **error);
/* After that, works out what the Overview and Workloads show first, only so that the cache folder has it. */
gboolean sl_indexing_answer_ahead (SlIndexing *self, const SlPass *base, GCancellable *cancellable, GError **error);
void sl_indexing_clear (SlIndexing *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlIndexing, sl_indexing_clear)
