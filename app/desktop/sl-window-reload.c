/* Reads a window's trace again: on request, at another tick rate, or for another workload rule. */

#include <glib/gi18n.h>

#include "desktop/sl-compat.h"
#include "desktop/sl-window-private.h"
#include "text/sl-parse-units.h"

/* A comparison goes on. Its other side is read again only for a new tick rate, or for jobs. */
static void
replace_document (SlWindow *self, SlDocument *document, const SlViewValues *values)
{
  g_autoptr (SlSession) old = g_object_ref (self->session);
  SlDocument *other = sl_session_get_other (old) != NULL ? sl_session_get_other (old)->document : NULL;

  gboolean is_at_end = sl_session_peek (old)->state == SL_FOLLOWING && sl_view_state_is_at_end (old->view);

  sl_window_set_document (self, document, values);
  if (is_at_end)
    sl_view_state_go_to_end (self->session->view);
  if (other == NULL)
    return;

  const SlStoreOptions *options = sl_document_get_options (document);
  g_autoptr (SlDocument) next =
      other == old->document ? g_object_ref (document)
      : options->tick_rate == sl_document_get_options (other)->tick_rate
              && options->infers_jobs == sl_document_get_options (other)->infers_jobs
          ? g_object_ref (other)
          : sl_document_new (sl_document_get_inputs (other), options, sl_document_get_query (document)->workload);

  sl_session_resume_comparing (self->session, old, next, values != NULL);
}

/* Jobs are spans only in a store that was opened for them. */
static gboolean
is_read_rightly (SlDocument *document)
{
  return !sl_document_peek (document)->status.is_misread
         && sl_document_get_options (document)->infers_jobs
                == (sl_document_get_query (document)->workload->type == SL_RULE_JOB);
}

static gboolean
read_again (gpointer data)
{
  SlWindow *self = data;
  SlDocument *old = self->session != NULL ? self->session->document : NULL;

  if (old != NULL && !is_read_rightly (old))
    {
      g_autoptr (SlDocument) document = sl_document_new (sl_document_get_inputs (old), sl_document_get_options (old),
                                                         sl_document_get_query (old)->workload);

      replace_document (self, document, sl_view_state_peek (self->session->view));
    }
  return G_SOURCE_REMOVE;
}

/* The widget that chose the rule must return first. */
void
sl_window_check_reading (SlWindow *self, SlDocument *document)
{
  if (!is_read_rightly (document))
    g_idle_add_full (G_PRIORITY_DEFAULT, read_again, g_object_ref (self), g_object_unref);
}

void
sl_window_reopen (SlWindow *self, gboolean follows)
{
  SlDocument *old = self->session->document;
  g_auto (GStrv) paths = sl_inputs_dup_paths (sl_document_get_inputs (old));
  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *const *) paths);

  if (follows)
    sl_input_follow (inputs->pdata[0]);
  g_autoptr (SlDocument) document =
      sl_document_new (inputs, sl_document_get_options (old), sl_document_get_query (old)->workload);
  replace_document (self, document,
                    adw_bin_get_child (self->trace_bin) != NULL ? sl_view_state_peek (self->session->view) : NULL);
}

static void
reload (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sl_window_reopen (SL_WINDOW (widget), sl_session_peek (SL_WINDOW (widget)->session)->state == SL_FOLLOWING);
}

static gboolean
is_tick_rate (const char *text)
{
  g_autofree char *stripped = g_strstrip (g_strdup (text));

  return sl_parse_rate (stripped, &(guint64){ 0 }, NULL);
}

/* The inputs are still open, so this works for a pipe too. */
static void
set_tick_rate (GtkWindow *window, const char *text)
{
  SlDocument *old = SL_WINDOW (window)->session->document;
  SlStoreOptions options = *sl_document_get_options (old);
  g_autofree char *stripped = g_strstrip (g_strdup (text));

  sl_parse_rate (stripped, &options.tick_rate, NULL);
  g_autoptr (SlDocument) document =
      sl_document_new (sl_document_get_inputs (old), &options, sl_document_get_query (old)->workload);
  replace_document (SL_WINDOW (window), document, NULL);
}

static void
ask_tick_rate (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sl_ask (GTK_WINDOW (widget), &(SlQuestion){ _ ("Set Tick Rate"),
                                              _ ("How fast the counter ran on the machine that booted. On amd64, "
                                                 "“sysctl machdep.tsc_freq” prints it. On arm64 it is often 24 MHz."),
                                              _ ("2400000000, or 2.4 GHz"), _ ("_Set"), is_tick_rate, set_tick_rate });
}

void
sl_window_class_install_reloading (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "win.reload", NULL, reload);
  gtk_widget_class_install_action (widget_class, "win.set-tick-rate", NULL, ask_tick_rate);
}
