#pragma once

#include "paint/sl-scene.h"

void sl_timeline_paint (SlCanvas *canvas, const SlScene *scene);
/* The colours of states, and how much is in view. It is SL_LEGEND_HEIGHT high. */
void sl_legend_paint (SlCanvas *canvas, const SlScene *scene);
