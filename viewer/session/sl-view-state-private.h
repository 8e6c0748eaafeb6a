#pragma once

#include "session/sl-job.h"
#include "session/sl-object-utils.h"
#include "session/sl-view-state.h"

struct _SlViewState
{
  GObject parent_instance;

  SlDocument *document;
  SlViewValues values;
  SlViewValues notified;            /* as they were when their properties were last notified */
  SL_VEC (SlViewValues) history[2]; /* back, forward */
  gboolean is_untouched;
  gboolean is_moved;     /* the time in view was chosen by the person */
  gboolean is_following; /* the document, at this moment */

  gboolean has_view;
  gboolean follows_trace; /* the view is all of it, and grows with it */
  gboolean follows_end;   /* it moves on with a trace that is still being written */
  gboolean was_following; /* the document was, at its last change */
  char *destination;      /* a time to go to, once the scan has come so far */

  SlLayout *layout;
  gboolean is_sorted; /* for good */
  SlRange idle_time;  /* for which idle rows are hidden or being found; or empty */
  SlJob finding_idle;
  GArray *idle;      /* a gboolean for each row, or NULL */
  SlSearch *matches; /* or NULL */
};

enum
{
  LAYOUT_CHANGED,
  REVEAL,
  WENT_TO,
  MESSAGE,
  N_SIGNALS
};

extern guint sl_view_state_signals[N_SIGNALS];

/* sl-view-state.c: call after changing the values. */
void sl_view_state_commit (SlViewState *self);

/* sl-view-state-time.c: both are for when the document has changed. */
void sl_view_state_follow_time (SlViewState *self);
void sl_view_state_try_destination (SlViewState *self);

/* sl-view-state-rows.c */
void sl_view_state_follow_rows (SlViewState *self);
void sl_view_state_update_idle (SlViewState *self, gboolean is_forced);
void sl_view_state_hide_rows (SlViewState *self);
