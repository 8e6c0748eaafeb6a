/* What is to be added up by stack, and the values that a trace offers. */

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
  gboolean wants_only_groups; /* samples' stacks are not read, and their times are kept */
  gboolean has_pids;          /* a boot's frames are spelt as in folded stacks, and not as in its table */
  const GRegex *hidden;       /* frames whose time goes to their callers, or NULL */
  gboolean collapses_recursion;
  gboolean may_be_early;   /* it need not wait for the whole trace, which may name addresses and tell of losses */
  gboolean has_lines;      /* frames are told apart by their lines */
  gboolean hides_idle;     /* threads, and the frames that only carry async methods on */
  gboolean splits_by_type; /* of an allocation or an exception */
  gboolean splits_by_library;
  gboolean splits_by_file;
  /* Only for a profile. */
  const SlRule *second_split; /* its key follows the first, after a semicolon; or NULL */
  const char *const *labels;  /* only the records that have each of these, as KEY=VALUE; up to a NULL, or NULL */
} SlStackQuery;

/* Fails with a message that lists the others. */
const SlValue *sl_value_find (SlStore *store, const char *id, GError **error);
/* A profile's own choice. Of a trace its samples, if its first segments have any, and else the next value. */
const SlValue *sl_value_choose_default (SlStore *store, GCancellable *cancellable, GError **error);
SlNeeds sl_stack_query_get_needs (const SlStackQuery *self);

/* The group of a track's weights, or SL_NONE if they are not wanted. */
guint32 sl_stack_query_group_track (const SlStackQuery *self, const SlSegment *segment, const char *name,
                                    SlStacks *stacks);

static inline gboolean
sl_stack_query_names_tracks (const SlStackQuery *self)
{
  return self->track != NULL || self->splits_by_track || self->splits_by_file;
}

/* Of the spans that a value of waits or regions adds up. */
static inline SlKind
sl_value_get_kind (const SlValue *value)
{
  return value->source != SL_OF_WAITS ? SL_KIND_REGION : value->is_of_assists ? SL_KIND_GC : SL_KIND_STATE;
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
