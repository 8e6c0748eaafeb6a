#include "formats/tracing/sl-tracing-index.h"

#include "formats/tracing/sl-tracing-line.h"

typedef SL_VEC (guint64) Shape; /* keys, in order */
typedef SL_VEC (Shape) Shapes;  /* the longest first */

struct _TracingIndex
{
  GTree *entries;
  SL_VEC (Shapes) shapes;
  SlIdMap by_name;
};

static int
compare_fields (const void *a, const void *b)
{
  return SL_COMPARE (((const TracingFieldHash *) a)->key, ((const TracingFieldHash *) b)->key);
}

void
tracing_mention_read (TracingMention *self, const SlJsonValue *span, const SlIdMap *replaced)
{
  TracingSpanIter iter = tracing_span_iter (span);

  self->name = iter.name;
  self->hash = self->name_hash = sl_json_hash (&iter.name, 0);
  for (self->fields.len = 0; tracing_span_iter_next (&iter);)
    {
      guint64 key = sl_json_hash (&iter.key, self->name_hash);

      if (replaced->len > 0 && sl_id_map_get (replaced, key) != SL_NONE)
        continue;
      *sl_vec_push (&self->fields) = (TracingFieldHash){ key, sl_json_hash (&iter.value, key) };
      self->hash += sl_vec_last (&self->fields)->pair;
    }
  sl_vec_sort (&self->fields, compare_fields);
}

void
tracing_mention_compare (const TracingMention *self, const TracingMention *later, SlIdMap *replaced)
{
  SL_VEC_FOREACH (field, &later->fields)
    {
      const TracingFieldHash *old =
          self->fields.len > 0 ? bsearch (field, self->fields.at, self->fields.len, sizeof *field, compare_fields)
                               : NULL;

      if (old != NULL && old->pair != field->pair)
        *sl_id_map_put (replaced, field->key) = TRUE;
    }
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  const TracingEntry *x = a, *y = b;

  return x->hash != y->hash       ? SL_COMPARE (x->hash, y->hash)
         : x->thread != y->thread ? SL_COMPARE (x->thread, y->thread)
         : x->time != y->time     ? SL_COMPARE (x->time, y->time)
                                  : SL_COMPARE (x->serial, y->serial);
}

TracingIndex *
tracing_index_new (void)
{
  return g_memdup2 (&(TracingIndex){ .entries = g_tree_new (compare_entries) }, sizeof (TracingIndex));
}

void
tracing_index_free (TracingIndex *self)
{
  SL_VEC_FOREACH (shapes, &self->shapes)
    {
      SL_VEC_FOREACH (shape, shapes)
        sl_vec_clear (shape);
      sl_vec_clear (shapes);
    }
  sl_vec_clear (&self->shapes);
  sl_id_map_clear (&self->by_name);
  g_tree_unref (self->entries);
  g_free (self);
}

/* The hash that @mention would have with only the fields of @shape. Returns FALSE if it lacks one. */
static gboolean
hash_as (const TracingMention *mention, const Shape *shape, guint64 *hash)
{
  guint n_found = 0;

  *hash = mention->name_hash;
  SL_VEC_FOREACH (field, &mention->fields)
    if (n_found < shape->len && field->key == shape->at[n_found])
      {
        *hash += field->pair;
        n_found++;
      }
  return n_found == shape->len;
}

static int
compare_shapes (const void *a, const void *b)
{
  return SL_COMPARE (((const Shape *) b)->len, ((const Shape *) a)->len);
}

gboolean
tracing_index_learn (TracingIndex *self, const TracingMention *mention)
{
  guint32 *index = sl_id_map_put (&self->by_name, mention->name_hash);
  Shape added = { 0 };
  guint64 hash;

  if (*index == SL_NONE)
    {
      *index = self->shapes.len;
      *sl_vec_push (&self->shapes) = (Shapes){ 0 };
    }

  Shapes *shapes = &self->shapes.at[*index];
  SL_VEC_FOREACH (shape, shapes)
    if (shape->len == mention->fields.len && hash_as (mention, shape, &hash))
      return TRUE;
  SL_VEC_FOREACH (field, &mention->fields)
    *sl_vec_push (&added) = field->key;
  *sl_vec_push (shapes) = added;
  sl_vec_sort (shapes, compare_shapes);
  return shapes->len <= TRACING_MAX_SHAPES;
}

void
tracing_index_add (TracingIndex *self, TracingEntry *entry, const TracingMention *mention, guint64 scope, gpointer span)
{
  entry->hash = mention->hash + scope;
  g_tree_insert (self->entries, entry, span);
}

void
tracing_index_remove (TracingIndex *self, TracingEntry *entry)
{
  g_tree_remove (self->entries, entry);
}

void
tracing_index_move (TracingIndex *self, TracingEntry *entry, guint64 from_scope, guint64 to_scope, gpointer span)
{
  g_tree_remove (self->entries, entry);
  entry->hash += to_scope - from_scope;
  g_tree_insert (self->entries, entry, span);
}

static const Shapes *
get_shapes (const TracingIndex *self, const TracingMention *mention)
{
  static const Shapes none = { 0 };
  guint32 index = sl_id_map_get (&self->by_name, mention->name_hash);

  return index != SL_NONE ? &self->shapes.at[index] : &none;
}

static const TracingEntry *
entry_of (GTreeNode *node)
{
  return g_tree_node_key (node);
}

static GTreeNode *
if_alike (GTreeNode *node, const TracingEntry *sought)
{
  return node != NULL && entry_of (node)->hash == sought->hash ? node : NULL;
}

/* Those of its hash just before and after @sought, or NULL. */
static void
find_neighbours (TracingIndex *self, const TracingEntry *sought, GTreeNode **neighbours)
{
  GTreeNode *after = g_tree_lower_bound (self->entries, sought);

  neighbours[0] = if_alike (after != NULL ? g_tree_node_previous (after) : g_tree_node_last (self->entries), sought);
  neighbours[1] = if_alike (after, sought);
}

gpointer
tracing_index_find_nearest (TracingIndex *self, const TracingMention *mention, guint64 scope, gint64 time)
{
  const Shapes *shapes = get_shapes (self, mention);
  GTreeNode *best = NULL, *neighbours[2];
  guint64 hash;

  SL_VEC_FOREACH (shape, shapes)
    {
      if (!hash_as (mention, shape, &hash))
        continue;
      find_neighbours (self, &(TracingEntry){ hash + scope, 0, time, 0 }, neighbours);
      for (int i = 0; i < 2; i++)
        if (neighbours[i] != NULL
            && (best == NULL || ABS (entry_of (neighbours[i])->time - time) < ABS (entry_of (best)->time - time)))
          best = neighbours[i];
    }
  return best != NULL ? g_tree_node_value (best) : NULL;
}

gpointer
tracing_index_find_likeliest (TracingIndex *self, const TracingMention *mention, guint64 scope, guint32 thread,
                              gboolean *is_guess)
{
  const Shapes *shapes = get_shapes (self, mention);
  GTreeNode *neighbours[2];
  guint64 hash;

  SL_VEC_FOREACH (shape, shapes)
    {
      if (!hash_as (mention, shape, &hash))
        continue;

      TracingEntry sought = { hash + scope, thread, G_MAXINT64, 0 };
      find_neighbours (self, &sought, neighbours);

      GTreeNode *found = neighbours[0] != NULL ? neighbours[0] : neighbours[1];
      if (found == NULL)
        continue;

      GTreeNode *before = if_alike (g_tree_node_previous (found), &sought);
      *is_guess = entry_of (found)->thread == thread
                      ? before != NULL && entry_of (before)->thread == thread
                      : before != NULL || if_alike (g_tree_node_next (found), &sought) != NULL;
      return g_tree_node_value (found);
    }
  return NULL;
}
