#include "session/sl-selection.h"

#include "analysis/details/sl-stack-at-time.h"
#include "session/sl-job.h"
#include "session/sl-object-utils.h"

#include <glib/gi18n-lib.h>

/* Details look into this many segments at first, and into all of a longer span afterwards. */
#define QUICK_SEGMENTS 4

struct _SlSelection
{
  GObject parent_instance;

  SlDocument *document;
  SlViewState *view;
  const SlViewValues *values; /* the view state's */

  /* What the details are of, or are being looked up for. */
  SlSpanRef span;
  gboolean has_event;
  SlEventKey key;

  SlDetails *details;
  SlEventRecord *event;
  SlJob describing;
  SlJob moving;
};

G_DEFINE_FINAL_TYPE (SlSelection, sl_selection, G_TYPE_OBJECT)

enum
{
  CHANGED,
  TAKE_FOCUS,
  DEAD_END,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

typedef struct
{
  SlLodTree *lod_tree;
  SlRule *workload;
  SlSpanRef from;
  SlMove move;
  SlSpanRef found;
  SlDetails *details;
  SlEventKey key;
  SlEventRecord *event;
  SlWake wake;
  guint64 task;
} Lookup;

static Lookup *
lookup_new (SlSelection *self, const SlSpanRef *from, SlMove move)
{
  Lookup *lookup = g_new (Lookup, 1);

  *lookup = (Lookup){ sl_lod_tree_ref (sl_document_peek (self->document)->lod_tree),
                      sl_rule_ref (sl_document_get_query (self->document)->workload),
                      *from,
                      move,
                      SL_NO_SPAN,
                      NULL,
                      self->values->event,
                      NULL,
                      self->values->wake,
                      0 };
  return lookup;
}

static void
lookup_free (gpointer data)
{
  Lookup *lookup = data;

  g_clear_pointer (&lookup->event, sl_event_record_unref);
  g_clear_pointer (&lookup->details, sl_details_free);
  sl_rule_unref (lookup->workload);
  sl_lod_tree_unref (lookup->lod_tree);
  g_free (lookup);
}

/* An event has a place on the timeline if its row marks instants. */
static void
place_event (SlSelection *self, SlViewValues *values)
{
  const SlEventRecord *event = self->event;
  const SlLayout *layout = sl_view_state_get_layout (self->view);

  values->has_event = TRUE;
  values->event = event->key;
  if (sl_layout_get_row (layout, event->row) != NULL && sl_layout_get_type (layout, event->row)->has_events)
    values->selection = (SlSpanRef){ event->row, SL_LANE_OF_KIND (SL_KIND_EVENT), event->key.time, event->key.time };
}

/* The flame graph and Workloads open on what was last selected. A brush holds its row. */
static void
share_details (SlSelection *self, SlViewValues *values)
{
  const SlDetails *details = self->details;
  SlRowChoice rows = sl_view_state_get_rows (self->view);

  values->selection = details->ref;
  if (values->page != SL_PAGE_TIMELINE || (details->kind != SL_KIND_REGION && details->kind != SL_KIND_PATH))
    return;
  if (values->flame.mode != SL_FLAME_CALLERS)
    values->flame.function = details->callsite->name;
  if (!sl_brush_is_set (values->brush) && details->workload[0] != '\0' && details->kind == SL_KIND_REGION
      && rows.by[0] == SL_BY_WORKLOAD && rows.by[1] == SL_BY_NOTHING)
    values->row = details->workload;
}

static void
take_subject (SlSelection *self, const SlViewValues *values)
{
  self->span = values->selection;
  self->has_event = values->has_event;
  self->key = values->event;
}

const SlCriticalStep *
sl_selection_get_step (SlSelection *self)
{
  return self->details != NULL && self->details->path != NULL && self->values->path_time != SL_NO_CURSOR
             ? sl_critical_path_get_step (self->details->path, self->values->path_time)
             : NULL;
}

static void
emit_changed (SlSelection *self)
{
  sl_view_state_show_path_rows (self->view, sl_selection_get_step (self) != NULL ? self->details->path : NULL);
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
on_described (gpointer owner, gpointer data, const GError *error)
{
  SlSelection *self = owner;
  g_autoptr (SlDetails) old = self->details;
  g_autoptr (SlEventRecord) old_event = self->event;
  SlViewValues values = *self->values;

  self->details = g_steal_pointer (&((Lookup *) data)->details);
  self->event = g_steal_pointer (&((Lookup *) data)->event);
  if (self->event != NULL)
    place_event (self, &values);
  if (self->details != NULL)
    share_details (self, &values);
  take_subject (self, &values);
  sl_view_state_set (self->view, &values);
  sl_document_note_decoding (self->document);
  emit_changed (self);
  if (error != NULL)
    sl_view_state_say (self->view, error->message);
}

static gboolean
run_reading_event (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Lookup *lookup = data;

  return (lookup->event =
              sl_event_record_load (sl_lod_tree_get_store (lookup->lod_tree), lookup->key, cancellable, error))
         != NULL;
}

/* An instant on the timeline stands for its event. */
static gboolean
find_event (Lookup *lookup, GCancellable *cancellable, GError **error)
{
  SlEventFilter filter = SL_ALL_EVENTS;

  filter.time = (SlRange){ lookup->from.start, lookup->from.start };
  filter.callsite = lookup->details->callsite->key;
  filter.track_id = lookup->details->track_id;

  SlStore *store = sl_lod_tree_get_store (lookup->lod_tree);
  SlEventKey before = sl_event_key_before (filter.time.from);
  SlSubtrace own = sl_store_get_subtrace (store, sl_store_find_subtrace_of_row (store, lookup->from.row));

  if (own.first_segment > 0)
    before = (SlEventKey){ filter.time.from, own.first_segment - 1, G_MAXUINT64 };

  g_autoptr (GPtrArray) page = sl_event_page_load (store, &filter, before, 1, cancellable, error);

  if (page == NULL || page->len == 0)
    return page != NULL;
  lookup->key = ((SlEventRecord *) page->pdata[0])->key;
  g_clear_pointer (&lookup->details, sl_details_free);
  return run_reading_event (NULL, lookup, cancellable, error);
}

static gboolean
is_waker (const SlWake *wake, const SlSpanRef *span)
{
  return span->row != SL_NONE && span->row == wake->waker && span->start <= wake->time && wake->time <= span->end
         && sl_lane_get_kind (span->lane) == SL_KIND_STATE;
}

static gboolean
run_describing (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Lookup *lookup = data;
  SlSpanRef span = lookup->from;

  if (!sl_details_load (lookup->lod_tree, &span, lookup->workload, QUICK_SEGMENTS, &lookup->details, cancellable,
                        error))
    return FALSE;
  /* A span that was selected while it was provisional has since got its true end. */
  if (lookup->details == NULL
      && (!sl_find_relative (lookup->lod_tree, &lookup->from, SL_MOVE_HERE, &span, cancellable, error)
          || (span.row != SL_NONE && span.start == lookup->from.start
              && !sl_details_load (lookup->lod_tree, &span, lookup->workload, QUICK_SEGMENTS, &lookup->details,
                                   cancellable, error))))
    return FALSE;
  if (lookup->details != NULL && lookup->details->kind == SL_KIND_EVENT)
    return find_event (lookup, cancellable, error);
  if (lookup->details != NULL && is_waker (&lookup->wake, &span))
    return (lookup->details->stack_at_time =
                sl_stack_at_time (sl_lod_tree_get_store (lookup->lod_tree),
                                  sl_store_find_subtrace_of_row (sl_lod_tree_get_store (lookup->lod_tree), span.row),
                                  lookup->details->track_id, lookup->wake.time, error))
           != NULL;
  if (lookup->details == NULL || (lookup->details->read_until == span.end && !lookup->details->lacks_path))
    return TRUE;

  sl_job_report (run, on_described, lookup);
  g_clear_pointer (&lookup->details, sl_details_free);
  return sl_details_load (lookup->lod_tree, &span, lookup->workload, G_MAXUINT, &lookup->details, cancellable, error);
}

static void
describe_selection (SlSelection *self)
{
  if (self->values->has_event || self->values->selection.row != SL_NONE)
    sl_job_start (&self->describing, self->values->has_event ? run_reading_event : run_describing, on_described, self,
                  lookup_new (self, &self->values->selection, SL_MOVE_HERE), lookup_free);
}

static void
on_selected (SlSelection *self)
{
  const SlViewValues *values = self->values;

  if (sl_span_ref_equal (&values->selection, &self->span) && values->has_event == self->has_event
      && (!self->has_event || sl_event_key_compare (&values->event, &self->key) == 0))
    return;
  take_subject (self, values);
  g_clear_pointer (&self->details, sl_details_free);
  g_clear_pointer (&self->event, sl_event_record_unref);
  sl_job_cancel (&self->moving);
  sl_job_cancel (&self->describing);
  describe_selection (self);
  emit_changed (self);
}

static void
on_document_changed (SlSelection *self)
{
  const SlDocumentState *known = sl_document_peek (self->document);

  if (known->lod_tree != NULL
      && (known->state == SL_READ_ALL
          || (self->details == NULL && self->event == NULL && !sl_job_is_running (&self->describing))))
    describe_selection (self);
}

/* @event may be NULL. */
static void
set_selection (SlSelection *self, const SlSpanRef *span, const SlEventKey *event)
{
  SlViewValues values = *self->values;

  values.selection = *span;
  values.chosen_row = SL_NONE;
  values.path_time = SL_NO_CURSOR;
  values.has_event = event != NULL;
  values.event = event != NULL ? *event : values.event;
  sl_view_state_set (self->view, &values);
}

void
sl_selection_select (SlSelection *self, const SlSpanRef *span)
{
  sl_job_cancel (&self->moving);
  if (!sl_span_ref_equal (span, &self->values->selection) || (self->values->has_event && span->row == SL_NONE))
    set_selection (self, span, NULL);
}

void
sl_selection_select_event (SlSelection *self, SlEventKey key)
{
  sl_job_cancel (&self->moving);
  if (!self->values->has_event || sl_event_key_compare (&key, &self->values->event) != 0)
    set_selection (self, &SL_NO_SPAN, &key);
}

gboolean
sl_selection_is_busy (SlSelection *self)
{
  return sl_job_is_running (&self->describing) || sl_job_is_running (&self->moving);
}

const SlDetails *
sl_selection_get_details (SlSelection *self)
{
  return self->details;
}

const SlEventRecord *
sl_selection_get_event (SlSelection *self)
{
  return self->event;
}

void
sl_selection_show (SlSelection *self, const SlSpanRef *span)
{
  sl_view_state_fit (self->view, (SlRange){ span->start, span->end });
  sl_view_state_set_page (self->view, SL_PAGE_TIMELINE);
  sl_selection_select (self, span);
  sl_view_state_reveal_row (self->view, span->row);
  g_signal_emit (self, signals[TAKE_FOCUS], 0);
}

void
sl_selection_choose_row (SlSelection *self, guint32 row)
{
  if (row != self->values->selection.row)
    sl_selection_select (self, &SL_NO_SPAN);
  g_object_set (self->view, "chosen-row", row, NULL);
}

static gboolean
run_finding_lifetime (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Lookup *lookup = data;

  return sl_find_lifetime (sl_lod_tree_get_store (lookup->lod_tree), lookup->from.row, lookup->from.start,
                           &lookup->found, cancellable, error);
}

static void
on_lifetime_found (gpointer owner, gpointer data, const GError *error)
{
  SlSelection *self = owner;

  if (error != NULL)
    sl_view_state_say (self->view, error->message);
  else if (((const Lookup *) data)->found.row != SL_NONE)
    set_selection (self, &((const Lookup *) data)->found, NULL);
}

void
sl_selection_select_track (SlSelection *self, guint32 row)
{
  SlRange view = self->values->view;
  gint64 time =
      self->values->selection.row == row ? self->values->selection.start : view.from + (view.to - view.from) / 2;

  sl_selection_choose_row (self, row);
  if ((sl_store_get_format (sl_document_get_store (self->document))->kinds & SL_KIND_BIT (SL_KIND_LIFETIME))
      && sl_layout_get_type (sl_view_state_get_layout (self->view), row)->shape == SL_TRACK_SLOTTED)
    sl_job_start (&self->moving, run_finding_lifetime, on_lifetime_found, self,
                  lookup_new (self, &(SlSpanRef){ row, 0, time, time }, SL_MOVE_HERE), lookup_free);
}

void
sl_selection_show_path (SlSelection *self, const SlSpanRef *span, gint64 time)
{
  sl_selection_show (self, span);
  g_object_set (self->view, "path-time", time, NULL);
}

void
sl_selection_show_step (SlSelection *self, const SlCriticalStep *step)
{
  SlCriticalStep own = *step;
  SlSpanRef span = self->values->selection;

  if (sl_selection_get_step (self) == NULL)
    sl_selection_show_path (self, &span, own.start);
  else if (!sl_range_meets (self->values->view, (SlRange){ own.start, own.end }))
    sl_view_state_fit (self->view, (SlRange){ span.start, span.end });
  g_object_set (self->view, "path-time", own.start, NULL);
  g_signal_emit_by_name (self->view, "reveal", own.row);
}

void
sl_selection_show_row (SlSelection *self, guint32 row)
{
  sl_view_state_remember (self->view);
  sl_view_state_set_page (self->view, SL_PAGE_TIMELINE);
  sl_selection_choose_row (self, row);
  sl_view_state_reveal_row (self->view, row);
  g_signal_emit (self, signals[TAKE_FOCUS], 0);
}

void
sl_selection_show_range (SlSelection *self, SlRange time)
{
  gint64 margin = (time.to - time.from) / 3;

  sl_view_state_fit (self->view, (SlRange){ time.from - margin, time.to + margin });
  sl_view_state_set_page (self->view, SL_PAGE_TIMELINE);
  sl_selection_select (self, &SL_NO_SPAN);
  sl_view_state_set_range (self->view, time);
  g_signal_emit (self, signals[TAKE_FOCUS], 0);
}

void
sl_selection_show_event (SlSelection *self)
{
  g_return_if_fail (self->values->has_event);

  sl_view_state_set_cursor (self->view, self->values->event.time);
  sl_view_state_set_page (self->view, SL_PAGE_TIMELINE);
  if (self->event != NULL)
    sl_view_state_reveal_row (self->view, self->event->row);
  g_signal_emit (self, signals[TAKE_FOCUS], 0);
}

void
sl_selection_point_out (SlSelection *self, const SlSpanRef *span)
{
  SlRange view = self->values->view;
  gint64 half = (view.to - view.from) / 2, middle = span->start + MIN ((span->end - span->start) / 2, half * 3 / 4);

  if (!sl_range_meets (view, (SlRange){ span->start, span->end }))
    sl_view_state_set_view (self->view, (SlRange){ middle - half, middle - half + view.to - view.from });
  sl_selection_select (self, span);
  sl_view_state_reveal_row (self->view, span->row);
}

static void
on_moved (gpointer owner, gpointer data, const GError *error)
{
  SlSelection *self = owner;
  const Lookup *lookup = data;
  const SlSpanRef *span = &lookup->found;

  /* A link leads to its row even if no span is there. */
  if (error == NULL && lookup->move == SL_MOVE_HERE)
    sl_view_state_remember (self->view);
  g_object_set (self->view, "wake", &lookup->wake, NULL);
  if (error == NULL && lookup->move == SL_MOVE_HERE && span->row == SL_NONE)
    sl_view_state_reveal_row (self->view, lookup->from.row);

  if (error != NULL)
    sl_view_state_say (self->view, error->message);
  else if (span->row == SL_NONE)
    g_signal_emit (self, signals[DEAD_END], 0, lookup->move);
  else
    {
      sl_selection_point_out (self, span);
      g_signal_emit (self, signals[TAKE_FOCUS], 0);
    }
}

static gboolean
run_moving (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Lookup *lookup = data;
  return sl_find_relative (lookup->lod_tree, &lookup->from, lookup->move, &lookup->found, cancellable, error);
}

void
sl_selection_move (SlSelection *self, const SlSpanRef *from, SlMove move)
{
  sl_job_start (&self->moving, run_moving, on_moved, self, lookup_new (self, from, move), lookup_free);
}

/* Wakers */

SlWake
sl_selection_get_wake (SlSelection *self)
{
  const SlDetails *details = self->details;

  if (sl_selection_get_step (self) != NULL)
    return (SlWake){ .waker = SL_NONE };
  if (details != NULL && details->waker.place.row != SL_NONE)
    return (SlWake){ details->waker.place.row, details->ref.row, details->wait_ref.end, details->waker.name };
  return is_waker (&self->values->wake, &self->values->selection) ? self->values->wake : (SlWake){ .waker = SL_NONE };
}

void
sl_selection_follow_waker (SlSelection *self)
{
  Lookup *lookup = lookup_new (self, &self->details->waker.place, SL_MOVE_HERE);

  lookup->wake = sl_selection_get_wake (self);
  lookup->wake.waker_name = NULL;
  sl_job_start (&self->moving, run_moving, on_moved, self, lookup, lookup_free);
}

/* Listed spans */

static gboolean
run_finding_task (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Lookup *lookup = data;
  SlStore *store = sl_lod_tree_get_store (lookup->lod_tree);
  g_autoptr (SlSegment) home = NULL;
  const SlSpan *span;

  /* A task has no row that would tell its file. */
  if (sl_store_get_status (store).n_subtraces > 1
      && !sl_find_span (store, &lookup->from, &home, &span, cancellable, error))
    return FALSE;

  g_autoptr (SlTaskLog) task_log = sl_task_log_load (store, home != NULL ? home->subtrace : 0, lookup->task,
                                                     lookup->from.start, QUICK_SEGMENTS, cancellable, error);

  for (guint i = 0; task_log != NULL && i < task_log->lines.len && lookup->found.row == SL_NONE; i++)
    lookup->found = task_log->lines.at[i].place;
  return task_log != NULL;
}

static void
on_task_found (gpointer owner, gpointer data, const GError *error)
{
  SlSelection *self = owner;

  if (((const Lookup *) data)->found.row != SL_NONE)
    sl_selection_point_out (self, &((const Lookup *) data)->found);
  else
    sl_view_state_say (self->view,
                       error != NULL ? error->message : _ ("No span of this task was found near its start."));
}

void
sl_selection_show_listed (SlSelection *self, const SlListedSpan *span)
{
  SlListedSpan own = *span; /* The list may change under the jump. */

  sl_selection_show (self, own.place.row != SL_NONE ? &own.place
                                                    : &(SlSpanRef){ SL_NONE, 0, own.place.start, own.place.end });
  if (sl_lane_get_kind (own.place.lane) != SL_KIND_TASK || own.id == 0)
    return;

  Lookup *lookup = lookup_new (self, &own.place, SL_MOVE_HERE);

  lookup->task = own.id;
  sl_job_start (&self->moving, run_finding_task, on_task_found, self, lookup, lookup_free);
}

SlSelection *
sl_selection_new (SlDocument *document, SlViewState *view)
{
  SlSelection *self = g_object_new (SL_TYPE_SELECTION, NULL);

  self->document = sl_hold (self, document);
  self->view = sl_hold (self, view);
  self->values = sl_view_state_peek (view);
  self->span = self->values->selection;
  sl_view_state_watch (view, "selection has-event event", G_CALLBACK (on_selected), self, G_CONNECT_DEFAULT);
  sl_view_state_watch (view, "path-time", G_CALLBACK (emit_changed), self, G_CONNECT_DEFAULT);
  g_signal_connect_object (document, "changed", G_CALLBACK (on_document_changed), self, G_CONNECT_SWAPPED);
  on_document_changed (self);
  return self;
}

static void
sl_selection_finalize (GObject *object)
{
  SlSelection *self = SL_SELECTION (object);

  sl_job_cancel (&self->describing);
  sl_job_cancel (&self->moving);
  g_clear_pointer (&self->details, sl_details_free);
  g_clear_pointer (&self->event, sl_event_record_unref);
  G_OBJECT_CLASS (sl_selection_parent_class)->finalize (object);
}

static void
sl_selection_class_init (SlSelectionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_selection_finalize;
  signals[CHANGED] = sl_signal_new (klass, "changed", G_TYPE_NONE);
  signals[TAKE_FOCUS] = sl_signal_new (klass, "take-focus", G_TYPE_NONE);
  signals[DEAD_END] = sl_signal_new (klass, "dead-end", G_TYPE_UINT);
}

static void
sl_selection_init (SlSelection *self)
{
}
