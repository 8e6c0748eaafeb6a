/* The selected span or event, its details, and moves from it to others. */

#include "analysis/details/sl-stack-at-time.h"
#include "session/sl-session-private.h"

#include <glib/gi18n-lib.h>

/* Details look into this many segments at first, and into all of a longer span afterwards. */
#define QUICK_SEGMENTS 4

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
lookup_new (SlSession *self, const SlSpanRef *from, SlMove move)
{
  Lookup *lookup = g_new (Lookup, 1);

  *lookup = (Lookup){ sl_lod_tree_ref (sl_session_peek (self)->lod_tree),
                      sl_rule_ref (sl_document_get_query (self->document)->workload),
                      *from,
                      move,
                      SL_NO_SPAN,
                      NULL,
                      self->place.event,
                      NULL,
                      self->place.wake,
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
take_event (SlSession *self)
{
  const SlEventRecord *event = self->event;
  const SlLayout *layout = sl_session_peek (self)->layout;

  self->place.has_event = TRUE;
  self->place.event = event->key;
  if (sl_layout_get_row (layout, event->row) != NULL && sl_layout_get_type (layout, event->row)->has_events)
    self->place.selection =
        (SlSpanRef){ event->row, SL_LANE_OF_KIND (SL_KIND_EVENT), event->key.time, event->key.time };
  g_signal_emit (self, sl_session_signals[MOVED], 0);
}

/* The flame graph and Workloads open on what was last selected. A brush holds its row. */
static void
share_selection (SlSession *self)
{
  if (self->details == NULL || self->place.page != SL_PAGE_TIMELINE
      || (self->details->kind != SL_KIND_REGION && self->details->kind != SL_KIND_PATH))
    return;
  if (self->place.flame.mode != SL_FLAME_CALLERS)
    self->place.flame.function = g_intern_string (self->details->callsite->name);
  if (!sl_brush_is_set (self->place.brush) && self->details->workload[0] != '\0'
      && self->details->kind == SL_KIND_REGION && sl_session_get_rows (self).by[0] == SL_BY_WORKLOAD
      && sl_session_get_rows (self).by[1] == SL_BY_NOTHING)
    self->place.row = g_intern_string (self->details->workload);
}

static void
on_described (gpointer owner, gpointer data, const GError *error)
{
  SlSession *self = owner;
  g_autoptr (SlDetails) old = self->details;

  g_autoptr (SlEventRecord) old_event = self->event;

  self->details = g_steal_pointer (&((Lookup *) data)->details);
  self->event = g_steal_pointer (&((Lookup *) data)->event);
  if (self->event != NULL)
    take_event (self);
  share_selection (self);
  sl_session_note_decoding (self);
  if (self->details != NULL && !sl_span_ref_equal (&self->details->ref, &self->place.selection))
    {
      self->place.selection = self->details->ref;
      g_signal_emit (self, sl_session_signals[MOVED], 0);
    }
  g_signal_emit (self, sl_session_signals[DETAILS_CHANGED], 0);
  if (error != NULL)
    sl_session_say (self, error->message);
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

  g_autoptr (GPtrArray) page = sl_event_page_load (sl_lod_tree_get_store (lookup->lod_tree), &filter,
                                                   sl_event_key_before (filter.time.from), 1, cancellable, error);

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
    return (lookup->details->stack_at_time = sl_stack_at_time (sl_lod_tree_get_store (lookup->lod_tree),
                                                               lookup->details->track_id, lookup->wake.time, error))
           != NULL;
  if (lookup->details == NULL || lookup->details->read_until == span.end)
    return TRUE;

  sl_job_report (run, on_described, lookup);
  g_clear_pointer (&lookup->details, sl_details_free);
  return sl_details_load (lookup->lod_tree, &span, lookup->workload, G_MAXUINT, &lookup->details, cancellable, error);
}

void
sl_session_describe_selection (SlSession *self)
{
  if (self->place.has_event || self->place.selection.row != SL_NONE)
    sl_job_start (&self->describing, self->place.has_event ? run_reading_event : run_describing, on_described, self,
                  lookup_new (self, &self->place.selection, SL_MOVE_HERE), lookup_free);
}

static void
change_selection (SlSession *self, const SlSpanRef *span, const SlEventKey *event)
{
  self->place.selection = *span;
  self->chosen_row = SL_NONE;
  self->place.has_event = event != NULL;
  self->place.event = event != NULL ? *event : self->place.event;
  g_clear_pointer (&self->details, sl_details_free);
  g_clear_pointer (&self->event, sl_event_record_unref);
  sl_job_cancel (&self->describing);
  sl_session_describe_selection (self);
  g_signal_emit (self, sl_session_signals[DETAILS_CHANGED], 0);
}

void
sl_session_select (SlSession *self, const SlSpanRef *span)
{
  sl_job_cancel (&self->moving);
  if (!sl_span_ref_equal (span, &self->place.selection) || (self->place.has_event && span->row == SL_NONE))
    change_selection (self, span, NULL);
  g_signal_emit (self, sl_session_signals[MOVED], 0);
}

void
sl_session_select_event (SlSession *self, SlEventKey key)
{
  sl_job_cancel (&self->moving);
  if (!self->place.has_event || sl_event_key_compare (&key, &self->place.event) != 0)
    change_selection (self, &SL_NO_SPAN, &key);
  g_signal_emit (self, sl_session_signals[MOVED], 0);
}

const SlEventRecord *
sl_session_get_event (SlSession *self)
{
  return self->event;
}

void
sl_session_reveal_row (SlSession *self, guint32 row)
{
  const SlRow *info = sl_layout_get_row (sl_session_peek (self)->layout, row);

  if (sl_layout_unhide (sl_session_peek (self)->layout, row))
    g_signal_emit (self, sl_session_signals[LAYOUT_CHANGED], 0);
  if (info != NULL && sl_layout_get_group (sl_session_peek (self)->layout, info->group)->is_collapsed)
    sl_session_collapse (self, info->group, FALSE);
  g_signal_emit (self, sl_session_signals[REVEAL], 0, row);
}

void
sl_session_show (SlSession *self, const SlSpanRef *span)
{
  sl_session_fit (self, (SlRange){ span->start, span->end });
  sl_session_set_page (self, SL_PAGE_TIMELINE);
  /* A track's life is not drawn as a span. */
  sl_session_select (self, sl_lane_get_kind (span->lane) != SL_KIND_LIFETIME ? span : &SL_NO_SPAN);
  sl_session_reveal_row (self, span->row);
  g_signal_emit (self, sl_session_signals[TAKE_FOCUS], 0);
}

void
sl_session_choose_row (SlSession *self, guint32 row)
{
  if (row != self->place.selection.row)
    sl_session_select (self, &SL_NO_SPAN);
  self->chosen_row = row;
  g_signal_emit (self, sl_session_signals[MOVED], 0);
}

guint32
sl_session_get_chosen_row (SlSession *self)
{
  return self->place.selection.row != SL_NONE ? self->place.selection.row : self->chosen_row;
}

void
sl_session_show_row (SlSession *self, guint32 row)
{
  sl_session_remember (self);
  sl_session_set_page (self, SL_PAGE_TIMELINE);
  sl_session_choose_row (self, row);
  sl_session_reveal_row (self, row);
  g_signal_emit (self, sl_session_signals[TAKE_FOCUS], 0);
}

void
sl_session_show_range (SlSession *self, SlRange time)
{
  gint64 margin = (time.to - time.from) / 3;

  sl_session_fit (self, (SlRange){ time.from - margin, time.to + margin });
  sl_session_set_page (self, SL_PAGE_TIMELINE);
  sl_session_select (self, &SL_NO_SPAN);
  sl_session_set_range (self, time);
  g_signal_emit (self, sl_session_signals[TAKE_FOCUS], 0);
}

void
sl_session_show_event (SlSession *self)
{
  g_return_if_fail (self->place.has_event);

  sl_session_set_cursor (self, self->place.event.time);
  sl_session_set_page (self, SL_PAGE_TIMELINE);
  if (self->event != NULL)
    sl_session_reveal_row (self, self->event->row);
  g_signal_emit (self, sl_session_signals[TAKE_FOCUS], 0);
}

void
sl_session_point_out (SlSession *self, const SlSpanRef *span)
{
  SlRange view = self->place.view;
  gint64 half = (view.to - view.from) / 2, middle = span->start + MIN ((span->end - span->start) / 2, half * 3 / 4);

  if (!sl_range_meets (view, (SlRange){ span->start, span->end }))
    sl_session_set_view (self, (SlRange){ middle - half, middle - half + view.to - view.from });
  sl_session_select (self, span);
  sl_session_reveal_row (self, span->row);
}

static void
on_moved (gpointer owner, gpointer data, const GError *error)
{
  SlSession *self = owner;
  const Lookup *lookup = data;
  const SlSpanRef *span = &lookup->found;

  /* A link leads to its row even if no span is there. */
  if (error == NULL && lookup->move == SL_MOVE_HERE)
    sl_session_remember (self);
  self->place.wake = lookup->wake;
  if (error == NULL && lookup->move == SL_MOVE_HERE && span->row == SL_NONE)
    sl_session_reveal_row (self, lookup->from.row);

  if (error != NULL)
    sl_session_say (self, error->message);
  else if (span->row == SL_NONE)
    g_signal_emit (self, sl_session_signals[DEAD_END], 0, lookup->move);
  else
    {
      sl_session_point_out (self, span);
      g_signal_emit (self, sl_session_signals[TAKE_FOCUS], 0);
    }
}

static gboolean
run_moving (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Lookup *lookup = data;
  return sl_find_relative (lookup->lod_tree, &lookup->from, lookup->move, &lookup->found, cancellable, error);
}

void
sl_session_move (SlSession *self, const SlSpanRef *from, SlMove move)
{
  sl_job_start (&self->moving, run_moving, on_moved, self, lookup_new (self, from, move), lookup_free);
}

/* Wakers */

SlWake
sl_session_get_wake (SlSession *self)
{
  const SlDetails *details = self->details;

  if (details != NULL && details->waker.place.row != SL_NONE)
    return (SlWake){ details->waker.place.row, details->ref.row, details->wait_ref.end, details->waker.name };
  return is_waker (&self->place.wake, &self->place.selection) ? self->place.wake : (SlWake){ .waker = SL_NONE };
}

void
sl_session_follow_waker (SlSession *self)
{
  Lookup *lookup = lookup_new (self, &self->details->waker.place, SL_MOVE_HERE);

  lookup->wake = sl_session_get_wake (self);
  lookup->wake.waker_name = NULL;
  sl_job_start (&self->moving, run_moving, on_moved, self, lookup, lookup_free);
}

/* Listed spans */

static gboolean
run_finding_task (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Lookup *lookup = data;
  g_autoptr (SlTaskLog) task_log = sl_task_log_load (sl_lod_tree_get_store (lookup->lod_tree), lookup->task,
                                                     lookup->from.start, QUICK_SEGMENTS, cancellable, error);

  for (guint i = 0; task_log != NULL && i < task_log->lines.len && lookup->found.row == SL_NONE; i++)
    lookup->found = task_log->lines.at[i].place;
  return task_log != NULL;
}

static void
on_task_found (gpointer owner, gpointer data, const GError *error)
{
  if (((const Lookup *) data)->found.row != SL_NONE)
    sl_session_point_out (owner, &((const Lookup *) data)->found);
  else
    sl_session_say (owner, error != NULL ? error->message : _ ("No region of this task was found near its start."));
}

void
sl_session_show_instance (SlSession *self, const SlListedSpan *span)
{
  SlListedSpan own = *span; /* The list may change under the jump. */

  sl_session_show (self,
                   own.place.row != SL_NONE ? &own.place : &(SlSpanRef){ SL_NONE, 0, own.place.start, own.place.end });
  if (sl_lane_get_kind (own.place.lane) != SL_KIND_TASK || own.id == 0)
    return;

  Lookup *lookup = lookup_new (self, &own.place, SL_MOVE_HERE);

  lookup->task = own.id;
  sl_job_start (&self->moving, run_finding_task, on_task_found, self, lookup, lookup_free);
}
