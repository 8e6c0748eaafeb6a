#include "widgets/flame/sl-stack-loader.h"

#include "analysis/stacks/sl-block-rate.h"
#include "session/sl-job.h"

#include <glib/gi18n-lib.h>

#define REPORT_INTERVAL (200 * G_TIME_SPAN_MILLISECOND)

/* Its texts are interned. */
typedef struct
{
  SlStackQuery query; /* it has no value until the default is known */
  const char *split;
  SlRule *workload; /* if it is split by that; otherwise NULL */
  gboolean has_symbols;
} Question;

struct _SlStackLoader
{
  GObject parent_instance;

  SlSession *session;
  SlPage page;
  gboolean has_asked;
  Question question;
  SlJob job;
  double fraction;
  SlStacks *stacks;
  char *error;
};

G_DEFINE_FINAL_TYPE (SlStackLoader, sl_stack_loader, G_TYPE_OBJECT)

static guint changed_signal;

typedef struct
{
  SlStore *store;
  SlStackQuery query;
  SlRule *rule;
  SlJobRun *run;
  gint64 next_report;
  double fraction;
  SlStacks *stacks;
} Gathering;

static void
gathering_free (gpointer data)
{
  Gathering *self = data;

  g_clear_pointer (&self->stacks, sl_stacks_unref);
  g_clear_pointer (&self->rule, sl_rule_unref);
  sl_store_unref (self->store);
  g_free (self);
}

static void
on_news (gpointer owner, gpointer data, const GError *error)
{
  SL_STACK_LOADER (owner)->fraction = ((const Gathering *) data)->fraction;
  g_signal_emit (owner, changed_signal, 0);
}

static void
on_progress (double fraction, gpointer data)
{
  Gathering *self = data;

  if (g_get_monotonic_time () < self->next_report)
    return;
  self->fraction = fraction;
  sl_job_report (self->run, on_news, self);
  self->next_report = g_get_monotonic_time () + REPORT_INTERVAL;
}

/* A short time is shown at once, with addresses for the names that are yet to come. */
static gboolean
run_gathering (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Gathering *self = data;
  SlPass pass = { .progress = on_progress, .data = self, .is_background = TRUE };
  gboolean awaits_symbols =
      sl_store_get_format (self->store)->has_late_symbols && sl_range_equal (self->query.window, SL_RANGE_ALL);

  self->run = run;
  self->next_report = g_get_monotonic_time () + REPORT_INTERVAL;
  if (self->query.value == NULL)
    return (self->query.value = sl_value_choose_default (self->store, cancellable, error)) != NULL;
  if (awaits_symbols && self->query.value->source != SL_OF_REGIONS
      && !sl_pass_run (&pass, self->store, cancellable, error))
    return FALSE;
  return (self->stacks = sl_stacks_gather (self->store, &self->query, &pass, cancellable, error)) != NULL;
}

/* Without regions there is no wall time to share out, but there may be waits. */
static const SlValue *
choose_telling (SlStackLoader *self, const SlValue *usual)
{
  const SlValue *waits = sl_value_find (sl_session_get_store (self->session), "wait", NULL);

  return usual->source == SL_OF_REGIONS && waits != NULL && sl_session_lacks_regions (self->session) ? waits : usual;
}

static void
on_gathered (gpointer owner, gpointer data, const GError *error)
{
  SlStackLoader *self = owner;
  Gathering *gathering = data;
  SlFlamePlace place = sl_session_get_place (self->session)->flame;

  self->error = error != NULL ? g_strdup (error->message) : NULL;
  self->stacks = g_steal_pointer (&gathering->stacks);
  if (self->stacks != NULL || error != NULL)
    g_signal_emit (self, changed_signal, 0);
  else
    {
      place.value = choose_telling (self, gathering->query.value)->id;
      sl_session_set_flame (self->session, place);
    }
}

/* A choice that does not apply to the value is kept for one that it does. */
static Question
make_question (SlStackLoader *self)
{
  const SlPlace *place = sl_session_get_place (self->session);
  SlStore *store = sl_session_get_store (self->session);
  const SlValue *value = place->flame.value != NULL ? sl_value_find (store, place->flame.value, NULL) : NULL;
  Question question = { { value, sl_range_is_empty (place->range) ? SL_RANGE_ALL : place->range } };

  if (value != NULL && value->source == SL_OF_BOOT)
    question.query.window = sl_session_get_counted (self->session);
  else if (value != NULL)
    {
      question.split = place->flame.split != NULL || self->page == SL_PAGE_FLAME ? place->flame.split
                                                                                 : g_intern_static_string ("workload");
      question.workload = g_strcmp0 (question.split, "workload") == 0
                              ? sl_document_get_query (sl_session_get_document (self->session))->workload
                              : NULL;
      question.query.splits_by_track = g_strcmp0 (question.split, "track") == 0;
      question.query.track = place->flame.track;
      question.query.block_rate =
          sl_value_is_of_blocking (value, sl_store_get_profile (store)) ? place->flame.block_rate : 0;
      question.has_symbols = sl_store_get_format (store)->has_late_symbols && value->source != SL_OF_REGIONS
                             && !sl_range_is_empty (place->range) && sl_session_peek (self->session)->status.is_linked;
    }
  return question;
}

static gboolean
questions_equal (const Question *a, const Question *b)
{
  return a->query.value == b->query.value && sl_range_equal (a->query.window, b->query.window)
         && a->query.track == b->query.track && a->query.block_rate == b->query.block_rate && a->split == b->split
         && a->workload == b->workload && a->has_symbols == b->has_symbols;
}

static void
forget (SlStackLoader *self)
{
  sl_job_cancel (&self->job);
  g_clear_pointer (&self->question.workload, sl_rule_unref);
  g_clear_pointer (&self->stacks, sl_stacks_unref);
  g_clear_pointer (&self->error, g_free);
  self->has_asked = FALSE;
}

static void
ask (SlStackLoader *self)
{
  if (sl_session_get_place (self->session)->page != self->page)
    return;

  Question question = make_question (self);

  if (self->has_asked && questions_equal (&question, &self->question))
    return;

  Gathering gathering = { sl_store_ref (sl_session_get_store (self->session)), question.query };

  if (question.workload != NULL)
    gathering.rule = sl_rule_ref (sl_rule_ref (question.workload));
  else if (question.split != NULL)
    gathering.rule = sl_rule_parse (question.split, NULL);
  gathering.query.split = gathering.rule;

  forget (self);
  self->question = question;
  self->has_asked = TRUE;
  self->fraction = -1;
  sl_job_start (&self->job, run_gathering, on_gathered, self, g_memdup2 (&gathering, sizeof gathering), gathering_free);
  g_signal_emit (self, changed_signal, 0);
}

SlStacks *
sl_stack_loader_get (SlStackLoader *self)
{
  return self->stacks;
}

SlStackQuery
sl_stack_loader_get_query (SlStackLoader *self)
{
  return self->question.query;
}

char *
sl_stack_loader_describe (SlStackLoader *self)
{
  if (self->error != NULL)
    return g_strdup (self->error);
  return self->fraction >= 0 ? g_strdup_printf (_ ("%d%% read"), (int) MIN (self->fraction * 100, 99))
                             : g_strdup (_ ("Reading…"));
}

SlStackLoader *
sl_stack_loader_new (SlSession *session, SlPage page)
{
  SlStackLoader *self = g_object_new (SL_TYPE_STACK_LOADER, NULL);

  self->session = g_object_ref (session);
  self->page = page;
  g_signal_connect_object (session, "moved", G_CALLBACK (ask), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (sl_session_get_document (session), "changed", G_CALLBACK (ask), self, G_CONNECT_SWAPPED);
  ask (self);
  return self;
}

static void
sl_stack_loader_finalize (GObject *object)
{
  forget (SL_STACK_LOADER (object));
  g_object_unref (SL_STACK_LOADER (object)->session);
  G_OBJECT_CLASS (sl_stack_loader_parent_class)->finalize (object);
}

static void
sl_stack_loader_class_init (SlStackLoaderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_stack_loader_finalize;
  changed_signal =
      g_signal_new ("changed", SL_TYPE_STACK_LOADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
sl_stack_loader_init (SlStackLoader *self)
{
}
