/* Finds frames by their names, hides them, and collapses recursion. Only hiding idle threads changes the sum. */

#pragma once

#include "analysis/query/sl-filter.h"

#include "analysis/stacks/sl-stacks.h"

/* A truth for each of the table's names. Fails if the pattern cannot be matched to the end. */
guint8 *sl_stacks_match (const SlStacks *stacks, const GRegex *pattern, GError **error);
/* The same for a search, of which only the names count. */
guint8 *sl_stacks_search (const SlStacks *stacks, SlFilter *filter, GError **error);

/* Of the stacks that hold any of @matches. */
SlAmount sl_stacks_sum_matches (const SlStacks *stacks, const guint8 *matches);

/* What a sampled thread was doing. */
typedef enum
{
  SL_THREAD_WORKS,
  SL_THREAD_IDLES,       /* it waits, and has nothing of the program's to do */
  SL_THREAD_BLOCKS_POOL, /* it waits in the middle of the thread pool's work */
} SlThreadActivity;

SlThreadActivity sl_stacks_get_activity (const SlStacks *stacks, guint32 stack);

typedef struct
{
  const GRegex *hidden;         /* or NULL. These frames' callees and their own time go to their callers */
  gboolean collapses_recursion; /* to one round of any cycle of a few frames, so each function keeps its self and its
                                   total */
  gboolean hides_idle;          /* threads and plumbing, in a format that has them */
} SlStackShape;

SlStacks *sl_stacks_transform (SlStacks *stacks, SlStackShape shape, GError **error);
