/* The Overview page: what is wrong in the range, how its requests and its runtime fared, and what the trace is. */

#pragma once

#include <adwaita.h>

#include "session/sl-session.h"

#define SL_TYPE_OVERVIEW_VIEW (sl_overview_view_get_type ())
G_DECLARE_FINAL_TYPE (SlOverviewView, sl_overview_view, SL, OVERVIEW_VIEW, AdwBin)

GtkWidget *sl_overview_view_new (SlSession *session);

/* For the toolbar. */
GtkWidget *sl_overview_view_get_controls (SlOverviewView *self);
