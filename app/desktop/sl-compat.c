#include "desktop/sl-compat.h"

#include <glib/gi18n.h>

#include "config.h"

G_GNUC_BEGIN_IGNORE_DEPRECATIONS

static void
on_files_chosen (GtkNativeDialog *dialog, int response, SlFilesChosen chosen)
{
  GtkWindow *parent = gtk_native_dialog_get_transient_for (dialog);
  g_autoptr (GListModel) list =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_files (GTK_FILE_CHOOSER (dialog)) : NULL;
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; list != NULL && i < g_list_model_get_n_items (list); i++)
    g_ptr_array_add (files, g_list_model_get_item (list, i));
  if (files->len > 0 && parent != NULL)
    chosen (parent, files);
  g_object_unref (dialog);
}

static void
show_chooser (GtkFileChooserNative *chooser, SlFilesChosen chosen)
{
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  g_signal_connect (chooser, "response", G_CALLBACK (on_files_chosen), (gpointer) chosen);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
sl_choose_files (GtkWindow *parent, const char *title, SlFilesChosen chosen)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (title, parent, GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);

  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (chooser), TRUE);
  show_chooser (chooser, chosen);
}

void
sl_choose_folder (GtkWindow *parent, const char *title, SlFilesChosen chosen)
{
  show_chooser (gtk_file_chooser_native_new (title, parent, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL, NULL), chosen);
}

void
sl_choose_new_file (GtkWindow *parent, const char *title, const char *name, const char *kinds,
                    const char *const *suffixes, SlFilesChosen chosen)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (title, parent, GTK_FILE_CHOOSER_ACTION_SAVE, NULL, NULL);
  g_autoptr (GtkFileFilter) filter = gtk_file_filter_new ();

  gtk_file_filter_set_name (filter, kinds);
  for (; suffixes != NULL && *suffixes != NULL; suffixes++)
    gtk_file_filter_add_suffix (filter, *suffixes);
  if (kinds != NULL)
    gtk_file_chooser_add_filter (GTK_FILE_CHOOSER (chooser), filter);

  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), name);
  show_chooser (chooser, chosen);
}

static void
on_typed (GtkEditable *entry, AdwMessageDialog *dialog)
{
  const SlQuestion *question = g_object_get_data (G_OBJECT (dialog), "question");

  adw_message_dialog_set_response_enabled (dialog, "answer", question->accepts (gtk_editable_get_text (entry)));
}

static void
on_answered (AdwMessageDialog *dialog, const char *response, GtkWindow *parent)
{
  const SlQuestion *question = g_object_get_data (G_OBJECT (dialog), "question");
  GtkWidget *entry = gtk_widget_get_first_child (adw_message_dialog_get_extra_child (dialog));
  const char *text = gtk_editable_get_text (GTK_EDITABLE (entry));

  if (question->accepts (text) && question->chosen != NULL)
    question->chosen (parent, gtk_drop_down_get_selected (GTK_DROP_DOWN (gtk_widget_get_next_sibling (entry))), text);
  else if (question->accepts (text))
    question->answered (parent, text);
}

void
sl_confirm (GtkWindow *parent, const SlConfirmation *confirmation)
{
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG (adw_message_dialog_new (parent, confirmation->heading, confirmation->body));

  adw_message_dialog_add_responses (dialog, "close", confirmation->refusal, "confirm", confirmation->verb, NULL);
  adw_message_dialog_set_default_response (dialog, "close");
  g_signal_connect_object (dialog, "response::confirm", G_CALLBACK (confirmation->confirmed), parent,
                           G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}

void
sl_ask (GtkWindow *parent, const SlQuestion *question)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (parent, question->heading, question->body));
  GtkWidget *entry =
      g_object_new (GTK_TYPE_ENTRY, "placeholder-text", question->example, "activates-default", TRUE, NULL);
  GtkBox *fields = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 12));

  g_object_set_data_full (G_OBJECT (dialog), "question", g_memdup2 (question, sizeof *question), g_free);
  gtk_accessible_update_property (GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_PROPERTY_LABEL, question->heading, -1);
  gtk_box_append (fields, entry);
  if (question->choices != NULL)
    gtk_box_append (fields, gtk_drop_down_new_from_strings (question->choices));
  adw_message_dialog_set_extra_child (dialog, GTK_WIDGET (fields));
  adw_message_dialog_add_responses (dialog, "close", _ ("_Cancel"), "answer", question->verb, NULL);
  adw_message_dialog_set_response_appearance (dialog, "answer", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "answer");
  g_signal_connect (entry, "changed", G_CALLBACK (on_typed), dialog);
  g_signal_connect_object (dialog, "response::answer", G_CALLBACK (on_answered), parent, 0);
  on_typed (GTK_EDITABLE (entry), dialog);
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (entry);
}

void
sl_show_preferences (GtkWindow *parent, AdwPreferencesPage *page)
{
  AdwPreferencesWindow *window =
      g_object_new (ADW_TYPE_PREFERENCES_WINDOW, "transient-for", parent, "destroy-with-parent", TRUE, "search-enabled",
                    FALSE, "default-height", 420, NULL);

  adw_preferences_window_add (window, page);
  gtk_window_present (GTK_WINDOW (window));
}

/* Not as the application's help overlay, which every window would build before its first picture. */
void
sl_show_shortcuts (GtkWindow *parent)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource ("/org/spanlight/Spanlight/sl-shortcuts.ui");
  GtkWindow *window = GTK_WINDOW (gtk_builder_get_object (builder, "shortcuts"));

  gtk_window_set_transient_for (window, parent);
  gtk_window_present (window);
}

void
sl_show_about (GtkWindow *parent)
{
  g_autofree char *facts = g_strdup_printf (
      "Spanlight %s\nGTK %u.%u.%u\nlibadwaita %u.%u.%u\n%s\n", VERSION, gtk_get_major_version (),
      gtk_get_minor_version (), gtk_get_micro_version (), adw_get_major_version (), adw_get_minor_version (),
      adw_get_micro_version (), G_OBJECT_TYPE_NAME (gtk_native_get_renderer (GTK_NATIVE (parent))));

  gtk_window_present (g_object_new (
      ADW_TYPE_ABOUT_WINDOW, "transient-for", parent, "destroy-with-parent", TRUE, "application-name", "Spanlight",
      "application-icon", APP_ID, "version", VERSION, "developer-name", _ ("A viewer for traces of any size"),
      "license-type", GTK_LICENSE_MIT_X11, "comments",
      _ ("Spanlight reads Go and .NET traces, Rust's tracing logs, Chrome's trace events, pprof profiles, folded "
         "stacks, and the boots of FreeBSD, NetBSD and Linux.\n\nspanlight-cli gives the same figures to scripts."),
      "debug-info", facts, NULL));
}

G_GNUC_END_IGNORE_DEPRECATIONS

static gboolean
restore_focus (GtkWidget *window, GdkFrameClock *clock, gpointer action)
{
  if (gtk_window_get_focus (GTK_WINDOW (window)) == NULL)
    gtk_widget_activate_action (window, action, NULL);
  return G_SOURCE_REMOVE;
}

/* gtk_root_set_focus() would pass over a popover, whose keys then fail for want of a focus. */
static void
hold_focus (GtkRoot *root, GtkWidget *widget)
{
  if (GTK_IS_POPOVER (widget))
    gtk_widget_set_focusable (widget, TRUE);
  gtk_root_set_focus (root, widget);
}

static void
on_unmapped (GtkWidget *widget, gpointer action)
{
  GtkRoot *root = gtk_widget_get_root (widget);

  if (root == NULL || gtk_root_get_focus (root) != widget)
    return;
  while (widget != NULL
         && !(gtk_widget_get_mapped (widget) && (gtk_widget_get_focusable (widget) || GTK_IS_POPOVER (widget))))
    widget = gtk_widget_get_parent (widget);
  hold_focus (root, widget);
  gtk_widget_add_tick_callback (GTK_WIDGET (root), restore_focus, action, NULL);
}

static void
watch_focus (GtkWindow *window, GParamSpec *pspec, gpointer action)
{
  GtkWidget *focus = gtk_window_get_focus (window);

  if (focus != NULL && g_signal_handler_find (focus, G_SIGNAL_MATCH_FUNC, 0, 0, NULL, on_unmapped, NULL) == 0)
    g_signal_connect_after (focus, "unmap", G_CALLBACK (on_unmapped), action);
}

void
sl_guard_focus (GtkWindow *window, const char *action)
{
  g_signal_connect (window, "notify::focus-widget", G_CALLBACK (watch_focus), (gpointer) action);
}

static gboolean
close_if_popover (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused)
{
  if (GTK_IS_POPOVER (g_value_get_object (values)))
    gtk_widget_set_visible (g_value_get_object (values), FALSE);
  return TRUE;
}

static gboolean
focus_if_popover (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused)
{
  GtkWidget *widget = g_value_get_object (values);

  if (GTK_IS_POPOVER (widget) && gtk_root_get_focus (gtk_widget_get_root (widget)) == NULL)
    hold_focus (gtk_widget_get_root (widget), widget);
  return TRUE;
}

static gboolean
end_gestures (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (g_value_get_object (values));

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GtkEventController) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_GESTURE (controller))
        gtk_event_controller_reset (controller);
    }
  return TRUE;
}

void
sl_guard_widgets (void)
{
  g_type_class_unref (g_type_class_ref (GTK_TYPE_WIDGET));
  g_signal_add_emission_hook (g_signal_lookup ("map", GTK_TYPE_WIDGET), 0, focus_if_popover, NULL, NULL);
  g_signal_add_emission_hook (g_signal_lookup ("unrealize", GTK_TYPE_WIDGET), 0, end_gestures, NULL, NULL);
  if (gtk_check_version (4, 10, 3) != NULL)
    g_signal_add_emission_hook (g_signal_lookup ("unmap", GTK_TYPE_WIDGET), 0, close_if_popover, NULL, NULL);
}
