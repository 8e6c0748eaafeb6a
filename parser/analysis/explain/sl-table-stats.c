#include "analysis/explain/sl-table-stats.h"

typedef struct
{
  SlStats *stats;
  GHashTable *rows; /* by their keys */

  /* Of the present run of spans. */
  SlStatsRow *row;
  SlStatsRow run;
  SL_VEC (gint64) durations;
} Count;

gboolean
sl_span_table_explains (const SlSpanTable *self, const SlStats *stats)
{
  const SlQuery *query = stats->query;

  return sl_query_equal (query, sl_span_table_get_query (self)) && query->by[1] == SL_BY_NOTHING
         && query->subject->kind != SL_KIND_PATH && (stats->samples == NULL || !stats->samples->tally.lacks_times)
         && stats->n_without_workload == 0 && stats->rows->len <= SL_STATS_MAX_KEYS;
}

static void
end_run (Count *self)
{
  if (self->row == NULL)
    return;
  sl_durations_init (&self->run.durations, self->durations.at, self->durations.len);
  sl_stats_row_merge (self->row, &self->run);
  sl_durations_clear (&self->run.durations);
  self->run = (SlStatsRow){ 0 };
  self->durations.len = 0;
}

static void
begin_run (Count *self, const char *key)
{
  end_run (self);
  if ((self->row = g_hash_table_lookup (self->rows, key)) != NULL)
    return;
  self->row = sl_stats_add_row (self->stats, key, "");
  g_hash_table_insert (self->rows, self->row->keys[0], self->row);
}

static void
count_span (const SlTableSpan *listed, gpointer data)
{
  Count *self = data;
  const SlSpan span = { listed->place.start,
                        listed->place.end,
                        listed->inner_ns,
                        .busy_ns = listed->busy_ns,
                        .depth = (gint16) listed->depth,
                        .flags = (guint16) (listed->flags | (listed->busy_ns >= 0 ? SL_SPAN_TELLS_BUSY : 0)) };

  if (listed->begins_run)
    begin_run (self, listed->key);
  if (!sl_stats_row_tally (&self->run, &span, listed->callsite))
    return;
  if (self->durations.len == 0 || sl_span_is_longer (span.start, span.end, &self->run.longest))
    self->run.longest = listed->place;
  *sl_vec_push (&self->durations) = sl_span_duration (&span);
}

SlStats *
sl_span_table_count (const SlSpanTable *self, SlQuery *query, const SlStacks *samples, GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (SlStats) stats = sl_stats_new (query);
  g_autoptr (GHashTable) rows = g_hash_table_new (g_str_hash, g_str_equal);
  Count count = { stats, rows };
  gboolean is_done = sl_span_table_foreach (self, NULL, query->starts, count_span, &count, cancellable, error);

  end_run (&count);
  sl_vec_clear (&count.durations);
  sl_stats_sort (stats);
  if (!is_done || samples == NULL)
    return is_done ? g_steal_pointer (&stats) : NULL;

  g_autoptr (SlStacks) within =
      sl_stacks_narrow (samples, (SlRange){ query->starts.from, query->starts.to + 1 }, error);

  if (within == NULL)
    return NULL;
  sl_stats_add_cpu (stats, within);
  return g_steal_pointer (&stats);
}
