#include <glib/gi18n.h>

#include "desktop/sl-compat.h"
#include "desktop/sl-recent.h"
#include "desktop/sl-welcome.h"
#include "desktop/sl-window-private.h"
#include "io/sl-address.h"
#include "session/sl-settings.h"
#include "store/sl-slice.h"
#include "text/sl-humanize.h"
#include "text/sl-parse-units.h"
#include "widgets/common/sl-actions.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/shell/sl-preview.h"
#include "widgets/shell/sl-trace-view.h"

G_DEFINE_FINAL_TYPE (SlWindow, sl_window, ADW_TYPE_APPLICATION_WINDOW)

SlSession *
sl_window_get_session (SlWindow *self)
{
  return self->session;
}

GtkWindow *
sl_window_new_sibling (SlWindow *self, SlDocument *document)
{
  return sl_window_new (gtk_window_get_application (GTK_WINDOW (self)), self->options, document);
}

void
sl_window_say (SlWindow *self, const char *message)
{
  g_autofree char *printable = sl_text_printable (message);
  g_autofree char *markup = g_markup_escape_text (printable, -1);

  if (self->toast != NULL)
    adw_toast_dismiss (self->toast);
  g_set_weak_pointer (&self->toast, adw_toast_new (markup));
  adw_toast_set_timeout (self->toast, 3 + (guint) MIN (strlen (message) / 20, 7));
  adw_toast_overlay_add_toast (self->toasts, self->toast);
}

/* Made as it is opened, which keeps it out of the time to the first picture. */
static void
make_menu (GtkMenuButton *button, gpointer data)
{
  SlWindow *self = data;
  GtkWidget *view = adw_bin_get_child (self->trace_bin);
  g_autoptr (GMenu) menu = g_menu_new ();

  for (int i = 0; i < g_menu_model_get_n_items (self->menu); i++)
    {
      g_autoptr (GMenuItem) section = g_menu_item_new_from_model (self->menu, i);
      g_menu_append_item (menu, section);
    }
  if (view != NULL)
    g_menu_insert_section (menu, 1, NULL, sl_trace_view_get_menu (SL_TRACE_VIEW (view)));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

/* Once, when the trace has been read or is left. */
static void
add_to_recent (SlWindow *self)
{
  if (self->is_recent || adw_bin_get_child (self->trace_bin) == NULL)
    return;
  self->is_recent = TRUE;
  sl_recent_add (self->session->document);
  if (sl_session_peek (self->session)->state == SL_READ_ALL)
    sl_window_tell_recording (self);
}

static void
set_trace_view (SlWindow *self, SlTraceView *view)
{
  g_autoptr (GSimpleActionGroup) actions = view != NULL ? sl_actions_new (self->session) : NULL;
  gboolean has_details = view != NULL && sl_store_get_profile (sl_session_get_store (self->session)) == NULL;

  gtk_widget_insert_action_group (GTK_WIDGET (self), "trace", G_ACTION_GROUP (actions));
  adw_view_switcher_set_stack (self->switcher, view != NULL ? sl_trace_view_get_pages (view) : NULL);
  gtk_stack_set_visible_child_name (self->title_stack, view != NULL ? "switcher" : "title");
  gtk_widget_insert_action_group (GTK_WIDGET (self), "view", view != NULL ? sl_trace_view_get_actions (view) : NULL);
  gtk_widget_set_visible (self->back_button, view != NULL);
  gtk_widget_set_visible (self->search_button, view != NULL);
  gtk_widget_set_visible (self->details_button, has_details);
  g_action_map_remove_action (G_ACTION_MAP (self), "details");
  adw_bin_set_child (self->preview_bin, NULL);
  sl_widget_release_focus (GTK_WIDGET (self->trace_bin));
  adw_bin_set_child (self->trace_bin, GTK_WIDGET (view));
  if (view == NULL)
    return;

  g_autoptr (GPropertyAction) details = g_property_action_new ("details", view, "shows-details");
  if (has_details)
    g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (details));
  gtk_stack_set_visible_child_name (self->states, "trace");
  sl_trace_view_focus_page (view);
  sl_marks_open (self->session->marks);
  self->is_recent = FALSE;
  if (sl_session_peek (self->session)->state >= SL_READ_ALL)
    add_to_recent (self);
}

static void
show_status (SlWindow *self, AdwStatusPage *page, const char *title_format, const char *description)
{
  g_autofree char *name = sl_text_printable (sl_document_get_name (self->session->document));
  g_autofree char *title = g_strdup_printf (title_format, name);
  g_autofree char *markup = g_markup_escape_text (description, -1);

  adw_status_page_set_title (page, title);
  adw_status_page_set_description (page, markup);
  gtk_stack_set_visible_child (self->states, GTK_WIDGET (page));
}

static void
show_welcome (SlWindow *self)
{
  if (adw_bin_get_child (self->welcome_bin) == NULL)
    adw_bin_set_child (self->welcome_bin, sl_welcome_new ());
  gtk_stack_set_visible_child_name (self->states, "empty");
  sl_welcome_focus (adw_bin_get_child (self->welcome_bin));
}

static void
enable_actions (SlWindow *self)
{
  SlDocument *document = self->session != NULL ? self->session->document : NULL;
  const SlDocumentState *known = document != NULL ? sl_document_peek (document) : &(SlDocumentState){ 0 };
  gboolean can_reload = document != NULL;
  gboolean has_pages = known->lod_tree != NULL && adw_bin_get_child (self->trace_bin) != NULL;
  gboolean has_timeline = has_pages && sl_store_get_profile (sl_lod_tree_get_store (known->lod_tree)) == NULL;

  for (guint i = 0; can_reload && i < sl_document_get_inputs (document)->len; i++)
    can_reload = !g_str_equal (sl_input_get_path (sl_document_get_inputs (document)->pdata[i]), "-");
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.reload", can_reload && !sl_document_is_recording (document));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.follow", can_reload && known->has_grown);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.correct-clock",
                                 can_reload && has_timeline && known->status.n_subtraces > 1);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.locate-source", sl_settings_get_default () != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.export", has_pages);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.export-spans", has_timeline);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.compare", has_pages);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.go-to-time", has_timeline);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.longest", has_timeline && known->boot == NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.save-range",
                                 has_pages && sl_slice_get_suffix (sl_lod_tree_get_store (known->lod_tree)) != NULL
                                     && !sl_range_is_empty (sl_view_state_peek (self->session->view)->range));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.save-boot",
                                 known->boot != NULL
                                     && sl_store_get_boot_facts (known->boot->store)->shareable != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.set-tick-rate",
                                 known->status.guesses_rate || known->status.uses_given_rate);
}

static void
show_opening (SlWindow *self)
{
  const GPtrArray *inputs = sl_document_get_inputs (self->session->document);

  if (adw_bin_get_child (self->preview_bin) == NULL)
    adw_bin_set_child (self->preview_bin, sl_preview_new (self->session->document));
  if (sl_is_address (sl_input_get_path (inputs->pdata[0])))
    show_status (self, self->opening_page, _ ("Recording From %s"),
                 _ ("A trace is shown from its first second on, and a profile once it is complete."));
  else
    show_status (self, self->opening_page, _ ("Opening %s"),
                 sl_input_is_followed (inputs->pdata[0])
                     ? _ ("The trace is shown as soon as its writer has flushed a part of it.")
                     : "");
}

static void
on_document_changed (SlWindow *self)
{
  const SlDocumentState *known = sl_session_peek (self->session);

  enable_actions (self);
  if (known->state >= SL_READ_ALL)
    {
      add_to_recent (self);
      adw_bin_set_child (self->preview_bin, NULL);
    }
  if (adw_bin_get_child (self->trace_bin) != NULL)
    return;

  gboolean is_settled = sl_window_settle_files (self);

  if (is_settled && known->lod_tree != NULL && known->status.n_linked > 0)
    {
      set_trace_view (self, SL_TRACE_VIEW (sl_trace_view_new (self->session)));
      enable_actions (self);
    }
  else if (!is_settled || known->state == SL_READING)
    show_opening (self);
  else if (known->state == SL_READ_ALL || known->error != NULL)
    {
      g_autofree char *warnings = known->warnings != NULL ? g_strjoinv (" ", known->warnings) : NULL;
      const char *empty = _ ("The trace holds no events. Record it again, and let the program finish writing it.");
      show_status (self, self->unreadable_page, _ ("Cannot Show %s"),
                   known->error != NULL                      ? known->error
                   : warnings != NULL && warnings[0] != '\0' ? warnings
                                                             : empty);
    }
  else
    show_welcome (self);
}

static void
show_other (SlWindow *self, const SlListedSpan *span)
{
  SlDocument *document = sl_session_get_other (self->session)->document;

  if (self->other_window == NULL || self->other_window->session == NULL
      || self->other_window->session->document != document)
    g_set_weak_pointer (&self->other_window, SL_WINDOW (sl_window_new_sibling (self, document)));
  sl_selection_show_listed (self->other_window->session->selection, span);
  gtk_window_present (GTK_WINDOW (self->other_window));
}

static void
drop_session (SlWindow *self)
{
  if (self->session == NULL)
    return;
  sl_job_cancel (&self->exporting);
  sl_job_cancel (&self->exporting_spans);
  sl_job_cancel (&self->saving);
  g_clear_handle_id (&self->parting_id, g_source_remove);
  g_clear_handle_id (&self->asking_id, g_source_remove);
  g_clear_handle_id (&self->parting_other_id, g_source_remove);
  g_signal_handlers_disconnect_by_func (self->session, sl_window_on_other_changed, self);
  g_signal_handlers_disconnect_by_data (self->session->document, self);
  g_signal_handlers_disconnect_by_data (self->session->view, self);
  add_to_recent (self);
  set_trace_view (self, NULL);
  sl_marks_save_view (self->session->marks);
  g_clear_object (&self->session);
}

void
sl_window_set_document (SlWindow *self, SlDocument *document, const SlViewValues *values)
{
  g_autofree char *name = sl_text_printable (sl_document_get_name (document));
  g_autofree char *title = g_strdup_printf ("%s – Spanlight", name);
  SlSession *session = sl_session_new (document, values);

  drop_session (self);
  self->session = session;
  gtk_window_set_title (GTK_WINDOW (self), title);

  g_signal_connect_object (document, "changed", G_CALLBACK (on_document_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "stats-changed", G_CALLBACK (sl_window_check_reading), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "show-other", G_CALLBACK (show_other), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "other-changed", G_CALLBACK (sl_window_on_other_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session->view, "message", G_CALLBACK (sl_window_say), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session->view, "notify", G_CALLBACK (enable_actions), self, G_CONNECT_SWAPPED);
  on_document_changed (self);
}

static gboolean
is_time (const char *text)
{
  return sl_parse_instant (text, 1, &(gint64){ 0 }, NULL);
}

static void
go_to (GtkWindow *window, const char *text)
{
  sl_view_state_go_to (SL_WINDOW (window)->session->view, text);
}

static void
ask_time (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gboolean has_clock = sl_session_peek (SL_WINDOW (widget)->session)->status.wall_clock != 0;

  sl_ask (GTK_WINDOW (widget),
          &(SlQuestion){ _ ("Go To Time"),
                         has_clock ? _ ("A time from the trace's start, a time of day in this computer's zone, or a "
                                        "log's time stamp as in ISO 8601.")
                                   : _ ("A time from the trace's start."),
                         has_clock ? _ ("1.5s, or 14:02:35.630") : "1.5s", _ ("_Go"), is_time, go_to });
}

static void
add_source_folder (SlWindow *self, const char *const *paths)
{
  sl_settings_add_source_folder (sl_settings_get_default (), paths[0]);
}

static void
on_source_located (GtkWindow *window, GPtrArray *files)
{
  sl_window_use_files (window, files, add_source_folder);
}

static void
locate_source (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sl_choose_folder (GTK_WINDOW (widget), _ ("Choose the Project's Folder"), on_source_located);
}

static void
show_longest (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sl_trace_view_show_longest (SL_TRACE_VIEW (adw_bin_get_child (SL_WINDOW (widget)->trace_bin)));
}

static void
stop (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sl_document_stop (SL_WINDOW (widget)->session->document);
}

static void
say_action (GtkWidget *widget, const char *action, GVariant *message)
{
  sl_window_say (SL_WINDOW (widget), g_variant_get_string (message, NULL));
}

GtkWindow *
sl_window_new (GtkApplication *application, const SlStoreOptions *options, SlDocument *document)
{
  SlWindow *self = g_object_new (SL_TYPE_WINDOW, "application", application, NULL);

  self->options = options;

  if (document != NULL)
    sl_window_set_document (self, document, NULL);
  else
    show_welcome (self);
  return GTK_WINDOW (self);
}

static void
sl_window_dispose (GObject *object)
{
  drop_session (SL_WINDOW (object));
  g_clear_weak_pointer (&SL_WINDOW (object)->toast);
  g_clear_weak_pointer (&SL_WINDOW (object)->other_window);
  G_OBJECT_CLASS (sl_window_parent_class)->dispose (object);
}

static void
sl_window_class_init (SlWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_window_dispose;
  gtk_widget_class_install_action (widget_class, "win.say", "s", say_action);
  gtk_widget_class_install_action (widget_class, "win.stop", NULL, stop);
  sl_window_class_install_opening (widget_class);
  sl_window_class_install_reloading (widget_class);
  sl_window_class_install_comparing (widget_class);
  sl_window_class_install_exports (widget_class);
  sl_window_class_install_files (widget_class);
  sl_window_class_install_recording (widget_class);
  gtk_widget_class_install_action (widget_class, "win.go-to-time", NULL, ask_time);
  gtk_widget_class_install_action (widget_class, "win.locate-source", NULL, locate_source);
  gtk_widget_class_install_action (widget_class, "win.longest", NULL, show_longest);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/spanlight/Spanlight/sl-window.ui");
  gtk_widget_class_bind_template_child (widget_class, SlWindow, back_button);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, search_button);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, details_button);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, title_stack);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, states);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, switcher);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, opening_page);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, unreadable_page);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, preview_bin);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, trace_bin);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, welcome_bin);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, menu_button);
  gtk_widget_class_bind_template_child (widget_class, SlWindow, menu);
}

/* Another window may have changed them. */
static void
reread_marks (SlWindow *self)
{
  if (self->session != NULL && gtk_window_is_active (GTK_WINDOW (self)))
    sl_marks_reread (self->session->marks);
}

static void
sl_window_init (SlWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  /* Tabs that are all as wide as the widest would leave no room for their padding on a small screen. */
  g_object_set (gtk_widget_get_layout_manager (GTK_WIDGET (self->switcher)), "homogeneous", FALSE, NULL);
  gtk_menu_button_set_create_popup_func (self->menu_button, make_menu, self, NULL);
  enable_actions (self);
  sl_guard_focus (GTK_WINDOW (self), "view.focus-page");
  g_signal_connect (self, "notify::is-active", G_CALLBACK (reread_marks), NULL);
  g_signal_connect (self, "close-request", G_CALLBACK (sl_window_ask_before_closing), NULL);
  sl_window_accept_drops (self);
}
