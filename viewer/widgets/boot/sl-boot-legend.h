/* A boot's kinds with their totals, for the toolbar. The totals follow the firmware, the end and the range. */

#pragma once

#include "session/sl-session.h"
#include "widgets/common/sl-chart.h"

GtkWidget *sl_boot_legend_new (SlSession *session);
