/* SlStacks as a table, by function or by group. */

#pragma once

#include "analysis/stacks/sl-stacks.h"

typedef struct
{
  const char *key; /* the stacks' */
  SlAmount self;   /* of the stacks whose leaf it is */
  SlAmount total;  /* of those that hold it, however often */
} SlTopRow;

/* Both return SlTopRow, the greatest magnitude of its own first. */
GArray *sl_top_functions (const SlStacks *stacks);
GArray *sl_top_groups (const SlStacks *stacks);

/* The same by "FILE:LINE" if the stacks have lines, and else by function; and by their groups first if @keeps_groups.
 * The rows' keys are in @keys. */
GArray *sl_top_frames (const SlStacks *stacks, gboolean keeps_groups, SlStringPool *keys);
/* The lines of one function, of stacks that have lines. Each row's key is "FILE:LINE". */
GArray *sl_top_lines_of (const SlStacks *stacks, const char *function);
