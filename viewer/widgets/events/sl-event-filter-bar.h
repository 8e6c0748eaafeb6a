/* The choice of a provider, a callsite, a level, an opcode and keywords. It emits "changed". */

#pragma once

#include <adwaita.h>

#include "formats/common/sl-format.h"

#include "analysis/events/sl-event-filter.h"

#define SL_TYPE_EVENT_FILTER_BAR (sl_event_filter_bar_get_type ())
G_DECLARE_FINAL_TYPE (SlEventFilterBar, sl_event_filter_bar, SL, EVENT_FILTER_BAR, AdwBin)

GtkWidget *sl_event_filter_bar_new (const SlFormat *format);
/* Offers the providers and callsites of @counts, which are SlEventCount, beside those that it has. */
void sl_event_filter_bar_offer (SlEventFilterBar *self, const GArray *counts);
/* For all time. Its texts are the bar's. */
SlEventFilter sl_event_filter_bar_get (SlEventFilterBar *self);
void sl_event_filter_bar_clear (SlEventFilterBar *self);
