/* The ways to name a trace for a window: a file chooser, a drop, a recent file or a sample. */

#include <glib/gi18n.h>

#include "config.h"
#include "desktop/sl-compat.h"
#include "desktop/sl-window-private.h"

void
sl_window_open_paths (SlWindow *self, const char *const *paths)
{
  g_autoptr (GPtrArray) inputs = sl_inputs_new (paths);
  g_autoptr (SlDocument) document = sl_document_new (inputs, self->options, NULL);

  if (adw_bin_get_child (self->trace_bin) != NULL
      || (self->session != NULL && sl_document_is_recording (self->session->document)))
    gtk_window_present (sl_window_new_sibling (self, document));
  else
    {
      self->has_settled_files = FALSE;
      sl_window_set_document (self, document, NULL);
    }
}

void
sl_window_use_files (GtkWindow *window, GPtrArray *files, void (*use) (SlWindow *self, const char *const *paths))
{
  g_autofree const char **paths = g_new0 (const char *, files->len + 1);

  for (guint i = 0; i < files->len; i++)
    if ((paths[i] = g_file_peek_path (files->pdata[i])) == NULL)
      {
        sl_window_say (SL_WINDOW (window), _ ("Only local files can be opened. Copy the trace here first."));
        return;
      }
  use (SL_WINDOW (window), paths);
}

static void
open_files (GtkWindow *window, GPtrArray *files)
{
  sl_window_use_files (window, files, sl_window_open_paths);
}

static gboolean
on_drop (SlWindow *self, const GValue *value)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new ();

  for (const GSList *item = g_value_get_boxed (value); item != NULL; item = item->next)
    g_ptr_array_add (files, item->data);
  if (files->len > 0)
    open_files (GTK_WINDOW (self), files);
  return files->len > 0;
}

static void
choose (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sl_choose_files (GTK_WINDOW (widget), _ ("Open Trace"), open_files);
}

static void
choose_build (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sl_choose_folder (GTK_WINDOW (widget), _ ("Open a Folder of Traces, or a Build"), open_files);
}

static void
open_path (GtkWidget *widget, const char *action, GVariant *path)
{
  sl_window_open_paths (SL_WINDOW (widget), (const char *const[]){ g_variant_get_bytestring (path), NULL });
}

static void
open_sample (GtkWidget *widget, const char *action, GVariant *names)
{
  const char *folder = g_getenv ("SPANLIGHT_SAMPLES"), *name, *other;

  g_variant_get (names, "(&s&s)", &name, &other);

  g_autofree char *path = g_build_filename (folder != NULL ? folder : SAMPLEDIR, name, NULL);
  g_autofree char *other_path = g_build_filename (folder != NULL ? folder : SAMPLEDIR, other, NULL);

  sl_window_open_paths (SL_WINDOW (widget), (const char *const[]){ path, NULL });
  if (other[0] != '\0')
    sl_window_compare_with (SL_WINDOW (widget), (const char *const[]){ other_path, NULL });
}

void
sl_window_class_install_opening (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "win.open", NULL, choose);
  gtk_widget_class_install_action (widget_class, "win.open-build", NULL, choose_build);
  gtk_widget_class_install_action (widget_class, "win.open-sample", "(ss)", open_sample);
  gtk_widget_class_install_action (widget_class, "win.open-path", "ay", open_path);
}

void
sl_window_accept_drops (SlWindow *self)
{
  GtkDropTarget *drop = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  g_signal_connect_swapped (drop, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drop));
}
