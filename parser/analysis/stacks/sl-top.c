#include "analysis/stacks/sl-top.h"

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  const SlTopRow *x = a, *y = b;
  int order = SL_COMPARE (ABS (y->self.value), ABS (x->self.value));

  order = order != 0 ? order : SL_COMPARE (ABS (y->total.value), ABS (x->total.value));
  return order != 0 ? order : strcmp (x->key, y->key);
}

static GArray *
rows_new (const SlStringPool *keys)
{
  return g_array_set_size (g_array_new (FALSE, TRUE, sizeof (SlTopRow)), sl_string_pool_count (keys));
}

static GArray *
finish (GArray *rows, const SlStringPool *keys)
{
  guint n_kept = 0;

  for (guint32 i = 0; i < rows->len; i++)
    {
      SlTopRow row = g_array_index (rows, SlTopRow, i);

      row.key = sl_string_pool_get (keys, i);
      if (row.self.value != 0 || row.total.value != 0)
        g_array_index (rows, SlTopRow, n_kept++) = row;
    }
  g_array_sort (g_array_set_size (rows, n_kept), compare_rows);
  return rows;
}

GArray *
sl_top_functions (const SlStacks *stacks)
{
  GArray *rows = rows_new (stacks->table->names);
  g_autofree const SlWeight **last_in = g_new0 (const SlWeight *, rows->len);

  SL_VEC_FOREACH (weight, &stacks->weights)
    {
      SlFrames frames = sl_stack_table_get (stacks->table, weight->stack);

      for (guint i = 0; i < frames.len; i++)
        {
          if (last_in[frames.at[i]] != weight)
            sl_amount_add (&g_array_index (rows, SlTopRow, frames.at[i]).total, weight->amount);
          last_in[frames.at[i]] = weight;
        }
      if (frames.len > 0)
        sl_amount_add (&g_array_index (rows, SlTopRow, frames.at[frames.len - 1]).self, weight->amount);
    }
  return finish (rows, stacks->table->names);
}

GArray *
sl_top_groups (const SlStacks *stacks)
{
  GArray *rows = rows_new (stacks->groups);

  SL_VEC_FOREACH (weight, &stacks->weights)
    {
      sl_amount_add (&g_array_index (rows, SlTopRow, weight->group).self, weight->amount);
      sl_amount_add (&g_array_index (rows, SlTopRow, weight->group).total, weight->amount);
    }
  return finish (rows, stacks->groups);
}
