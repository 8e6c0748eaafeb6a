/* The finished segments of an unsegmented trace in JSON, which may be of any size, in a temporary file. A file builder
 * (sl-segment-file-builder.h) writes them. Labels and fields stay in the trace, and are read again from their places.
 *
 * Any thread may read. */

#pragma once

#include "ingest/sl-loaded-trace.h"
#include "io/sl-block-file.h"
#include "io/sl-json-stream.h"
#include "model/sl-event.h"

/* What a format makes of the objects at the places that it gave. */
typedef struct
{
  /* Appends with sl_labels_add_json(). */
  void (*read_span_labels) (const SlJsonValue *object, GString *labels);
  void (*read_event_fields) (const SlJsonValue *object, SlFields *fields);
  void (*read_event_labels) (const SlJsonValue *object, SlFields *labels);
} SlSegmentFileClass;

/* Where a flow leaves or reaches a region. */
typedef struct
{
  gint64 time;
  SlRange span;
  guint32 row;
  guint32 callsite; /* of the whole trace */
  gint32 depth;
  guint32 flow; /* the callsite of the event that says so */
} SlFlowEnd;

static inline gboolean
sl_flow_end_is_at (const SlFlowEnd *self, guint32 row, int depth, SlRange span)
{
  return self->row == row && self->depth == depth && sl_range_equal (self->span, span);
}

typedef struct
{
  SlFlowEnd from, to;
} SlFlow;

typedef struct
{
  SlRange time;
  SlRange starts;     /* of the spans that it counts */
  SlRange flow_times; /* of both ends */
  SlBlock spans, events, flows;
} SlStoredSegment;

struct _SlSegmentFile
{
  SL_VEC (SlStoredSegment) segments;

  /*< private >*/
  const SlSegmentFileClass *class;
  const SlLoadedTrace *loaded;
  const SlTrackType *track_types;
  SlSource *source;
  SlBlockFile *file;
};

void sl_segment_file_free (SlSegmentFile *self);

/* Fills an empty segment. It is several times faster without labels. */
gboolean sl_segment_file_load (const SlSegmentFile *self, SlSegment *segment, gboolean wants_labels, GError **error);
gboolean sl_segment_file_dispatch (const SlSegmentFile *self, guint index, SlEventConsumer consumer, gpointer data,
                                   GError **error);
/* SlFlow: those that leave or reach a region. */
GArray *sl_segment_file_find_flows (const SlSegmentFile *self, guint32 row, int depth, SlRange span, GError **error);
