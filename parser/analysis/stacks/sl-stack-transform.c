#include "analysis/stacks/sl-stack-transform.h"

#include <glib/gi18n-lib.h>

#define LONGEST_CYCLE 8

guint8 *
sl_stacks_match (const SlStacks *stacks, const GRegex *pattern, GError **error)
{
  const SlStringPool *names = stacks->table->names;
  g_autofree guint8 *matches = g_new0 (guint8, sl_string_pool_count (names));
  g_autoptr (GError) fault = NULL;

  for (guint32 i = 0; pattern != NULL && fault == NULL && i < sl_string_pool_count (names); i++)
    matches[i] = (guint8) g_regex_match_full (pattern, sl_string_pool_get (names, i), -1, 0, 0, NULL, &fault);
  if (fault == NULL)
    return g_steal_pointer (&matches);
  return SL_FAIL_NULL (error, SL_ERROR_LIMIT, _ ("%s. Use a simpler pattern."), fault->message);
}

guint8 *
sl_stacks_search (const SlStacks *stacks, SlFilter *filter, GError **error)
{
  const SlStringPool *names = stacks->table->names;
  g_autofree guint8 *matches = g_new0 (guint8, sl_string_pool_count (names));

  for (guint32 i = 0; i < sl_string_pool_count (names); i++)
    matches[i] = sl_filter_strike (filter, filter->of_type[SL_TERM_NAME], NULL, sl_string_pool_get (names, i)) == 0;
  return sl_filter_check (filter, error) ? g_steal_pointer (&matches) : NULL;
}

SlAmount
sl_stacks_sum_matches (const SlStacks *stacks, const guint8 *matches)
{
  SlAmount sum = { 0 };

  SL_VEC_FOREACH (weight, &stacks->weights)
    {
      SlFrames frames = sl_stack_table_get (stacks->table, weight->stack);
      guint at = 0;

      while (at < frames.len && !matches[frames.at[at]])
        at++;
      if (at < frames.len)
        sl_amount_add (&sum, weight->amount);
    }
  return sum;
}

/* How many of the last frames repeat those just before them. */
static guint
count_repeated (const guint32 *frames, guint length)
{
  for (guint cycle = 1; cycle <= LONGEST_CYCLE && 2 * cycle <= length; cycle++)
    if (frames[length - 1] == frames[length - 1 - cycle]
        && memcmp (frames + length - cycle, frames + length - cycle - cycle, cycle * sizeof *frames) == 0)
      return cycle;
  return 0;
}

/* Names keep their numbers. */
static void
copy_names (SlStringPool *to, const SlStringPool *from)
{
  for (guint32 i = 0; i < sl_string_pool_count (from); i++)
    sl_string_pool_add (to, sl_string_pool_get (from, i));
}

SlStacks *
sl_stacks_transform (SlStacks *stacks, const GRegex *hidden, gboolean collapses_recursion, GError **error)
{
  if (hidden == NULL && !collapses_recursion)
    return sl_stacks_ref (stacks);

  g_autofree guint8 *is_hidden = sl_stacks_match (stacks, hidden, error);

  if (is_hidden == NULL)
    return NULL;

  g_autoptr (SlStackTable) table = sl_stack_table_new ();
  g_autoptr (SlStacks) self = sl_stacks_new (stacks->store, stacks->value, table);
  SL_VEC (guint32) kept = { 0 };

  copy_names (table->names, stacks->table->names);
  copy_names (self->groups, stacks->groups);
  self->is_split = stacks->is_split;
  self->tally = stacks->tally;
  self->has_samples = stacks->has_samples;
  self->block_rate = stacks->block_rate;
  self->refusal = stacks->refusal;
  self->value_store = stacks->value_store != NULL ? sl_store_ref (stacks->value_store) : NULL;
  SL_VEC_FOREACH (weight, &stacks->weights)
    {
      SlFrames frames = sl_stack_table_get (stacks->table, weight->stack);

      kept.len = 0;
      for (guint i = 0; i < frames.len; i++)
        if (!is_hidden[frames.at[i]])
          {
            *sl_vec_push (&kept) = frames.at[i];
            kept.len -= collapses_recursion ? count_repeated (kept.at, kept.len) : 0;
          }
      /* No stack grows, so the new table has room for all. */
      sl_stacks_add (
          self,
          sl_stacks_find_weight (self, sl_stack_table_add (table, (SlFrames){ kept.at, kept.len }), weight->group),
          weight->amount);
    }
  sl_vec_clear (&kept);
  sl_stack_table_seal (table);
  return sl_stacks_finish (self, error) ? g_steal_pointer (&self) : NULL;
}
