/* The table of the events that an SlEventList holds. */

#pragma once

#include "session/sl-session.h"
#include "widgets/events/sl-event-list.h"
#include "widgets/table/sl-table-view.h"

#define SL_TYPE_EVENT_TABLE (sl_event_table_get_type ())
G_DECLARE_FINAL_TYPE (SlEventTable, sl_event_table, SL, EVENT_TABLE, SlTableView)

/* Call this once, first. Events outside the range of @session are dimmed. It borrows both. */
void sl_event_table_setup (SlEventTable *self, SlSession *session, SlEventList *list);
/* Arrow keys go on from the row that has the focus. */
void sl_event_table_focus_row (SlEventTable *self, guint position);
