/* The shapes that a frame has by the thousand, written straight into an image. Cairo's rasteriser takes several times
 * as long over each, and still draws them on any other surface. The clip must be a rectangle. */
#pragma once

#include "paint/common/sl-canvas.h"

/* The boxes must not overlap. */
void sl_raster_fill_boxes (SlCanvas *canvas, const SlBox *boxes, guint n_boxes, SlColour colour, double alpha);
void sl_raster_fill_rounded (SlCanvas *canvas, SlBox box, double radius, SlColour colour);
/* Each row of @box gets @line, which has a pixel from sl_raster_premultiply() for each of the device's. */
void sl_raster_stretch (SlCanvas *canvas, SlBox box, const guint32 *line, int n_pixels);

/* @alpha is from 0 to 255. */
static inline guint32
sl_raster_premultiply (SlColour colour, guint32 alpha)
{
  return alpha << 24 | ((colour >> 16) * alpha / 255) << 16 | ((colour >> 8 & 0xff) * alpha / 255) << 8
         | (colour & 0xff) * alpha / 255;
}
