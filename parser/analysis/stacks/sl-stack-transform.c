#include "analysis/stacks/sl-stack-transform.h"

#include <glib/gi18n-lib.h>

#include "model/sl-function.h"

#define LONGEST_CYCLE 8

guint8 *
sl_stacks_match (const SlStacks *stacks, const GRegex *pattern, GError **error)
{
  const SlStringPool *names = stacks->table->names;
  g_autofree guint8 *matches = g_new0 (guint8, sl_string_pool_count (names));
  g_autoptr (GError) fault = NULL;

  for (guint32 i = 0; pattern != NULL && fault == NULL && i < sl_string_pool_count (names); i++)
    matches[i] = (guint8) g_regex_match_full (pattern, sl_string_pool_get (names, i),
                                              (gssize) sl_name_measure_function (sl_string_pool_get (names, i)), 0, 0,
                                              NULL, &fault);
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

static gboolean
is_main (const char *name)
{
  return g_str_has_suffix (name, ".Main") || g_str_has_suffix (name, ".<Main>") || g_str_has_suffix (name, ".<Main>$");
}

/* A wait ends in native code, of which a stack may have one more frame. A main thread mostly waits for the end. */
SlThreadActivity
sl_stacks_get_activity (const SlStacks *stacks, guint32 stack)
{
  SlFrames frames = sl_stack_table_get (stacks->table, stack);
  gboolean waits = FALSE, is_in_pool = FALSE, has_own_code = FALSE;

  for (guint i = 0; i < frames.len; i++)
    {
      const char *name = sl_string_pool_get (stacks->table->names, frames.at[i]);
      gboolean is_native = g_str_has_prefix (name, "0x") || g_str_has_prefix (name, "Interop+");

      waits = sl_function_blocks (name) || (waits && is_native);
      is_in_pool |= sl_function_runs_pool (name);
      has_own_code |= !is_native && !sl_function_is_standard (name) && !is_main (name);
    }
  return !waits         ? SL_THREAD_WORKS
         : is_in_pool   ? SL_THREAD_BLOCKS_POOL
         : has_own_code ? SL_THREAD_WORKS
                        : SL_THREAD_IDLES;
}

SlStacks *
sl_stacks_transform (SlStacks *stacks, SlStackShape shape, GError **error)
{
  shape.hides_idle = shape.hides_idle && sl_store_get_format (stacks->store)->has_idle_threads
                     && sl_value_has_functions (stacks->value);
  if (shape.hidden == NULL && !shape.collapses_recursion && !shape.hides_idle)
    return sl_stacks_ref (stacks);

  g_autofree guint8 *is_hidden = sl_stacks_match (stacks, shape.hidden, error);

  if (is_hidden == NULL)
    return NULL;

  g_autoptr (SlStackTable) table = sl_stack_table_new ();
  g_autoptr (SlStacks) self = sl_stacks_new_like (stacks, stacks->value, table);
  g_autofree guint8 *is_plumbing = g_new0 (guint8, sl_string_pool_count (stacks->table->names));
  SL_VEC (guint32) kept = { 0 };

  copy_names (table->names, stacks->table->names);
  copy_names (self->groups, stacks->groups);
  for (guint32 i = 0; shape.hides_idle && i < sl_string_pool_count (table->names); i++)
    is_plumbing[i] = (guint8) sl_function_is_plumbing (sl_string_pool_get (table->names, i));
  self->refusal = stacks->refusal;
  self->value_store = stacks->value_store != NULL ? sl_store_ref (stacks->value_store) : NULL;
  SL_VEC_FOREACH (weight, &stacks->weights)
    {
      SlFrames frames = sl_stack_table_get (stacks->table, weight->stack);

      if (shape.hides_idle && stacks->value->role == SL_EVENT_SAMPLE
          && sl_stacks_get_activity (stacks, weight->stack) == SL_THREAD_IDLES)
        {
          self->tally.idle += weight->amount.value;
          continue;
        }
      kept.len = 0;
      /* Plumbing that is itself at work stays. */
      for (guint i = 0; i < frames.len; i++)
        if (!is_hidden[frames.at[i]] && !(is_plumbing[frames.at[i]] && i + 1 < frames.len))
          {
            *sl_vec_push (&kept) = frames.at[i];
            kept.len -= shape.collapses_recursion ? count_repeated (kept.at, kept.len) : 0;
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
