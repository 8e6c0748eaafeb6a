/* A flame graph: SlStacks as a tree, laid out in rows. It is only built down to the frames that could be seen, so its
 * size follows the pixels and not the stacks. Focusing on a frame builds another. */

#pragma once

#include "analysis/stacks/sl-stacks.h"

typedef enum
{
  SL_FLAME_HEAVIEST,  /* from the roots down */
  SL_FLAME_BOTTOM_UP, /* from the leaves */
  SL_FLAME_CALLERS,   /* of one function's outermost calls: its callers above, and its callees below */
} SlFlameMode;

typedef enum
{
  SL_FLAME_ALL,
  SL_FLAME_GROUP,
  SL_FLAME_FRAME,
  SL_FLAME_NARROW, /* several siblings, each too narrow to be seen */
} SlFlameNodeType;

typedef struct
{
  SlFlameNodeType type;
  guint32 name;   /* a number in the groups or in the table's names; or how many narrow ones it stands for */
  guint32 parent; /* towards the root; SL_NONE for that */
  guint32 row;
  gint64 offset; /* both are sums of magnitudes */
  gint64 width;
  SlAmount total;
  gint64 self; /* of the stacks that go no further */
} SlFlameNode;

typedef struct
{
  guint32 first;
  guint32 end;
} SlFlameRow;

/* Immutable. */
typedef struct
{
  SlStacks *stacks;
  SlFlameMode mode;
  SL_VEC (SlFlameNode) nodes; /* the root, then row by row from the left */
  SL_VEC (SlFlameRow) rows;   /* from the top */
  gboolean is_cut;            /* it has too many frames, and the outermost rows are left out */
} SlFlame;

/* @focus is the names from the top down to the frame that is to be the root, a group's first if the stacks are split;
 * for SL_FLAME_CALLERS it is the one function. If no stack has it, the root has no width. */
SlFlame *sl_flame_new (SlStacks *stacks, SlFlameMode mode, const char *const *focus, GCancellable *cancellable,
                       GError **error);
void sl_flame_free (SlFlame *self);

/* Of a group or a frame; otherwise NULL. */
const char *sl_flame_get_name (const SlFlame *self, const SlFlameNode *node);
/* The index of the first node of a row that ends after @offset, or SL_NONE. */
guint32 sl_flame_find_from (const SlFlame *self, guint32 row, gint64 offset);
/* The index of the widest frame of a function, or SL_NONE. */
guint32 sl_flame_find_function (const SlFlame *self, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlFlame, sl_flame_free)
