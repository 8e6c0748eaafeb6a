/* From one span to another. All of these block, and set @found only if there is such a span. */

#pragma once

#include "analysis/timeline/sl-view-data.h"
#include "model/sl-span-ref.h"

typedef enum
{
  SL_MOVE_PREVIOUS, /* in its lane */
  SL_MOVE_NEXT,
  SL_MOVE_PARENT,
  SL_MOVE_CHILD,
  SL_MOVE_PREVIOUS_SAME_NAME, /* in any row, by the time of its end */
  SL_MOVE_NEXT_SAME_NAME,
  SL_MOVE_HERE, /* the span of that lane that is open at `start`, or else the first to begin by `end` */
} SlMove;

gboolean sl_find_relative (SlLodTree *lod_tree, const SlSpanRef *from, SlMove move, SlSpanRef *found,
                           GCancellable *cancellable, GError **error);

/* Sets @segment to the one that draws a span, with a reference, and @span to the span in it; or both to NULL. */
gboolean sl_find_span (SlStore *store, const SlSpanRef *ref, SlSegment **segment, const SlSpan **span,
                       GCancellable *cancellable, GError **error);

/* The lifetime of a row's track that lives at @time, or else of one that lives near it. */
gboolean sl_find_lifetime (SlStore *store, guint32 row, gint64 time, SlSpanRef *found, GCancellable *cancellable,
                           GError **error);

/* Everything that one row shows at one instant, exactly. */
SlViewData *sl_find_instant (SlLodTree *lod_tree, guint32 row, gint64 time, GCancellable *cancellable, GError **error);
