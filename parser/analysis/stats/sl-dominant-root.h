/* Notices a region that is wrapped round nearly everything, as task runners do. The workloads are then the regions
 * under it, and not that one outermost name. */

#pragma once

#include "analysis/query/sl-rule.h"
#include "store/sl-pass.h"

/* It looks at the regions that start in @starts. Those to which @workload gives a key from their labels are not hidden
 * by any dominant root. */
SlReducer *sl_dominant_root_reducer_new (SlRule *workload, SlRange starts);
/* The outermost name that holds nine tenths of the regions and has several kinds of child, or NULL. */
char *sl_dominant_root_reducer_dup_name (SlReducer *reducer);
