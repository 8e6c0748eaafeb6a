/* The finished segments of an unsegmented trace, which may be of any size, in a temporary file. A file builder
 * (sl-segment-file-builder.h) writes them. Labels and fields stay in the trace, and are read again from their places.
 *
 * Any thread may read. */

#pragma once

#include "ingest/sl-loaded-trace.h"
#include "io/sl-block-file.h"
#include "io/text/sl-json-stream.h"
#include "model/sl-event.h"

/* What a format makes of the JSON objects at the places that it gave. */
typedef struct
{
  /* Appends with sl_labels_add_json(). */
  void (*read_span_labels) (const SlJsonValue *object, GString *labels);
  void (*read_event_fields) (const SlJsonValue *object, SlFields *fields);
  void (*read_event_labels) (const SlJsonValue *object, SlFields *labels);
} SlSegmentFileClass;

/* For a format that never reads its trace again. Its places, if it has any, are in its label file. */
extern const SlSegmentFileClass sl_self_contained_class;

typedef struct
{
  SlRange time;
  SlRange starts;     /* of the spans that it counts */
  SlRange flow_times; /* of both ends */
  guint64 n_new_spans;
  SlBlock spans, events, flows;
} SlStoredSegment;

typedef struct
{
  const SlSegmentFileClass *class;
  const SlTrackType *track_types;
  SlSource *source;
  const char *folder; /* as for a block file */
  guint64 segment_size;
} SlSegmentFileOptions;

typedef struct
{
  SlSegmentSource parent;
  SL_VEC (SlStoredSegment) stored; /* by the same indexes as the parent's segments */

  const SlSegmentFileClass *class;
  const SlLoadedTrace *loaded;
  const SlTrackType *track_types;
  SlSource *source;
  SlBlockFile *file;
} SlSegmentFile;

SlSegmentFile *sl_segment_file_new (const SlLoadedTrace *loaded, const SlSegmentFileOptions *options);

/* Once all are stored, lists them in its parent. */
void sl_segment_file_list_segments (SlSegmentFile *self);
