/* What the timeline shows when it is zoomed out: a tree of digests in the index.
 *
 * A leaf is one segment, in about a hundred bins. A node is four neighbours, merged into as many. A span lies in the
 * digests of the segment in which it ends, so a long one is found by their extents, and needs no list of its own. */

#pragma once

#include "analysis/query/sl-rule.h"
#include "analysis/timeline/sl-lod-tile.h"
#include "store/sl-pass.h"

#define SL_SUMMARY_FAN 4

/* The lane of SL_OVERVIEW_ROW: each item's value is how many spans end in its bin. */
#define SL_LANE_ACTIVITY SL_LANE_CENSUS

/* What a row holds. A zeroed one holds nothing. */
typedef struct
{
  gint16 first_lane; /* of its nested spans */
  gint16 n_lanes;
  gint64 running_ns;
  gint64 stated_ns;  /* in any state */
  gint64 longest_ns; /* of its complete regions; without those, of its runs */

} SlRowLoad;

typedef struct _SlSummary SlSummary;

SlSummary *sl_summary_new (SlStore *store);
SlSummary *sl_summary_ref (SlSummary *self);
void sl_summary_unref (SlSummary *self);
SlStore *sl_summary_get_store (SlSummary *self);

/* Builds the summary, or builds it again for another rule: the old digests serve until they are replaced. Only one
 * such fold may run at a time. */
SlFold *sl_summary_fold_new (SlSummary *self, SlRule *workload);

/* How many segments it covers. */
guint sl_summary_get_length (SlSummary *self);
/* The digest of the SL_SUMMARY_FAN^height segments from number index × that many, or NULL if there is none yet. */
SlDigest *sl_summary_get_digest (SlSummary *self, guint height, guint index);
/* SlRowLoad, by row. It may be shorter than the rows. */
GArray *sl_summary_dup_loads (SlSummary *self);
guint64 sl_summary_count_spans (SlSummary *self, SlKind kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSummary, sl_summary_unref)
