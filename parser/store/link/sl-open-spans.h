/* The spans that the link holds between segments: those that are open, and their ancestors.
 *
 * Linking a segment is one step. The step touches the spans that the segment begins, ends or needs as ancestors.
 * Finishing it writes those into the context, and lets go of each that has ended and has no children left. That
 * segment counts it, with the time of all its children known. */

#pragma once

#include "ingest/sl-coverage.h"
#include "store/link/sl-context.h"

typedef struct _SlOpenSpan SlOpenSpan;

struct _SlOpenSpan
{
  gint64 start;
  gint64 end;
  gint64 inner_ns;
  guint64 id;
  SlCallsite *callsite;
  SlCallsite *owner;        /* of its task, or NULL */
  SlCallsite *request_task; /* of that task's ancestor that a request began, or NULL */
  char *labels;             /* a GRefString, or NULL */
  SlCoverage *subtasks;     /* of a task that has had any; they may overlap, which nested spans cannot */
  SlOpenSpan *parent;
  SlOpenSpan *below; /* the next open one in its track's nest */
  guint32 stack;
  guint32 origin;
  guint32 n_children; /* that are held */
  /* During a step that touches it: where it is in the segment. */
  guint32 index;
  guint32 track;
  gint16 depth;
  guint8 flags; /* SlSpanFlags */
  guint8 kind : 4;
  guint8 has_ended : 1;
  guint8 is_touched : 1;
  guint8 is_as_decoded : 1; /* the segment has it right already */
};

typedef struct
{
  guint32 first;
  guint32 end;
  SlOpenSpan *parent;
  int depth;
} SlRun;

typedef struct
{
  guint64 count;
  /* Spans come from large blocks. Singly, they would be spread over the heaps of all threads that take turns at the
   * link, and each heap would keep its high-water mark. */
  SL_VEC (SlOpenSpan *) blocks;
  guint n_unused;    /* at the end of the last block */
  SlOpenSpan *spare; /* those that were let go, chained by `below` */
  /* Of the step. */
  const SlSegment *segment;
  SlContextWriter *writer;
  SL_VEC (SlOpenSpan *) touched;
  SL_VEC (SlRun) runs;
  SlIdMap by_index; /* a kind and an index in the segment, to a position in touched */
  SlRange starts;   /* of the spans that it counts */
} SlOpenSpans;

void sl_open_spans_begin_step (SlOpenSpans *self, const SlSegment *segment);
/* Returns the context. If @peek_at is not NULL, touched spans that are open are drawn as reaching that time. */
GBytes *sl_open_spans_finish_step (SlOpenSpans *self, const gint64 *peek_at);
/* Frees its memory. It must hold no span, and may be used again. */
void sl_open_spans_clear (SlOpenSpans *self);

/* Begins to hold a span of the segment. It has no parent yet. */
SlOpenSpan *sl_open_spans_hold (SlOpenSpans *self, SlKind kind, guint32 index);
/* Says that a held span is the segment's span at @index. */
void sl_open_spans_identify (SlOpenSpans *self, SlOpenSpan *span, guint32 index);
/* The held span that is at @index of the segment, or NULL. */
SlOpenSpan *sl_open_spans_find (const SlOpenSpans *self, SlKind kind, guint32 index);
void sl_open_spans_touch (SlOpenSpans *self, SlOpenSpan *span, guint32 track);
/* Ends a span, which is incomplete unless @is_seen. */
void sl_open_spans_end (SlOpenSpans *self, SlOpenSpan *span, guint32 track, gint64 time, gboolean is_seen);

void sl_open_span_set_parent (SlOpenSpan *self, SlOpenSpan *parent);
/* Takes a complete child out of its self time. */
void sl_open_span_add_child (SlOpenSpan *self, SlRange child);
