/* A span's self time is its duration less the union of its complete direct children, each cut to the span's ends. Every
 * format gets that union from here.
 *
 * A coverage collects the children of one span, in any order. A zeroed one is empty. */

#pragma once

#include "model/sl-segment.h"

typedef struct
{
  SL_VEC (SlRange) parts;
  guint n_packed; /* how many the last packing left */
} SlCoverage;

static inline void
sl_coverage_add (SlCoverage *self, SlRange child)
{
  if (child.from < child.to)
    *sl_vec_push (&self->parts) = child;
}

/* Returns the length of the union inside @parent, and empties the coverage for another span. */
gint64 sl_coverage_take (SlCoverage *self, SlRange parent);
void sl_coverage_clear (SlCoverage *self);

/* A span may have millions of children, so a long-lived coverage is packed now and then. That keeps one part for each
 * child that is open, and changes no result. Every child that is yet to be added must end at or after @now, and must
 * either start there or later, or be expected. The parent must not end before @now. */
void sl_coverage_pack (SlCoverage *self, gint64 now);
/* Says that a child which began at @start is open, and that it no longer is. */
void sl_coverage_expect (SlCoverage *self, gint64 start);
void sl_coverage_stop_expecting (SlCoverage *self, gint64 start);

/* Sets `inner_ns` of each of @spans from those among them that are its children. */
void sl_spans_measure_children (SlSpans *spans);
