/* The selection's critical path, as a ribbon through the rows that it visits. These do nothing unless it is shown. */

#pragma once

#include "paint/common/sl-canvas.h"
#include "paint/timeline/sl-scene.h"

/* Over all rows. */
void sl_ribbon_paint (SlCanvas *canvas, const SlScene *scene);
/* Paints a row's name with its time on the path, and returns TRUE. */
gboolean sl_ribbon_paint_name (SlCanvas *canvas, const SlScene *scene, const SlLine *line, double x);
/* The step at a point, or NULL. */
const SlCriticalStep *sl_ribbon_hit (const SlScene *scene, double x, double y);
