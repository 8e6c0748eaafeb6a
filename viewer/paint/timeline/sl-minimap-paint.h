/* The minimap: the whole trace's activity, its segments, pauses, losses and unread part, the range and the view. */

#pragma once

#include "analysis/explain/sl-distribution.h"
#include "analysis/timeline/sl-view-data.h"
#include "bookmarks/sl-bookmark-store.h"
#include "paint/common/sl-canvas.h"

typedef struct
{
  const SlPicture *picture; /* of SL_OVERVIEW_ROW and the pauses, or NULL */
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
  const SlNotebookPages *notebook; /* or NULL */
  gint64 least_length;             /* of the time that the width stands for, to share a scale with another */
} SlOverview;

void sl_overview_paint (SlCanvas *canvas, const SlOverview *self);
/* Where the view is drawn. */
SlBox sl_overview_get_handle (const SlOverview *self);
gint64 sl_overview_get_time (const SlOverview *self, double x);
/* The segment and the losses at @x, in words. NULL if there are none. */
char *sl_overview_describe (const SlOverview *self, double x);
