/* Loads the explanation of one row, in one trace or on both sides of a comparison. It also emits "changed" between the
 * two steps. It keeps its latest answers, and the table of spans that they came from. */

#pragma once

#include "analysis/explain/sl-explanation.h"
#include "session/sl-loader.h"

#define SL_TYPE_EXPLANATION_LOADER (sl_explanation_loader_get_type ())
G_DECLARE_FINAL_TYPE (SlExplanationLoader, sl_explanation_loader, SL, EXPLANATION_LOADER, SlLoader)

/* The same question again changes nothing. */
/* As sl_loader_follow(). */
void sl_explanation_loader_follow (SlExplanationLoader *self, guint frontier);

void sl_explanation_loader_ask (SlExplanationLoader *self, SlStore *const *stores, SlQuery *const *queries,
                                guint n_sides, const char *key, SlBrush brush);
/* The row's, under this brush or an earlier one; or NULL. */
SlDistribution *sl_explanation_loader_get_any_distribution (SlExplanationLoader *self, guint side);
/* NULL until it has its distribution. Read nothing else of it until the loader has its answer. */
const SlExplanation *sl_explanation_loader_get (SlExplanationLoader *self, guint side);

/* Of one trace: the two attributions that stand in until it has its answer, or NULL. */
const SlAttribution *sl_explanation_loader_get_estimates (SlExplanationLoader *self);

/* Of the first trace, or NULL. */
SlSpanTable *sl_explanation_loader_get_table (SlExplanationLoader *self);
