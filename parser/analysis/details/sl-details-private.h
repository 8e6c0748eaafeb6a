#pragma once

#include "analysis/details/sl-details.h"

static inline void
sl_log_line_clear (SlLogLine *log)
{
  g_free (log->category);
  g_free (log->message);
}

/* Makes a state the span's longest wait, if it is a wait and longer than the last. */
void sl_details_consider_wait (SlDetails *details, const SlSegment *segment, const SlSpan *span);
/* Descendants, states, logs and samples, of a span that lies on @track at @depth. */
gboolean sl_details_read_inside (SlDetails *details, SlLodTree *lod_tree, guint subtrace, const SlTrack *track,
                                 int depth, guint max_segments, GCancellable *cancellable, GError **error);
