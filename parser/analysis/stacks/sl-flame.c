/* Each stack has a cursor. A node is a run of the cursors, and its children come from parting that run by the next
 * frame. */

#include "analysis/stacks/sl-flame.h"

/* A frame that is less than this share of the root is narrower than a pixel on any screen. */
#define FINEST_SHARE 4096
#define MOST_NODES_A_SIDE 150000

typedef struct
{
  guint32 weight;
  guint32 at; /* its next frame, in the table's array */
  guint32 left;
  guint32 child; /* while its node is parted */
} Cursor;

typedef struct
{
  SlFlameNode node;
  guint32 count;
  guint32 number; /* in the order of appearance */
} Child;

typedef struct
{
  SlFlame *flame;
  const SlStacks *stacks;
  int step;
  SL_VEC (Cursor) cursors;
  Cursor *spare;
  SL_VEC (SlFlameRow) runs; /* of the cursors, by node */
  guint32 *numbers;         /* of the children, plus 1, by name */
  SL_VEC (Child) children;
  SL_VEC (guint32) places; /* by a child's number: where its next cursor goes, or SL_NONE */
} Builder;

static void
builder_clear (Builder *self)
{
  sl_vec_clear (&self->cursors);
  sl_vec_clear (&self->runs);
  sl_vec_clear (&self->children);
  sl_vec_clear (&self->places);
  g_free (self->spare);
  g_free (self->numbers);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Builder, builder_clear)

const char *
sl_flame_get_name (const SlFlame *self, const SlFlameNode *node)
{
  if (node->type == SL_FLAME_GROUP)
    return sl_string_pool_get (self->stacks->groups, node->name);
  return node->type == SL_FLAME_FRAME ? sl_string_pool_get (self->stacks->table->names, node->name) : NULL;
}

static guint32
find_name (const SlStringPool *names, const char *name)
{
  guint32 number = sl_string_pool_find (names, name);

  return number != 0 || name[0] == '\0' ? number : SL_NONE;
}

/* The root */

static inline guint32
take_frame (const Builder *self, Cursor *cursor)
{
  guint32 name = self->stacks->table->frames.at[cursor->at];

  cursor->at += (guint32) self->step;
  cursor->left--;
  return name;
}

/* Moves a cursor past the focus. Returns FALSE if its stack goes another way. */
static gboolean
follow (const Builder *self, Cursor *cursor, const GArray *focus)
{
  const guint32 *names = (const guint32 *) focus->data;
  guint next = 0;

  if (self->flame->mode == SL_FLAME_CALLERS)
    {
      const guint32 *frames = self->stacks->table->frames.at + cursor->at;

      while (next < cursor->left && frames[next] != names[0])
        next++;
      if (next == cursor->left)
        return FALSE;
      cursor->at += next + (guint32) self->step;
      cursor->left = self->step > 0 ? cursor->left - next - 1 : next;
      return TRUE;
    }
  if (self->step < 0)
    cursor->at += cursor->left - 1;
  if (self->stacks->is_split && focus->len > 0 && self->stacks->weights.at[cursor->weight].group != names[next++])
    return FALSE;
  while (next < focus->len)
    if (cursor->left == 0 || take_frame (self, cursor) != names[next++])
      return FALSE;
  return TRUE;
}

static inline void
weigh (SlFlameNode *node, SlAmount amount)
{
  sl_amount_add (&node->total, amount);
  node->width += ABS (amount.value);
}

static SlFlameNode
find_root (Builder *self, const char *const *names)
{
  const SlStacks *stacks = self->stacks;
  g_autoptr (GArray) focus = g_array_new (FALSE, FALSE, sizeof (guint32));
  SlFlameNode root = { SL_FLAME_ALL, 0, SL_NONE };

  for (guint i = 0; names[i] != NULL; i++)
    {
      root.type = i == 0 && stacks->is_split && self->flame->mode != SL_FLAME_CALLERS ? SL_FLAME_GROUP : SL_FLAME_FRAME;
      root.name = find_name (root.type == SL_FLAME_GROUP ? stacks->groups : stacks->table->names, names[i]);
      g_array_append_val (focus, root.name);
    }

  self->cursors.len = 0;
  for (guint32 i = 0; i < stacks->weights.len; i++)
    {
      SlFrames frames = sl_stack_table_get (stacks->table, stacks->weights.at[i].stack);
      Cursor cursor = { i, frames.len > 0 ? (guint32) (frames.at - stacks->table->frames.at) : 0, frames.len, 0 };

      if (!follow (self, &cursor, focus))
        continue;
      *sl_vec_push (&self->cursors) = cursor;
      weigh (&root, stacks->weights.at[i].amount);
    }
  return root.width > 0 ? root : (SlFlameNode){ SL_FLAME_ALL, 0, SL_NONE };
}

/* Children */

/* Returns the value of the stacks that end here. */
static gint64
count_children (Builder *self, SlFlameRow run, SlFlameNodeType type)
{
  gint64 own = 0;

  self->children.len = 0;
  for (guint32 i = run.first; i < run.end; i++)
    {
      Cursor *cursor = &self->cursors.at[i];
      const SlWeight *weight = &self->stacks->weights.at[cursor->weight];

      cursor->child = SL_NONE;
      if (type == SL_FLAME_FRAME && cursor->left == 0)
        {
          own += weight->amount.value;
          continue;
        }

      guint32 name = type == SL_FLAME_GROUP ? weight->group : take_frame (self, cursor);

      if (self->numbers[name] == 0)
        {
          self->numbers[name] = self->children.len + 1;
          *sl_vec_push (&self->children) = (Child){ { type, name }, .number = self->numbers[name] - 1 };
        }
      cursor->child = self->numbers[name] - 1;
      g_assert (cursor->child < self->children.len && self->children.at != NULL);
      self->children.at[cursor->child].count++;
      weigh (&self->children.at[cursor->child].node, weight->amount);
    }
  return own;
}

static int
compare_children (gconstpointer a, gconstpointer b, gpointer flame)
{
  const SlFlameNode *x = &((const Child *) a)->node, *y = &((const Child *) b)->node;

  return x->width != y->width ? SL_COMPARE (y->width, x->width)
                              : strcmp (sl_flame_get_name (flame, x), sl_flame_get_name (flame, y));
}

/* Sorts those that are wide enough, and puts one for all the others last. */
static void
choose_children (Builder *self)
{
  gint64 least = self->flame->nodes.at[0].width / FINEST_SHARE;
  Child narrow = { { SL_FLAME_NARROW } };
  guint n_kept = 0;

  self->places.len = 0;
  SL_VEC_FOREACH (child, &self->children)
    {
      self->numbers[child->node.name] = 0;
      *sl_vec_push (&self->places) = SL_NONE;
      if (child->node.width > least)
        self->children.at[n_kept++] = *child;
      else
        {
          narrow.node.name++;
          narrow.node.width += child->node.width;
          sl_amount_add (&narrow.node.total, child->node.total);
        }
    }
  self->children.len = n_kept;
  if (n_kept > 1)
    g_qsort_with_data (self->children.at, (int) n_kept, sizeof (Child), compare_children, self->flame);
  narrow.node.self = narrow.node.total.value;
  if (narrow.node.name > 0)
    *sl_vec_push (&self->children) = narrow;
}

/* Returns the value of the stacks that end at the node. */
static gint64
part (Builder *self, guint32 parent, SlFlameRow run, SlFlameNodeType type)
{
  gint64 own = count_children (self, run, type), offset = self->flame->nodes.at[parent].offset;
  guint32 next = run.first;

  choose_children (self);
  SL_VEC_FOREACH (child, &self->children)
    {
      child->node.parent = parent;
      child->node.offset = offset;
      offset += child->node.width;
      if (child->count > 0)
        self->places.at[child->number] = next;
      *sl_vec_push (&self->flame->nodes) = child->node;
      *sl_vec_push (&self->runs) = (SlFlameRow){ next, next + child->count };
      next += child->count;
    }

  for (guint32 i = run.first; i < run.end; i++)
    {
      const Cursor *cursor = &self->cursors.at[i];

      if (cursor->child != SL_NONE && self->places.at[cursor->child] != SL_NONE)
        self->spare[self->places.at[cursor->child]++] = *cursor;
    }
  if (next > run.first)
    memcpy (self->cursors.at + run.first, self->spare + run.first, (next - run.first) * sizeof (Cursor));
  return own;
}

/* Appends the rows on one side of the root, the nearest first, and returns the value of the stacks that have none. */
static gint64
grow (Builder *self, GCancellable *cancellable)
{
  SlFlame *flame = self->flame;
  gboolean has_groups =
      self->stacks->is_split && (flame->nodes.at[0].type == SL_FLAME_ALL || flame->mode == SL_FLAME_CALLERS);
  SlFlameRow row = { flame->nodes.len, 0 };
  guint32 most = flame->nodes.len + MOST_NODES_A_SIDE;
  gint64 own = part (self, 0, (SlFlameRow){ 0, self->cursors.len }, has_groups ? SL_FLAME_GROUP : SL_FLAME_FRAME);

  for (; (row.end = flame->nodes.len) > row.first && !g_cancellable_is_cancelled (cancellable); row.first = row.end)
    {
      *sl_vec_push (&flame->rows) = row;
      g_assert (self->runs.len == flame->nodes.len);
      for (guint32 i = row.first; i < row.end; i++)
        if (flame->nodes.at[i].type != SL_FLAME_NARROW)
          {
            gint64 ending = part (self, i, self->runs.at[i], SL_FLAME_FRAME);

            flame->nodes.at[i].self = ending;
          }
      if (flame->nodes.len > most)
        {
          flame->nodes.len = self->runs.len = row.end;
          flame->is_cut = TRUE;
        }
    }
  return own;
}

static void
turn_rows_over (SlFlame *self)
{
  for (guint i = 0; i < self->rows.len / 2; i++)
    {
      SlFlameRow row = self->rows.at[i];

      self->rows.at[i] = self->rows.at[self->rows.len - 1 - i];
      self->rows.at[self->rows.len - 1 - i] = row;
    }
}

SlFlame *
sl_flame_new (SlStacks *stacks, SlFlameMode mode, const char *const *focus, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (mode != SL_FLAME_CALLERS || (focus[0] != NULL && focus[1] == NULL), NULL);

  g_autoptr (SlFlame) self = g_memdup2 (&(SlFlame){ sl_stacks_ref (stacks), mode }, sizeof (SlFlame));
  g_auto (Builder)
      builder = { self, stacks, mode == SL_FLAME_HEAVIEST ? 1 : -1, .spare = g_new (Cursor, stacks->weights.len + 1),
                  .numbers = g_new0 (guint32, MAX (sl_string_pool_count (stacks->groups),
                                                   sl_string_pool_count (stacks->table->names))) };

  *sl_vec_push (&self->nodes) = find_root (&builder, focus);
  *sl_vec_push (&builder.runs) = (SlFlameRow){ 0, 0 };
  if (mode == SL_FLAME_CALLERS)
    {
      grow (&builder, cancellable);
      turn_rows_over (self);
      builder.step = 1;
      find_root (&builder, focus);
    }
  *sl_vec_push (&self->rows) = (SlFlameRow){ 0, 1 };

  gint64 own = grow (&builder, cancellable);

  self->nodes.at[0].self = own;
  for (guint32 row = 0; row < self->rows.len; row++)
    for (guint32 i = self->rows.at[row].first; i < self->rows.at[row].end; i++)
      self->nodes.at[i].row = row;
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

void
sl_flame_free (SlFlame *self)
{
  sl_stacks_unref (self->stacks);
  sl_vec_clear (&self->nodes);
  sl_vec_clear (&self->rows);
  g_free (self);
}

guint32
sl_flame_find_from (const SlFlame *self, guint32 row, gint64 offset)
{
  if (row >= self->rows.len)
    return SL_NONE;

  guint32 low = self->rows.at[row].first;

  for (guint32 high = self->rows.at[row].end; low < high;)
    if (self->nodes.at[(low + high) / 2].offset + self->nodes.at[(low + high) / 2].width > offset)
      high = (low + high) / 2;
    else
      low = (low + high) / 2 + 1;
  return low < self->rows.at[row].end ? low : SL_NONE;
}

guint32
sl_flame_find_function (const SlFlame *self, const char *name)
{
  guint32 number = name != NULL ? find_name (self->stacks->table->names, name) : SL_NONE, widest = SL_NONE;

  for (guint32 i = 0; i < self->nodes.len; i++)
    if (self->nodes.at[i].type == SL_FLAME_FRAME && self->nodes.at[i].name == number
        && (widest == SL_NONE || self->nodes.at[i].width > self->nodes.at[widest].width))
      widest = i;
  return widest;
}
