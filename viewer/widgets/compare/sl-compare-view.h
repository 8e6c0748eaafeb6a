/* The Compare page. It has its own minimaps and its own toolbar. */

#pragma once

#include "session/sl-session.h"

#include <gtk/gtk.h>

#define SL_TYPE_COMPARE_VIEW (sl_compare_view_get_type ())
G_DECLARE_FINAL_TYPE (SlCompareView, sl_compare_view, SL, COMPARE_VIEW, GtkBox)

/* The session must have another side. */
GtkWidget *sl_compare_view_new (SlSession *session);
