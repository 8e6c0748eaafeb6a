#include "widgets/workloads/sl-explanation-loader.h"

#include "session/sl-job.h"

#include <glib/gi18n-lib.h>

#define REPORT_INTERVAL (250 * G_TIME_SPAN_MILLISECOND)

/* An atomic rc box, which the feed and its job share. It holds what its explains point to. */
typedef struct
{
  SlExplanation explanations[2];
  guint n_sides;
  char *key;

  SlJobRun *run;
  guint n_passes_done;
  double fraction;
  gint64 next_report;
} Work;

struct _SlExplanationLoader
{
  GObject parent_instance;

  SlJob job;
  Work *work;
  SlDistribution *distributions[2];
  gboolean is_listed;
  gboolean is_done;
  char *status;
};

G_DEFINE_FINAL_TYPE (SlExplanationLoader, sl_explanation_loader, G_TYPE_OBJECT)

enum
{
  CHANGED,
  PROGRESSED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static void
work_clear (gpointer data)
{
  Work *work = data;

  for (SlExplanation *explanation = work->explanations; explanation < work->explanations + work->n_sides; explanation++)
    {
      sl_explanation_clear (explanation);
      sl_query_unref ((SlQuery *) explanation->query);
      sl_store_unref (explanation->store);
    }
  g_free (work->key);
}

static void
work_unref (gpointer work)
{
  g_atomic_rc_box_release_full (work, work_clear);
}

/* Takes @status. */
static void
tell (SlExplanationLoader *self, char *status, guint signal)
{
  g_free (self->status);
  self->status = status;
  g_signal_emit (self, signals[signal], 0);
}

static void
on_news (gpointer owner, gpointer data, const GError *error)
{
  tell (owner, g_strdup_printf (_ ("%d%% read"), (int) MIN (((const Work *) data)->fraction * 100, 99)), PROGRESSED);
}

static void
on_listed (gpointer owner, gpointer data, const GError *error)
{
  SlExplanationLoader *self = owner;

  for (guint side = 0; side < self->work->n_sides; side++)
    {
      g_clear_pointer (&self->distributions[side], sl_distribution_unref);
      self->distributions[side] = sl_distribution_ref (self->work->explanations[side].distribution);
    }
  self->is_listed = TRUE;
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
on_done (gpointer owner, gpointer data, const GError *error)
{
  SL_EXPLANATION_LOADER (owner)->is_done = error == NULL;
  tell (owner, g_strdup (error != NULL ? error->message : ""), CHANGED);
}

static void
on_progress (double fraction, gpointer data)
{
  Work *work = data;

  if (g_get_monotonic_time () < work->next_report)
    return;
  work->fraction = (work->n_passes_done + MAX (fraction, 0)) / (2 * work->n_sides);
  sl_job_report (work->run, on_news, work);
  work->next_report = g_get_monotonic_time () + REPORT_INTERVAL;
}

static gboolean
run_explanations (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Work *work = data;
  SlPass style = { .progress = on_progress, .data = work, .is_background = TRUE };

  work->run = run;
  work->next_report = g_get_monotonic_time () + REPORT_INTERVAL;
  for (guint side = 0; side < work->n_sides; side++, work->n_passes_done++)
    if (!sl_explanation_list (&work->explanations[side], &style, cancellable, error))
      return FALSE;
  sl_job_report (run, on_listed, work);
  for (guint side = 0; side < work->n_sides; side++, work->n_passes_done++)
    if (!sl_explanation_look_inside (&work->explanations[side], &style, cancellable, error))
      return FALSE;
  return TRUE;
}

/* Takes @work, which may be NULL. The old answers last until all have heard of the change. */
static void
replace_work (SlExplanationLoader *self, Work *work, gboolean keeps_distributions)
{
  Work *old = self->work;
  SlDistribution *distributions[2] = { NULL };

  sl_job_cancel (&self->job);
  self->work = work;
  self->is_listed = self->is_done = FALSE;
  for (guint side = 0; side < 2 && !keeps_distributions; side++)
    distributions[side] = g_steal_pointer (&self->distributions[side]);
  if (work != NULL)
    sl_job_start (&self->job, run_explanations, on_done, self, g_atomic_rc_box_acquire (work), work_unref);
  tell (self, g_strdup (work != NULL ? _ ("Reading…") : ""), CHANGED);
  for (guint side = 0; side < 2; side++)
    g_clear_pointer (&distributions[side], sl_distribution_unref);
  g_clear_pointer (&old, work_unref);
}

void
sl_explanation_loader_ask (SlExplanationLoader *self, SlStore *const *stores, SlQuery *const *queries, guint n_sides,
                           const char *key, SlBrush brush)
{
  gboolean is_same_row = self->work != NULL && g_str_equal (key, self->work->key);

  for (guint side = 0; is_same_row && side < n_sides; side++)
    is_same_row = stores[side] == self->work->explanations[side].store
                  && sl_query_equal (queries[side], self->work->explanations[side].query);
  if (is_same_row && sl_brush_equal (brush, self->work->explanations[0].brush))
    return;

  Work *work = g_atomic_rc_box_new0 (Work);

  work->n_sides = n_sides;
  work->key = g_strdup (key);
  for (guint side = 0; side < n_sides; side++)
    work->explanations[side] =
        (SlExplanation){ sl_store_ref (stores[side]), sl_query_ref (queries[side]), work->key, brush, n_sides == 2 };
  replace_work (self, work, is_same_row);
}

void
sl_explanation_loader_forget (SlExplanationLoader *self)
{
  if (self->work != NULL)
    replace_work (self, NULL, FALSE);
}

SlDistribution *
sl_explanation_loader_get_any_distribution (SlExplanationLoader *self, guint side)
{
  return self->distributions[side];
}

const SlExplanation *
sl_explanation_loader_get (SlExplanationLoader *self, guint side)
{
  return self->is_listed ? &self->work->explanations[side] : NULL;
}

gboolean
sl_explanation_loader_is_done (SlExplanationLoader *self)
{
  return self->is_done;
}

const char *
sl_explanation_loader_describe (SlExplanationLoader *self)
{
  return self->status != NULL ? self->status : "";
}

static void
sl_explanation_loader_finalize (GObject *object)
{
  SlExplanationLoader *self = SL_EXPLANATION_LOADER (object);

  sl_job_cancel (&self->job);
  for (guint side = 0; side < 2; side++)
    g_clear_pointer (&self->distributions[side], sl_distribution_unref);
  g_clear_pointer (&self->work, work_unref);
  g_free (self->status);
  G_OBJECT_CLASS (sl_explanation_loader_parent_class)->finalize (object);
}

static void
sl_explanation_loader_class_init (SlExplanationLoaderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_explanation_loader_finalize;
  signals[CHANGED] =
      g_signal_new ("changed", SL_TYPE_EXPLANATION_LOADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[PROGRESSED] =
      g_signal_new ("progressed", SL_TYPE_EXPLANATION_LOADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
sl_explanation_loader_init (SlExplanationLoader *self)
{
}
