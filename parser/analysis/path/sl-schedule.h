/* A segment with the indexes that a walk back through time needs. Each of them is built when it is first used.
 *
 * A walk follows subjects. Where a format tells who ends each wait, those are its workers, by their IDs. Elsewhere they
 * are spans, by keys that are the same in every segment. */

#pragma once

#include "store/sl-store.h"

/* The kinds of span that a store must decode for it, beside those of the spans that are walked. */
#define SL_PATH_NEEDED_KINDS (SL_ASSIGNMENT_KINDS | SL_KIND_BIT (SL_KIND_STATE) | SL_KIND_BIT (SL_KIND_GC))

/* One thread at a time may use it. */
typedef struct _SlSchedule SlSchedule;

/* A stack that has not been read. One whose number is 0 is absent. */
typedef struct
{
  guint32 stack;
  guint32 origin; /* as in a span */
  guint64 id;
} SlStackRef;

/* Keeps @segment. The store must be linked as far as the next one. */
SlSchedule *sl_schedule_new (SlStore *store, const SlSegment *segment, GError **error);
SlSchedule *sl_schedule_ref (SlSchedule *self);
void sl_schedule_unref (SlSchedule *self);

const SlSegment *sl_schedule_get_segment (const SlSchedule *self);
/* Whether a span that ends at @time may be in an earlier segment. */
gboolean sl_schedule_may_be_earlier (const SlSchedule *self, gint64 time);

/* All that follow look at what comes just before @time, and return NULL if this segment has nothing. */

const SlTrack *sl_schedule_find_worker (SlSchedule *self, guint64 id, gint64 time);
/* The last state that ends in this segment and begins before @time. */
const SlSpan *sl_schedule_find_state (const SlSchedule *self, const SlTrack *worker, gint64 time);
/* The innermost region that the program marked. Sets @since to the time from which that is so. */
const SlSpan *sl_schedule_find_region (SlSchedule *self, const SlTrack *worker, gint64 time, gint64 *since);
/* The complete child that ends last, but not after @latest_end, of those that start before @time. All calls must name
 * the same kind. */
const SlSpan *sl_schedule_find_child (SlSchedule *self, SlKind kind, guint64 parent, gint64 time, gint64 latest_end);

/* What holds a subject up although its own spans do not say so: help for the collector, or a state of the thread that
 * works for a region. Those of this subject are the pauses, which stop all. */
#define SL_EVERY_SUBJECT 0

/* The last of those that begins before @time. Sets @kind to its kind. */
const SlSpan *sl_schedule_find_interruption (SlSchedule *self, guint64 subject, gint64 time, SlKind *kind);

/* The stack of a worker's last sample from @from to just before @to. */
SlStackRef sl_schedule_find_sample (SlSchedule *self, guint64 id, gint64 from, gint64 to);
/* Where the worker stood that ended a wait, or that created the worker whose first state this is. */
SlStackRef sl_schedule_get_wake_stack (const SlSchedule *self, const SlSpan *state);
/* The ID of the worker that ended a task here, or 0. */
guint64 sl_schedule_find_task_end (SlSchedule *self, guint64 task);

/* The subject that a span is, among spans with parents. */
guint64 sl_span_get_subject (const SlSegment *segment, const SlSpan *span);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSchedule, sl_schedule_unref)
