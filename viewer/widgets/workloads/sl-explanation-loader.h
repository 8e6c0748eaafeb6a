/* Explains one row in the background, in one trace or on both sides of a comparison.
 * It emits "changed" when its answers come or go, and "progressed" in between. */

#pragma once

#include "analysis/explain/sl-explanation.h"

#define SL_TYPE_EXPLANATION_LOADER (sl_explanation_loader_get_type ())
G_DECLARE_FINAL_TYPE (SlExplanationLoader, sl_explanation_loader, SL, EXPLANATION_LOADER, GObject)

/* The same question again changes nothing. */
void sl_explanation_loader_ask (SlExplanationLoader *self, SlStore *const *stores, SlQuery *const *queries,
                                guint n_sides, const char *key, SlBrush brush);
void sl_explanation_loader_forget (SlExplanationLoader *self);

/* The row's, under this brush or an earlier one; or NULL. */
SlDistribution *sl_explanation_loader_get_any_distribution (SlExplanationLoader *self, guint side);
/* NULL until it has its distribution. Read nothing else of it until it is done. */
const SlExplanation *sl_explanation_loader_get (SlExplanationLoader *self, guint side);
gboolean sl_explanation_loader_is_done (SlExplanationLoader *self);

/* Why it is not, for people: the progress or the error. Empty if nothing was asked. */
const char *sl_explanation_loader_describe (SlExplanationLoader *self);
