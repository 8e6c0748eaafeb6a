/* The Info page: what the trace is, what it lacks, and what of it is in memory. */

#pragma once

#include <adwaita.h>

#include "session/sl-session.h"

#define SL_TYPE_INFO_VIEW (sl_info_view_get_type ())
G_DECLARE_FINAL_TYPE (SlInfoView, sl_info_view, SL, INFO_VIEW, AdwBin)

GtkWidget *sl_info_view_new (SlSession *session);
