#pragma once

/* The statistics of a range of time, counted from a span table without decoding the trace. */

#include "analysis/explain/sl-span-table.h"
#include "analysis/stats/sl-stats.h"

/* Whether @stats are those of the table's own query, and have nothing that the table cannot tell. */
gboolean sl_span_table_explains (const SlSpanTable *self, const SlStats *stats);

/* The table must explain the statistics of its own query, and cover all rows of @query. @samples are those of
 * these statistics, or NULL. */
SlStats *sl_span_table_count (const SlSpanTable *self, SlQuery *query, const SlStacks *samples,
                              GCancellable *cancellable, GError **error);
