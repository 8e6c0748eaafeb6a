#include "analysis/timeline/sl-lod-tree.h"

#include "analysis/timeline/sl-lod-builder.h"

#define LEAST_BINS 64
/* A segment with few spans can afford more, and in a short trace the minimap needs them. */
#define LEAST_SMALL_BINS 256
#define MOST_SMALL_SPANS 50000
#define MAX_HEIGHT 16

struct _SlSummary
{
  SlStore *store;
  GMutex lock;
  SL_VEC (SlDigest *) digests[MAX_HEIGHT];
  SL_VEC (SlRowLoad) loads;
  guint64 n_spans[SL_N_KINDS];
};

typedef struct
{
  SlFold parent;
  SlSummary *summary;
  SlRule *workload;
} SummaryFold;

typedef struct
{
  guint32 row;
  guint32 track;
  gint64 time;
  SlRowLoad load;
} Placed;

typedef struct
{
  guint index;
  SlDigest *digest;
  SL_VEC (Placed) tracks;
  guint64 n_spans[SL_N_KINDS];
} Leaf;

SlSummary *
sl_summary_new (SlStore *store)
{
  SlSummary *self = g_atomic_rc_box_new0 (SlSummary);

  self->store = sl_store_ref (store);
  g_mutex_init (&self->lock);
  return self;
}

SlSummary *
sl_summary_ref (SlSummary *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
summary_clear (gpointer data)
{
  SlSummary *self = data;

  for (guint height = 0; height < MAX_HEIGHT; height++)
    {
      SL_VEC_FOREACH (digest, &self->digests[height])
        sl_digest_unref (*digest);
      sl_vec_clear (&self->digests[height]);
    }
  sl_vec_clear (&self->loads);
  g_mutex_clear (&self->lock);
  sl_store_unref (self->store);
}

void
sl_summary_unref (SlSummary *self)
{
  g_atomic_rc_box_release_full (self, summary_clear);
}

SlStore *
sl_summary_get_store (SlSummary *self)
{
  return self->store;
}

guint
sl_summary_get_length (SlSummary *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  return self->digests[0].len;
}

SlDigest *
sl_summary_get_digest (SlSummary *self, guint height, guint index)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  return height < MAX_HEIGHT && index < self->digests[height].len ? sl_digest_ref (self->digests[height].at[index])
                                                                  : NULL;
}

GArray *
sl_summary_dup_loads (SlSummary *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  return g_array_append_vals (g_array_new (FALSE, TRUE, sizeof (SlRowLoad)), self->loads.at, self->loads.len);
}

guint64
sl_summary_count_spans (SlSummary *self, SlKind kind)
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

  g_clear_pointer (&leaf->digest, sl_digest_unref);
  sl_vec_clear (&leaf->tracks);
  g_free (leaf);
}

static int
compare_placed (const void *a, const void *b)
{
  const Placed *x = a, *y = b;
  return x->row != y->row ? SL_COMPARE (x->row, y->row) : SL_COMPARE (x->time, y->time);
}

static void
add_activity (const SlSegment *segment, Leaf *leaf, SlStrip *strip)
{
  SlLane *lane = sl_strip_get_lane (strip, SL_LANE_ACTIVITY);
  gint64 first_bin = segment->time.from >> strip->level;
  guint32 counts[2 * LEAST_SMALL_BINS + 2] = { 0 };

  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    SL_VEC_FOREACH (span, &segment->spans[kind])
      {
        guint64 bin = (guint64) ((span->end >> strip->level) - first_bin);
        leaf->n_spans[kind] += (span->flags & SL_SPAN_ENDS_HERE) != 0;
        if ((span->flags & (SL_SPAN_ENDS_HERE | SL_SPAN_NO_END)) == SL_SPAN_ENDS_HERE && bin < G_N_ELEMENTS (counts))
          counts[bin]++;
      }
  for (guint bin = 0; bin < G_N_ELEMENTS (counts); bin++)
    if (counts[bin] > 0)
      {
        SlRange time = sl_bin_around ((first_bin + bin) * ((gint64) 1 << strip->level), strip->level);
        sl_strip_add (strip, lane, &(SlItem){ .start = time.from, .end = time.to, .value = counts[bin], .count = 1 });
      }
}

static gboolean
write_leaf (SummaryFold *self, const SlSegment *segment, Leaf *leaf, SlStrip *strip, GError **error)
{
  gboolean is_small =
      segment->spans[SL_KIND_REGION].len + segment->spans[SL_KIND_STATE].len + segment->spans[SL_KIND_EVENT].len
      <= MOST_SMALL_SPANS;
  guint level = level_of (segment->time, is_small ? LEAST_SMALL_BINS : LEAST_BINS);
  g_autoptr (SlNames) names = sl_names_new ();
  g_autoptr (SlDigestWriter) writer = sl_digest_writer_new (self->parent.blocks, names, level, segment->time);
  g_auto (SlTracer) tracer = { 0 };

  sl_tracer_init (&tracer, segment, self->workload, names);
  sl_strip_reset (strip, level);
  add_activity (segment, leaf, strip);
  if (!sl_digest_writer_add (writer, SL_OVERVIEW_ROW, strip, error))
    return FALSE;

  sl_strip_reset (strip, level);
  SL_VEC_FOREACH (placed, &leaf->tracks)
    {
      const SlTrack *track = &segment->tracks.at[placed->track];
      sl_tracer_add_track (&tracer, track, SL_RANGE_ALL, strip);
      placed->load = measure_track (segment, track);
      if (placed < sl_vec_last (&leaf->tracks) && placed[1].row == placed->row)
        continue;
      if (!sl_digest_writer_add (writer, placed->row, strip, error))
        return FALSE;
      sl_strip_reset (strip, level);
    }
  return sl_resolver_check (tracer.workloads, error)
         && (leaf->digest = sl_digest_writer_finish (writer, error)) != NULL;
}

static gpointer
summary_map (SlFold *fold, const SlSegment *segment, GError **error)
{
  Leaf *leaf = g_new0 (Leaf, 1);
  SlStrip strip = { 0 };

  leaf->index = segment->index;
  for (guint32 i = 0; i < segment->tracks.len; i++)
    if (segment->tracks.at[i].row != SL_NONE)
      *sl_vec_push (&leaf->tracks) =
          (Placed){ .row = segment->tracks.at[i].row, .track = i, .time = segment->tracks.at[i].first_time };
  sl_vec_sort (&leaf->tracks, compare_placed);

  if (!write_leaf ((SummaryFold *) fold, segment, leaf, &strip, error))
    g_clear_pointer (&leaf, leaf_free);
  sl_strip_clear (&strip);
  return leaf;
}

/* Nodes */

/* Returns whether the place was empty. */
static gboolean
put_digest (SlSummary *self, guint height, guint index, SlDigest *digest)
{
  gboolean is_new = index == self->digests[height].len;

  if (is_new)
    (void) sl_vec_push (&self->digests[height]);
  else
    sl_digest_unref (self->digests[height].at[index]);
  self->digests[height].at[index] = sl_digest_ref (digest);
  return is_new;
}

static gboolean
summary_merge (SlFold *fold, gpointer part, GError **error)
{
  SlSummary *self = ((SummaryFold *) fold)->summary;
  const Leaf *leaf = part;

  g_mutex_lock (&self->lock);
  if (put_digest (self, 0, leaf->index, leaf->digest))
    {
      SL_VEC_FOREACH (placed, &leaf->tracks)
        {
          sl_vec_extend (&self->loads, placed->row + 1);
          load_merge (&self->loads.at[placed->row], &placed->load);
        }
      for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
        self->n_spans[kind] += leaf->n_spans[kind];
    }
  g_mutex_unlock (&self->lock);

  /* Only this thread changes the digests, so it reads them without the lock. */
  for (guint height = 0, index = leaf->index; (index + 1) % SL_SUMMARY_FAN == 0; height++, index /= SL_SUMMARY_FAN)
    {
      SlDigest **children = self->digests[height].at + index + 1 - SL_SUMMARY_FAN;
      SlRange own = SL_RANGE_EMPTY;
      guint level = 0;

      for (guint i = 0; i < SL_SUMMARY_FAN; i++)
        {
          sl_range_include (&own, children[i]->own.from, children[i]->own.to);
          level = MAX (level, children[i]->level);
        }
      g_autoptr (SlDigest) node =
          sl_digest_merge (children, SL_SUMMARY_FAN, MAX (level, level_of (own, LEAST_BINS)), own, fold->blocks, error);
      if (node == NULL)
        return FALSE;

      g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
      put_digest (self, height + 1, index / SL_SUMMARY_FAN, node);
    }
  return TRUE;
}

static void
summary_save (SlFold *fold, GString *out)
{
  SlSummary *self = ((SummaryFold *) fold)->summary;

  sl_put_vec (out, &self->loads);
  sl_put_struct (out, &self->n_spans);
  for (guint height = 0; height < MAX_HEIGHT; height++)
    {
      sl_put_varint (out, self->digests[height].len);
      SL_VEC_FOREACH (digest, &self->digests[height])
        sl_digest_save (*digest, out);
    }
}

/* It replaces the digests of another rule, as a pass does. */
static void
summary_restore (SlFold *fold, SlCursor *in)
{
  SlSummary *self = ((SummaryFold *) fold)->summary;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  sl_vec_clear (&self->loads);
  sl_cursor_vec (in, &self->loads);
  sl_cursor_struct (in, &self->n_spans);
  for (guint height = 0; height < MAX_HEIGHT; height++)
    for (guint index = 0, n_digests = (guint) sl_cursor_varint (in); index < n_digests; index++)
      {
        g_autoptr (SlDigest) digest = sl_digest_restore (in, fold->blocks);

        put_digest (self, height, index, digest);
      }
}

static void
summary_fold_free (SlFold *fold)
{
  SummaryFold *self = (SummaryFold *) fold;

  sl_summary_unref (self->summary);
  sl_rule_unref (self->workload);
  g_free (self);
}

SlFold *
sl_summary_fold_new (SlSummary *self, SlRule *workload)
{
  SummaryFold *fold = g_new (SummaryFold, 1);

  *fold = (SummaryFold){ { SL_NEEDS_ALL, summary_map, summary_merge, leaf_free, NULL, summary_fold_free,
                           .name = sl_rule_dup_key (workload, "summary"), .save = summary_save,
                           .restore = summary_restore, .blocks = sl_store_new_block_file (self->store) },
                         sl_summary_ref (self),
                         sl_rule_ref (workload) };
  return &fold->parent;
}
