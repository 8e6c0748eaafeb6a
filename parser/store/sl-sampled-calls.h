/* The flamechart of samples, for any format that has them. Neighbouring samples of a track that have the same outer
 * frames become one span for each of those frames. These spans are estimates, and no statistic counts them. They stop
 * at the edges of their segment. */

#pragma once

#include "store/sl-store.h"

/* Only the outermost so many frames of a stack become spans. */
#define SL_MAX_SAMPLED_LANES 64

/* Adds them to a linked segment. */
gboolean sl_sampled_calls_add (SlSegment *segment, SlStore *store, GError **error);

/* Whether any of its instants is a sample. */
gboolean sl_segment_marks_samples (const SlSegment *self);
