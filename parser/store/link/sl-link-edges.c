/* Pairs a segment's edges with the spans that are held, by the same three rules as the builder. */

#include "store/link/sl-link-private.h"

static const SlSpan *
local_span (const SlLink *self, const SlEdge *edge)
{
  return &self->open.segment->spans[edge->kind].at[edge->index];
}

static SlCallsite *
local_callsite (const SlLink *self, const SlSpan *span)
{
  return self->open.segment->callsites->pdata[span->callsite];
}

/* Ends a held span as the segment's span at @edge ends. */
static void
end_as (SlLink *self, SlOpenSpan *span, const SlEdge *edge)
{
  const SlSpan *local = local_span (self, edge);

  sl_open_spans_identify (&self->open, span, edge->index);
  sl_open_spans_end (&self->open, span, local->track, local->end, !(local->flags & SL_SPAN_NO_END));
}

void
sl_link_abandon (SlLink *self, SlLiveTrack *live, guint32 track, gint64 time, gboolean keep_life)
{
  for (; live->nest != NULL; live->nest = live->nest->below)
    sl_open_spans_end (&self->open, live->nest, track, time, FALSE);
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    if (live->serial_spans[kind] != NULL && !(keep_life && kind == SL_KIND_LIFETIME))
      sl_open_spans_end (&self->open, g_steal_pointer (&live->serial_spans[kind]), track, time, FALSE);
  live->has_gap = TRUE;
}

/* Nested spans */

static void
place_run (SlLink *self, SlLiveTrack *live, guint32 track, const SlEdge *edge)
{
  SlOpenSpan *parent = live->nest;

  if (parent != NULL)
    {
      sl_open_spans_touch (&self->open, parent, track);
      sl_time_add (&parent->inner_ns, edge->total_ns);
    }
  *sl_vec_push (&self->open.runs) =
      (SlRun){ edge->index, edge->end, parent, parent != NULL ? parent->depth + 1 : live->base_depth };
}

static void
end_without_beginning (SlLink *self, SlLiveTrack *live, guint32 track, const SlEdge *edge)
{
  const SlSegment *segment = self->open.segment;
  SlOpenSpan *span = sl_open_spans_hold (&self->open, SL_KIND_REGION, edge->index);
  gboolean had_regions_before = (live->kinds_seen & SL_KIND_BIT (SL_KIND_REGION)) != 0;
  gboolean had_regions = had_regions_before || edge->index > segment->tracks.at[track].first_span[SL_KIND_REGION];
  SlRange time = { MIN (live->birth, span->end), span->end };

  if (live->nest != NULL || edge->type == SL_EDGE_INNER_END)
    sl_diagnostics_add (self->diagnostics, &sl_diagnostic_stray_end, 1, span->end);
  else if (!live->has_gap && !had_regions)
    span->start = time.from;
  else if (!live->has_gap
           && sl_late_parents_add (self->late_parents, live->serial, segment->index, span->callsite, time))
    {
      span->start = time.from;
      live->base_depth--;
      self->result.revises |= had_regions_before;
    }
  else if (!live->has_gap)
    sl_diagnostics_add (self->diagnostics, &sl_diagnostic_late_parents, 1, span->end);
  span->depth = live->base_depth;
}

/* A region that ends out of order leaves a child open, whose run has already been taken from its self time in full. */
static void
give_back_overhang (SlLink *self, SlOpenSpan *parent, const SlEdge *end)
{
  const SlSpan *spans = self->open.segment->spans[SL_KIND_REGION].at, *child = &spans[end->index];
  const SlRun *run = sl_vec_last (&self->open.runs);

  while (child->flags & SL_SPAN_NO_START)
    child--;
  while (child->parent != SL_NONE)
    child = &spans[child->parent];
  while (run->first > child - spans)
    run--;
  if (run->parent == parent && !(child->flags & SL_SPAN_INCOMPLETE))
    parent->inner_ns -= sl_range_overlap (sl_span_get_time (child), (SlRange){ parent->end, child->end });
}

static void
end_nested (SlLink *self, SlLiveTrack *live, guint32 track, const SlEdge *edge)
{
  const SlSpan *local = local_span (self, edge);
  SlOpenSpan **place = &live->nest;

  while (*place != NULL && !sl_callsite_equal ((*place)->callsite, local_callsite (self, local)))
    place = &(*place)->below;
  if (*place == NULL)
    {
      end_without_beginning (self, live, track, edge);
      return;
    }
  if (place != &live->nest || edge->type == SL_EDGE_INNER_END)
    sl_diagnostics_add (self->diagnostics, &sl_diagnostic_misnested, 1, local->end);
  end_as (self, *place, edge);
  if (edge->type == SL_EDGE_INNER_END)
    give_back_overhang (self, *place, edge);
  *place = (*place)->below;
}

static void
hold_nested (SlLink *self, SlLiveTrack *live, const SlEdge *edge)
{
  SlOpenSpan *span = sl_open_spans_hold (&self->open, SL_KIND_REGION, edge->index);
  SlOpenSpan *parent = sl_open_spans_find (&self->open, SL_KIND_REGION, local_span (self, edge)->parent);

  if (parent != NULL)
    span->depth = sl_depth_add (parent->depth, 1);
  else
    {
      const SlRun *run = sl_vec_last (&self->open.runs);
      while (run->first > edge->index)
        run--;
      parent = run->parent;
      span->depth = sl_depth_add (run->depth, 0);
    }
  sl_open_span_set_parent (span, parent);
  if (!span->has_ended)
    {
      span->below = live->nest;
      live->nest = span;
    }
}

/* Serial spans */

/* A later segment may know more of a span than the one in which it began: its name, its reason or its stack. */
static void
learn_from (SlLink *self, SlOpenSpan *span, const SlSpan *local)
{
  SlCallsite *callsite = local_callsite (self, local);

  if (sl_callsite_yields_to (span->callsite, callsite)
      || (span->callsite->reason[0] == '\0' && callsite->reason[0] != '\0'))
    {
      sl_callsite_unref (span->callsite);
      span->callsite = sl_callsite_ref (callsite);
    }
  if (span->stack == 0)
    {
      span->stack = local->stack;
      span->origin = local->origin;
    }
  if (local->id != 0)
    span->id = local->id;
}

/* A runnable state has the stack of the wait before it, which the segment lacked. Returns the state if it is open. */
static SlOpenSpan *
pass_on_stack (SlLink *self, const SlOpenSpan *wait, const SlEdge *edge)
{
  const SlSpan *next = local_span (self, edge) + 1;

  if (wait->stack == 0 || edge->index + 1 == self->open.segment->tracks.at[next[-1].track + 1].first_span[edge->kind]
      || (next->flags & SL_SPAN_NO_START) || local_callsite (self, next)->state != SL_STATE_RUNNABLE
      || next->stack != 0)
    return NULL;

  SlOpenSpan *runnable = sl_open_spans_hold (&self->open, edge->kind, edge->index + 1);

  runnable->stack = wait->stack;
  runnable->origin = wait->origin;
  runnable->is_as_decoded = FALSE;
  return runnable->has_ended ? NULL : runnable;
}

static void
join_serial (SlLink *self, SlLiveTrack *live, guint32 track, const SlEdge *edge)
{
  const SlSpan *local = local_span (self, edge);
  SlOpenSpan **held = &live->serial_spans[edge->kind];
  gboolean continues = local->flags & SL_SPAN_NO_START;

  if (*held != NULL && continues && edge->kind == SL_KIND_STATE
      && !g_str_equal ((*held)->callsite->name, local_callsite (self, local)->name))
    {
      sl_diagnostics_add (self->diagnostics, &sl_diagnostic_state_jump, 1, local->start);
      sl_link_abandon (self, live, track, local->start, TRUE);
    }
  else if (*held != NULL && !continues)
    sl_open_spans_end (&self->open, g_steal_pointer (held), track, local->start, FALSE);
  if (!continues)
    return;

  if (*held != NULL)
    {
      learn_from (self, *held, local);
      if (local->flags & SL_SPAN_ENDS_HERE)
        {
          end_as (self, *held, edge);
          *held = pass_on_stack (self, *held, edge);
        }
      return;
    }

  SlOpenSpan *span = sl_open_spans_hold (&self->open, edge->kind, edge->index);
  span->flags |= SL_SPAN_BEGINS_HERE;
  if (!(live->kinds_seen & SL_KIND_BIT (edge->kind)))
    span->start = MIN (span->start, live->birth);
  *held = span->has_ended ? NULL : span;
}

void
sl_link_pair_track (SlLink *self, SlLiveTrack *live, guint32 track)
{
  const SlSegment *segment = self->open.segment;
  const SlTrack *part = &segment->tracks.at[track];

  /* A segment tells which regions a track is in, even if none of them changes there. */
  if (live->nest != NULL)
    sl_open_spans_touch (&self->open, live->nest, track);

  /* So it does of a pause that lasts all through it. */
  if (self->track_types[part->type].shape == SL_TRACK_PAUSES && live->serial_spans[SL_KIND_GC] != NULL
      && part->first_edge == part[1].first_edge)
    sl_open_spans_touch (&self->open, live->serial_spans[SL_KIND_GC], track);

  for (guint32 i = part->first_edge; i < part[1].first_edge; i++)
    {
      const SlEdge *edge = &segment->edges.at[i];
      switch ((SlEdgeType) edge->type)
        {
        case SL_EDGE_RUN:
          place_run (self, live, track, edge);
          break;
        case SL_EDGE_END:
        case SL_EDGE_INNER_END:
          end_nested (self, live, track, edge);
          break;
        case SL_EDGE_OPEN:
          hold_nested (self, live, edge);
          break;
        case SL_EDGE_SERIAL_FIRST:
          join_serial (self, live, track, edge);
          break;
        case SL_EDGE_SERIAL_LAST:
          if (live->serial_spans[edge->kind] == NULL)
            live->serial_spans[edge->kind] = sl_open_spans_hold (&self->open, edge->kind, edge->index);
          break;
        case SL_EDGE_ABANDON:
          sl_link_abandon (self, live, track, edge->time, TRUE);
          break;
        case SL_EDGE_KEYED:
        default:
          break;
        }
    }
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    if (part[1].first_span[kind] > part->first_span[kind])
      live->kinds_seen |= SL_KIND_BIT (kind);
}

/* Keyed spans */

static void
pair_task (SlLink *self, const SlEdge *edge)
{
  const SlSpan *local = local_span (self, edge);
  SlOpenSpan *held = g_hash_table_lookup (self->tasks, &local->id);

  if (local->flags & SL_SPAN_BEGINS_HERE)
    {
      SlOpenSpan *span = sl_open_spans_hold (&self->open, SL_KIND_TASK, edge->index);
      if (span->has_ended)
        return;
      g_hash_table_replace (self->tasks, &span->id, span);
      if (held != NULL)
        sl_open_spans_end (&self->open, held, local->track, local->start, FALSE);
    }
  else if (held != NULL)
    {
      sl_open_spans_identify (&self->open, held, edge->index);
      if (local->flags & SL_SPAN_ENDS_HERE)
        {
          g_hash_table_remove (self->tasks, &local->id);
          end_as (self, held, edge);
        }
    }
  else if (local->flags & SL_SPAN_ENDS_HERE)
    sl_open_spans_hold (&self->open, SL_KIND_TASK, edge->index)->start = local->end;
}

void
sl_link_pair_tasks (SlLink *self)
{
  const SlSegment *segment = self->open.segment;
  guint32 first = segment->tracks.at[segment->tracks.len].first_edge;

  for (guint32 i = first; i < segment->edges.len; i++)
    pair_task (self, &segment->edges.at[i]);

  for (guint32 i = first; i < segment->edges.len; i++)
    {
      const SlSpan *local = local_span (self, &segment->edges.at[i]);
      SlOpenSpan *parent = sl_open_spans_find (&self->open, SL_KIND_TASK, local->parent);
      if (parent != NULL && !(parent->flags & SL_SPAN_NO_START))
        sl_open_span_set_parent (sl_open_spans_find (&self->open, SL_KIND_TASK, segment->edges.at[i].index), parent);
      self->task_track_type = segment->tracks.at[local->track].type;
    }

  SL_VEC_FOREACH (task, &segment->spans[SL_KIND_TASK])
    {
      SlOpenSpan *parent = sl_open_spans_find (&self->open, SL_KIND_TASK, task->parent);

      if (parent != NULL && !(task->flags & SL_SPAN_INCOMPLETE))
        sl_open_span_add_child (parent, sl_span_get_time (task));
    }
}
