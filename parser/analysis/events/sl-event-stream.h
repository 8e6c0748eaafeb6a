/* Every event of a trace as text, in the order of time and in bounded memory.
 *
 * A segment's events are written out in parallel and sorted. Neighbours overlap in time, so the events are then held
 * until a segment begins after them. */

#pragma once

#include "analysis/events/sl-event-filter.h"
#include "store/sl-pass.h"

typedef struct
{
  /* Appends an event to @out, on any thread. @scratch is its to use. */
  void (*print) (const SlEvent *event, const SlEventCallsite *callsite, SlFields *scratch, GString *out, gpointer data);
  /* Takes those texts one at a time, in order. */
  gboolean (*emit) (const char *text, gsize size, gpointer data, GError **error);
  gpointer data;
} SlEventSink;

/* @store and the filter's texts must outlive the reducer, which cannot begin again and so must be alone in its pass. */
SlReducer *sl_event_stream_reducer_new (SlStore *store, const SlEventFilter *filter, const SlEventSink *sink);
/* Emits the events that are still held. Sets @n_late to how many came after a later one, because their segment did. */
gboolean sl_event_stream_reducer_finish (SlReducer *reducer, guint64 *n_late, GError **error);
