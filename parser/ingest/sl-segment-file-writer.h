/* Puts one segment of a segment file in order and writes it, while the file builder goes on with the next. */

#pragma once

#include "ingest/sl-segment-file-wire.h"
#include "ingest/sl-segment-file.h"

/* What a track has in a segment, in the order in which it is written. */
typedef enum
{
  SL_SORT_SPAN,
  SL_SORT_TICK,
  SL_SORT_SAMPLE,
  SL_N_SORTS,
} SlStoredSort;

/* A span, a tick or a sample, whose value is its `busy_ns`. Its parent is a handle, which is an index of nodes. */
typedef struct
{
  SlSpan span;
  gint64 reach;
  guint64 key;
  SlFilePlace labels[2];

  guint8 sort;
  guint8 kind;
  guint8 is_uncounted;
  guint8 is_done;
} SlStoredNode;

typedef struct
{
  guint32 counts[SL_N_SORTS];
  guint32 of_kind[SL_N_KINDS]; /* of its spans */
} SlStoredShare;

typedef struct
{
  SlStoredSegment segment;
  SL_VEC (SlStoredNode) nodes;
  SL_VEC (guint32) members; /* the nodes that are in use */
  SL_VEC (SlStoredEvent) events;
  SL_VEC (SlFlow) flows;

  /*< private >*/
  SL_VEC (guint32) tracks;
  SL_VEC (SlStoredShare) shares; /* by track */
  SL_VEC (guint32) indexes;      /* by handle, a span's among those of its kind in the segment */
  SL_VEC (guint8) bytes;
} SlSegmentFileWriter;

void sl_segment_file_writer_clear (SlSegmentFileWriter *self);

/* Appends the segment to @segment_file, and is then empty but for its nodes. */
gboolean sl_segment_file_writer_write (SlSegmentFileWriter *self, SlSegmentFile *segment_file, GError **error);
