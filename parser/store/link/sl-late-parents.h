/* Regions that began before the trace did. Only their ends are seen, and each encloses all earlier regions of its
 * track, which may lie in segments whose contexts were written long ago.
 *
 * So they are kept apart from contexts. A track's first late parent has depth -1, its second -2, and so on; regions
 * that follow one stand beside it. An outermost region of depth d is therefore the child of the late parent of depth
 * d - 1, if there is one. */

#pragma once

#include "model/sl-segment.h"

typedef struct _SlLateParents SlLateParents;

SlLateParents *sl_late_parents_new (void);
void sl_late_parents_free (SlLateParents *self);

/* Returns FALSE if there are too many. */
gboolean sl_late_parents_add (SlLateParents *self, guint64 track_serial, guint segment, SlCallsite *callsite,
                              SlRange time);
void sl_late_parents_apply (SlLateParents *self, SlSegment *segment);

void sl_late_parents_save (SlLateParents *self, GString *out);
void sl_late_parents_restore (SlLateParents *self, SlCursor *in);
