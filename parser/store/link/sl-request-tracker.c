#include "store/link/sl-request-tracker.h"

/* A server's own work around a handler takes far less. */
#define SLACK_NS 1000000

/* Time alone cannot decide. A small region around a lock covers most of just the slow requests, which would then leave
 * their handler's row. */
gboolean
sl_request_state_is_covered (const SlRequestState *self, gint64 time)
{
  gint64 inside = (self->n_open_regions > 0 ? time : self->region_end) - self->region_start;
  gint64 outside = time - self->start - inside;
  gboolean holds_all_work = self->outside_rank == 0 || self->outside_rank < self->rank;

  return self->n_regions == 1
         && (self->is_direct ? holds_all_work || inside > outside : holds_all_work && outside < MAX (inside, SLACK_NS));
}

static void
begin (SlRequestState *self, SlRequestPhase phase, gint64 time, guint32 callsite)
{
  *self = (SlRequestState){ .start = time,
                            .callsite = callsite,
                            .rest = self->rest,
                            .depth = self->depth,
                            .phase = phase,
                            .has_start = TRUE,
                            .is_of_loop = self->is_of_loop,
                            .had_regions = self->had_regions };
}

/* A region that outlives its request cannot be its child. */
static gboolean
end (SlRequestState *self, gint64 time, gboolean has_end, SlRequest *ended)
{
  gboolean was_open = self->phase == SL_REQUEST_OPEN;

  if (was_open)
    *ended = (SlRequest){ *self, MAX (time, self->start), has_end,
                          !sl_request_state_is_covered (self, time) && !(has_end && self->n_open_regions > 0) };
  self->phase = SL_REQUEST_NONE;
  return was_open;
}

/* A worker from before the trace is in a job until it first rests, unless it has marked that work itself. */
static gboolean
is_in_first_job (const SlRequestState *self)
{
  return self->phase == SL_REQUEST_UNKNOWN && !self->had_regions;
}

/* Returns FALSE if the clue lies in no request. One that was read together with the last has no arrival of its own. */
static gboolean
confirm (SlRequestState *self, const SlClue *clue)
{
  if (self->phase == SL_REQUEST_OPEN)
    return TRUE;
  if (clue->is_of_loop && !(is_in_first_job (self) && (clue->type == SL_CLUE_WORK || clue->type == SL_CLUE_REST)))
    {
      self->had_regions |= clue->type == SL_CLUE_REGION_BEGIN || clue->type == SL_CLUE_REGION_END;
      return FALSE;
    }

  gboolean has_start = self->phase != SL_REQUEST_UNKNOWN;

  begin (self, SL_REQUEST_OPEN, has_start && self->phase != SL_REQUEST_LIKELY ? clue->time : self->start,
         clue->callsite);
  self->has_start = has_start;
  return TRUE;
}

static void
take_name (SlRequestState *self, const SlClue *clue)
{
  if (self->n_open_regions == 0 && clue->type == SL_CLUE_WORK)
    self->outside_rank = MAX (self->outside_rank, clue->rank);
  if (clue->rank > self->rank || (clue->rank == self->rank && self->is_by_chance && !clue->is_by_chance))
    {
      self->callsite = clue->callsite;
      self->rank = clue->rank;
      self->is_by_chance = clue->is_by_chance;
    }
}

static void
take_region (SlRequestState *self, const SlClue *clue)
{
  if (clue->type == SL_CLUE_REGION_BEGIN && self->n_open_regions++ == 0)
    {
      self->n_regions++;
      self->region_start = clue->time;
      self->is_direct = clue->is_direct;
    }
  else if (clue->type == SL_CLUE_REGION_END && self->n_open_regions == 0)
    {
      /* It began before the trace, holds all that was seen so far, and is drawn above that. */
      self->depth = (gint16) MAX (self->depth - self->had_regions, G_MININT16);
      self->n_regions = 1;
      self->inner_ns = self->outside_rank = 0;
      self->is_direct = clue->is_direct;
      self->region_start = self->start;
      self->region_end = clue->time;
    }
  else if (clue->type == SL_CLUE_REGION_END && --self->n_open_regions == 0)
    {
      self->region_end = MAX (clue->time, self->region_start);
      self->is_direct |= clue->is_direct;
      self->inner_ns += self->region_end - self->region_start;
    }
  self->had_regions = TRUE;
}

/* A loop's first idle wait is its rest. Any other is a part of the job. */
static gboolean
take_rest (SlRequestState *self, const SlClue *clue, SlRequest *ended)
{
  if (self->rest != 0 && self->rest != clue->rank)
    return FALSE;

  gboolean has_ended = !clue->is_by_chance && confirm (self, clue) && end (self, clue->time, TRUE, ended);

  self->rest = clue->rank;
  self->is_of_loop = TRUE;
  begin (self, SL_REQUEST_RESTING, clue->time, clue->callsite);
  return has_ended;
}

gboolean
sl_request_state_take (SlRequestState *self, const SlClue *clue, SlRequest *ended)
{
  gboolean has_ended = FALSE;

  switch ((SlClueType) clue->type)
    {
    case SL_CLUE_ARRIVAL:
    case SL_CLUE_BEGIN:
      has_ended = end (self, clue->time, TRUE, ended);
      begin (self, clue->type == SL_CLUE_BEGIN ? SL_REQUEST_OPEN : SL_REQUEST_LIKELY, clue->time, clue->callsite);
      break;
    case SL_CLUE_WORK:
    case SL_CLUE_ANNOTATION:
    case SL_CLUE_REGION_BEGIN:
    case SL_CLUE_REGION_END:
      if (!confirm (self, clue))
        break;
      take_name (self, clue);
      if (clue->type == SL_CLUE_REGION_BEGIN || clue->type == SL_CLUE_REGION_END)
        take_region (self, clue);
      break;
    case SL_CLUE_TASK:
      if (self->phase == SL_REQUEST_OPEN && self->task == 0)
        self->task = clue->callsite;
      break;
    case SL_CLUE_REPLY:
      has_ended = self->phase != SL_REQUEST_NONE && confirm (self, clue) && end (self, clue->time, TRUE, ended);
      break;
    case SL_CLUE_CREATION:
      self->phase = SL_REQUEST_NONE;
      break;
    case SL_CLUE_REST:
      return take_rest (self, clue, ended);
    case SL_CLUE_WAKE:
      if (self->phase == SL_REQUEST_RESTING)
        begin (self, SL_REQUEST_OPEN, clue->time, self->callsite);
      break;
    case SL_CLUE_LOSS:
    default:
      has_ended = end (self, clue->time, FALSE, ended);
      begin (self, SL_REQUEST_UNKNOWN, clue->time, 0);
      break;
    }
  return has_ended;
}

/* What does not come back to its rest was no loop. */
gboolean
sl_request_state_finish (SlRequestState *self, gint64 time, gboolean dies, SlRequest *ended)
{
  if (!end (self, time, dies, ended))
    return FALSE;

  ended->is_span &= !(dies && self->is_of_loop);
  return TRUE;
}
