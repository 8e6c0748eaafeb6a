/* Following, recording and opening several files, in the real window. */

#include <fcntl.h>
#include <unistd.h>

#include "gui/driver.h"
#include "support/answers.h"
#include "support/pprof-server.h"
#include "widgets/common/sl-chart.h"
#include "widgets/shell/sl-preview.h"
#include "writers/go-simulation.h"

static const SlDocumentState *
known_by (SlWindow *window)
{
  return sl_session_peek (sl_window_get_session (window));
}

static SlRange
view_of (SlWindow *window)
{
  return sl_view_state_peek (sl_window_get_session (window)->view)->view;
}

static GBytes *
simulate (guint32 seed, guint version)
{
  return go_simulate (&(GoSimulation){ seed, version, 20, 4, 300000, 20000, 2000 }, NULL, NULL);
}

/* Appends the fifth that has this number. */
static void
append (int fd, GBytes *bytes, gsize fifth)
{
  gsize size = g_bytes_get_size (bytes), from = size * fifth / 5, to = size * (fifth + 1) / 5;

  g_assert_cmpint (write (fd, (const char *) g_bytes_get_data (bytes, NULL) + from, to - from), ==,
                   (gssize) (to - from));
}

static void
append_and_await (SlWindow *window, int fd, GBytes *bytes, gsize fifth)
{
  guint frontier = known_by (window)->frontier;

  append (fd, bytes, fifth);
  AWAIT (known_by (window)->frontier > frontier);
}

static void
test_following (void)
{
  g_autoptr (GBytes) bytes = simulate (1, 26), empty = g_bytes_new ("", 0);
  g_autofree char *path = save_bytes ("growing", empty);
  int fd = open (path, O_WRONLY);

  append (fd, bytes, 0);

  SlWindow *window = driver_open (path, &(SlStoreOptions){ 0 });

  driver_await_timeline (window);
  g_assert_false (driver_shows (window, "damaged"));
  append (fd, bytes, 1);
  AWAIT (driver_shows (window, "The file has grown"));
  driver_do ("key alt+f");
  AWAIT (driver_shows (window, "|Following|"));

  driver_do ("key ctrl+plus ctrl+plus d d d d d d d d d d d d");
  append_and_await (window, fd, bytes, 2);
  g_assert_cmpint (view_of (window).to, ==, known_by (window)->status.time.to);
  g_assert_cmpint (view_of (window).from, >, 0);
  driver_do ("key a");

  SlRange left = view_of (window);

  append_and_await (window, fd, bytes, 3);
  g_assert_true (sl_range_equal (view_of (window), left));
  driver_click_label (window, "Go to Newest");
  g_assert_cmpint (view_of (window).to, ==, known_by (window)->status.time.to);

  driver_do ("key alt+2");
  AWAIT (driver_shows (window, "|Up to "));
  driver_do ("key alt+0");
  AWAIT (driver_shows (window, "|All of this holds up to "));
  append (fd, bytes, 4);
  close (fd);
  AWAIT (known_by (window)->state == SL_READ_ALL && !driver_shows (window, "holds up to"));

  g_autoptr (SlStore) whole = open_bytes (bytes, NULL);
  g_autofree char *rows = tell_stats_rows (known_by (window)->stats);

  assert_stats (whole, "region workload", rows);
  driver_close (window);
}

static void
test_recording (void)
{
  if (!HAS_HTTP)
    {
      g_test_skip ("This build has no HTTP");
      return;
    }

  g_autoptr (GBytes) bytes = simulate (2, 26);
  g_autoptr (PprofServer) server = pprof_server_new ("200 OK", bytes, SERVER_STALLS);
  g_autofree char *address = g_strdup_printf ("ann:secret@127.0.0.1:%u", pprof_server_get_port (server));
  SlWindow *window = driver_open (NULL, &(SlStoreOptions){ 0 });

  driver_click_label (window, "Record…");
  driver_answer ("Record.From", address);
  AWAIT (driver_shows (window, "|Recording|"));
  g_assert_false (driver_shows (window, "secret") || strstr (gtk_window_get_title (GTK_WINDOW (window)), "secret"));

  driver_focus (window);
  driver_do ("key ctrl+w");
  gtk_window_close (driver_await_dialog ("Stop Recording?"));
  g_assert_true (sl_document_is_recording (sl_window_get_session (window)->document));
  pprof_server_release (server);
  AWAIT (driver_shows (window, "|The recording is kept in "));
  g_assert_cmpuint (g_strv_length (known_by (window)->warnings), ==, 0);
  driver_close (window);
}

static void
test_several (void)
{
  g_autoptr (GBytes) first = simulate (3, 26), second = simulate (4, 26);
  g_autofree char *a = save_bytes ("a", first), *b = save_bytes ("b", second);
  SlWindow *window = driver_open_files ((const char *[]){ a, b, NULL }, &(SlStoreOptions){ 0 });

  AWAIT (driver_shows (window, "|a and 1 more|2 files · ") && driver_shows (window, "|Over time in a|"));
  gtk_widget_activate_action (GTK_WIDGET (window), "win.correct-clock", NULL);
  driver_answer ("Correct.a.File", "1ms");
  AWAIT (driver_shows (window, "a lies 1.00 ms later than its clock says"));
  g_assert_cmpint (sl_store_get_subtrace (sl_session_get_store (sl_window_get_session (window)), 1).offset, ==,
                   1000000);
  driver_close (window);
}

static void
test_unclear (void)
{
  g_autoptr (GBytes) first = simulate (5, 22), second = simulate (6, 22);
  g_autofree char *a = save_bytes ("a", first), *b = save_bytes ("b", second);
  SlWindow *window = driver_open_files ((const char *[]){ a, b, NULL }, &(SlStoreOptions){ 0 });
  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (window));

  driver_await_dialog ("Do These Files Belong Together?");
  driver_do ("key alt+s");
  AWAIT (g_list_length (gtk_application_get_windows (application)) == 2);

  GList *windows = gtk_application_get_windows (application);
  SlWindow *other = windows->data != window ? windows->data : windows->next->data;

  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (window)), ==, "a – Spanlight");
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (other)), ==, "b – Spanlight");
  gtk_window_destroy (GTK_WINDOW (other));
  driver_focus (window);
  driver_close (window);
}

/* The window's own preview is gone as soon as the trace is shown, so this puts one into a window of its own. */
static void
test_preview (void)
{
  g_autofree char *path = g_build_filename (g_getenv ("SPANLIGHT_SAMPLES"), "gallery.jsonl.zst", NULL);
  SlWindow *window = driver_open (path, &(SlStoreOptions){ .segment_size = 20000, .no_cache = TRUE });

  driver_await_timeline (window);
  g_assert_null (find_widget (window, SL_TYPE_PREVIEW));

  GtkWidget *preview = sl_preview_new (sl_window_get_session (window)->document);
  GtkWindow *frame = g_object_new (GTK_TYPE_WINDOW, "child", preview, "default-width", 800, NULL);

  gtk_window_present (frame);
  AWAIT (driver_shows (frame, "only the beginning") && gtk_widget_get_width (find_widget (frame, SL_TYPE_CHART)) > 0);

  GtkWidget *chart = find_widget (frame, SL_TYPE_CHART);
  guint n_coloured = 0;

  /* All but the spans is grey. */
  for (int x = 200; x < 800; x += 50)
    for (int y = 60; y < 260; y += 15)
      {
        guint32 colour = get_colour_at (chart, x, y);

        n_coloured += ABS ((int) (colour >> 16) - (int) (colour >> 8 & 0xff)) > 16;
      }
  g_assert_cmpuint (n_coloured, >, 3);
  gtk_window_destroy (frame);
  driver_close (window);
}

/* It opens as a trace, but has nothing to show. */
static void
test_keys_without_pages (void)
{
  g_autoptr (GBytes) header = g_bytes_new_static ("go 1.26 trace\0\0", 16);
  g_autofree char *path = save_bytes ("only-header", header);
  SlWindow *window = driver_open (path, &(SlStoreOptions){ 0 });

  AWAIT (driver_shows (window, "Cannot Show"));
  g_assert_nonnull (known_by (window)->lod_tree);
  driver_do ("key ctrl+l ctrl+e ctrl+i");
  g_assert_cmpuint (g_list_model_get_n_items (gtk_window_get_toplevels ()), ==, 1);
  driver_close (window);
}

int
main (int argc, char **argv)
{
  driver_init (&argc, &argv);
  g_test_add_func ("/files-window/following", test_following);
  g_test_add_func ("/files-window/recording", test_recording);
  g_test_add_func ("/files-window/keys-without-pages", test_keys_without_pages);
  g_test_add_func ("/files-window/preview", test_preview);
  g_test_add_func ("/files-window/several", test_several);
  g_test_add_func ("/files-window/unclear", test_unclear);
  return g_test_run ();
}
