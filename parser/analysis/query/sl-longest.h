/* The longest complete spans of a query or, if @key is not NULL, of that row. The key must outlive the reducer. */

#pragma once

#include "analysis/query/sl-query.h"
#include "analysis/query/sl-span-list.h"
#include "store/sl-pass.h"

SlReducer *sl_longest_reducer_new (SlQuery *query, const char *key, guint limit);
/* The list is the reducer's. Its spans have their workloads. */
const SlSpanList *sl_longest_reducer_peek (SlReducer *reducer);
/* How many spans were passed over for being incomplete. */
guint64 sl_longest_reducer_count_incomplete (SlReducer *reducer);
