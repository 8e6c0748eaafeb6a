/* Cuts the spans that a loaded trace holds in memory into segments, so that a view of a short time looks at few. */

#pragma once

#include "ingest/sl-loaded-trace.h"

/* Cuts the spans of @kinds, about @n_spans to a segment. There is at least one, and together they cover the trace's
 * time. @loaded must outlive the result. */
SlSegmentSource *sl_segmenter_cut (SlLoadedTrace *loaded, const SlTrackType *track_types, guint kinds, guint n_spans);
