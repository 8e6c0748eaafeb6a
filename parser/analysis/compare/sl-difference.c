#include "analysis/compare/sl-difference.h"

#include <math.h>

SlStacks *
sl_difference_merge (const SlDifference *self, GError **error)
{
  const SlStacks *model = self->stacks[self->stacks[1] != NULL];
  g_autoptr (SlStacks) both = sl_stacks_new (model->store, model->value, NULL);

  both->has_samples = FALSE;
  both->period = model->period;
  both->is_split = model->is_split;
  both->block_rate = model->block_rate;
  for (guint side = 0; side < 2; side++)
    for (guint32 i = 0; self->stacks[side] != NULL && i < self->stacks[side]->weights.len; i++)
      {
        gint64 value = self->stacks[side]->weights.at[i].amount.value;

        sl_stacks_add (both, sl_stacks_copy_weight (both, self->stacks[side], i),
                       side == 0 ? (SlAmount){ .basis = value } : (SlAmount){ .most = value });
      }
  SL_VEC_FOREACH (weight, &both->weights)
    {
      double vanished = ceil (fabs (sl_difference_get_side (self->divisors, weight->amount, 0)) * self->divisors[1]);

      weight->amount.value = weight->amount.most != 0 ? weight->amount.most : (gint64) MIN (vanished, 0x1p62);
    }
  return sl_stacks_finish (both, error) ? g_steal_pointer (&both) : NULL;
}

static gboolean
is_of_row (const SlStacks *stacks, const SlWeight *weight, guint32 row)
{
  SlFrames frames = sl_stack_table_get (stacks->table, weight->stack);

  for (guint i = 0; !stacks->is_split && i < frames.len; i++)
    if (frames.at[i] == row)
      return TRUE;
  return stacks->is_split && weight->group == row;
}

static void
add_leaves (const SlDifference *self, guint side, const char *key, GHashTable *places, GArray *leaves)
{
  const SlStacks *stacks = self->stacks[side];
  guint32 row = sl_string_pool_find (stacks->is_split ? stacks->groups : stacks->table->names, key);

  SL_VEC_FOREACH (weight, &stacks->weights)
    {
      SlFrames frames = sl_stack_table_get (stacks->table, weight->stack);
      const char *name = sl_string_pool_get (stacks->table->names, frames.len > 0 ? frames.at[frames.len - 1] : 0);

      if (!is_of_row (stacks, weight, row))
        continue;
      if (!g_hash_table_contains (places, name))
        {
          g_hash_table_insert (places, (gpointer) name, GUINT_TO_POINTER (leaves->len));
          g_array_append_vals (leaves, &(SlDifferenceLeaf){ name }, 1);
        }
      g_array_index (leaves, SlDifferenceLeaf, GPOINTER_TO_UINT (g_hash_table_lookup (places, name))).amounts[side] +=
          (double) weight->amount.value / self->divisors[side];
    }
}

static int
compare_growths (gconstpointer a, gconstpointer b)
{
  const SlDifferenceLeaf *x = a, *y = b;

  return SL_COMPARE (y->amounts[1] - y->amounts[0], x->amounts[1] - x->amounts[0]);
}

GArray *
sl_difference_list_leaves (const SlDifference *self, const char *key)
{
  g_autoptr (GHashTable) places = g_hash_table_new (g_str_hash, g_str_equal);
  GArray *leaves = g_array_new (FALSE, FALSE, sizeof (SlDifferenceLeaf));

  for (guint side = 0; side < 2; side++)
    add_leaves (self, side, key, places, leaves);
  g_array_sort (leaves, compare_growths);
  return leaves;
}
