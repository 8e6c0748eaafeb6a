/* Time by stack, as a tree of frames. A semicolon in a frame parts it in two, as it would for any reader of folded
 * stacks, so no two nodes are written alike. */

#pragma once

#include "analysis/sl-boot.h"

typedef struct
{
  guint32 parent; /* or SL_NONE */
  guint32 frame;  /* a number in the names */
  gint64 self;
} SlStackNode;

typedef struct
{
  SL_VEC (SlStackNode) nodes; /* in the order of their first appearance */
  SlNames *names;
  /*< private >*/
  SlIdMap children;
} SlStacks;

/* The boot path's stacks, cut to @window, in nanoseconds. */
SlStacks *sl_stacks_new_for_boot (const SlBoot *boot, SlRange window);
void sl_stacks_free (SlStacks *self);

/* Its frames from the root down, with semicolons between. */
char *sl_stacks_dup_key (const SlStacks *self, const SlStackNode *node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlStacks, sl_stacks_free)
