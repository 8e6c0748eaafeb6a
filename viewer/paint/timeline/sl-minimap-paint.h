/* The minimap: the whole trace's activity, its segments, pauses, losses and unread part, the range and the view. */

#pragma once

#include "analysis/explain/sl-distribution.h"
#include "analysis/timeline/sl-view-data.h"
#include "bookmarks/sl-bookmark-store.h"
#include "paint/common/sl-canvas.h"

typedef struct
{
  const SlViewData *view_data; /* of SL_MINIMAP_ROW and the pauses, or NULL */
  guint32 pause_row;
  const GArray *losses;   /* SlRange, or NULL */
  const GArray *segments; /* SlSegmentState, or NULL */
  SlRange trace;
  SlRange view; /* empty to leave it out; likewise the range */
  SlRange range;
  double width;
  double height;
  const SlTicks *ticks; /* of matches or brushed spans, or NULL. They take the pauses' place */
  gboolean is_side_b;
  const SlBookmarks *bookmarks; /* or NULL */
  gint64 least_length;          /* of the time that the width stands for, to share a scale with another */
} SlMinimapScene;

void sl_minimap_scene_paint (SlCanvas *canvas, const SlMinimapScene *self);
/* Where the view is drawn. */
SlBox sl_minimap_scene_get_handle (const SlMinimapScene *self);
gint64 sl_minimap_scene_get_time (const SlMinimapScene *self, double x);
/* The segment and the losses at @x, in words. NULL if there are none. */
char *sl_minimap_scene_describe (const SlMinimapScene *self, double x);
