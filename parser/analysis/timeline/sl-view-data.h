/* The viewport query: what some rows show over a range of time. Its cost follows the pixels, not the trace. */

#pragma once

#include "analysis/timeline/sl-lod-tree.h"

typedef enum
{
  SL_EFFORT_TILES,  /* tiles alone */
  SL_EFFORT_CACHED, /* and segments that are in the cache */
  SL_EFFORT_DECODE, /* and any segment: only this always gives full detail */
} SlEffort;

typedef struct
{
  SlRange time;
  guint level;
  const guint32 *rows;
  guint n_rows;
  const SlRule *workload; /* should be that of the level-of-detail tree */
  SlEffort effort;
} SlViewport;

typedef struct
{
  SlRange time; /* the viewport's, widened to whole bins */
  guint level;
  SlStringPool *names;
  gboolean is_coarse; /* wider bins stand in somewhere, or something is left out, for want of effort */
  gint64 read_until;  /* what follows is provisional or absent; G_MAXINT64 once all is read */
  SlRange segments;   /* the numbers of those that it needed in full */

  /*< private >*/
  SlIdMap by_row;
  SL_VEC (SlLodRow) lod_rows;
} SlViewData;

/* One with nothing in its LOD rows. */
SlViewData *sl_view_data_new (const SlViewport *viewport);

SlViewData *sl_view_data_load (SlLodTree *lod_tree, const SlViewport *viewport, GCancellable *cancellable,
                               GError **error);
void sl_view_data_free (SlViewData *self);
/* Returns NULL for a row that was not asked for. */
const SlLodRow *sl_view_data_get_lod_row (const SlViewData *self, guint32 row);
/* Returns NULL if the lane is empty. */
const SlLane *sl_view_data_get_lane (const SlViewData *self, guint32 row, int lane);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlViewData, sl_view_data_free)
