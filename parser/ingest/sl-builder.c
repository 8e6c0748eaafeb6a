#include "ingest/sl-builder-private.h"
#include "ingest/sl-coverage.h"

#include <xxhash.h>

SlBuilder *
sl_builder_new (guint kinds, const char *const *label_keys)
{
  SlBuilder *self = g_new0 (SlBuilder, 1);

  self->kinds = kinds;
  self->label_keys = label_keys;
  self->callsites = g_hash_table_new (sl_callsite_hash, sl_callsite_equal);
  return self;
}

void
sl_builder_free (SlBuilder *self)
{
  g_hash_table_unref (self->callsites);
  sl_vec_clear (&self->nest);
  sl_vec_clear (&self->spare_async_edges);
  sl_id_map_clear (&self->tasks);
  sl_id_map_clear (&self->labels);
  g_free (self);
}

void
sl_builder_start (SlBuilder *self, SlSegment *segment)
{
  self->segment = segment;
  self->track = self->task_track = SL_NONE;
  self->is_async = FALSE;
  self->required = 0;
  sl_id_map_empty (&self->tasks);
  sl_id_map_empty (&self->labels);
  g_hash_table_remove_all (self->callsites);
  g_hash_table_insert (self->callsites, segment->callsites->pdata[0], GUINT_TO_POINTER (0));
}

guint
sl_builder_get_kinds (const SlBuilder *self)
{
  return (self->kinds & ~self->skipped) | self->required;
}

gboolean
sl_builder_wants_label (const SlBuilder *self, const char *key, gsize size)
{
  for (const char *const *wanted = self->label_keys; wanted != NULL && *wanted != NULL; wanted++)
    if ((size == 0 || **wanted == *key) && strlen (*wanted) == size && memcmp (*wanted, key, size) == 0)
      return TRUE;
  return self->label_keys == NULL;
}

void
sl_builder_skip (SlBuilder *self, guint kinds)
{
  self->skipped = kinds & self->kinds;
}

guint
sl_builder_get_skipped (const SlBuilder *self)
{
  return self->skipped & ~self->required;
}

void
sl_builder_require (SlBuilder *self, guint kinds)
{
  self->required |= kinds;
}

guint32
sl_builder_add_callsite (SlBuilder *self, const SlCallsite *callsite)
{
  g_ptr_array_add (self->segment->callsites, sl_callsite_copy (callsite));
  return self->segment->callsites->len - 1;
}

guint32
sl_builder_callsite (SlBuilder *self, const SlCallsite *callsite)
{
  GPtrArray *callsites = self->segment->callsites;
  gpointer index;

  if (g_hash_table_lookup_extended (self->callsites, callsite, NULL, &index))
    return GPOINTER_TO_UINT (index);

  guint32 added = sl_builder_add_callsite (self, callsite);

  g_hash_table_insert (self->callsites, callsites->pdata[added], GUINT_TO_POINTER (added));
  return added;
}

guint32
sl_builder_labels (SlBuilder *self, const char *text, gsize size)
{
  GPtrArray *labels = self->segment->labels;

  if (size == 0)
    return 0;

  guint32 *index = sl_id_map_put (&self->labels, XXH3_64bits (text, size));
  if (*index == SL_NONE || g_ref_string_length (labels->pdata[*index]) != size
      || memcmp (labels->pdata[*index], text, size) != 0)
    {
      *index = labels->len;
      g_ptr_array_add (labels, g_ref_string_new_len (text, (gssize) size));
    }
  return *index;
}

void
sl_builder_diagnose (SlBuilder *self, const SlDiagnosticType *type, guint64 count, gint64 time)
{
  sl_diagnostics_add (&self->segment->diagnostics, type, count, time);
}

void
sl_builder_cover (SlBuilder *self, gint64 from, gint64 to)
{
  sl_range_include (&self->segment->time, from, to);
}

void
sl_builder_sample (SlBuilder *self, guint32 track, guint8 series, gint64 time, gint64 value)
{
  *sl_vec_push (&self->segment->samples) = (SlSample){ time, value, track, series };
}

void
sl_builder_add_clue (SlBuilder *self, SlClue clue)
{
  *sl_vec_push (&self->segment->clues) = clue;
}

void
sl_builder_add_wake (SlBuilder *self, const SlSpan *wait, guint32 stack)
{
  *sl_vec_push (&self->segment->wakes) =
      (SlWakeStack){ (guint32) (wait - self->segment->spans[SL_KIND_STATE].at), stack };
}

/* A faulty clock can put an end before its beginning: the duration is then 0. */
static inline void
settle (SlSpan *span, gint64 time)
{
  span->end = MAX (time, span->start);
  span->flags |= SETTLED;
}

static inline void
end_span (SlSpan *span, gint64 time)
{
  /* Until the link finds its beginning, such a span only marks its end. */
  if (span->flags & SL_SPAN_NO_START)
    span->start = MIN (span->start, time);
  settle (span, time);
  span->flags &= ~SL_SPAN_NO_END;
}

static void
add_edge (SlBuilder *self, SlEdgeType type, SlKind kind, guint32 index)
{
  *sl_vec_push (&self->segment->edges) = (SlEdge){ .type = type, .kind = kind, .index = index };
}

/* Keeps the ancestors of an open span from being counted here: its time is yet to be taken from theirs. */
static void
hold_ancestors (SlSpan *spans, guint32 index)
{
  for (index = spans[index].parent; index != SL_NONE && (spans[index].flags & SL_SPAN_COUNTED);
       index = spans[index].parent)
    spans[index].flags &= ~SL_SPAN_COUNTED;
}

/* Nested spans */

static void
end_run (SlBuilder *self)
{
  guint32 end = self->segment->spans[SL_KIND_REGION].len;

  if (self->run_start < end)
    *sl_vec_push (&self->segment->edges) =
        (SlEdge){ .type = SL_EDGE_RUN, .kind = SL_KIND_REGION, .index = self->run_start, .end = end };
  self->run_start = end;
}

SlSpan *
sl_builder_begin_nested (SlBuilder *self, guint32 callsite, gint64 time)
{
  SlSpans *spans = &self->segment->spans[SL_KIND_REGION];
  SlSpan *span = add_span (self, SL_KIND_REGION, callsite, time, SL_SPAN_NO_END | SL_SPAN_BEGINS_HERE);

  if (self->nest.len > 0)
    {
      span->parent = *sl_vec_last (&self->nest);
      span->depth = sl_depth_add (spans->at[span->parent].depth, 1);
    }
  *sl_vec_push (&self->nest) = spans->len - 1;
  return span;
}

void
sl_builder_end_nested (SlBuilder *self, guint32 callsite, gint64 time)
{
  SlSpans *spans = &self->segment->spans[SL_KIND_REGION];
  guint level = self->nest.len;

  while (level > 0 && spans->at[self->nest.at[level - 1]].callsite != callsite)
    level--;
  if (G_UNLIKELY (level == 0))
    {
      end_run (self);
      add_edge (self, self->nest.len > 0 ? SL_EDGE_INNER_END : SL_EDGE_END, SL_KIND_REGION, spans->len);
      add_span (self, SL_KIND_REGION, callsite, time, SL_SPAN_NO_START | SETTLED);
      self->run_start = spans->len;
      return;
    }

  SlSpan *span = &spans->at[self->nest.at[level - 1]];
  end_span (span, time);
  if (span->parent != SL_NONE)
    {
      SlSpan *parent = &spans->at[span->parent];

      sl_time_add (&parent->inner_ns, G_UNLIKELY (parent->flags & SL_SPAN_ENDS_HERE) ? sl_range_overlap (
                                          sl_span_get_time (span), (SlRange){ span->start, parent->end })
                                                                                     : sl_span_duration (span));
    }
  if (G_UNLIKELY (level < self->nest.len))
    {
      memmove (&self->nest.at[level - 1], &self->nest.at[level], (self->nest.len - level) * sizeof *self->nest.at);
      sl_builder_diagnose (self, &sl_diagnostic_misnested, 1, time);
    }
  self->nest.len--;
}

static void
finish_nested (SlBuilder *self)
{
  SlSegment *segment = self->segment;
  SlSpans *spans = &segment->spans[SL_KIND_REGION];

  /* Most tracks come and go inside one segment, and leave the link nothing to do. */
  if (segment->tracks.at[self->track].dies_here && self->knows_past && segment->edges.len == self->first_run_edge)
    return;

  end_run (self);
  for (guint i = self->first_run_edge; i < segment->edges.len; i++)
    {
      SlEdge *edge = &segment->edges.at[i];
      for (guint32 j = edge->index; edge->type == SL_EDGE_RUN && j < edge->end; j++)
        if (spans->at[j].parent == SL_NONE && !(spans->at[j].flags & SL_SPAN_INCOMPLETE))
          sl_time_add (&edge->total_ns, sl_span_duration (&spans->at[j]));
    }

  if (self->nest.len == 0)
    return;
  SL_VEC_FOREACH (open, &self->nest)
    hold_ancestors (spans->at, *open);
  guint32 outermost = self->nest.at[0];
  while (spans->at[outermost].parent != SL_NONE)
    outermost = spans->at[outermost].parent;
  for (guint32 i = outermost; i <= *sl_vec_last (&self->nest); i++)
    if (!(spans->at[i].flags & SL_SPAN_COUNTED))
      add_edge (self, SL_EDGE_OPEN, SL_KIND_REGION, i);
}

/* Serial spans */

static inline SlSpan *
open_serial (SlBuilder *self, SlKind kind, guint32 callsite, gint64 time, guint16 flags)
{
  SlSpans *spans = &self->segment->spans[kind];

  if (!self->knows_past && spans->len == self->segment->tracks.at[self->track].first_span[kind])
    add_edge (self, SL_EDGE_SERIAL_FIRST, kind, spans->len);
  else
    flags |= SL_SPAN_BEGINS_HERE;
  self->serial[kind] = spans->len;
  return add_span (self, kind, callsite, time, flags | SL_SPAN_NO_END);
}

SlSpan *
sl_builder_begin_serial (SlBuilder *self, SlKind kind, guint32 callsite, gint64 time)
{
  if (G_UNLIKELY (self->serial[kind] != SL_NONE))
    settle (&self->segment->spans[kind].at[self->serial[kind]], time);
  return open_serial (self, kind, callsite, time, SL_SPAN_BEGINS_HERE);
}

SlSpan *
sl_builder_continue_serial (SlBuilder *self, SlKind kind, guint32 callsite, gint64 time)
{
  if (self->serial[kind] != SL_NONE)
    return &self->segment->spans[kind].at[self->serial[kind]];
  return open_serial (self, kind, callsite, time, SL_SPAN_NO_START);
}

SlSpan *
sl_builder_end_serial (SlBuilder *self, SlKind kind, guint32 callsite, gint64 time)
{
  SlSpan *span = sl_builder_continue_serial (self, kind, callsite, time);

  end_span (span, time);
  self->serial[kind] = SL_NONE;
  return span;
}

/* Keyed spans */

static inline guint32
mention_task (SlBuilder *self, guint64 id, gint64 time)
{
  guint32 *index = sl_id_map_put (&self->tasks, id);

  if (*index == SL_NONE)
    {
      *index = self->segment->spans[SL_KIND_TASK].len;
      SlSpan *span = add_span (self, SL_KIND_TASK, 0, time, SL_SPAN_INCOMPLETE);
      span->id = id;
      span->track = self->task_track;
    }
  return *index;
}

SlSpan *
sl_builder_begin_task (SlBuilder *self, guint64 id, guint32 callsite, gint64 time)
{
  SlSpans *tasks = &self->segment->spans[SL_KIND_TASK];
  guint before = tasks->len;

  mention_task (self, id, time);
  if (tasks->len == before)
    return NULL;

  SlSpan *span = sl_vec_last (tasks);
  span->callsite = callsite;
  span->flags = SL_SPAN_NO_END | SL_SPAN_BEGINS_HERE;
  return span;
}

void
sl_builder_end_task (SlBuilder *self, guint64 id, guint64 track, gint64 time)
{
  guint32 index = mention_task (self, id, time);
  SlSpan *span = &self->segment->spans[SL_KIND_TASK].at[index];
  gboolean has_ended = span->flags & SL_SPAN_ENDS_HERE;
  gint64 other_end = span->end;

  end_span (span, has_ended ? MIN (time, other_end) : time);
  if (sl_builder_get_kinds (self) & SL_KIND_BIT (SL_KIND_STATE))
    *sl_vec_push (&self->segment->task_ends) = (SlTaskEnd){ id, track };
  /* A second end looks like that of a task from before the trace once the first is in another segment, so it is
   * counted as one everywhere. */
  if (has_ended)
    add_span (self, SL_KIND_TASK, 0, MAX (time, other_end), SL_SPAN_NO_START | SL_SPAN_BEGINS_HERE | SETTLED)->id = id;
}

guint32
sl_builder_find_task (SlBuilder *self, guint64 id, gint64 time)
{
  guint32 index = mention_task (self, id, time);
  const SlSpan *span = &self->segment->spans[SL_KIND_TASK].at[index];

  return (span->flags & SL_SPAN_ENDS_HERE) && span->end < time ? SL_NONE : index;
}

void
sl_builder_set_task_parent (SlBuilder *self, guint64 id, guint64 parent_id)
{
  SlSpans *tasks = &self->segment->spans[SL_KIND_TASK];
  guint32 index = sl_id_map_get (&self->tasks, id);
  guint32 parent = sl_builder_find_task (self, parent_id, tasks->at[index].start);

  tasks->at[index].parent = parent;
}

/* Later tracks mention tasks too, so the edges of tasks come after those of all tracks. */
static void
finish_tasks (SlBuilder *self)
{
  SlSpans *tasks = &self->segment->spans[SL_KIND_TASK];

  sl_spans_measure_children (tasks);
  for (guint32 i = 0; i < tasks->len; i++)
    if (!(tasks->at[i].flags & SL_SPAN_ENDS_HERE))
      hold_ancestors (tasks->at, i);
  for (guint32 i = 0; i < tasks->len; i++)
    if (!(tasks->at[i].flags & SL_SPAN_COUNTED) || !(tasks->at[i].flags & SL_SPAN_BEGINS_HERE))
      add_edge (self, SL_EDGE_KEYED, SL_KIND_TASK, i);
}

/* Tracks */

static void
give_up (SlBuilder *self, gint64 time, gboolean keep_life)
{
  SlSpans *spans = self->segment->spans;

  SL_VEC_FOREACH (open, &self->nest)
    settle (&spans[SL_KIND_REGION].at[*open], time);
  self->nest.len = 0;
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    if (self->serial[kind] != SL_NONE && !(keep_life && kind == SL_KIND_LIFETIME))
      {
        settle (&spans[kind].at[self->serial[kind]], time);
        self->serial[kind] = SL_NONE;
      }
}

void
sl_builder_abandon (SlBuilder *self, gint64 time)
{
  give_up (self, time, TRUE);
  end_run (self);
  *sl_vec_push (&self->segment->edges) = (SlEdge){ .type = SL_EDGE_ABANDON, .time = time };
  self->knows_past = TRUE;
}

void
sl_builder_die (SlBuilder *self, gint64 time)
{
  if (!self->knows_past)
    sl_builder_abandon (self, time);
  give_up (self, time, FALSE);
  self->segment->tracks.at[self->track].dies_here = TRUE;
  self->segment->tracks.at[self->track].death = time;
}

static void
finish_track (SlBuilder *self)
{
  if (self->track == SL_NONE)
    return;
  finish_nested (self);
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    if (self->serial[kind] != SL_NONE
        && (self->segment->spans[kind].at[self->serial[kind]].flags & SL_SPAN_BEGINS_HERE))
      add_edge (self, SL_EDGE_SERIAL_LAST, kind, self->serial[kind]);
}

guint32
sl_builder_track (SlBuilder *self, guint8 type, guint64 id)
{
  SlSegment *segment = self->segment;

  finish_track (self);
  self->track = segment->tracks.len;
  sl_segment_add_track (segment, type, id);
  if (segment->track_types[type].shape == SL_TRACK_HIDDEN)
    self->task_track = self->track;

  self->knows_past = FALSE;
  self->nest.len = 0;
  self->run_start = segment->spans[SL_KIND_REGION].len;
  self->first_run_edge = segment->edges.len;
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    self->serial[kind] = SL_NONE;
  return self->track;
}

void
sl_builder_appear (SlBuilder *self, gint64 time, gboolean is_born)
{
  SlTrack *track = &self->segment->tracks.at[self->track];

  track->first_time = time;
  track->born_here = (guint8) is_born;
  self->knows_past = is_born;
}

void
sl_builder_finish (SlBuilder *self)
{
  if (self->is_async)
    sl_builder_sort_async_edges (self);
  else
    {
      finish_track (self);
      sl_segment_end_tracks (self->segment);
      finish_tasks (self);
    }
  self->segment = NULL;
}

void
sl_builder_count_processors (SlBuilder *self, guint n_processors)
{
  self->segment->n_processors = n_processors;
}

void
sl_builder_lack_logs (SlBuilder *self)
{
  self->segment->lacks_logs = TRUE;
}
