/* All that the views of one trace share, in parts that each have one job. A comparison's other side is a second
 * session.
 *
 * Signals:
 *   "other-changed"  the other side came, got another range, was read further or changed places with this one
 *   "runs-changed"   this side has other further runs
 *   "show-other"     a span should be shown on the other side's timeline (const SlListedSpan *) */

#pragma once

#include "analysis/explain/sl-distribution.h"
#include "session/sl-job.h"
#include "session/sl-marks.h"
#include "session/sl-searcher.h"

#define SL_TYPE_SESSION (sl_session_get_type ())
G_DECLARE_FINAL_TYPE (SlSession, sl_session, SL, SESSION, GObject)

struct _SlSession
{
  GObject parent_instance;

  SlDocument *document;
  SlViewState *view;
  SlSelection *selection;
  SlSearcher *searcher;
  SlMarks *marks;

  /*< private >*/
  SlSession *other;
  GStrv further_runs; /* or NULL */
  SlTicks ticks;
  const char *ticked_row; /* interned */
  SlBrush ticked_brush;
};

/* @values are as for sl_view_state_new(). */
SlSession *sl_session_new (SlDocument *document, const SlViewValues *values);
/* Both are the document's. */
const SlDocumentState *sl_session_peek (SlSession *self);
SlStore *sl_session_get_store (SlSession *self);
/* Whether any part is still looking something up for the user. */
gboolean sl_session_is_busy (SlSession *self);
/* Of the chosen rows, in the range, matching the search and under the document's rule. The caller may change it. */
SlQuery *sl_session_dup_query (SlSession *self);

/* Keeps a row's ticks for the minimap. It gives them back while they are of the row and the brush of @owner. */
void sl_session_set_ticks (SlSession *self, const char *key, const SlDistribution *distribution);
const SlTicks *sl_session_get_ticks (SlSession *self, SlSession *owner);

/* Opens Compare, with @other as A. For two times of one trace, that is the session's own document. */
void sl_session_compare (SlSession *self, SlDocument *other);
/* The same as @old had it, after a reload. */
void sl_session_resume_comparing (SlSession *self, SlSession *old, SlDocument *other, gboolean keeps_range);
/* NULL without a comparison. Of its view state only the range counts. */
SlSession *sl_session_get_other (SlSession *self);
/* Itself or the other. Side 0 is A. */
SlSession *sl_session_get_side (SlSession *self, guint side);
void sl_session_swap_sides (SlSession *self);
/* The paths of the runs that count for its side after its own document, up to a NULL. */
const char *const *sl_session_get_further_runs (SlSession *self);
void sl_session_set_further_runs (SlSession *self, const char *const *paths);
void sl_session_show_on_side (SlSession *self, guint side, const SlListedSpan *span);
