#include "widgets/compare/sl-side-question.h"

#include "analysis/stacks/sl-stack-query.h"

#include <glib/gi18n-lib.h>

const SlValue *
sl_side_question_choose_value (SlSession *owner, SlSession *side)
{
  SlStore *own = sl_session_get_store (owner), *store = sl_session_get_store (side);
  const SlPlace *place = sl_session_get_place (owner);
  gboolean is_profile = sl_store_get_profile (own) != NULL;
  const char *id = is_profile ? place->flame.value : place->comparing.value;

  if (id == NULL && is_profile)
    id = sl_value_choose_default (own, NULL, NULL)->id;

  const SlValue *value = id != NULL ? sl_value_find (store, id, NULL) : NULL;

  if (value == NULL && sl_store_get_profile (store) != NULL)
    return sl_value_choose_default (store, NULL, NULL);
  /* The comparison then says that the two do not measure the same. */
  return value == NULL && id != NULL ? sl_values_of (store) : value;
}

SlSideQuestion
sl_side_question_new (SlSession *owner, guint side)
{
  SlSession *session = sl_session_get_side (owner, side);
  const SlPlace *place = sl_session_get_place (session);
  g_autoptr (SlQuery) query = sl_session_dup_query (owner);
  SlSideQuestion self = { sl_session_get_store (session),
                          sl_session_peek (session)->boot,
                          query,
                          sl_range_is_empty (place->range) ? SL_RANGE_ALL : place->range,
                          sl_side_question_choose_value (owner, session),
                          (GStrv) sl_session_get_further_runs (session),
                          *sl_document_get_options (sl_session_get_document (session)),
                          place->shows_firmware };

  query->starts = self.window;
  if (place->boot_end != 0)
    self.window.to = MIN (self.window.to, place->boot_end);
  return sl_side_question_copy (&self);
}

SlSideQuestion
sl_side_question_copy (const SlSideQuestion *self)
{
  SlSideQuestion copy = *self;

  sl_store_ref (copy.store);
  sl_query_ref (copy.query);
  if (copy.boot != NULL)
    sl_boot_ref (copy.boot);
  copy.further_runs = g_strdupv (self->further_runs);
  return copy;
}

void
sl_side_question_clear (SlSideQuestion *self)
{
  g_clear_pointer (&self->boot, sl_boot_unref);
  g_clear_pointer (&self->store, sl_store_unref);
  g_clear_pointer (&self->query, sl_query_unref);
  g_clear_pointer (&self->further_runs, g_strfreev);
}

gboolean
sl_side_question_equal (const SlSideQuestion *a, const SlSideQuestion *b)
{
  return a->store == b->store && a->value == b->value && sl_range_equal (a->window, b->window)
         && a->shows_firmware == b->shows_firmware && sl_query_equal (a->query, b->query)
         && g_strv_equal ((const char *const *) a->further_runs, (const char *const *) b->further_runs);
}

/* Answering */

typedef struct
{
  const SlSideQuestion *question;
  const SlPass *style;
  GCancellable *cancellable;
  SlSide *side;
} Reading;

static void
on_progress (double fraction, gpointer data)
{
  const Reading *self = data;

  self->style->progress ((self->side->n_runs + MAX (fraction, 0)) / (g_strv_length (self->question->further_runs) + 1),
                         self->style->data);
}

/* Addresses have their names, and losses are known, only once the trace is linked. */
static gboolean
read_stacks (const Reading *self, SlStore *store, const SlPass *pass, SlRun *run, GError **error)
{
  SlStackQuery query = { sl_value_find (store, self->question->value->id, error), self->question->window };

  if (query.value == NULL
      || (!sl_store_get_status (store).is_linked && !sl_pass_run (pass, store, self->cancellable, error)))
    return FALSE;

  SlStacks *stacks = sl_stacks_gather (store, &query, pass, self->cancellable, error);

  if (stacks != NULL)
    *run = sl_run_of_stacks (stacks, query.window);
  return stacks != NULL;
}

static gboolean
add_run (Reading *self, SlStore *store, const SlBoot *boot, GError **error)
{
  const SlSideQuestion *question = self->question;
  SlPass pass = { .progress = on_progress, self, self->style->is_background };
  SlRange window = question->window;
  g_auto (SlRun) run = { 0 };

  if (boot != NULL && !question->shows_firmware)
    window.from = MAX (window.from, boot->firmware_end);
  return (question->value != NULL ? read_stacks (self, store, &pass, &run, error)
          : boot != NULL          ? sl_run_read_boot (&run, boot, window, error)
                                  : sl_run_read_spans (&run, store, question->query, &pass, self->cancellable, error))
         && sl_side_add_run (self->side, &run, error);
}

static gboolean
add_file (Reading *self, const char *path, GError **error)
{
  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *[]){ path, NULL });
  g_autoptr (SlStore) store = sl_store_open (inputs, &self->question->options, self->cancellable, error);
  g_autoptr (SlBoot) boot = store != NULL ? sl_boot_new (store) : NULL;

  if (store != NULL && sl_side_check_format (self->side, sl_store_get_format (store), error)
      && add_run (self, store, boot, error))
    return TRUE;
  g_prefix_error (error, _ ("The run %s cannot be compared. "), sl_input_get_name (inputs->pdata[0]));
  return FALSE;
}

SlSide *
sl_side_question_answer (const SlSideQuestion *self, const SlPass *style, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlSide) side = sl_side_new ();
  Reading reading = { self, style, cancellable, side };
  gboolean is_read = add_run (&reading, self->store, self->boot, error);

  for (char **path = self->further_runs; is_read && *path != NULL; path++)
    is_read = add_file (&reading, *path, error);
  return is_read ? g_steal_pointer (&side) : NULL;
}
