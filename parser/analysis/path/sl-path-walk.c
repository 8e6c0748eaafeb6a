#include "analysis/path/sl-path-walk.h"

#include <glib/gi18n-lib.h>

#include "model/sl-lane.h"

/* For one of the span's own waits or children. This bounds both a long chain of wake-ups and a cycle of them. */
#define MOST_FOREIGN_STATES 100000

#define MOST_NAMED_LEVELS 64

#define UNKNOWN_START G_MININT64

const SlCallsite sl_path_lost = { "", N_ ("(lost data)"), "" },
                 sl_path_too_long = { "", N_ ("(path too long to follow)"), "" };
static const SlCallsite running = { "running", "running", "", SL_STATE_RUNNING };

/* A subject that the walk is in. It goes back to the one below at `limit`. */
typedef struct
{
  guint64 subject;
  gint64 limit;
  SlPathStep step;          /* its track, and a span's own cause */
  const SlCallsite *region; /* for the time in which it has none itself */
  gboolean is_running;      /* it is known to run now, though that state may end in a later segment */
  SlStackRef next_stack;    /* of its event that comes next */
  SlStepCause contention;   /* only its wait and its release, if there was such on the way here */
  gint64 end;               /* of a span, as far as it lies on the path */
} Frame;

/* A stretch of one cause that the walk is going back through. */
typedef struct
{
  SlStepCause cause; /* its `what` is NULL if there is none */
  gint64 start;
  const SlCallsite *region; /* of one in which regions cannot change */
  guint64 creator;
  gboolean lacks_start;
} Stretch;

struct _SlPathWalk
{
  const SlFormat *format;
  SlSpanRef span;
  SlKind kind;
  gboolean follows_wakers;
  guint next_segment;
  gint64 time;
  SL_VEC (Frame) frames;
  Stretch state, interruption;
  SlPathStep pending; /* which may still grow backwards */
  SlStepCause own_wait;
  guint n_foreign_states;
  GPtrArray *callsites; /* the arrays of the segments that it has left, or NULL */
  GStringChunk *names;  /* of its steps, or NULL */

  /* During a call. */
  SlSchedule *schedule;
  const SlSegment *segment;
  const SlPathSink *sink;
};

SlPathWalk *
sl_path_walk_new (const SlFormat *format)
{
  return g_memdup2 (&(SlPathWalk){ format }, sizeof (SlPathWalk));
}

void
sl_path_walk_free (SlPathWalk *self)
{
  sl_vec_clear (&self->frames);
  g_clear_pointer (&self->callsites, g_ptr_array_unref);
  g_clear_pointer (&self->names, g_string_chunk_free);
  g_free (self);
}

guint
sl_path_walk_get_next (const SlPathWalk *self)
{
  return self->next_segment;
}

static SlStackRef
stack_of (const SlPathWalk *self, const SlSpan *span)
{
  /* Where workers are followed, a span's ID is no part of its stack's meaning. A loaded span has no stack at all. */
  return span->flags & SL_SPAN_TELLS_BUSY || span->stack == 0
             ? (SlStackRef){ 0 }
             : (SlStackRef){ span->stack, span->origin, self->format->tells_wakers ? 0 : span->id };
}

static void
place_on_track (const SlPathWalk *self, SlPathStep *step, const SlTrack *track)
{
  step->track_id = track->id;
  step->row = track->row;
  step->track_type = &self->segment->track_types[track->type];
  step->named = track->named;
  step->title = track->title != 0 ? self->segment->callsites->pdata[track->title] : NULL;
}

/* Steps */

static void
flush (SlPathWalk *self)
{
  if (self->pending.start < self->pending.end)
    self->sink->take_step (&self->pending, self->sink->data);
  self->pending.end = self->pending.start;
}

static void
blame_contention (SlStepCause *cause, const SlStepCause *contention)
{
  cause->is_contended = contention->wait != NULL || (cause->what->traits & SL_CALLSITE_CONTENDED);
  if (contention->wait == NULL)
    return;
  cause->wait = contention->wait;
  cause->waiter = contention->waiter;
  cause->release = contention->release;
}

/* Gives the time back to @until to @cause, in the step that is pending if there is one. */
static void
give (SlPathWalk *self, const SlStepCause *cause, const SlCallsite *region, gint64 until)
{
  if (until >= self->time)
    return;

  if (self->pending.start == self->pending.end)
    {
      self->pending = sl_vec_last (&self->frames)->step;
      self->pending.end = self->time;
      self->pending.cause = *cause;
      self->pending.span = self->span;
      if (self->follows_wakers && self->frames.len > 1)
        {
          self->pending.cause.wait = self->own_wait.what;
          self->pending.cause.waiter = self->own_wait.stack;
        }
      if (self->sink->looks_for_contention)
        blame_contention (&self->pending.cause, &sl_vec_last (&self->frames)->contention);
    }
  if (cause->what == &running && self->pending.cause.source != SL_STACK_OF_SAMPLE)
    {
      SlStackRef sample = sl_schedule_find_sample (self->schedule, self->pending.track_id, until, self->time);

      self->pending.cause.stack = sample.stack != 0 ? sample : self->pending.cause.stack;
      self->pending.cause.source = sample.stack != 0 ? SL_STACK_OF_SAMPLE : SL_STACK_OF_NEXT_EVENT;
    }
  if (self->sink->take_region != NULL)
    self->sink->take_region (region, self->time - until, self->sink->data);
  self->pending.start = self->time = until;
}

/* Leaves the rest of the present subject's time unexplained. */
static void
give_up (SlPathWalk *self, const SlCallsite *why)
{
  const Frame *frame = sl_vec_last (&self->frames);

  flush (self);
  give (self, &(SlStepCause){ why }, frame->region, frame->limit);
}

/* Returns the time at which the interruption of @subject ends that comes next going back, if that is after @until. */
static gint64
find_interruption (SlPathWalk *self, guint64 subject, gint64 until)
{
  SlKind kind;
  const SlSpan *span = sl_schedule_find_interruption (self->schedule, subject, self->time, &kind);

  if (span == NULL || self->interruption.cause.what != NULL)
    return until;
  if (!sl_span_is_open (span) && span->end < self->time)
    return MAX (span->end, until);

  flush (self);
  self->interruption = (Stretch){ { sl_segment_callsite (self->segment, span),
                                    subject != SL_EVERY_SUBJECT ? stack_of (self, span) : (SlStackRef){ 0 } },
                                  span->start };
  return until;
}

/* The same as give(), but for the time of any interruptions. It may stop early. */
static void
give_uninterrupted (SlPathWalk *self, const SlStepCause *cause, const SlCallsite *region, gint64 until)
{
  Stretch *interruption = &self->interruption;
  gint64 plain_until = find_interruption (self, SL_EVERY_SUBJECT, until);

  if (cause->what->state != SL_STATE_RUNNABLE)
    plain_until = find_interruption (self, sl_vec_last (&self->frames)->subject, plain_until);
  if (interruption->cause.what == NULL)
    {
      give (self, cause, region, plain_until);
      return;
    }

  give (self, &interruption->cause, region, MAX (interruption->start, until));
  if (self->time <= interruption->start)
    {
      flush (self);
      interruption->cause.what = NULL;
    }
}

/* The earliest time that this segment tells of. */
static gint64
get_floor (const SlPathWalk *self)
{
  return MAX (sl_vec_last (&self->frames)->limit,
              self->segment->index > self->segment->first_index ? self->segment->time.from : G_MININT64);
}

static void
end_stretch (SlPathWalk *self)
{
  flush (self);
  self->state.cause.what = self->interruption.cause.what = NULL;
}

/* Returns FALSE if the walk has gone through too much for one wait or child of the span's own. */
static gboolean
may_go_on (SlPathWalk *self)
{
  self->n_foreign_states = self->frames.len > 1 ? self->n_foreign_states + 1 : 0;
  return self->n_foreign_states <= MOST_FOREIGN_STATES;
}

/* Spans with parents */

static const char *
extend_names (SlPathWalk *self, const char *name)
{
  const char *above = self->frames.len > 0 ? sl_vec_last (&self->frames)->step.cause.names : NULL;
  g_autofree char *names =
      above != NULL && self->frames.len < MOST_NAMED_LEVELS ? g_strjoin (";", above, name, NULL) : NULL;

  if (self->names == NULL)
    self->names = g_string_chunk_new (256);
  return g_string_chunk_insert_const (self->names, names != NULL ? names : name);
}

static void
enter_span (SlPathWalk *self, const SlSpan *span, gint64 limit)
{
  const SlCallsite *callsite = sl_segment_callsite (self->segment, span);
  const SlTrack *track = &self->segment->tracks.at[span->track];
  Frame frame = { sl_span_get_subject (self->segment, span), MAX (span->start, limit), .region = callsite,
                  .step = { .cause = { callsite, track->named == NULL ? stack_of (self, span) : (SlStackRef){ 0 } },
                            .level = self->frames.len,
                            .lane = sl_lane_of (self->kind, span->depth) } };

  frame.end = self->time;
  frame.step.cause.names = self->format->clock_error > 0 ? extend_names (self, callsite->name) : NULL;
  place_on_track (self, &frame.step, track);
  *sl_vec_push (&self->frames) = frame;
}

/* Each of the functions that take a turn returns FALSE if it needs an earlier segment. */
static gboolean
take_turn_in_span (SlPathWalk *self)
{
  const Frame *frame = sl_vec_last (&self->frames);
  gint64 error = self->format->clock_error,
         latest_end = error > 0 && self->time == frame->end ? SL_RANGE_ALL.to : self->time + error;
  const SlSpan *child = sl_schedule_find_child (self->schedule, self->kind, frame->subject, self->time, latest_end);
  gint64 until = child != NULL ? MAX (child->end, frame->limit) : get_floor (self);

  if (until < self->time && self->kind == SL_KIND_REGION)
    give_uninterrupted (self, &frame->step.cause, frame->region, until);
  else if (until < self->time)
    give (self, &frame->step.cause, frame->region, until);
  else if (child == NULL)
    return FALSE;
  else
    {
      end_stretch (self);
      enter_span (self, child, frame->limit);
    }
  return TRUE;
}

/* Workers */

static void
switch_to (Frame *frame, guint64 worker, SlStackRef stack)
{
  frame->subject = frame->step.track_id = worker;
  frame->step.row = SL_NONE;
  frame->is_running = TRUE;
  frame->next_stack = stack;
}

static const SlCallsite *
find_region (SlPathWalk *self, const SlTrack *worker, gint64 *since)
{
  const SlSpan *region = worker != NULL && self->sink->take_region != NULL
                             ? sl_schedule_find_region (self->schedule, worker, self->time, since)
                             : NULL;

  return region != NULL ? sl_segment_callsite (self->segment, region) : NULL;
}

/* A request that another request wakes has been waiting for its turn, as at a pool that is made of a channel. Of
 * the waits in package sync, the stack has already told. */
static gboolean
is_contended (SlPathWalk *self, const SlSpan *wait)
{
  if (sl_segment_callsite (self->segment, wait)->traits & SL_CALLSITE_CONTENDED)
    return TRUE;

  const SlTrack *waker = self->frames.len == 1 && self->segment->tracks.at[wait->track].has_requests
                             ? sl_schedule_find_worker (self->schedule, wait->id, self->time)
                             : NULL;

  return waker != NULL && waker->has_requests
         && !g_str_has_prefix (sl_segment_callsite (self->segment, wait)->reason, "sync");
}

static void
follow_wait (SlPathWalk *self, const SlSpan *wait, const SlCallsite *region)
{
  Frame *frame = sl_vec_last (&self->frames), waker = *frame;

  if (self->frames.len == 1)
    self->own_wait = (SlStepCause){ sl_segment_callsite (self->segment, wait), stack_of (self, wait) };
  frame->next_stack = stack_of (self, wait);
  waker.limit = MAX (wait->start, frame->limit);
  waker.region = region != NULL ? region : frame->region;
  waker.step.level++;
  switch_to (&waker, wait->id, sl_schedule_get_wake_stack (self->schedule, wait));

  if (self->sink->looks_for_contention && is_contended (self, wait))
    {
      if (waker.contention.wait == NULL)
        waker.contention =
            (SlStepCause){ .wait = sl_segment_callsite (self->segment, wait), .waiter = stack_of (self, wait) };
      waker.contention.release = waker.next_stack;
    }
  /* A worker that has nothing more to tell need not be come back to. */
  *(waker.limit == frame->limit && self->frames.len > 1 ? frame : sl_vec_push (&self->frames)) = waker;
}

static void
begin_state (SlPathWalk *self, const SlTrack *worker, const SlSpan *span)
{
  Frame *frame = sl_vec_last (&self->frames);
  const SlCallsite *state = span != NULL ? sl_segment_callsite (self->segment, span) : &running;
  const SlCallsite *region = find_region (self, worker, &(gint64){ 0 });

  frame->is_running = FALSE;
  if (!may_go_on (self))
    give_up (self, &sl_path_too_long);
  else if (span == NULL || (SL_STATES_RUNNING & 1u << state->state))
    self->state = (Stretch){ { &running, frame->next_stack, SL_STACK_OF_NEXT_EVENT },
                             span != NULL ? span->start : UNKNOWN_START,
                             region,
                             .lacks_start = span != NULL && (span->flags & SL_SPAN_NO_START) };
  else if ((SL_STATES_WAITING & 1u << state->state) && span->id != 0 && !(state->traits & SL_CALLSITE_ROOT_CAUSE))
    follow_wait (self, span, region);
  else
    {
      self->state = (Stretch){ { state, stack_of (self, span) },
                               span->start,
                               region,
                               state->state == SL_STATE_RUNNABLE ? span->id : 0,
                               (span->flags & SL_SPAN_NO_START) != 0 };
      frame->next_stack = stack_of (self, span);
    }
}

static void
end_state (SlPathWalk *self, const SlTrack *worker)
{
  gboolean is_born_here = worker != NULL && worker->born_here;

  end_stretch (self);
  if (self->state.lacks_start)
    give_up (self, &sl_path_lost);
  else if (self->state.creator != 0)
    switch_to (sl_vec_last (&self->frames), self->state.creator,
               is_born_here ? sl_schedule_get_wake_stack (
                   self->schedule, &self->segment->spans[SL_KIND_STATE].at[worker->first_span[SL_KIND_STATE]])
                            : (SlStackRef){ 0 });
}

static gboolean
take_turn_in_state (SlPathWalk *self, const SlTrack *worker)
{
  const Frame *frame = sl_vec_last (&self->frames);
  Stretch *state = &self->state;
  const SlSpan *last = state->start == UNKNOWN_START && worker != NULL
                           ? sl_schedule_find_state (self->schedule, worker, self->time)
                           : NULL;

  /* A run that ends in a later segment began where the state before it ended. */
  if (last != NULL)
    {
      state->start = last->end;
      state->lacks_start = (last->flags & SL_SPAN_NO_END) != 0;
    }
  if (self->time <= state->start)
    {
      end_state (self, worker);
      return TRUE;
    }

  gint64 until = MAX (state->start, get_floor (self)), since = G_MININT64;

  if (until >= self->time)
    return FALSE;
  if (state->cause.what == &running && worker != NULL)
    {
      state->region = find_region (self, worker, &since);
      until = MAX (until, MIN (since, self->time - 1));
    }

  const SlCallsite *region = state->region != NULL ? state->region : frame->region;

  (state->cause.what == &running || state->cause.what->state == SL_STATE_RUNNABLE ? give_uninterrupted : give) (
      self, &state->cause, region, until);
  return TRUE;
}

static gboolean
take_turn_in_worker (SlPathWalk *self)
{
  Frame *frame = sl_vec_last (&self->frames);
  const SlTrack *worker = sl_schedule_find_worker (self->schedule, frame->subject, self->time);

  if (worker != NULL)
    frame->step.row = worker->row;
  if (self->state.cause.what != NULL)
    return take_turn_in_state (self, worker);

  const SlSpan *span = worker != NULL ? sl_schedule_find_state (self->schedule, worker, self->time) : NULL;

  if (span != NULL && span->end >= self->time && !(span->flags & SL_SPAN_NO_END))
    begin_state (self, worker, span);
  else if (frame->is_running)
    begin_state (self, worker, NULL);
  else if (span == NULL && sl_schedule_may_be_earlier (self->schedule, self->time))
    return FALSE;
  else
    give_up (self, &sl_path_lost);
  return TRUE;
}

/* The walk */

void
sl_path_walk_begin (SlPathWalk *self, SlSchedule *schedule, SlKind kind, const SlSpan *span, gint64 from)
{
  const SlSegment *segment = self->segment = sl_schedule_get_segment (schedule);
  const SlTrack *track = &segment->tracks.at[span->track];
  guint64 worker = !self->format->tells_wakers                ? 0
                   : kind == SL_KIND_TASK                     ? sl_schedule_find_task_end (schedule, span->id)
                   : track->type == self->format->worker_type ? track->id
                                                              : 0;

  self->kind = kind;
  self->span = sl_span_ref_of (segment, kind, span);
  self->follows_wakers = worker != 0;
  self->next_segment = segment->index;
  self->time = self->pending.start = self->pending.end = span->end;
  self->frames.len = self->n_foreign_states = 0;
  self->state.cause.what = self->interruption.cause.what = NULL;
  enter_span (self, span, from);
  if (worker == 0)
    return;

  Frame *frame = sl_vec_last (&self->frames);

  frame->step = (SlPathStep){ .track_type = &segment->track_types[self->format->worker_type],
                              .lane = SL_LANE_OF_KIND (SL_KIND_STATE) };
  switch_to (frame, worker, (SlStackRef){ 0 });
}

gboolean
sl_path_walk_advance (SlPathWalk *self, SlSchedule *schedule, const SlPathSink *sink)
{
  self->schedule = schedule;
  self->segment = sl_schedule_get_segment (schedule);
  self->sink = sink;

  while (self->frames.len > 0)
    if (self->time <= sl_vec_last (&self->frames)->limit)
      {
        end_stretch (self);
        self->frames.len--;
      }
    else if ((sl_range_is_empty (self->segment->time)
              || !(self->follows_wakers ? take_turn_in_worker : take_turn_in_span) (self)))
      {
        if (self->segment->index > self->segment->first_index)
          break;
        give_up (self, &sl_path_lost);
      }
  if (self->frames.len == 0)
    return TRUE;

  if (self->callsites == NULL)
    self->callsites = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_ptr_array_add (self->callsites, g_ptr_array_ref (self->segment->callsites));
  self->next_segment = self->segment->index - 1;
  return FALSE;
}
