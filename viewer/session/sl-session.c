#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/compare/sl-verdict.h"
#include "session/sl-session-private.h"
#include "text/sl-humanize.h"
#include "text/sl-parse-units.h"

#define MAX_HISTORY 100
/* Going to a time shows no more than this part of the trace. */
#define CURSOR_ZOOM 10
/* A trace of which the first news covers less than this opens on its beginning, and not on all of it. */
#define LEAST_SHOWN_FRACTION 0.04
/* One that turns out so small is read before anybody has looked, and is then shown whole after all. */
#define FEW_SEGMENTS 16

G_DEFINE_FINAL_TYPE (SlSession, sl_session, G_TYPE_OBJECT)

guint sl_session_signals[N_SIGNALS];

SlDocument *
sl_session_get_document (SlSession *self)
{
  return self->document;
}

const SlDocumentState *
sl_session_peek (SlSession *self)
{
  return sl_document_peek (self->document);
}

SlStore *
sl_session_get_store (SlSession *self)
{
  return sl_lod_tree_get_store (sl_session_peek (self)->lod_tree);
}

const SlPlace *
sl_session_get_place (SlSession *self)
{
  return &self->place;
}

const SlDetails *
sl_session_get_details (SlSession *self)
{
  return self->details;
}

gboolean
sl_session_is_busy (SlSession *self)
{
  return sl_job_is_running (&self->describing) || sl_job_is_running (&self->moving)
         || sl_job_is_running (&self->finding_idle) || sl_job_is_running (&self->paging)
         || sl_job_is_running (&self->opening_bookmarks);
}

void
sl_session_say (SlSession *self, const char *message)
{
  g_signal_emit (self, sl_session_signals[MESSAGE], 0, message);
}

void
sl_session_note_decoding (SlSession *self)
{
  g_signal_emit (self, sl_session_signals[CACHE_CHANGED], 0);
}

/* The view */

SlRange
sl_session_get_extent (SlSession *self)
{
  SlRange time = sl_session_peek (self)->status.time;
  SlBootView view = sl_session_get_boot_view (self);

  if (view.boot != NULL)
    time.to = MAX (time.to, sl_boot_view_get_fit (&view).to);
  if (sl_boot_view_collapses_firmware (&view))
    time.from = sl_boot_view_get_fit (&view).from;
  return (SlRange){ time.from, MAX (time.to, time.from + SL_LEAST_VIEW) };
}

void
sl_session_set_view (SlSession *self, SlRange view)
{
  SlRange all = sl_session_get_extent (self);
  gint64 length = CLAMP (view.to - view.from, SL_LEAST_VIEW, all.to - all.from);
  gint64 from = CLAMP (view.from - (length - (view.to - view.from)) / 2, all.from, all.to - length);

  self->place.view = (SlRange){ from, from + length };
  self->has_view = TRUE;
  self->follows_trace = sl_range_equal (self->place.view, all);
  g_signal_emit (self, sl_session_signals[MOVED], 0);
}

void
sl_session_zoom (SlSession *self, double factor, gint64 anchor)
{
  SlRange view = self->place.view, all = sl_session_get_extent (self);
  double length = (double) (view.to - view.from);

  factor = CLAMP (length * factor, SL_LEAST_VIEW, (double) (all.to - all.from)) / length;
  gint64 from = anchor - llround ((double) (anchor - view.from) * factor);
  sl_session_set_view (self, (SlRange){ from, from + llround (length * factor) });
}

void
sl_session_pan (SlSession *self, double share)
{
  SlRange view = self->place.view;
  gint64 shift = llround ((double) (view.to - view.from) * CLAMP (share, -4, 4));

  sl_session_set_view (self, (SlRange){ view.from + shift, view.to + shift });
}

void
sl_session_fit (SlSession *self, SlRange time)
{
  gint64 margin = (time.to - time.from) / 10;

  sl_session_remember (self);
  sl_session_set_view (self, (SlRange){ time.from - margin, time.to + margin });
}

void
sl_session_set_page (SlSession *self, SlPage page)
{
  self->place.page = page;
  g_signal_emit (self, sl_session_signals[MOVED], 0);
}

void
sl_session_set_flame (SlSession *self, SlFlamePlace flame)
{
  const char **texts[] = { &flame.value, &flame.split, &flame.track, &flame.hidden, &flame.focus, &flame.function };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    *texts[i] = g_intern_string (*texts[i]);
  self->place.flame = flame;
  g_signal_emit (self, sl_session_signals[MOVED], 0);
}

void
sl_session_set_colouring (SlSession *self, SlColouring colouring)
{
  self->place.colouring = colouring;
  g_signal_emit (self, sl_session_signals[MOVED], 0);
}

void
sl_session_set_range (SlSession *self, SlRange range)
{
  self->place.range = range;
  self->place.hides_idle &= !sl_range_is_empty (range);
  sl_session_update_idle (self, FALSE);
  g_signal_emit (self, sl_session_signals[MOVED], 0);
}

void
sl_session_set_listed (SlSession *self, SlRange time)
{
  if (sl_range_equal (time, self->place.listed))
    return;
  self->place.listed = time;
  g_signal_emit (self, sl_session_signals[MOVED], 0);
}

/* The length of the first segment that reaches @time. */
static gint64
measure_segment (SlSession *self, gint64 time)
{
  const SlDocumentState *known = sl_session_peek (self);
  SlRange found = SL_RANGE_EMPTY;

  for (guint index = 0; index < known->status.n_segments && found.to < time; index++)
    found = sl_store_get_segment_time (sl_lod_tree_get_store (known->lod_tree), index);
  return found.to - found.from;
}

gint64
sl_session_choose_close_length (SlSession *self, gint64 time)
{
  SlRange all = sl_session_get_extent (self);
  gint64 length = MIN (self->place.view.to - self->place.view.from, (all.to - all.from) / CURSOR_ZOOM);

  return MIN (length, MAX (measure_segment (self, time) / 4, (gint64) SL_LEAST_VIEW * 1000));
}

void
sl_session_set_cursor (SlSession *self, gint64 time)
{
  gint64 length = sl_session_choose_close_length (self, time);

  sl_session_remember (self);
  self->place.cursor = time;
  sl_session_set_view (self, (SlRange){ time - length / 2, time - length / 2 + length });
  g_signal_emit (self, sl_session_signals[WENT_TO], 0);
}

static void
try_destination (SlSession *self)
{
  const SlDocumentState *known = sl_session_peek (self);
  g_autoptr (GError) error = NULL;
  gint64 time;

  if (self->destination == NULL || known->lod_tree == NULL
      || sl_store_get_profile (sl_session_get_store (self)) != NULL)
    return;

  SlRange all = known->status.time;
  gboolean is_time = sl_parse_instant (self->destination, known->status.wall_clock, &time, &error);
  g_autofree char *outside =
      g_strdup_printf (_ ("The trace only runs from %s to %s."), sl_humanize_instant (all.from, 1000000).text,
                       sl_humanize_instant (all.to, 1000000).text);

  if (is_time && time > all.to && known->state == SL_READING && !known->status.is_scanned)
    return;
  g_clear_pointer (&self->destination, g_free);
  if (is_time)
    {
      sl_session_set_cursor (self, CLAMP (time, all.from, all.to));
      sl_session_set_page (self, self->place.page == SL_PAGE_EVENTS ? SL_PAGE_EVENTS : SL_PAGE_TIMELINE);
    }
  if (!is_time || time < all.from || time > all.to)
    sl_session_say (self, is_time ? outside : error->message);
}

void
sl_session_go_to (SlSession *self, const char *text)
{
  g_free (self->destination);
  self->destination = g_strdup (text);
  try_destination (self);
  if (self->destination != NULL && sl_session_peek (self)->lod_tree != NULL)
    sl_session_say (self, _ ("The trace has not been read so far yet. The view goes there when it has."));
}

void
sl_session_set_top (SlSession *self, guint32 group, guint32 row, double offset)
{
  self->place.top_group = group;
  self->place.top_row = row;
  self->place.top_offset = offset;
}

void
sl_session_sort (SlSession *self, SlOrder order)
{
  self->place.order = order;
  sl_layout_sort (sl_session_peek (self)->layout, order);
  sl_session_set_top (self, SL_NONE, SL_NONE, 0);
  g_signal_emit (self, sl_session_signals[LAYOUT_CHANGED], 0);
  g_signal_emit (self, sl_session_signals[MOVED], 0);
}

void
sl_session_collapse (SlSession *self, guint32 group, gboolean is_collapsed)
{
  if (group == SL_NONE)
    sl_layout_collapse_all (sl_session_peek (self)->layout, is_collapsed);
  else
    sl_layout_set_collapsed (sl_session_peek (self)->layout, group, is_collapsed);
  g_signal_emit (self, sl_session_signals[LAYOUT_CHANGED], 0);
}

/* A boot */

SlBootView
sl_session_get_boot_view (SlSession *self)
{
  const SlBoot *boot = sl_session_peek (self)->boot;
  gint64 end = boot != NULL ? boot->time.to : 0;

  return (SlBootView){ boot, self->place.boot_end != 0 ? MIN (self->place.boot_end, end) : end,
                       self->place.shows_firmware };
}

SlRange
sl_session_get_counted (SlSession *self)
{
  SlBootView view = sl_session_get_boot_view (self);

  g_return_val_if_fail (view.boot != NULL, SL_RANGE_EMPTY);

  SlRange time = sl_boot_view_get_time (&view), range = self->place.range;

  return sl_range_is_empty (range)
             ? time
             : (SlRange){ CLAMP (range.from, time.from, time.to), CLAMP (range.to, time.from, time.to) };
}

void
sl_session_set_boot_end (SlSession *self, gint64 time)
{
  const SlBoot *boot = sl_session_peek (self)->boot;

  time = MAX (time, boot->firmware_end + SL_LEAST_VIEW);
  self->place.boot_end = time < boot->time.to ? time : 0;
  g_signal_emit (self, sl_session_signals[MOVED], 0);
}

static void
view_boot (SlSession *self)
{
  SlBootView view = sl_session_get_boot_view (self);

  sl_session_set_view (self, view.boot != NULL && view.boot->frames.len > 0 ? sl_boot_view_get_fit (&view)
                                                                            : sl_session_get_extent (self));
}

void
sl_session_fit_boot (SlSession *self)
{
  sl_session_remember (self);
  view_boot (self);
}

void
sl_session_show_firmware (SlSession *self, gboolean is_shown)
{
  sl_session_remember (self);
  self->place.shows_firmware = is_shown;
  view_boot (self);
}

/* History */

void
sl_session_remember (SlSession *self)
{
  if (self->history[0].len == MAX_HISTORY)
    memmove (self->history[0].at, self->history[0].at + 1, --self->history[0].len * sizeof (SlPlace));
  *sl_vec_push (&self->history[0]) = self->place;
  self->history[1].len = 0;
}

gboolean
sl_session_can_travel (SlSession *self, int direction)
{
  return self->history[direction > 0].len > 0;
}

void
sl_session_travel (SlSession *self, int direction)
{
  g_return_if_fail (sl_session_can_travel (self, direction));

  SlPlace place = self->history[direction > 0].at[--self->history[direction > 0].len];
  *sl_vec_push (&self->history[direction < 0]) = self->place;
  self->place.page = place.page;
  self->place.range = place.range;
  self->place.cursor = place.cursor;
  self->place.flame = place.flame;
  self->place.wake = place.wake;
  self->place.rows = place.rows;
  self->place.row = place.row;
  self->place.brush = place.brush;
  self->place.hides_idle = place.hides_idle;
  sl_session_update_idle (self, FALSE);
  self->place.boot_end = place.boot_end;
  self->place.shows_firmware = place.shows_firmware;
  sl_session_set_top (self, place.top_group, place.top_row, place.top_offset);
  g_signal_emit (self, sl_session_signals[LAYOUT_CHANGED], 0);
  sl_session_set_view (self, place.view);
  if (place.has_event)
    sl_session_select_event (self, place.event);
  else
    sl_session_select (self, &place.selection);
}

/* The object */

static void
on_document_changed (SlSession *self)
{
  const SlDocumentState *known = sl_session_peek (self);
  if (known->lod_tree == NULL)
    return;
  self->is_following = TRUE;

  if (self->place.page != SL_PAGE_COMPARE && !sl_session_has_page (self, self->place.page))
    self->place.page = sl_session_has_page (self, SL_PAGE_TIMELINE) ? SL_PAGE_TIMELINE : SL_PAGE_FLAME;

  /* Groups were ordered as they appeared. Somebody who has not scrolled yet is better served by the final order. */
  if (known->state == SL_READ_ALL && !self->is_sorted && self->place.top_group == SL_NONE)
    sl_layout_sort (known->layout, self->place.order);
  self->is_sorted |= known->state == SL_READ_ALL;
  g_signal_emit (self, sl_session_signals[LAYOUT_CHANGED], 0);

  SlRange first = known->status.n_linked > 0 ? sl_store_get_segment_time (sl_lod_tree_get_store (known->lod_tree), 0)
                                             : SL_RANGE_EMPTY;
  if (!self->has_view && known->boot != NULL)
    view_boot (self);
  else if (!self->has_view && known->fraction < LEAST_SHOWN_FRACTION && !sl_range_is_empty (first))
    sl_session_set_view (self, first);
  else if (!self->has_view || self->follows_trace
           || (self->is_untouched && known->boot == NULL && known->state == SL_READ_ALL
               && known->status.n_segments <= FEW_SEGMENTS))
    sl_session_set_view (self, sl_session_get_extent (self));
  else if (known->state == SL_READ_ALL)
    sl_session_set_view (self, self->place.view);

  if (known->state == SL_READ_ALL
      || (self->details == NULL && self->event == NULL && !sl_job_is_running (&self->describing)))
    sl_session_describe_selection (self);
  sl_session_update_idle (self, known->state == SL_READ_ALL);
  self->is_following = FALSE;
  try_destination (self);
  sl_session_update_bookmarks (self);
  sl_session_update_search (self);
  if (self->place.only_matches)
    sl_session_hide_rows (self);
  sl_session_note_decoding (self);
}

static void
on_moved (SlSession *self)
{
  self->is_untouched &= self->is_following;
  sl_session_update_search (self);
}

SlSession *
sl_session_new (SlDocument *document, const SlPlace *place)
{
  SlSession *self = g_object_new (SL_TYPE_SESSION, NULL);

  self->document = g_object_ref (document);
  self->has_view = place != NULL;
  self->place = place != NULL ? *place
                              : (SlPlace){ .view = { 0, SL_LEAST_VIEW },
                                           .range = SL_RANGE_EMPTY,
                                           .selection = SL_NO_SPAN,
                                           .cursor = SL_NO_CURSOR,
                                           .listed = SL_RANGE_EMPTY,
                                           .top_group = SL_NONE,
                                           .top_row = SL_NONE,
                                           .wake.waker = SL_NONE,
                                           .brush = SL_NO_BRUSH,
                                           .comparing.threshold = SL_DEFAULT_THRESHOLD };
  self->idle_time = SL_RANGE_EMPTY;
  self->chosen_row = SL_NONE;
  self->is_untouched = place == NULL;
  sl_session_forget_matches (self);
  if (self->place.search != NULL)
    sl_session_search (self, g_steal_pointer (&self->place.search));
  g_signal_connect (self, "moved", G_CALLBACK (on_moved), NULL);
  /* A document that has been read may have another session, whose order stands. */
  self->is_sorted = sl_document_peek (document)->state == SL_READ_ALL;

  /* An event's key only holds for one reading of a file. */
  self->place.has_event = FALSE;
  if (self->place.page == SL_PAGE_COMPARE)
    self->place.page = SL_PAGE_TIMELINE;
  on_document_changed (self);
  g_signal_connect_object (document, "changed", G_CALLBACK (on_document_changed), self, G_CONNECT_SWAPPED);
  return self;
}

static void
sl_session_finalize (GObject *object)
{
  SlSession *self = SL_SESSION (object);

  sl_job_cancel (&self->describing);
  sl_job_cancel (&self->finding_idle);
  sl_job_cancel (&self->moving);
  g_clear_pointer (&self->details, sl_details_free);
  g_clear_pointer (&self->event, sl_event_record_unref);
  g_clear_object (&self->other);
  g_strfreev (self->further_runs);
  sl_session_forget_matches (self);
  g_clear_pointer (&self->found.filter, sl_filter_unref);
  g_clear_pointer (&self->idle, g_array_unref);
  sl_job_cancel (&self->opening_bookmarks);
  g_clear_pointer (&self->bookmarks, sl_bookmark_store_free);
  g_free (self->bookmarks_fault);
  g_free (self->destination);
  sl_vec_clear (&self->history[0]);
  sl_vec_clear (&self->history[1]);
  g_object_unref (self->document);
  G_OBJECT_CLASS (sl_session_parent_class)->finalize (object);
}

static guint
new_signal (const char *name, GType argument)
{
  return g_signal_new (name, SL_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                       argument != G_TYPE_NONE, argument);
}

static void
sl_session_class_init (SlSessionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_session_finalize;
  sl_session_signals[MOVED] = new_signal ("moved", G_TYPE_NONE);
  sl_session_signals[LAYOUT_CHANGED] = new_signal ("layout-changed", G_TYPE_NONE);
  sl_session_signals[DETAILS_CHANGED] = new_signal ("details-changed", G_TYPE_NONE);
  sl_session_signals[REVEAL] = new_signal ("reveal", G_TYPE_UINT);
  sl_session_signals[TAKE_FOCUS] = new_signal ("take-focus", G_TYPE_NONE);
  sl_session_signals[DEAD_END] = new_signal ("dead-end", G_TYPE_UINT);
  sl_session_signals[WENT_TO] = new_signal ("went-to", G_TYPE_NONE);
  sl_session_signals[CACHE_CHANGED] = new_signal ("cache-changed", G_TYPE_NONE);
  sl_session_signals[FOUND] = new_signal ("found", G_TYPE_NONE);
  sl_session_signals[MARKS_CHANGED] = new_signal ("marks-changed", G_TYPE_NONE);
  sl_session_signals[MARKED] = new_signal ("marked", G_TYPE_STRING);
  sl_session_signals[MESSAGE] = new_signal ("message", G_TYPE_STRING);
  sl_session_signals[OTHER_CHANGED] = new_signal ("other-changed", G_TYPE_NONE);
  sl_session_signals[SHOW_OTHER] = new_signal ("show-other", G_TYPE_POINTER);
}

static void
sl_session_init (SlSession *self)
{
}
