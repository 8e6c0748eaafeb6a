/* All of the window below its header, for one trace: notices, the minimap, the toolbar, the pages and Details.
 * Its property "shows-details" is kept for each page. */

#pragma once

#include <adwaita.h>

#include "session/sl-session.h"

#define SL_TYPE_TRACE_VIEW (sl_trace_view_get_type ())
G_DECLARE_FINAL_TYPE (SlTraceView, sl_trace_view, SL, TRACE_VIEW, AdwBin)

/* The session's document must have a level-of-detail tree, and an ancestor must have its actions. */
GtkWidget *sl_trace_view_new (SlSession *session);
AdwViewStack *sl_trace_view_get_pages (SlTraceView *self);
/* For the prefix "view". */
GActionGroup *sl_trace_view_get_actions (SlTraceView *self);
/* The entries of a menu for all that can be done to the trace. */
GMenuModel *sl_trace_view_get_menu (SlTraceView *self);
/* Puts the focus on the present page. */
void sl_trace_view_focus_page (SlTraceView *self);
/* Opens the list of the longest spans and gaps. */
void sl_trace_view_show_longest (SlTraceView *self);
