/* Work on another thread, whose result is wanted only until newer work replaces it. */

#pragma once

#include <gio/gio.h>

typedef struct _SlJobRun SlJobRun;

/* A place for one piece of work at a time. A zeroed one is idle. Its owner must cancel it before going away. */
typedef struct
{
  GCancellable *cancellable;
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
