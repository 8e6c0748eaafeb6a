/* Adds up the critical paths of many spans during a pass.
 *
 * A reducer's `map` walks the spans that end in its segment, and most of those walks finish there. Its `merge` takes
 * the others through the last few segments, which it has kept. Any that reach further back wait, and then go back
 * through the store together. */

#pragma once

#include "analysis/path/sl-causes.h"
#include "base/sl-sums.h"

typedef struct _SlPathSums SlPathSums;

/* Only the time in @window counts. @store must be wholly linked. */
SlPathSums *sl_path_sums_new (SlStore *store, SlRange window, gboolean wants_regions);
/* Before the first part. Its causes will tell contention apart, and when in @time they occurred. */
void sl_path_sums_look_for_faults (SlPathSums *self, SlRange time);
void sl_path_sums_free (SlPathSums *self);

/* The part of one segment, for any thread. */
SlPathSums *sl_path_sums_new_part (const SlPathSums *whole, SlSchedule *schedule);
/* @span ends in the part's segment, and counts @weight times. */
void sl_path_sums_add (SlPathSums *part, SlKind kind, const SlSpan *span, const char *group, guint32 weight);
/* Call it after the last span, on the same thread. */
gboolean sl_path_sums_finish_part (SlPathSums *part, GError **error);

/* In the order of the segments. */
gboolean sl_path_sums_merge (SlPathSums *self, SlPathSums *part, GError **error);
gboolean sl_path_sums_finish (SlPathSums *self, GCancellable *cancellable, GError **error);

/* Once it is finished. */
const SlCauses *sl_path_sums_get_causes (const SlPathSums *self);
const SlSums *sl_path_sums_get_regions (const SlPathSums *self);
void sl_path_sums_save (const SlPathSums *self, GString *out);
/* Into a new one, which is then finished. */
void sl_path_sums_restore (SlPathSums *self, SlCursor *in);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlPathSums, sl_path_sums_free)
