/* The longest complete spans of a query. */

#pragma once

#include "analysis/query/sl-query.h"
#include "store/sl-pass.h"

typedef struct
{
  char *name;
  char *track;
  char *workload;
  gint64 start;
  gint64 duration;
  gint64 busy_ns; /* an estimate; negative if it does not tell */
} SlListedSpan;

SlReducer *sl_longest_reducer_new (SlQuery *query, guint limit);
/* SlListedSpan, longest first. The array is the reducer's. */
const GArray *sl_longest_reducer_peek (SlReducer *reducer);
/* How many spans were passed over for being incomplete. */
guint64 sl_longest_reducer_count_incomplete (SlReducer *reducer);
