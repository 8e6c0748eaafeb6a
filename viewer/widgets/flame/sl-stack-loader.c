#include "widgets/flame/sl-stack-loader.h"

#include "analysis/stacks/sl-block-rate.h"
#include "session/sl-object-utils.h"

/* Its texts are interned. */
typedef struct
{
  SlStackQuery query; /* it has no value until the default is known */
  const char *split;
  SlRule *workload; /* if it is split by that; otherwise NULL */
  gboolean has_symbols;
} Question;

typedef struct
{
  Question question;
  SlStore *store;
  SlRule *rule; /* of the split, or NULL */
  const SlValue *default_value;
  SlReducer *reducer; /* with what has been read of a trace that is followed; or NULL */
  SlStacks *stacks;
} Request;

struct _SlStackLoader
{
  SlLoader parent_instance;

  SlSession *session;
  SlPage page;
  gboolean has_lines;
};

G_DEFINE_FINAL_TYPE (SlStackLoader, sl_stack_loader, SL_TYPE_LOADER)

static void
request_clear (gpointer data)
{
  Request *self = data;

  g_clear_pointer (&self->stacks, sl_stacks_unref);
  g_clear_pointer (&self->reducer, sl_reducer_free);
  g_clear_pointer (&self->rule, sl_rule_unref);
  sl_store_unref (self->store);
}

/* A short time is shown at once, with addresses for the names that are yet to come. */
static gboolean
answer (gpointer data, SlJobRun *run, const SlPass *base, GCancellable *cancellable, GError **error)
{
  Request *self = data;
  SlStackQuery query = self->question.query;

  query.split = self->rule;
  query.may_be_early = !sl_range_equal (query.window, SL_RANGE_ALL);
  if (query.value == NULL)
    return (self->default_value = sl_value_choose_default (self->store, cancellable, error)) != NULL;
  return (self->stacks = sl_stacks_gather_more (self->store, &query, base->n_segments > 0 ? &self->reducer : NULL, base,
                                                cancellable, error))
         != NULL;
}

static gpointer
renew (SlLoader *loader, gpointer data, gboolean has_ended)
{
  Request *old = data;
  Request request = { old->question, sl_store_ref (old->store), old->rule != NULL ? sl_rule_ref (old->rule) : NULL,
                      .reducer = has_ended ? NULL : g_steal_pointer (&old->reducer) };

  return g_atomic_rc_box_dup (sizeof request, &request);
}

/* Without regions there is no wall time to share out, but there may be waits. */
static const SlValue *
choose_telling (SlStackLoader *self, const SlValue *usual)
{
  const SlValue *waits = sl_value_find (sl_session_get_store (self->session), "wait", NULL);

  return usual->source == SL_OF_REGIONS && waits != NULL && sl_document_lacks_regions (self->session->document) ? waits
                                                                                                                : usual;
}

static void
take_default_value (SlLoader *loader)
{
  SlStackLoader *self = SL_STACK_LOADER (loader);
  const Request *request = sl_loader_get_answer (self);
  SlFlameChoice flame = sl_view_state_peek (self->session->view)->flame;

  if (request == NULL || request->default_value == NULL)
    return;
  flame.value = choose_telling (self, request->default_value)->id;
  sl_view_state_set_flame (self->session->view, flame);
}

/* A choice that does not apply to the value is kept for one that it does. */
static Question
make_question (SlStackLoader *self)
{
  const SlViewValues *values = sl_view_state_peek (self->session->view);
  SlStore *store = sl_session_get_store (self->session);
  const SlValue *value = values->flame.value != NULL ? sl_value_find (store, values->flame.value, NULL) : NULL;
  Question question = { { value, sl_range_is_empty (values->range) ? SL_RANGE_ALL : values->range } };

  if (value != NULL && value->source == SL_OF_BOOT)
    question.query.window = sl_view_state_get_counted (self->session->view);
  else if (value != NULL)
    {
      question.query.has_lines = self->has_lines;
      question.split = self->has_lines ? NULL
                       : values->flame.split != NULL || self->page != SL_PAGE_WORKLOADS
                           ? values->flame.split
                           : g_intern_static_string ("workload");
      question.workload = g_strcmp0 (question.split, "workload") == 0
                              ? sl_document_get_query (self->session->document)->workload
                              : NULL;
      question.query.splits_by_track = g_strcmp0 (question.split, "track") == 0;
      question.query.splits_by_type =
          g_strcmp0 (question.split, SL_SPLIT_BY_TYPE) == 0 && value->topic != SL_TOPIC_NONE;
      question.query.splits_by_library = g_strcmp0 (question.split, SL_SPLIT_BY_LIBRARY) == 0 && value->has_libraries;
      question.query.splits_by_file = g_strcmp0 (question.split, SL_SPLIT_BY_FILE) == 0;
      question.query.track = values->flame.track;
      question.query.hides_idle = self->page == SL_PAGE_OVERVIEW;
      question.query.block_rate =
          sl_value_is_of_blocking (value, sl_store_get_profile (store)) ? values->flame.block_rate : 0;
      question.has_symbols = sl_store_get_format (store)->has_late_symbols && value->source != SL_OF_REGIONS
                             && !sl_range_is_empty (values->range) && sl_session_peek (self->session)->status.is_linked;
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
ask (SlStackLoader *self)
{
  const SlViewValues *values = sl_view_state_peek (self->session->view);

  if (values->page != self->page)
    return;

  Question question = make_question (self);

  const Request *last = sl_loader_get_request (self);

  sl_loader_follow (self, sl_session_peek (self->session)->frontier);
  if (last != NULL && questions_equal (&question, &last->question))
    return;

  /* Lines that nobody looks at are not worth a pass. */
  if (self->has_lines
      && (values->flame.function == NULL || question.query.value == NULL
          || !sl_value_has_functions (question.query.value)))
    {
      sl_loader_load (self, NULL);
      return;
    }

  Request request = { question, sl_store_ref (sl_session_get_store (self->session)),
                      question.workload != NULL ? sl_rule_ref (question.workload)
                      : question.split != NULL  ? sl_rule_parse (question.split, NULL)
                                                : NULL };

  sl_loader_load (self, g_atomic_rc_box_dup (sizeof request, &request));
}

SlStacks *
sl_stack_loader_get (SlStackLoader *self)
{
  const Request *request = sl_loader_get_answer (self);

  return request != NULL ? request->stacks : NULL;
}

SlStackQuery
sl_stack_loader_get_query (SlStackLoader *self)
{
  const Request *request = sl_loader_get_request (self);

  return request != NULL ? request->question.query : (SlStackQuery){ 0 };
}

static SlStackLoader *
loader_new (SlSession *session, SlPage page, gboolean has_lines)
{
  SlStackLoader *self = g_object_new (SL_TYPE_STACK_LOADER, NULL);

  self->session = sl_hold (self, session);
  self->page = page;
  self->has_lines = has_lines;
  sl_view_state_watch (session->view, "page range flame boot-end shows-firmware", G_CALLBACK (ask), self,
                       G_CONNECT_DEFAULT);
  g_signal_connect_object (session->document, "changed", G_CALLBACK (ask), self, G_CONNECT_SWAPPED);
  ask (self);
  return self;
}

SlStackLoader *
sl_stack_loader_new (SlSession *session, SlPage page)
{
  return loader_new (session, page, FALSE);
}

SlStackLoader *
sl_stack_loader_new_for_lines (SlSession *session)
{
  return loader_new (session, SL_PAGE_FLAME, TRUE);
}

static void
sl_stack_loader_class_init (SlStackLoaderClass *klass)
{
  SL_LOADER_CLASS (klass)->answer = answer;
  SL_LOADER_CLASS (klass)->clear_request = request_clear;
  SL_LOADER_CLASS (klass)->changed = take_default_value;
  SL_LOADER_CLASS (klass)->renew = renew;
}

static void
sl_stack_loader_init (SlStackLoader *self)
{
}
