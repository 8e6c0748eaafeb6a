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

/* @of_frames has the row of each of the weight's frames. */
static void
add_weight (GArray *rows, const SlWeight **last_in, const SlWeight *weight, SlFrames of_frames)
{
  for (guint i = 0; i < of_frames.len; i++)
    {
      if (last_in[of_frames.at[i]] != weight)
        sl_amount_add (&g_array_index (rows, SlTopRow, of_frames.at[i]).total, weight->amount);
      last_in[of_frames.at[i]] = weight;
    }
  if (of_frames.len > 0)
    sl_amount_add (&g_array_index (rows, SlTopRow, of_frames.at[of_frames.len - 1]).self, weight->amount);
}

GArray *
sl_top_functions (const SlStacks *stacks)
{
  GArray *rows = rows_new (stacks->table->names);
  g_autofree const SlWeight **last_in = g_new0 (const SlWeight *, rows->len);

  SL_VEC_FOREACH (weight, &stacks->weights)
    add_weight (rows, last_in, weight, sl_stack_table_get (stacks->table, weight->stack));
  return finish (rows, stacks->table->names);
}

static guint32
add_key (const SlStacks *stacks, const char *group, guint32 frame, SlStringPool *keys)
{
  const char *name = sl_string_pool_get (stacks->table->names, frame), *line = sl_name_get_line (name);
  g_autofree char *key =
      g_strconcat (group != NULL ? group : "", group != NULL ? ";" : "", line != NULL ? line : name, NULL);

  return sl_string_pool_add (keys, key);
}

GArray *
sl_top_frames (const SlStacks *stacks, gboolean keeps_groups, SlStringPool *keys)
{
  GArray *rows = rows_new (keys);
  g_auto (SlIdMap) known = { 0 };
  SL_VEC (const SlWeight *) last_in = { 0 };
  SL_VEC (guint32) of_frames = { 0 };

  SL_VEC_FOREACH (weight, &stacks->weights)
    {
      SlFrames frames = sl_stack_table_get (stacks->table, weight->stack);
      const char *group = keeps_groups ? sl_string_pool_get (stacks->groups, weight->group) : NULL;

      of_frames.len = 0;
      for (guint i = 0; i < frames.len; i++)
        {
          guint32 *key = sl_id_map_put (&known, (guint64) (keeps_groups ? weight->group : 0) << 32 | frames.at[i]);

          *sl_vec_push (&of_frames) = *key = *key != SL_NONE ? *key : add_key (stacks, group, frames.at[i], keys);
        }
      sl_vec_extend (&last_in, sl_string_pool_count (keys));
      add_weight (g_array_set_size (rows, last_in.len), last_in.at, weight, (SlFrames){ of_frames.at, of_frames.len });
    }
  sl_vec_clear (&last_in);
  sl_vec_clear (&of_frames);
  return finish (rows, keys);
}

GArray *
sl_top_lines_of (const SlStacks *stacks, const char *function)
{
  g_autoptr (GArray) all = sl_top_functions (stacks);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (SlTopRow));

  for (guint i = 0; i < all->len; i++)
    {
      SlTopRow row = g_array_index (all, SlTopRow, i);

      if (sl_name_measure_function (row.key) == strlen (function) && g_str_has_prefix (row.key, function)
          && (row.key = sl_name_get_line (row.key)) != NULL)
        g_array_append_val (rows, row);
    }
  return rows;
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
