#include "analysis/details/sl-inside.h"

#include "analysis/events/sl-event-filter.h"

/* States */

static gint64
measure_overlap (const SlSpanSet *set, const SlTrack *track, SlRange time)
{
  gint64 ns = 0;

  for (const SlMember *member = NULL; (member = sl_span_set_next_meeting (set, track->serial, time, member)) != NULL;)
    ns += sl_range_overlap ((SlRange){ member->start, member->end }, time) * member->weight;
  return ns;
}

static gint64
end_of (const SlSpan *span)
{
  return sl_span_is_open (span) ? G_MAXINT64 : span->end;
}

void
sl_segment_walk_assists (const SlSegment *segment, SlAssistFunc func, gpointer data)
{
  const SlSpan *states = segment->spans[SL_KIND_STATE].at;

  SL_VEC_FOREACH (assist, &segment->spans[SL_KIND_GC])
    {
      const SlTrack *track = &segment->tracks.at[assist->track];
      guint32 first = track->first_span[SL_KIND_STATE], end = track[1].first_span[SL_KIND_STATE];

      for (guint32 high = end, middle; (middle = (first + high) / 2) < high;)
        if (end_of (&states[middle]) > assist->start)
          high = middle;
        else
          first = middle + 1;
      for (guint32 i = first; i < end && states[i].start < end_of (assist); i++)
        {
          SlRange shared = { MAX (states[i].start, assist->start), MIN (end_of (&states[i]), end_of (assist)) };

          if (shared.from < shared.to && shared.to != G_MAXINT64
              && sl_segment_callsite (segment, &states[i])->state == SL_STATE_RUNNING)
            func (&states[i], assist, shared, data);
        }
    }
}

typedef struct
{
  const SlSpanSet *set;
  const SlSegment *segment;
  SlStateFunc func;
  gpointer data;
} StateWalk;

static void
take_assist (const SlSpan *run, const SlSpan *assist, SlRange time, gpointer data)
{
  static const SlCallsite collector = { "", "collector", "", SL_STATE_COLLECTOR };
  const StateWalk *self = data;
  gint64 ns = measure_overlap (self->set, &self->segment->tracks.at[run->track], time);

  if (ns == 0)
    return;
  self->func (sl_segment_callsite (self->segment, run), NULL, -ns, self->data);
  self->func (&collector, NULL, ns, self->data);
}

/* Searching a whole set for each state would take a tenth of an explanation's time. */
static void
walk_track (const SlSpanSet *set, const SlSegment *segment, guint32 first, guint32 end, SlStateFunc func, gpointer data)
{
  const SlSpan *states = segment->spans[SL_KIND_STATE].at;
  const SlTrack *track = &segment->tracks.at[states[first].track];
  SlRange time = SL_RANGE_EMPTY;

  if (!sl_span_set_may_have_track (set, track->serial))
    return;
  for (guint32 i = first; i < end; i++)
    sl_range_include (&time, states[i].start, states[i].end);

  const SlSpanSet near = sl_span_set_borrow_part (set, track->serial, time);

  for (guint32 i = first; near.members.len > 0 && i < end; i++)
    {
      const SlSpan *span = &states[i];
      gint64 ns = (span->flags & SL_SPAN_ENDS_HERE) && span->parent == SL_NONE
                      ? measure_overlap (&near, track, sl_span_get_time (span))
                      : 0;

      if (ns != 0)
        func (sl_segment_callsite (segment, span), span, ns, data);
    }
}

void
sl_inside_walk_states (const SlSpanSet *set, const SlSegment *segment, SlStateFunc func, gpointer data)
{
  const SlSpans *states = &segment->spans[SL_KIND_STATE];

  const SlTrack *tracks = segment->tracks.at;

  for (guint32 i = 0; i < segment->tracks.len; i++)
    if (tracks[i].first_span[SL_KIND_STATE] < tracks[i + 1].first_span[SL_KIND_STATE])
      walk_track (set, segment, tracks[i].first_span[SL_KIND_STATE], tracks[i + 1].first_span[SL_KIND_STATE], func,
                  data);
  /* What is async or added by the context lies in no track's part. */
  for (guint32 i = tracks[segment->tracks.len].first_span[SL_KIND_STATE]; i < states->len; i++)
    walk_track (set, segment, i, i + 1, func, data);
  sl_segment_walk_assists (segment, take_assist, &(StateWalk){ set, segment, func, data });
}

/* Descendants and events */

void
sl_inside_find_holders (const SlSpanSet *set, const SlSegment *segment, guint32 region, SlHolders *holders)
{
  const SlSpan *spans = segment->spans[SL_KIND_REGION].at;

  holders->len = 0;
  for (int level = 0; region != SL_NONE && level < SL_MAX_DEPTH; region = spans[region].parent, level++)
    {
      const SlMember *member = sl_span_set_find (set, segment, &spans[region]);

      if (member != NULL)
        *sl_vec_push (holders) = member;
    }
}

typedef struct
{
  const SlSpanSet *const *sets;
  guint n_sets;
  const SlSegment *segment;
  const SlTrack *track;
  SlHeldEventFunc func;
  const gpointer *data;
  SlIdMap tracks; /* that have events, by ID */
  SlHolders holders;

} EventWalk;

static const SlTrack *
find_track (const EventWalk *self, const SlEvent *event)
{
  guint32 index = sl_id_map_get (&self->tracks, event->track_id);

  if (self->track != NULL && self->track->id == event->track_id && self->track->type == event->track_type)
    return self->track;
  return index != SL_NONE ? &self->segment->tracks.at[index] : NULL;
}

/* Where a format tells an event's region, its rows are shared and say nothing of what belongs together. */
static void
on_event (const SlEvent *event, const SlEventCallsite *callsite, gpointer data)
{
  EventWalk *self = data;
  const SlTrack *track = event->region == 0 ? find_track (self, event) : NULL;

  for (guint i = 0; i < self->n_sets; i++)
    {
      const SlRange time = { event->time, event->time };
      const SlMember *latest =
          track != NULL ? sl_span_set_next_meeting (self->sets[i], track->serial, time, NULL) : NULL;

      sl_inside_find_holders (self->sets[i], self->segment, event->region - 1, &self->holders);
      if (self->holders.len > 0 || latest != NULL)
        self->func (event, callsite, &self->holders, latest, self->data[i]);
    }
}

gboolean
sl_inside_walk_events (const SlSpanSet *const *sets, guint n_sets, SlStore *store, const SlSegment *segment,
                       const SlTrack *track, guint roles, SlHeldEventFunc func, const gpointer *data, GError **error)
{
  EventWalk walk = { sets, n_sets, segment, track, func, data };

  if (roles == 1u << SL_EVENT_LOG && segment->lacks_logs)
    return TRUE;

  SL_VEC_FOREACH (own, &segment->tracks)
    if (own->type == sl_store_get_format (store)->worker_type || own->named != NULL)
      *sl_id_map_put (&walk.tracks, own->id) = (guint32) (own - segment->tracks.at);

  gboolean is_done = sl_events_walk (store, segment->index, &SL_ALL_EVENTS, roles, on_event, &walk, error);

  sl_id_map_clear (&walk.tracks);
  sl_vec_clear (&walk.holders);
  return is_done;
}
