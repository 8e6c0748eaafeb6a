/* All that Compare shows of its selected row, for its maker to lay out. */

#pragma once

#include "analysis/compare/sl-comparison.h"
#include "session/sl-session.h"

#include <gtk/gtk.h>

#define SL_TYPE_CHANGE_PANELS (sl_change_panels_get_type ())
G_DECLARE_FINAL_TYPE (SlChangePanels, sl_change_panels, SL, CHANGE_PANELS, GObject)

/* Sets @widget to all of them. Drop it before that. */
SlChangePanels *sl_change_panels_new (SlSession *session, GtkWidget **widget);

/* @comparison is of the session's sides as they are now. Both may be NULL. */
void sl_change_panels_set (SlChangePanels *self, SlComparison *comparison, const SlComparedRow *row);
