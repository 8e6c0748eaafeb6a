/* Counters, as stepped plots. */

#pragma once

#include "paint/timeline/sl-scene.h"

/* Paints the series of a row, scaled to what is in view, and their names and scale in the gutter. */
void sl_series_paint (SlCanvas *canvas, const SlScene *scene, const SlLine *line);
/* The values of a row's series at @x, in words. NULL if it has none there. */
char *sl_series_describe (const SlScene *scene, const SlLine *line, double x);
