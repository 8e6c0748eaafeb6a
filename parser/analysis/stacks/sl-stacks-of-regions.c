/* Wall time. A segment's regions get their stacks and are sorted into trees in parallel. The trees' instants are then
 * shared out in order, and a tree that goes on into later segments is kept. */

#include "analysis/stacks/sl-stack-sources.h"

#include "analysis/stacks/sl-exclusive-time.h"

/* A track has one tree at a time in each lane. */
typedef struct
{
  guint64 track;
  gint64 start;
  gint64 lane;
} TreeKey;

typedef struct
{
  TreeKey key;
  SlExclusiveTime exclusive;
} Tree;

typedef struct
{
  SlStackReducer parent;
  GHashTable *trees;       /* a set of Tree, or NULL */
  SlExclusiveTime passing; /* for a tree that lies in one segment */

} WallReducer;

/* What a region inherits. */
typedef struct
{
  guint32 weight; /* plus 1; 0 until it is worked out */
  guint32 level;
  guint32 times; /* how many of the span set's members it is in; 1 without a span set */
  guint32 root;  /* the outermost that has a beginning, or SL_NONE if it has none itself or is not wanted.
                  * All regions of a thread are one tree, under any of them */
} Node;

typedef struct
{
  const SlStackQuery *query;
  const SlSegment *segment;
  const SlSpan *spans;
  SlStacks *stacks;
  Node *nodes;
  guint32 *track_roots; /* of threads, plus 1 */
  guint32 *order;       /* by root; then those that began earlier; then by start */
  guint n_ordered;
} Part;

static void
part_free (gpointer data)
{
  Part *self = data;

  sl_stacks_unref (self->stacks);
  g_free (self->nodes);
  g_free (self->track_roots);
  g_free (self->order);
  g_free (self);
}

/* One segment */

static inline SlTrackWork
work_of (const Part *self, guint32 track)
{
  return self->segment->track_types[self->segment->tracks.at[track].type].work;
}

/* A span set's members are each a tree, wherever they lie. */
static inline gboolean
is_one_tree (const Part *self, guint32 track)
{
  return self->query->span_set == NULL && work_of (self, track) == SL_WORK_OF_THREAD;
}

static guint32 *
group_tracks (Part *self)
{
  const SlStackQuery *query = self->query;
  guint32 *groups = g_new0 (guint32, self->segment->tracks.len + 1);

  for (guint i = 0; i < self->segment->tracks.len; i++)
    if (query->span_set == NULL && query->track == NULL
        && (work_of (self, i) == SL_WORK_NONE) != query->value->is_of_lifetimes)
      groups[i] = SL_NONE;
    else if (sl_stack_query_names_tracks (query))
      {
        g_autofree char *name = sl_segment_describe_track (self->segment, &self->segment->tracks.at[i]);

        groups[i] = sl_stack_query_group_track (query, self->segment, name, self->stacks);
      }
  return groups;
}

static inline guint32
find_root (Part *self, guint32 index, const Node *parent)
{
  guint32 track = self->spans[index].track;

  if (!is_one_tree (self, track))
    return parent != NULL && parent->root != SL_NONE ? parent->root : index;
  if (self->track_roots[track] == 0)
    self->track_roots[track] = index + 1;
  return self->track_roots[track] - 1;
}

/* @names are by callsite. */
static inline guint32
name_region (Part *self, const SlSpan *span, const guint32 *names)
{
  const char *detail =
      span->labels != 0 && self->segment->track_types[self->segment->tracks.at[span->track].type].is_named_by_label
          ? sl_segment_get_detail (self->segment, span)
          : NULL;
  g_autofree char *name =
      detail != NULL ? g_strconcat (sl_segment_callsite (self->segment, span)->name, " ", detail, NULL) : NULL;

  return name != NULL ? sl_stacks_add_name (self->stacks, name) : names[span->callsite];
}

static inline void
place_region (Part *self, guint32 index, guint32 name, guint32 group)
{
  const SlSpan *span = &self->spans[index];
  const Node *parent = span->parent != SL_NONE ? &self->nodes[span->parent] : NULL;
  SlStacks *stacks = self->stacks;
  const SlSpanSet *span_set = self->query->span_set;
  const SlMember *member = span_set != NULL ? sl_span_set_find (span_set, self->segment, span) : NULL;
  guint32 inherited = parent != NULL ? parent->times : 0,
          times = span_set == NULL ? 1 : inherited + (member != NULL ? member->weight : 0);
  guint32 stack = times == 0
                      ? SL_EMPTY_STACK
                      : sl_stacks_extend (
                          stacks, inherited > 0 ? stacks->weights.at[parent->weight - 1].stack : SL_EMPTY_STACK, name);
  gboolean is_wanted = group != SL_NONE && times > 0, is_timed = is_wanted && !(span->flags & SL_SPAN_NO_START);

  self->nodes[index] =
      (Node){ sl_stacks_find_weight (stacks, stack, group != SL_NONE ? group : 0) + 1,
              parent != NULL ? parent->level + 1 : 0, times, is_timed ? find_root (self, index, parent) : SL_NONE };
  if (G_UNLIKELY (span->depth < 0) && is_timed)
    stacks->tally.has_inferred |= (sl_segment_callsite (self->segment, span)->traits & SL_CALLSITE_INFERRED) != 0;
  if (!is_timed && is_wanted && (span->flags & SL_SPAN_COUNTED)
      && sl_range_meets ((SlRange){ span->start, span->end }, self->query->window))
    stacks->tally.n_unbegun++;
}

static gboolean
place_regions (Part *self, GError **error)
{
  const SlSegment *segment = self->segment;
  g_autoptr (SlResolver) resolver =
      self->query->split != NULL ? sl_resolver_new (self->query->split, segment, SL_KIND_REGION, self->stacks->groups)
                                 : NULL;
  g_autofree guint32 *groups = group_tracks (self), *names = g_new (guint32, segment->callsites->len);
  SL_VEC (guint32) unplaced = { 0 };

  for (guint i = 0; i < segment->callsites->len; i++)
    names[i] = sl_stacks_add_name (self->stacks, ((const SlCallsite *) segment->callsites->pdata[i])->name);
  for (guint32 i = 0; i < segment->spans[SL_KIND_REGION].len; i++)
    {
      for (guint32 at = i; at != SL_NONE && self->nodes[at].weight == 0; at = self->spans[at].parent)
        *sl_vec_push (&unplaced) = at;
      while (unplaced.len > 0)
        {
          guint32 index = unplaced.at[--unplaced.len], group = groups[self->spans[index].track];
          guint32 key = resolver != NULL && group != SL_NONE ? sl_resolver_get (resolver, index) : SL_NONE;

          place_region (self, index, name_region (self, &self->spans[index], names), key != SL_NONE ? key : group);
        }
    }
  sl_vec_clear (&unplaced);
  return resolver == NULL || sl_resolver_check (resolver, error);
}

static inline gint64
rank_of (const SlSpan *span)
{
  return span->flags & SL_SPAN_BEGINS_HERE ? span->start : G_MININT64;
}

static int
compare_ranks (gconstpointer a, gconstpointer b, gpointer spans)
{
  return SL_COMPARE (rank_of ((const SlSpan *) spans + *(const guint32 *) a),
                     rank_of ((const SlSpan *) spans + *(const guint32 *) b));
}

/* A counting sort by root. Most trees are then in order already. */
static void
order_regions (Part *self)
{
  guint n_spans = self->segment->spans[SL_KIND_REGION].len;
  g_autofree guint32 *next = sl_new_zeroed (n_spans + 1, sizeof (guint32));

  for (guint32 i = 0; i < n_spans; i++)
    if (self->nodes[i].root != SL_NONE)
      next[self->nodes[i].root + 1]++;
  for (guint32 i = 0; i < n_spans; i++)
    next[i + 1] += next[i];
  self->n_ordered = next[n_spans];
  for (guint32 i = 0; i < n_spans; i++)
    if (self->nodes[i].root != SL_NONE)
      self->order[next[self->nodes[i].root]++] = i;

  for (guint32 root = 0, first = 0; root < n_spans; first = next[root++])
    for (guint32 i = first + 1; i < next[root]; i++)
      if (rank_of (&self->spans[self->order[i - 1]]) > rank_of (&self->spans[self->order[i]]))
        {
          g_qsort_with_data (self->order + first, (int) (next[root] - first), sizeof (guint32), compare_ranks,
                             (gpointer) self->spans);
          break;
        }
}

static gpointer
wall_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  const SlStackReducer *self = (SlStackReducer *) reducer;
  const SlSpans *spans = &segment->spans[SL_KIND_REGION];
  Part *part = g_new (Part, 1);

  *part = (Part){ &self->query,
                  segment,
                  spans->at,
                  sl_stacks_new (self->store, self->query.value, NULL),
                  sl_new_zeroed (spans->len + 1, sizeof (Node)),
                  g_new0 (guint32, segment->tracks.len + 1),
                  g_new (guint32, spans->len + 1),
                  0 };
  if (place_regions (part, error))
    order_regions (part);
  else
    g_clear_pointer (&part, part_free);
  return part;
}

/* All segments */

static guint
tree_hash (gconstpointer tree)
{
  return g_int64_hash (&((const TreeKey *) tree)->track) * 31 + g_int64_hash (&((const TreeKey *) tree)->start);
}

static gboolean
tree_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (TreeKey)) == 0;
}

static void
tree_end (gpointer data)
{
  Tree *tree = data;

  sl_exclusive_time_end (&tree->exclusive);
  sl_vec_clear (&tree->exclusive.open);
  g_free (tree);
}

static Tree *
find_tree (WallReducer *self, TreeKey key, SlRange window)
{
  if (self->trees == NULL)
    self->trees = g_hash_table_new_full (tree_hash, tree_equal, tree_end, NULL);

  Tree *tree = g_hash_table_lookup (self->trees, &key);

  if (tree == NULL)
    {
      g_hash_table_add (self->trees, tree = g_memdup2 (&(Tree){ key, { 0 } }, sizeof (Tree)));
      sl_exclusive_time_begin (&tree->exclusive, self->parent.all, window);
    }
  return tree;
}

/* Weights are copied at their first use, so that regions outside the window take no room. */
static inline SlActiveSpan
prepare (WallReducer *self, const Part *part, guint32 index, guint32 *weights)
{
  const SlSpan *span = &part->spans[index];
  const Node *node = &part->nodes[index];
  const SlTrack *track = &part->segment->tracks.at[span->track];
  /* Siblings may have named rows of their own. */
  gint32 lane = span->depth + (track->named != NULL ? (gint32) (track->row % (1u << 21)) * 2 * SL_MAX_DEPTH : 0);

  if (G_UNLIKELY (weights[node->weight] == 0))
    weights[node->weight] = sl_stacks_copy_weight (self->parent.all, part->stacks, node->weight - 1) + 1;
  return (SlActiveSpan){ span->start, sl_span_is_open (span) ? G_MAXINT64 : span->end,
                         0,           weights[node->weight] - 1,
                         node->level, node->times,
                         lane,        (span->flags & SL_SPAN_NO_END) != 0 };
}

/* What a member's children do after its end is no part of its duration. A tree's root is the member itself, unless a
 * span without a beginning lies between. */
static gint64
get_member_end (const Part *part, guint32 index)
{
  const SlMember *member;

  while ((member = sl_span_set_find (part->query->span_set, part->segment, &part->spans[index])) == NULL)
    index = part->spans[index].parent;
  return member->end;
}

/* Takes the tree that begins at @first of the order, and returns where the next begins. */
static guint
add_tree (WallReducer *self, const Part *part, guint first, guint32 *weights)
{
  const guint32 root = part->nodes[part->order[first]].root, all_here = SL_SPAN_BEGINS_HERE | SL_SPAN_COUNTED;
  const SlSpan *top = &part->spans[root];
  gboolean is_thread = is_one_tree (part, top->track);
  TreeKey key = { part->segment->tracks.at[top->track].serial, is_thread ? 0 : top->start, is_thread ? 0 : top->depth };
  const SlStackQuery *query = &self->parent.query;
  SlRange window = { query->window.from, query->span_set != NULL ? get_member_end (part, root) : query->window.to };
  Tree *tree = !is_thread && (top->flags & all_here) == all_here ? NULL : find_tree (self, key, window);
  SlExclusiveTime *exclusive = tree != NULL ? &tree->exclusive : &self->passing;
  gint64 latest = top->start;
  guint next = first;

  sl_exclusive_time_begin (&self->passing, self->parent.all, window);
  for (; next < part->n_ordered && part->nodes[part->order[next]].root == root; next++)
    {
      const SlSpan *span = &part->spans[part->order[next]];

      latest = MAX (latest, sl_span_is_open (span) ? span->start : span->end);
      if (span->start >= window.to || ((span->flags & all_here) == all_here && span->end <= window.from))
        continue;

      SlActiveSpan active = prepare (self, part, part->order[next], weights);

      if ((span->flags & SL_SPAN_BEGINS_HERE) || !sl_exclusive_time_update (exclusive, &active))
        sl_exclusive_time_add (exclusive, &active);
    }

  if (tree == NULL)
    sl_exclusive_time_end (exclusive);
  else if (is_thread || !(top->flags & SL_SPAN_COUNTED))
    sl_exclusive_time_settle (exclusive, MIN (latest, part->segment->time.to));
  else
    g_hash_table_remove (self->trees, tree);
  return next;
}

static gboolean
wall_merge (SlReducer *reducer, gpointer data, GError **error)
{
  WallReducer *self = (WallReducer *) reducer;
  const Part *part = data;
  g_autofree guint32 *weights = g_new0 (guint32, part->stacks->weights.len + 1);

  for (guint first = 0; first < part->n_ordered;)
    first = add_tree (self, part, first, weights);
  sl_stacks_add_tally (self->parent.all, &part->stacks->tally);
  return TRUE;
}

static void
wall_flush (SlStackReducer *reducer)
{
  WallReducer *self = (WallReducer *) reducer;

  sl_vec_clear (&self->passing.open);

  g_clear_pointer (&self->trees, g_hash_table_unref);
}

SlStackReducer *
sl_wall_reducer_new (void)
{
  WallReducer *self = g_new0 (WallReducer, 1);

  self->parent.parent = (SlReducer){ .map = wall_map, .merge = wall_merge, .free_part = part_free };
  self->parent.flush = wall_flush;
  return &self->parent;
}
