/* The minimum mutator utilisation: the least share of the processors that the collector left to the program, in any
 * window of a given length. It is defined as in Go's own viewer, without idle marking and sweeping. */

#pragma once

#include "base/sl-range.h"
#include "base/sl-vec.h"

/* Of more, there is no figure. */
#define SL_MAX_COLLECTOR_EDGES (4 << 20)

/* The times at which the collector takes or gives back one processor or all. Each has its meaning in two low bits. */
typedef SL_VEC (gint64) SlCollectorEdges;

void sl_collector_edges_add (SlCollectorEdges *self, SlRange time, gboolean is_pause);

/* Sets each of @least for one of @windows, to a share or to NaN if @whole is shorter. All edges lie in @whole.
 * Returns the share of all of it that the collector took. */
double sl_collector_edges_measure (const SlCollectorEdges *self, SlRange whole, guint n_processors,
                                   const gint64 *windows, guint n_windows, double *least);
