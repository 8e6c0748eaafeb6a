/* How many events each callsite has. */

#pragma once

#include "store/sl-pass.h"

typedef struct
{
  const char *key;
  guint64 count;
  gboolean is_rest; /* the row of all callsites past SL_STATS_MAX_KEYS */
} SlEventCount;

/* @store must outlive the fold. */
SlFold *sl_event_counts_fold_new (SlStore *store, SlRange time);
/* SlEventCount, the most frequent first. The keys are the fold's. */
GArray *sl_event_counts_fold_dup (SlFold *fold);
