/* From a finding to its place on the timeline and to its source, in the real window. */

#include <sys/stat.h>

#include "gui/driver.h"
#include "session/sl-settings.h"
#include "support/answers.h"
#include "support/widget-tree.h"
#include "widgets/overview/sl-runtime-chart.h"
#include "widgets/source/sl-source-text.h"

static const SlViewValues *
place_of (SlWindow *window)
{
  return sl_view_state_peek (sl_window_get_session (window)->view);
}

static SlWindow *
open_sample (const char *name)
{
  g_autofree char *path = g_build_filename (g_getenv ("SPANLIGHT_SAMPLES"), name, NULL);

  return driver_open (path, &(SlStoreOptions){ 0 });
}

static SlWindow *
open_service (void)
{
  SlWindow *window = open_sample ("http-service.trace.zst");

  AWAIT (driver_shows (window, "|2 problems|Shares are of the 2.80 s spent in requests.|"));
  return window;
}

/* Whether the marked line of the source is in view, and holds @text. */
static gboolean
shows_line (SlWindow *window, const char *text)
{
  GtkTextView *view = find_widget (window, SL_TYPE_SOURCE_TEXT);
  GdkRectangle visible, place;
  GtkTextIter from, to;

  if (view == NULL || !gtk_widget_get_mapped (GTK_WIDGET (view)))
    return FALSE;
  gtk_text_buffer_get_iter_at_mark (gtk_text_view_get_buffer (view), &from,
                                    gtk_text_buffer_get_insert (gtk_text_view_get_buffer (view)));
  to = from;
  gtk_text_iter_forward_line (&to);
  gtk_text_view_get_visible_rect (view, &visible);
  gtk_text_view_get_iter_location (view, &from, &place);

  g_autofree char *line = gtk_text_iter_get_text (&from, &to);

  return strstr (line, text) != NULL && place.y >= visible.y && place.y < visible.y + visible.height;
}

static void
test_to_timeline (void)
{
  SlWindow *window = open_service ();
  SlSelection *selection = sl_window_get_session (window)->selection;

  g_assert_true (driver_shows (window, "|Waiters|") && driver_shows (window, "|main.(*shop).reloadPrices|shop.go:70|"));
  driver_click_label (window, "Show");
  AWAIT (sl_selection_get_step (selection) != NULL);
  g_assert_cmpint (place_of (window)->page, ==, SL_PAGE_TIMELINE);
  g_assert_cmpstr (sl_selection_get_step (selection)->cause->action, ==, "sleep in main.downloadPriceList");
  driver_do ("key alt+Left");
  g_assert_cmpint (place_of (window)->page, ==, SL_PAGE_OVERVIEW);

  driver_click_label (window, "main.(*shop).listSeats");
  g_assert_cmpint (place_of (window)->page, ==, SL_PAGE_WORKLOADS);
  g_assert_cmpstr (place_of (window)->row, ==, "main.(*shop).listSeats");
  driver_close (window);
}

static void
test_to_source (void)
{
  SlWindow *window = open_service ();

  AWAIT (driver_shows (window, "|The file ticketshop/shop.go was not found.|Locate the Project…|"));
  sl_settings_add_source_folder (sl_settings_get_default (), g_getenv ("SPANLIGHT_SERVICE_SOURCE"));
  AWAIT (shows_line (window, "downloadPriceList()"));
  driver_click_label (window, "shop.go:89");
  AWAIT (shows_line (window, "time.Sleep(") && driver_shows (window, "|Source|shop.go:89|"));
  driver_close (window);

  /* The folder is remembered, and a flame graph's function has its source too. */
  window = open_service ();
  sl_view_state_show_flame (sl_window_get_session (window)->view,
                            (SlFlameChoice){ .value = "lock", .function = "main.(*shop).lookUpPrice" });
  AWAIT (driver_shows (window, " · self and total|"));
  driver_do ("key alt+0");
  AWAIT (driver_shows (window, "|Source|shop.go:70|Open in Editor|"));
  driver_close (window);
  g_settings_reset (sl_settings_get_default (), "source-folders");
}

static GBytes *
export_image (SlWindow *window)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, 1440, 900);
  cairo_t *cr = cairo_create (surface);

  sl_charts_draw_within (find_widget (window, SL_TYPE_SOURCE_TEXT), &(SlCanvas){ cr });
  cairo_destroy (cr);
  cairo_surface_flush (surface);

  GBytes *pixels =
      g_bytes_new (cairo_image_surface_get_data (surface), (gsize) cairo_image_surface_get_stride (surface) * 900);

  cairo_surface_destroy (surface);
  return pixels;
}

static void
test_source_is_not_exported (void)
{
  sl_settings_add_source_folder (sl_settings_get_default (), g_getenv ("SPANLIGHT_SERVICE_SOURCE"));

  SlWindow *window = open_service ();

  AWAIT (shows_line (window, "downloadPriceList()"));
  driver_do ("sleep 0.1");

  g_autoptr (GBytes) image = export_image (window);
  gsize size, n_painted = 0;
  const guint8 *pixels = g_bytes_get_data (image, &size);

  for (gsize i = 0; i < size; i++)
    n_painted += pixels[i] != 0;
  g_assert_cmpuint (n_painted, ==, 0);
  driver_close (window);
  g_settings_reset (sl_settings_get_default (), "source-folders");
}

static char *
tell_source (const char *function, const char *file, guint64 line)
{
  g_autoptr (GError) error = NULL;
  SlSourceFile found = { 0 };
  gboolean is_found = sl_source_file_find (&found, &(SlFrame){ (char *) function, (char *) file, line },
                                           (const char *[]){ g_get_user_data_dir (), NULL }, &error);
  char *told = g_strdup (is_found ? found.text : strchr (strrchr (error->message, '/'), ' ') + 1);

  sl_source_file_clear (&found);
  return told;
}

static void
save_text (const char *name, const char *text, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, size);

  g_free (save_bytes (name, bytes));
}

static void
test_paths_from_strangers (void)
{
  g_autofree char *large = g_strnfill (SL_MAX_SOURCE_SIZE + 1, 'f'),
                  *fifo = g_build_filename (g_get_user_data_dir (), "fifo.go", NULL);
  static const char changed[] = "is not the file that was recorded: it lacks this function or this line.";
  static const char irregular[] = "is empty, or is not a regular file.";

  save_text ("server.go", "func serve\n\xe9\n", 13);
  save_text ("binary.go", "f\0f", 3);
  save_text ("large.go", large, SL_MAX_SOURCE_SIZE + 1);
  g_assert_cmpint (mkfifo (fifo, 0600), ==, 0);

  assert_told (tell_source ("example.com/app.(*T).serve.func1", "/ci/app/server.go", 2), "func serve\n\xef\xbf\xbd\n");
  assert_told (tell_source ("main.serve", "C:\\app\\server.go", 1), "func serve\n\xef\xbf\xbd\n");
  assert_told (tell_source ("main.serve", "/ci/server.go", 3), changed);
  assert_told (tell_source ("main.other", "/ci/server.go", 1), changed);
  assert_told (tell_source ("net/http.serve", "net/http/server.go", 1), "was not found.");
  assert_told (tell_source ("main.f", "/ci/binary.go", 1), "is not a text file.");
  assert_told (tell_source ("main.f", "/ci/large.go", 1), "is too large to be shown.");
  assert_told (tell_source ("main.f", fifo, 1), irregular);
  assert_told (tell_source ("main.f", "/dev/zero", 1), irregular);
}

static void
test_range (void)
{
  SlWindow *window = open_service ();

  /* Folding the finding brings the plots into view. */
  driver_click_label (window, "Requests wait in main.(*shop).lookUpPrice for a sync.RWMutex, which "
                              "main.(*shop).reloadPrices holds while it sleeps in main.downloadPriceList.");
  AWAIT (!driver_shows (window, "|Waiters|"));
  driver_point_at (find_widget (window, SL_TYPE_RUNTIME_CHART), 200, 20);
  driver_do ("mousedown 1 mousemove_relative 40 0 sleep 0.1 mousemove_relative 40 0 sleep 0.1 mouseup 1");
  g_assert_cmpint (place_of (window)->range.from, ==, 0);
  g_assert_cmpint (place_of (window)->range.to, <, 600000000);
  AWAIT (driver_shows (window, "|1 problem|") && !driver_shows (window, "sync.RWMutex"));

  driver_do ("key alt+1");
  AWAIT (driver_shows (window, "|Requests that start in it|") && driver_shows (window, "|Time by state|"));
  driver_close (window);
}

static void
test_dotnet (void)
{
  SlWindow *window = open_sample ("shop.nettrace.zst");

  AWAIT (driver_shows (window, "|1 problem and 2 notes|")
         && driver_shows (window, "|System.InvalidOperationException|91|"));
  gtk_widget_activate (gtk_widget_get_parent (find_label (window, "System.Byte[]")));
  AWAIT (place_of (window)->page == SL_PAGE_FLAME && driver_shows (window, "|Type Allocated or Thrown|"));

  sl_view_state_set_flame (sl_window_get_session (window)->view, (SlFlameChoice){ .value = "samples" });
  AWAIT (driver_shows (window, "|Hide Idle|") && driver_shows (window, " Note"));
  g_assert_false (driver_shows (window, "|WaitOneNoCheck|"));
  driver_click_label (window, "Hide Idle");
  AWAIT (driver_shows (window, "|WaitOneNoCheck|"));
  driver_close (window);
}

static void
test_other_formats (void)
{
  static const struct
  {
    const char *name;
    SlPage page;
    const char *text;
  } samples[] = {
    { "simulated-freebsd.zst", SL_PAGE_TIMELINE, "|Phases|4.05 s, without the firmware|Loader|222|ms|" },
    { "kv-server-cpu.pb.gz", SL_PAGE_FLAME, "|main.compute|≈ 8.10 s|83.3%|" },
    { "clang.json.zst", SL_PAGE_TIMELINE, "|Source|185 ms|51.9%|" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    {
      SlWindow *window = open_sample (samples[i].name);

      AWAIT (driver_shows (window, "Overview|"));
      g_assert_cmpint (place_of (window)->page, ==, samples[i].page);
      driver_do ("key alt+0");
      AWAIT (driver_shows (window, samples[i].text));
      driver_close (window);
    }
}

/* The first release stored its Info page under that name. */
static void
test_stored_info_page (void)
{
  SlWindow *window = open_sample ("clang.json.zst");

  driver_await_timeline (window);
  driver_do ("key alt+0");
  driver_close_keeping_marks (window);

  g_autofree char *folder = sl_bookmark_store_dup_folder (), *text = NULL;
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autofree char *path = g_build_filename (folder, g_dir_read_name (dir), NULL);

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));

  g_autoptr (GString) stored = g_string_new (text);

  g_assert_cmpuint (g_string_replace (stored, "=overview\n", "=info\n", 0), ==, 1);
  g_assert_true (g_file_set_contents (path, stored->str, -1, NULL));
  window = open_sample ("clang.json.zst");
  AWAIT (driver_shows (window, "|About this trace|"));
  driver_close (window);
}

int
main (int argc, char **argv)
{
  driver_init (&argc, &argv);
  g_test_add_func ("/overview-window/to-timeline", test_to_timeline);
  g_test_add_func ("/overview-window/to-source", test_to_source);
  g_test_add_func ("/overview-window/source-is-not-exported", test_source_is_not_exported);
  g_test_add_func ("/overview-window/paths-from-strangers", test_paths_from_strangers);
  g_test_add_func ("/overview-window/range", test_range);
  g_test_add_func ("/overview-window/dotnet", test_dotnet);
  g_test_add_func ("/overview-window/other-formats", test_other_formats);
  g_test_add_func ("/overview-window/stored-info-page", test_stored_info_page);
  return g_test_run ();
}
