#include "widgets/compare/sl-comparison-loader.h"

#include "session/sl-job.h"
#include "widgets/compare/sl-side-question.h"

#include <glib/gi18n-lib.h>

#define REPORT_INTERVAL (250 * G_TIME_SPAN_MILLISECOND)

struct _SlComparisonLoader
{
  GObject parent_instance;

  SlSession *session;
  SlSideQuestion questions[2]; /* zeroed while there are none */
  double threshold;
  SlJob job;
  double fraction;
  SlComparison *comparison;
  char *error;

  /* The last answers, of which one side often still holds. */
  SlSideQuestion answered[2];
  SlComparison *last;
};

G_DEFINE_FINAL_TYPE (SlComparisonLoader, sl_comparison_loader, G_TYPE_OBJECT)

static guint changed_signal;

static void
questions_clear (SlSideQuestion questions[2])
{
  sl_side_question_clear (&questions[0]);
  sl_side_question_clear (&questions[1]);
}

/* On a worker */

typedef struct
{
  SlSideQuestion questions[2];
  double threshold;
  SlSide *sides[2]; /* each is NULL until it is known */
  SlComparison *comparison;

  SlJobRun *run;
  guint side;
  double fraction;
  gint64 next_report;
} Work;

static void
work_free (gpointer data)
{
  Work *work = data;

  g_clear_pointer (&work->comparison, sl_comparison_unref);
  g_clear_pointer (&work->sides[0], sl_side_unref);
  g_clear_pointer (&work->sides[1], sl_side_unref);
  questions_clear (work->questions);
  g_free (work);
}

static void
on_news (gpointer owner, gpointer data, const GError *error)
{
  SL_COMPARISON_LOADER (owner)->fraction = ((const Work *) data)->fraction;
  g_signal_emit (owner, changed_signal, 0);
}

static void
on_progress (double fraction, gpointer data)
{
  Work *work = data;

  if (g_get_monotonic_time () < work->next_report)
    return;
  work->fraction = (work->side + MAX (fraction, 0)) / 2;
  sl_job_report (work->run, on_news, work);
  work->next_report = g_get_monotonic_time () + REPORT_INTERVAL;
}

static gboolean
run_comparing (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Work *work = data;

  SlPass style = { .progress = on_progress, work, TRUE };

  work->run = run;
  work->next_report = g_get_monotonic_time () + REPORT_INTERVAL;
  if (!sl_run_sorts_check (sl_run_sort_of (work->questions[0].store), sl_run_sort_of (work->questions[1].store), error))
    return FALSE;
  for (; work->side < 2; work->side++)
    if (work->sides[work->side] == NULL
        && (work->sides[work->side] =
                sl_side_question_answer (&work->questions[work->side], &style, cancellable, error))
               == NULL)
      return FALSE;
  return (work->comparison = sl_comparison_new (work->sides, work->threshold, error)) != NULL;
}

/* On the main thread */

static void
on_compared (gpointer owner, gpointer data, const GError *error)
{
  SlComparisonLoader *self = owner;

  self->error = error != NULL ? g_strdup (error->message) : NULL;
  self->comparison = g_steal_pointer (&((Work *) data)->comparison);
  if (self->comparison != NULL)
    {
      questions_clear (self->answered);
      g_clear_pointer (&self->last, sl_comparison_unref);
      self->last = sl_comparison_ref (self->comparison);
      for (guint side = 0; side < 2; side++)
        self->answered[side] = sl_side_question_copy (&self->questions[side]);
    }
  g_signal_emit (self, changed_signal, 0);
}

static void
forget (SlComparisonLoader *self)
{
  sl_job_cancel (&self->job);
  questions_clear (self->questions);
  g_clear_pointer (&self->comparison, sl_comparison_unref);
  g_clear_pointer (&self->error, g_free);
  self->fraction = -1;
}

/* Says how far they are, or why one cannot be read, unless both are ready. */
static gboolean
await_sides (SlComparisonLoader *self)
{
  g_autofree char *error = NULL;
  gboolean are_ready = TRUE;
  double fraction = 0;

  for (guint side = 0; side < 2; side++)
    {
      SlSession *session = sl_session_get_side (self->session, side);
      const SlDocumentState *known = sl_session_peek (session);

      if (error == NULL && (known->error != NULL || (known->state != SL_READING && known->lod_tree == NULL)))
        error =
            g_strdup_printf (_ ("%s cannot be compared. %s"), sl_document_get_name (sl_session_get_document (session)),
                             known->error != NULL ? known->error : "");
      are_ready &= known->state != SL_READING;
      fraction += (known->state == SL_READING ? MAX (known->fraction, 0) : 1) / 2;
    }
  if (are_ready && error == NULL)
    return TRUE;
  forget (self);
  self->error = g_steal_pointer (&error);
  self->fraction = fraction;
  g_signal_emit (self, changed_signal, 0);
  return FALSE;
}

/* From the last comparison, or NULL. */
static SlSide *
recall_side (SlComparisonLoader *self, guint side)
{
  for (guint i = 0; self->last != NULL && i < 2; i++)
    if (sl_side_question_equal (&self->questions[side], &self->answered[i]))
      return sl_side_ref (self->last->sides[i]);
  return NULL;
}

static void
ask (SlComparisonLoader *self)
{
  if (sl_session_get_place (self->session)->page != SL_PAGE_COMPARE || !await_sides (self))
    return;

  SlSideQuestion questions[2] = { sl_side_question_new (self->session, 0), sl_side_question_new (self->session, 1) };
  double threshold = sl_session_get_place (self->session)->comparing.threshold;

  if (sl_side_question_equal (&questions[0], &self->questions[0])
      && sl_side_question_equal (&questions[1], &self->questions[1]) && threshold == self->threshold)
    {
      questions_clear (questions);
      return;
    }

  Work *work = g_new0 (Work, 1);

  forget (self);
  self->threshold = work->threshold = threshold;
  for (guint side = 0; side < 2; side++)
    {
      self->questions[side] = questions[side];
      work->questions[side] = sl_side_question_copy (&questions[side]);
      work->sides[side] = recall_side (self, side);
    }
  sl_job_start (&self->job, run_comparing, on_compared, self, work, work_free);
  g_signal_emit (self, changed_signal, 0);
}

SlComparison *
sl_comparison_loader_get (SlComparisonLoader *self)
{
  return self->comparison;
}

const char *
sl_comparison_loader_get_error (SlComparisonLoader *self)
{
  return self->error;
}

double
sl_comparison_loader_get_fraction (SlComparisonLoader *self)
{
  return self->fraction;
}

SlComparisonLoader *
sl_comparison_loader_new (SlSession *session)
{
  SlComparisonLoader *self = g_object_new (SL_TYPE_COMPARISON_LOADER, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_object (session, "moved", G_CALLBACK (ask), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "other-changed", G_CALLBACK (ask), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (sl_session_get_document (session), "changed", G_CALLBACK (ask), self, G_CONNECT_SWAPPED);
  ask (self);
  return self;
}

static void
sl_comparison_loader_finalize (GObject *object)
{
  SlComparisonLoader *self = SL_COMPARISON_LOADER (object);

  forget (self);
  questions_clear (self->answered);
  g_clear_pointer (&self->last, sl_comparison_unref);
  g_object_unref (self->session);
  G_OBJECT_CLASS (sl_comparison_loader_parent_class)->finalize (object);
}

static void
sl_comparison_loader_class_init (SlComparisonLoaderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_comparison_loader_finalize;
  changed_signal =
      g_signal_new ("changed", SL_TYPE_COMPARISON_LOADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
sl_comparison_loader_init (SlComparisonLoader *self)
{
}
