#include "gui/driver.h"

#include <glib/gstdio.h>
#include <locale.h>

#include "support/answers.h"

#define PATIENCE ((gint64) 60 * G_USEC_PER_SEC)

static SlApplication *application;

gint64
driver_get_deadline (void)
{
  return g_get_monotonic_time () + PATIENCE;
}

void
driver_turn (gint64 deadline, const char *awaited)
{
  GtkWindow *window = gtk_application_get_active_window (GTK_APPLICATION (application));

  if (g_get_monotonic_time () > deadline)
    g_error ("Waited in vain at %s. The window says: %s", awaited, window != NULL ? collect_text (window) : "");
  if (!g_main_context_iteration (NULL, FALSE))
    g_usleep (1000);
}

void
driver_init (int *argc, char ***argv)
{
  init_tests (argc, argv);
  setlocale (LC_ALL, "");
  application = sl_application_new ();
  g_assert_true (g_application_register (G_APPLICATION (application), NULL, NULL));
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, "gtk-font-name", "Cantarell 11", NULL);
}

static void
note_end (GObject *process, GAsyncResult *result, gpointer has_ended)
{
  g_assert_true (g_subprocess_wait_check_finish (G_SUBPROCESS (process), result, NULL));
  *(gboolean *) has_ended = TRUE;
}

void
driver_do (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *words = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *command = g_strconcat ("xdotool ", words, NULL);
  g_auto (GStrv) argv = g_strsplit (command, " ", -1);
  g_autoptr (GSubprocess) process = g_subprocess_newv ((const char *const *) argv, G_SUBPROCESS_FLAGS_NONE, NULL);
  gboolean has_ended = FALSE;

  g_assert_nonnull (process);
  g_subprocess_wait_check_async (process, NULL, note_end, &has_ended);
  AWAIT (has_ended);
  gdk_display_sync (gdk_display_get_default ());
  /* Motion and scrolling are delivered with the next frame. */
  gint64 later = g_get_monotonic_time () + 40 * G_TIME_SPAN_MILLISECOND;
  AWAIT (g_get_monotonic_time () > later && !g_main_context_pending (NULL));
}

/* With no window manager, a window lies at the screen's origin. */
void
driver_point_at (gpointer widget, double x, double y)
{
  double left, top;

  gtk_widget_translate_coordinates (widget, GTK_WIDGET (gtk_widget_get_root (widget)), x, y, &x, &y);
  gtk_native_get_surface_transform (GTK_NATIVE (gtk_widget_get_root (widget)), &left, &top);
  driver_do ("mousemove %d %d", (int) (left + x), (int) (top + y));
}

void
driver_click_label (gpointer root, const char *text)
{
  AWAIT (find_label (root, text) != NULL && gtk_widget_get_width (find_label (root, text)) > 0);
  driver_point_at (find_label (root, text), 6, gtk_widget_get_height (find_label (root, text)) / 2.0);
  driver_do ("click 1");
}

gboolean
driver_shows (gpointer root, const char *text)
{
  g_autofree char *shown = collect_text (root);
  return strstr (shown, text) != NULL;
}

void
driver_focus (gpointer window)
{
  const char *title = gtk_window_get_title (GTK_WINDOW (window));
  g_autofree char *word = g_strndup (title, strcspn (title, " "));

  /* Another window that is just opening may take the focus first. */
  for (gint64 deadline = driver_get_deadline (); !gtk_window_is_active (GTK_WINDOW (window));
       driver_turn (deadline, G_STRLOC))
    driver_do ("search --sync --onlyvisible --name ^%s windowfocus", word);
}

SlWindow *
driver_open (const char *path, const SlStoreOptions *options)
{
  return driver_open_files ((const char *const[]){ path, NULL }, options);
}

SlWindow *
driver_open_files (const char *const *paths, const SlStoreOptions *options)
{
  g_autoptr (GPtrArray) inputs = sl_inputs_new (paths);
  g_autoptr (SlDocument) document = inputs->len > 0 ? sl_document_new (inputs, options, NULL) : NULL;
  GtkWindow *window = sl_window_new (GTK_APPLICATION (application), sl_application_get_options (application), document);

  gtk_window_present (window);
  AWAIT (gtk_widget_get_width (GTK_WIDGET (window)) > 0);
  driver_focus (SL_WINDOW (window));
  return SL_WINDOW (window);
}

SlWindow *
driver_open_sample (const char *title)
{
  SlWindow *window = driver_open (NULL, NULL);

  if (find_label (window, title) == NULL)
    driver_click_label (window, "More Samples");
  AWAIT (find_label (window, title) != NULL && gtk_widget_get_width (find_label (window, title)) > 0);
  gtk_widget_grab_focus (gtk_widget_get_ancestor (find_label (window, title), GTK_TYPE_LIST_BOX_ROW));
  driver_do ("key Return");
  return window;
}

SlTimelineView *
driver_await_timeline (SlWindow *window)
{
  AWAIT (sl_window_get_session (window) != NULL
         && sl_session_peek (sl_window_get_session (window))->state == SL_READ_ALL);

  SlSession *session = sl_window_get_session (window);

  /* A stored view may yet choose the page. */
  AWAIT (!sl_marks_are_opening (session->marks));
  if (sl_view_state_peek (session->view)->page == SL_PAGE_OVERVIEW)
    sl_view_state_set_page (session->view, SL_PAGE_TIMELINE);

  SlTimelineView *timeline = find_widget (window, SL_TYPE_TIMELINE_VIEW);
  g_assert_nonnull (timeline);
  AWAIT (sl_timeline_view_is_settled (timeline));
  return timeline;
}

void
driver_forget_marks (void)
{
  g_autofree char *folder = sl_bookmark_store_dup_folder ();
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      g_assert_cmpint (g_unlink (path), ==, 0);
    }
}

void
driver_close (SlWindow *window)
{
  driver_close_keeping_marks (window);
  driver_forget_marks ();
}

void
driver_close_keeping_marks (SlWindow *window)
{
  g_autoptr (GObject) weak = NULL;
  GWeakRef session;

  g_weak_ref_init (&session, sl_window_get_session (window));
  driver_do ("key ctrl+w");
  AWAIT (gtk_application_get_windows (GTK_APPLICATION (application)) == NULL);
  /* Nothing may keep the trace open. */
  weak = g_weak_ref_get (&session);
  g_assert_null (weak);
  g_weak_ref_clear (&session);
}

void
driver_answer (const char *title, const char *text)
{
  driver_do ("search --sync --onlyvisible --name ^%s windowfocus --sync sleep 0.3 key ctrl+a", title);
  driver_do ("type %s", text);
  /* A file chooser's completion may have come late, and left its text after the cursor. */
  driver_do ("key shift+End Delete Return");
}

static GtkWindow *
find_window (const char *title)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *link = windows; link != NULL; link = link->next)
    if (g_strcmp0 (gtk_window_get_title (link->data), title) == 0 && gtk_widget_get_mapped (link->data))
      return link->data;
  return NULL;
}

GtkWindow *
driver_await_dialog (const char *title)
{
  AWAIT (find_window (title) != NULL);
  driver_focus (find_window (title));
  return find_window (title);
}
