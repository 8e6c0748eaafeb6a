/* The user's marks, pins and last view of a trace, as they come from the bookmark store and go into it.
 *
 * Signals: "changed" when marks or pins may have; "marked" when a mark wants its note (string: its ID). */

#pragma once

#include "bookmarks/sl-bookmarks.h"
#include "session/sl-selection.h"

#define SL_TYPE_MARKS (sl_marks_get_type ())
G_DECLARE_FINAL_TYPE (SlMarks, sl_marks, SL, MARKS, GObject)

SlMarks *sl_marks_new (SlDocument *document, SlViewState *view, SlSelection *selection);
/* Reads the marks and pins in the background, and the last view unless the user has moved. The document must have a
 * level-of-detail tree. */
void sl_marks_open (SlMarks *self);
gboolean sl_marks_are_opening (SlMarks *self);
void sl_marks_reread (SlMarks *self);
void sl_marks_save_view (SlMarks *self);

/* Both are borrowed until "changed". The fault is NULL if all is well. */
const SlBookmarks *sl_marks_peek (SlMarks *self);
const char *sl_marks_get_fault (SlMarks *self);

/* Marks the selection, or else the range, the cursor or the middle of the view. */
void sl_marks_add (SlMarks *self);
void sl_marks_set_note (SlMarks *self, const char *id, const char *note);
void sl_marks_remove (SlMarks *self, const char *id);
void sl_marks_show (SlMarks *self, const char *id);
void sl_marks_toggle_pin (SlMarks *self, guint32 row);
