/* Loads the stacks that the view state asks for, while one page is shown. */

#pragma once

#include "analysis/stacks/sl-stack-gather.h"
#include "session/sl-loader.h"
#include "session/sl-session.h"

#define SL_TYPE_STACK_LOADER (sl_stack_loader_get_type ())
G_DECLARE_FINAL_TYPE (SlStackLoader, sl_stack_loader, SL, STACK_LOADER, SlLoader)

/* For Workloads, they are split by workload unless the view state has another split. */
SlStackLoader *sl_stack_loader_new (SlSession *session, SlPage page);
/* The flame graph's stacks with their lines, once a function is selected. */
SlStackLoader *sl_stack_loader_new_for_lines (SlSession *session);
/* NULL while they are gathered, or if that failed. */
SlStacks *sl_stack_loader_get (SlStackLoader *self);
/* The question that they answer, without its split. */
SlStackQuery sl_stack_loader_get_query (SlStackLoader *self);
