/* Where sl-stack-query.c gets each sort of value from. */

#pragma once

#include "analysis/boot/sl-boot.h"
#include "analysis/stacks/sl-stack-query.h"

/* sl-stacks-of-profile.c */
gboolean sl_stacks_add_profile (SlStacks *self, const SlStackQuery *query, GError **error);

/* sl-stacks-of-boot.c */
void sl_stacks_add_boot (SlStacks *self, const SlStackQuery *query);

/* sl-stacks-of-samples.c and sl-stacks-of-regions.c. Both fill in the functions of a reducer, and leave the rest
 * zeroed.
 */
SlStackReducer *sl_sample_reducer_new (void);
SlStackReducer *sl_wall_reducer_new (void);
