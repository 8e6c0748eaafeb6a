/* Round numbers for axes, and the timeline's own axis. */

#pragma once

#include "paint/timeline/sl-scene.h"

/* The least of 1, 2, 5, 10, 20 and so on that is at least @least. */
gint64 sl_round_step (double least);

static inline gint64
sl_floor_to (gint64 value, gint64 step)
{
  return value - ((value % step) + step) % step;
}

/* The time between the scene's labelled ticks. */
gint64 sl_axis_get_step (const SlScene *scene);
/* One absolute time in the gutter, offsets from it along the axis, and the length of the range. */
void sl_axis_paint (SlCanvas *canvas, const SlScene *scene);
