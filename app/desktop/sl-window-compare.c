/* How a window gets the other side of a comparison, and more runs for either. */

#include <glib/gi18n.h>

#include "desktop/sl-compat.h"
#include "desktop/sl-window-private.h"

static void
compare_with_trace (SlWindow *self, const char *const *paths)
{
  SlDocument *own = self->session->document;
  g_autoptr (GPtrArray) inputs = sl_inputs_new (paths);
  SlStoreOptions options = *sl_document_get_options (own);

  options.never_combines = inputs->len > 1;

  g_autoptr (SlDocument) other = sl_document_new (inputs, &options, sl_document_get_query (own)->workload);

  sl_session_compare (self->session, other);
}

void
sl_window_compare_with_runs (SlWindow *self, const char *const *paths)
{
  compare_with_trace (self, (const char *[]){ paths[0], NULL });
  sl_session_set_further_runs (sl_session_get_other (self->session), paths + 1);
}

void
sl_window_compare_with (SlWindow *self, const char *const *paths)
{
  if (adw_bin_get_child (self->trace_bin) != NULL)
    sl_view_state_remember (self->session->view);
  compare_with_trace (self, paths);
}

static gboolean
part_other (gpointer data)
{
  SlWindow *self = data;
  g_auto (GStrv) paths = sl_inputs_dup_paths (sl_document_get_inputs (sl_session_get_other (self->session)->document));

  self->parting_other_id = 0;
  sl_window_compare_with_runs (self, (const char *const *) paths);
  return G_SOURCE_REMOVE;
}

void
sl_window_on_other_changed (SlWindow *self)
{
  SlDocument *other = sl_session_get_other (self->session)->document;

  g_clear_handle_id (&self->parting_other_id, g_source_remove);
  if (sl_document_peek (other)->error != NULL && sl_document_get_inputs (other)->len > 1)
    self->parting_other_id = g_idle_add (part_other, self);
}

static void
compare_files (GtkWindow *window, GPtrArray *files)
{
  sl_window_use_files (window, files, sl_window_compare_with);
}

static void
choose_other (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sl_choose_files (GTK_WINDOW (widget), _ ("Compare With"), compare_files);
}

/* A file that counted twice would hide the spread between the runs. */
static void
add_runs (SlWindow *self, const char *const *paths)
{
  if (self->session == NULL || sl_session_get_other (self->session) == NULL)
    return;

  SlSession *side = sl_session_get_side (self->session, self->side_to_add_to);
  g_autoptr (GPtrArray) further = sl_inputs_new (sl_session_get_further_runs (side));

  for (; *paths != NULL; paths++)
    if (!sl_inputs_include (further, *paths) && !sl_inputs_include (sl_document_get_inputs (side->document), *paths))
      g_ptr_array_extend_and_steal (further, sl_inputs_new ((const char *[]){ *paths, NULL }));

  g_auto (GStrv) all = sl_inputs_dup_paths (further);

  sl_session_set_further_runs (side, (const char *const *) all);
}

static void
add_files (GtkWindow *window, GPtrArray *files)
{
  sl_window_use_files (window, files, add_runs);
}

static void
choose_runs (GtkWidget *widget, const char *action, GVariant *side)
{
  SL_WINDOW (widget)->side_to_add_to = g_variant_get_int32 (side) != 0;
  sl_choose_files (GTK_WINDOW (widget), _ ("Add Runs"), add_files);
}

static void
drop_runs (GtkWidget *widget, const char *action, GVariant *side)
{
  SlSession *session = SL_WINDOW (widget)->session;

  if (session != NULL && sl_session_get_other (session) != NULL)
    sl_session_set_further_runs (sl_session_get_side (session, g_variant_get_int32 (side) != 0), NULL);
}

void
sl_window_class_install_comparing (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "win.compare", NULL, choose_other);
  gtk_widget_class_install_action (widget_class, "win.add-runs", "i", choose_runs);
  gtk_widget_class_install_action (widget_class, "win.drop-runs", "i", drop_runs);
}
