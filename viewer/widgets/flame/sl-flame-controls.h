/* The toolbar's choices of what to add up by stack. They show the session's place, and change it. */

#pragma once

#include "session/sl-session.h"

#include <adwaita.h>

#define SL_TYPE_FLAME_CONTROLS (sl_flame_controls_get_type ())
G_DECLARE_FINAL_TYPE (SlFlameControls, sl_flame_controls, SL, FLAME_CONTROLS, GtkBox)

/* Without a graph, they are only the value and the grouping. */
GtkWidget *sl_flame_controls_new (SlSession *session, gboolean has_graph);
