#pragma once

#include <math.h>

#include "formats/common/sl-format.h"
#include "formats/go/sl-go-wire.h"

typedef enum
{
  GO_TRACK_TASKS,
  GO_TRACK_HEAP,
  GO_TRACK_STATE_COUNTER,
  GO_TRACK_COLLECTOR,
  GO_TRACK_PAUSES,
  GO_TRACK_GOROUTINE,
  GO_TRACK_PROCESSOR,
} GoTrackType;

typedef struct
{
  guint64 base_ticks;
  gint64 base_ns;
  double ns_per_tick;
  double safe_ns; /* from its base, within which no time needs clamping */
} GoClock;

static inline GoClock
go_clock (guint64 base_ticks, gint64 base_ns, double ns_per_tick)
{
  return (GoClock){ base_ticks, base_ns, ns_per_tick, (double) (SL_TIME_MAX - ABS (base_ns)) / 2 };
}

static inline gint64
go_clock_ns (const GoClock *self, guint64 ticks)
{
  double ns = (double) (gint64) (ticks - self->base_ticks) * self->ns_per_tick;

  if (G_LIKELY (fabs (ns) < self->safe_ns))
    return self->base_ns + (gint64) ns;

  gint64 time = self->base_ns + (gint64) CLAMP (ns, (double) -SL_TIME_MAX, (double) SL_TIME_MAX);

  return CLAMP (time, -SL_TIME_MAX, SL_TIME_MAX);
}

/* A segment is the events of one generation from one tick to another, both included. This is an entry's `details`. */
typedef struct
{
  GoClock clock;
  guint64 from;
  guint64 to;
  guint64 margin; /* how far threads' clocks may disagree at a cut without harm: see sl-go-pieces.h */
} GoSlice;

G_STATIC_ASSERT (sizeof (GoSlice) <= sizeof ((SlSegmentInfo *) NULL)->details);

static inline GoSlice
go_slice_of (const SlSegmentInfo *info)
{
  GoSlice slice;

  memcpy (&slice, info->details, sizeof slice);
  return slice;
}

/* Earlier versions have the old layout. */
#define GO_FIRST_WITH_GENERATIONS 22

/* The minor number of a Go trace's version, or 0 if reading fails. */
guint go_read_version (SlSource *source, GError **error);
/* Traces that were joined, as by cat, have a header in the middle. */
gboolean go_is_header_at (SlSource *source, guint64 offset);
char *go_describe_joined (guint64 offset);

gboolean go_join (SlSource *first, SlSource *second, SlSource **joined, GCancellable *cancellable, GError **error);
gboolean go_scan (SlSource *source, SlScanner *scanner, GCancellable *cancellable, GError **error);
gboolean go_decode (const SlDecoderInput *input, SlBuilder *builder, gpointer *workspace, GError **error);
void go_free_workspace (gpointer workspace);
gboolean go_dispatch_samples (const SlDecoderInput *input, SlEventConsumer consumer, gpointer data, GError **error);
gboolean go_dispatch (const SlDecoderInput *input, SlEventConsumer consumer, gpointer data, GError **error);
