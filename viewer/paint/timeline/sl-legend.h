/* What the timeline's colours mean. A legend is SL_LEGEND_HEIGHT high. */

#pragma once

#include "analysis/stats/sl-boot-stats.h"
#include "paint/timeline/sl-scene.h"

#define SL_LEGEND_HEIGHT 26

/* The colours of states, and how much is in view. */
void sl_legend_paint (SlCanvas *canvas, const SlScene *scene);

/* A boot's kinds, with as many of their totals as fit in @width. */
void sl_legend_paint_boot (SlCanvas *canvas, const SlBoot *boot, const SlBootTotals *totals, double width);
/* The same in words, a line for each kind. */
char *sl_legend_describe_boot (const SlBoot *boot, const SlBootTotals *totals);
