/* Who ran on each processor. A turn begins and ends on one thread, so they are paired as the threads are walked. */

#pragma once

#include "formats/go/sl-go-private.h"
#include "formats/go/sl-go-walk.h"

typedef struct
{
  guint64 from, to; /* in ticks */
  guint64 goroutine;
  guint missing; /* SL_SPAN_NO_START and SL_SPAN_NO_END */
} GoCpuSlice;

typedef SL_VEC (GoCpuSlice) GoProcessor;

/* Its memory is kept from one segment to the next. A zeroed one is empty. */
typedef struct
{
  SL_VEC (GoProcessor) processors; /* by ID */
  guint64 thread;
  GoProcessor *running; /* whose last turn is open on that thread, or NULL */
  gboolean has_strays;  /* turns on processors past the limit */
} GoCpuSlices;

/* For each of a segment's own events, in the order of the walk. It may leave an error in that. */
void go_cpu_slices_take_any (GoCpuSlices *self, GoWalk *walk, const GoEvent *event);
/* The same for a sound event that is no status, and that follows another of its thread. @before and @after are the
 * thread's goroutines. */
void go_cpu_slices_take (GoCpuSlices *self, GoWalk *walk, guint8 type, guint64 ticks, guint64 before, guint64 after);
/* Makes their tracks. */
void go_cpu_slices_build (GoCpuSlices *self, SlBuilder *builder, const GoClock *clock);
void go_cpu_slices_empty (GoCpuSlices *self);
void go_cpu_slices_clear (GoCpuSlices *self);
