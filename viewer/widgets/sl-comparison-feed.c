#include "widgets/sl-comparison-feed.h"

#include "widgets/sl-job.h"

#include <glib/gi18n-lib.h>

#define REPORT_INTERVAL (250 * G_TIME_SPAN_MILLISECOND)

/* What one side is asked. It holds its store, its boot and its query. */
typedef struct
{
  SlStore *store;
  SlBoot *boot; /* or NULL */
  SlQuery *query;
  SlRange window;       /* of a boot */
  const SlValue *value; /* of a profile */
} Question;

struct _SlComparisonFeed
{
  GObject parent_instance;

  SlSession *session;
  Question questions[2]; /* zeroed while there are none */
  SlJob job;
  double fraction;
  SlComparison *comparison;
  char *error;

  /* The last answers, of which one side often still holds. */
  Question answered[2];
  SlComparison *last;
};

G_DEFINE_FINAL_TYPE (SlComparisonFeed, sl_comparison_feed, G_TYPE_OBJECT)

static guint changed_signal;

static Question
question_copy (Question self)
{
  return (Question){ sl_store_ref (self.store), self.boot != NULL ? sl_boot_ref (self.boot) : NULL,
                     sl_query_ref (self.query), self.window, self.value };
}

static void
questions_clear (Question questions[2])
{
  for (guint side = 0; side < 2; side++)
    {
      g_clear_pointer (&questions[side].boot, sl_boot_unref);
      g_clear_pointer (&questions[side].store, sl_store_unref);
      g_clear_pointer (&questions[side].query, sl_query_unref);
    }
}

static gboolean
question_equal (const Question *a, const Question *b)
{
  return a->store == b->store && a->value == b->value && sl_range_equal (a->window, b->window)
         && sl_query_equal (a->query, b->query);
}

/* On a worker */

typedef struct
{
  Question questions[2];
  SlSide sides[2]; /* each is empty until it is known */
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
  sl_side_clear (&work->sides[0]);
  sl_side_clear (&work->sides[1]);
  questions_clear (work->questions);
  g_free (work);
}

static void
on_news (gpointer owner, gpointer data, const GError *error)
{
  SL_COMPARISON_FEED (owner)->fraction = ((const Work *) data)->fraction;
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
read_side (Work *work, GCancellable *cancellable, GError **error)
{
  const Question *question = &work->questions[work->side];
  SlSide *side = &work->sides[work->side];
  g_autoptr (SlFold) fold = sl_stats_fold_new (question->query);
  SlPass pass = { &fold, 1, on_progress, work, TRUE };

  if (question->boot != NULL)
    return sl_side_read_boot (side, question->boot, question->window, error);
  if (question->value != NULL)
    *side = sl_side_new (question->store, SL_RANGE_ALL, NULL,
                         sl_stacks_gather (question->store, &(SlStackQuery){ question->value, SL_RANGE_ALL }, &pass,
                                           cancellable, error));
  else if (sl_pass_run (&pass, question->store, cancellable, error))
    *side = sl_side_new (question->store, question->query->starts, sl_stats_fold_take (fold), NULL);
  return *error == NULL;
}

static gboolean
run_comparing (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Work *work = data;

  work->run = run;
  work->next_report = g_get_monotonic_time () + REPORT_INTERVAL;
  if (!sl_run_sorts_check (sl_run_sort_of (work->questions[0].store), sl_run_sort_of (work->questions[1].store), error))
    return FALSE;
  for (; work->side < 2; work->side++)
    if (work->sides[work->side].stats == NULL && work->sides[work->side].stacks == NULL
        && !read_side (work, cancellable, error))
      return FALSE;
  return (work->comparison = sl_comparison_new (work->sides, SL_DEFAULT_THRESHOLD, error)) != NULL;
}

/* On the main thread */

static void
on_compared (gpointer owner, gpointer data, const GError *error)
{
  SlComparisonFeed *self = owner;

  self->error = error != NULL ? g_strdup (error->message) : NULL;
  self->comparison = g_steal_pointer (&((Work *) data)->comparison);
  if (self->comparison != NULL)
    {
      questions_clear (self->answered);
      g_clear_pointer (&self->last, sl_comparison_unref);
      self->last = sl_comparison_ref (self->comparison);
      for (guint side = 0; side < 2; side++)
        self->answered[side] = question_copy (self->questions[side]);
    }
  g_signal_emit (self, changed_signal, 0);
}

static void
forget (SlComparisonFeed *self)
{
  sl_job_cancel (&self->job);
  questions_clear (self->questions);
  g_clear_pointer (&self->comparison, sl_comparison_unref);
  g_clear_pointer (&self->error, g_free);
  self->fraction = -1;
}

/* Says how far they are, or why one cannot be read, unless both are ready. */
static gboolean
await_sides (SlComparisonFeed *self)
{
  g_autofree char *error = NULL;
  gboolean are_ready = TRUE;
  double fraction = 0;

  for (guint side = 0; side < 2; side++)
    {
      SlSession *session = sl_session_get_side (self->session, side);
      const SlKnowledge *known = sl_session_peek (session);

      if (error == NULL && (known->error != NULL || (known->state != SL_READING && known->summary == NULL)))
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

const SlValue *
sl_comparison_feed_choose_value (SlSession *owner, SlSession *side)
{
  SlStore *own = sl_session_get_store (owner), *store = sl_session_get_store (side);
  const char *id = sl_session_get_place (owner)->flame.value;

  if (id == NULL && sl_store_get_profile (own) != NULL)
    id = sl_value_choose_default (own, NULL, NULL)->id;

  const SlValue *value = id != NULL ? sl_value_find (store, id, NULL) : NULL;

  return value != NULL ? value : sl_value_choose_default (store, NULL, NULL);
}

static Question
make_question (SlComparisonFeed *self, guint side)
{
  SlSession *session = sl_session_get_side (self->session, side);
  SlStore *store = sl_session_get_store (session);
  SlRange range = sl_session_get_place (session)->range;
  g_autoptr (SlQuery) query = sl_session_dup_query (self->session);
  Question question = { store, sl_session_peek (session)->boot, query };

  query->starts = sl_range_is_empty (range) ? SL_RANGE_ALL : range;
  if (question.boot != NULL)
    question.window = sl_session_get_counted (session);
  if (sl_run_sort_of (store) == SL_RUN_OF_PROFILE)
    question.value = sl_comparison_feed_choose_value (self->session, session);
  return question_copy (question);
}

/* From the last comparison, or from the side's own first reading. It is empty if neither has it. */
static SlSide
recall_side (SlComparisonFeed *self, guint side)
{
  const Question *question = &self->questions[side];
  const SlKnowledge *known = sl_session_peek (sl_session_get_side (self->session, side));

  for (guint i = 0; self->last != NULL && i < 2; i++)
    if (question_equal (question, &self->answered[i]))
      return sl_side_copy (&self->last->sides[i]);
  if (sl_run_sort_of (question->store) == SL_RUN_OF_SPANS && known->stats_are_final && known->stats != NULL
      && sl_query_equal (known->stats->query, question->query))
    return sl_side_new (question->store, question->query->starts, sl_stats_ref (known->stats), NULL);
  return (SlSide){ 0 };
}

static void
ask (SlComparisonFeed *self)
{
  if (sl_session_get_place (self->session)->page != SL_PAGE_COMPARE || !await_sides (self))
    return;

  Question questions[2] = { make_question (self, 0), make_question (self, 1) };

  if (question_equal (&questions[0], &self->questions[0]) && question_equal (&questions[1], &self->questions[1]))
    {
      questions_clear (questions);
      return;
    }

  Work *work = g_new0 (Work, 1);

  forget (self);
  for (guint side = 0; side < 2; side++)
    {
      self->questions[side] = questions[side];
      work->questions[side] = question_copy (questions[side]);
      work->sides[side] = recall_side (self, side);
    }
  sl_job_start (&self->job, run_comparing, on_compared, self, work, work_free);
  g_signal_emit (self, changed_signal, 0);
}

SlComparison *
sl_comparison_feed_get (SlComparisonFeed *self)
{
  return self->comparison;
}

const char *
sl_comparison_feed_get_error (SlComparisonFeed *self)
{
  return self->error;
}

double
sl_comparison_feed_get_fraction (SlComparisonFeed *self)
{
  return self->fraction;
}

SlComparisonFeed *
sl_comparison_feed_new (SlSession *session)
{
  SlComparisonFeed *self = g_object_new (SL_TYPE_COMPARISON_FEED, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_object (session, "moved", G_CALLBACK (ask), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "other-changed", G_CALLBACK (ask), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (sl_session_get_document (session), "changed", G_CALLBACK (ask), self, G_CONNECT_SWAPPED);
  ask (self);
  return self;
}

static void
sl_comparison_feed_finalize (GObject *object)
{
  SlComparisonFeed *self = SL_COMPARISON_FEED (object);

  forget (self);
  questions_clear (self->answered);
  g_clear_pointer (&self->last, sl_comparison_unref);
  g_object_unref (self->session);
  G_OBJECT_CLASS (sl_comparison_feed_parent_class)->finalize (object);
}

static void
sl_comparison_feed_class_init (SlComparisonFeedClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_comparison_feed_finalize;
  changed_signal =
      g_signal_new ("changed", SL_TYPE_COMPARISON_FEED, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
sl_comparison_feed_init (SlComparisonFeed *self)
{
}
