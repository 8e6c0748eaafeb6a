#include "model/sl-archiver.h"

#include "io/sl-error.h"
#include "model/sl-archive-wire.h"
#include "model/sl-figures.h"
#include "model/sl-heap.h"
#include "model/sl-placer.h"

#include <glib/gi18n-lib.h>

#define FLAGS_OF_A_SEGMENT (SL_SPAN_BEGINS_HERE | SL_SPAN_ENDS_HERE | SL_SPAN_COUNTED)

/* What a track has in a segment, in the order in which it is written. */
typedef enum
{
  SPANS,
  TICKS,
  SAMPLES,
  N_SORTS,
} Sort;

/* A span, a tick or a sample, whose value is its `busy_ns`. */
typedef struct
{
  SlSpan span;
  gint64 reach;
  guint64 key;
  SlFilePlace labels[2];
  guint32 index; /* in the present segment, or SL_NONE if it is not in it */
  guint8 sort;
  guint8 is_uncounted;
  guint8 has_ended;
  guint8 is_done;
} Node;

typedef struct
{
  guint32 counts[N_SORTS];
} Share;

struct _SlArchiver
{
  SlArchive *archive;
  SlPlacer *placer;
  guint64 segment_size;
  gint64 clock;
  GError *error;

  SL_VEC (Node) nodes;
  SL_VEC (guint32) spare_nodes;
  SlHeap ends; /* of the open nodes; then their reaches */
  SlIdMap by_key;

  /* The present segment. */
  SlArchivedSegment segment;
  guint64 weight;
  gint64 latest_start;
  SL_VEC (guint32) members;
  SL_VEC (guint32) tracks;
  SL_VEC (Share) shares; /* by track */
  SL_VEC (SlArchivedEvent) events;
  SL_VEC (SlFlow) flows;
  SL_VEC (guint8) bytes;
};

static void
begin_segment (SlArchiver *self, gint64 time)
{
  self->segment = (SlArchivedSegment){ .time = { time, time }, .starts = SL_RANGE_EMPTY, .flow_times = SL_RANGE_EMPTY };
  self->weight = 0;
  self->members.len = self->tracks.len = self->events.len = self->flows.len = 0;
}

SlArchiver *
sl_archiver_new (SlWhole *whole, const SlArchiving *archiving, GError **error)
{
  SlBlockFile *file = sl_block_file_new (archiving->folder, error);

  if (file == NULL)
    return NULL;

  SlArchiver *self = g_new (SlArchiver, 1);
  whole->archive = g_new (SlArchive, 1);
  *whole->archive = (SlArchive){ .class = archiving->class,
                                 .whole = whole,
                                 .track_types = archiving->track_types,
                                 .source = sl_source_ref (archiving->source),
                                 .file = file };
  *self = (SlArchiver){ .archive = whole->archive,
                        .placer = sl_placer_new (whole),
                        .segment_size = archiving->segment_size,
                        .clock = whole->time.from,
                        .latest_start = whole->time.from };
  begin_segment (self, self->clock);
  return self;
}

void
sl_archiver_free (SlArchiver *self)
{
  sl_placer_free (self->placer);
  g_clear_error (&self->error);
  sl_vec_clear (&self->nodes);
  sl_vec_clear (&self->spare_nodes);
  sl_vec_clear (&self->ends);
  sl_id_map_clear (&self->by_key);
  sl_vec_clear (&self->members);
  sl_vec_clear (&self->tracks);
  sl_vec_clear (&self->shares);
  sl_vec_clear (&self->events);
  sl_vec_clear (&self->flows);
  sl_vec_clear (&self->bytes);
  g_free (self);
}

guint32
sl_archiver_add_slots (SlArchiver *self, const SlNamedTrack *model)
{
  return sl_placer_add_slots (self->placer, model);
}

void
sl_set_open_spans_error (GError **error)
{
  g_set_error (error, SL_ERROR, SL_ERROR_LIMIT,
               _ ("More than %s spans are open at once, which is the limit. Check that the program ends its regions "
                  "and tasks, or record a shorter trace."),
               sl_figure_count (SL_MAX_OPEN_SPANS).text);
}

/* Writing a segment */

static int
compare_tracks (const void *a, const void *b)
{
  return SL_COMPARE (*(const guint32 *) a, *(const guint32 *) b);
}

/* A counting sort by track and sort, which also gives each member its index. A share's counts become its ends. */
static guint32 *
order_members (SlArchiver *self)
{
  guint32 *order = g_new (guint32, self->members.len + 1), n_of_kind[SL_N_KINDS] = { 0 }, next = 0;

  sl_vec_sort (&self->tracks, compare_tracks);
  SL_VEC_FOREACH (track, &self->tracks)
    for (Sort sort = 0; sort < N_SORTS; sort++)
      {
        guint32 count = self->shares.at[*track].counts[sort];

        self->shares.at[*track].counts[sort] = next;
        next += count;
      }
  SL_VEC_FOREACH (member, &self->members)
    order[self->shares.at[self->nodes.at[*member].span.track].counts[self->nodes.at[*member].sort]++] = *member;

  next = 0;
  SL_VEC_FOREACH (track, &self->tracks)
    {
      SlKind kind = self->archive->track_types[self->archive->whole->tracks.at[*track].type].kind;

      for (; next < self->shares.at[*track].counts[SPANS]; next++)
        self->nodes.at[order[next]].index = n_of_kind[kind]++;
      next = self->shares.at[*track].counts[SAMPLES];
    }
  return order;
}

static inline guint32
index_of (const SlArchiver *self, guint32 handle)
{
  return handle != SL_NONE ? self->nodes.at[handle].index : SL_NONE;
}

static SlWireOut
make_room (SlArchiver *self, gsize n_records)
{
  sl_vec_reserve (&self->bytes, (n_records + 1) * SL_WIRE_MOST);
  return (SlWireOut){ self->bytes.at, { 0 } };
}

static gboolean
append (SlArchiver *self, const SlWireOut *out, SlBlock *block)
{
  return sl_block_file_append (self->archive->file, self->bytes.at, (gsize) (out->at - self->bytes.at), block,
                               &self->error);
}

static gboolean
write_spans (SlArchiver *self)
{
  g_autofree guint32 *order = order_members (self);
  SlWireOut out = make_room (self, (gsize) self->members.len + self->tracks.len);
  guint32 next = 0;

  SL_VEC_FOREACH (track, &self->tracks)
    {
      const guint32 *ends = self->shares.at[*track].counts;

      sl_wire_put (&out, *track);
      for (Sort sort = 0; sort < N_SORTS; sort++)
        sl_wire_put (&out, ends[sort] - (sort > 0 ? ends[sort - 1] : next));
      for (; next < ends[TICKS]; next++)
        {
          const Node *node = &self->nodes.at[order[next]];
          sl_wire_put_span (&out, &node->span, index_of (self, node->span.parent), node->labels);
        }
      for (; next < ends[SAMPLES]; next++)
        {
          sl_wire_put_time (&out, self->nodes.at[order[next]].span.start);
          sl_wire_put_signed (&out, self->nodes.at[order[next]].span.busy_ns);
        }
      self->shares.at[*track] = (Share){ 0 };
    }
  return append (self, &out, &self->segment.spans);
}

static gboolean
write_events (SlArchiver *self)
{
  SlWireOut out = make_room (self, self->events.len);

  SL_VEC_FOREACH (event, &self->events)
    {
      event->region = index_of (self, event->region);
      sl_wire_put_event (&out, event);
    }
  return append (self, &out, &self->segment.events);
}

static inline void enlist (SlArchiver *self, guint32 handle);

static void
cut (SlArchiver *self)
{
  if (self->error == NULL && write_spans (self) && write_events (self) && self->flows.len > 0)
    sl_block_file_append (self->archive->file, self->flows.at, self->flows.len * sizeof (SlFlow), &self->segment.flows,
                          &self->error);
  self->segment.time.to = self->clock;
  *sl_vec_push (&self->archive->segments) = self->segment;

  SL_VEC_FOREACH (member, &self->members)
    {
      Node *node = &self->nodes.at[*member];

      node->index = SL_NONE;
      node->span.flags &= ~FLAGS_OF_A_SEGMENT;
      if (node->is_done)
        *sl_vec_push (&self->spare_nodes) = *member;
    }
  begin_segment (self, self->clock);
  SL_VEC_FOREACH (open, &self->ends)
    enlist (self, (guint32) open->value);
}

/* The present segment */

/* Makes it and its ancestors members. */
static inline void
enlist (SlArchiver *self, guint32 handle)
{
  for (; handle != SL_NONE && self->nodes.at[handle].index == SL_NONE; handle = self->nodes.at[handle].span.parent)
    {
      Node *node = &self->nodes.at[handle];

      sl_vec_extend (&self->shares, node->span.track + 1);
      g_assert (self->shares.at != NULL);

      guint32 *counts = self->shares.at[node->span.track].counts;
      if ((counts[SPANS] | counts[TICKS] | counts[SAMPLES]) == 0)
        *sl_vec_push (&self->tracks) = node->span.track;
      counts[node->sort]++;
      node->index = 0;
      *sl_vec_push (&self->members) = handle;
    }
}

/* It takes more than its share until it has as many spans as ancestors, so deep nests at most double the archive. It
 * also waits a while for spans that were added early, as a parent is whose child seems to begin before it. */
static inline gboolean
is_full (const SlArchiver *self)
{
  return self->weight >= self->segment_size && 2 * self->weight >= self->members.len * sizeof (SlSpan)
         && (self->latest_start <= self->clock || self->weight >= MAX (4 * self->segment_size, 1 << 20));
}

/* All that happens at one instant is in one segment. */
static inline void
set_clock (SlArchiver *self, gint64 time)
{
  if (time <= self->clock)
    return;
  if (G_UNLIKELY (is_full (self)))
    cut (self);
  self->clock = time;
}

static inline void
forget_key (SlArchiver *self, guint32 handle)
{
  guint64 key = self->nodes.at[handle].key;

  if (key == 0 || sl_id_map_get (&self->by_key, key) != handle)
    return;
  while (handle != SL_NONE && self->nodes.at[handle].key == key && self->nodes.at[handle].is_done)
    handle = self->nodes.at[handle].span.parent;
  if (handle != SL_NONE && self->nodes.at[handle].key == key)
    *sl_id_map_put (&self->by_key, key) = handle;
  else
    sl_id_map_remove (&self->by_key, key);
}

/* The clock is at its end, or at its reach. */
static inline void
retire (SlArchiver *self, guint32 handle)
{
  Node *node = &self->nodes.at[handle];

  enlist (self, handle);
  node->span.flags |= node->has_ended ? 0 : SL_SPAN_ENDS_HERE;
  node->has_ended = TRUE;
  if (node->reach > self->clock)
    {
      sl_heap_push (&self->ends, node->reach, handle);
      return;
    }

  node->is_done = TRUE;
  node->span.flags |= node->is_uncounted ? 0 : SL_SPAN_COUNTED;
  sl_range_include (&self->segment.starts, node->span.start, node->span.start);
  forget_key (self, handle);
}

gboolean
sl_archiver_advance (SlArchiver *self, gint64 time)
{
  while (self->ends.len > 0 && self->ends.at[0].priority < time && self->error == NULL)
    {
      SlHeaped end = sl_heap_pop (&self->ends);

      set_clock (self, end.priority);
      retire (self, (guint32) end.value);
    }
  set_clock (self, MIN (time, self->archive->whole->time.to));
  if (G_UNLIKELY (self->nodes.len + self->events.len > 2 * SL_MAX_OPEN_SPANS || self->ends.len > SL_MAX_OPEN_SPANS)
      && self->error == NULL)
    sl_set_open_spans_error (&self->error);
  return self->error == NULL;
}

gboolean
sl_archiver_finish (SlArchiver *self, GError **error)
{
  sl_archiver_advance (self, G_MAXINT64);
  cut (self);
  sl_placer_finish (self->placer);
  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->error == NULL;
}

/* Adding */

static inline guint32
add_node (SlArchiver *self, const SlSpan *span, Sort sort)
{
  guint32 handle = self->spare_nodes.len > 0 ? self->spare_nodes.at[--self->spare_nodes.len] : self->nodes.len;

  sl_vec_extend (&self->nodes, handle + 1);
  g_assert (self->nodes.at != NULL);
  self->nodes.at[handle] = (Node){ .span = *span, .index = SL_NONE, .sort = (guint8) sort, .is_done = sort != SPANS };
  self->weight += sizeof (SlSpan);
  enlist (self, handle);
  return handle;
}

guint32
sl_archiver_add_span (SlArchiver *self, const SlDraft *draft)
{
  SlSpan span = draft->span;
  gint64 reach = MAX (draft->reach, span.end);

  sl_placer_place (self->placer, &span, span.parent != SL_NONE ? &self->nodes.at[span.parent].span : NULL, draft->slots,
                   (SlRange){ self->clock, reach });
  span.flags |= SL_SPAN_BEGINS_HERE;

  guint32 handle = add_node (self, &span, SPANS);
  Node *node = &self->nodes.at[handle];

  node->reach = reach;
  node->key = draft->key;
  node->is_uncounted = (guint8) draft->is_uncounted;
  memcpy (node->labels, draft->labels, sizeof node->labels);
  self->latest_start = MAX (self->latest_start, span.start);
  sl_heap_push (&self->ends, span.end, handle);
  if (draft->key != 0)
    *sl_id_map_put (&self->by_key, draft->key) = handle;
  return handle;
}

guint32
sl_archiver_find (SlArchiver *self, guint64 key)
{
  return sl_id_map_get (&self->by_key, key);
}

SlSpan *
sl_archiver_peek (SlArchiver *self, guint32 handle)
{
  return &self->nodes.at[handle].span;
}

void
sl_archiver_add_event (SlArchiver *self, SlFilePlace place, guint32 callsite, guint32 track, guint32 region,
                       guint8 level, SlEventRole role)
{
  *sl_vec_push (&self->events) = (SlArchivedEvent){ self->clock, place, callsite, track, region, level, (guint8) role };
  self->weight += sizeof (SlArchivedEvent) + sl_file_place_get_size (place) / 4;
  enlist (self, region);
}

void
sl_archiver_add_tick (SlArchiver *self, guint32 callsite, guint32 track)
{
  add_node (self,
            &(SlSpan){ .start = self->clock,
                       .end = self->clock,
                       .callsite = callsite,
                       .track = track,
                       .parent = SL_NONE,
                       .flags = FLAGS_OF_A_SEGMENT },
            TICKS);
  sl_range_include (&self->segment.starts, self->clock, self->clock);
}

void
sl_archiver_add_sample (SlArchiver *self, guint32 track, gint64 value)
{
  add_node (self, &(SlSpan){ .start = self->clock, .track = track, .parent = SL_NONE, .busy_ns = value }, SAMPLES);
}

void
sl_archiver_add_flow (SlArchiver *self, const SlFlow *flow)
{
  *sl_vec_push (&self->flows) = *flow;
  sl_range_include (&self->segment.flow_times, MIN (flow->from.time, flow->to.time),
                    MAX (flow->from.time, flow->to.time));
}
