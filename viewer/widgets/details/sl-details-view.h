/* The pane that tells all about the selected span. */

#pragma once

#include <adwaita.h>

#include "session/sl-session.h"

#define SL_TYPE_DETAILS_VIEW (sl_details_view_get_type ())
G_DECLARE_FINAL_TYPE (SlDetailsView, sl_details_view, SL, DETAILS_VIEW, AdwBin)

GtkWidget *sl_details_view_new (SlSession *session);
