/* Counts the events that were lost, from the numbers that their writers skipped. It is not thread-safe. */

#pragma once

#include "model/sl-segment.h"

typedef struct _SlLostEvents SlLostEvents;

SlLostEvents *sl_lost_events_new (void);
void sl_lost_events_free (SlLostEvents *self);

/* Segments come in order. The count goes to @diagnostics. */
void sl_lost_events_add (SlLostEvents *self, const SlSegment *segment, SlDiagnostics *diagnostics);
/* Appends an SlRange around each loss. Where there are thousands, near ones are joined. */
void sl_lost_events_list (const SlLostEvents *self, GArray *ranges);

void sl_lost_events_save (const SlLostEvents *self, GString *out);
void sl_lost_events_restore (SlLostEvents *self, SlCursor *in);
