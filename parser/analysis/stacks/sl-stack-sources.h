/* Where sl-stack-gather.c gets each sort of value from. */

#pragma once

#include "analysis/boot/sl-boot.h"
#include "analysis/stacks/sl-stack-query.h"

/* What the reducers of a value share. */
typedef struct _SlStackReducer SlStackReducer;

struct _SlStackReducer
{
  SlReducer parent;
  SlStore *store;
  SlStackQuery query;

  SlStacks *all;
  /* Makes it ready to read again after a flush. It may be NULL. */
  void (*begin) (SlStackReducer *self);
  /* Adds what it still holds, and lets go of it. */
  void (*flush) (SlStackReducer *self);
  /* Adds what it holds to @stacks instead, and keeps it. It may be NULL. */
  gboolean (*lend) (SlStackReducer *self, SlStacks *stacks, GError **error);
  gboolean only_lends; /* its flush adds nothing */
};

/* sl-stacks-of-profile.c */
gboolean sl_stacks_add_profile (SlStacks *self, const SlStackQuery *query, GError **error);

/* sl-stacks-of-boot.c */
void sl_stacks_add_boot (SlStacks *self, const SlStackQuery *query);

/* sl-stacks-of-samples.c and sl-stacks-of-regions.c. Both fill in the functions of a reducer, and leave the rest
 * zeroed.
 */
SlStackReducer *sl_sample_reducer_new (void);
SlStackReducer *sl_wall_reducer_new (void);
/* sl-stacks-of-blockers.c: the same, for a store that is wholly linked. */
SlStackReducer *sl_blocker_reducer_new (void);
