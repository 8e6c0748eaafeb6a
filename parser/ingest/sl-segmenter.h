/* Cuts the spans of a whole trace into finished segments, by the time of their ends, so that a view of a short time
 * looks at few of them. Like a linked segment, each also holds the ancestors of its spans. */

#pragma once

#include "ingest/sl-loaded-trace.h"

typedef struct _SlCutter SlCutter;

/* Cuts the spans of @kinds, about @n_spans to a segment. It uses up the spans of @whole as it goes. */
SlCutter *sl_cutter_new (SlWhole *whole, const SlTrackType *track_types, guint kinds, guint n_spans);
void sl_cutter_free (SlCutter *self);

/* Returns NULL after the last. There is at least one, and together they cover the trace's time. */
SlSegment *sl_cutter_next (SlCutter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlCutter, sl_cutter_free)
