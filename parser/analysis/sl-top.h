/* Samples by function, or by a label. Stacks are named as they are read, so the trace must be linked first: its
 * symbols may come last. */

#pragma once

#include "store/sl-pass.h"

typedef struct
{
  const char *key;
  guint64 self;     /* samples whose leaf it is */
  guint64 total;    /* samples whose stack holds it, however often */
  gboolean is_rest; /* the row of all keys past SL_STATS_MAX_KEYS. Its total is only its self */
} SlTopRow;

typedef struct
{
  guint64 n_samples;
  guint64 n_without_stack; /* which are in no row, and not among the samples */
  guint64 n_unnamed;       /* whose leaf is an address without a symbol */
} SlTopTally;

/* @label is a key, or NULL for functions. It and @store must outlive the fold. */
SlFold *sl_top_fold_new (SlStore *store, SlRange time, const char *label);
/* SlTopRow, the most samples of their own first. The keys are the fold's. */
GArray *sl_top_fold_dup (SlFold *fold, SlTopTally *tally);
