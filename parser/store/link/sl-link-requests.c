/* Carries each track's request from segment to segment. The spans themselves are added later, by sl-requests.c. */

#include "store/link/sl-link-private.h"
#include "store/link/sl-request-tracker.h"

struct _SlHeldRequest
{
  SlRequestState state;
  SlCallsite *callsite; /* these two stand for the state's indexes */
  SlCallsite *task;
  SlCallsite *presumed; /* once the state is shown: the request's callsite, or NULL if it is to be no span */
};

static void
hold (SlCallsite **place, SlCallsite *callsite)
{
  G_GNUC_UNUSED g_autoptr (SlCallsite) old = *place;

  *place = callsite != NULL ? sl_callsite_ref (callsite) : NULL;
}

void
sl_held_request_free (SlHeldRequest *self)
{
  hold (&self->callsite, NULL);
  hold (&self->task, NULL);
  hold (&self->presumed, NULL);
  g_free (self);
}

static guint32
number (SlLink *self, SlCallsite *callsite)
{
  if (callsite == NULL)
    return 0;

  /* The context knows callsites by their addresses, so none may be freed before it is written. */
  g_ptr_array_add (self->lent_callsites, sl_callsite_ref (callsite));
  return sl_context_add_callsite (self->open.writer, callsite);
}

/* An index past the segment's own is that of @held. */
static SlCallsite *
look_up (const SlLink *self, guint32 index, SlCallsite *held)
{
  const GPtrArray *callsites = self->open.segment->callsites;

  return index == 0 ? NULL : index < callsites->len ? callsites->pdata[index] : held;
}

static void
take_ended (SlLink *self, const SlLiveTrack *live, const SlRequest *request)
{
  const SlHeldRequest *held = live->request;
  SlCallsite *callsite = request->is_span ? look_up (self, request->state.callsite, held->callsite) : NULL;

  sl_range_include (&self->open.starts, request->state.start, request->state.start);
  if (request->state.n_regions > 0)
    self->was_covered[request->state.is_direct] = !request->is_span;
  if (!request->state.is_shown
      || (callsite != NULL && held->presumed != NULL ? sl_callsite_equal (callsite, held->presumed)
                                                     : callsite == held->presumed))
    return;

  if (sl_request_corrections_add (self->corrections, live->serial, request->state.start, callsite))
    self->result.revises = TRUE;
  else
    sl_diagnostics_add (self->diagnostics, &sl_diagnostic_late_parents, 1, request->end);
}

/* Requests of one server are mostly alike, so the last one that ended is the best guide. */
static void
presume (SlLink *self, SlHeldRequest *held)
{
  SlRequestState *state = &held->state;

  if (state->phase != SL_REQUEST_OPEN || state->n_regions == 0 || state->is_shown)
    return;

  state->is_shown = TRUE;
  hold (&held->presumed, state->n_regions == 1 && self->was_covered[state->is_direct] ? NULL : held->callsite);
}

static SlCarriedRequest
begin_step (SlLink *self, SlHeldRequest *held, guint32 track, gint64 given_up)
{
  held->state.callsite = number (self, held->callsite);
  held->state.task = number (self, held->task);
  return (SlCarriedRequest){ held->state, given_up, track, 0 };
}

void
sl_link_follow_requests (SlLink *self, SlLiveTrack *live, guint32 index)
{
  const SlSegment *segment = self->open.segment;
  const SlTrack *track = &segment->tracks.at[index];
  SlRequest ended;

  if (live->request == NULL && (track->first_clue == track[1].first_clue || (track->born_here && track->dies_here)))
    return;
  if (live->request == NULL)
    live->request = g_memdup2 (&(SlHeldRequest){ sl_request_state_new (live->birth) }, sizeof (SlHeldRequest));

  SlHeldRequest *held = live->request;
  SlCarriedRequest carried = begin_step (self, held, index, G_MAXINT64);

  for (guint32 i = track->first_clue; i < track[1].first_clue; i++)
    if (sl_request_state_take (&held->state, &segment->clues.at[i], &ended))
      take_ended (self, live, &ended);
  if (track->dies_here && sl_request_state_finish (&held->state, track->death, TRUE, &ended))
    take_ended (self, live, &ended);

  hold (&held->callsite, look_up (self, held->state.callsite, held->callsite));
  hold (&held->task, look_up (self, held->state.task, held->task));
  presume (self, held);
  carried.presumed = held->state.is_shown ? number (self, held->presumed) : 0;
  sl_context_carry_request (self->open.writer, &carried);
  if (track->dies_here)
    g_clear_pointer (&live->request, sl_held_request_free);
}

gboolean
sl_link_has_open_request (const SlLiveTrack *live)
{
  return live->request != NULL && live->request->state.phase == SL_REQUEST_OPEN;
}

void
sl_link_give_up_request (SlLink *self, SlLiveTrack *live, guint32 track, gint64 time)
{
  if (sl_link_has_open_request (live))
    {
      SlCarriedRequest carried = begin_step (self, live->request, track, time);
      SlRequest ended;

      sl_context_carry_request (self->open.writer, &carried);
      if (sl_request_state_finish (&live->request->state, time, FALSE, &ended))
        take_ended (self, live, &ended);
    }
  g_clear_pointer (&live->request, sl_held_request_free);
}
