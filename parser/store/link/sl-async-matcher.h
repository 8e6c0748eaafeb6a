/* Pairs a segment's async edges (model/sl-async-edge.h), in the order of time, and lays their spans out.
 *
 * Such a span may end on any track, and its parent may be any open span, so all of this is the link's work. A held span
 * is a span that is held: one that is open, or has a descendant that is. */

#pragma once

#include "store/link/sl-context.h"
#include "store/link/sl-rows.h"

typedef struct _SlAsyncMatcher SlAsyncMatcher;

/* A tree that is trackless takes a slot in @rows, as a track of the format's trackless type. Without @rows it stays on
 * the track where it began. */
SlAsyncMatcher *sl_async_matcher_new (SlRows *rows, SlDiagnostics *diagnostics);
void sl_async_matcher_free (SlAsyncMatcher *self);
guint sl_async_matcher_count (const SlAsyncMatcher *self);

/* Each of these writes to the context of @segment, whose tracks have been placed. */

/* Widens @starts by those of the spans that the segment counts. */
void sl_async_matcher_add (SlAsyncMatcher *self, const SlSegment *segment, SlContextWriter *writer, SlRange *starts);
/* Gives up all that is open at @time. */
void sl_async_matcher_close (SlAsyncMatcher *self, const SlSegment *segment, SlContextWriter *writer, gint64 time,
                             SlRange *starts);
/* Adds the spans that are open in @rows, drawn as reaching @time, and changes nothing. */
void sl_async_matcher_peek (SlAsyncMatcher *self, const SlSegment *segment, SlContextWriter *writer,
                            const guint32 *rows, guint n_rows, gint64 time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlAsyncMatcher, sl_async_matcher_free)
