/* Loads the comparison that a session's two sides ask for, while its page is shown. It first waits for their traces. */

#pragma once

#include "analysis/compare/sl-comparison.h"
#include "session/sl-loader.h"
#include "session/sl-session.h"

#define SL_TYPE_COMPARISON_LOADER (sl_comparison_loader_get_type ())
G_DECLARE_FINAL_TYPE (SlComparisonLoader, sl_comparison_loader, SL, COMPARISON_LOADER, SlLoader)

SlComparisonLoader *sl_comparison_loader_new (SlSession *session);
/* NULL while it is made, or if that failed. */
SlComparison *sl_comparison_loader_get (SlComparisonLoader *self);
/* As those of any loader, but they also tell of the traces that it waits for. */
const char *sl_comparison_loader_get_error (SlComparisonLoader *self);
double sl_comparison_loader_get_fraction (SlComparisonLoader *self);
