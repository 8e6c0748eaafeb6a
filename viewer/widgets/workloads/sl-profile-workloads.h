/* A profile's Workloads page: its value by a label. A row leads to its flame graph. */

#pragma once

#include "session/sl-session.h"

#include <adwaita.h>

#define SL_TYPE_PROFILE_WORKLOADS (sl_profile_workloads_get_type ())
G_DECLARE_FINAL_TYPE (SlProfileWorkloads, sl_profile_workloads, SL, PROFILE_WORKLOADS, GtkBox)

GtkWidget *sl_profile_workloads_new (SlSession *session);
