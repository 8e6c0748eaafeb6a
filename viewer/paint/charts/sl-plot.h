/* What the charts that can be brushed have in common. */

#pragma once

#include "analysis/query/sl-brush.h"
#include "paint/common/sl-canvas.h"

typedef struct _SlPlot SlPlot;

typedef struct
{
  void (*paint) (SlCanvas *canvas, const SlPlot *self);
  /* Where its brush lies. It has no width if there is none. */
  SlBox (*get_brush_box) (const SlPlot *self);
  /* The brush for a box that was dragged out, or SL_NO_BRUSH. */
  SlBrush (*sweep) (const SlPlot *self, SlBox box);
  /* What lies at a point, in words; or NULL. */
  char *(*describe) (const SlPlot *self, double x, double y);
} SlPlotClass;

struct _SlPlot
{
  const SlPlotClass *class;
  double width;
  double height;
  SlBrush brush;
  const char *brush_label; /* or NULL */
};

/* Over the plot's marks, within @box. */
void sl_plot_paint_brush (SlCanvas *canvas, const SlPlot *self, SlBox box, gboolean has_handles);

/* "20 ms – 100 ms", and the time of its starts if it has one. */
char *sl_brush_describe (SlBrush brush);
/* "1.500 – 2.250 s" */
char *sl_range_describe (SlRange range);
