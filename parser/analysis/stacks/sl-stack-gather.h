/* From a question to SlStacks, for any format and any value. */

#pragma once

#include "analysis/stacks/sl-stack-query.h"

/* @base has no reducers. */
SlStacks *sl_stacks_gather (SlStore *store, const SlStackQuery *query, const SlPass *base, GCancellable *cancellable,
                            GError **error);

/* The same as a part of another pass, for a value of samples, waits or regions. It hides and collapses no frames.
 * @store and what the query borrows must outlive it. */
SlReducer *sl_stack_reducer_new (SlStore *store, const SlStackQuery *query);
/* Call once, after the pass. */
SlStacks *sl_stack_reducer_finish (SlReducer *reducer, GError **error);
