/* A trace does not state the CPU profiler's rate, which runtime.SetCPUProfileRate can change. The gaps between the
 * samples of a busy thread show it. */

#pragma once

#include "base/sl-id-map.h"
#include "base/sl-vec.h"
#include "formats/go/sl-go-wire.h"

#define GO_USUAL_SAMPLE_PERIOD 10000000

typedef struct
{
  guint64 thread;
  guint64 ticks;
  guint64 goroutine; /* or 0 */
} GoSampleTime;

/* The first samples of a trace. A zeroed one has none. */
typedef SL_VEC (GoSampleTime) GoSampleTimes;

/* Takes those of a batch, as long as it wants more. */
gboolean go_sample_times_read (GoSampleTimes *self, SlSource *source, const GoBatch *batch, GError **error);
/* In nanoseconds; 0 unless most gaps agree on another period than the usual one. */
gint64 go_sample_times_find_period (GoSampleTimes *self, double ns_per_tick);
