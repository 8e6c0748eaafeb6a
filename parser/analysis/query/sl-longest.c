#include "analysis/query/sl-longest.h"

typedef struct
{
  GArray *spans;
  guint64 n_incomplete;
} List;

typedef struct
{
  SlReducer parent;
  SlQuery *query;
  guint limit;
  List all;
} LongestReducer;

static void
listed_clear (gpointer data)
{
  SlListedSpan *span = data;

  g_free (span->name);
  g_free (span->track);
  g_free (span->workload);
}

static GArray *
spans_new (void)
{
  GArray *spans = g_array_new (FALSE, FALSE, sizeof (SlListedSpan));

  g_array_set_clear_func (spans, listed_clear);
  return spans;
}

static int
compare_listed (gconstpointer a, gconstpointer b)
{
  const SlListedSpan *x = a, *y = b;
  int order = SL_COMPARE (y->duration, x->duration);

  order = order != 0 ? order : SL_COMPARE (x->start, y->start);
  order = order != 0 ? order : strcmp (x->track, y->track);
  order = order != 0 ? order : strcmp (x->name, y->name);
  return order != 0 ? order : strcmp (x->workload, y->workload);
}

static void
keep_longest (GArray *spans, guint limit)
{
  g_array_sort (spans, compare_listed);
  g_array_set_size (spans, MIN (spans->len, limit));
}

static void
part_free (gpointer data)
{
  g_array_unref (((List *) data)->spans);
  g_free (data);
}

static gpointer
longest_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  LongestReducer *self = (LongestReducer *) reducer;
  g_autoptr (SlStringPool) names = sl_string_pool_new ();
  g_auto (SlQueryIter) matches = { 0 };
  List *part = g_new (List, 1);
  gint64 least = 0;

  *part = (List){ spans_new (), 0 };
  sl_query_iter_init (&matches, self->query, segment, names);
  while (sl_query_iter_next (&matches))
    {
      const SlSpan *span = matches.span;
      const SlTrack *track = &segment->tracks.at[span->track];

      if (span->flags & SL_SPAN_INCOMPLETE)
        part->n_incomplete++;
      else if (sl_span_duration (span) >= least)
        {
          SlListedSpan listed = {
            g_strdup (sl_string_pool_get (names, sl_query_iter_get_name (&matches))),
            sl_segment_describe_track (segment, track),
            g_strdup (sl_string_pool_get (names, sl_query_iter_get_workload (&matches))),
            span->start,
            sl_span_duration (span),
            span->flags & SL_SPAN_TELLS_BUSY ? span->busy_ns : -1,
          };
          g_array_append_val (part->spans, listed);
        }
      if (part->spans->len / 2 > self->limit)
        {
          keep_longest (part->spans, self->limit);
          least = g_array_index (part->spans, SlListedSpan, self->limit - 1).duration;
        }
    }

  if (!sl_query_iter_check (&matches, error))
    g_clear_pointer (&part, part_free);
  return part;
}

static gboolean
longest_merge (SlReducer *reducer, gpointer data, GError **error)
{
  LongestReducer *self = (LongestReducer *) reducer;
  List *part = data;
  gsize n_spans;
  g_autofree SlListedSpan *spans = g_array_steal (part->spans, &n_spans);

  g_array_append_vals (self->all.spans, spans, (guint) n_spans);
  if (self->all.spans->len / 2 > self->limit)
    keep_longest (self->all.spans, self->limit);
  self->all.n_incomplete += part->n_incomplete;
  return TRUE;
}

static void
longest_restart (SlReducer *reducer)
{
  LongestReducer *self = (LongestReducer *) reducer;

  g_array_set_size (self->all.spans, 0);
  self->all.n_incomplete = 0;
}

static void
longest_free (SlReducer *reducer)
{
  LongestReducer *self = (LongestReducer *) reducer;

  g_array_unref (self->all.spans);
  sl_query_unref (self->query);
  g_free (self);
}

SlReducer *
sl_longest_reducer_new (SlQuery *query, guint limit)
{
  g_return_val_if_fail (limit > 0, NULL);

  LongestReducer *self = g_new (LongestReducer, 1);
  *self = (LongestReducer){ { sl_query_get_needs (query), longest_map, longest_merge, part_free, longest_restart,
                              longest_free },
                            sl_query_ref (query),
                            limit,
                            { spans_new (), 0 } };
  return &self->parent;
}

const GArray *
sl_longest_reducer_peek (SlReducer *reducer)
{
  LongestReducer *self = (LongestReducer *) reducer;

  keep_longest (self->all.spans, self->limit);
  return self->all.spans;
}

guint64
sl_longest_reducer_count_incomplete (SlReducer *reducer)
{
  return ((LongestReducer *) reducer)->all.n_incomplete;
}
