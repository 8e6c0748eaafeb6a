#include "widgets/sl-session.h"

#include <math.h>

#include "widgets/sl-job.h"

#define MAX_HISTORY 100
/* Details look into this many segments at first, and into all of a longer span afterwards. */
#define QUICK_SEGMENTS 4
/* A trace of which the first news covers less than this opens on its beginning, and not on all of it. */
#define LEAST_SHOWN_FRACTION 0.04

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
  SlDetails *details;
  SlJob describing;
  SlJob moving;
};

G_DEFINE_FINAL_TYPE (SlSession, sl_session, G_TYPE_OBJECT)

enum
{
  MOVED,
  LAYOUT_CHANGED,
  DETAILS_CHANGED,
  REVEAL,
  TAKE_FOCUS,
  DEAD_END,
  MESSAGE,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

SlDocument *
sl_session_get_document (SlSession *self)
{
  return self->document;
}

const SlKnowledge *
sl_session_peek (SlSession *self)
{
  return sl_document_peek (self->document);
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
  return sl_job_is_running (&self->describing) || sl_job_is_running (&self->moving);
}

void
sl_session_say (SlSession *self, const char *message)
{
  g_signal_emit (self, signals[MESSAGE], 0, message);
}

/* The view */

SlRange
sl_session_get_extent (SlSession *self)
{
  SlRange time = sl_session_peek (self)->status.time;
  SlBootView view = sl_session_get_boot_view (self);

  if (view.boot != NULL)
    time.to = MAX (time.to, sl_boot_view_get_fit (&view).to);
  if (sl_boot_view_folds_firmware (&view))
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
  g_signal_emit (self, signals[MOVED], 0);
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
  g_signal_emit (self, signals[MOVED], 0);
}

void
sl_session_set_colouring (SlSession *self, SlColouring colouring)
{
  self->place.colouring = colouring;
  g_signal_emit (self, signals[MOVED], 0);
}

void
sl_session_set_range (SlSession *self, SlRange range)
{
  self->place.range = range;
  g_signal_emit (self, signals[MOVED], 0);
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
  self->order = order;
  sl_layout_sort (sl_session_peek (self)->layout, order);
  sl_session_set_top (self, SL_NONE, SL_NONE, 0);
  g_signal_emit (self, signals[LAYOUT_CHANGED], 0);
}

void
sl_session_fold (SlSession *self, guint32 group, gboolean is_folded)
{
  if (group == SL_NONE)
    sl_layout_fold_all (sl_session_peek (self)->layout, is_folded);
  else
    sl_layout_set_folded (sl_session_peek (self)->layout, group, is_folded);
  g_signal_emit (self, signals[LAYOUT_CHANGED], 0);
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
  g_signal_emit (self, signals[MOVED], 0);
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

/* The selection */

typedef struct
{
  SlSummary *summary;
  SlRule *workload;
  SlSpanRef from;
  SlMove move;
  SlSpanRef found;
  SlDetails *details;
} Lookup;

static Lookup *
lookup_new (SlSession *self, const SlSpanRef *from, SlMove move)
{
  Lookup *lookup = g_new (Lookup, 1);

  *lookup = (Lookup){ sl_summary_ref (sl_session_peek (self)->summary),
                      sl_rule_ref (sl_document_get_query (self->document)->workload),
                      *from,
                      move,
                      SL_NO_SPAN,
                      NULL };
  return lookup;
}

static void
lookup_free (gpointer data)
{
  Lookup *lookup = data;

  g_clear_pointer (&lookup->details, sl_details_free);
  sl_rule_unref (lookup->workload);
  sl_summary_unref (lookup->summary);
  g_free (lookup);
}

static void
on_described (gpointer owner, gpointer data, const GError *error)
{
  SlSession *self = owner;
  g_autoptr (SlDetails) old = self->details;

  self->details = g_steal_pointer (&((Lookup *) data)->details);
  if (self->details != NULL && !sl_span_ref_equal (&self->details->ref, &self->place.selection))
    {
      self->place.selection = self->details->ref;
      g_signal_emit (self, signals[MOVED], 0);
    }
  g_signal_emit (self, signals[DETAILS_CHANGED], 0);
  if (error != NULL)
    sl_session_say (self, error->message);
}

static gboolean
run_describing (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Lookup *lookup = data;
  SlSpanRef span = lookup->from;

  if (!sl_details_load (lookup->summary, &span, lookup->workload, QUICK_SEGMENTS, &lookup->details, cancellable, error))
    return FALSE;
  /* A span that was selected while it was provisional has since got its true end. */
  if (lookup->details == NULL
      && (!sl_find_relative (lookup->summary, &lookup->from, SL_MOVE_HERE, &span, cancellable, error)
          || (span.row != SL_NONE && span.start == lookup->from.start
              && !sl_details_load (lookup->summary, &span, lookup->workload, QUICK_SEGMENTS, &lookup->details,
                                   cancellable, error))))
    return FALSE;
  if (lookup->details == NULL || lookup->details->read_until == span.end)
    return TRUE;

  sl_job_report (run, on_described, lookup);
  g_clear_pointer (&lookup->details, sl_details_free);
  return sl_details_load (lookup->summary, &span, lookup->workload, G_MAXUINT, &lookup->details, cancellable, error);
}

static void
describe_selection (SlSession *self)
{
  if (self->place.selection.row != SL_NONE)
    sl_job_start (&self->describing, run_describing, on_described, self,
                  lookup_new (self, &self->place.selection, SL_MOVE_HERE), lookup_free);
}

void
sl_session_select (SlSession *self, const SlSpanRef *span)
{
  sl_job_cancel (&self->moving);
  if (!sl_span_ref_equal (span, &self->place.selection))
    {
      self->place.selection = *span;
      g_clear_pointer (&self->details, sl_details_free);
      sl_job_cancel (&self->describing);
      describe_selection (self);
      g_signal_emit (self, signals[DETAILS_CHANGED], 0);
    }
  g_signal_emit (self, signals[MOVED], 0);
}

static void
reveal_row (SlSession *self, guint32 row)
{
  const SlRow *info = sl_layout_get_row (sl_session_peek (self)->layout, row);

  if (info != NULL && sl_layout_get_group (sl_session_peek (self)->layout, info->group)->is_folded)
    sl_session_fold (self, info->group, FALSE);
  g_signal_emit (self, signals[REVEAL], 0, row);
}

void
sl_session_show (SlSession *self, const SlSpanRef *span)
{
  sl_session_fit (self, (SlRange){ span->start, span->end });
  sl_session_set_page (self, SL_PAGE_TIMELINE);
  /* A track's life is not drawn as a span. */
  sl_session_select (self, sl_lane_get_kind (span->lane) != SL_KIND_LIFE ? span : &SL_NO_SPAN);
  reveal_row (self, span->row);
  g_signal_emit (self, signals[TAKE_FOCUS], 0);
}

void
sl_session_point_out (SlSession *self, const SlSpanRef *span)
{
  SlRange view = self->place.view;
  gint64 half = (view.to - view.from) / 2, middle = span->start + MIN ((span->end - span->start) / 2, half * 3 / 4);

  if (!sl_range_meets (view, (SlRange){ span->start, span->end }))
    sl_session_set_view (self, (SlRange){ middle - half, middle - half + view.to - view.from });
  sl_session_select (self, span);
  reveal_row (self, span->row);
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
  if (error == NULL && lookup->move == SL_MOVE_HERE && span->row == SL_NONE)
    reveal_row (self, lookup->from.row);

  if (error != NULL)
    sl_session_say (self, error->message);
  else if (span->row == SL_NONE)
    g_signal_emit (self, signals[DEAD_END], 0, lookup->move);
  else
    {
      sl_session_point_out (self, span);
      g_signal_emit (self, signals[TAKE_FOCUS], 0);
    }
}

static gboolean
run_moving (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Lookup *lookup = data;
  return sl_find_relative (lookup->summary, &lookup->from, lookup->move, &lookup->found, cancellable, error);
}

void
sl_session_move (SlSession *self, const SlSpanRef *from, SlMove move)
{
  sl_job_start (&self->moving, run_moving, on_moved, self, lookup_new (self, from, move), lookup_free);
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
  self->place.boot_end = place.boot_end;
  self->place.shows_firmware = place.shows_firmware;
  sl_session_set_top (self, place.top_group, place.top_row, place.top_offset);
  g_signal_emit (self, signals[LAYOUT_CHANGED], 0);
  sl_session_set_view (self, place.view);
  sl_session_select (self, &place.selection);
}

/* The object */

static void
on_document_changed (SlSession *self)
{
  const SlKnowledge *known = sl_session_peek (self);
  if (known->summary == NULL)
    return;

  /* Groups were ordered as they appeared. Somebody who has not scrolled yet is better served by the final order. */
  if (known->state == SL_READ_ALL && !self->is_sorted && self->place.top_group == SL_NONE)
    sl_layout_sort (known->layout, self->order);
  self->is_sorted |= known->state == SL_READ_ALL;
  g_signal_emit (self, signals[LAYOUT_CHANGED], 0);

  SlRange first = known->status.n_linked > 0 ? sl_store_get_segment_time (sl_summary_get_store (known->summary), 0)
                                             : SL_RANGE_EMPTY;
  if (!self->has_view && known->boot != NULL)
    view_boot (self);
  else if (!self->has_view && known->fraction < LEAST_SHOWN_FRACTION && !sl_range_is_empty (first))
    sl_session_set_view (self, first);
  else if (!self->has_view || self->follows_trace)
    sl_session_set_view (self, sl_session_get_extent (self));
  else if (known->state == SL_READ_ALL)
    sl_session_set_view (self, self->place.view);

  if (known->state == SL_READ_ALL || (self->details == NULL && !sl_job_is_running (&self->describing)))
    describe_selection (self);
}

SlSession *
sl_session_new (SlDocument *document, const SlPlace *place)
{
  SlSession *self = g_object_new (SL_TYPE_SESSION, NULL);

  self->document = g_object_ref (document);
  self->has_view = place != NULL;
  self->place =
      place != NULL
          ? *place
          : (SlPlace){ SL_PAGE_TIMELINE, { 0, SL_LEAST_VIEW }, SL_RANGE_EMPTY, SL_NO_SPAN, SL_NONE, SL_NONE, 0 };
  g_signal_connect_object (document, "changed", G_CALLBACK (on_document_changed), self, G_CONNECT_SWAPPED);
  return self;
}

static void
sl_session_finalize (GObject *object)
{
  SlSession *self = SL_SESSION (object);

  sl_job_cancel (&self->describing);
  sl_job_cancel (&self->moving);
  g_clear_pointer (&self->details, sl_details_free);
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
  signals[MOVED] = new_signal ("moved", G_TYPE_NONE);
  signals[LAYOUT_CHANGED] = new_signal ("layout-changed", G_TYPE_NONE);
  signals[DETAILS_CHANGED] = new_signal ("details-changed", G_TYPE_NONE);
  signals[REVEAL] = new_signal ("reveal", G_TYPE_UINT);
  signals[TAKE_FOCUS] = new_signal ("take-focus", G_TYPE_NONE);
  signals[DEAD_END] = new_signal ("dead-end", G_TYPE_UINT);
  signals[MESSAGE] = new_signal ("message", G_TYPE_STRING);
}

static void
sl_session_init (SlSession *self)
{
}
