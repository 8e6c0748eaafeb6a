/* Where the spans of one row were when the trace ended without them. */

#pragma once

#include "analysis/query/sl-query.h"
#include "store/sl-pass.h"

/* Its texts are empty where the trace does not tell them. */
typedef struct
{
  char *inner;    /* the deepest span that was open inside them */
  char *state;    /* "waiting: chan receive" */
  char *function; /* the program's own, in which that began */
  guint64 count;
} SlUnfinishedPlace;

/* Of the spans that had been open for at least @least_ns. All that it is given must outlive it. */
SlReducer *sl_unfinished_reducer_new (SlStore *store, const SlQuery *query, const char *key, gint64 least_ns);
/* SlUnfinishedPlace, the most spans first. They are the reducer's. */
GPtrArray *sl_unfinished_reducer_list (SlReducer *reducer);
