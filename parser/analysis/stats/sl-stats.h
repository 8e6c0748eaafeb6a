/* Counts, totals and distributions of spans, by the keys of a query. */

#pragma once

#include "analysis/query/sl-query.h"
#include "analysis/stacks/sl-stacks.h"
#include "analysis/stats/sl-durations.h"
#include "analysis/stats/sl-time-slices.h"
#include "model/sl-span-ref.h"
#include "store/sl-pass.h"

typedef struct
{
  SlTimeSlices slices;
  SlDurations unfinished; /* how long each span had been open that began and never ended */
} SlVerdictInput;

typedef struct
{
  char *keys[SL_MAX_LEVELS]; /* the second is empty unless the query has two levels */
  gboolean is_rest;
  SlCategory category;   /* only in a profile of the boot path */
  SlDurations durations; /* of complete spans */
  SlSum self;
  SlSum busy; /* an estimate, if its spans tell it */
  SlSum idle; /* of the same spans */
  guint64 failed;
  gboolean tells_busy;
  guint64 incomplete;
  guint64 n_inferred;           /* of all its spans */
  guint64 n_by_chance;          /* of those, the ones that were named by chance */
  SlSpanRef longest;            /* if any is complete */
  gint64 cpu_ns;                /* an estimate, if the statistics have it */
  SlVerdictInput *for_verdicts; /* only from sl_stats_reducer_new_for_verdicts(); otherwise NULL */
} SlStatsRow;

/* An empty one if it has none. */
const SlVerdictInput *sl_stats_row_peek_verdict_input (const SlStatsRow *self);

/* Whether the program marked none of its spans. */
static inline gboolean
sl_stats_row_is_inferred (const SlStatsRow *self)
{
  return self->n_inferred > 0 && self->n_inferred == self->durations.count + self->incomplete;
}

/* Whether its handler shows only when it is preempted or held up, so that its fast requests are in another row. */
static inline gboolean
sl_stats_row_is_biased (const SlStatsRow *self)
{
  return self->durations.count > 0 && self->n_by_chance * 2 > self->durations.count;
}

/* Of two spans of one length, the earlier counts as the longer. */
static inline gboolean
sl_span_is_longer (gint64 start, gint64 end, const SlSpanRef *than)
{
  return end - start != than->end - than->start ? end - start > than->end - than->start : start < than->start;
}

/* Counts all of a span but its duration. Returns whether it is complete. */
static inline gboolean
sl_stats_row_tally (SlStatsRow *self, const SlSpan *span, const SlCallsite *callsite)
{
  gboolean is_complete = !(span->flags & SL_SPAN_INCOMPLETE);

  /* Inferred spans lie above all that the program marked. */
  if (G_UNLIKELY (span->depth < 0))
    {
      self->n_inferred += (callsite->traits & SL_CALLSITE_INFERRED) != 0;
      self->n_by_chance += (callsite->traits & SL_CALLSITE_BY_CHANCE) && is_complete;
    }
  if (!is_complete)
    {
      self->incomplete++;
      return FALSE;
    }
  self->failed += (callsite->traits & SL_CALLSITE_FAILED) != 0;
  sl_sum_add (&self->self, (SlSum){ (guint64) sl_span_self_ns (span), 0 });
  if (span->flags & SL_SPAN_TELLS_BUSY)
    {
      sl_sum_add (&self->busy, (SlSum){ (guint64) span->busy_ns, 0 });
      sl_sum_add (&self->idle, (SlSum){ (guint64) MAX (sl_span_duration (span) - span->busy_ns, 0), 0 });
      self->tells_busy = TRUE;
    }
  return TRUE;
}

/* Immutable and shared. */
typedef struct
{
  SlQuery *query;
  GPtrArray *rows; /* SlStatsRow, the greatest total first */
  guint64 n_without_workload;
  SlStacks *samples; /* that give the rows their CPU times; NULL if there are none */
} SlStats;

/* For answers that no reducer gives. Their maker adds the rows, and fills them in. */
SlStats *sl_stats_new (SlQuery *query);
SlStatsRow *sl_stats_add_row (SlStats *self, const char *first_key, const char *second_key);

void sl_stats_sort (SlStats *self);

/* Adds a row of another trace, which is all but its slices and its longest span. */
void sl_stats_row_add (SlStatsRow *self, const SlStatsRow *more);

/* Adds a row of the same trace. */
void sl_stats_row_merge (SlStatsRow *row, const SlStatsRow *more);

/* Gives workloads' rows the time of their samples. @samples are split by the same rule. */
void sl_stats_add_cpu (SlStats *self, SlStacks *samples);
SlStats *sl_stats_ref (SlStats *self);
void sl_stats_unref (SlStats *self);
/* Of SlStatsRow, by their keys. */
guint sl_stats_row_hash (gconstpointer data);
gboolean sl_stats_row_equal (gconstpointer a, gconstpointer b);
/* The row with this first key, or NULL. */
const SlStatsRow *sl_stats_find (const SlStats *self, const char *key);
/* Whether any row does. */
gboolean sl_stats_tell_busy (const SlStats *self);
guint64 sl_stats_count_failed (const SlStats *self);

/* "inferred", "biased", or NULL for a row that needs no such word. */
const char *sl_stats_row_get_caveat (const SlStatsRow *self);

/* Its keys as one, joined by a semicolon. */
char *sl_stats_dup_key (const SlStats *self, const SlStatsRow *row);

SlReducer *sl_stats_reducer_new (SlQuery *query);
SlReducer *sl_stats_reducer_new_for_verdicts (SlQuery *query);
/* A copy of the answer so far, in which all but the greatest @most_keys share the last row. Not while a merge may run.
 */
SlStats *sl_stats_reducer_copy (SlReducer *reducer, guint most_keys);
/* Hands over the answer, and leaves the reducer empty. */
SlStats *sl_stats_reducer_take (SlReducer *reducer);

/* The answer for one segment alone. */
SlStats *sl_stats_of_segment (SlQuery *query, const SlSegment *segment, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlStats, sl_stats_unref)
