/* Two runs' stacks as one, for a differential flame graph.
 *
 * A stack is as wide as it is in B. One that only A has is as wide as it would be if A were of B's size.
 */

#pragma once

#include "analysis/stacks/sl-stacks.h"

typedef struct
{
  SlStacks *stacks[2]; /* one may be NULL */
  double divisors[2];  /* such as the number of spans. Both are positive */
} SlDifference;

/* Only the amounts' values mean what they usually do. Read the rest with the next function. */
SlStacks *sl_difference_merge (const SlDifference *self, GError **error);

typedef struct
{
  const char *name;  /* the stacks' */
  double amounts[2]; /* over the divisors */
} SlDifferenceLeaf;

/* SlDifferenceLeaf: the innermost frames of the stacks that hold the function or are of the group @key, with the most
 * growth first. */
GArray *sl_difference_list_leaves (const SlDifference *self, const char *key);

/* One side's part of a merged amount, over its divisor. */
static inline double
sl_difference_get_side (const double divisors[2], SlAmount amount, guint side)
{
  return (double) (side == 0 ? amount.basis : amount.most) / divisors[side];
}
