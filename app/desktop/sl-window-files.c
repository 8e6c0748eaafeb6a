/* Several files in one window: whether they belong there, and the correction of their clocks. */

#include <glib/gi18n.h>

#include "desktop/sl-compat.h"
#include "desktop/sl-window-private.h"
#include "text/sl-parse-units.h"

/* Each tells its own faults in its window. */
static void
part_files (GtkWindow *window)
{
  SlWindow *self = SL_WINDOW (window);
  g_autoptr (SlDocument) joined = g_object_ref (self->session->document);
  const GPtrArray *inputs = sl_document_get_inputs (joined);

  for (guint i = 0; i < inputs->len; i++)
    {
      g_autoptr (GPtrArray) one = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_input_unref);

      g_ptr_array_add (one, sl_input_ref (inputs->pdata[i]));

      g_autoptr (SlDocument) document = sl_document_new (one, sl_document_get_options (joined), NULL);

      if (i == 0)
        sl_window_set_document (self, document, NULL);
      else
        gtk_window_present (sl_window_new_sibling (self, document));
    }
}

static void
part_unrelated_files (gpointer data)
{
  SlWindow *self = data;
  const char *error = sl_session_peek (self->session)->error;
  g_autofree char *reason =
      g_strdup (error != NULL ? error : _ ("These files were recorded days apart, so each has a window of its own."));

  self->parting_id = 0;
  part_files (GTK_WINDOW (self));
  sl_window_say (self, reason);
}

static void
ask_about_files (gpointer data)
{
  SlWindow *self = data;
  gboolean are_profiles = sl_store_get_profile (sl_session_get_store (self->session)) != NULL;

  self->asking_id = 0;
  sl_confirm (GTK_WINDOW (self),
              &(SlConfirmation){
                  _ ("Do These Files Belong Together?"),
                  are_profiles ? _ ("They can be added up into one profile, or each can have a window of its own.")
                               : _ ("Their clocks do not show that they were recorded at the same time. They can share "
                                    "one timeline, or each can have a window of its own."),
                  _ ("Open as _One"), _ ("Open _Separately"), part_files });
}

gboolean
sl_window_settle_files (SlWindow *self)
{
  const SlDocumentState *known = sl_session_peek (self->session);

  if (self->parting_id != 0)
    return FALSE;
  if (self->has_settled_files || sl_document_get_inputs (self->session->document)->len == 1)
    return TRUE;
  if (known->state == SL_READING
      && (known->lod_tree == NULL || (known->status.n_subtraces > 1 && !known->status.is_scanned)))
    return FALSE;
  if (known->lod_tree == NULL ? known->error != NULL : known->status.relation == SL_FILES_APART)
    {
      self->parting_id = g_idle_add_once (part_unrelated_files, self);
      return FALSE;
    }
  self->has_settled_files = TRUE;
  if (known->status.n_combined > 0
      && (known->status.relation == SL_FILES_UNCLEAR
          || sl_store_get_profile (sl_session_get_store (self->session)) != NULL))
    self->asking_id = g_idle_add_once (ask_about_files, self);
  return TRUE;
}

/* Clocks */

static gboolean
parse_offset (const char *text, gint64 *ns)
{
  g_autofree char *stripped = g_strstrip (g_strdup (text));

  return sl_parse_signed_duration (stripped, ns, NULL);
}

static gboolean
is_offset (const char *text)
{
  return parse_offset (text, &(gint64){ 0 });
}

static void
correct_clock (GtkWindow *window, guint subtrace, const char *text)
{
  SlWindow *self = SL_WINDOW (window);
  g_autoptr (GError) error = NULL;
  gint64 ns = 0;

  parse_offset (text, &ns);
  if (sl_store_correct_subtrace (sl_session_get_store (self->session), subtrace, ns, &error))
    sl_window_reopen (self, FALSE);
  else
    sl_window_say (self, error->message);
}

static void
ask_offset (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_auto (GStrv) names = sl_document_dup_file_names (SL_WINDOW (widget)->session->document);

  sl_ask (
      GTK_WINDOW (widget),
      &(SlQuestion){
          _ ("Correct a File's Clock"),
          _ ("This time is added to the clock of the chosen file, and is remembered. Enter 0 to undo a correction."),
          _ ("250ms, or -1.5s"), _ ("_Correct"), is_offset, .chosen = correct_clock,
          .choices = (const char *const *) names });
}

void
sl_window_class_install_files (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "win.correct-clock", NULL, ask_offset);
}
