#include "formats/common/sl-v8-tree.h"

void
sl_v8_tree_clear (SlV8Tree *self)
{
  sl_vec_clear (&self->nodes);
  sl_id_map_clear (&self->by_id);
}

/* Returns SL_NONE if @id is no number. */
static guint32
find_node (SlV8Tree *self, const SlJsonValue *id)
{
  gint64 number;

  if (!sl_json_read_fixed (id, 0, &number))
    return SL_NONE;

  guint32 *index = sl_id_map_put (&self->by_id, (guint64) number);

  if (*index == SL_NONE)
    {
      *index = self->nodes.len;
      *sl_vec_push (&self->nodes) = (SlV8Node){ SL_NONE, SL_NONE, SL_NONE };
    }
  return *index;
}

/* V8's own entries and its built-in functions have no script. */
static guint32
add_frame (const SlJsonValue *name, const SlJsonValue *url, SlSampleTable *table)
{
  g_autofree char *function = name->size > 0 ? sl_json_dup_text (name) : g_strdup ("(anonymous)"),
                  *script = url->size > 0 ? sl_json_dup_text (url) : g_strdup ("(native)");

  return sl_sample_table_add_frame (table, function, script);
}

void
sl_v8_tree_add_node (SlV8Tree *self, const SlJsonValue *node, SlSampleTable *table)
{
  SlJsonValue id = sl_json_find (node, "id"), parent_id = sl_json_find (node, "parent"),
              children = sl_json_find (node, "children"), call = sl_json_find (node, "callFrame"),
              name = sl_json_find (&call, "functionName"), url = sl_json_find (&call, "url"), child_id;
  guint32 own = find_node (self, &id), parent = find_node (self, &parent_id);

  if (own == SL_NONE)
    return;
  self->nodes.at[own].frame = sl_json_is (&name, "(root)") ? SL_NONE : add_frame (&name, &url, table);
  self->nodes.at[own].is_idle = sl_json_is (&name, "(idle)");
  if (parent != SL_NONE)
    self->nodes.at[own].parent = parent;
  for (SlJson json = sl_json_inside (&children, SL_JSON_ARRAY); sl_json_next_element (&json, &child_id);)
    {
      guint32 child = find_node (self, &child_id);

      if (child != SL_NONE)
        self->nodes.at[child].parent = own;
    }
}

gboolean
sl_v8_tree_find_stack (SlV8Tree *self, gint64 id, SlSampleTable *table, guint32 *stack, GError **error)
{
  guint32 leaf = sl_id_map_get (&self->by_id, (guint64) id), frames[SL_MAX_SAMPLED_DEPTH];
  guint n_frames = 0;

  *stack = leaf == SL_NONE ? SL_EMPTY_STACK : self->nodes.at[leaf].stack;
  if (*stack != SL_NONE || self->nodes.at[leaf].is_idle)
    return TRUE;
  /* The limit also ends a cycle. */
  for (guint32 node = leaf;
       node != SL_NONE && self->nodes.at[node].frame != SL_NONE && n_frames < G_N_ELEMENTS (frames);
       node = self->nodes.at[node].parent)
    frames[n_frames++] = self->nodes.at[node].frame;
  *stack = self->nodes.at[leaf].stack = sl_sample_table_add_stack (table, frames, n_frames, error);
  return *stack != SL_NONE;
}
