/* A close look at one row of a statistic, in two passes: which spans it has, and then what they did. */

#pragma once

#include "analysis/explain/sl-attribution.h"
#include "analysis/explain/sl-distribution.h"

/* Its maker fills in the first five, and keeps what they point to. */
typedef struct
{
  SlStore *store; /* wholly linked */
  const SlQuery *query;
  const char *key;
  SlBrush brush;
  gboolean is_of_pair; /* it is one side of a comparison */

  SlDistribution *distribution;
  gint64 slowest_from; /* the least duration of its slowest hundredth */

  /* Only of regions, and each may be of no span. Of a pair they are all spans and the brushed ones. Otherwise they
   * are the typical ones and the brushed ones, or without a brush the slowest hundredth. */
  SlAttribution attributions[2];
  gint64 waited_ns[SL_MAX_BRUSHED];

  /*< private >*/
  SlSpanSet *span_sets[2];
} SlExplanation;

/* Of @style both take all but the reducers. */
gboolean sl_explanation_list (SlExplanation *self, const SlPass *style, GCancellable *cancellable, GError **error);
gboolean sl_explanation_look_inside (SlExplanation *self, const SlPass *style, GCancellable *cancellable,
                                     GError **error);
void sl_explanation_clear (SlExplanation *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlExplanation, sl_explanation_clear)
