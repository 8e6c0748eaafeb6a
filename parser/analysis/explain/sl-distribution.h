/* The spans of one row of a statistic: when they took how long, and which of them a brush picks. All of it is exact. */

#pragma once

#include "analysis/query/sl-brush.h"
#include "analysis/query/sl-query.h"
#include "analysis/query/sl-span-list.h"
#include "analysis/query/sl-ticks.h"
#include "store/sl-pass.h"

#define SL_MAX_BRUSHED 10000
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

/* @key is as sl_stats_dup_key() gives it. It and @query must outlive the reducer. @time must hold all starts. */
SlReducer *sl_distribution_reducer_new (const SlQuery *query, const char *key, SlBrush brush, SlRange time);
SlDistribution *sl_distribution_reducer_get (SlReducer *reducer);

SlDistribution *sl_distribution_ref (SlDistribution *self);
void sl_distribution_unref (SlDistribution *self);

/* Adds to @waited_ns how long each of the listed regions was blocked or asleep. Both must outlive the reducer. */
SlReducer *sl_distribution_waits_reducer_new (const SlDistribution *distribution, gint64 waited_ns[SL_MAX_BRUSHED]);
