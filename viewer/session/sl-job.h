/* Work on another thread, whose result is wanted only until newer work replaces it. */

#pragma once

#include "store/sl-pass.h"

typedef struct _SlJobRun SlJobRun;

/* A place for one piece of work at a time. A zeroed one is idle. Its owner must cancel it before going away. */
typedef struct
{
  GCancellable *cancellable;
  double fraction; /* that was done at the last report; negative if unknown */
  guint frontier;  /* the segments that it had then, once it has caught up with a trace's writer; otherwise 0 */
} SlJob;

/* On the worker. It leaves its result in @data. */
typedef gboolean (*SlJobWork) (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error);
/* On the main thread, unless the job was cancelled first. */
typedef void (*SlJobCallback) (gpointer owner, gpointer data, const GError *error);

/* Cancels what the job was doing. @data is freed on the worker, where that may take its time. */
void sl_job_start (SlJob *self, SlJobWork work, SlJobCallback done, gpointer owner, gpointer data,
                   GDestroyNotify free_data);
void sl_job_cancel (SlJob *self);

static inline gboolean
sl_job_is_running (const SlJob *self)
{
  return self->cancellable != NULL;
}

/* From any thread of the work: hands @news to the main thread, and waits until it has been dealt with or the job is
 * cancelled. The callback may steal from @news. */
void sl_job_report (SlJobRun *run, SlJobCallback callback, gpointer news);

/* How a job tells of its passes while they run, which it does a few times a second. */
typedef struct
{
  void (*prepare) (gpointer data); /* on the worker, while no reducer changes; or NULL */
  SlJobCallback callback;          /* gets the job's data */
  gboolean starts_at_once;         /* the first segment is told of too */
  gboolean follows;                /* a trace that is still being written, to its end */
} SlJobProgress;

/* Returns a background pass without reducers, as the base of the work's own. */
SlPass sl_job_follow_passes (SlJobRun *run, SlJobProgress progress);
/* For work that goes on after the pass that followed. */
void sl_job_end_following (SlJobRun *run);
/* "42% read", or @otherwise if the share is unknown. */
char *sl_describe_progress (double fraction, const char *otherwise);
/* "Up to 12.3 s", for an answer that has so many segments of a trace that is still being written. */
char *sl_describe_frontier (SlStore *store, guint frontier);
/* For work of several passes: says which comes next. */
void sl_job_set_step (SlJobRun *run, guint step, guint n_steps);
