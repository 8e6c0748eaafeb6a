#include "session/sl-marks.h"

#include <glib/gi18n-lib.h>

#include "bookmarks/sl-bookmark-store.h"
#include "paint/timeline/sl-row-key.h"
#include "session/sl-job.h"
#include "session/sl-object-utils.h"

struct _SlMarks
{
  GObject parent_instance;

  SlDocument *document;
  SlViewState *view;
  SlSelection *selection;
  const SlViewValues *values; /* the view state's */

  SlBookmarkStore *bookmarks; /* or NULL */
  char *fault;
  gboolean has_restored_view;
  SlJob opening;
};

G_DEFINE_FINAL_TYPE (SlMarks, sl_marks, G_TYPE_OBJECT)

enum
{
  CHANGED,
  MARKED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static const char *const order_names[] = { "start", "busy", "longest" };
static const char *const colouring_names[] = { "default", "name", "waste" };

const SlBookmarks *
sl_marks_peek (SlMarks *self)
{
  static const SlBookmarks none;

  return self->bookmarks != NULL ? sl_bookmark_store_peek (self->bookmarks) : &none;
}

const char *
sl_marks_get_fault (SlMarks *self)
{
  return self->fault;
}

static void
place_pins (SlMarks *self)
{
  const SlLayout *layout = sl_view_state_get_layout (self->view);
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (guint32));

  SL_VEC_FOREACH (key, &sl_marks_peek (self)->pins)
    {
      guint32 row = sl_row_key_find (layout, *key);

      if (row != SL_NONE)
        g_array_append_val (rows, row);
    }
  sl_view_state_pin (self->view, (const guint32 *) rows->data, rows->len);
}

/* After each reading and each change. Returns whether it went well. */
static gboolean
settle (SlMarks *self, const GError *error)
{
  sl_set_string (&self->fault, error != NULL ? error->message : NULL);
  place_pins (self);
  g_signal_emit (self, signals[CHANGED], 0);
  return error == NULL;
}

static gboolean
settle_aloud (SlMarks *self, const GError *error)
{
  if (error != NULL)
    sl_view_state_say (self->view, error->message);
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
restore_rule (SlMarks *self)
{
  const SlSavedView *kept = &sl_marks_peek (self)->view;
  g_autoptr (SlRule) rule =
      sl_view_state_is_untouched (self->view) && kept->page != NULL ? sl_rule_parse (kept->workload, NULL) : NULL;

  if (rule != NULL)
    sl_document_set_workload (self->document, rule);
}

static void
restore_view (SlMarks *self)
{
  const SlDocumentState *known = sl_document_peek (self->document);
  SlSavedView kept = sl_marks_peek (self)->view;

  if (self->has_restored_view || !sl_view_state_is_untouched (self->view) || kept.page == NULL
      || sl_input_is_followed (sl_document_get_inputs (self->document)->pdata[0])
      || (kept.view.to > known->status.time.to && known->state == SL_READING)
      || sl_store_get_profile (sl_document_get_store (self->document)) != NULL)
    return;

  guint32 row = sl_row_key_find (sl_view_state_get_layout (self->view), kept.top_row);
  SlOrder order = find_name (order_names, G_N_ELEMENTS (order_names), kept.order);
  /* What a stored view calls "info" is the Overview's foot. */
  SlPage page = g_str_equal (kept.page, "info") ? SL_PAGE_OVERVIEW : sl_page_from_name (kept.page);

  for (int are_folded = FALSE; are_folded <= TRUE; are_folded++)
    if (kept.groups[are_folded] != NULL)
      sl_view_state_restore_folds (self->view, (const char *const *) kept.groups[are_folded], are_folded);
  if (order != self->values->order)
    sl_view_state_sort (self->view, order);
  if (row != SL_NONE)
    sl_view_state_set_top (self->view, sl_layout_get_row (sl_view_state_get_layout (self->view), row)->group, row, 0);
  SlViewValues values = *self->values;

  if (page != SL_PAGE_COMPARE && sl_view_state_has_page (self->view, page))
    values.page = page;
  /* Only a boot has waste. */
  values.colouring = find_name (colouring_names, known->boot != NULL ? G_N_ELEMENTS (colouring_names) : SL_COLOUR_WASTE,
                                kept.colouring);
  values.range = kept.range;
  values.view = kept.view;
  self->has_restored_view = TRUE;
  sl_view_state_set (self->view, &values);
  g_signal_emit_by_name (self->view, "layout-changed");
}

/* A failure was told when the bookmark store was opened, or at its last change. */
void
sl_marks_save_view (SlMarks *self)
{
  const SlViewValues *values = self->values;

  if (self->bookmarks == NULL || values->page == SL_N_PAGES
      || (sl_view_state_is_untouched (self->view) && values->top_row == SL_NONE)
      || sl_store_get_profile (sl_document_get_store (self->document)) != NULL)
    return;

  g_autofree char *row = sl_row_key_new (sl_view_state_get_layout (self->view), values->top_row);
  g_autofree char *rule = sl_rule_dup_spelling (sl_document_get_query (self->document)->workload);
  g_auto (GStrv) unfolded = sl_layout_dup_chosen (sl_view_state_get_layout (self->view), FALSE),
                 folded = sl_layout_dup_chosen (sl_view_state_get_layout (self->view), TRUE);
  SlSavedView view = { .page = sl_page_names[values->page],
                       .view = values->view,
                       .range = values->range,
                       .top_row = row,
                       .order = order_names[values->order],
                       .colouring = colouring_names[values->colouring],
                       .workload = rule,
                       .groups = { unfolded, folded } };

  sl_bookmark_store_put_view (self->bookmarks, &view, NULL);
}

/* Opening */

typedef struct
{
  GPtrArray *inputs;
  guint64 tick_rate;
  gboolean is_combined;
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

  if ((opening->bookmarks = sl_bookmark_store_new (folder, opening->inputs, opening->tick_rate, cancellable, error))
      == NULL)
    return FALSE;
  if (opening->is_combined)
    sl_bookmark_store_combine (opening->bookmarks);
  return sl_bookmark_store_read (opening->bookmarks, error);
}

void
sl_marks_reread (SlMarks *self)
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
  SlMarks *self = owner;

  self->bookmarks = g_steal_pointer (&((Opening *) data)->bookmarks);
  settle_aloud (self, error);
  restore_rule (self);
  restore_view (self);
}

static void
on_document_changed (SlMarks *self)
{
  if (self->bookmarks == NULL)
    return;
  place_pins (self);
  restore_view (self);
}

void
sl_marks_open (SlMarks *self)
{
  Opening opening = { g_ptr_array_ref (sl_document_get_inputs (self->document)),
                      sl_document_peek (self->document)->status.assumed_rate,
                      sl_document_peek (self->document)->status.n_subtraces > 1, NULL };

  sl_job_start (&self->opening, run_opening, on_opened, self, g_memdup2 (&opening, sizeof opening), opening_free);
}

/* Changes */

static gboolean
has_bookmarks (SlMarks *self)
{
  if (self->bookmarks == NULL)
    sl_view_state_say (self->view,
                       self->fault != NULL ? self->fault : _ ("Marks and pins wait for more of the trace to arrive."));
  return self->bookmarks != NULL;
}

static SlRange
choose_time (const SlViewValues *values)
{
  gint64 instant = values->has_event ? values->event.time
                   : values->cursor >= values->view.from && values->cursor <= values->view.to
                       ? values->cursor
                       : values->view.from + (values->view.to - values->view.from) / 2;

  if (values->selection.row != SL_NONE)
    return (SlRange){ values->selection.start, values->selection.end };
  return values->has_event || sl_range_is_empty (values->range) ? (SlRange){ instant, instant } : values->range;
}

static const SlBookmark *
find_twin (SlMarks *self, const SlBookmark *mark)
{
  SL_VEC_FOREACH (other, &sl_marks_peek (self)->marks)
    if (sl_range_equal (other->time, mark->time) && other->lane == mark->lane && g_str_equal (other->row, mark->row))
      return other;
  return NULL;
}

void
sl_marks_add (SlMarks *self)
{
  g_autofree char *id = g_uuid_string_random (),
                  *row = sl_row_key_new (sl_view_state_get_layout (self->view), self->values->selection.row);
  const SlDetails *details = sl_selection_get_details (self->selection);
  const SlEventRecord *event = sl_selection_get_event (self->selection);
  const char *name = details != NULL ? details->callsite->name : event != NULL ? event->site->callsite.name : "";
  SlBookmark mark = { id, choose_time (self->values), "", name, row, self->values->selection.lane };
  const SlBookmark *twin = find_twin (self, &mark);
  g_autoptr (GError) error = NULL;

  if (!has_bookmarks (self))
    return;
  if (twin == NULL)
    sl_bookmark_store_put_mark (self->bookmarks, &mark, &error);
  if (settle_aloud (self, error))
    g_signal_emit (self, signals[MARKED], 0, twin != NULL ? twin->id : id);
}

static const SlBookmark *
find_mark (SlMarks *self, const char *id)
{
  SL_VEC_FOREACH (mark, &sl_marks_peek (self)->marks)
    if (g_str_equal (mark->id, id))
      return mark;
  return NULL;
}

void
sl_marks_set_note (SlMarks *self, const char *id, const char *note)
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
sl_marks_remove (SlMarks *self, const char *id)
{
  g_autoptr (GError) error = NULL;

  sl_bookmark_store_remove_mark (self->bookmarks, id, &error);
  settle_aloud (self, error);
}

void
sl_marks_show (SlMarks *self, const char *id)
{
  const SlBookmark *mark = find_mark (self, id);
  guint32 row = mark != NULL ? sl_row_key_find (sl_view_state_get_layout (self->view), mark->row) : SL_NONE;

  if (mark == NULL)
    return;
  if (mark->time.from > sl_document_peek (self->document)->status.time.to)
    sl_view_state_say (self->view, _ ("This mark lies beyond the part of the trace that is here."));
  else if (mark->time.from < mark->time.to && row != SL_NONE)
    sl_selection_show (self->selection, &(SlSpanRef){ row, mark->lane, mark->time.from, mark->time.to });
  else if (mark->time.from < mark->time.to)
    sl_selection_show_range (self->selection, mark->time);
  else
    {
      sl_view_state_set_cursor (self->view, mark->time.from);
      sl_view_state_set_page (self->view, SL_PAGE_TIMELINE);
      sl_view_state_reveal_row (self->view, row);
    }
}

void
sl_marks_toggle_pin (SlMarks *self, guint32 row)
{
  const SlLayout *layout = sl_view_state_get_layout (self->view);
  g_autofree char *key = sl_row_key_new (layout, row);
  g_autoptr (GError) error = NULL;

  if (key[0] == '\0' || !has_bookmarks (self))
    return;
  sl_bookmark_store_pin (self->bookmarks, key, !sl_layout_is_pinned (layout, row), &error);
  settle_aloud (self, error);
}

gboolean
sl_marks_are_opening (SlMarks *self)
{
  return sl_job_is_running (&self->opening);
}

SlMarks *
sl_marks_new (SlDocument *document, SlViewState *view, SlSelection *selection)
{
  SlMarks *self = g_object_new (SL_TYPE_MARKS, NULL);

  self->document = sl_hold (self, document);
  self->view = sl_hold (self, view);
  self->selection = sl_hold (self, selection);
  self->values = sl_view_state_peek (view);
  g_signal_connect_object (document, "changed", G_CALLBACK (on_document_changed), self, G_CONNECT_SWAPPED);
  return self;
}

static void
sl_marks_finalize (GObject *object)
{
  SlMarks *self = SL_MARKS (object);

  sl_job_cancel (&self->opening);
  g_clear_pointer (&self->bookmarks, sl_bookmark_store_free);
  g_free (self->fault);
  G_OBJECT_CLASS (sl_marks_parent_class)->finalize (object);
}

static void
sl_marks_class_init (SlMarksClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_marks_finalize;
  signals[CHANGED] = sl_signal_new (klass, "changed", G_TYPE_NONE);
  signals[MARKED] = sl_signal_new (klass, "marked", G_TYPE_STRING);
}

static void
sl_marks_init (SlMarks *self)
{
}
