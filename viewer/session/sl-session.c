#include "session/sl-session.h"

#include "session/sl-object-utils.h"

G_DEFINE_FINAL_TYPE (SlSession, sl_session, G_TYPE_OBJECT)

enum
{
  OTHER_CHANGED,
  RUNS_CHANGED,
  SHOW_OTHER,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

SlQuery *
sl_session_dup_query (SlSession *self)
{
  SlQuery *query = sl_query_copy (sl_document_get_query (self->document));
  SlRowChoice rows = sl_view_state_get_rows (self->view);

  query->subject = rows.subject;
  memcpy (query->by, rows.by, sizeof query->by);
  query->starts = sl_range_is_empty (sl_view_state_peek (self->view)->range) ? SL_RANGE_ALL
                                                                             : sl_view_state_peek (self->view)->range;
  sl_query_set_filter (query, sl_searcher_peek (self->searcher)->filter);
  return query;
}

/* The brush */

void
sl_session_set_ticks (SlSession *self, const char *key, const SlDistribution *distribution)
{
  self->ticks = distribution->ticks;
  self->ticked_row = g_intern_string (key);
  self->ticked_brush = distribution->brush;
  sl_document_note_decoding (self->document);
}

const SlTicks *
sl_session_get_ticks (SlSession *self, SlSession *owner)
{
  const SlViewValues *values = sl_view_state_peek (owner->view);

  return sl_brush_is_set (values->brush) && self->ticked_row == values->row
                 && sl_brush_equal (self->ticked_brush, values->brush)
             ? &self->ticks
             : NULL;
}

/* The other side */

static void
on_other_changed (SlSession *self)
{
  g_signal_emit (self, signals[OTHER_CHANGED], 0);
}

/* Two times of one trace begin as its halves, or as the range and what comes before it. */
static void
part_time (SlSession *self)
{
  SlRange all = sl_view_state_get_extent (self->view), range = sl_view_state_peek (self->view)->range;

  if (sl_range_is_empty (range))
    sl_view_state_set_range (self->view, range = (SlRange){ all.from + (all.to - all.from) / 2, all.to });
  sl_view_state_set_range (self->other->view, range.from - all.from >= all.to - range.to
                                                  ? (SlRange){ all.from, MAX (range.from - 1, all.from) }
                                                  : (SlRange){ range.to + 1, all.to });
}

/* Nothing hears of it until show_other(), since it has no range yet. */
static void
set_other (SlSession *self, SlDocument *other)
{
  g_autoptr (SlSession) old = self->other;

  self->other = sl_session_new (other, NULL);
  g_object_set (self->other->view, "is-comparing", TRUE, "page", SL_PAGE_COMPARE, NULL);
  if (old == NULL)
    return;
  g_signal_handlers_disconnect_by_data (old, self);
  g_signal_handlers_disconnect_by_data (old->view, self);
  g_signal_handlers_disconnect_by_data (old->document, self);
}

static void
show_other (SlSession *self, SlViewValues values)
{
  values.is_comparing = TRUE;
  sl_view_state_set (self->view, &values);
  on_other_changed (self);
  sl_view_state_watch (self->other->view, "range", G_CALLBACK (on_other_changed), self, G_CONNECT_DEFAULT);
  g_signal_connect_object (self->other, "runs-changed", G_CALLBACK (on_other_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->other->document, "changed", G_CALLBACK (on_other_changed), self, G_CONNECT_SWAPPED);
}

void
sl_session_resume_comparing (SlSession *self, SlSession *old, SlDocument *other, gboolean keeps_range)
{
  const SlViewValues *before = sl_view_state_peek (old->view);
  SlViewValues values = *sl_view_state_peek (self->view);

  set_other (self, other);
  sl_view_state_set_range (self->other->view,
                           keeps_range ? sl_view_state_peek (old->other->view)->range : SL_RANGE_EMPTY);
  sl_session_set_further_runs (self, sl_session_get_further_runs (old));
  sl_session_set_further_runs (self->other, sl_session_get_further_runs (old->other));
  values.is_side_a = before->is_side_a;
  values.comparing = before->comparing;
  values.page = before->page;
  show_other (self, values);
}

void
sl_session_compare (SlSession *self, SlDocument *other)
{
  set_other (self, other);
  if (other == self->document)
    {
      g_clear_pointer (&self->further_runs, g_strfreev);
      part_time (self);
    }
  SlViewValues values = *sl_view_state_peek (self->view);

  values.is_side_a = FALSE;
  values.page = SL_PAGE_COMPARE;
  values.row = NULL;
  values.brush = SL_NO_BRUSH;
  show_other (self, values);
}

SlSession *
sl_session_get_other (SlSession *self)
{
  return self->other;
}

SlSession *
sl_session_get_side (SlSession *self, guint side)
{
  return (side == 0) == sl_view_state_peek (self->view)->is_side_a ? self : self->other;
}

void
sl_session_swap_sides (SlSession *self)
{
  g_object_set (self->view, "is-side-a", !sl_view_state_peek (self->view)->is_side_a, NULL);
  on_other_changed (self);
}

const char *const *
sl_session_get_further_runs (SlSession *self)
{
  static const char *const none[] = { NULL };

  return self->further_runs != NULL ? (const char *const *) self->further_runs : none;
}

void
sl_session_set_further_runs (SlSession *self, const char *const *paths)
{
  g_auto (GStrv) old = self->further_runs;

  self->further_runs = g_strdupv ((char **) paths);
  g_signal_emit (self, signals[RUNS_CHANGED], 0);
}

void
sl_session_show_on_side (SlSession *self, guint side, const SlListedSpan *span)
{
  if (sl_session_get_side (self, side)->document == self->document)
    sl_selection_show_listed (self->selection, span);
  else
    g_signal_emit (self, signals[SHOW_OTHER], 0, span);
}

/* The object */

const SlDocumentState *
sl_session_peek (SlSession *self)
{
  return sl_document_peek (self->document);
}

SlStore *
sl_session_get_store (SlSession *self)
{
  return sl_document_get_store (self->document);
}

gboolean
sl_session_is_busy (SlSession *self)
{
  return sl_selection_is_busy (self->selection) || sl_view_state_is_busy (self->view)
         || sl_searcher_is_paging (self->searcher) || sl_marks_are_opening (self->marks);
}

/* Each part hears of a change after those that it builds on, and before any widget. */
SlSession *
sl_session_new (SlDocument *document, const SlViewValues *values)
{
  SlSession *self = g_object_new (SL_TYPE_SESSION, NULL);

  self->document = g_object_ref (document);
  self->view = sl_view_state_new (document, values);
  self->selection = sl_selection_new (document, self->view);
  self->searcher = sl_searcher_new (document, self->view, self->selection);
  self->marks = sl_marks_new (document, self->view, self->selection);
  return self;
}

static void
sl_session_finalize (GObject *object)
{
  SlSession *self = SL_SESSION (object);

  g_clear_object (&self->other);
  g_strfreev (self->further_runs);
  g_object_unref (self->marks);
  g_object_unref (self->searcher);
  g_object_unref (self->selection);
  g_object_unref (self->view);
  g_object_unref (self->document);
  G_OBJECT_CLASS (sl_session_parent_class)->finalize (object);
}

static void
sl_session_class_init (SlSessionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_session_finalize;
  signals[OTHER_CHANGED] = sl_signal_new (klass, "other-changed", G_TYPE_NONE);
  signals[RUNS_CHANGED] = sl_signal_new (klass, "runs-changed", G_TYPE_NONE);
  signals[SHOW_OTHER] = sl_signal_new (klass, "show-other", G_TYPE_POINTER);
}

static void
sl_session_init (SlSession *self)
{
}
