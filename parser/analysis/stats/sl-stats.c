#include "analysis/stats/sl-stats.h"

#include "base/sl-ref-count.h"

#include <glib/gi18n-lib.h>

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
  guint64 n_without_workload;
  /* The pieces of one call on a boot path may lie in any segments, so all of those make one part. NULL for other spans.
   */
  Part *path;
} StatsReducer;

guint
sl_stats_row_hash (gconstpointer data)
{
  const SlStatsRow *row = data;
  return g_str_hash (row->keys[0]) * 31 + g_str_hash (row->keys[1]);
}

static int
compare_keys (const SlStatsRow *a, const SlStatsRow *b)
{
  int order = strcmp (a->keys[0], b->keys[0]);
  return order != 0 ? order : strcmp (a->keys[1], b->keys[1]);
}

gboolean
sl_stats_row_equal (gconstpointer a, gconstpointer b)
{
  return compare_keys (a, b) == 0;
}

static SlStatsRow *
row_new (const char *first_key, const char *second_key, gboolean is_rest)
{
  SlStatsRow *row = g_new (SlStatsRow, 1);

  *row = (SlStatsRow){ .keys = { g_strdup (first_key), g_strdup (second_key) }, .is_rest = is_rest };
  return row;
}

static void
row_clear (SlStatsRow *row)
{
  sl_durations_clear (&row->durations);
  sl_durations_clear (&row->unfinished);
  sl_time_slices_clear (&row->slices);
}

static void
row_free (gpointer data)
{
  SlStatsRow *row = data;

  g_free (row->keys[0]);
  g_free (row->keys[1]);
  row_clear (row);
  g_free (row);
}

void
sl_stats_row_add (SlStatsRow *self, const SlStatsRow *more)
{
  sl_durations_merge (&self->durations, &more->durations);
  sl_durations_merge (&self->unfinished, &more->unfinished);
  sl_sum_add (&self->self, more->self);
  sl_sum_add (&self->busy, more->busy);
  sl_sum_add (&self->idle, more->idle);
  self->failed += more->failed;
  self->tells_busy |= more->tells_busy;
  self->incomplete += more->incomplete;
  self->n_inferred += more->n_inferred;
  self->n_by_chance += more->n_by_chance;
}

void
sl_stats_row_merge (SlStatsRow *row, const SlStatsRow *more)
{
  if (more->durations.count > 0
      && (row->durations.count == 0 || sl_span_is_longer (more->longest.start, more->longest.end, &row->longest)))
    row->longest = more->longest;
  sl_time_slices_merge (&row->slices, &more->slices);
  sl_stats_row_add (row, more);
}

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
      row_clear (&row->row);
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

static inline PartRow *
find_part_row (Part *part, const guint32 *keys)
{
  guint32 *index = sl_id_map_put (&part->by_keys, (guint64) keys[1] << 32 | keys[0]);

  if (G_UNLIKELY (*index == SL_NONE))
    {
      *index = part->rows.len;
      *sl_vec_push (&part->rows) = (PartRow){ .row.keys = { (char *) sl_string_pool_get (part->names, keys[0]),
                                                            (char *) sl_string_pool_get (part->names, keys[1]) },
                                              .first_end = G_MAXINT64 };
    }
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
      sl_time_slices_init (&row->row.slices, durations + first, ends + first, row->n_durations);
      sl_durations_init (&row->row.unfinished, row->open_times.at, row->open_times.len);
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
  Part *part = part_new ();

  part->is_for_verdicts = ((StatsReducer *) reducer)->is_for_verdicts;
  if (!add_segment (part, ((StatsReducer *) reducer)->query, segment, error))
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

static int
compare_appearances (const void *a, const void *b)
{
  const PartRow *x = a, *y = b;
  return x->first_end != y->first_end ? SL_COMPARE (x->first_end, y->first_end) : compare_keys (&x->row, &y->row);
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
          row = row_new (more->row.keys[0], more->row.keys[1], FALSE);
          g_hash_table_add (self->rows, row);
        }
      else if (row == NULL)
        row = self->rest = self->rest != NULL ? self->rest : row_new (_ ("(all further keys)"), "", TRUE);
      sl_stats_row_merge (row, &more->row);
    }
  self->n_without_workload += part->n_without_workload;
  return TRUE;
}

static void
stats_restart (SlReducer *reducer)
{
  StatsReducer *self = (StatsReducer *) reducer;

  g_hash_table_remove_all (self->rows);
  g_clear_pointer (&self->rest, row_free);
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
  sl_put_vec (out, &row->unfinished.values);
  sl_put_vec (out, &row->slices.cells);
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
      sl_cursor_vec (in, &row->unfinished.values);
      sl_cursor_vec (in, &row->slices.cells);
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
  self->rows = g_hash_table_new_full (sl_stats_row_hash, sl_stats_row_equal, row_free, NULL);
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

static int
compare_totals (gconstpointer a, gconstpointer b)
{
  const SlStatsRow *x = *(SlStatsRow *const *) a, *y = *(SlStatsRow *const *) b;
  gint64 x_total = sl_sum_get (x->durations.total), y_total = sl_sum_get (y->durations.total);

  if (x->is_rest != y->is_rest)
    return x->is_rest - y->is_rest;
  return x_total != y_total ? SL_COMPARE (y_total, x_total) : compare_keys (x, y);
}

void
sl_stats_sort (SlStats *self)
{
  g_ptr_array_sort (self->rows, compare_totals);
}

static SlStatsRow *
row_copy (SlStatsRow *row)
{
  SlStatsRow *copy = row_new (row->keys[0], row->keys[1], row->is_rest);

  sl_stats_row_merge (copy, row);
  return copy;
}

SlStats *
sl_stats_new (SlQuery *query)
{
  SlStats *self = g_atomic_rc_box_new (SlStats);

  *self = (SlStats){ sl_query_ref (query), g_ptr_array_new_with_free_func (row_free), 0 };
  return self;
}

SlStatsRow *
sl_stats_add_row (SlStats *self, const char *first_key, const char *second_key)
{
  SlStatsRow *row = row_new (first_key, second_key, FALSE);

  g_ptr_array_add (self->rows, row);
  return row;
}

void
sl_stats_add_cpu (SlStats *self, const SlStacks *samples)
{
  g_autofree gint64 *sums = g_new0 (gint64, sl_string_pool_count (samples->groups));

  SL_VEC_FOREACH (weight, &samples->weights)
    sums[weight->group] += weight->group != 0 ? weight->amount.value : 0;
  for (guint i = 0; i < self->rows->len; i++)
    {
      SlStatsRow *row = self->rows->pdata[i];

      row->cpu_ns = sums[sl_string_pool_find (samples->groups, row->keys[0])];
    }
  self->has_cpu = samples->weights.len > 0;
}

static SlStats *
collect (StatsReducer *reducer, gboolean copies)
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
    g_ptr_array_add (self->rows, copies ? row_copy (row) : row);
  if (reducer->rest != NULL)
    g_ptr_array_add (self->rows, row_copy (reducer->rest));
  sl_stats_sort (self);
  return self;
}

SlStats *
sl_stats_reducer_copy (SlReducer *reducer)
{
  return collect ((StatsReducer *) reducer, TRUE);
}

SlStats *
sl_stats_reducer_take (SlReducer *reducer)
{
  SlStats *self = collect ((StatsReducer *) reducer, FALSE);

  g_hash_table_steal_all (((StatsReducer *) reducer)->rows);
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

static void
stats_clear (gpointer data)
{
  SlStats *self = data;

  sl_query_unref (self->query);
  g_ptr_array_unref (self->rows);
}

SL_DEFINE_REF_COUNTED (SlStats, sl_stats, stats_clear)

const SlStatsRow *
sl_stats_find (const SlStats *self, const char *key)
{
  for (guint i = 0; i < self->rows->len; i++)
    {
      const SlStatsRow *row = self->rows->pdata[i];
      if (!row->is_rest && g_str_equal (row->keys[0], key))
        return row;
    }
  return NULL;
}

guint64
sl_stats_count_failed (const SlStats *self)
{
  guint64 count = 0;

  for (guint i = 0; i < self->rows->len; i++)
    count += ((const SlStatsRow *) self->rows->pdata[i])->failed;
  return count;
}

gboolean
sl_stats_tell_busy (const SlStats *self)
{
  for (guint i = 0; i < self->rows->len; i++)
    if (((const SlStatsRow *) self->rows->pdata[i])->tells_busy)
      return TRUE;
  return FALSE;
}

const char *
sl_stats_row_get_caveat (const SlStatsRow *self)
{
  return sl_stats_row_is_biased (self) ? _ ("biased") : sl_stats_row_is_inferred (self) ? _ ("inferred") : NULL;
}

char *
sl_stats_dup_key (const SlStats *self, const SlStatsRow *row)
{
  if (self->query->by[1] == SL_BY_NOTHING || row->is_rest)
    return g_strdup (row->keys[0]);
  return g_strconcat (row->keys[0], ";", row->keys[1], NULL);
}
