/* Takes a trace or a profile from a server into a file, on a thread of its own. The file can be read meanwhile, and is
 * kept unless nothing arrived. */

#pragma once

#include "io/sl-source.h"

typedef struct _SlRecorder SlRecorder;

typedef struct
{
  guint patience;     /* in seconds, with a server that sends nothing when it should */
  guint64 least_room; /* that is left on the disk, in bytes */
} SlRecorderLimits;

#define SL_RECORDER_LIMITS ((SlRecorderLimits){ 15, (guint64) 500 * 1000 * 1000 })

/* It fails only for a wrong address or a file that cannot be made. Later faults are those of its source. */
SlRecorder *sl_recorder_start (const char *address, SlRecorderLimits limits, GError **error);
/* Stops it, and waits until it has. */
void sl_recorder_free (SlRecorder *self);
/* Any thread may call the rest. */
void sl_recorder_stop (SlRecorder *self);
gboolean sl_recorder_is_running (SlRecorder *self);

/* Both are borrowed. */
SlSource *sl_recorder_get_source (SlRecorder *self);
const char *sl_recorder_get_path (SlRecorder *self);
/* Why a trace will have no CPU samples, or NULL. */
const char *sl_recorder_get_remark (SlRecorder *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlRecorder, sl_recorder_free)
