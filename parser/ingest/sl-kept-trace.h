/* A loaded trace as it is kept in the disk cache for its next opening. */

#pragma once

#include "ingest/sl-segment-file.h"
#include "io/sl-disk-cache.h"

/* Call it as soon as the format has read the trace. @folder is as for a block file. Returns whether it was kept. */
gboolean sl_loaded_trace_keep (SlLoadedTrace *self, SlDiskCache *cache, const char *folder);

/* Fills an empty one, whose files are @sources. @options has no class if it is held in memory. Returns FALSE if the
 * cache has none. */
gboolean sl_loaded_trace_restore (SlLoadedTrace *self, SlDiskCache *cache, SlSource *const *sources,
                                  const SlSegmentFileOptions *options);
