/* Keeps the stacks that the session's place asks for, while one page is shown. They are gathered in the background.
 * It emits "changed" when they come or go, and with each step of progress. */

#pragma once

#include "analysis/stacks/sl-stack-query.h"
#include "session/sl-session.h"

#define SL_TYPE_STACK_FEED (sl_stack_feed_get_type ())
G_DECLARE_FINAL_TYPE (SlStackFeed, sl_stack_feed, SL, STACK_FEED, GObject)

/* For any page but the flame graph's, they are split by workload unless the place has another split. */
SlStackFeed *sl_stack_feed_new (SlSession *session, SlPage page);

/* NULL while they are gathered, or if that failed. */
SlStacks *sl_stack_feed_get (SlStackFeed *self);
/* Why there are none, for people: the progress or the error. */
char *sl_stack_feed_describe (SlStackFeed *self);
/* The question that they answer, without its split. */
SlStackQuery sl_stack_feed_get_query (SlStackFeed *self);
