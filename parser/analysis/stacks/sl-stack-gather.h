/* From a question to SlStacks, for any format and any value. */

#pragma once

#include "analysis/stacks/sl-stack-query.h"

/* @base has no reducers. */
SlStacks *sl_stacks_gather (SlStore *store, const SlStackQuery *query, const SlPass *base, GCancellable *cancellable,
                            GError **error);

/* The same for a trace that grows. @reducer is NULL at first and then has what was read, so a later call with the same
 * query reads only the segments that have come since. */
SlStacks *sl_stacks_gather_more (SlStore *store, const SlStackQuery *query, SlReducer **reducer, const SlPass *base,
                                 GCancellable *cancellable, GError **error);

/* The same as a part of another pass, for a value of samples, waits or regions. It hides and collapses no frames.
 * @store and what the query borrows must outlive it. */
SlReducer *sl_stack_reducer_new (SlStore *store, const SlStackQuery *query);
/* Call once, after the pass. */
SlStacks *sl_stack_reducer_finish (SlReducer *reducer, GError **error);
/* The answer so far, after which another pass may go on with it. */
SlStacks *sl_stack_reducer_copy (SlReducer *reducer, GError **error);
