/* Where sl-stack-query.c gets each sort of value from. */

#pragma once

#include "analysis/sl-boot.h"
#include "analysis/sl-stack-query.h"

/* sl-stacks-of-profile.c */
gboolean sl_stacks_add_profile (SlStacks *self, const SlStackQuery *query, GError **error);

/* sl-stacks-of-boot.c */
void sl_stacks_add_boot (SlStacks *self, const SlStackQuery *query);
/* What a frame of the path is in a stack: none, one or several names. */
GStrv sl_boot_dup_frame_names (const SlBoot *boot, const SlBootFrame *frame);

/* sl-stacks-of-spots.c and sl-stacks-of-regions.c. Both fill in the functions of a fold, and leave the rest zeroed. */
SlStackFold *sl_spot_fold_new (const SlStackQuery *query);
SlStackFold *sl_wall_fold_new (void);
