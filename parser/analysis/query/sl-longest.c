#include "analysis/query/sl-longest.h"

typedef struct
{
  SlSpanList *spans;
  guint64 n_incomplete;
} List;

typedef struct
{
  SlReducer parent;
  SlQuery *query;
  const char *key;
  guint limit;
  List all;
} LongestReducer;

static void
part_free (gpointer data)
{
  sl_span_list_free (((List *) data)->spans);
  g_free (data);
}

static gpointer
longest_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  LongestReducer *self = (LongestReducer *) reducer;
  g_autoptr (SlStringPool) names = sl_string_pool_new ();
  g_auto (SlQueryIter) matches = { 0 };
  List *part = g_new (List, 1);

  *part = (List){ sl_span_list_new (self->limit), 0 };
  sl_query_iter_init (&matches, self->query, segment, names);
  while (self->key != NULL ? sl_query_iter_next_of (&matches, self->key) : sl_query_iter_next (&matches))
    {
      gboolean is_incomplete = (matches.span->flags & SL_SPAN_INCOMPLETE) != 0;
      SlListedSpan *listed =
          is_incomplete ? NULL : sl_span_list_add (part->spans, segment, self->query->subject->kind, matches.span);

      part->n_incomplete += is_incomplete;
      if (listed == NULL)
        continue;
      listed->name = self->query->subject->states != 0 ? listed->callsite->reason : listed->name;
      listed->workload = g_strdup (sl_string_pool_get (names, sl_query_iter_get_workload (&matches)));
    }

  if (!sl_query_iter_check (&matches, error))
    g_clear_pointer (&part, part_free);
  return part;
}

static gboolean
longest_merge (SlReducer *reducer, gpointer data, GError **error)
{
  LongestReducer *self = (LongestReducer *) reducer;
  const List *part = data;

  sl_span_list_merge (self->all.spans, part->spans);
  self->all.n_incomplete += part->n_incomplete;
  return TRUE;
}

static void
longest_restart (SlReducer *reducer)
{
  LongestReducer *self = (LongestReducer *) reducer;

  sl_span_list_free (self->all.spans);
  self->all = (List){ sl_span_list_new (self->limit), 0 };
}

static void
longest_clear (SlReducer *reducer)
{
  LongestReducer *self = (LongestReducer *) reducer;

  sl_span_list_free (self->all.spans);
  sl_query_unref (self->query);
}

SlReducer *
sl_longest_reducer_new (SlQuery *query, const char *key, guint limit)
{
  g_return_val_if_fail (limit > 0, NULL);

  LongestReducer *self = g_new (LongestReducer, 1);
  *self = (LongestReducer){ { sl_query_get_needs (query), longest_map, longest_merge, part_free, longest_restart,
                              longest_clear },
                            sl_query_ref (query),
                            key,
                            limit,
                            { sl_span_list_new (limit), 0 } };
  return &self->parent;
}

const SlSpanList *
sl_longest_reducer_peek (SlReducer *reducer)
{
  return sl_span_list_settle (((LongestReducer *) reducer)->all.spans);
}

guint64
sl_longest_reducer_count_incomplete (SlReducer *reducer)
{
  return ((LongestReducer *) reducer)->all.n_incomplete;
}
