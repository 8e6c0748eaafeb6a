/* From a question to SlStacks, for any format and any value. */

#pragma once

#include "analysis/query/sl-span-set.h"
#include "analysis/stacks/sl-stacks.h"
#include "store/sl-pass.h"

/* It borrows all that it points to. */
typedef struct
{
  const SlValue *value;
  SlRange window;      /* spans are cut to it; its end is left out. A profile has no time */
  const SlRule *split; /* gives the groups, or is NULL */
  gboolean splits_by_track;
  const char *track;          /* only the one of this name, or NULL */
  guint64 block_rate;         /* in nanoseconds, to correct a block profile; or 0 */
  const SlSpanSet *span_set;  /* if not NULL, wall time is only that of its members, each as the root of its stacks */
  gboolean wants_only_groups; /* samples' stacks are not read */
  gboolean has_pids;          /* a boot's frames are spelt as in folded stacks, and not as in its table */
} SlStackQuery;

/* Up to a zeroed one. */
const SlValue *sl_values_of (SlStore *store);
/* Fails with a message that lists the others. */
const SlValue *sl_value_find (SlStore *store, const char *id, GError **error);
/* A profile's own choice. Of a trace its samples, if its first segments have any, and else the next value. */
const SlValue *sl_value_choose_default (SlStore *store, GCancellable *cancellable, GError **error);
SlNeeds sl_stack_query_get_needs (const SlStackQuery *self);

/* Of @style it takes all but the reducers. Addresses are named as far as the trace is linked. */
SlStacks *sl_stacks_gather (SlStore *store, const SlStackQuery *query, const SlPass *style, GCancellable *cancellable,
                            GError **error);

/* What the reducers behind it share. */
typedef struct _SlStackReducer SlStackReducer;

struct _SlStackReducer
{
  SlReducer parent;
  SlStore *store;
  SlStackQuery query;

  SlStacks *all;
  /* Adds what it still holds, and lets go of it. */
  void (*flush) (SlStackReducer *self);
};

/* For a value of samples, waits or regions. @store and what the query borrows must outlive it. */
SlReducer *sl_stack_reducer_new (SlStore *store, const SlStackQuery *query);
/* Call once, after the pass. */
SlStacks *sl_stack_reducer_finish (SlReducer *reducer, GError **error);

/* The group of a track's weights, or SL_NONE if they are not wanted. */
guint32 sl_stack_query_group_track (const SlStackQuery *self, const char *name, SlStacks *stacks);

static inline gboolean
sl_stack_query_names_tracks (const SlStackQuery *self)
{
  return self->track != NULL || self->splits_by_track;
}

/* A wait from before the trace has lasted since its start, and counts if the runtime told where it stood. */
static inline gboolean
sl_span_has_own_time (const SlSpan *span, SlKind kind)
{
  return !(span->flags & SL_SPAN_NO_START) || (kind == SL_KIND_STATE && span->stack != 0);
}

/* How much of a span lies in the window. */
static inline gint64
sl_stack_query_clip (const SlStackQuery *self, const SlSpan *span)
{
  return MAX (MIN (span->end, self->window.to) - MAX (span->start, self->window.from), 0);
}
