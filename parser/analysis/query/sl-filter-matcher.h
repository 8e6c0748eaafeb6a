/* Applies a filter to the spans of one kind in one segment. Each callsite, track, workload and set of labels is judged
 * once. */

#pragma once

#include "analysis/query/sl-filter.h"
#include "analysis/query/sl-rule.h"

typedef struct
{
  SlFilter *filter;
  const SlSegment *segment;
  SlKind kind;
  SlNames *names;
  SlResolver *workloads; /* only if a term asks for them */
  SL_VEC (guint8) verdicts[SL_N_TERM_TYPES];
} SlJudge;

/* Adds what it takes to judge by @filter, which may be NULL. */
SlNeeds sl_judge_add_needs (const SlFilter *filter, const SlRule *workload, SlNeeds needs);

/* All must outlive the judge. */
void sl_judge_init (SlJudge *self, SlFilter *filter, const SlRule *workload, const SlSegment *segment, SlKind kind);
void sl_judge_clear (SlJudge *self);

gboolean sl_judge_passes (SlJudge *self, const SlSpan *span);

/* Call after the last span. It fails if a pattern ran away. */
gboolean sl_judge_check (SlJudge *self, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlJudge, sl_judge_clear)
