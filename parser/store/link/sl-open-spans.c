#include "store/link/sl-open-spans.h"

#define BLOCK_LENGTH 8192

static guint64
key_of (SlKind kind, guint32 index)
{
  return (guint64) index << 4 | kind;
}

void
sl_open_spans_begin_step (SlOpenSpans *self, const SlSegment *segment)
{
  self->segment = segment;
  self->writer = sl_context_writer_new (segment);
  self->starts = segment->time;
}

void
sl_open_spans_clear (SlOpenSpans *self)
{
  SL_VEC_FOREACH (block, &self->blocks)
    g_free (*block);
  sl_vec_clear (&self->blocks);
  self->n_unused = 0;
  self->spare = NULL;
  sl_vec_clear (&self->touched);
  sl_vec_clear (&self->runs);
  sl_id_map_clear (&self->by_index);
}

void
sl_open_spans_touch (SlOpenSpans *self, SlOpenSpan *span, guint32 track)
{
  if (span->is_touched)
    return;
  span->is_touched = TRUE;
  span->index = SL_NONE;
  span->track = track;
  *sl_vec_push (&self->touched) = span;
}

void
sl_open_spans_identify (SlOpenSpans *self, SlOpenSpan *span, guint32 index)
{
  guint32 position = self->touched.len;
  gboolean was_touched = span->is_touched;

  sl_open_spans_touch (self, span, self->segment->spans[span->kind].at[index].track);
  span->index = index;
  /* Only a nest's spans are touched before they are identified, and nothing looks those up afterwards. */
  if (!was_touched && (span->kind == SL_KIND_REGION || span->kind == SL_KIND_TASK))
    *sl_id_map_put (&self->by_index, key_of (span->kind, index)) = position;
}

SlOpenSpan *
sl_open_spans_find (const SlOpenSpans *self, SlKind kind, guint32 index)
{
  guint32 position = index != SL_NONE ? sl_id_map_get (&self->by_index, key_of (kind, index)) : SL_NONE;
  return position != SL_NONE ? self->touched.at[position] : NULL;
}

static SlOpenSpan *
allocate (SlOpenSpans *self)
{
  SlOpenSpan *span = self->spare;

  if (span != NULL)
    {
      self->spare = span->below;
      return span;
    }
  if (self->n_unused == 0)
    {
      *sl_vec_push (&self->blocks) = g_new (SlOpenSpan, BLOCK_LENGTH);
      self->n_unused = BLOCK_LENGTH;
    }
  return *sl_vec_last (&self->blocks) + BLOCK_LENGTH - self->n_unused--;
}

static SlCallsite *
find_request_task (const SlOpenSpans *self, guint32 task)
{
  const SlSpan *tasks = self->segment->spans[SL_KIND_TASK].at;

  for (int level = 0; task != SL_NONE && level < SL_MAX_DEPTH; level++, task = tasks[task].parent)
    {
      const SlOpenSpan *held = sl_open_spans_find (self, SL_KIND_TASK, task);
      SlCallsite *callsite = self->segment->callsites->pdata[tasks[task].callsite];

      for (; held != NULL && level < SL_MAX_DEPTH && !(callsite->traits & SL_CALLSITE_OF_REQUEST); level++)
        {
          callsite = held->callsite;
          held = held->parent;
        }
      if (callsite->traits & SL_CALLSITE_OF_REQUEST)
        return sl_callsite_ref (callsite);
    }
  return NULL;
}

SlOpenSpan *
sl_open_spans_hold (SlOpenSpans *self, SlKind kind, guint32 index)
{
  const SlSegment *segment = self->segment;
  const SlSpan *local = &segment->spans[kind].at[index];
  SlOpenSpan *span = allocate (self);

  *span = (SlOpenSpan){
    .start = local->start,
    .end = local->end,
    .inner_ns = local->inner_ns,
    .id = local->id,
    .callsite = sl_callsite_ref (segment->callsites->pdata[local->callsite]),
    .labels = local->labels != 0 ? g_ref_string_acquire (segment->labels->pdata[local->labels]) : NULL,
    .stack = local->stack,
    .origin = local->origin,
    .depth = local->depth,
    .flags = (guint8) (local->flags & ~SL_SPAN_COUNTED),
    .kind = kind,
    .has_ended = (local->flags & SL_SPAN_ENDS_HERE) != 0,
    .is_as_decoded = !(local->flags & SL_SPAN_NO_START),
  };
  if (local->owner != SL_NONE)
    {
      const SlOpenSpan *held = sl_open_spans_find (self, SL_KIND_TASK, local->owner);
      span->owner = sl_callsite_ref (
          held != NULL ? held->callsite
                       : segment->callsites->pdata[segment->spans[SL_KIND_TASK].at[local->owner].callsite]);
    }
  if (local->flags & SL_SPAN_ASIDE)
    span->request_task = find_request_task (self, local->owner);
  self->count++;
  sl_open_spans_identify (self, span, index);
  return span;
}

static void
let_go (SlOpenSpans *self, SlOpenSpan *span)
{
  sl_callsite_unref (span->callsite);
  g_clear_pointer (&span->owner, sl_callsite_unref);
  g_clear_pointer (&span->request_task, sl_callsite_unref);
  g_clear_pointer (&span->labels, g_ref_string_release);
  if (span->subtasks != NULL)
    sl_coverage_clear (span->subtasks);
  g_free (span->subtasks);
  span->below = self->spare;
  self->spare = span;
  self->count--;
}

static SlCoverage *
get_subtasks (SlOpenSpan *self)
{
  return self->subtasks = self->subtasks != NULL ? self->subtasks : g_new0 (SlCoverage, 1);
}

static SlRange
time_so_far (const SlOpenSpan *self)
{
  return (SlRange){ self->start, self->has_ended ? self->end : SL_RANGE_ALL.to };
}

void
sl_open_span_set_parent (SlOpenSpan *self, SlOpenSpan *parent)
{
  self->parent = parent;
  if (parent == NULL)
    return;
  parent->n_children++;
  if (self->kind == SL_KIND_TASK && !self->has_ended)
    sl_coverage_expect (get_subtasks (parent), self->start);
}

void
sl_open_span_add_child (SlOpenSpan *self, SlRange child)
{
  if (self->kind == SL_KIND_TASK)
    sl_coverage_add (get_subtasks (self), child);
  else
    sl_time_add (&self->inner_ns, sl_range_overlap (child, (SlRange){ child.from, time_so_far (self).to }));
}

void
sl_open_spans_end (SlOpenSpans *self, SlOpenSpan *span, guint32 track, gint64 time, gboolean is_seen)
{
  sl_open_spans_touch (self, span, track);
  span->end = MAX (time, span->start);
  span->has_ended = TRUE;
  span->is_as_decoded = FALSE;
  span->flags |= SL_SPAN_ENDS_HERE;
  if (is_seen)
    span->flags &= ~SL_SPAN_NO_END;
  if (span->parent != NULL && span->kind == SL_KIND_TASK)
    sl_coverage_stop_expecting (get_subtasks (span->parent), span->start);
  if (span->parent != NULL && !(span->flags & SL_SPAN_INCOMPLETE))
    sl_open_span_add_child (span->parent, time_so_far (span));
}

/* Touches the ancestors of all that is touched, and marks those that are now final. */
static void
settle_ancestors (SlOpenSpans *self)
{
  for (guint i = 0; i < self->touched.len; i++)
    if (self->touched.at[i]->parent != NULL)
      sl_open_spans_touch (self, self->touched.at[i]->parent, self->touched.at[i]->track);

  SL_VEC_FOREACH (touched, &self->touched)
    for (SlOpenSpan *span = *touched;
         span != NULL && span->has_ended && span->n_children == 0 && !(span->flags & SL_SPAN_COUNTED);
         span = span->parent)
      {
        span->flags |= SL_SPAN_COUNTED;
        if (span->subtasks != NULL)
          span->inner_ns = sl_coverage_take (span->subtasks, time_so_far (span));
        span->is_as_decoded = FALSE;
        sl_range_include (&self->starts, span->start, span->start);
        if (span->parent != NULL)
          span->parent->n_children--;
      }
}

/* A task may be long gone when its region ends, so a stand-in carries its name. */
static guint32
write_task (SlOpenSpans *self, const SlCallsite *task, guint32 parent, guint32 track, SlIdMap *owners)
{
  guint32 callsite = sl_context_add_callsite (self->writer, task);
  guint32 *index = sl_id_map_put (owners, (guint64) parent << 32 | callsite);

  if (*index == SL_NONE)
    {
      *index = sl_context_add_span (self->writer, SL_KIND_TASK);
      sl_context_set_span (
          self->writer, SL_KIND_TASK, *index,
          &(SlSpan){
              .callsite = callsite, .track = track, .parent = parent, .owner = SL_NONE, .flags = SL_SPAN_INCOMPLETE });
    }
  return *index;
}

static void
write_span (SlOpenSpans *self, const SlOpenSpan *span, SlIdMap *owners, const gint64 *peek_at)
{
  SlSpan out = {
    .start = span->start,
    .end = MAX (span->start, span->end),
    .inner_ns = span->inner_ns,
    .id = span->id,
    .track = span->track,
    .parent = span->parent != NULL ? span->parent->index : SL_NONE,
    .stack = span->stack,
    .origin = span->origin,
    .depth = span->depth,
    .flags = span->flags,
  };

  out.callsite = sl_context_add_callsite (self->writer, span->callsite);
  out.labels = span->labels != NULL ? sl_context_add_labels (self->writer, span->labels) : 0;
  out.owner =
      span->request_task != NULL ? write_task (self, span->request_task, SL_NONE, span->track, owners) : SL_NONE;
  if (span->owner != span->request_task)
    out.owner = write_task (self, span->owner, out.owner, span->track, owners);
  if (peek_at != NULL && !span->has_ended)
    {
      out.end = MAX (span->start, *peek_at);
      out.flags |= SL_SPAN_ENDS_HERE;
    }
  sl_context_set_span (self->writer, span->kind, span->index, &out);
}

GBytes *
sl_open_spans_finish_step (SlOpenSpans *self, const gint64 *peek_at)
{
  g_auto (SlIdMap) owners = { 0 };

  settle_ancestors (self);
  SL_VEC_FOREACH (span, &self->touched)
    if ((*span)->index == SL_NONE)
      (*span)->index = sl_context_add_span (self->writer, (*span)->kind);
  SL_VEC_FOREACH (run, &self->runs)
    if (run->parent != NULL || run->depth != 0)
      sl_context_move_run (self->writer, run->first, run->end, run->parent != NULL ? run->parent->index : SL_NONE,
                           run->depth);
  SL_VEC_FOREACH (span, &self->touched)
    if (!(*span)->is_as_decoded)
      write_span (self, *span, &owners, peek_at);

  SL_VEC_FOREACH (touched, &self->touched)
    {
      SlOpenSpan *span = *touched;
      if (span->flags & SL_SPAN_COUNTED)
        let_go (self, span);
      else
        {
          span->flags &= SL_SPAN_INCOMPLETE | SL_SPAN_ASIDE;
          span->is_touched = span->is_as_decoded = FALSE;
          if (span->subtasks != NULL)
            sl_coverage_pack (span->subtasks, MIN (self->segment->time.from, time_so_far (span).to));
        }
    }
  self->touched.len = self->runs.len = 0;
  sl_id_map_empty (&self->by_index);
  self->segment = NULL;
  return sl_context_writer_finish (g_steal_pointer (&self->writer));
}
