/* Keeps the stacks that the session's place asks for, while one page is shown. They are gathered in the background.
 * It emits "changed" when they come or go, and with each step of progress. */

#pragma once

#include "analysis/stacks/sl-stack-query.h"
#include "session/sl-session.h"

#define SL_TYPE_STACK_LOADER (sl_stack_loader_get_type ())
G_DECLARE_FINAL_TYPE (SlStackLoader, sl_stack_loader, SL, STACK_LOADER, GObject)

/* For any page but the flame graph's, they are split by workload unless the place has another split. */
SlStackLoader *sl_stack_loader_new (SlSession *session, SlPage page);

/* NULL while they are gathered, or if that failed. */
SlStacks *sl_stack_loader_get (SlStackLoader *self);
/* Why there are none, for people: the progress or the error. */
char *sl_stack_loader_describe (SlStackLoader *self);
/* The question that they answer, without its split. */
SlStackQuery sl_stack_loader_get_query (SlStackLoader *self);
