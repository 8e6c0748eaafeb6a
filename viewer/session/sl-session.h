/* What the views of one trace share: where the user is, and how they got there. Views watch it, never each other.
 *
 * Signals:
 *   "moved"            the place changed
 *   "layout-changed"   rows moved or grew
 *   "details-changed"  the details of the selection came or went
 *   "reveal"           a row should be scrolled into view (guint row)
 *   "take-focus"       the keys should now act on the selection
 *   "dead-end"         a move found no span (guint SlMove)
 *   "went-to"          the cursor was set
 *   "cache-changed"    other segments may be decoded now
 *   "found"            the findings changed
 *   "marks-changed"    marks or pins may have
 *   "marked"           a mark wants its note (string: its ID)
 *   "message"          something to tell the user in passing (string)
 *   "other-changed"    the other side of a comparison came, moved, was read further or changed places with this one
 *   "show-other"       a span should be shown on the other side's timeline (const SlListedSpan *) */

#pragma once

#include "analysis/details/sl-details.h"
#include "analysis/events/sl-event-page.h"
#include "analysis/explain/sl-distribution.h"
#include "analysis/stacks/sl-flame.h"
#include "paint/timeline/sl-scene.h"
#include "session/sl-document.h"
#include "session/sl-search-results.h"

#define SL_TYPE_SESSION (sl_session_get_type ())
G_DECLARE_FINAL_TYPE (SlSession, sl_session, SL, SESSION, GObject)

typedef enum
{
  SL_PAGE_TIMELINE,
  SL_PAGE_FLAME,
  SL_PAGE_WORKLOADS,
  SL_PAGE_EVENTS,
  SL_PAGE_COMPARE,
  SL_PAGE_INFO,
  SL_N_PAGES
} SlPage;

/* "timeline" */
extern const char *const sl_page_names[SL_N_PAGES];

/* Parts the names of a focus. No text holds it. */
#define SL_FOCUS_SEPARATOR "\xff"

/* What the flame graph is asked. Its texts are interned, and NULL where nothing is chosen. */
typedef struct
{
  const char *value; /* an ID */
  const char *split; /* as --by spells it */
  const char *track;
  guint64 block_rate;
  const char *hidden; /* a pattern */
  gboolean collapses_recursion;
  SlFlameMode mode;
  const char *focus;    /* as for sl_flame_new() */
  const char *function; /* that is selected */
} SlFlamePlace;

/* What the rows of Workloads and Compare are. */
typedef struct
{
  const SlSubject *subject;
  SlBy by[SL_MAX_LEVELS];
} SlRowChoice;

/* What Compare is asked, besides its rows. */
typedef struct
{
  double threshold;  /* as a share */
  const char *value; /* of two traces: the ID of that by whose stacks they are compared, or NULL for their spans */
} SlCompareChoice;

/* What Back returns to. */
typedef struct
{
  SlPage page;
  SlRange view;
  SlRange range; /* empty if there is none */
  SlSpanRef selection;
  gboolean has_event; /* the selection is this event, and may also be its place on the timeline */
  SlEventKey event;
  gint64 cursor;       /* the time that was last gone to, or SL_NO_CURSOR */
  gboolean hides_idle; /* the rows on which nothing happens in the range */
  SlRange listed;      /* the time of the events that the list shows, or empty */
  /* The line at the top of the timeline, and how far it is scrolled out. */
  guint32 top_group;
  guint32 top_row;
  double top_offset;
  /* Of a boot. */
  gint64 boot_end; /* 0 unless it was moved */
  gboolean shows_firmware;
  SlColouring colouring; /* which Back leaves as it is */
  SlOrder order;         /* and this too */
  SlFlamePlace flame;

  SlWake wake; /* that was last followed to its waker. It has no name */

  SlRowChoice rows;   /* without a subject until some are chosen */
  const char *row;    /* the key of the selected one, interned; or NULL */
  SlBrush brush;      /* of that row */
  gboolean is_side_a; /* of a comparison, which Back leaves as it is */

  /* Back leaves these as they are too. */
  const char *search; /* interned, or NULL */
  gboolean only_matches;
  SlCompareChoice comparing;
} SlPlace;

/* @place may be NULL; otherwise it is from an earlier reading of the file. */
SlSession *sl_session_new (SlDocument *document, const SlPlace *place);
SlDocument *sl_session_get_document (SlSession *self);
const SlDocumentState *sl_session_peek (SlSession *self);
/* The document must have a level-of-detail tree. */
SlStore *sl_session_get_store (SlSession *self);
const SlPlace *sl_session_get_place (SlSession *self);

void sl_session_set_page (SlSession *self, SlPage page);
/* It interns the texts. */
void sl_session_set_flame (SlSession *self, SlFlamePlace flame);
void sl_session_set_colouring (SlSession *self, SlColouring colouring);
/* All that can be viewed: the trace, without a boot's collapsed firmware. */
SlRange sl_session_get_extent (SlSession *self);
/* The view is kept within that. */
void sl_session_set_view (SlSession *self, SlRange view);
/* Makes the view @factor times as long, with the instant @anchor staying put. */
void sl_session_zoom (SlSession *self, double factor, gint64 anchor);
/* By a share of the view's length. */
void sl_session_pan (SlSession *self, double share);
/* A jump to a view a little wider than @time. */
void sl_session_fit (SlSession *self, SlRange time);
void sl_session_set_range (SlSession *self, SlRange range);
void sl_session_set_top (SlSession *self, guint32 group, guint32 row, double offset);

void sl_session_set_listed (SlSession *self, SlRange time);
void sl_session_hide_idle (SlSession *self, gboolean is_hidden);

/* A jump to a time, at a zoom that shows single spans. */
void sl_session_set_cursor (SlSession *self, gint64 time);
/* The same for a time as sl_parse_instant() reads it. If the trace has not been scanned so far, it waits. */
void sl_session_go_to (SlSession *self, const char *text);

SlBootView sl_session_get_boot_view (SlSession *self);
/* The part of the boot path that figures cover: up to its end, without collapsed firmware, and within the range. */
SlRange sl_session_get_counted (SlSession *self);
/* The end is kept on the boot path. */
void sl_session_set_boot_end (SlSession *self, gint64 time);
/* Both are jumps to a view of the whole boot. */
void sl_session_fit_boot (SlSession *self);
void sl_session_show_firmware (SlSession *self, gboolean is_shown);

void sl_session_select (SlSession *self, const SlSpanRef *span);
/* A jump to a span on the timeline. */
void sl_session_show (SlSession *self, const SlSpanRef *span);
/* The same for a listed span. A task has no place of its own, and is shown by its first region. */
void sl_session_show_instance (SlSession *self, const SlListedSpan *span);
/* A jump to the track that ended the selection's longest wait. The details must have one. */
void sl_session_follow_waker (SlSession *self);
/* The arrow that goes with the selection. Its name is borrowed from the details. */
SlWake sl_session_get_wake (SlSession *self);
/* A jump to a time on the timeline, which becomes the range. */
void sl_session_show_range (SlSession *self, SlRange time);
/* Selects a span and brings it into view, without zooming or taking the focus. */
void sl_session_point_out (SlSession *self, const SlSpanRef *span);
/* Looks for a span in the background, then selects it and brings it into view. */
void sl_session_move (SlSession *self, const SlSpanRef *from, SlMove move);
/* NULL while they are looked for, and for a span that has not been read to its end. */
const SlDetails *sl_session_get_details (SlSession *self);
void sl_session_select_event (SlSession *self, SlEventKey key);
/* NULL unless an event is selected and has been read. */
const SlEventRecord *sl_session_get_event (SlSession *self);
/* A jump to that event on the timeline. */
void sl_session_show_event (SlSession *self);
/* Whether the details or a move are still being looked for. */
gboolean sl_session_is_busy (SlSession *self);

/* A page that could show nothing is hidden. The document must have a level-of-detail tree. */
gboolean sl_session_has_page (SlSession *self, SlPage page);
/* Whether it is all read, and has none. */
gboolean sl_session_lacks_regions (SlSession *self);
/* The place's, or else those that suit the trace. */
SlRowChoice sl_session_get_rows (SlSession *self);
void sl_session_set_rows (SlSession *self, SlRowChoice rows);
/* Of those rows, in the range, matching the search and under the document's rule. The caller may change it. */
SlQuery *sl_session_dup_query (SlSession *self);

void sl_session_set_row (SlSession *self, const char *key, SlBrush brush);
void sl_session_clear_brush (SlSession *self);
/* SL_NO_BRUSH unless @key is the place's row. */
SlBrush sl_session_get_brush (SlSession *self, const char *key);

/* Keeps a row's ticks for the minimap. It gives them back while they are of the row and the brush of @owner. */
void sl_session_set_ticks (SlSession *self, const char *key, const SlDistribution *distribution);
const SlTicks *sl_session_get_ticks (SlSession *self, SlSession *owner);

/* Opens Compare, with @other as A. For two times of one trace, that is the session's own document. */
void sl_session_compare (SlSession *self, SlDocument *other);
/* The same as @old had it, after a reload. */
void sl_session_resume_comparing (SlSession *self, SlSession *old, SlDocument *other, gboolean keeps_range);
/* NULL without a comparison. Of its place only the range counts. */
SlSession *sl_session_get_other (SlSession *self);
/* Itself or the other. Side 0 is A. */
SlSession *sl_session_get_side (SlSession *self, guint side);
void sl_session_swap_sides (SlSession *self);
void sl_session_set_comparing (SlSession *self, SlCompareChoice choice);
/* The paths of the runs that count for its side after its own document, up to a NULL. */
const char *const *sl_session_get_further_runs (SlSession *self);
void sl_session_set_further_runs (SlSession *self, const char *const *paths);
void sl_session_show_on_side (SlSession *self, guint side, const SlListedSpan *span);

/* Sets the query that all views share. An empty one clears it. */
void sl_session_search (SlSession *self, const char *text);
const SlSearchResults *sl_session_get_search_results (SlSession *self);

/* To the next match on the timeline, or the previous if @direction is -1. It waits for the search, and goes round at
 * its ends. */
void sl_session_step (SlSession *self, int direction);
void sl_session_turn_page (SlSession *self, int direction);

/* By its index in the findings' page. */
void sl_session_show_match (SlSession *self, guint index);
void sl_session_show_only_matches (SlSession *self, gboolean only_matches);

/* Reads the marks and pins in the background, and the last view unless the user has moved. The document must have a
 * level-of-detail tree. */
void sl_session_open_bookmarks (SlSession *self);
void sl_session_reread_marks (SlSession *self);
void sl_session_keep_view (SlSession *self);

/* Both are borrowed until "marks-changed". The fault is NULL if all is well. */
const SlBookmarks *sl_session_get_marks (SlSession *self);
const char *sl_session_get_marks_fault (SlSession *self);

/* Marks the selection, or else the range, the cursor or the middle of the view. */
void sl_session_mark (SlSession *self);
void sl_session_set_note (SlSession *self, const char *id, const char *note);
void sl_session_remove_mark (SlSession *self, const char *id);
void sl_session_show_mark (SlSession *self, const char *id);
void sl_session_toggle_pin (SlSession *self, guint32 row);

/* A jump to a row on the timeline, which becomes the chosen one. */
void sl_session_show_row (SlSession *self, guint32 row);

/* The chosen row is the selection's, or else the one that was last pointed at. It may be SL_NONE. */
void sl_session_choose_row (SlSession *self, guint32 row);
guint32 sl_session_get_chosen_row (SlSession *self);

void sl_session_sort (SlSession *self, SlOrder order);
/* Of all groups if @group is SL_NONE. */
void sl_session_collapse (SlSession *self, guint32 group, gboolean is_collapsed);

/* Call before a jump, so that Back undoes it. */
void sl_session_remember (SlSession *self);
/* @direction is -1 for Back and 1 for Forward. */
gboolean sl_session_can_travel (SlSession *self, int direction);
void sl_session_travel (SlSession *self, int direction);

void sl_session_say (SlSession *self, const char *message);
/* Call after work that may have decoded segments. */
void sl_session_note_decoding (SlSession *self);
