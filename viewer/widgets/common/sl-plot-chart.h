/* Shows a plot, and lets people brush it with the pointer or the arrows. It then emits "brushed" with an SlBrush. */

#pragma once

#include "paint/charts/sl-plot.h"
#include "widgets/common/sl-chart.h"

#define SL_TYPE_PLOT_CHART (sl_plot_chart_get_type ())
G_DECLARE_FINAL_TYPE (SlPlotChart, sl_plot_chart, SL, PLOT_CHART, SlChart)

SlPlotChart *sl_plot_chart_new (int least_height);

/* Copies @size bytes of @plot, which may be NULL. What that borrows must last until the next call. @name is for those
 * who cannot see it. */
void sl_plot_chart_set (SlPlotChart *self, const SlPlot *plot, gsize size, const char *name);
/* @label may be NULL. */
void sl_plot_chart_set_brush (SlPlotChart *self, SlBrush brush, const char *label);
