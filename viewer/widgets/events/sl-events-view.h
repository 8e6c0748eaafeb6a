/* The Events page: every event in the order of time. Its scrollbar stands for time, since the list is too long to
 * count its rows. */

#pragma once

#include <adwaita.h>

#include "session/sl-session.h"

#define SL_TYPE_EVENTS_VIEW (sl_events_view_get_type ())
G_DECLARE_FINAL_TYPE (SlEventsView, sl_events_view, SL, EVENTS_VIEW, AdwBin)

GtkWidget *sl_events_view_new (SlSession *session);
/* Its controls, for the toolbar that all pages share. */
GtkWidget *sl_events_view_get_controls (SlEventsView *self);
