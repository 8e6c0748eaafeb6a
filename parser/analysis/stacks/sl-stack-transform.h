/* Finds frames by their names, hides them, and collapses recursion. None of it changes the sum. */

#pragma once

#include "analysis/query/sl-filter.h"

#include "analysis/stacks/sl-stacks.h"

/* A truth for each of the table's names. Fails if the pattern cannot be matched to the end. */
guint8 *sl_stacks_match (const SlStacks *stacks, const GRegex *pattern, GError **error);
/* The same for a search, of which only the names count. */
guint8 *sl_stacks_search (const SlStacks *stacks, SlFilter *filter, GError **error);

/* Of the stacks that hold any of @matches. */
SlAmount sl_stacks_sum_matches (const SlStacks *stacks, const guint8 *matches);

/* Leaves out the frames that @hidden matches, if it is not NULL: their callees and their own time go to their callers.
 * Folding leaves one round of any cycle of a few frames, so each function keeps its self and its total. */
SlStacks *sl_stacks_transform (SlStacks *stacks, const GRegex *hidden, gboolean collapses_recursion, GError **error);
