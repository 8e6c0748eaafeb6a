/* Snapshots tie clocks to each other, and so to the trace's primary one. */

#pragma once

#include "base/sl-id-map.h"
#include "base/sl-vec.h"
#include "io/sl-protobuf.h"

#define PERFETTO_REAL_CLOCK 1
#define PERFETTO_BOOT_CLOCK 6

typedef struct
{
  guint32 anchor; /* the clock that it was last read together with, or 0 */
  guint64 offset; /* from its nanoseconds to that one's. It may wrap round */
  guint64 unit;
  gboolean is_incremental;
  guint64 last; /* of an incremental one, in its units */
} PerfettoClock;

/* A zeroed one knows of none. */
typedef struct
{
  guint32 primary; /* 0 until a snapshot or a time has settled it */
  SL_VEC (PerfettoClock) list;
  SlIdMap by_id; /* with its sequence, if it belongs to one */
} PerfettoClocks;

void perfetto_clocks_clear (PerfettoClocks *self);
void perfetto_clocks_read_snapshot (PerfettoClocks *self, guint32 sequence, SlCursor snapshot);
/* Moves an incremental clock on. Returns FALSE if the clock is tied to no other, or the time is absurd. */
gboolean perfetto_clocks_convert (PerfettoClocks *self, guint32 sequence, guint64 id, guint64 stamp, gint64 *time);
/* A sequence that has lost packets no longer knows where its incremental clocks stand. */
void perfetto_clocks_lose (PerfettoClocks *self, guint32 sequence);
