#include <glib/gi18n-lib.h>

#include "analysis/details/sl-details-private.h"
#include "text/sl-humanize.h"

#define MAX_FLOWS 200
/* A task may last as long as its program, and each click would read all of that. */
#define TASK_LOG_SEGMENTS 8

void
sl_details_free (SlDetails *self)
{
  SL_VEC_FOREACH (ancestor, &self->ancestors)
    g_free (ancestor->name);
  SL_VEC_FOREACH (descendants, &self->descendants)
    g_free (descendants->longest.name);
  SL_VEC_FOREACH (log, &self->logs)
    sl_log_line_clear (log);
  SL_VEC_FOREACH (flow, &self->flows)
    g_free (flow->other.name);
  sl_vec_clear (&self->flows);
  sl_vec_clear (&self->ancestors);
  sl_vec_clear (&self->descendants);
  sl_vec_clear (&self->logs);
  sl_callsite_unref (self->callsite);
  g_clear_pointer (&self->wait, sl_callsite_unref);
  g_clear_pointer (&self->stack, g_array_unref);
  g_clear_pointer (&self->stack_at_time, g_array_unref);
  g_clear_pointer (&self->task_log, sl_task_log_free);
  g_ref_string_release (self->labels);
  g_free (self->waker.name);
  g_free (self->source.name);
  g_free (self->creator.name);
  g_clear_pointer (&self->path, sl_critical_path_unref);
  g_free (self->track);
  g_free (self->origin);
  g_free (self->workload);
  g_free (self->task);
  g_free (self);
}

/* An async span knows the track on which it began, which may have no part in the segment where it ends. */
static char *
describe_origin (const SlSegment *segment, const SlSpan *span, SlKind kind)
{
  const SlTrack *own = &segment->tracks.at[span->track];

  if ((kind != SL_KIND_REGION && kind != SL_KIND_GC) || span->id == 0 || span->id == own->id)
    return NULL;
  SL_VEC_FOREACH (track, &segment->tracks)
    if (track->id == span->id && segment->track_types[track->type].has_events)
      return sl_segment_describe_track (segment, track);
  return NULL;
}

static SlDetails *
describe (const SlSegment *segment, const SlSpan *span, const SlSpanRef *ref, const SlRule *rule)
{
  SlKind kind = sl_lane_get_kind (ref->lane);
  const SlSpan *spans = segment->spans[kind].at;
  const SlTrack *track = &segment->tracks.at[span->track];
  g_autoptr (SlStringPool) names = sl_string_pool_new ();
  g_autoptr (SlResolver) resolver = sl_resolver_new (rule, segment, kind, names);
  gboolean has_workload = kind == SL_KIND_REGION && sl_segment_callsite (segment, span)->category == SL_CATEGORY_NONE;
  guint32 workload = has_workload ? sl_resolver_get (resolver, (guint32) (span - spans)) : SL_NONE;
  SlDetails *self = g_new (SlDetails, 1);

  *self = (SlDetails){
    .ref = *ref,
    .kind = kind,
    .callsite = sl_segment_dup_callsite (segment, span),
    .flags = span->flags,
    .self_ns = (span->flags & (SL_SPAN_COUNTED | SL_SPAN_INCOMPLETE)) == SL_SPAN_COUNTED ? sl_span_self_ns (span) : -1,
    .track = sl_segment_describe_track (segment, track),
    .track_id = track->id,
    .origin = describe_origin (segment, span, kind),
    .knows_wakers = !segment->track_types[track->type].has_events,
    .workload = g_strdup (workload != SL_NONE ? sl_string_pool_get (names, workload) : ""),
    .task = g_strdup (sl_segment_owner_name (segment, span)),
    .task_id = span->owner != SL_NONE ? segment->spans[SL_KIND_TASK].at[span->owner].id : 0,
    .task_start = span->owner != SL_NONE ? MIN (segment->spans[SL_KIND_TASK].at[span->owner].start, span->start) : 0,
    .labels = g_ref_string_acquire (segment->labels->pdata[span->labels]),
    .read_until = span->end,
    .source.place = SL_NO_SPAN,
    .creator.place = SL_NO_SPAN,
    .wait_ref = SL_NO_SPAN,
    .waker.place = SL_NO_SPAN,
  };
  if (span->flags & SL_SPAN_TELLS_BUSY)
    {
      self->state_ns[SL_STATE_RUNNING] = span->busy_ns;
      self->state_ns[SL_STATE_SLEEPING] = sl_span_duration (span) - span->busy_ns;
    }
  for (; span->parent != SL_NONE && self->ancestors.len < SL_MAX_ANCESTORS; span = &spans[span->parent])
    {
      g_autofree char *caption = sl_segment_dup_caption (segment, &spans[span->parent]);

      *sl_vec_push (&self->ancestors) =
          (SlLinkedName){ g_strjoin (" · ", sl_segment_callsite (segment, &spans[span->parent])->name, caption, NULL),
                          sl_span_ref_of_parent (segment, kind, span) };
    }
  return self;
}

static SlLinkedName
find_source (SlStore *store, const SlSpan *frame)
{
  const SlNamedTrack *track = sl_store_get_named_track (store, frame->source.row);
  SlKind kind = sl_store_get_format (store)->track_types[track->type].kind;

  return (SlLinkedName){ g_strdup (track->name),
                         { frame->source.row, sl_lane_of (kind, frame->source.depth), frame->start, frame->end } };
}

/* The state of the slotted track @id at @time. An ID may have several lifetimes in one segment. */
static SlLinkedName
find_worker (const SlSegment *segment, guint8 type, guint64 id, gint64 time)
{
  SlLinkedName worker = { id != 0 ? sl_track_describe (&segment->track_types[type], id, NULL) : NULL, SL_NO_SPAN };

  SL_VEC_FOREACH (track, &segment->tracks)
    if (track->type == type && track->id == id && (worker.place.row == SL_NONE || track->first_time <= time))
      worker.place = (SlSpanRef){ track->row, SL_LANE_OF_KIND (SL_KIND_STATE), time, time };
  return worker;
}

static gboolean
add_flows (SlDetails *self, SlStore *store, int depth, GError **error)
{
  SlRange time = { self->ref.start, self->ref.end };
  g_autoptr (GArray) flows = sl_store_find_flows (store, self->ref.row, depth, time, error);

  if (flows == NULL)
    return FALSE;
  self->n_flows = flows->len;
  for (guint i = 0; i < MIN (flows->len, MAX_FLOWS); i++)
    {
      const SlNamedFlow *named = &g_array_index (flows, SlNamedFlow, i);
      const SlFlow *flow = &named->flow;
      gboolean leaves = sl_flow_end_is_at (&flow->from, self->ref.row, depth, time);
      const SlFlowEnd *own = leaves ? &flow->from : &flow->to, *other = leaves ? &flow->to : &flow->from;

      *sl_vec_push (&self->flows) =
          (SlLinkedFlow){ { g_strdup (sl_key_or_none (leaves ? named->to_name : named->from_name)),
                            { other->row, sl_lane_of (self->kind, other->depth), other->span.from, other->span.to } },
                          named->name,
                          leaves,
                          own->time,
                          other->time };
    }
  return TRUE;
}

void
sl_details_consider_wait (SlDetails *details, const SlSegment *segment, const SlSpan *span)
{
  SlCallsite *callsite = segment->callsites->pdata[span->callsite];

  if (!(SL_STATES_WAITING & 1u << callsite->state) || (span->flags & SL_SPAN_NO_END)
      || (details->wait != NULL && sl_span_duration (span) <= details->wait_ref.end - details->wait_ref.start))
    return;

  g_clear_pointer (&details->wait, sl_callsite_unref);
  g_free (details->waker.name);
  details->wait = sl_callsite_ref (callsite);
  details->wait_ref = (SlSpanRef){ details->ref.row, SL_LANE_OF_KIND (SL_KIND_STATE), span->start, span->end };
  details->waker =
      find_worker (segment, segment->tracks.at[span->track].type, details->knows_wakers ? span->id : 0, span->end);
}

static gboolean
add_creator (SlDetails *self, SlStore *store, const SlSpan *lifetime, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlSegment) birth = sl_store_get_segment (store, lifetime->origin, cancellable, error);

  if (birth != NULL)
    self->creator = find_worker (birth, sl_store_get_format (store)->worker_type, lifetime->id, lifetime->start);
  return birth != NULL;
}

static guint
count_segments (SlStore *store, const SlSegment *last, gint64 from)
{
  guint first = last->index;

  while (first > last->first_index && sl_store_get_segment_time (store, first - 1).to >= from)
    first--;
  return last->index - first + 1;
}

/* A boot has a path of its own. */
static gboolean
has_path (const SlDetails *self, SlStore *store)
{
  return !(self->flags & SL_SPAN_INCOMPLETE) && self->ref.end > self->ref.start
         && self->callsite->category == SL_CATEGORY_NONE
         && (self->kind == SL_KIND_REGION
             || (self->kind == SL_KIND_STATE && sl_store_get_format (store)->tells_wakers && self->waker.name != NULL));
}

gboolean
sl_details_load (SlLodTree *lod_tree, const SlSpanRef *ref, const SlRule *workload, guint max_segments,
                 SlDetails **details, GCancellable *cancellable, GError **error)
{
  SlStore *store = sl_lod_tree_get_store (lod_tree);
  g_autoptr (SlSegment) segment = NULL;
  const SlSpan *span;

  *details = NULL;
  if (!sl_find_span (store, ref, &segment, &span, cancellable, error))
    return FALSE;
  if (span == NULL)
    return TRUE;

  g_autoptr (SlDetails) self = describe (segment, span, ref, workload);
  SlTrack track = segment->tracks.at[span->track];
  int depth = span->depth;
  gboolean has_inside = self->kind != SL_KIND_SAMPLED_CALL
                        && ((sl_lane_is_nested (ref->lane) && self->kind != SL_KIND_CPU_SLICE)
                            || (segment->track_types[track.type].shape == SL_TRACK_SLOTTED
                                && self->kind != SL_KIND_STATE && self->kind != SL_KIND_EVENT));

  if (self->kind == SL_KIND_STATE)
    sl_details_consider_wait (self, segment, span);
  if ((self->kind == SL_KIND_REGION || self->kind == SL_KIND_UNIT) && !add_flows (self, store, span->depth, error))
    return FALSE;
  if (track.named != NULL && (self->kind == SL_KIND_PATH || self->kind == SL_KIND_CPU_SLICE)
      && span->source.row != SL_NONE)
    self->source = find_source (store, span);
  if (track.named == NULL && self->kind == SL_KIND_CPU_SLICE)
    self->source = find_worker (segment, sl_store_get_format (store)->worker_type, span->id,
                                span->start + sl_span_duration (span) / 2);
  if ((self->stack = sl_store_read_stack (store, span, error)) == NULL)
    return FALSE;
  if (self->kind == SL_KIND_LIFETIME && span->id != 0 && !add_creator (self, store, span, cancellable, error))
    return FALSE;
  if (has_path (self, store)
      && (self->lacks_path = count_segments (store, segment, span->start) > max_segments) == FALSE
      && (self->path = sl_critical_path_find (store, segment, self->kind, span, cancellable, error)) == NULL)
    return FALSE;
  guint subtrace = segment->subtrace;

  g_clear_pointer (&segment, sl_segment_unref);
  if (has_inside && !sl_details_read_inside (self, lod_tree, subtrace, &track, depth, max_segments, cancellable, error))
    return FALSE;
  if (self->task_id != 0
      && (self->task_log = sl_task_log_load (store, subtrace, self->task_id, self->task_start, TASK_LOG_SEGMENTS,
                                             cancellable, error))
             == NULL)
    return FALSE;
  *details = g_steal_pointer (&self);
  return TRUE;
}

char *
sl_details_describe (const SlDetails *details)
{
  const char *reason = details->callsite->reason;
  g_autofree char *text = g_strdup_printf (
      details->flags & SL_SPAN_INCOMPLETE ? _ ("%s%s%s on %s, at least %s from %s") : _ ("%s%s%s on %s, %s from %s"),
      details->callsite->name, reason[0] != '\0' ? ": " : "", reason, details->track,
      sl_humanize_duration (details->ref.end - details->ref.start).text,
      sl_humanize_instant (details->ref.start, 1).text);

  return sl_text_printable (text);
}
