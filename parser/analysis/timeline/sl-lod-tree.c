#include "analysis/timeline/sl-lod-tree.h"

#include "analysis/timeline/sl-lod-builder.h"
#include "base/sl-prefetch.h"
#include "base/sl-ref-count.h"
#include "io/sort/sl-radix.h"
#include "store/sl-sampled-calls.h"

#define ANSWER_NAME "summary"
#define LEAST_BINS 64
/* A segment with few spans can afford more, and in a short trace the minimap needs them. */
#define LEAST_SMALL_BINS 256
#define MOST_SMALL_SPANS 50000
#define MAX_HEIGHT 16
#define PREFETCH_DISTANCE ((gsize) 4)
#define MOST_PREFETCHED_SPANS 16

struct _SlLodTree
{
  SlStore *store;
  GMutex lock;
  SL_VEC (SlLodTile *) tiles[MAX_HEIGHT];
  SL_VEC (SlRowLoad) loads;
  guint64 n_spans[SL_N_KINDS];
  gboolean lacks_sampled_calls; /* only for the thread that runs its reducer */
};

typedef struct
{
  SlReducer parent;
  SlLodTree *lod_tree;
  SlRule *workload;
} TreeReducer;

typedef struct
{
  gint64 time;
  guint32 row;
  guint32 track;
} Placed;

typedef struct
{
  guint32 row;
  SlRowLoad load;
} LeafLoad;

typedef struct
{
  guint index;
  SlLodTile *tile;
  SL_VEC (LeafLoad) loads;
  guint64 n_spans[SL_N_KINDS];
  gboolean lacks_sampled_calls;
} Leaf;

SlLodTree *
sl_lod_tree_new (SlStore *store)
{
  SlLodTree *self = g_atomic_rc_box_new0 (SlLodTree);

  self->store = sl_store_ref (store);
  g_mutex_init (&self->lock);
  return self;
}

static void
tree_clear (gpointer data)
{
  SlLodTree *self = data;

  for (guint height = 0; height < MAX_HEIGHT; height++)
    {
      SL_VEC_FOREACH (tile, &self->tiles[height])
        sl_lod_tile_unref (*tile);
      sl_vec_clear (&self->tiles[height]);
    }
  sl_vec_clear (&self->loads);
  g_mutex_clear (&self->lock);
  sl_store_unref (self->store);
}

SL_DEFINE_REF_COUNTED (SlLodTree, sl_lod_tree, tree_clear)

SlStore *
sl_lod_tree_get_store (SlLodTree *self)
{
  return self->store;
}

guint
sl_lod_tree_get_length (SlLodTree *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  return self->tiles[0].len;
}

SlLodTile *
sl_lod_tree_get_tile (SlLodTree *self, guint height, guint index)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  return height < MAX_HEIGHT && index < self->tiles[height].len ? sl_lod_tile_ref (self->tiles[height].at[index])
                                                                : NULL;
}

GArray *
sl_lod_tree_dup_loads (SlLodTree *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  return g_array_append_vals (g_array_new (FALSE, TRUE, sizeof (SlRowLoad)), self->loads.at, self->loads.len);
}

guint64
sl_lod_tree_count_spans (SlLodTree *self, SlKind kind)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  return self->n_spans[kind];
}

static guint
level_of (SlRange own, int least_bins)
{
  return sl_range_is_empty (own) ? 0 : sl_level_for ((own.to - own.from) / least_bins);
}

/* Loads */

static void
load_merge (SlRowLoad *self, const SlRowLoad *more)
{
  if (more->n_lanes > 0)
    {
      int end = MAX (more->first_lane + more->n_lanes, self->n_lanes > 0 ? self->first_lane + self->n_lanes : G_MININT);
      if (self->n_lanes == 0 || more->first_lane < self->first_lane)
        self->first_lane = more->first_lane;
      self->n_lanes = (gint16) (end - self->first_lane);
    }
  sl_time_add (&self->running_ns, more->running_ns);
  sl_time_add (&self->stated_ns, more->stated_ns);
  self->longest_ns = MAX (self->longest_ns, more->longest_ns);
  self->n_sampled_lanes = MAX (self->n_sampled_lanes, more->n_sampled_lanes);
}

static SlRowLoad
measure_track (const SlSegment *segment, const SlTrack *track)
{
  SlSpanIter states = sl_segment_iter (segment, track, SL_KIND_STATE);
  SlKind kind = segment->track_types[track->type].kind;
  SlSpanIter nested = sl_segment_iter (segment, track, kind);
  int first = G_MAXINT, last = G_MININT;
  SlRowLoad load = { 0 };

  for (const SlSpan *span; (span = sl_span_iter_next (&states)) != NULL;)
    {
      sl_time_add (&load.stated_ns, sl_span_duration (span));
      if (SL_STATES_RUNNING & 1u << sl_segment_callsite (segment, span)->state)
        {
          sl_time_add (&load.running_ns, sl_span_duration (span));
          load.longest_ns = MAX (load.longest_ns, sl_span_duration (span));
        }
    }
  for (const SlSpan *span; (span = sl_span_iter_next (&nested)) != NULL;)
    {
      first = MIN (first, sl_lane_of (kind, span->depth));
      last = MAX (last, sl_lane_of (kind, span->depth));
      if (!(span->flags & SL_SPAN_INCOMPLETE))
        load.longest_ns = MAX (load.longest_ns, sl_span_duration (span));
    }
  for (guint32 i = track->first_span[SL_KIND_SAMPLED_CALL]; i < track[1].first_span[SL_KIND_SAMPLED_CALL]; i++)
    load.n_sampled_lanes = (gint16) MAX (load.n_sampled_lanes, segment->spans[SL_KIND_SAMPLED_CALL].at[i].depth + 1);
  if (first <= last)
    {
      load.first_lane = (gint16) first;
      load.n_lanes = (gint16) (last - first + 1);
    }

  return load;
}

/* Leaves */

static void
leaf_free (gpointer data)
{
  Leaf *leaf = data;

  g_clear_pointer (&leaf->tile, sl_lod_tile_unref);
  sl_vec_clear (&leaf->loads);
  g_free (leaf);
}

static int
compare_times (const void *a, const void *b)
{
  return SL_COMPARE (((const Placed *) a)->time, ((const Placed *) b)->time);
}

/* Returns the tracks that have rows, by row and then by time, up to a NULL. */
static const SlTrack **
order_tracks (const SlSegment *segment)
{
  g_autofree Placed *placed = g_new (Placed, segment->tracks.len + 1);
  SL_VEC (guint32) firsts = { 0 }; /* by row */
  guint32 n_placed = 0;

  sl_vec_extend (&firsts, 1);
  g_assert (firsts.at != NULL);
  SL_VEC_FOREACH (track, &segment->tracks)
    if (track->row != SL_NONE)
      {
        placed[n_placed++] = (Placed){ track->first_time, track->row, (guint32) (track - segment->tracks.at) };
        sl_vec_extend (&firsts, track->row + 2);
        firsts.at[track->row + 1]++;
      }
  for (guint row = 1; row < firsts.len; row++)
    firsts.at[row] += firsts.at[row - 1];

  g_autofree guint64 *by_time = sl_radix_order (placed, sizeof *placed, n_placed, compare_times);
  const SlTrack **tracks = g_new0 (const SlTrack *, n_placed + 2 * PREFETCH_DISTANCE + 1);

  for (guint32 i = 0; i < n_placed; i++)
    {
      const Placed *next = &placed[(guint32) by_time[i]];

      tracks[firsts.at[next->row]++] = &segment->tracks.at[next->track];
    }
  sl_vec_clear (&firsts);
  return tracks;
}

static inline void
prefetch_spans (const SlSegment *segment, const SlTrack *track, SlKind kind)
{
  guint32 first = track->first_span[kind];

  for (guint32 i = first; i < MIN (track[1].first_span[kind], first + MOST_PREFETCHED_SPANS); i++)
    __builtin_prefetch (&segment->spans[kind].at[i].flags);
}

/* In the order of rows, tracks and their spans lie all over memory. */
static inline void
prefetch_tracks (const SlSegment *segment, const SlTrack *const *tracks)
{
  const SlTrack *near = tracks[PREFETCH_DISTANCE], *far = tracks[2 * PREFETCH_DISTANCE];

  if (far == NULL)
    return;
  for (gsize at = 0; at < 2 * sizeof *far; at += SL_CACHE_LINE)
    __builtin_prefetch ((const char *) far + at);
  prefetch_spans (segment, near, SL_KIND_REGION);
  prefetch_spans (segment, near, SL_KIND_STATE);
}

static void
add_activity (const SlSegment *segment, Leaf *leaf, SlLodRow *lod_row)
{
  SlLane *lane = sl_lod_row_get_lane (lod_row, SL_LANE_ACTIVITY);
  gint64 first_bin = segment->time.from >> lod_row->level;
  guint32 counts[2 * LEAST_SMALL_BINS + 2] = { 0 };

  for (SlKind kind = 0; kind < SL_KIND_SAMPLED_CALL; kind++)
    SL_VEC_FOREACH (span, &segment->spans[kind])
      {
        guint64 bin = (guint64) ((span->end >> lod_row->level) - first_bin);
        leaf->n_spans[kind] += (span->flags & SL_SPAN_ENDS_HERE) != 0;
        if ((span->flags & (SL_SPAN_ENDS_HERE | SL_SPAN_NO_END)) == SL_SPAN_ENDS_HERE && bin < G_N_ELEMENTS (counts))
          counts[bin]++;
      }
  for (guint bin = 0; bin < G_N_ELEMENTS (counts); bin++)
    if (counts[bin] > 0)
      {
        SlRange time = sl_bin_around ((first_bin + bin) * ((gint64) 1 << lod_row->level), lod_row->level);
        sl_lod_row_add (lod_row, lane,
                        &(SlItem){ .start = time.from, .end = time.to, .value = counts[bin], .count = 1 });
      }
}

static gboolean
write_leaf (TreeReducer *self, const SlSegment *segment, Leaf *leaf, SlLodRow *lod_row, GError **error)
{
  gboolean is_small =
      segment->spans[SL_KIND_REGION].len + segment->spans[SL_KIND_STATE].len + segment->spans[SL_KIND_EVENT].len
      <= MOST_SMALL_SPANS;
  guint level = level_of (segment->time, is_small ? LEAST_SMALL_BINS : LEAST_BINS);
  g_autoptr (SlStringPool) names = sl_string_pool_new ();
  g_autoptr (SlLodTileWriter) writer = sl_lod_tile_writer_new (self->parent.blocks, names, level, segment->time);
  g_auto (SlLodBuilder) builder = { 0 };

  sl_lod_builder_init (&builder, segment, self->workload, names);
  sl_lod_row_reset (lod_row, level);
  add_activity (segment, leaf, lod_row);
  if (!sl_lod_tile_writer_add (writer, SL_MINIMAP_ROW, lod_row, error))
    return FALSE;

  sl_lod_row_reset (lod_row, level);

  g_autofree const SlTrack **tracks = order_tracks (segment);
  SlRowLoad load = { 0 };

  for (const SlTrack **next = tracks, *track; (track = *next++) != NULL;)
    {
      prefetch_tracks (segment, next);
      sl_lod_builder_add_track (&builder, track, SL_RANGE_ALL, lod_row);

      SlRowLoad more = measure_track (segment, track);

      load_merge (&load, &more);
      if (*next != NULL && (*next)->row == track->row)
        continue;
      if (!sl_lod_tile_writer_add (writer, track->row, lod_row, error))
        return FALSE;
      *sl_vec_push (&leaf->loads) = (LeafLoad){ track->row, load };
      load = (SlRowLoad){ 0 };
      sl_lod_row_reset (lod_row, level);
    }
  return sl_resolver_check (builder.workloads, error)
         && (leaf->tile = sl_lod_tile_writer_finish (writer, error)) != NULL;
}

static gpointer
tree_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  Leaf *leaf = g_new0 (Leaf, 1);
  SlLodRow lod_row = { 0 };

  leaf->index = segment->index;
  leaf->lacks_sampled_calls = !reducer->needs.sampled_calls && sl_segment_marks_samples (segment);
  if (!write_leaf ((TreeReducer *) reducer, segment, leaf, &lod_row, error))
    g_clear_pointer (&leaf, leaf_free);
  sl_lod_row_clear (&lod_row);
  return leaf;
}

/* Nodes */

/* Returns whether the place was empty. */
static gboolean
put_tile (SlLodTree *self, guint height, guint index, SlLodTile *tile)
{
  gboolean is_new = index == self->tiles[height].len;

  if (is_new)
    (void) sl_vec_push (&self->tiles[height]);
  else
    sl_lod_tile_unref (self->tiles[height].at[index]);
  self->tiles[height].at[index] = sl_lod_tile_ref (tile);
  return is_new;
}

static gboolean
tree_merge (SlReducer *reducer, gpointer part, GError **error)
{
  SlLodTree *self = ((TreeReducer *) reducer)->lod_tree;
  const Leaf *leaf = part;

  g_mutex_lock (&self->lock);
  if (put_tile (self, 0, leaf->index, leaf->tile))
    {
      SL_VEC_FOREACH (more, &leaf->loads)
        {
          sl_vec_extend (&self->loads, more->row + 1);
          load_merge (&self->loads.at[more->row], &more->load);
        }
      for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
        self->n_spans[kind] += leaf->n_spans[kind];
    }
  SL_VEC_FOREACH (more, &leaf->loads)
    if (more->row < self->loads.len)
      self->loads.at[more->row].n_sampled_lanes =
          MAX (self->loads.at[more->row].n_sampled_lanes, more->load.n_sampled_lanes);
  g_mutex_unlock (&self->lock);

  /* Without a name, a tree that is not final stays out of the cache folder. */
  self->lacks_sampled_calls |= leaf->lacks_sampled_calls;
  if (leaf->lacks_sampled_calls)
    g_clear_pointer (&reducer->name, g_free);

  /* Only this thread changes the tiles, so it reads them without the lock. */
  for (guint height = 0, index = leaf->index; (index + 1) % SL_LOD_TREE_FAN == 0; height++, index /= SL_LOD_TREE_FAN)
    {
      SlLodTile **children = self->tiles[height].at + index + 1 - SL_LOD_TREE_FAN;
      SlRange own = SL_RANGE_EMPTY;
      guint level = 0;

      for (guint i = 0; i < SL_LOD_TREE_FAN; i++)
        {
          sl_range_include (&own, children[i]->own.from, children[i]->own.to);
          level = MAX (level, children[i]->level);
        }
      g_autoptr (SlLodTile) node = sl_lod_tile_merge (
          children, SL_LOD_TREE_FAN, MAX (level, level_of (own, LEAST_BINS)), own, reducer->blocks, error);
      if (node == NULL)
        return FALSE;

      g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
      put_tile (self, height + 1, index / SL_LOD_TREE_FAN, node);
    }
  return TRUE;
}

static void
tree_save (SlReducer *reducer, GString *out)
{
  SlLodTree *self = ((TreeReducer *) reducer)->lod_tree;

  sl_put_vec (out, &self->loads);
  sl_put_struct (out, &self->n_spans);
  for (guint height = 0; height < MAX_HEIGHT; height++)
    {
      sl_put_varint (out, self->tiles[height].len);
      SL_VEC_FOREACH (tile, &self->tiles[height])
        sl_lod_tile_save (*tile, out);
    }
}

/* It replaces the tiles of another rule, as a pass does. */
static void
tree_restore (SlReducer *reducer, SlCursor *in)
{
  SlLodTree *self = ((TreeReducer *) reducer)->lod_tree;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  sl_vec_clear (&self->loads);
  sl_cursor_vec (in, &self->loads);
  sl_cursor_struct (in, &self->n_spans);
  for (guint height = 0; height < MAX_HEIGHT; height++)
    for (guint index = 0, n_tiles = (guint) sl_cursor_varint (in); index < n_tiles; index++)
      {
        g_autoptr (SlLodTile) tile = sl_lod_tile_restore (in, reducer->blocks);

        put_tile (self, height, index, tile);
      }
}

static void
tree_reducer_clear (SlReducer *reducer)
{
  TreeReducer *self = (TreeReducer *) reducer;

  sl_lod_tree_unref (self->lod_tree);
  sl_rule_unref (self->workload);
}

SlReducer *
sl_lod_tree_reducer_new (SlLodTree *self, SlRule *workload)
{
  TreeReducer *reducer = g_new (TreeReducer, 1);

  *reducer = (TreeReducer){ { SL_NEEDS_ALL, tree_map, tree_merge, leaf_free, NULL, tree_reducer_clear,
                              .name = sl_rule_dup_key (workload, ANSWER_NAME), .save = tree_save,
                              .restore = tree_restore, .blocks = sl_store_new_block_file (self->store) },
                            sl_lod_tree_ref (self),
                            sl_rule_ref (workload) };
  reducer->parent.needs.sampled_calls = sl_store_knows_names (self->store);
  self->lacks_sampled_calls = FALSE;
  return &reducer->parent;
}

gboolean
sl_lod_tree_is_kept (SlLodTree *self, const SlRule *workload)
{
  g_autofree char *name = sl_rule_dup_key (workload, ANSWER_NAME);

  return sl_store_has_answer (self->store, name);
}

gboolean
sl_lod_tree_complete (SlLodTree *self, SlRule *workload, const SlPass *base, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlReducer) reducer = self->lacks_sampled_calls ? sl_lod_tree_reducer_new (self, workload) : NULL;

  return reducer == NULL || sl_pass_run_with (base, &reducer, 1, self->store, cancellable, error);
}
