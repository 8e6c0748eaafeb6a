#include <glib/gi18n-lib.h>

#include "analysis/stats/sl-stats-private.h"
#include "base/sl-ref-count.h"

guint
sl_stats_row_hash (gconstpointer data)
{
  const SlStatsRow *row = data;

  return sl_text_hash (row->keys[0]) * 31 + sl_text_hash (row->keys[1]);
}

int
sl_stats_row_compare_keys (const SlStatsRow *a, const SlStatsRow *b)
{
  int order = strcmp (a->keys[0], b->keys[0]);
  return order != 0 ? order : strcmp (a->keys[1], b->keys[1]);
}

gboolean
sl_stats_row_equal (gconstpointer a, gconstpointer b)
{
  return sl_stats_row_compare_keys (a, b) == 0
         && ((const SlStatsRow *) a)->is_rest == ((const SlStatsRow *) b)->is_rest;
}

SlStatsRow *
sl_stats_row_new (const char *first_key, const char *second_key, gboolean is_rest)
{
  SlStatsRow *row = g_new (SlStatsRow, 1);

  *row = (SlStatsRow){ .keys = { g_strdup (first_key), g_strdup (second_key) }, .is_rest = is_rest };
  return row;
}

const SlVerdictInput *
sl_stats_row_peek_verdict_input (const SlStatsRow *self)
{
  static const SlVerdictInput empty;

  return self->for_verdicts != NULL ? self->for_verdicts : &empty;
}

SlVerdictInput *
sl_stats_row_get_verdict_input (SlStatsRow *row)
{
  return row->for_verdicts = row->for_verdicts != NULL ? row->for_verdicts : g_new0 (SlVerdictInput, 1);
}

void
sl_stats_row_clear (SlStatsRow *row)
{
  sl_durations_clear (&row->durations);
  if (row->for_verdicts == NULL)
    return;
  sl_durations_clear (&row->for_verdicts->unfinished);
  sl_time_slices_clear (&row->for_verdicts->slices);
  g_clear_pointer (&row->for_verdicts, g_free);
}

void
sl_stats_row_free (gpointer data)
{
  SlStatsRow *row = data;

  g_free (row->keys[0]);
  g_free (row->keys[1]);
  sl_stats_row_clear (row);
  g_free (row);
}

void
sl_stats_row_add (SlStatsRow *self, const SlStatsRow *more)
{
  sl_durations_merge (&self->durations, &more->durations);
  if (more->for_verdicts != NULL)
    sl_durations_merge (&sl_stats_row_get_verdict_input (self)->unfinished, &more->for_verdicts->unfinished);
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
  if (more->for_verdicts != NULL)
    sl_time_slices_merge (&sl_stats_row_get_verdict_input (row)->slices, &more->for_verdicts->slices);
  sl_stats_row_add (row, more);
}

static int
compare_totals (gconstpointer a, gconstpointer b)
{
  const SlStatsRow *x = *(SlStatsRow *const *) a, *y = *(SlStatsRow *const *) b;
  gint64 x_total = sl_sum_get (x->durations.total), y_total = sl_sum_get (y->durations.total);

  if (x->is_rest != y->is_rest)
    return x->is_rest - y->is_rest;
  return x_total != y_total ? SL_COMPARE (y_total, x_total) : sl_stats_row_compare_keys (x, y);
}

void
sl_stats_sort (SlStats *self)
{
  g_ptr_array_sort (self->rows, compare_totals);
}

SlStatsRow *
sl_stats_row_copy (SlStatsRow *row)
{
  SlStatsRow *copy = sl_stats_row_new (row->keys[0], row->keys[1], row->is_rest);

  sl_stats_row_merge (copy, row);
  return copy;
}

SlStats *
sl_stats_new (SlQuery *query)
{
  SlStats *self = g_atomic_rc_box_new (SlStats);

  *self = (SlStats){ sl_query_ref (query), g_ptr_array_new_with_free_func (sl_stats_row_free), 0 };
  return self;
}

SlStatsRow *
sl_stats_add_row (SlStats *self, const char *first_key, const char *second_key)
{
  SlStatsRow *row = sl_stats_row_new (first_key, second_key, FALSE);

  g_ptr_array_add (self->rows, row);
  return row;
}

void
sl_stats_add_cpu (SlStats *self, SlStacks *samples)
{
  g_autofree gint64 *sums = g_new0 (gint64, sl_string_pool_count (samples->groups));

  SL_VEC_FOREACH (weight, &samples->weights)
    sums[weight->group] += weight->group != 0 ? weight->amount.value : 0;
  for (guint i = 0; i < self->rows->len; i++)
    {
      SlStatsRow *row = self->rows->pdata[i];

      row->cpu_ns = sums[sl_string_pool_find (samples->groups, row->keys[0])];
    }
  self->samples = samples->weights.len > 0 ? sl_stacks_ref (samples) : NULL;
}

static void
stats_clear (gpointer data)
{
  SlStats *self = data;

  sl_query_unref (self->query);
  g_ptr_array_unref (self->rows);
  g_clear_pointer (&self->samples, sl_stacks_unref);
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
