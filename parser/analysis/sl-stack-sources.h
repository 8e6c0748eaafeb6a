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

/* Both fill in the functions of a fold, and leave the rest zeroed. */
/* sl-stacks-of-spots.c */
SlStackFold *sl_spot_fold_new (const SlStackQuery *query);
/* sl-stacks-of-regions.c */
SlStackFold *sl_wall_fold_new (void);
