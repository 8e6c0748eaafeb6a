/* Which rows have nothing going on in a range of time. */

#pragma once

#include "analysis/timeline/sl-view-data.h"

/* Returns a gboolean for each row. A row is idle if, in @time, it has no span and no event, and only waits or is
 * sampled. Counters are never idle, nor are the rows without a group, nor any row where the trace is still unread.
 * In doubt, within a hundredth of @time from its ends, a row is not idle. */
GArray *sl_idle_find (SlLodTree *lod_tree, SlRange time, GCancellable *cancellable, GError **error);
