/* Marks, pins and the view, as they come from the bookmark store and go into it. */

#include <glib/gi18n-lib.h>

#include "paint/timeline/sl-row-key.h"
#include "session/sl-session-private.h"

const char *const sl_page_names[SL_N_PAGES] = { "timeline", "flame", "workloads", "events", "compare", "info" };
static const char *const order_names[] = { "start", "busy", "longest" };
static const char *const colouring_names[] = { "default", "name", "waste" };

const SlBookmarks *
sl_session_get_marks (SlSession *self)
{
  static const SlBookmarks none;

  return self->bookmarks != NULL ? sl_bookmark_store_peek (self->bookmarks) : &none;
}

const char *
sl_session_get_marks_fault (SlSession *self)
{
  return self->bookmarks_fault;
}

static void
place_pins (SlSession *self)
{
  SlLayout *layout = sl_session_peek (self)->layout;
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (guint32));

  SL_VEC_FOREACH (key, &sl_session_get_marks (self)->pins)
    {
      guint32 row = sl_row_key_find (layout, *key);

      if (row != SL_NONE)
        g_array_append_val (rows, row);
    }
  if (sl_layout_pin (layout, (const guint32 *) rows->data, rows->len))
    g_signal_emit (self, sl_session_signals[LAYOUT_CHANGED], 0);
}

/* After each reading and each change. Returns whether it went well. */
static gboolean
settle (SlSession *self, const GError *error)
{
  g_free (self->bookmarks_fault);
  self->bookmarks_fault = error != NULL ? g_strdup (error->message) : NULL;
  place_pins (self);
  g_signal_emit (self, sl_session_signals[MARKS_CHANGED], 0);
  return error == NULL;
}

static gboolean
settle_aloud (SlSession *self, const GError *error)
{
  if (error != NULL)
    sl_session_say (self, error->message);
  return settle (self, error);
}

/* The view */

/* Any other name stands for the first. */
static guint
find_name (const char *const *names, guint n_names, const char *name)
{
  for (guint i = 1; i < n_names; i++)
    if (g_str_equal (names[i], name))
      return i;
  return 0;
}

/* It does not wait for the view, since a new rule reads the trace again. */
static void
restore_rule (SlSession *self)
{
  const SlSavedView *kept = &sl_session_get_marks (self)->view;
  g_autoptr (SlRule) rule = self->is_untouched && kept->page != NULL ? sl_rule_parse (kept->workload, NULL) : NULL;

  if (rule != NULL)
    sl_document_set_workload (self->document, rule);
}

static void
restore_view (SlSession *self)
{
  const SlDocumentState *known = sl_session_peek (self);
  SlSavedView kept = sl_session_get_marks (self)->view;

  if (!self->is_untouched || self->destination != NULL || kept.page == NULL
      || (kept.view.to > known->status.time.to && known->state == SL_READING)
      || sl_store_get_profile (sl_session_get_store (self)) != NULL)
    return;

  guint32 row = sl_row_key_find (known->layout, kept.top_row);
  SlOrder order = find_name (order_names, G_N_ELEMENTS (order_names), kept.order);
  SlPage page = find_name (sl_page_names, SL_N_PAGES, kept.page);

  if (order != self->place.order)
    sl_session_sort (self, order);
  if (row != SL_NONE)
    sl_session_set_top (self, sl_layout_get_row (known->layout, row)->group, row, 0);
  if (page != SL_PAGE_COMPARE && sl_session_has_page (self, page))
    self->place.page = page;
  /* Only a boot has waste. */
  self->place.colouring = find_name (
      colouring_names, known->boot != NULL ? G_N_ELEMENTS (colouring_names) : SL_COLOUR_WASTE, kept.colouring);
  self->place.range = kept.range;
  sl_session_set_view (self, kept.view);
  g_signal_emit (self, sl_session_signals[LAYOUT_CHANGED], 0);
}

/* A failure was told when the bookmark store was opened, or at its last change. */
void
sl_session_keep_view (SlSession *self)
{
  const SlPlace *place = &self->place;

  if (self->bookmarks == NULL || (self->is_untouched && place->top_row == SL_NONE)
      || sl_store_get_profile (sl_session_get_store (self)) != NULL)
    return;

  g_autofree char *row = sl_row_key_new (sl_session_peek (self)->layout, place->top_row);
  g_autofree char *rule = sl_rule_dup_spelling (sl_document_get_query (self->document)->workload);
  SlSavedView view = { .page = sl_page_names[place->page],
                       .view = place->view,
                       .range = place->range,
                       .top_row = row,
                       .order = order_names[place->order],
                       .colouring = colouring_names[place->colouring],
                       .workload = rule };

  sl_bookmark_store_put_view (self->bookmarks, &view, NULL);
}

/* Opening */

typedef struct
{
  GPtrArray *inputs;
  guint64 tick_rate;
  SlBookmarkStore *bookmarks;
} Opening;

static void
opening_free (gpointer data)
{
  Opening *opening = data;

  g_clear_pointer (&opening->bookmarks, sl_bookmark_store_free);
  g_ptr_array_unref (opening->inputs);
  g_free (opening);
}

static gboolean
run_opening (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Opening *opening = data;
  g_autofree char *folder = sl_bookmark_store_dup_folder ();

  return (opening->bookmarks = sl_bookmark_store_new (folder, opening->inputs, opening->tick_rate, cancellable, error))
             != NULL
         && sl_bookmark_store_read (opening->bookmarks, error);
}

void
sl_session_reread_marks (SlSession *self)
{
  g_autoptr (GError) error = NULL;

  if (self->bookmarks == NULL)
    return;
  sl_bookmark_store_read (self->bookmarks, &error);
  settle (self, error);
}

static void
on_opened (gpointer owner, gpointer data, const GError *error)
{
  SlSession *self = owner;

  self->bookmarks = g_steal_pointer (&((Opening *) data)->bookmarks);
  settle_aloud (self, error);
  restore_rule (self);
  restore_view (self);
}

void
sl_session_update_bookmarks (SlSession *self)
{
  if (self->bookmarks == NULL)
    return;
  place_pins (self);
  restore_view (self);
}

void
sl_session_open_bookmarks (SlSession *self)
{

  Opening opening = { g_ptr_array_ref (sl_document_get_inputs (self->document)),
                      sl_session_peek (self)->status.assumed_rate, NULL };

  sl_job_start (&self->opening_bookmarks, run_opening, on_opened, self, g_memdup2 (&opening, sizeof opening),
                opening_free);
}

/* Changes */

static gboolean
has_bookmarks (SlSession *self)
{
  if (self->bookmarks == NULL)
    sl_session_say (self, self->bookmarks_fault != NULL ? self->bookmarks_fault
                                                        : _ ("Marks and pins wait for more of the trace to arrive."));
  return self->bookmarks != NULL;
}

static SlRange
choose_time (const SlPlace *place)
{
  gint64 instant = place->has_event ? place->event.time
                   : place->cursor >= place->view.from && place->cursor <= place->view.to
                       ? place->cursor
                       : place->view.from + (place->view.to - place->view.from) / 2;

  if (place->selection.row != SL_NONE)
    return (SlRange){ place->selection.start, place->selection.end };
  return place->has_event || sl_range_is_empty (place->range) ? (SlRange){ instant, instant } : place->range;
}

static const SlBookmark *
find_twin (SlSession *self, const SlBookmark *mark)
{
  SL_VEC_FOREACH (other, &sl_session_get_marks (self)->marks)
    if (sl_range_equal (other->time, mark->time) && other->lane == mark->lane && g_str_equal (other->row, mark->row))
      return other;
  return NULL;
}

void
sl_session_mark (SlSession *self)
{
  g_autofree char *id = g_uuid_string_random (),
                  *row = sl_row_key_new (sl_session_peek (self)->layout, self->place.selection.row);
  const char *name = self->details != NULL ? self->details->callsite->name
                     : self->event != NULL ? self->event->site->callsite.name
                                           : "";
  SlBookmark mark = { id, choose_time (&self->place), "", name, row, self->place.selection.lane };
  const SlBookmark *twin = find_twin (self, &mark);
  g_autoptr (GError) error = NULL;

  if (!has_bookmarks (self))
    return;
  if (twin == NULL)
    sl_bookmark_store_put_mark (self->bookmarks, &mark, &error);
  if (settle_aloud (self, error))
    g_signal_emit (self, sl_session_signals[MARKED], 0, twin != NULL ? twin->id : id);
}

static const SlBookmark *
find_mark (SlSession *self, const char *id)
{
  SL_VEC_FOREACH (mark, &sl_session_get_marks (self)->marks)
    if (g_str_equal (mark->id, id))
      return mark;
  return NULL;
}

void
sl_session_set_note (SlSession *self, const char *id, const char *note)
{
  const SlBookmark *mark = find_mark (self, id);
  g_autoptr (GError) error = NULL;

  if (mark == NULL || g_str_equal (mark->note, note))
    return;
  sl_bookmark_store_put_mark (self->bookmarks, &(SlBookmark){ id, mark->time, note, mark->name, mark->row, mark->lane },
                              &error);
  settle_aloud (self, error);
}

void
sl_session_remove_mark (SlSession *self, const char *id)
{
  g_autoptr (GError) error = NULL;

  sl_bookmark_store_remove_mark (self->bookmarks, id, &error);
  settle_aloud (self, error);
}

void
sl_session_show_mark (SlSession *self, const char *id)
{
  const SlBookmark *mark = find_mark (self, id);
  guint32 row = mark != NULL ? sl_row_key_find (sl_session_peek (self)->layout, mark->row) : SL_NONE;

  if (mark == NULL)
    return;
  if (mark->time.from > sl_session_peek (self)->status.time.to)
    sl_session_say (self, _ ("This mark lies beyond the part of the trace that is here."));
  else if (mark->time.from < mark->time.to && row != SL_NONE)
    sl_session_show (self, &(SlSpanRef){ row, mark->lane, mark->time.from, mark->time.to });
  else if (mark->time.from < mark->time.to)
    sl_session_show_range (self, mark->time);
  else
    {
      sl_session_set_cursor (self, mark->time.from);
      sl_session_set_page (self, SL_PAGE_TIMELINE);
      sl_session_reveal_row (self, row);
    }
}

void
sl_session_toggle_pin (SlSession *self, guint32 row)
{
  const SlLayout *layout = sl_session_peek (self)->layout;
  g_autofree char *key = sl_row_key_new (layout, row);
  g_autoptr (GError) error = NULL;

  if (key[0] == '\0' || !has_bookmarks (self))
    return;
  sl_bookmark_store_pin (self->bookmarks, key, !sl_layout_is_pinned (layout, row), &error);
  settle_aloud (self, error);
}
