/* A boot's kinds with their totals, for the toolbar. The totals follow the firmware, the end and the range. */

#pragma once

#include "widgets/sl-chart.h"
#include "widgets/sl-session.h"

GtkWidget *sl_boot_legend_new (SlSession *session);
