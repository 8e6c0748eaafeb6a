#include "widgets/compare/sl-side-question.h"

#include "analysis/stacks/sl-stack-query.h"

#include <glib/gi18n-lib.h>

const SlValue *
sl_side_question_choose_value (SlSession *owner, SlSession *side)
{
  SlStore *own = sl_session_get_store (owner), *store = sl_session_get_store (side);
  const SlViewValues *values = sl_view_state_peek (owner->view);
  gboolean is_profile = sl_store_get_profile (own) != NULL;
  const char *id = is_profile ? values->flame.value : values->comparing.value;

  if (id == NULL && is_profile)
    id = sl_value_choose_default (own, NULL, NULL)->id;

  const SlValue *value = id != NULL ? sl_value_find (store, id, NULL) : NULL;

  if (value == NULL && sl_store_get_profile (store) != NULL)
    return sl_value_choose_default (store, NULL, NULL);
  /* The comparison then says that the two do not measure the same. */
  return value == NULL && id != NULL ? sl_store_get_values (store) : value;
}

SlSideQuestion
sl_side_question_new (SlSession *owner, guint side)
{
  SlSession *session = sl_session_get_side (owner, side);
  const SlViewValues *values = sl_view_state_peek (session->view);
  SlSideQuestion self = { sl_store_ref (sl_session_get_store (session)),
                          sl_session_dup_query (owner),
                          sl_range_is_empty (values->range) ? SL_RANGE_ALL : values->range,
                          sl_side_question_choose_value (owner, session),
                          g_strdupv ((GStrv) sl_session_get_further_runs (session)),
                          *sl_document_get_options (session->document),
                          values->shows_firmware,
                          sl_session_peek (session)->state == SL_FOLLOWING };

  self.query->starts = self.window;
  if (values->boot_end != 0)
    self.window.to = MIN (self.window.to, values->boot_end);
  return self;
}

void
sl_side_question_clear (SlSideQuestion *self)
{
  g_clear_pointer (&self->store, sl_store_unref);
  g_clear_pointer (&self->query, sl_query_unref);
  g_clear_pointer (&self->further_runs, g_strfreev);
}

gboolean
sl_side_question_equal (const SlSideQuestion *a, const SlSideQuestion *b)
{
  return a->store == b->store && a->value == b->value && sl_range_equal (a->window, b->window)
         && a->shows_firmware == b->shows_firmware && a->is_live == b->is_live && sl_query_equal (a->query, b->query)
         && g_strv_equal ((const char *const *) a->further_runs, (const char *const *) b->further_runs);
}

static gboolean
add_run (const SlSideQuestion *self, SlSide *side, SlStore *store, const SlPass *base, GCancellable *cancellable,
         GError **error)
{
  SlRunRequest request = { self->query, { self->value, self->window }, FALSE, self->shows_firmware };
  g_auto (SlRun) run = { 0 };

  return sl_side_check_format (side, sl_store_get_format (store), error)
         && sl_run_read (&run, store, &request, base, cancellable, error) && sl_side_add_run (side, &run, error);
}

SlSide *
sl_side_question_answer (const SlSideQuestion *self, guint half, SlJobRun *run, const SlPass *base,
                         GCancellable *cancellable, GError **error)
{
  g_autoptr (SlSide) side = sl_side_new ();
  guint n_runs = g_strv_length (self->further_runs) + 1;

  sl_job_set_step (run, half * n_runs, 2 * n_runs);
  if (!add_run (self, side, self->store, base, cancellable, error))
    return NULL;
  for (guint i = 1; i < n_runs; i++)
    {
      g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *[]){ self->further_runs[i - 1], NULL });
      g_autoptr (SlStore) store = sl_store_open (inputs, &self->options, cancellable, error);

      sl_job_set_step (run, half * n_runs + i, 2 * n_runs);
      if (store == NULL || !add_run (self, side, store, base, cancellable, error))
        {
          g_prefix_error (error, _ ("The run %s cannot be compared. "), sl_input_get_name (inputs->pdata[0]));
          return NULL;
        }
    }
  return g_steal_pointer (&side);
}
