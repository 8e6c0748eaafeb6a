/* The columns of the list of events. */

#pragma once

#include <gtk/gtk.h>

#include "session/sl-session.h"

/* @view has its model, whose items are those of an SlEventList. Events outside the range of @session, which must
 * outlive @view, are dimmed. */
void sl_event_columns_append (GtkColumnView *view, SlSession *session);
/* The event that one of the view's row widgets shows, to be compared and not read. */
gconstpointer sl_event_columns_peek (GtkWidget *row);
