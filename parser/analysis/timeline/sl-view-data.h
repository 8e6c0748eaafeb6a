/* The viewport query: what some rows show over a range of time. Its cost follows the pixels, not the trace. */

#pragma once

#include "analysis/timeline/sl-lod-tree.h"

typedef enum
{
  SL_EFFORT_SUMMARY, /* digests alone */
  SL_EFFORT_CACHED,  /* and segments that are in the cache */
  SL_EFFORT_DECODE,  /* and any segment: only this always gives full detail */
} SlEffort;

typedef struct
{
  SlRange time;
  guint level;
  const guint32 *rows;
  guint n_rows;
  const SlRule *workload; /* should be that of the summary */
  SlEffort effort;
} SlViewport;

typedef struct
{
  SlRange time; /* the viewport's, widened to whole bins */
  guint level;
  SlNames *names;
  gboolean is_coarse; /* wider bins stand in somewhere, or something is left out, for want of effort */
  gint64 read_until;  /* what follows is provisional or absent; G_MAXINT64 once all is read */
  SlRange segments;   /* the numbers of those that it needed in full */

  /*< private >*/
  SlIdMap by_row;
  SL_VEC (SlStrip) strips;
} SlPicture;

/* One with nothing in its strips. */
SlPicture *sl_picture_new (const SlViewport *viewport);

SlPicture *sl_picture_take (SlSummary *summary, const SlViewport *viewport, GCancellable *cancellable, GError **error);
void sl_picture_free (SlPicture *self);
/* Returns NULL for a row that was not asked for. */
const SlStrip *sl_picture_get_strip (const SlPicture *self, guint32 row);
/* Returns NULL if the lane is empty. */
const SlLane *sl_picture_get_lane (const SlPicture *self, guint32 row, int lane);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlPicture, sl_picture_free)
