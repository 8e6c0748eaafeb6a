/* An overview's plots. The pointer reads all of them at one instant, and a drag sets the range. */

#pragma once

#include "analysis/findings/sl-overview.h"
#include "session/sl-view-state.h"
#include "widgets/common/sl-chart.h"

#define SL_TYPE_RUNTIME_CHART (sl_runtime_chart_get_type ())
G_DECLARE_FINAL_TYPE (SlRuntimeChart, sl_runtime_chart, SL, RUNTIME_CHART, SlChart)

/* Of the program's counters, or of all the other plots. Returns NULL if there are none. */
SlRuntimeChart *sl_runtime_chart_new (SlViewState *view, SlOverview *overview, const SlRuntime *runtime,
                                      gboolean of_counters);

/* @finding is the overview's, or NULL. */
void sl_runtime_chart_shade (SlRuntimeChart *self, const SlFinding *finding);
