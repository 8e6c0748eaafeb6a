/* Where the user is in one trace, how they got there, and the layout of its rows. Views watch this, never each other.
 *
 * Each member of SlViewValues is a property, named with hyphens. A change of several is complete before the first is
 * notified.
 *
 * Signals:
 *   "layout-changed"  rows moved or grew
 *   "reveal"          a row should be scrolled into view (guint row)
 *   "went-to"         the cursor was set
 *   "message"         something to tell the user in passing (string) */

#pragma once

#include "analysis/search/sl-search.h"
#include "session/sl-document.h"
#include "session/sl-view-values.h"

#define SL_TYPE_VIEW_STATE (sl_view_state_get_type ())
G_DECLARE_FINAL_TYPE (SlViewState, sl_view_state, SL, VIEW_STATE, GObject)

/* @values may be NULL; otherwise they are from an earlier reading of the file. */
SlViewState *sl_view_state_new (SlDocument *document, const SlViewValues *values);
/* The values stay at this address. */
const SlViewValues *sl_view_state_peek (SlViewState *self);
/* Changes any number of them at once, and interns their texts. */
void sl_view_state_set (SlViewState *self, const SlViewValues *values);
/* Calls @callback with @object, for as long as that lives, when one of the properties in @names changes. They have
 * spaces between. */
void sl_view_state_watch (SlViewState *self, const char *names, GCallback callback, gpointer object,
                          GConnectFlags flags);
/* Whether it has only followed the document so far. */
gboolean sl_view_state_is_untouched (SlViewState *self);
void sl_view_state_say (SlViewState *self, const char *message);

/* Call before a jump, so that Back undoes it. */
void sl_view_state_remember (SlViewState *self);
/* @direction is -1 for Back and 1 for Forward. */
gboolean sl_view_state_can_travel (SlViewState *self, int direction);
void sl_view_state_travel (SlViewState *self, int direction);

/* Pages and their questions */

/* A page that could show nothing is hidden. The document must have a level-of-detail tree. */
gboolean sl_view_state_has_page (SlViewState *self, SlPage page);
void sl_view_state_set_page (SlViewState *self, SlPage page);
/* The same at any time, for a page that the trace may turn out not to have. No stored view replaces it. */
void sl_view_state_open_on (SlViewState *self, SlPage page);
void sl_view_state_set_range (SlViewState *self, SlRange range);
void sl_view_state_set_flame (SlViewState *self, SlFlameChoice flame);
/* The same, as a jump to the flame graph. */
void sl_view_state_show_flame (SlViewState *self, SlFlameChoice flame);
/* Sets the query that all views share. An empty one clears it. */
void sl_view_state_set_search (SlViewState *self, const char *text);
/* Those that were chosen, or else those that suit the trace. */
SlRowChoice sl_view_state_get_rows (SlViewState *self);
void sl_view_state_set_rows (SlViewState *self, SlRowChoice rows);
void sl_view_state_set_row (SlViewState *self, const char *key, SlBrush brush);
void sl_view_state_clear_brush (SlViewState *self);
/* SL_NO_BRUSH unless @key is the selected row. */
SlBrush sl_view_state_get_brush (SlViewState *self, const char *key);

/* Time */

/* All that can be viewed: the trace, without a boot's collapsed firmware. */
SlRange sl_view_state_get_extent (SlViewState *self);
/* The view is kept within that. */
void sl_view_state_set_view (SlViewState *self, SlRange view);
/* Makes the view @factor times as long, with the instant @anchor staying put. */
void sl_view_state_zoom (SlViewState *self, double factor, gint64 anchor);
/* By a share of the view's length. */
void sl_view_state_pan (SlViewState *self, double share);
/* A jump to a view a little wider than @time. */
void sl_view_state_fit (SlViewState *self, SlRange time);
/* The view of a trace that is followed stays at its newest end, until it is moved away from there. */
gboolean sl_view_state_is_at_end (SlViewState *self);
void sl_view_state_go_to_end (SlViewState *self);
/* The length of a view at @time that shows single spans. */
gint64 sl_view_state_choose_close_length (SlViewState *self, gint64 time);
/* A jump to a time, in such a view. */
void sl_view_state_set_cursor (SlViewState *self, gint64 time);
/* The same for a time as sl_parse_instant() reads it. If the trace has not been scanned so far, it waits. */
void sl_view_state_go_to (SlViewState *self, const char *text);

SlBootView sl_view_state_get_boot_view (SlViewState *self);
/* The part of the boot path that figures cover: up to its end, without collapsed firmware, and within the range. */
SlRange sl_view_state_get_counted (SlViewState *self);
/* The end is kept on the boot path. */
void sl_view_state_set_boot_end (SlViewState *self, gint64 time);
/* Both are jumps to a view of the whole boot. */
void sl_view_state_fit_boot (SlViewState *self);
void sl_view_state_show_firmware (SlViewState *self, gboolean is_shown);

/* The timeline's rows */

/* NULL until the document has rows. */
const SlLayout *sl_view_state_get_layout (SlViewState *self);
void sl_view_state_set_top (SlViewState *self, guint32 group, guint32 row, double offset);
void sl_view_state_sort (SlViewState *self, SlOrder order);
/* Of all groups if @group is SL_NONE. */
void sl_view_state_collapse (SlViewState *self, guint32 group, gboolean is_collapsed);
void sl_view_state_restore_folds (SlViewState *self, const char *const *groups, gboolean are_collapsed);
void sl_view_state_pin (SlViewState *self, const guint32 *rows, guint n_rows);
/* The timeline then has only the rows of @path, or again all if that is NULL. */
void sl_view_state_show_path_rows (SlViewState *self, const SlCriticalPath *path);
/* Unhides a row, opens its group and scrolls to it. */
void sl_view_state_show_samples (SlViewState *self, gboolean shows_samples);
void sl_view_state_reveal_row (SlViewState *self, guint32 row);
/* The selection's row, or else the one that was last pointed at. It may be SL_NONE. */
guint32 sl_view_state_get_chosen_row (SlViewState *self);
/* The search whose rows "only-matches" shows, or NULL. */
void sl_view_state_set_matches (SlViewState *self, SlSearch *search);
/* Whether idle rows are being looked for. */
gboolean sl_view_state_is_busy (SlViewState *self);
