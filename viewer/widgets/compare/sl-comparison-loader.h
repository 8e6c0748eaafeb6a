/* Keeps the comparison that a session's two sides ask for, while its page is shown. It is made in the background.
 * It emits "changed" when that comes or goes, and with each step of progress. */

#pragma once

#include "analysis/compare/sl-comparison.h"
#include "session/sl-session.h"

#define SL_TYPE_COMPARISON_LOADER (sl_comparison_loader_get_type ())
G_DECLARE_FINAL_TYPE (SlComparisonLoader, sl_comparison_loader, SL, COMPARISON_LOADER, GObject)

SlComparisonLoader *sl_comparison_loader_new (SlSession *session);

/* NULL while it is made, or if that failed. */
SlComparison *sl_comparison_loader_get (SlComparisonLoader *self);
/* Why it failed, or NULL. */
const char *sl_comparison_loader_get_error (SlComparisonLoader *self);
/* The share that is done, or a negative number. */
double sl_comparison_loader_get_fraction (SlComparisonLoader *self);
