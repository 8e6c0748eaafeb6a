#pragma once

/* A loaded trace that has a segment file, as it is kept in the disk cache for its next opening. */

#include "ingest/sl-segment-file.h"
#include "io/sl-disk-cache.h"

void sl_loaded_trace_keep (const SlLoadedTrace *self, SlDiskCache *cache);

/* Fills an empty one. Returns FALSE if the cache has none. */
gboolean sl_loaded_trace_restore (SlLoadedTrace *self, SlDiskCache *cache, const SlSegmentFileOptions *options);
