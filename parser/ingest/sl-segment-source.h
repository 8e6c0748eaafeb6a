/* The finished segments of an unsegmented trace, wherever they are kept. Any thread may read them.
 *
 * They are like linked segments: a span is in all from its beginning to the last end in its tree. */

#pragma once

#include "model/sl-event.h"
#include "model/sl-flow.h"
#include "model/sl-segment.h"

typedef struct
{
  SlRange time;
  SlRange starts;      /* of the spans that it counts */
  SlSegment *resident; /* the segment itself if it stays in memory, or NULL */
} SlSourceSegment;

typedef struct _SlSegmentSource SlSegmentSource;

struct _SlSegmentSource
{
  /* Fills an empty segment that is not resident. It may be several times faster without labels. */
  gboolean (*load) (const SlSegmentSource *self, SlSegment *segment, gboolean wants_labels, GError **error);
  gboolean (*dispatch) (const SlSegmentSource *self, guint index, SlEventConsumer consumer, gpointer data,
                        GError **error);
  /* Appends an SlNamedFlow for each flow that leaves or reaches a region. NULL if there are no flows. */
  gboolean (*find_flows) (const SlSegmentSource *self, guint32 row, int depth, SlRange span, GArray *flows,
                          GError **error);
  void (*free) (SlSegmentSource *self);

  SL_VEC (SlSourceSegment) segments;
  guint64 n_stored_spans; /* in those that are not resident */
};

static inline void
sl_segment_source_free (SlSegmentSource *self)
{
  SL_VEC_FOREACH (segment, &self->segments)
    g_clear_pointer (&segment->resident, sl_segment_unref);
  sl_vec_clear (&self->segments);
  self->free (self);
}
