/* The spans of one row of a statistic: when they took how long, and which of them a brush picks. All of it is exact. */

#pragma once

#include "analysis/explain/sl-span-table.h"

#include "analysis/query/sl-brush.h"
#include "analysis/query/sl-query.h"
#include "analysis/query/sl-span-list.h"
#include "analysis/query/sl-ticks.h"
#include "store/sl-pass.h"

#define SL_MAX_BRUSHED 10000
/* The waits of so few are found without reading the time between them. */
#define SL_FEW_BRUSHED 12
#define SL_HEAT_COLUMNS 96
#define SL_HEAT_PER_OCTAVE 4
#define SL_HEAT_BINS (60 * SL_HEAT_PER_OCTAVE)

/* Immutable and shared. Its figures are of complete spans, but for the last. */
typedef struct
{
  SlBrush brush;
  SlTicks ticks;
  SlRange durations;                           /* the least and the greatest; empty if there is no span */
  guint64 heat[SL_HEAT_BINS][SL_HEAT_COLUMNS]; /* by duration, and by start in the ticks' time */
  SlSpanList *brushed;
  SlSpanList *incomplete; /* whatever the brush */
} SlDistribution;

/* @time must hold all starts. Add every span, and then settle it. */
SlDistribution *sl_distribution_new (SlBrush brush, SlRange time);
void sl_distribution_add (SlDistribution *self, const SlTableSpan *span);
void sl_distribution_settle (SlDistribution *self);

SlDistribution *sl_distribution_ref (SlDistribution *self);
void sl_distribution_unref (SlDistribution *self);

/* Adds to @waited_ns how long each of the first @n_spans listed regions was blocked or asleep. Both must outlive the
 * reducer. */
SlReducer *sl_distribution_waits_reducer_new (const SlDistribution *distribution, guint n_spans,
                                              gint64 waited_ns[SL_MAX_BRUSHED]);
