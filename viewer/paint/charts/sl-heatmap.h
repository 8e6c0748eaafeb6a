/* A row's spans by their start and their duration. A cell that holds one span is still easy to see. */

#pragma once

#include "analysis/explain/sl-distribution.h"
#include "paint/charts/sl-plot.h"

typedef struct
{
  SlPlot plot;
  const SlDistribution *distribution; /* or NULL */
  guint hue;
} SlHeatmap;

/* It has no brush, and borrows @distribution. */
SlHeatmap sl_heatmap_new (const SlDistribution *distribution, guint hue, double width, double height);

/* @heat is from 0 for one span to 1 for the most. */
void sl_heatmap_paint_cell (SlCanvas *canvas, SlBox box, guint hue, double heat);
