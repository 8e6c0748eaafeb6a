/* A row's slowest spans, or its incomplete ones. Each leads to its place on the timeline. */

#pragma once

#include "session/sl-session.h"
#include "widgets/workloads/sl-explanation-loader.h"

#include <gtk/gtk.h>

#define SL_TYPE_SPAN_PANEL (sl_span_panel_get_type ())
G_DECLARE_FINAL_TYPE (SlSpanPanel, sl_span_panel, SL, SPAN_PANEL, GtkBox)

GtkWidget *sl_span_panel_new (SlSession *session, SlExplanationLoader *loader);
