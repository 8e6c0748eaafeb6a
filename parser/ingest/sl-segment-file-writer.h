/* Puts one segment of an archive in order and writes it, while the archiver goes on with the next. */

#pragma once

#include "ingest/sl-segment-file-wire.h"

/* What a track has in a segment, in the order in which it is written. */
typedef enum
{
  SL_SORT_SPAN,
  SL_SORT_TICK,
  SL_SORT_SAMPLE,
  SL_N_SORTS,
} SlArchivedSort;

/* A span, a tick or a sample, whose value is its `busy_ns`. Its parent is a handle, which is an index of nodes. */
typedef struct
{
  SlSpan span;
  gint64 reach;
  guint64 key;
  SlFilePlace labels[2];
  guint32 index; /* in the segment, once it is in order */
  guint8 sort;
  guint8 kind;
  guint8 is_uncounted;
  guint8 is_done;
} SlArchivedNode;

typedef struct
{
  guint32 counts[SL_N_SORTS];
} SlArchivedShare;

typedef struct
{
  SlArchivedSegment segment;
  SL_VEC (SlArchivedNode) nodes;
  SL_VEC (guint32) members; /* the nodes that are in use */
  SL_VEC (SlArchivedEvent) events;
  SL_VEC (SlFlow) flows;

  /*< private >*/
  SL_VEC (guint32) tracks;
  SL_VEC (SlArchivedShare) shares; /* by track */
  SL_VEC (guint8) bytes;
} SlArchiveWriter;

void sl_archive_writer_clear (SlArchiveWriter *self);

/* Appends the segment to @archive, and is then empty but for its nodes. */
gboolean sl_archive_writer_write (SlArchiveWriter *self, SlArchive *archive, GError **error);
