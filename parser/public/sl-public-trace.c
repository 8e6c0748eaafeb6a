/* The public face of the store, of statistics and of dispatch. */

#include <glib/gi18n-lib.h>

#include "analysis/stats/sl-stats-request.h"
#include "include/spanlight.h"

struct _SpanlightTrace
{
  SlStore *store;
};

struct _SpanlightStats
{
  SL_VEC (SpanlightStatsRow) rows;
};

SpanlightTrace *
spanlight_trace_open (const char *path, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (path != NULL, NULL);

  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *[]){ path, NULL });
  SpanlightTrace trace = { sl_store_open (
      inputs,
      &(SlStoreOptions){ .kinds = SL_KINDS_ALL & ~(SL_KIND_BIT (SL_KIND_EVENT) | SL_KIND_BIT (SL_KIND_CPU_SLICE)) },
      cancellable, error) };

  return trace.store != NULL ? g_memdup2 (&trace, sizeof trace) : NULL;
}

void
spanlight_trace_free (SpanlightTrace *self)
{
  sl_store_unref (self->store);
  g_free (self);
}

const char *
spanlight_trace_get_format (SpanlightTrace *self)
{
  return sl_store_get_format (self->store)->id;
}

GStrv
spanlight_trace_dup_warnings (SpanlightTrace *self, GCancellable *cancellable, GError **error)
{
  return sl_pass_run (&(SlPass){ 0 }, self->store, cancellable, error) ? sl_store_dup_warnings (self->store) : NULL;
}

/* Statistics */

static SlQuery *
parse_query (SlStore *store, const char *kind, const char *by, const char *workload, GError **error)
{
  g_autoptr (SlQuery) query = sl_query_new ();
  g_autoptr (SlRule) rule = sl_rule_parse (workload != NULL ? workload : "auto", error);
  guint kinds = sl_store_get_format (store)->kinds;
  g_autofree char *offered = sl_subjects_list (kinds);

  if (rule == NULL || (by != NULL && !sl_query_parse_by (query, by, error)))
    return NULL;
  sl_query_set_workload (query, rule);
  query->subject = kind != NULL ? sl_subject_find (kind) : query->subject;
  if (query->subject != NULL && (kinds & SL_KIND_BIT (query->subject->kind)))
    return g_steal_pointer (&query);
  return SL_FAIL_NULL (error, SL_ERROR_ABSENT, _ ("This trace has no such kind of span. Its kinds are: %s."), offered);
}

SpanlightStats *
spanlight_trace_compute_stats (SpanlightTrace *self, const char *kind, const char *by, const char *workload,
                               GCancellable *cancellable, GError **error)
{
  g_autoptr (SlQuery) query = parse_query (self->store, kind, by, workload, error);
  g_autoptr (SlStats) found = NULL;

  if (query == NULL
      || !sl_stats_compute (self->store, &(SlStatsRequest){ query }, &(SlPass){ 0 }, &found, cancellable, error))
    return NULL;
  SpanlightStats *stats = g_new0 (SpanlightStats, 1);

  for (guint i = 0; i < found->rows->len; i++)
    {
      const SlStatsRow *row = found->rows->pdata[i];
      const SlDurations *durations = &row->durations;

      *sl_vec_push (&stats->rows) = (SpanlightStatsRow){
        .key = sl_stats_dup_key (found, row),
        .count = durations->count,
        .incomplete = row->incomplete,
        .total_ns = sl_sum_get (durations->total),
        .self_ns = sl_sum_get (row->self),
        .min_ns = durations->min,
        .max_ns = durations->max,
        .mean_ns = sl_durations_mean (durations),
        .p50_ns = sl_durations_percentile (durations, 50),
        .p90_ns = sl_durations_percentile (durations, 90),
        .p99_ns = sl_durations_percentile (durations, 99),
        .percentiles_exact = sl_durations_are_exact (durations),
        .is_rest = row->is_rest,
      };
    }
  return stats;
}

void
spanlight_stats_free (SpanlightStats *self)
{
  SL_VEC_FOREACH (row, &self->rows)
    g_free ((char *) row->key);
  sl_vec_clear (&self->rows);
  g_free (self);
}

const SpanlightStatsRow *
spanlight_stats_get_row (SpanlightStats *self, guint index)
{
  return index < self->rows.len ? &self->rows.at[index] : NULL;
}

/* Dispatch */

typedef struct
{
  SpanlightConsumer consumer;
  gpointer user_data;
  GHashTable *answers; /* SlEventHandler, by key */
} Dispatch;

/* A format asks once for each segment. */
static SlEventHandler
recall_or_ask (const SlEventCallsite *callsite, gpointer data)
{
  Dispatch *self = data;
  const SlEventHandler *known = g_hash_table_lookup (self->answers, callsite->key);
  SlEventHandler answer = { NULL, self->user_data };

  if (callsite->is_embedded)
    return answer;
  if (known != NULL)
    return *known;
  if (g_hash_table_size (self->answers) == SL_STATS_MAX_KEYS)
    g_hash_table_remove_all (self->answers);
  answer.call = self->consumer (callsite, &answer.data, self->user_data);
  g_hash_table_insert (self->answers, g_strdup (callsite->key), g_memdup2 (&answer, sizeof answer));
  return answer;
}

gboolean
spanlight_trace_dispatch (SpanlightTrace *self, SpanlightConsumer consumer, gpointer user_data,
                          GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (consumer != NULL, FALSE);

  g_autoptr (GHashTable) answers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  gboolean exists;

  for (guint index = 0; sl_store_await_segment (self->store, index, &exists, cancellable, error); index++)
    if (!exists
        || !sl_store_dispatch (self->store, index, recall_or_ask, &(Dispatch){ consumer, user_data, answers }, error))
      return !exists;
  return FALSE;
}
