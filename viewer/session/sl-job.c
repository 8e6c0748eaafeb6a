#include "session/sl-job.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#define NICENESS 5

/* An atomic rc box: the worker and a message on its way each hold it. */
struct _SlJobRun
{
  SlJob *job;
  SlJobWork work;
  SlJobCallback done;
  gpointer owner;
  gpointer data;
  GDestroyNotify free_data;
  GCancellable *cancellable;

  GMutex lock; /* held while a message is delivered */
  GCond delivered;
  SlJobCallback callback; /* of the message on its way, or NULL */
  gpointer news;
  const GError *error;
  gboolean is_last;
};

static void
run_clear (gpointer data)
{
  SlJobRun *run = data;

  g_object_unref (run->cancellable);
  g_mutex_clear (&run->lock);
  g_cond_clear (&run->delivered);
}

static void
run_unref (gpointer run)
{
  g_atomic_rc_box_release_full (run, run_clear);
}

static gboolean
deliver (gpointer data)
{
  SlJobRun *run = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&run->lock);

  if (run->callback != NULL && !g_cancellable_is_cancelled (run->cancellable))
    {
      if (run->is_last)
        g_clear_object (&run->job->cancellable);
      run->callback (run->owner, run->news, run->error);
    }
  run->callback = NULL;
  g_cond_signal (&run->delivered);
  return G_SOURCE_REMOVE;
}

static void
send_message (SlJobRun *run, SlJobCallback callback, gpointer news, const GError *error, gboolean is_last)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&run->lock);

  run->callback = callback;
  run->news = news;
  run->error = error;
  run->is_last = is_last;
  g_idle_add_full (G_PRIORITY_DEFAULT, deliver, g_atomic_rc_box_acquire (run), run_unref);
  /* The main loop may have ended, so this looks up now and then. */
  while (run->callback != NULL && !g_cancellable_is_cancelled (run->cancellable))
    g_cond_wait_until (&run->delivered, &run->lock, g_get_monotonic_time () + 50 * G_TIME_SPAN_MILLISECOND);
  run->callback = NULL;
}

void
sl_job_report (SlJobRun *run, SlJobCallback callback, gpointer news)
{
  send_message (run, callback, news, NULL, FALSE);
}

static void
run_in_thread (gpointer data, gpointer unused)
{
  SlJobRun *run = data;
  g_autoptr (GError) error = NULL;

#ifdef __linux__
  /* Here both are this thread's, and its children's. Frames and the display's server then come before reading, and
   * the main thread does not lose its core to a job that it has just woken. */
  setpriority (PRIO_PROCESS, 0, getpriority (PRIO_PROCESS, (id_t) getpid ()) + NICENESS);
  if (sched_getscheduler (0) == SCHED_OTHER)
    sched_setscheduler (0, SCHED_BATCH, &(struct sched_param){ 0 });
#endif
  run->work (run, run->data, run->cancellable, &error);
  send_message (run, run->done, run->data, error, TRUE);
  run->free_data (run->data);
  run_unref (run);
}

void
sl_job_start (SlJob *self, SlJobWork work, SlJobCallback done, gpointer owner, gpointer data, GDestroyNotify free_data)
{
  /* Not GTask's pool, which holds back new work once ten long jobs are running. */
  static GThreadPool *pool;
  SlJobRun *run = g_atomic_rc_box_new0 (SlJobRun);

  sl_job_cancel (self);
  self->cancellable = g_cancellable_new ();
  *run = (SlJobRun){ .job = self,
                     .work = work,
                     .done = done,
                     .owner = owner,
                     .data = data,
                     .free_data = free_data,
                     .cancellable = g_object_ref (self->cancellable) };
  g_mutex_init (&run->lock);
  g_cond_init (&run->delivered);
  if (pool == NULL)
    pool = g_thread_pool_new (run_in_thread, NULL, -1, FALSE, NULL);
  g_thread_pool_push (pool, run, NULL);
}

void
sl_job_cancel (SlJob *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
}
