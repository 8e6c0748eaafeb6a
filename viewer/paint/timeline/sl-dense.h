/* Rasterises spans into one line of device pixels, which is then stretched to a lane's height. That is ten times
 * faster than a rectangle for each. A pixel takes the colour of its longest span, and is paler as it is emptier. */

#pragma once

#include "paint/timeline/sl-scene.h"

typedef struct
{
  gint64 longest; /* plus 1; 0 in an empty pixel */
  float cover;
  SlColour colour;
} SlDensePixel;

typedef struct
{
  SlCanvas *canvas;
  const SlScene *scene;
  int n_pixels;
  double pixels_per_ns;
  SlDensePixel *pixels; /* NULL until something is added */
} SlDense;

SlDense sl_dense (SlCanvas *canvas, const SlScene *scene);
void sl_dense_clear (SlDense *self);
void sl_dense_add (SlDense *self, const SlItem *item, SlColour colour);
/* A pixel that holds anything is from @least_alpha to @most_alpha opaque, by how full it is. */
void sl_dense_paint (SlDense *self, double top, double height, double least_alpha, double most_alpha);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlDense, sl_dense_clear)
