#include "analysis/compare/sl-unfinished.h"
#include "model/sl-function.h"

typedef struct
{
  SlReducer parent;
  SlStore *store;
  const SlQuery *query;
  const char *key;
  gint64 least_ns;
  GHashTable *places; /* a set of SlUnfinishedPlace */
} UnfinishedReducer;

static guint
place_hash (gconstpointer data)
{
  const SlUnfinishedPlace *self = data;

  return g_str_hash (self->inner) * 31 + g_str_hash (self->function);
}

static int
compare_texts (const SlUnfinishedPlace *a, const SlUnfinishedPlace *b)
{
  int order = strcmp (a->inner, b->inner);

  order = order != 0 ? order : strcmp (a->state, b->state);
  return order != 0 ? order : strcmp (a->function, b->function);
}

static gboolean
place_equal (gconstpointer a, gconstpointer b)
{
  return compare_texts (a, b) == 0;
}

static void
place_free (gpointer data)
{
  SlUnfinishedPlace *self = data;

  g_free (self->inner);
  g_free (self->state);
  g_free (self->function);
  g_free (self);
}

static GHashTable *
places_new (void)
{
  return g_hash_table_new_full (place_hash, place_equal, place_free, NULL);
}

static void
count_place (GHashTable *places, const SlUnfinishedPlace *more)
{
  SlUnfinishedPlace *place = g_hash_table_lookup (places, more);

  if (place == NULL)
    {
      place = g_new (SlUnfinishedPlace, 1);
      *place = (SlUnfinishedPlace){ g_strdup (more->inner), g_strdup (more->state), g_strdup (more->function) };
      g_hash_table_add (places, place);
    }
  place->count += more->count;
}

static const char *
find_own_function (const GArray *frames)
{
  for (guint i = 0; frames != NULL && i < frames->len; i++)
    {
      const char *name = g_array_index (frames, SlFrame, i).function;

      if (!sl_function_is_of_runtime (name) && !g_str_has_prefix (name, "sync."))
        return name;
    }
  return "";
}

/* @state may be NULL. */
static gboolean
add_span (const UnfinishedReducer *self, GHashTable *places, const SlSegment *segment, const SlSpan *inner,
          const SlSpan *state, GError **error)
{
  g_autoptr (GArray) frames = NULL;

  if (state != NULL && (frames = sl_store_read_stack (self->store, state, error)) == NULL)
    return FALSE;

  const SlCallsite *site = state != NULL ? sl_segment_callsite (segment, state) : &(SlCallsite){ "", "", "" };
  g_autofree char *title = g_strjoin (": ", site->name, site->reason[0] != '\0' ? site->reason : NULL, NULL);

  count_place (places, &(SlUnfinishedPlace){ (char *) sl_segment_callsite (segment, inner)->name, title,
                                             (char *) find_own_function (frames), 1 });
  return TRUE;
}

static gpointer
unfinished_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  const UnfinishedReducer *self = (UnfinishedReducer *) reducer;
  const SlSpans *spans = &segment->spans[self->query->subject->kind];
  g_autofree const SlSpan **open_children = g_new0 (const SlSpan *, spans->len + 1);
  g_autofree const SlSpan **last_states = g_new0 (const SlSpan *, segment->tracks.len + 1);
  g_autoptr (GHashTable) places = places_new ();
  SlStringPool *names = sl_string_pool_new ();
  SlQueryIter matches;
  gboolean is_done = TRUE;

  SL_VEC_FOREACH (span, spans)
    if ((span->flags & SL_SPAN_NO_END) && span->parent != SL_NONE)
      open_children[span->parent] = span;
  SL_VEC_FOREACH (span, &segment->spans[SL_KIND_STATE])
    if (span->flags & SL_SPAN_NO_END)
      last_states[span->track] = span;
  sl_query_iter_init (&matches, self->query, segment, names);
  while (is_done && sl_query_iter_next_of (&matches, self->key))
    {
      const SlSpan *inner = matches.span;

      if ((inner->flags & SL_SPAN_INCOMPLETE) != SL_SPAN_NO_END || sl_span_duration (inner) < self->least_ns)
        continue;
      for (int level = 0; level < SL_MAX_DEPTH && open_children[inner - spans->at] != NULL; level++)
        inner = open_children[inner - spans->at];
      is_done = add_span (self, places, segment, inner, last_states[inner->track], error);
    }
  is_done = is_done && sl_query_iter_check (&matches, error);
  sl_query_iter_clear (&matches);
  sl_string_pool_free (names);
  return is_done ? g_steal_pointer (&places) : NULL;
}

static gboolean
unfinished_merge (SlReducer *reducer, gpointer part, GError **error)
{
  GHashTableIter iter;
  gpointer place;

  for (g_hash_table_iter_init (&iter, part); g_hash_table_iter_next (&iter, &place, NULL);)
    count_place (((UnfinishedReducer *) reducer)->places, place);
  return TRUE;
}

static void
unfinished_restart (SlReducer *reducer)
{
  g_hash_table_remove_all (((UnfinishedReducer *) reducer)->places);
}

static void
unfinished_clear (SlReducer *reducer)
{
  g_hash_table_unref (((UnfinishedReducer *) reducer)->places);
}

SlReducer *
sl_unfinished_reducer_new (SlStore *store, const SlQuery *query, const char *key, gint64 least_ns)
{
  UnfinishedReducer self = { { sl_query_get_key_needs (query), unfinished_map, unfinished_merge,
                               (GDestroyNotify) g_hash_table_unref, unfinished_restart, unfinished_clear },
                             store,
                             query,
                             key,
                             least_ns,
                             places_new () };

  self.parent.needs.kinds |= SL_KIND_BIT (SL_KIND_STATE);
  return g_memdup2 (&self, sizeof self);
}

static int
compare_counts (gconstpointer a, gconstpointer b)
{
  const SlUnfinishedPlace *x = *(SlUnfinishedPlace *const *) a, *y = *(SlUnfinishedPlace *const *) b;

  return x->count != y->count ? SL_COMPARE (y->count, x->count) : compare_texts (x, y);
}

GPtrArray *
sl_unfinished_reducer_list (SlReducer *reducer)
{
  GPtrArray *list = g_ptr_array_new ();
  GHashTableIter iter;
  gpointer place;

  for (g_hash_table_iter_init (&iter, ((UnfinishedReducer *) reducer)->places);
       g_hash_table_iter_next (&iter, &place, NULL);)
    g_ptr_array_add (list, place);
  g_ptr_array_sort (list, compare_counts);
  return list;
}
