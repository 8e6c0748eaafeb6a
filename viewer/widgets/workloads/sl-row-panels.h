/* All that Workloads shows of its selected row, for its maker to lay out. */

#pragma once

#include "paint/charts/sl-histogram.h"
#include "session/sl-session.h"

#include <gtk/gtk.h>

#define SL_TYPE_ROW_PANELS (sl_row_panels_get_type ())
G_DECLARE_FINAL_TYPE (SlRowPanels, sl_row_panels, SL, ROW_PANELS, GObject)

/* Sets @charts to Durations with Over Time, and @side to Breakdown with the spans. Drop it before those. */
SlRowPanels *sl_row_panels_new (SlSession *session, GtkWidget **charts, GtkWidget **side);

/* @rows are SlStatsRow, and hold @selected unless that is NULL. */
void sl_row_panels_set (SlRowPanels *self, SlStats *stats, const GPtrArray *rows, const SlStatsRow *selected);
