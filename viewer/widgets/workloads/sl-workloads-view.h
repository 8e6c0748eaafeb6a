/* The Workloads page: the table, and the ticked rows' histograms laid over each other. */

#pragma once

#include <adwaita.h>

#include "session/sl-session.h"

#define SL_TYPE_WORKLOADS_VIEW (sl_workloads_view_get_type ())
G_DECLARE_FINAL_TYPE (SlWorkloadsView, sl_workloads_view, SL, WORKLOADS_VIEW, AdwBin)

GtkWidget *sl_workloads_view_new (SlSession *session);
/* Its controls, for the toolbar that all pages share. */
GtkWidget *sl_workloads_view_get_controls (SlWorkloadsView *self);
