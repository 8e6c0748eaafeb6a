/* The details of the selected span or event, which it looks up in the background, and the ways to select another.
 *
 * Signals:
 *   "changed"     the details came or went
 *   "take-focus"  the keys should now act on the selection
 *   "dead-end"    a move found no span (guint SlMove) */

#pragma once

#include "analysis/timeline/sl-find.h"
#include "session/sl-view-state.h"

#define SL_TYPE_SELECTION (sl_selection_get_type ())
G_DECLARE_FINAL_TYPE (SlSelection, sl_selection, SL, SELECTION, GObject)

SlSelection *sl_selection_new (SlDocument *document, SlViewState *view);
/* NULL while they are looked for, and for a span that has not been read to its end. */
const SlDetails *sl_selection_get_details (SlSelection *self);
/* NULL unless an event is selected and has been read. */
const SlEventRecord *sl_selection_get_event (SlSelection *self);
/* The arrow that goes with the selection. Its name is borrowed from the details. */
SlWake sl_selection_get_wake (SlSelection *self);
/* The chosen step while the timeline shows the selection's critical path, and otherwise NULL. It is the details'. */
const SlCriticalStep *sl_selection_get_step (SlSelection *self);
/* Whether the details or a move are still being looked for. */
gboolean sl_selection_is_busy (SlSelection *self);

void sl_selection_select (SlSelection *self, const SlSpanRef *span);
void sl_selection_select_event (SlSelection *self, SlEventKey key);
void sl_selection_choose_row (SlSelection *self, guint32 row);
/* The same, and then selects the lifetime of the row's track that is in view, if the format has those. */
void sl_selection_select_track (SlSelection *self, guint32 row);
/* Selects a span and brings it into view, without zooming or taking the focus. */
void sl_selection_point_out (SlSelection *self, const SlSpanRef *span);
/* Looks for a span in the background, then selects it and brings it into view. */
void sl_selection_move (SlSelection *self, const SlSpanRef *from, SlMove move);

/* These are jumps to the timeline, which Back undoes. */
void sl_selection_show (SlSelection *self, const SlSpanRef *span);
/* A task has no place of its own, and is shown by its first region. */
void sl_selection_show_listed (SlSelection *self, const SlListedSpan *span);
/* Shows the critical path of @span, with the step at @time chosen. */
void sl_selection_show_path (SlSelection *self, const SlSpanRef *span, gint64 time);
/* The same for a step of the selection's own path. It is no jump if that is shown already. */
void sl_selection_show_step (SlSelection *self, const SlCriticalStep *step);
/* @time becomes the range. */
void sl_selection_show_range (SlSelection *self, SlRange time);
void sl_selection_show_row (SlSelection *self, guint32 row);
void sl_selection_show_event (SlSelection *self);
/* To the track that ended the selection's longest wait. The details must have one. */
void sl_selection_follow_waker (SlSelection *self);
