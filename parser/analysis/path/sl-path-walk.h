/* Walks one span's critical path, from its end back to its start, one segment at a time.
 *
 * Each instant goes to the one thing that the span was waiting for. Where a worker waits and another ends the wait, the
 * walk goes on with the other, for as long as the wait lasted. Before a worker's creation it goes on with the creator.
 * Among spans with parents, it goes into the child that ended last. Time only falls, so nothing is read twice. */

#pragma once

#include "analysis/path/sl-schedule.h"
#include "model/sl-span-ref.h"

typedef enum
{
  SL_STACK_OF_SPAN,       /* that of the state or the span itself */
  SL_STACK_OF_SAMPLE,     /* of running: the last sample in it */
  SL_STACK_OF_NEXT_EVENT, /* of running without a sample */
} SlStackSource;

/* What the time of a step goes to. Its callsites are borrowed until the walk is freed. */
typedef struct
{
  const SlCallsite *what; /* a state, a pause, or a span whose own time this is */
  SlStackRef stack;
  SlStackSource source;
  const SlCallsite *wait; /* the state of the span's own worker meanwhile, if the step is another's; or NULL */
  SlStackRef waiter;
  /* Only for a sink that looks for contention. The wait is then the first on the way that was for a lock or a queue. */
  gboolean is_contended;
  SlStackRef release; /* where the last of those was ended */
  const char *names;  /* of the spans from the path's own down to `what`, in place of a stack; or NULL */
} SlStepCause;

typedef struct
{
  gint64 start;
  gint64 end;
  SlStepCause cause;
  SlSpanRef span; /* whose path it is */
  guint level;    /* how many waits or children lie between the span and this */

  /* Its track. */
  guint64 track_id;
  guint32 row; /* or SL_NONE */
  const SlTrackType *track_type;
  const SlNamedTrack *named;
  const SlCallsite *title; /* or NULL */
  int lane;                /* of the span whose time it is */
} SlPathStep;

/* These two are what steps have where the path cannot be followed. */
extern const SlCallsite sl_path_lost, sl_path_too_long;

typedef struct
{
  void (*take_step) (const SlPathStep *step, gpointer data); /* the latest first */
  /* All time goes to the innermost region of the worker on the path, or else of those that wait for it. May be NULL. */
  void (*take_region) (const SlCallsite *region, gint64 ns, gpointer data);
  gpointer data;
  gboolean looks_for_contention;
} SlPathSink;

typedef struct _SlPathWalk SlPathWalk;

SlPathWalk *sl_path_walk_new (const SlFormat *format);
void sl_path_walk_free (SlPathWalk *self);

/* Begins again, with a span that ends in the schedule's segment. Only its time from @from on is walked. */
void sl_path_walk_begin (SlPathWalk *self, SlSchedule *schedule, SlKind kind, const SlSpan *span, gint64 from);
/* Goes as far as one segment tells, and returns TRUE if that is to the start. Otherwise it must get the one before. */
gboolean sl_path_walk_advance (SlPathWalk *self, SlSchedule *schedule, const SlPathSink *sink);
/* The index of the segment that it must get next. */
guint sl_path_walk_get_next (const SlPathWalk *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlPathWalk, sl_path_walk_free)
