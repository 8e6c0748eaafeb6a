/* The whole trace above every view. On the timeline a drag moves the view or one of its edges; elsewhere it chooses
 * the range. */

#pragma once

#include "session/sl-session.h"
#include "widgets/common/sl-chart.h"

#define SL_TYPE_MINIMAP (sl_minimap_get_type ())
G_DECLARE_FINAL_TYPE (SlMinimap, sl_minimap, SL, MINIMAP, SlChart)

GtkWidget *sl_minimap_new (SlSession *session);
/* For one side of the comparison of @owner. */
GtkWidget *sl_minimap_new_for_side (SlSession *owner, guint side);
