#pragma once

#include "session/sl-job.h"
#include "session/sl-session.h"

typedef struct
{
  SlMatchKey from;
  int count;
} SlPageRequest;

struct _SlSession
{
  GObject parent_instance;

  SlDocument *document;
  SlPlace place;
  SL_VEC (SlPlace) history[2]; /* back, forward */
  gboolean has_view;
  gboolean follows_trace; /* the view is all of it, and grows with it */
  gboolean is_sorted;     /* for good */

  char *destination; /* a time to go to, once the scan has come so far */

  SlRange idle_time; /* for which idle rows are hidden or being found; or empty */
  SlJob finding_idle;
  GArray *idle; /* a gboolean for each row, or NULL */
  guint32 chosen_row;

  SlSearchResults found;
  SlRule *searched_rule; /* NULL until a search has been started */
  guint searched_kinds;
  SlPageRequest page_request;
  guint64 n_when_paged;
  int awaited_step; /* its direction, or 0 */
  SlJob searching;
  SlJob paging;

  SlBookmarkStore *bookmarks; /* or NULL */
  char *bookmarks_fault;
  gboolean is_untouched; /* the place has only followed the document */
  gboolean is_following; /* it is doing so now */
  SlJob opening_bookmarks;

  SlDetails *details;
  SlEventRecord *event;
  SlJob describing;
  SlJob moving;

  SlTicks ticks;
  const char *ticked_row; /* interned */
  SlBrush ticked_brush;

  SlSession *other;
  GStrv further_runs; /* or NULL */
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
  FOUND,
  MARKS_CHANGED,
  MARKED,
  N_SIGNALS
} SlSessionSignal;

extern guint sl_session_signals[N_SIGNALS];

/* sl-session-selection.c: looks up the details of what is selected, anew. */
void sl_session_describe_selection (SlSession *self);
void sl_session_reveal_row (SlSession *self, guint32 row);

/* sl-session.c: the length of a view at @time that shows single spans. */
gint64 sl_session_choose_close_length (SlSession *self, gint64 time);

/* sl-session-hiding.c */
void sl_session_update_idle (SlSession *self, gboolean is_forced);
void sl_session_hide_rows (SlSession *self);

/* sl-session-search.c: starts a search if the timeline lacks one, or has one for another rule. */
void sl_session_update_search (SlSession *self);
void sl_session_forget_matches (SlSession *self);

/* sl-session-bookmarks.c: places what waited for more of the trace. */
void sl_session_update_bookmarks (SlSession *self);
