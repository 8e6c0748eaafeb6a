#include "session/sl-job.h"

#include <glib/gi18n-lib.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include "io/sl-allocator.h"
#include "text/sl-humanize.h"

#define NICENESS 5
#define REPORT_INTERVAL (200 * G_TIME_SPAN_MILLISECOND)
/* Costly reports come more seldom, since the main thread spends twice as much on them again. */
#define INTERVAL_FOR_COST 30
#define LONGEST_INTERVAL (2 * G_TIME_SPAN_SECOND)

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

  SlJobProgress progress;
  guint step, n_steps;
  double fraction;
  guint frontier;
  gint64 next_report;
  gboolean has_reported;

  GMutex lock;
  gboolean is_delivering;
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

  g_mutex_lock (&run->lock);
  run->is_delivering = run->callback != NULL && !g_cancellable_is_cancelled (run->cancellable);
  g_mutex_unlock (&run->lock);
  if (!run->is_delivering)
    return G_SOURCE_REMOVE;

  run->job->fraction = run->fraction;
  run->job->frontier = run->is_last ? 0 : run->frontier;
  if (run->is_last)
    g_clear_object (&run->job->cancellable);
  run->callback (run->owner, run->news, run->error);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&run->lock);

  run->is_delivering = FALSE;
  run->callback = NULL;
  g_cond_signal (&run->delivered);
  return G_SOURCE_REMOVE;
}

static void
wake (GCancellable *cancellable, SlJobRun *run)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&run->lock);

  g_cond_signal (&run->delivered);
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
  while (run->is_delivering || (run->callback != NULL && !g_cancellable_is_cancelled (run->cancellable)))
    g_cond_wait (&run->delivered, &run->lock);
  run->callback = NULL;
}

void
sl_job_report (SlJobRun *run, SlJobCallback callback, gpointer news)
{
  send_message (run, callback, news, NULL, FALSE);
}

static void
on_progress (double fraction, gpointer data)
{
  SlJobRun *run = data;
  gint64 now = g_get_monotonic_time ();

  run->fraction = run->n_steps > 1 ? (run->step + MAX (fraction, 0)) / run->n_steps : fraction;
  if (now < run->next_report)
    return;
  if (run->progress.prepare != NULL)
    run->progress.prepare (run->data);
  /* What a long pass and the timeline free between them would otherwise stay with the process. */
  if (run->has_reported)
    sl_allocator_trim ();
  run->has_reported = TRUE;

  gint64 cost = g_get_monotonic_time () - now;

  sl_job_report (run, run->progress.callback, run->data);
  run->next_report = g_get_monotonic_time () + CLAMP (INTERVAL_FOR_COST * cost, REPORT_INTERVAL, LONGEST_INTERVAL);
}

static void
on_following (guint n_merged, gboolean is_waiting, gpointer data)
{
  SlJobRun *run = data;

  run->frontier = is_waiting || run->frontier > 0 ? n_merged : 0;
  run->next_report = is_waiting ? 0 : run->next_report;
  on_progress (-1, run);
}

SlPass
sl_job_follow_passes (SlJobRun *run, SlJobProgress progress)
{
  run->progress = progress;
  run->next_report = progress.starts_at_once ? 0 : g_get_monotonic_time () + REPORT_INTERVAL;
  return (SlPass){
    .progress = on_progress, .data = run, .is_background = TRUE, .follow = progress.follows ? on_following : NULL
  };
}

void
sl_job_end_following (SlJobRun *run)
{
  run->frontier = 0;
}

char *
sl_describe_progress (double fraction, const char *otherwise)
{
  return fraction >= 0 ? g_strdup_printf (_ ("%d%% read"), (int) MIN (fraction * 100, 99)) : g_strdup (otherwise);
}

char *
sl_describe_frontier (SlStore *store, guint frontier)
{
  return g_strdup_printf (_ ("Up to %s"),
                          sl_humanize_duration (sl_store_get_segment_time (store, frontier - 1).to).text);
}

void
sl_job_set_step (SlJobRun *run, guint step, guint n_steps)
{
  run->step = step;
  run->n_steps = n_steps;
}

static void
run_in_thread (gpointer data, gpointer unused)
{
  SlJobRun *run = data;
  gulong handler = g_cancellable_connect (run->cancellable, G_CALLBACK (wake), run, NULL);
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
  g_cancellable_disconnect (run->cancellable, handler);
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
  *self = (SlJob){ g_cancellable_new (), -1 };
  *run = (SlJobRun){ .job = self,
                     .fraction = -1,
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
