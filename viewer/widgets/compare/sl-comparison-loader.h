/* Keeps the comparison that a session's two sides ask for, while its page is shown. It is made in the background.
 * It emits "changed" when that comes or goes, and with each step of progress. */

#pragma once

#include "analysis/compare/sl-comparison.h"
#include "session/sl-session.h"

#define SL_TYPE_COMPARISON_FEED (sl_comparison_feed_get_type ())
G_DECLARE_FINAL_TYPE (SlComparisonFeed, sl_comparison_feed, SL, COMPARISON_FEED, GObject)

SlComparisonFeed *sl_comparison_feed_new (SlSession *session);

/* NULL while it is made, or if that failed. */
SlComparison *sl_comparison_feed_get (SlComparisonFeed *self);
/* Why it failed, or NULL. */
const char *sl_comparison_feed_get_error (SlComparisonFeed *self);
/* The share that is done, or a negative number. */
double sl_comparison_feed_get_fraction (SlComparisonFeed *self);
