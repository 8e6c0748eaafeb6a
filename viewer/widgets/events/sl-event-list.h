/* A list model of a few hundred neighbouring events, which slides over any number of them.
 *
 * Signals: "jumped" when it holds other events (guint: the position of the first at or after the place asked for);
 * "changed" when it begins or ends reading, or slides. */

#pragma once

#include <gio/gio.h>

#include "analysis/events/sl-event-page.h"

#define SL_TYPE_EVENT_LIST (sl_event_list_get_type ())
G_DECLARE_FINAL_TYPE (SlEventList, sl_event_list, SL, EVENT_LIST, GObject)

SlEventList *sl_event_list_new (SlStore *store);
/* It has an item for each position. */
GListModel *sl_event_list_get_model (SlEventList *self);

/* Returns NULL past the end. */
const SlEventRecord *sl_event_list_peek (SlEventList *self, guint position);

/* Reads the events on both sides of @place. It copies @filter. */
void sl_event_list_jump (SlEventList *self, const SlEventFilter *filter, SlEventKey place);
/* Says which positions are in view, so that it reads on where those are near an end. */
void sl_event_list_approach (SlEventList *self, guint first, guint last);
/* Says that the scan has found more, so that the last event may no longer be the last. */
void sl_event_list_reopen (SlEventList *self);

gboolean sl_event_list_is_busy (SlEventList *self);
/* Whether it holds the first event of all (-1), or the last (1). */
gboolean sl_event_list_has_end (SlEventList *self, int direction);
/* Why the last reading failed, or NULL. */
const char *sl_event_list_get_error (SlEventList *self);
