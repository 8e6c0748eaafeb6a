/* What belongs to the application and to no one view: ways of opening, the kept index, and preferences. */

#include <sys/stat.h>

#include "gui/driver.h"
#include "io/sl-stash.h"
#include "support/answers.h"
#include "support/go-simulation.h"
#include "support/packers.h"

static const SlStoreOptions defaults;

static GBytes *
simulate (void)
{
  return go_simulate (&(GoSimulation){ 2, 26, 12, 3, 1800000, 100000, 2000 }, NULL, NULL);
}

static guint64
count_regions (SlWindow *window)
{
  const SlKnowledge *known = sl_session_peek (sl_window_get_session (window));

  return known->summary != NULL ? sl_summary_count_spans (known->summary, SL_KIND_REGION) : 0;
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

  g_autoptr (GArray) uses = sl_stash_list ();

  g_assert_cmpuint (uses->len, ==, 0);
  gtk_window_destroy (preferences);
  driver_focus (window);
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
  return g_test_run ();
}
