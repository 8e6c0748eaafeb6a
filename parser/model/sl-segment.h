/* A decoded segment: the spans of a stretch of the trace, in one array for each kind, ordered by track.
 *
 * A format fills it through an SlBuilder, from the stretch's bytes alone. What those cannot settle is listed as
 * edges. The link answers with a context, which completes the spans in place and appends their ancestors. From then
 * on the segment is immutable, and queries need nothing else. */

#pragma once

#include "model/sl-async-edge.h"
#include "model/sl-callsite.h"
#include "model/sl-clue.h"
#include "model/sl-diagnostics.h"
#include "model/sl-track.h"

/* What a track leaves for the link, in the order in which it happened. */
typedef enum
{
  SL_EDGE_RUN,          /* the outermost of spans `index` to `end` are children of whatever was open before */
  SL_EDGE_END,          /* a nested span ended that did not begin here */
  SL_EDGE_INNER_END,    /* the same, while a span that began here was open */
  SL_EDGE_OPEN,         /* a nested span, or a descendant of it, is still open */
  SL_EDGE_SERIAL_FIRST, /* the first of spans that follow one another */
  SL_EDGE_SERIAL_LAST,  /* the last of them, still open */
  SL_EDGE_KEYED,        /* a span paired by ID began earlier, or it or a descendant is still open */
  SL_EDGE_ABANDON,      /* at `time`, whatever is open will never be seen to end */
} SlEdgeType;

typedef struct
{
  guint8 type;
  guint8 kind;
  guint32 index;
  guint32 end;
  union
  {
    gint64 total_ns; /* of a run's complete outermost spans */
    gint64 time;
  };
} SlEdge;

/* A span that ends here but lies outside its track's part of the array: it is async, or the context appended it. */
typedef struct
{
  guint32 index;
  guint8 kind;
} SlStray;

typedef struct
{
  gint64 time;
  gint64 value;
  guint32 track;
  guint8 series;
} SlSample;

/* Where a track stood as it ended another's wait. */
typedef struct
{
  guint32 wait; /* an index of the states */
  guint32 stack;
} SlWakeStack;

typedef struct
{
  guint64 task; /* both are IDs */
  guint64 track;
} SlTaskEnd;

/* From `time` on, a track works for a region that lies on no track, for as long as that is open. */
typedef struct
{
  gint64 time;
  guint32 track;
  guint32 region; /* or SL_NONE */
} SlAssignment;

typedef SL_VEC (SlSpan) SlSpans;
typedef SL_VEC (SlAsyncEdge) SlAsyncEdges;

#define SL_MAX_GAPS 20

typedef struct
{
  guint index;
  /* Of several traces that are opened as one: which it is of, that one's first segment, and its file's name. The
   * segments of each follow those of the one before. Otherwise all are zero. */
  guint subtrace;
  guint first_index;
  const char *file;
  const SlTrackType *track_types;
  SlRange time;        /* of its own events */
  gboolean knows_ends; /* a span has its end from the segment where it begins, and not only where it ends */
  /* Returns a span's SlFrame, leaf first. The store sets both, and must be open. */
  GArray *(*read_stack) (gpointer store, const SlSpan *span, GError **error);
  gpointer store;
  gboolean lacks_logs; /* its decoder has seen that it holds none */

  guint n_processors; /* if it tells, or 0 */
  SlSpans spans[SL_N_KINDS];
  SL_VEC (SlTrack) tracks; /* and one more, not counted in len, at which the last one's parts end */
  SL_VEC (SlEdge) edges;
  SL_VEC (SlStray) strays;
  SL_VEC (SlSample) samples;
  SL_VEC (SlWakeStack) wakes;        /* in the order of the waits */
  SL_VEC (SlTaskEnd) task_ends;      /* only if it has states */
  SL_VEC (SlAssignment) assignments; /* by track, then by time */
  SL_VEC (SlClue) clues;
  SL_VEC (SlCarriedRequest) carried_requests; /* from the context */
  SlAsyncEdges async_edges;                   /* by time */
  SL_VEC (SlNumbering) numberings;
  SL_VEC (SlSymbol) symbols;
  SL_VEC (SlRange) gaps; /* the longest times between its events, if its format tells them */
  GPtrArray *callsites;  /* SlCallsite; the first is nameless */
  GPtrArray *labels;     /* GRefString; the first is empty */
  SlDiagnostics diagnostics;
  _Atomic guint n_keepers;
} SlSegment;

SlSegment *sl_segment_new (const SlTrackType *track_types);
SlSegment *sl_segment_ref (SlSegment *self);
void sl_segment_unref (SlSegment *self);
/* For g_atomic_rc_box_release_full(). */
void sl_segment_clear (SlSegment *self);

/* Empties it but keeps the memory that it has been using: fresh pages for every segment would cost a third of a pass.
 */
void sl_segment_reset (SlSegment *self, guint index);
/* A pass uses its segments again. These take and drop a reference that stops it from doing so. */
SlSegment *sl_segment_keep (const SlSegment *lent);
void sl_segment_let_go (SlSegment *self);
/* Gives back spare memory, and returns the bytes that it then holds. */
gsize sl_segment_trim (SlSegment *self);

/* Appends a track whose parts begin at the arrays' present ends. */
SlTrack *sl_segment_add_track (SlSegment *self, guint8 type, guint64 id);
/* Ends the last track's parts at the arrays' present ends. */
void sl_segment_end_tracks (SlSegment *self);
/* Appends a track whose parts are empty. */
SlTrack *sl_segment_add_empty_track (SlSegment *self, guint8 type, guint64 id);
/* Lists the strays of each track. */
void sl_segment_index_strays (SlSegment *self);

static inline const SlCallsite *
sl_segment_callsite (const SlSegment *self, const SlSpan *span)
{
  return g_ptr_array_index (self->callsites, span->callsite);
}

/* What follows the name of a span's callsite in its own name, or 0. */
static inline guint64
sl_segment_get_number (const SlSegment *self, const SlSpan *span)
{
  return sl_segment_callsite (self, span)->traits & SL_CALLSITE_NUMBERED ? span->id : 0;
}

/* A span's callsite, with the span's number in its name if it has one. */
SlCallsite *sl_segment_dup_callsite (const SlSegment *self, const SlSpan *span);

char *sl_segment_describe_track (const SlSegment *self, const SlTrack *track);

/* The region that a track is assigned to at @time, or SL_NONE. */
guint32 sl_segment_find_assignment (const SlSegment *self, guint32 track, gint64 time);

/* The name of a span's task, or "". */
const char *sl_segment_owner_name (const SlSegment *self, const SlSpan *span);

/* Goes through the spans of one kind that end on one track. */
typedef struct
{
  const SlSegment *segment;
  SlKind kind;
  guint32 next, end, next_stray, end_stray;
} SlSpanIter;

static inline SlSpanIter
sl_segment_iter (const SlSegment *self, const SlTrack *track, SlKind kind)
{
  return (SlSpanIter){
    self, kind, track->first_span[kind], track[1].first_span[kind], track->first_stray, track[1].first_stray
  };
}

static inline const SlSpan *
sl_span_iter_next (SlSpanIter *self)
{
  const SlSpan *spans = self->segment->spans[self->kind].at;

  while (self->next < self->end)
    if (spans[self->next++].flags & SL_SPAN_ENDS_HERE)
      return &spans[self->next - 1];
  while (self->next_stray < self->end_stray)
    {
      const SlStray *stray = &self->segment->strays.at[self->next_stray++];
      if (stray->kind == self->kind)
        return &spans[stray->index];
    }
  return NULL;
}

/* A span's functions from the innermost outwards, without the runtime's own. It is empty if the span has no stack. */
char *sl_segment_describe_stack (const SlSegment *self, const SlSpan *span, GError **error);

/* The label that tells a span from others of its name, such as the header of clang's "Source"; or NULL. */
static inline const char *
sl_segment_get_detail (const SlSegment *self, const SlSpan *span)
{
  const char *key = span->labels != 0 ? self->track_types[self->tracks.at[span->track].type].searched_key : NULL;

  return key != NULL ? sl_labels_find (self->labels->pdata[span->labels], key) : NULL;
}

/* The label that is shown beside the span's name, kept short; or NULL. */
char *sl_segment_dup_caption (const SlSegment *self, const SlSpan *span);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSegment, sl_segment_unref)
