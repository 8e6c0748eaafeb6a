#pragma once

#include "widgets/sl-job.h"
#include "widgets/sl-session.h"

struct _SlSession
{
  GObject parent_instance;

  SlDocument *document;
  SlPlace place;
  SL_VEC (SlPlace) history[2]; /* back, forward */
  gboolean has_view;
  gboolean follows_trace; /* the view is all of it, and grows with it */
  gboolean is_sorted;     /* for good */
  SlOrder order;
  char *destination; /* a time to go to, once the scan has come so far */

  SlRange idle_time; /* for which idle rows are hidden or being found; or empty */
  SlJob finding_idle;

  SlDetails *details;
  SlEventRecord *event;
  SlJob describing;
  SlJob moving;

  SlTicks ticks;
  const char *ticked_row; /* interned */
  SlBrush ticked_brush;

  SlSession *other;
};

typedef enum
{
  MOVED,
  LAYOUT_CHANGED,
  DETAILS_CHANGED,
  REVEAL,
  TAKE_FOCUS,
  DEAD_END,
  WENT_TO,
  CACHE_CHANGED,
  MESSAGE,
  OTHER_CHANGED,
  SHOW_OTHER,
  N_SIGNALS
} SlSessionSignal;

extern guint sl_session_signals[N_SIGNALS];

/* sl-session-selection.c: looks up the details of what is selected, anew. */
void sl_session_describe_selection (SlSession *self);
