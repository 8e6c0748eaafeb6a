/* What belongs to the application and to no one view: ways of opening, the kept index, and preferences. */

#include <sys/stat.h>

#include "config.h"
#include "desktop/sl-preferences.h"
#include "gui/driver.h"
#include "io/sl-disk-cache.h"
#include "session/sl-settings.h"
#include "support/answers.h"
#include "widgets/timeline/sl-mark-list.h"
#include "writers/go-simulation.h"
#include "writers/packers.h"

static const SlStoreOptions defaults;

static GBytes *
simulate (void)
{
  return go_simulate (&(GoSimulation){ 2, 26, 12, 3, 1800000, 100000, 2000 }, NULL, NULL);
}

static guint64
count_regions (SlWindow *window)
{
  const SlDocumentState *known = sl_session_peek (sl_window_get_session (window));

  return known->lod_tree != NULL ? sl_lod_tree_count_spans (known->lod_tree, SL_KIND_REGION) : 0;
}

/* The writer sends half, and the rest when it gets a line. */
static void
test_packed_and_arriving (gconstpointer format)
{
  g_autoptr (GBytes) plain = simulate (), bytes = (g_str_equal (format, "gzip") ? pack_gzip : pack_zstd) (plain);
  g_autofree char *path = save_bytes (format, bytes), *fifo = g_strconcat (path, ".fifo", NULL),
                  *half = g_strdup_printf ("%zu", g_bytes_get_size (bytes) / 2);

  g_assert_cmpint (mkfifo (fifo, 0600), ==, 0);

  g_autoptr (GSubprocess) writer = g_subprocess_new (
      G_SUBPROCESS_FLAGS_STDIN_PIPE, NULL, "sh", "-c",
      "{ head -c $2 \"$0\"; read -r _; tail -c +$(($2 + 1)) \"$0\"; } >\"$1\"", path, fifo, half, NULL);
  SlWindow *window = driver_open (fifo, &defaults);

  AWAIT (driver_shows (window, "partly read") && count_regions (window) > 100);

  guint64 n_early = count_regions (window);

  g_assert_true (g_output_stream_close (g_subprocess_get_stdin_pipe (writer), NULL, NULL));
  driver_await_timeline (window);
  g_assert_cmpuint (count_regions (window), >, n_early * 3 / 2);
  driver_close (window);
}

static char *
open_and_tell_workloads (const char *path, gboolean is_restored)
{
  SlWindow *window = driver_open (path, &defaults);

  driver_await_timeline (window);
  g_assert_cmpint (sl_session_peek (sl_window_get_session (window))->status.is_restored, ==, is_restored);
  driver_do ("key alt+3");
  AWAIT (driver_shows (window, "|RAFT|"));

  char *text = collect_text (find_widget (window, GTK_TYPE_COLUMN_VIEW));

  driver_close (window);
  return text;
}

static void
test_second_opening (void)
{
  g_autoptr (GBytes) bytes = simulate ();
  g_autofree char *path = save_bytes ("twice.trace", bytes), *first = open_and_tell_workloads (path, FALSE);

  g_assert_nonnull (strstr (first, "|RAFT|"));
  assert_told (open_and_tell_workloads (path, TRUE), first);
}

static gboolean
file_holds (const char *path, const char *text)
{
  g_autofree char *contents = NULL;

  return g_file_get_contents (path, &contents, NULL, NULL) && strstr (contents, text) != NULL;
}

static void
restore_stored (const char *name, const char *home, const char *folder)
{
  g_autofree char *from = g_build_filename (g_getenv ("SPANLIGHT_SAMPLES"), "../../tests/gui/stored-by-4f3aafb", name,
                                            NULL),
                  *parent = g_build_filename (home, folder, NULL), *to = g_build_filename (parent, name, NULL),
                  *contents = NULL;

  g_mkdir_with_parents (parent, 0700);
  g_assert_true (g_file_get_contents (from, &contents, NULL, NULL) && g_file_set_contents (to, contents, -1, NULL));
}

/* The released window wrote these files, after a user's keys had marked, pinned, zoomed and chosen a budget. */
static void
test_stored_by_release (void)
{
  const SlRange marked = { 3329725, 10174136 };
  g_autofree char *path = g_build_filename (g_getenv ("SPANLIGHT_SAMPLES"), "kv-server-go1.19.trace.zst", NULL);

  restore_stored ("settings.ini", g_get_user_config_dir (), "spanlight");
  restore_stored ("154654-b0e0eac23c552de25d52a807b5c2e68d3c8e8e6ec4fa487e79736e35145d48bb.ini", g_get_user_data_dir (),
                  "spanlight/marks");

  g_autoptr (GSettings) settings = sl_settings_new ();
  SlWindow *window = driver_open (path, &defaults);
  SlSession *session = sl_window_get_session (window);
  const SlViewValues *values = sl_view_state_peek (session->view);

  g_assert_cmpuint (sl_settings_get_memory (settings), ==, (guint64) 96 * 1024 * 1024);
  driver_await_timeline (window);
  AWAIT (sl_range_equal (values->view, (SlRange){ 34222055, 102666165 }) && sl_range_equal (values->range, marked));

  const SlLayout *layout = sl_view_state_get_layout (session->view);
  const SlBookmarks *stored = sl_marks_peek (session->marks);

  g_assert_null (sl_marks_get_fault (session->marks));
  assert_told (sl_layout_describe_row (layout, values->top_row), "Goroutine 22");
  g_assert_cmpuint (stored->marks.len, ==, 2);
  g_assert_cmpstr (stored->marks.at[0].note, ==, "cache miss; \\ é = \"x\"");
  g_assert_cmpstr (stored->marks.at[1].note, ==, "the range");
  g_assert_true (sl_range_equal (stored->marks.at[1].time, marked));

  sl_marks_show (session->marks, stored->marks.at[0].id);
  AWAIT (sl_selection_get_details (session->selection) != NULL);

  const SlDetails *details = sl_selection_get_details (session->selection);

  g_assert_cmpstr (details->callsite->name, ==, "storage.read");
  g_assert_cmpstr (details->track, ==, "Goroutine 27");
  g_assert_true (sl_range_equal ((SlRange){ details->ref.start, details->ref.end }, marked));
  g_assert_true (sl_layout_is_pinned (layout, details->ref.row));
  driver_close (window);
}

static void
note_change (SlViewState *view, GParamSpec *property, GString *told)
{
  g_string_append_printf (told, "%s on page %d; ", property->name, sl_view_state_peek (view)->page);
}

/* Only what changes is notified, and only when all of it has. */
static void
test_view_state (void)
{
  g_autoptr (GBytes) bytes = simulate ();
  g_autofree char *path = save_bytes ("watched.trace", bytes), *search = NULL;
  SlWindow *window = driver_open (path, &defaults);
  SlViewState *view = sl_window_get_session (window)->view;
  g_autoptr (GString) told = g_string_new (NULL);

  driver_await_timeline (window);

  SlViewValues values = *sl_view_state_peek (view);

  g_signal_connect (view, "notify", G_CALLBACK (note_change), told);
  sl_view_state_remember (view);
  values.search = "RAFT";
  values.page = SL_PAGE_OVERVIEW;
  sl_view_state_set (view, &values);
  g_object_set (view, "search", "RAFT", NULL);
  g_object_get (view, "search", &search, NULL);
  g_assert_cmpstr (search, ==, "RAFT");
  sl_view_state_travel (view, -1);
  g_assert_cmpstr (told->str, ==, "search on page 5; page on page 5; page on page 0; ");
  g_signal_handlers_disconnect_by_data (view, told);
  driver_close (window);
}

static void
test_preferences (void)
{
  g_autoptr (GBytes) bytes = simulate ();
  g_autofree char *path = save_bytes ("preferred.trace", bytes),
                  *settings = g_build_filename (g_get_user_config_dir (), "spanlight", "settings.ini", NULL);
  SlWindow *window = driver_open (path, &defaults);

  driver_await_timeline (window);
  driver_do ("key ctrl+comma");

  GtkWindow *preferences = driver_await_dialog ("Preferences");
  SlStore *store = sl_session_get_store (sl_window_get_session (window));

  gtk_widget_grab_focus (find_widget (preferences, GTK_TYPE_SPIN_BUTTON));
  driver_do ("key ctrl+a type 64");
  driver_do ("key Tab");
  AWAIT (sl_store_get_status (store).cache_budget <= (gsize) 64 * 1024 * 1024 && file_holds (settings, "memory=64"));

  g_assert_true (driver_shows (preferences, "of at most 2.0"));
  driver_do ("key alt+c");
  AWAIT (driver_shows (preferences, "None are kept"));

  g_autoptr (GArray) uses = sl_disk_cache_list ();

  g_assert_cmpuint (uses->len, ==, 0);
  gtk_window_destroy (preferences);
  driver_focus (window);
  driver_close (window);
}

static void
test_recent (void)
{
  g_autoptr (GBytes) bytes = simulate (), junk = g_bytes_new_static ("junk", 4);
  g_autofree char *path = save_bytes ("a <b> & c.trace", bytes), *junk_path = save_bytes ("junk.trace", junk);
  SlWindow *window = driver_open (junk_path, &defaults);

  AWAIT (driver_shows (window, "Cannot Show"));
  driver_close (window);
  driver_await_timeline (window = driver_open (path, &defaults));
  guint64 n_regions = count_regions (window);
  driver_close (window);

  window = driver_open_files ((const char *const[]){ NULL }, &defaults);
  g_assert_true (driver_shows (window, "|Recent|a <b> & c.trace|Go · "));
  g_assert_false (driver_shows (window, "junk.trace"));
  driver_click_label (window, "a <b> & c.trace");
  driver_await_timeline (window);
  g_assert_cmpuint (count_regions (window), ==, n_regions);
  driver_close (window);
}

/* As the file manager drops it. */
static void
test_drop (void)
{
  g_autoptr (GBytes) bytes = simulate ();
  g_autofree char *path = save_bytes ("dropped.trace", bytes);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  SlWindow *window = driver_open_files ((const char *const[]){ NULL }, &defaults);
  GtkWidget *source = find_label (window, "See Where the Time Went");
  GtkDragSource *drag = gtk_drag_source_new ();
  g_autoptr (GdkContentProvider) content = gdk_content_provider_new_typed (GDK_TYPE_FILE_LIST, &(GSList){ file });

  gtk_drag_source_set_content (drag, content);
  gtk_widget_add_controller (source, GTK_EVENT_CONTROLLER (drag));
  driver_point_at (source, gtk_widget_get_width (source) / 2.0, 10);
  driver_do ("mousedown 1 sleep 0.2 mousemove_relative 30 0 sleep 0.2 mousemove_relative 30 0 sleep 0.2 "
             "mousemove_relative 30 9 sleep 0.2 mouseup 1");
  driver_await_timeline (window);
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (window)), ==, "dropped.trace – Spanlight");
  driver_close (window);
}

static void
test_windows (void)
{
  GtkApplication *application = GTK_APPLICATION (g_application_get_default ());
  SlWindow *window = driver_open_files ((const char *const[]){ NULL }, &defaults);

  driver_do ("key ctrl+question");
  GtkWindow *dialog = driver_await_dialog ("Shortcuts");
  g_assert_true (driver_shows (dialog, "|Compare With|"));
  gtk_window_destroy (dialog);

  gtk_widget_activate_action (GTK_WIDGET (window), "app.about", NULL);
  dialog = driver_await_dialog ("About");
  g_assert_true (driver_shows (dialog, VERSION));
  gtk_window_destroy (dialog);

  driver_focus (window);
  driver_do ("key ctrl+n");
  AWAIT (g_list_length (gtk_application_get_windows (application)) == 2);
  driver_do ("key ctrl+q");
  AWAIT (gtk_application_get_windows (application) == NULL);
}

static void
test_reload_under_popover (void)
{
  g_autoptr (GBytes) bytes = simulate ();
  g_autofree char *path = save_bytes ("popover.trace", bytes);
  SlWindow *window = driver_open (path, &defaults);

  driver_await_timeline (window);
  driver_do ("key ctrl+m");

  GtkWidget *popover = find_widget (window, SL_TYPE_MARK_LIST);
  AWAIT (gtk_widget_get_mapped (popover));
  g_object_add_weak_pointer (G_OBJECT (popover), (gpointer *) &popover);
  gtk_widget_activate_action (GTK_WIDGET (window), "win.reload", NULL);
  AWAIT (popover == NULL);
  driver_await_timeline (window);
  driver_do ("key alt+3");
  AWAIT (driver_shows (window, "|RAFT|"));
  driver_close (window);
}

/* A press that sees no release must not keep the trace open, which driver_close() checks. */
static void
test_unfinished_press (gconstpointer gesture)
{
  g_autofree char *path = g_build_filename (g_getenv ("SPANLIGHT_SAMPLES"), "clang.json.zst", NULL);
  SlWindow *window = driver_open (path, &(SlStoreOptions){ 0 });

  driver_point_at (driver_await_timeline (window), 500, 100);
  driver_do ("%s", (const char *) gesture);
  driver_close (window);
  driver_do ("mouseup 1");
}

static void
test_pages_without_data (void)
{
  g_autofree char *folded = g_build_filename (g_getenv ("SPANLIGHT_SAMPLES"), "shop.folded.zst", NULL);
  g_autofree char *chrome = g_build_filename (g_getenv ("SPANLIGHT_SAMPLES"), "clang.json.zst", NULL);
  SlWindow *window = driver_open (folded, &(SlStoreOptions){ 0 });

  AWAIT (driver_shows (window, "Overview|Flame Graph|shop.folded.zst|"));
  driver_do ("key alt+1 alt+3 alt+4");
  g_assert_cmpint (sl_view_state_peek (sl_window_get_session (window)->view)->page, ==, SL_PAGE_FLAME);
  driver_close (window);

  window = driver_open (chrome, &(SlStoreOptions){ 0 });
  driver_await_timeline (window);
  sl_view_state_set_range (sl_window_get_session (window)->view, (SlRange){ 1, 2 });
  driver_do ("key alt+3");
  AWAIT (driver_shows (window, "|No Workloads|No such span starts in the range."));
  driver_do ("sleep 0.1 key Escape");
  AWAIT (driver_shows (window, "|Count|Total|") && !driver_shows (window, "|No Workloads|"));
  driver_close (window);
}

int
main (int argc, char **argv)
{
  driver_init (&argc, &argv);
  g_test_add_data_func ("/application/gzip-while-it-arrives", "gzip", test_packed_and_arriving);
  g_test_add_data_func ("/application/zstd-while-it-arrives", "zstd", test_packed_and_arriving);
  g_test_add_func ("/application/second-opening", test_second_opening);
  g_test_add_func ("/application/preferences", test_preferences);
  g_test_add_func ("/application/stored-by-the-release", test_stored_by_release);
  g_test_add_func ("/application/view-state", test_view_state);
  g_test_add_func ("/application/recent", test_recent);
  g_test_add_func ("/application/windows", test_windows);
  g_test_add_func ("/application/reload-under-a-popover", test_reload_under_popover);
  g_test_add_func ("/application/drop", test_drop);
  g_test_add_data_func ("/application/closing/after-a-menu", "mousedown 3 sleep 0.3 mouseup 3 key Escape sleep 0.2",
                        test_unfinished_press);
  g_test_add_data_func ("/application/closing/in-a-drag", "mousedown 1", test_unfinished_press);
  g_test_add_func ("/application/pages-without-data", test_pages_without_data);
  return g_test_run ();
}
