/* What a span set's spans did: their time by inner span and by state, and what was logged in them. */

#pragma once
#include "analysis/path/sl-path-sums.h"

#include "analysis/query/sl-span-set.h"
#include "analysis/stacks/sl-stacks.h"
#include "base/sl-sums.h"

#define SL_MAX_FEATURES 100000

typedef struct
{
  guint64 count;
  gint64 total_ns;
  guint32 most_weight; /* the most spans that one stands for, in these and all other figures */
  gboolean is_sampled;
  SlPathSums *paths;          /* their time by cause and by region, along their critical paths */
  SlSums by_state;            /* which need not cover all of the time */
  SlSums states;              /* the SlState of each of those keys */
  SlSums features;            /* how many spans hold each log, label or field */
  gboolean has_more_features; /* than SL_MAX_FEATURES, and the later ones are left out */
  SlStacks *stacks;           /* of wall time, each span being a root; or NULL if they are no regions */
  const char *undercount;     /* why the time of some state is only a lower bound, or NULL */
} SlAttribution;

/* Fills in one for each of @span_sets, which have the same parts, in one pass. Clear them even if it fails. */
gboolean sl_attribution_take (SlStore *store, SlSpanSet *const *span_sets, SlAttribution *attributions,
                              guint n_span_sets, const SlPass *base, GCancellable *cancellable, GError **error);
void sl_attribution_clear (SlAttribution *self);

/* It may be of no span. */
void sl_attribution_save (const SlAttribution *self, GString *out);
/* Clear it even if it fails. */
gboolean sl_attribution_restore (SlAttribution *self, SlStore *store, SlCursor *in, GError **error);
