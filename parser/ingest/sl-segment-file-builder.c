#include "ingest/sl-segment-file-builder.h"

#include "base/sl-heap.h"
#include "base/sl-prefetch.h"
#include "ingest/sl-coverage.h"
#include "ingest/sl-segment-file-writer.h"

#define FLAGS_OF_A_SEGMENT (SL_SPAN_BEGINS_HERE | SL_SPAN_ENDS_HERE | SL_SPAN_COUNTED)

#define NODES_AHEAD 16

typedef SlStoredNode Node;

struct _SlSegmentFileBuilder
{
  SlSegmentFile *segment_file;
  SlLaneAllocator *lane_allocator;
  guint64 segment_size;
  gint64 clock;
  GError *error;

  SlSegmentFileWriter present;
  guint64 weight;
  guint64 n_own_events;
  gint64 latest_start;
  SL_VEC (guint32) spare_nodes;
  SlHeap ends; /* of the open nodes; then their reaches */
  SlIdMap by_key;
  SL_VEC (SlCoverage) children; /* by handle */

  /* These are the writing thread's while there is one. */
  GThread *writer;
  SlSegmentFileWriter past;
  GError *write_error;
};

static void
begin_segment (SlSegmentFileBuilder *self)
{
  self->present.segment =
      (SlStoredSegment){ .time = { self->clock, self->clock }, .starts = SL_RANGE_EMPTY, .flow_times = SL_RANGE_EMPTY };
  self->weight = 0;
}

SlSegmentFileBuilder *
sl_segment_file_builder_new (SlLoadedTrace *loaded, const SlSegmentFileOptions *options)
{
  SlSegmentFileBuilder *self = g_new (SlSegmentFileBuilder, 1);
  *self = (SlSegmentFileBuilder){ .segment_file = sl_segment_file_new (loaded, options),
                                  .lane_allocator = sl_lane_allocator_new (loaded),
                                  .segment_size = options->segment_size,
                                  .clock = loaded->time.from,
                                  .latest_start = loaded->time.from };
  loaded->segments = &self->segment_file->parent;
  begin_segment (self);
  return self;
}

void
sl_segment_file_builder_free (SlSegmentFileBuilder *self)
{
  g_clear_pointer (&self->writer, g_thread_join);
  sl_lane_allocator_free (self->lane_allocator);
  g_clear_error (&self->error);
  g_clear_error (&self->write_error);
  sl_segment_file_writer_clear (&self->present);
  sl_segment_file_writer_clear (&self->past);
  sl_vec_clear (&self->spare_nodes);
  sl_vec_clear (&self->ends);
  sl_id_map_clear (&self->by_key);
  SL_VEC_FOREACH (children, &self->children)
    sl_coverage_clear (children);
  sl_vec_clear (&self->children);
  g_free (self);
}

guint32
sl_segment_file_builder_add_slots (SlSegmentFileBuilder *self, const SlNamedTrack *model)
{
  return sl_lane_allocator_add_slots (self->lane_allocator, model);
}

/* Cutting */

static gpointer
write_past (gpointer data)
{
  SlSegmentFileBuilder *self = data;

  sl_segment_file_writer_write (&self->past, self->segment_file, &self->write_error);
  return NULL;
}

static void
await_writer (SlSegmentFileBuilder *self)
{
  g_clear_pointer (&self->writer, g_thread_join);
  if (self->error == NULL)
    self->error = g_steal_pointer (&self->write_error);
  g_clear_error (&self->write_error);
}

/* The open nodes go on in the next segment, under the same handles. Their ancestors are all open too. */
static void
carry_over (SlSegmentFileBuilder *self)
{
  SlSegmentFileWriter *next = &self->present;
  guint32 n_nodes = 0;

  SL_VEC_FOREACH (open, &self->ends)
    n_nodes = MAX (n_nodes, (guint32) open->value + 1);
  sl_vec_reserve (&next->nodes, n_nodes);
  next->nodes.len = n_nodes;

  g_autofree guint8 *are_open = g_new0 (guint8, n_nodes + 1);
  SL_VEC_FOREACH (open, &self->ends)
    {
      next->nodes.at[open->value] = self->past.nodes.at[open->value];
      next->nodes.at[open->value].span.flags &= ~FLAGS_OF_A_SEGMENT;
      *sl_vec_push (&next->members) = (guint32) open->value;
      are_open[open->value] = TRUE;
      if (open->value < self->children.len)
        sl_coverage_pack (&self->children.at[open->value], MIN (self->clock, next->nodes.at[open->value].span.end));
    }
  for (self->spare_nodes.len = 0; n_nodes-- > 0;)
    if (!are_open[n_nodes])
      *sl_vec_push (&self->spare_nodes) = n_nodes;
}

static void
cut (SlSegmentFileBuilder *self)
{
  await_writer (self);

  SlSegmentFileWriter emptied = self->past;
  self->past = self->present;
  self->past.segment.time.to = self->clock;
  self->present = emptied;
  begin_segment (self);
  carry_over (self);
  self->writer = g_thread_new ("archive", write_past, self);
}

/* It takes more than its share until it has as many spans as ancestors, so deep nests at most double the segment file.
 * It also waits a while for spans that were added early, as a parent is whose child seems to begin before it. */
static inline gboolean
is_full (const SlSegmentFileBuilder *self)
{
  return self->weight >= self->segment_size && 2 * self->weight >= self->present.members.len * sizeof (SlSpan)
         && (self->latest_start <= self->clock || self->weight >= MAX (4 * self->segment_size, 1 << 20));
}

/* All that happens at one instant is in one segment. */
static inline void
set_clock (SlSegmentFileBuilder *self, gint64 time)
{
  if (time <= self->clock)
    return;
  if (G_UNLIKELY (is_full (self)))
    cut (self);
  self->clock = time;
}

static inline void
forget_key (SlSegmentFileBuilder *self, guint32 handle)
{
  guint64 key = self->present.nodes.at[handle].key;

  if (key == 0 || sl_id_map_get (&self->by_key, key) != handle)
    return;
  while (handle != SL_NONE && self->present.nodes.at[handle].key == key && self->present.nodes.at[handle].is_done)
    handle = self->present.nodes.at[handle].span.parent;
  if (handle != SL_NONE && self->present.nodes.at[handle].key == key)
    *sl_id_map_put (&self->by_key, key) = handle;
  else
    sl_id_map_remove (&self->by_key, key);
}

/* @time is its end, or its reach. */
static inline void
retire (SlSegmentFileBuilder *self, guint32 handle, gint64 time)
{
  Node *node = &self->present.nodes.at[handle];

  node->span.flags |= node->span.end == time ? SL_SPAN_ENDS_HERE : 0;
  if (node->reach > time)
    {
      sl_heap_push (&self->ends, node->reach, handle);
      return;
    }

  node->is_done = TRUE;
  if (handle < self->children.len)
    node->span.inner_ns = sl_coverage_take (&self->children.at[handle], sl_span_get_time (&node->span));
  node->span.flags |= node->is_uncounted ? 0 : SL_SPAN_COUNTED;
  sl_range_include (&self->present.segment.starts, node->span.start, node->span.start);
  forget_key (self, handle);
}

gboolean
sl_segment_file_builder_advance (SlSegmentFileBuilder *self, gint64 time)
{
  while (self->ends.len > 0 && self->ends.at[0].priority < time && self->error == NULL)
    {
      set_clock (self, self->ends.at[0].priority);

      SlHeaped end = sl_heap_pop (&self->ends);
      retire (self, (guint32) end.value, end.priority);
    }
  set_clock (self, MIN (time, self->segment_file->loaded->time.to));
  if (G_UNLIKELY (self->present.nodes.len + self->present.events.len > 2 * SL_MAX_OPEN_SPANS
                  || self->ends.len > SL_MAX_OPEN_SPANS)
      && self->error == NULL)
    sl_set_open_spans_error (&self->error);
  return self->error == NULL;
}

gboolean
sl_segment_file_builder_finish (SlSegmentFileBuilder *self, GError **error)
{
  sl_segment_file_builder_advance (self, G_MAXINT64);
  cut (self);
  await_writer (self);
  sl_lane_allocator_finish (self->lane_allocator);
  sl_segment_file_list_segments (self->segment_file);
  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->error == NULL;
}

/* Adding */

static inline guint32
add_node (SlSegmentFileBuilder *self, const SlSpan *span, SlStoredSort sort)
{
  guint32 handle = self->spare_nodes.len > 0 ? self->spare_nodes.at[--self->spare_nodes.len] : self->present.nodes.len;

  Node *node = handle < self->present.nodes.len ? &self->present.nodes.at[handle] : sl_vec_push (&self->present.nodes);

  /* The writer has read these nodes. */
  sl_prefetch_for_writing (node, NODES_AHEAD * sizeof *node);
  sl_prefetch_for_writing (node, NODES_AHEAD * sizeof *node + SL_CACHE_LINE);
  node->span = *span;
  node->labels[0] = node->labels[1] = 0;
  node->sort = (guint8) sort;
  node->is_done = FALSE;
  self->weight += sizeof (SlSpan);
  *sl_vec_push (&self->present.members) = handle;
  sl_prefetch_for_writing (sl_vec_last (&self->present.members), 2 * SL_CACHE_LINE);
  return handle;
}

/* The part before the parent's start is cut off at once, or packing could move it inside. */
static inline void
add_child (SlSegmentFileBuilder *self, guint32 parent, SlRange child)
{
  sl_vec_extend (&self->children, parent + 1);
  g_assert (self->children.at != NULL);
  sl_coverage_add (&self->children.at[parent],
                   (SlRange){ MAX (child.from, self->present.nodes.at[parent].span.start), child.to });
}

guint32
sl_segment_file_builder_add_span (SlSegmentFileBuilder *self, const SlSpanDraft *draft)
{
  guint32 handle = add_node (self, &draft->span, SL_SORT_SPAN), parent = draft->span.parent;
  Node *node = &self->present.nodes.at[handle];
  gint64 reach = MAX (draft->reach, draft->span.end);

  if (!draft->is_state)
    sl_lane_allocator_place (self->lane_allocator, &node->span,
                             parent != SL_NONE && !draft->takes_own_slot ? &self->present.nodes.at[parent].span : NULL,
                             draft->slots, draft->slot_name, (SlRange){ self->clock, reach });
  node->span.flags |= SL_SPAN_BEGINS_HERE;
  node->kind =
      (guint8) self->segment_file->track_types[self->segment_file->loaded->tracks.at[node->span.track].type].kind;
  node->kind = draft->is_state ? SL_KIND_STATE : node->kind;
  node->reach = reach;
  node->key = draft->key;
  node->is_uncounted = (guint8) draft->is_uncounted;
  memcpy (node->labels, draft->labels, sizeof node->labels);
  self->present.segment.n_new_spans++;
  self->latest_start = MAX (self->latest_start, draft->span.start);
  sl_heap_push (&self->ends, draft->span.end, handle);
  for (guint32 at = parent; at != SL_NONE && self->present.nodes.at[at].reach < reach;
       at = self->present.nodes.at[at].span.parent)
    self->present.nodes.at[at].reach = reach;
  if (parent != SL_NONE && !(draft->span.flags & SL_SPAN_INCOMPLETE))
    add_child (self, parent, sl_span_get_time (&draft->span));
  if (draft->key != 0)
    *sl_id_map_put (&self->by_key, draft->key) = handle;
  return handle;
}

guint32
sl_segment_file_builder_find (SlSegmentFileBuilder *self, guint64 key)
{
  return sl_id_map_get (&self->by_key, key);
}

const SlSpan *
sl_segment_file_builder_peek (SlSegmentFileBuilder *self, guint32 handle)
{
  return &self->present.nodes.at[handle].span;
}

void
sl_segment_file_builder_add_event (SlSegmentFileBuilder *self, SlFilePlace place, guint32 callsite, guint32 track,
                                   guint32 region, guint8 level, SlEventRole role)
{
  *sl_vec_push (&self->present.events) =
      (SlStoredEvent){ self->clock, place, callsite, track, region, level, (guint8) role };
  self->weight += offsetof (SlStoredEvent, stack) + sl_file_place_get_size (place) / 4;
}

void
sl_segment_file_builder_add_own_event (SlSegmentFileBuilder *self, SlFilePlace fields, guint32 callsite, guint32 track,
                                       guint32 region, SlEventRole role)
{
  sl_segment_file_builder_add_event (self, ++self->n_own_events << SL_FILE_PLACE_SIZE_BITS, callsite, track, region, 0,
                                     role);
  sl_vec_last (&self->present.events)->fields = fields;
}

void
sl_segment_file_builder_add_tick (SlSegmentFileBuilder *self, guint32 callsite, guint32 track)
{
  add_node (self,
            &(SlSpan){ .start = self->clock,
                       .end = self->clock,
                       .callsite = callsite,
                       .track = track,
                       .parent = SL_NONE,
                       .flags = FLAGS_OF_A_SEGMENT },
            SL_SORT_TICK);
  sl_range_include (&self->present.segment.starts, self->clock, self->clock);
}

void
sl_segment_file_builder_add_reading (SlSegmentFileBuilder *self, guint32 gauge, gint64 value)
{
  add_node (self, &(SlSpan){ .start = self->clock, .track = gauge, .parent = SL_NONE, .busy_ns = value },
            SL_SORT_SAMPLE);
}

void
sl_segment_file_builder_add_sample (SlSegmentFileBuilder *self, guint32 callsite, guint32 track, guint32 stack,
                                    gint64 weight)
{
  *sl_vec_push (&self->present.events) =
      (SlStoredEvent){ self->clock,     ++self->n_own_events << SL_FILE_PLACE_SIZE_BITS,
                       callsite,        track,
                       SL_NONE,         0,
                       SL_EVENT_SAMPLE, stack,
                       .weight = weight };
  sl_segment_file_builder_add_tick (self, callsite, track);
  /* On the timeline, it begins a few calls. */
  self->weight += 2 * sizeof (SlSpan);
}

void
sl_segment_file_builder_add_flow (SlSegmentFileBuilder *self, const SlFlow *flow)
{
  *sl_vec_push (&self->present.flows) = *flow;
  sl_range_include (&self->present.segment.flow_times, MIN (flow->from.time, flow->to.time),
                    MAX (flow->from.time, flow->to.time));
}
