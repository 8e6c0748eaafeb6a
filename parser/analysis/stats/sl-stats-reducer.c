/* Gathers statistics in a pass. */

#include <glib/gi18n-lib.h>

#include "analysis/stats/sl-stats-private.h"

typedef struct
{
  SlStatsRow row; /* its keys are borrowed from the part's names */
  gint64 first_end;
  guint32 n_durations;
  guint32 next_duration;
  SL_VEC (gint64) open_times;
} PartRow;

typedef struct
{
  gint64 duration;
  guint32 row;
} Measure;

typedef struct
{
  SlStringPool *names;
  SL_VEC (PartRow) rows;
  SlIdMap by_keys;
  GHashTable *only; /* the reducer's rows if those can get no more; or NULL. All other keys then share one row */
  guint32 rest;     /* that one's index plus 1 */
  SL_VEC (Measure) measures;
  gboolean is_for_verdicts;
  SL_VEC (gint64) ends; /* then one for each measure */
  SlIdMap by_call;      /* a row and a call of a boot path, to its measure */
  guint64 n_without_workload;
} Part;

typedef struct
{
  SlReducer parent;
  SlQuery *query;
  gboolean is_for_verdicts;
  GHashTable *rows; /* a set of SlStatsRow */
  SlStatsRow *rest;
  int is_full; /* atomic: the set no longer changes, so any thread may look into it */
  guint64 n_without_workload;
  /* The pieces of one call on a boot path may lie in any segments, so all of those make one part. NULL for other spans.
   */
  Part *path;
} StatsReducer;

/* One segment */

static Part *
part_new (void)
{
  return g_memdup2 (&(Part){ sl_string_pool_new () }, sizeof (Part));
}

static void
part_free (gpointer data)
{
  Part *part = data;

  SL_VEC_FOREACH (row, &part->rows)
    {
      sl_stats_row_clear (&row->row);
      sl_vec_clear (&row->open_times);
    }
  sl_vec_clear (&part->rows);
  sl_vec_clear (&part->ends);
  sl_string_pool_free (part->names);
  sl_id_map_clear (&part->by_keys);
  sl_id_map_clear (&part->by_call);
  sl_vec_clear (&part->measures);
  g_free (part);
}

static guint32
add_part_row (Part *part, const guint32 *keys)
{
  PartRow row = { .row.keys = { (char *) sl_string_pool_get (part->names, keys[0]),
                                (char *) sl_string_pool_get (part->names, keys[1]) },
                  .first_end = G_MAXINT64 };

  row.row.is_rest = part->only != NULL && !g_hash_table_contains (part->only, &row.row);
  if (row.row.is_rest && part->rest > 0)
    return part->rest - 1;
  *sl_vec_push (&part->rows) = row;
  part->rest = row.row.is_rest ? part->rows.len : part->rest;
  return part->rows.len - 1;
}

static inline PartRow *
find_part_row (Part *part, const guint32 *keys)
{
  guint32 *index = sl_id_map_put (&part->by_keys, (guint64) keys[1] << 32 | keys[0]);

  if (G_UNLIKELY (*index == SL_NONE))
    *index = add_part_row (part, keys);
  g_assert (*index < part->rows.len && part->rows.at != NULL);
  return &part->rows.at[*index];
}

/* Sorts the durations by row, so that each row's distribution is made in one go. */
static void
distribute (Part *part)
{
  g_autofree gint64 *durations = g_new (gint64, part->measures.len + 1);
  g_autofree gint64 *ends = g_new (gint64, part->ends.len + 1);
  guint32 next = 0;

  SL_VEC_FOREACH (row, &part->rows)
    {
      row->next_duration = next;
      next += row->n_durations;
      sl_durations_clear (&row->row.durations);
    }
  for (guint i = 0; i < part->measures.len; i++)
    {
      guint32 place = part->rows.at[part->measures.at[i].row].next_duration++;

      durations[place] = part->measures.at[i].duration;
      if (part->is_for_verdicts)
        ends[place] = part->ends.at[i];
    }
  SL_VEC_FOREACH (row, &part->rows)
    {
      guint32 first = row->next_duration - row->n_durations;

      sl_durations_init (&row->row.durations, durations + first, row->n_durations);
      if (!part->is_for_verdicts)
        continue;

      SlVerdictInput *input = sl_stats_row_get_verdict_input (&row->row);

      sl_time_slices_init (&input->slices, durations + first, ends + first, row->n_durations);
      sl_durations_init (&input->unfinished, row->open_times.at, row->open_times.len);
    }
}

/* Returns FALSE for the first piece of a call. */
static gboolean
add_to_call (Part *part, const PartRow *row, const SlSpan *piece)
{
  guint32 *measure = sl_id_map_put (&part->by_call, (guint64) (row - part->rows.at) << 32 | (guint32) piece->id);

  if (*measure == SL_NONE)
    {
      *measure = part->measures.len;
      return FALSE;
    }
  part->measures.at[*measure].duration += sl_span_duration (piece);
  return TRUE;
}

static gboolean
add_segment (Part *part, const SlQuery *query, const SlSegment *segment, GError **error)
{
  g_auto (SlQueryIter) matches = { 0 };
  gboolean has_pieces = query->subject->kind == SL_KIND_PATH;

  sl_vec_reserve (&part->measures, (gsize) part->measures.len + segment->spans[query->subject->kind].len);
  sl_query_iter_init (&matches, query, segment, part->names);
  while (sl_query_iter_next (&matches))
    {
      const SlSpan *span = matches.span;
      PartRow *row = find_part_row (part, matches.keys);

      row->first_end = MIN (row->first_end, span->end);
      if (!sl_stats_row_tally (&row->row, span, sl_segment_callsite (segment, span)))
        {
          if (part->is_for_verdicts && !(span->flags & SL_SPAN_NO_START))
            *sl_vec_push (&row->open_times) = MAX (sl_span_duration (span), 0);
        }
      else
        {
          if (row->n_durations == 0 || sl_span_is_longer (span->start, span->end, &row->row.longest))
            row->row.longest = sl_span_ref_of (segment, query->subject->kind, span);
          if (G_UNLIKELY (has_pieces) && add_to_call (part, row, span))
            continue;
          row->n_durations++;
          *sl_vec_push (&part->measures) = (Measure){ sl_span_duration (span), (guint32) (row - part->rows.at) };
          if (part->is_for_verdicts)
            *sl_vec_push (&part->ends) = span->end;
        }
    }
  part->n_without_workload += matches.n_without_workload;
  return sl_query_iter_check (&matches, error);
}

static gpointer
stats_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  StatsReducer *self = (StatsReducer *) reducer;
  Part *part = part_new ();

  part->is_for_verdicts = self->is_for_verdicts;
  part->only = g_atomic_int_get (&self->is_full) ? self->rows : NULL;
  if (!add_segment (part, self->query, segment, error))
    {
      part_free (part);
      return NULL;
    }
  distribute (part);
  sl_vec_clear (&part->ends);
  sl_vec_clear (&part->measures);
  return part;
}

static gpointer
path_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  return sl_segment_ref ((SlSegment *) segment);
}

static gboolean
path_merge (SlReducer *reducer, gpointer segment, GError **error)
{
  return add_segment (((StatsReducer *) reducer)->path, ((StatsReducer *) reducer)->query, segment, error);
}

/* The whole */

static SlStatsRow *
rest_new (void)
{
  return sl_stats_row_new (_ ("(all further keys)"), "", TRUE);
}

static int
compare_appearances (const void *a, const void *b)
{
  const PartRow *x = a, *y = b;
  return x->first_end != y->first_end ? SL_COMPARE (x->first_end, y->first_end)
                                      : sl_stats_row_compare_keys (&x->row, &y->row);
}

static gboolean
stats_merge (SlReducer *reducer, gpointer data, GError **error)
{
  StatsReducer *self = (StatsReducer *) reducer;
  Part *part = data;

  if (self->rest == NULL && part != self->path && g_hash_table_size (self->rows) + part->rows.len > SL_STATS_MAX_KEYS)
    sl_vec_sort (&part->rows, compare_appearances);

  SL_VEC_FOREACH (more, &part->rows)
    {
      SlStatsRow *row = g_hash_table_lookup (self->rows, &more->row);
      if (row == NULL && g_hash_table_size (self->rows) < SL_STATS_MAX_KEYS)
        {
          row = sl_stats_row_new (more->row.keys[0], more->row.keys[1], FALSE);
          g_hash_table_add (self->rows, row);
        }
      else if (row == NULL)
        row = self->rest = self->rest != NULL ? self->rest : rest_new ();
      sl_stats_row_merge (row, &more->row);
    }
  self->n_without_workload += part->n_without_workload;
  g_atomic_int_set (&self->is_full, self->rest != NULL);
  return TRUE;
}

static void
stats_restart (SlReducer *reducer)
{
  StatsReducer *self = (StatsReducer *) reducer;

  g_atomic_int_set (&self->is_full, FALSE);
  g_hash_table_remove_all (self->rows);
  g_clear_pointer (&self->rest, sl_stats_row_free);
  self->n_without_workload = 0;
}

static void
stats_reducer_clear (SlReducer *reducer)
{
  StatsReducer *self = (StatsReducer *) reducer;

  stats_restart (reducer);
  g_hash_table_unref (self->rows);
  g_clear_pointer (&self->path, part_free);
  sl_query_unref (self->query);
}

static void
save_row (const SlStatsRow *row, GString *out)
{
  sl_put_text (out, row->keys[0]);
  sl_put_text (out, row->keys[1]);
  sl_put_struct (out, row);
  sl_put_vec (out, &row->durations.values);
  if (row->for_verdicts == NULL)
    return;
  sl_put_struct (out, row->for_verdicts);
  sl_put_vec (out, &row->for_verdicts->unfinished.values);
  sl_put_vec (out, &row->for_verdicts->slices.cells);
}

static void
stats_save (SlReducer *reducer, GString *out)
{
  StatsReducer *self = (StatsReducer *) reducer;
  GHashTableIter iter;
  gpointer row;

  sl_put_varint (out, self->n_without_workload);
  for (g_hash_table_iter_init (&iter, self->rows); g_hash_table_iter_next (&iter, &row, NULL);)
    save_row (row, out);
  if (self->rest != NULL)
    save_row (self->rest, out);
}

static void
stats_restore (SlReducer *reducer, SlCursor *in)
{
  StatsReducer *self = (StatsReducer *) reducer;

  self->n_without_workload = sl_cursor_varint (in);
  while (sl_cursor_left (in) > 0)
    {
      const char *first_key = sl_cursor_text (in), *second_key = sl_cursor_text (in);
      SlStatsRow *row = g_new (SlStatsRow, 1);

      sl_cursor_struct (in, row);
      sl_cursor_vec (in, &row->durations.values);
      if (row->for_verdicts != NULL)
        {
          row->for_verdicts = g_new (SlVerdictInput, 1);
          sl_cursor_struct (in, row->for_verdicts);
          sl_cursor_vec (in, &row->for_verdicts->unfinished.values);
          sl_cursor_vec (in, &row->for_verdicts->slices.cells);
        }
      row->keys[0] = g_strdup (first_key);
      row->keys[1] = g_strdup (second_key);
      if (row->is_rest)
        self->rest = row;
      else
        g_hash_table_add (self->rows, row);
    }
}

SlReducer *
sl_stats_reducer_new (SlQuery *query)
{
  StatsReducer *self = g_new0 (StatsReducer, 1);

  self->parent = (SlReducer){ sl_query_get_key_needs (query),
                              stats_map,
                              stats_merge,
                              part_free,
                              stats_restart,
                              stats_reducer_clear,

                              .name = sl_query_dup_answer_name (query, "stats"),
                              .save = stats_save,
                              .restore = stats_restore };

  if (query->subject->kind == SL_KIND_PATH)
    {
      self->parent.map = path_map;
      self->parent.merge = path_merge;
      self->parent.free_part = (GDestroyNotify) sl_segment_unref;
      self->path = part_new ();
    }
  self->query = sl_query_ref (query);
  self->rows = g_hash_table_new_full (sl_stats_row_hash, sl_stats_row_equal, sl_stats_row_free, NULL);
  return &self->parent;
}

SlReducer *
sl_stats_reducer_new_for_verdicts (SlQuery *query)
{
  StatsReducer *self = (StatsReducer *) sl_stats_reducer_new (query);
  g_autofree char *name = self->parent.name;

  self->is_for_verdicts = TRUE;
  self->parent.name = name != NULL ? g_strconcat ("verdicts ", name, NULL) : NULL;
  return &self->parent;
}

/* The rows are still the reducer's. */
static SlStats *
collect (StatsReducer *reducer)
{
  SlStats *self = sl_stats_new (reducer->query);
  GHashTableIter iter;
  gpointer row;

  if (reducer->path != NULL)
    {
      stats_restart (&reducer->parent);
      distribute (reducer->path);
      stats_merge (&reducer->parent, reducer->path, NULL);
    }
  self->n_without_workload = reducer->n_without_workload;
  for (g_hash_table_iter_init (&iter, reducer->rows); g_hash_table_iter_next (&iter, &row, NULL);)
    g_ptr_array_add (self->rows, row);
  if (reducer->rest != NULL)
    g_ptr_array_add (self->rows, reducer->rest);
  sl_stats_sort (self);
  return self;
}

SlStats *
sl_stats_reducer_copy (SlReducer *reducer, guint most_keys)
{
  SlStats *self = collect ((StatsReducer *) reducer);
  gsize n_rows;
  g_autofree SlStatsRow **rows = (SlStatsRow **) g_ptr_array_steal (self->rows, &n_rows);

  for (gsize i = 0; i < n_rows; i++)
    {
      if (i <= most_keys)
        g_ptr_array_add (self->rows, i < most_keys ? sl_stats_row_copy (rows[i]) : rest_new ());
      if (i >= most_keys)
        sl_stats_row_merge (self->rows->pdata[most_keys], rows[i]);
    }
  return self;
}

SlStats *
sl_stats_reducer_take (SlReducer *reducer)
{
  SlStats *self = collect ((StatsReducer *) reducer);

  g_hash_table_steal_all (((StatsReducer *) reducer)->rows);
  ((StatsReducer *) reducer)->rest = NULL;
  stats_restart (reducer);
  return self;
}

SlStats *
sl_stats_of_segment (SlQuery *query, const SlSegment *segment, GError **error)
{
  g_autoptr (SlReducer) reducer = sl_stats_reducer_new (query);
  gpointer part = reducer->map (reducer, segment, error);
  gboolean is_merged = part != NULL && reducer->merge (reducer, part, error);

  g_clear_pointer (&part, reducer->free_part);
  return is_merged ? sl_stats_reducer_take (reducer) : NULL;
}
