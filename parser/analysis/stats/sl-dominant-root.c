#include "analysis/stats/sl-dominant-root.h"

/* Whatever rounds to nine tenths. */
#define LEAST_PERCENT 85
/* Past this many, a name is tallied only from segments in which it has the majority. */
#define MAX_NAMES 10000
/* A part of a trace that has fewer may be only a few requests of one workload. */
#define LEAST_SPANS_OF_PART 1000

typedef struct
{
  guint64 n_spans;
  guint32 child; /* the name of one */
  gboolean has_several_children;
} Root;

/* Of a segment, or of the trace. */
typedef struct
{
  SlStringPool *names;
  SL_VEC (Root) roots; /* by name */
  guint64 n_spans;
} Tally;

typedef struct
{
  SlReducer parent;
  SlRule *rule;
  SlRule *workload;
  Tally *tally;
} DominantRootReducer;

static Tally *
tally_new (void)
{
  Tally *self = g_new0 (Tally, 1);

  self->names = sl_string_pool_new ();
  return self;
}

static void
tally_free (gpointer data)
{
  Tally *self = data;

  sl_string_pool_free (self->names);
  sl_vec_clear (&self->roots);
  g_free (self);
}

static Root *
get_root (Tally *self, guint32 name)
{
  sl_vec_extend (&self->roots, name + 1);
  return &self->roots.at[name];
}

static void
add_child (Root *root, guint32 name)
{
  root->has_several_children |= root->child != 0 && name != 0 && root->child != name;
  root->child = root->child != 0 ? root->child : name;
}

/* The names that are known to hold requests, and so hide nothing; or NULL if there is none. */
static SlStringPool *
list_wrappers (const SlSegment *segment)
{
  SlStringPool *names = NULL;

  for (guint i = 0; i < segment->callsites->len; i++)
    {
      const SlCallsite *callsite = segment->callsites->pdata[i];

      if (callsite->traits & SL_CALLSITE_WRAPPER)
        sl_string_pool_add (names = names != NULL ? names : sl_string_pool_new (), callsite->name);
    }
  return names;
}

static gpointer
dominant_root_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  Tally *part = tally_new ();
  g_autoptr (SlResolver) resolver =
      sl_resolver_new (((DominantRootReducer *) reducer)->rule, segment, SL_KIND_REGION, part->names);
  g_autoptr (SlResolver) workloads =
      segment->labels->len > 1
          ? sl_resolver_new (((DominantRootReducer *) reducer)->workload, segment, SL_KIND_REGION, part->names)
          : NULL;
  const SlSpans *spans = &segment->spans[SL_KIND_REGION];

  g_autoptr (SlStringPool) wrappers = list_wrappers (segment);

  for (guint32 i = 0; i < spans->len; i++)
    {
      const SlSpan *span = &spans->at[i];
      if (!(span->flags & SL_SPAN_COUNTED)
          || !sl_range_meets (reducer->needs.starts, (SlRange){ span->start, span->start }))
        continue;

      part->n_spans++;
      if (workloads != NULL && sl_resolver_get (workloads, i) != sl_resolver_get (resolver, i))
        continue;

      if (wrappers != NULL
          && sl_string_pool_find (wrappers, sl_string_pool_get (part->names, sl_resolver_get (resolver, i))) != 0)
        continue;

      Root *root = get_root (part, sl_resolver_get (resolver, i));

      root->n_spans++;
      if (!root->has_several_children && span->parent != SL_NONE && spans->at[span->parent].parent == SL_NONE)
        add_child (root, sl_resolver_get_name (resolver, span->callsite));
    }
  return part;
}

static gboolean
dominant_root_merge (SlReducer *reducer, gpointer data, GError **error)
{
  Tally *all = ((DominantRootReducer *) reducer)->tally, *part = data;

  all->n_spans += part->n_spans;
  for (guint32 name = 0; name < part->roots.len; name++)
    {
      const Root *more = &part->roots.at[name];
      if (more->n_spans == 0 || (sl_string_pool_count (all->names) > MAX_NAMES && more->n_spans * 2 < part->n_spans))
        continue;

      Root *root = get_root (all, sl_string_pool_add (all->names, sl_string_pool_get (part->names, name)));
      root->n_spans += more->n_spans;
      root->has_several_children |= more->has_several_children;
      if (!root->has_several_children)
        add_child (root, sl_string_pool_add (all->names, sl_string_pool_get (part->names, more->child)));
    }
  return TRUE;
}

static void
dominant_root_restart (SlReducer *reducer)
{
  DominantRootReducer *self = (DominantRootReducer *) reducer;

  tally_free (self->tally);
  self->tally = tally_new ();
}

static void
dominant_root_save (SlReducer *reducer, GString *out)
{
  g_autofree char *name = sl_dominant_root_reducer_dup_name (reducer);

  sl_put_text (out, name != NULL ? name : "");
}

static void
dominant_root_restore (SlReducer *reducer, SlCursor *in)
{
  Tally *all = ((DominantRootReducer *) reducer)->tally;

  get_root (all, sl_string_pool_add (all->names, sl_cursor_text (in)))->has_several_children = TRUE;
}

static void
dominant_root_clear (SlReducer *reducer)
{
  DominantRootReducer *self = (DominantRootReducer *) reducer;

  tally_free (self->tally);
  sl_rule_unref (self->rule);
  sl_rule_unref (self->workload);
}

SlReducer *
sl_dominant_root_reducer_new (SlRule *workload, SlRange starts)
{
  DominantRootReducer *self = g_new (DominantRootReducer, 1);

  SlNeeds needs = sl_rule_add_needs (workload, sl_needs_of_kinds (SL_KIND_BIT (SL_KIND_REGION)));

  needs.starts = starts;
  *self = (DominantRootReducer){
    { needs, dominant_root_map, dominant_root_merge, tally_free, dominant_root_restart, dominant_root_clear,
      .name = sl_range_equal (starts, SL_RANGE_ALL) ? sl_rule_dup_key (workload, "dominant-root") : NULL,
      .save = dominant_root_save, .restore = dominant_root_restore },
    sl_rule_new (SL_RULE_ROOT, "", NULL),
    sl_rule_ref (workload),
    tally_new ()
  };
  return &self->parent;
}

char *
sl_dominant_root_reducer_dup_name (SlReducer *reducer)
{
  const Tally *all = ((DominantRootReducer *) reducer)->tally;

  if (!sl_range_equal (reducer->needs.starts, SL_RANGE_ALL) && all->n_spans < LEAST_SPANS_OF_PART)
    return NULL;
  for (guint32 name = 1; name < all->roots.len; name++)
    if (all->roots.at[name].n_spans * 100 >= all->n_spans * LEAST_PERCENT && all->roots.at[name].has_several_children)
      return g_strdup (sl_string_pool_get (all->names, name));
  return NULL;
}
