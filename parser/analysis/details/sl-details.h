/* All that is known of one span. */

#pragma once
#include "analysis/path/sl-critical-path.h"

#include "analysis/details/sl-task-log.h"
#include "analysis/timeline/sl-find.h"

/* Descendants are listed down to this many levels. */
#define SL_DETAILS_LEVELS 3

#define SL_MAX_ANCESTORS 32

/* A name and where it leads: nowhere if the row is SL_NONE. */
typedef struct
{
  char *name;
  SlSpanRef place;
} SlLinkedName;

/* The descendants that have one path of names below the span. */
typedef struct
{
  SlLinkedName longest;
  guint level;   /* 0 for children */
  guint64 count; /* of complete ones */
  guint64 incomplete;
  gint64 total_ns;
  /*< private >*/
  guint32 parent;
} SlDescendants;

typedef struct
{
  gint64 time;
  char *category;
  char *message;
} SlLogLine;

/* A flow that leaves or reaches the span. */
typedef struct
{
  SlLinkedName other;
  const char *name; /* which lives as long as the store */
  gboolean leaves;
  gint64 own_time, other_time;
} SlLinkedFlow;

typedef struct
{
  SlSpanRef ref;
  SlKind kind;
  SlCallsite *callsite;
  guint flags;    /* SlSpanFlags */
  gint64 self_ns; /* negative if it is not known */
  char *track;
  guint64 track_id;
  char *origin;   /* the track on which it began, if that is another; or NULL */
  char *workload; /* empty if it has none; likewise the task */
  char *task;
  char *labels;                    /* as in a segment */
  SL_VEC (SlLinkedName) ancestors; /* the nearest first */
  GArray *stack;                   /* SlFrame */
  guint64 task_id;                 /* 0 if it has none */
  gint64 task_start;
  SlTaskLog *task_log; /* of that task, or NULL */

  /* Its track's stack at an instant inside it, if somebody asked for that; or NULL. */
  GArray *stack_at_time;

  /* For a frame of the boot path, the track of its call or of its wait's holder; for a turn, whose it is. The name is
   * NULL if it has none. */
  SlLinkedName source;

  SlLinkedName creator; /* of a lifetime's track. The name is NULL if that is not known */
  /* Of a complete region or wait. It is NULL if it could tell nothing, or if too few segments were allowed. */
  SlCriticalPath *path;
  gboolean lacks_path; /* for the second reason */

  SL_VEC (SlLinkedFlow) flows; /* the first few hundred */
  guint n_flows;

  /* These cover the span only up to here, which is before its end if too few segments were allowed. */
  gint64 read_until;
  SL_VEC (SlDescendants) descendants; /* as a tree, the greatest totals first */
  gint64 state_ns[SL_N_STATES]; /* SL_STATE_NONE is the remainder. With SL_SPAN_TELLS_BUSY, busy is running and idle is
                                   sleeping */
  SL_VEC (SlLogLine) logs;      /* the first few */
  guint64 n_logs;
  guint64 n_samples;

  /* Its longest wait that has ended, or itself if it is one. */
  SlCallsite *wait;
  SlSpanRef wait_ref;
  gboolean knows_wakers;
  SlLinkedName waker; /* with no name if no track ended the wait: a timer or the network did */
} SlDetails;

/* Looks into at most @max_segments for what lies inside the span. Sets @details to NULL if there is no such span,
 * as for one that was drawn provisionally. */
gboolean sl_details_load (SlLodTree *lod_tree, const SlSpanRef *ref, const SlRule *workload, guint max_segments,
                          SlDetails **details, GCancellable *cancellable, GError **error);
void sl_details_free (SlDetails *self);

/* The span in a line of text, for the clipboard and for screen readers. */
char *sl_details_describe (const SlDetails *details);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlDetails, sl_details_free)
