#include "widgets/workloads/sl-explanation-loader.h"

#include "session/sl-job.h"

#include <glib/gi18n-lib.h>

#define REPORT_INTERVAL (250 * G_TIME_SPAN_MILLISECOND)

/* An atomic rc box, which the feed and its job share. It holds what its studies point to. */
typedef struct
{
  SlStudy studies[2];
  guint n_sides;
  char *key;

  SlJobRun *run;
  guint n_passes_done;
  double fraction;
  gint64 next_report;
} Work;

struct _SlStudyFeed
{
  GObject parent_instance;

  SlJob job;
  Work *work;
  SlRoster *rosters[2];
  gboolean is_listed;
  gboolean is_done;
  char *status;
};

G_DEFINE_FINAL_TYPE (SlStudyFeed, sl_study_feed, G_TYPE_OBJECT)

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

  for (SlStudy *study = work->studies; study < work->studies + work->n_sides; study++)
    {
      sl_study_clear (study);
      sl_query_unref ((SlQuery *) study->query);
      sl_store_unref (study->store);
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
tell (SlStudyFeed *self, char *status, guint signal)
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
  SlStudyFeed *self = owner;

  for (guint side = 0; side < self->work->n_sides; side++)
    {
      g_clear_pointer (&self->rosters[side], sl_roster_unref);
      self->rosters[side] = sl_roster_ref (self->work->studies[side].roster);
    }
  self->is_listed = TRUE;
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
on_done (gpointer owner, gpointer data, const GError *error)
{
  SL_STUDY_FEED (owner)->is_done = error == NULL;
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
run_studies (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Work *work = data;
  SlPass style = { .progress = on_progress, .data = work, .is_background = TRUE };

  work->run = run;
  work->next_report = g_get_monotonic_time () + REPORT_INTERVAL;
  for (guint side = 0; side < work->n_sides; side++, work->n_passes_done++)
    if (!sl_study_list (&work->studies[side], &style, cancellable, error))
      return FALSE;
  sl_job_report (run, on_listed, work);
  for (guint side = 0; side < work->n_sides; side++, work->n_passes_done++)
    if (!sl_study_look_inside (&work->studies[side], &style, cancellable, error))
      return FALSE;
  return TRUE;
}

/* Takes @work, which may be NULL. The old answers last until all have heard of the change. */
static void
replace_work (SlStudyFeed *self, Work *work, gboolean keeps_rosters)
{
  Work *old = self->work;
  SlRoster *rosters[2] = { NULL };

  sl_job_cancel (&self->job);
  self->work = work;
  self->is_listed = self->is_done = FALSE;
  for (guint side = 0; side < 2 && !keeps_rosters; side++)
    rosters[side] = g_steal_pointer (&self->rosters[side]);
  if (work != NULL)
    sl_job_start (&self->job, run_studies, on_done, self, g_atomic_rc_box_acquire (work), work_unref);
  tell (self, g_strdup (work != NULL ? _ ("Reading…") : ""), CHANGED);
  for (guint side = 0; side < 2; side++)
    g_clear_pointer (&rosters[side], sl_roster_unref);
  g_clear_pointer (&old, work_unref);
}

void
sl_study_feed_ask (SlStudyFeed *self, SlStore *const *stores, SlQuery *const *queries, guint n_sides, const char *key,
                   SlBrush brush)
{
  gboolean is_same_row = self->work != NULL && g_str_equal (key, self->work->key);

  for (guint side = 0; is_same_row && side < n_sides; side++)
    is_same_row = stores[side] == self->work->studies[side].store
                  && sl_query_equal (queries[side], self->work->studies[side].query);
  if (is_same_row && sl_brush_equal (brush, self->work->studies[0].brush))
    return;

  Work *work = g_atomic_rc_box_new0 (Work);

  work->n_sides = n_sides;
  work->key = g_strdup (key);
  for (guint side = 0; side < n_sides; side++)
    work->studies[side] =
        (SlStudy){ sl_store_ref (stores[side]), sl_query_ref (queries[side]), work->key, brush, n_sides == 2 };
  replace_work (self, work, is_same_row);
}

void
sl_study_feed_forget (SlStudyFeed *self)
{
  if (self->work != NULL)
    replace_work (self, NULL, FALSE);
}

SlRoster *
sl_study_feed_get_any_roster (SlStudyFeed *self, guint side)
{
  return self->rosters[side];
}

const SlStudy *
sl_study_feed_get (SlStudyFeed *self, guint side)
{
  return self->is_listed ? &self->work->studies[side] : NULL;
}

gboolean
sl_study_feed_is_done (SlStudyFeed *self)
{
  return self->is_done;
}

const char *
sl_study_feed_describe (SlStudyFeed *self)
{
  return self->status != NULL ? self->status : "";
}

static void
sl_study_feed_finalize (GObject *object)
{
  SlStudyFeed *self = SL_STUDY_FEED (object);

  sl_job_cancel (&self->job);
  for (guint side = 0; side < 2; side++)
    g_clear_pointer (&self->rosters[side], sl_roster_unref);
  g_clear_pointer (&self->work, work_unref);
  g_free (self->status);
  G_OBJECT_CLASS (sl_study_feed_parent_class)->finalize (object);
}

static void
sl_study_feed_class_init (SlStudyFeedClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_study_feed_finalize;
  signals[CHANGED] =
      g_signal_new ("changed", SL_TYPE_STUDY_FEED, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[PROGRESSED] =
      g_signal_new ("progressed", SL_TYPE_STUDY_FEED, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
sl_study_feed_init (SlStudyFeed *self)
{
}
