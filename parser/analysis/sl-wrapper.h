/* Notices a region that is wrapped round nearly everything, as task runners do. The workloads are then the regions
 * under it, and not that one outermost name. */

#pragma once

#include "store/sl-pass.h"

SlFold *sl_wrapper_fold_new (void);
/* The outermost name that holds nine tenths of the regions and has several kinds of child, or NULL. */
char *sl_wrapper_fold_dup_name (SlFold *fold);
