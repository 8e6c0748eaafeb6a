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

  SlRoster *roster;
  gint64 slowest_from; /* the least duration of its slowest hundredth */

  /* Only of regions, and each may be of no span. Of a pair they are all spans and the brushed ones. Otherwise they
   * are the typical ones and the brushed ones, or without a brush the slowest hundredth. */
  SlAnatomy anatomies[2];
  gint64 waited_ns[SL_MAX_BRUSHED];

  /*< private >*/
  SlCohort *cohorts[2];
} SlStudy;

/* Of @style both take all but the folds. */
gboolean sl_study_list (SlStudy *self, const SlPass *style, GCancellable *cancellable, GError **error);
gboolean sl_study_look_inside (SlStudy *self, const SlPass *style, GCancellable *cancellable, GError **error);
void sl_study_clear (SlStudy *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlStudy, sl_study_clear)
