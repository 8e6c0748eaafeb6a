/* The Flame Graph page: the graph over the table of its functions, which share the selection. */

#pragma once

#include "session/sl-session.h"

#include <adwaita.h>

#define SL_TYPE_FLAME_VIEW (sl_flame_view_get_type ())
G_DECLARE_FINAL_TYPE (SlFlameView, sl_flame_view, SL, FLAME_VIEW, AdwBin)

GtkWidget *sl_flame_view_new (SlSession *session);

/* Whether it shows all that the place asks for. */
gboolean sl_flame_view_is_settled (SlFlameView *self);
