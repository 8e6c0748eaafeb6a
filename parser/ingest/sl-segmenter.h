/* Cuts the spans of a whole trace into finished segments, by the time of their ends, so that a view of a short time
 * looks at few of them. Like a linked segment, each also holds the ancestors of its spans. */

#pragma once

#include "ingest/sl-loaded-trace.h"

typedef struct _SlSegmenter SlSegmenter;

/* Cuts the spans of @kinds, about @n_spans to a segment. It uses up the spans of @loaded as it goes. */
SlSegmenter *sl_segmenter_new (SlLoadedTrace *loaded, const SlTrackType *track_types, guint kinds, guint n_spans);
void sl_segmenter_free (SlSegmenter *self);

/* Returns NULL after the last. There is at least one, and together they cover the trace's time. */
SlSegment *sl_segmenter_next (SlSegmenter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSegmenter, sl_segmenter_free)
