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
  SlStringPool *names;
  SlResolver *workloads; /* only if a term asks for them */
  SL_VEC (guint8) verdicts[SL_N_TERM_TYPES];
  SlIdMap stack_verdicts;
  GError *error; /* of reading a stack */
} SlFilterMatcher;

/* Adds what it takes to judge by @filter, which may be NULL. */
SlNeeds sl_filter_matcher_add_needs (const SlFilter *filter, const SlRule *workload, SlNeeds needs);

/* All must outlive the matcher. */
void sl_filter_matcher_init (SlFilterMatcher *self, SlFilter *filter, const SlRule *workload, const SlSegment *segment,
                             SlKind kind);
void sl_filter_matcher_clear (SlFilterMatcher *self);

gboolean sl_filter_matcher_passes (SlFilterMatcher *self, const SlSpan *span);

/* Call after the last span. It fails if a pattern ran away. */
gboolean sl_filter_matcher_check (SlFilterMatcher *self, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlFilterMatcher, sl_filter_matcher_clear)
