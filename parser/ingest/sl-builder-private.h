#pragma once

#include "ingest/sl-builder.h"

#define SETTLED (SL_SPAN_ENDS_HERE | SL_SPAN_COUNTED)

struct _SlBuilder
{
  guint kinds;
  guint skipped;
  guint required;
  SlSegment *segment;
  GHashTable *callsites; /* SlCallsite to its index */

  SlIdMap labels; /* by a hash of their text */
  const char *const *label_keys;
  SlAsyncEdges spare_async_edges;
  gboolean is_async;
  gboolean wants_gaps;

  /* Of the present track. */
  guint32 track;
  gboolean knows_past;   /* it was born here, or gave up its past: nothing of it is open in the link */
  SL_VEC (guint32) nest; /* open regions, outermost first */
  guint32 run_start;     /* the first region that no edge covers yet */
  guint first_run_edge;
  guint32 serial[SL_N_KINDS]; /* the open span of each serial kind */

  guint32 task_track;
  SlIdMap tasks;
};

static inline SlSpan *
add_span (SlBuilder *self, SlKind kind, guint32 callsite, gint64 time, guint16 flags)
{
  SlSpan *span = sl_vec_push (&self->segment->spans[kind]);

  *span = (SlSpan){ .start = time,
                    .end = time,
                    .callsite = callsite,
                    .track = self->track,
                    .parent = SL_NONE,
                    .owner = SL_NONE,
                    .origin = self->segment->index,
                    .flags = flags };
  return span;
}

void sl_builder_sort_async_edges (SlBuilder *self);
