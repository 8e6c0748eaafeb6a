#include "session/sl-loader.h"

#include <glib/gi18n-lib.h>

#include "session/sl-object-utils.h"

/* A renewal rests so many times as long as the last one took, so that reading keeps up with the writer. */
#define REST_FOR_COST 3

typedef struct
{
  SlJob job;
  gpointer request;
  gboolean has_failed;
  char *status;
  guint frontier; /* of the request */
  guint wanted_frontier;
  SlJob renewing;
  guint renewal_id;
  gint64 next_renewal;
} SlLoaderPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (SlLoader, sl_loader, G_TYPE_OBJECT)

enum
{
  CHANGED,
  PROGRESSED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

/* The loader may go before its worker does, and its class does not. */
typedef struct
{
  const SlLoaderClass *class;
  gpointer request;
  guint frontier;
  gboolean is_renewal;
  gint64 began;
} Work;

static void
work_free (gpointer data)
{
  Work *work = data;

  g_atomic_rc_box_release_full (work->request, work->class->clear_request);
  g_free (work);
}

/* Takes @status. */
static void
tell (SlLoader *self, char *status, guint signal)
{
  SlLoaderPrivate *priv = sl_loader_get_instance_private (self);

  g_free (priv->status);
  priv->status = status;
  g_signal_emit (self, signals[signal], 0);
}

static void
on_progress (gpointer self, gpointer data, const GError *error)
{
  tell (self, sl_describe_progress (sl_loader_get_fraction (self), _ ("Reading…")), PROGRESSED);
}

static void plan_renewal (SlLoader *self);

static void
on_done (gpointer self, gpointer data, const GError *error)
{
  SlLoaderPrivate *priv = sl_loader_get_instance_private (self);
  const Work *work = data;
  gpointer old = priv->request;
  gint64 now = g_get_monotonic_time ();

  priv->request = g_atomic_rc_box_acquire (work->request);
  priv->frontier = work->frontier;
  priv->has_failed = error != NULL;
  priv->next_renewal = now + REST_FOR_COST * (now - work->began);
  plan_renewal (self);
  tell (self, g_strdup (error != NULL ? error->message : NULL), CHANGED);
  g_atomic_rc_box_release_full (old, work->class->clear_request);
}

static void
on_renewing (gpointer self, gpointer data, const GError *error)
{
}

static gboolean
answer (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  const Work *work = data;
  SlPass base = sl_job_follow_passes (run, (SlJobProgress){ .callback = work->is_renewal ? on_renewing : on_progress });

  base.n_segments = work->frontier != SL_ANY_FRONTIER ? work->frontier : 0;

  return work->class->answer (work->request, run, &base, cancellable, error);
}

/* Takes @request. */
static void
start (SlLoader *self, SlJob *job, gpointer request)
{
  SlLoaderPrivate *priv = sl_loader_get_instance_private (self);
  Work work = { SL_LOADER_GET_CLASS (self), request, priv->wanted_frontier, job == &priv->renewing,
                g_get_monotonic_time () };

  sl_job_start (job, answer, on_done, self, g_memdup2 (&work, sizeof work), work_free);
}

static void
renew (gpointer self)
{
  SlLoaderPrivate *priv = sl_loader_get_instance_private (self);

  priv->renewal_id = 0;
  start (self, &priv->renewing,
         SL_LOADER_GET_CLASS (self)->renew (self, priv->request, priv->wanted_frontier == 0 || priv->has_failed));
}

static void
plan_renewal (SlLoader *self)
{
  SlLoaderPrivate *priv = sl_loader_get_instance_private (self);
  gint64 rest = priv->wanted_frontier != 0 ? MAX (priv->next_renewal - g_get_monotonic_time (), 0) : 0;

  g_clear_handle_id (&priv->renewal_id, g_source_remove);
  if (priv->request != NULL && priv->frontier != priv->wanted_frontier && !sl_job_is_running (&priv->job)
      && !sl_job_is_running (&priv->renewing))
    priv->renewal_id = g_timeout_add_once ((guint) (rest / G_TIME_SPAN_MILLISECOND), renew, self);
}

static void
stop (SlLoaderPrivate *priv)
{
  sl_job_cancel (&priv->job);
  sl_job_cancel (&priv->renewing);
  g_clear_handle_id (&priv->renewal_id, g_source_remove);
}

void
sl_loader_follow (gpointer self, guint frontier)
{
  ((SlLoaderPrivate *) sl_loader_get_instance_private (self))->wanted_frontier = frontier;
  plan_renewal (self);
}

guint
sl_loader_get_frontier (gpointer self)
{
  return ((SlLoaderPrivate *) sl_loader_get_instance_private (self))->frontier;
}

static void
replace_request (gpointer self, gpointer request, gboolean needs_answer)
{
  SlLoaderPrivate *priv = sl_loader_get_instance_private (self);
  const SlLoaderClass *class = SL_LOADER_GET_CLASS (self);
  gpointer old = priv->request;

  stop (priv);
  priv->request = request;
  priv->frontier = priv->wanted_frontier;
  priv->has_failed = FALSE;
  if (needs_answer)
    start (self, &priv->job, g_atomic_rc_box_acquire (request));
  if (request != NULL || old != NULL)
    tell (self, g_strdup (needs_answer ? _ ("Reading…") : NULL), CHANGED);
  if (old != NULL)
    g_atomic_rc_box_release_full (old, class->clear_request);
}

void
sl_loader_load (gpointer self, gpointer request)
{
  replace_request (self, request, request != NULL);
}

void
sl_loader_load_answered (gpointer self, gpointer request)
{
  replace_request (self, request, FALSE);
}

gpointer
sl_loader_get_request (gpointer self)
{
  return ((SlLoaderPrivate *) sl_loader_get_instance_private (self))->request;
}

gpointer
sl_loader_get_answer (gpointer self)
{
  const SlLoaderPrivate *priv = sl_loader_get_instance_private (self);

  return !sl_job_is_running (&priv->job) && !priv->has_failed ? priv->request : NULL;
}

const char *
sl_loader_get_error (gpointer self)
{
  const SlLoaderPrivate *priv = sl_loader_get_instance_private (self);

  return priv->has_failed ? priv->status : NULL;
}

double
sl_loader_get_fraction (gpointer self)
{
  return ((SlLoaderPrivate *) sl_loader_get_instance_private (self))->job.fraction;
}

const char *
sl_loader_describe (gpointer self)
{
  const SlLoaderPrivate *priv = sl_loader_get_instance_private (self);

  return priv->status != NULL ? priv->status : "";
}

static void
sl_loader_finalize (GObject *object)
{
  SlLoaderPrivate *priv = sl_loader_get_instance_private (SL_LOADER (object));

  stop (priv);
  if (priv->request != NULL)
    g_atomic_rc_box_release_full (priv->request, SL_LOADER_GET_CLASS (object)->clear_request);
  g_free (priv->status);
  G_OBJECT_CLASS (sl_loader_parent_class)->finalize (object);
}

static void
sl_loader_class_init (SlLoaderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_loader_finalize;
  signals[CHANGED] = g_signal_new ("changed", SL_TYPE_LOADER, G_SIGNAL_RUN_FIRST,
                                   G_STRUCT_OFFSET (SlLoaderClass, changed), NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[PROGRESSED] = sl_signal_new (klass, "progressed", G_TYPE_NONE);
}

static void
sl_loader_init (SlLoader *self)
{
}
