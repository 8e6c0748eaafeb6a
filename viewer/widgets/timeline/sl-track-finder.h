/* A popover that finds rows of the timeline by their names or their groups', to go to them or pin them. */

#pragma once

#include <gtk/gtk.h>

#include "session/sl-session.h"

#define SL_TYPE_TRACK_FINDER (sl_track_finder_get_type ())
G_DECLARE_FINAL_TYPE (SlTrackFinder, sl_track_finder, SL, TRACK_FINDER, GtkPopover)

GtkWidget *sl_track_finder_new (SlSession *session);
