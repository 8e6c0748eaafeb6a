/* A context is what the link knows about one segment that its own bytes do not say, as a list of edits. It is written
 * once, kept in the index, and applied after every decoding. */

#pragma once

#include "model/sl-segment.h"

typedef struct _SlContextWriter SlContextWriter;

/* What stays the same of a track from segment to segment, as in SlTrack. */
typedef struct
{
  guint64 id;
  guint64 serial;
  guint32 row;
  guint32 title;
  guint8 type;
} SlTrackPlace;

/* The segment is as decoded. It is only read, and must outlive the writer. */
SlContextWriter *sl_context_writer_new (const SlSegment *segment);
/* Frees the writer. */
GBytes *sl_context_writer_finish (SlContextWriter *self);

/* Every track has no row until this is called for it. */
void sl_context_place_track (SlContextWriter *self, guint32 track, guint32 row, guint64 serial);

/* It is borrowed until a track is added. */
const SlTrackPlace *sl_context_get_place (const SlContextWriter *self, guint32 track);

/* These four return the index that the thing will have. */
guint32 sl_context_add_track (SlContextWriter *self, const SlTrackPlace *place);
guint32 sl_context_add_callsite (SlContextWriter *self, const SlCallsite *callsite);
guint32 sl_context_add_labels (SlContextWriter *self, const char *labels);
guint32 sl_context_add_span (SlContextWriter *self, SlKind kind);

/* Deepens regions @first to @end by @depth, and gives the outermost of them a parent. */
void sl_context_move_run (SlContextWriter *self, guint32 first, guint32 end, guint32 parent, int depth);
/* Replaces a span, or fills in an added one. This wins over a run that was moved before. */
void sl_context_set_span (SlContextWriter *self, SlKind kind, guint32 index, const SlSpan *span);

/* For a span of the segment's own that is otherwise as its async edges leave it. */
void sl_context_set_inner_time (SlContextWriter *self, SlKind kind, guint32 index, gint64 inner_ns);

/* Those of one track come in the order of time. */
void sl_context_assign (SlContextWriter *self, const SlAssignment *assignment);
void sl_context_carry_request (SlContextWriter *self, const SlCarriedRequest *request);

/* One of these two answers each of the segment's async edges, in their order. Setting a span wins over both. */
void sl_context_async_beginning (SlContextWriter *self, const SlAsyncEdge *edge, guint32 parent, guint32 track,
                                 int depth);
/* Its span began @distance async edges before, and is counted. 0 leaves it to sl_context_set_span(). */
void sl_context_async_end (SlContextWriter *self, guint32 distance);

/* The segment has no spans of the kinds that were @skipped, and gets none. */
void sl_context_apply (GBytes *context, SlSegment *segment, guint skipped);
