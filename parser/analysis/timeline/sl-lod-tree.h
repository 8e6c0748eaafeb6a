/* What the timeline shows when it is zoomed out: a tree of tiles in the index.
 *
 * A leaf is one segment, in about a hundred bins. A node is four neighbours, merged into as many. A span lies in the
 * tiles of the segment in which it ends, so a long one is found by their extents, and needs no list of its own. */

#pragma once

#include "analysis/query/sl-rule.h"
#include "analysis/timeline/sl-lod-tile.h"
#include "store/sl-pass.h"

#define SL_LOD_TREE_FAN 4

/* The lane of SL_MINIMAP_ROW: each item's value is how many spans end in its bin. */
#define SL_LANE_ACTIVITY SL_LANE_STATE_COUNTER

/* What a row holds. A zeroed one holds nothing. */
typedef struct
{
  gint16 first_lane; /* of its nested spans */
  gint16 n_lanes;
  gint16 n_sampled_lanes;
  gint64 running_ns;
  gint64 stated_ns;  /* in any state */
  gint64 longest_ns; /* of its complete regions; without those, of its runs */

} SlRowLoad;

typedef struct _SlLodTree SlLodTree;

SlLodTree *sl_lod_tree_new (SlStore *store);
SlLodTree *sl_lod_tree_ref (SlLodTree *self);
void sl_lod_tree_unref (SlLodTree *self);
SlStore *sl_lod_tree_get_store (SlLodTree *self);

/* Builds the level-of-detail tree, or builds it again for another rule: the old tiles serve until they are replaced.
 * Only one such reducer may run at a time. */
SlReducer *sl_lod_tree_reducer_new (SlLodTree *self, SlRule *workload);

/* Some formats name their stacks only at the end, so the first reducer had to leave out the sampled calls. This builds
 * the tree again if so. @base has no reducers. */
gboolean sl_lod_tree_complete (SlLodTree *self, SlRule *workload, const SlPass *base, GCancellable *cancellable,
                               GError **error);

/* Whether the next opening will find it in the cache folder. */
gboolean sl_lod_tree_is_kept (SlLodTree *self, const SlRule *workload);

/* How many segments it covers. */
guint sl_lod_tree_get_length (SlLodTree *self);
/* The tile of the SL_LOD_TREE_FAN^height segments from number index × that many, or NULL if there is none yet. */
SlLodTile *sl_lod_tree_get_tile (SlLodTree *self, guint height, guint index);
/* SlRowLoad, by row. It may be shorter than the rows. */
GArray *sl_lod_tree_dup_loads (SlLodTree *self);
guint64 sl_lod_tree_count_spans (SlLodTree *self, SlKind kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlLodTree, sl_lod_tree_unref)
