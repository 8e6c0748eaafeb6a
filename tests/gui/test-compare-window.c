/* Workloads and Compare, as a user works them. */

#include "gui/driver.h"
#include "support/answers.h"
#include "widgets/common/sl-plot-chart.h"
#include "widgets/compare/sl-compare-view.h"
#include "widgets/compare/sl-difference-panel.h"
#include "widgets/details/sl-details-view.h"
#include "widgets/flame/sl-flame-chart.h"
#include "widgets/table/sl-stats-table.h"
#include "widgets/table/sl-table-view.h"
#include "widgets/timeline/sl-minimap.h"
#include "widgets/workloads/sl-breakdown-panel.h"
#include "widgets/workloads/sl-rows-chooser.h"
#include "widgets/workloads/sl-span-panel.h"
#include "writers/latch-trace.h"

#define MS G_GINT64_CONSTANT (1000000)

static const SlStoreOptions defaults = { 0 };

static char *
save_run (gboolean is_new)
{
  g_autoptr (GBytes) bytes = write_latch_trace (is_new);

  return save_bytes (is_new ? "new.trace" : "old.trace", bytes);
}

static char *
save_text (const char *name, const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));

  return save_bytes (name, bytes);
}

static const SlViewValues *
place_of (SlWindow *window)
{
  return sl_view_state_peek (sl_window_get_session (window)->view);
}

/* The second widget of a type, where the first lies in a sibling of its own or of an ancestor. */
static gpointer
find_next (gpointer first, GType type)
{
  for (GtkWidget *ancestor = first; ancestor != NULL; ancestor = gtk_widget_get_parent (ancestor))
    if (gtk_widget_get_next_sibling (ancestor) != NULL
        && find_widget (gtk_widget_get_next_sibling (ancestor), type) != NULL)
      return find_widget (gtk_widget_get_next_sibling (ancestor), type);
  g_assert_not_reached ();
}

/* Between two points, given as shares of its size. */
static void
drag (gpointer widget, double from_x, double from_y, double to_x, double to_y)
{
  AWAIT (gtk_widget_get_width (widget) > 0);
  driver_point_at (widget, from_x * gtk_widget_get_width (widget), from_y * gtk_widget_get_height (widget));
  driver_do ("mousedown 1");
  driver_point_at (widget, to_x * gtk_widget_get_width (widget), to_y * gtk_widget_get_height (widget));
  driver_do ("mouseup 1");
}

static void
take_text (GObject *clipboard, GAsyncResult *result, gpointer text)
{
  *(char **) text = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, NULL);
}

static char *
read_clipboard (void)
{
  char *text = NULL;

  gdk_clipboard_read_text_async (gdk_display_get_clipboard (gdk_display_get_default ()), NULL, take_text, &text);
  AWAIT (text != NULL);
  return text;
}

static char *
describe_frame (gpointer root, const char *name)
{
  SlFlameChart *chart = find_widget (find_widget (root, SL_TYPE_DIFFERENCE_PANEL), SL_TYPE_FLAME_CHART);

  AWAIT (sl_flame_chart_get_scene (chart).flame != NULL);

  SlFlameScene scene = sl_flame_chart_get_scene (chart);

  return sl_flame_describe (&scene, &scene.flame->nodes.at[sl_flame_find_function (scene.flame, name)]);
}

static void
test_a_p99_regressed (void)
{
  g_autofree char *old = save_run (FALSE), *new = save_run (TRUE);
  SlWindow *window = driver_open (new, &defaults);

  driver_await_timeline (window);
  g_assert_null (find_label (window, "Compare"));
  driver_do ("key ctrl+shift+o");
  driver_answer ("Compare", old);
  AWAIT (driver_shows (window, "get|Unsure|–|200|200 + 1|"));
  driver_focus (window);

  /* The old run's warm-up hid the regression. */
  gpointer page = find_widget (window, SL_TYPE_COMPARE_VIEW), minimap = find_widget (page, SL_TYPE_MINIMAP);
  SlTableView *table = find_widget (page, SL_TYPE_TABLE_VIEW);

  drag (minimap, 0.1, 0.6, 1.005, 0.6);
  drag (find_next (minimap, SL_TYPE_MINIMAP), 0.1, 0.6, 1.005, 0.6);
  AWAIT (driver_shows (table, "get|Slower|tail|180|180 + 1|1.21|ms|4.32|ms|"));
  g_assert_true (driver_shows (page, "Range A|") && driver_shows (page, "Range B|"));
  AWAIT (driver_shows (page, "Breakdown|all of A, all of B|"));
  assert_told (describe_frame (page, "read"), "read\nA  1.20 ms\nB  1.20 ms\n0 ns (0%)");

  /* The second hump. */
  drag (find_widget (page, SL_TYPE_PLOT_CHART), 0.6, 0.5, 0.99, 0.5);
  AWAIT (driver_shows (page, "Breakdown|all of A, 18 brushed in B|By cause|A|B|sync.Mutex in main.get, held up by "));
  g_assert_true (driver_shows (page, "main.compactor|–||31.1|ms|"));
  g_assert_true (driver_shows (page, "By inner span|compact|–||31.1|ms|"));
  g_assert_true (driver_shows (page, "By state|Blocked: sync|–||31.1|ms|"));
  g_assert_true (driver_shows (page, "What sets them apart|slow: compaction|0.0%|100.0%|"));

  /* The slowest, the goroutine that woke it, and back. */
  driver_click_label (page, "Show Slowest in B");
  AWAIT (driver_shows (window, "Longest wait||sync|32.0|ms|Woken by|Goroutine 2|"));
  g_assert_cmpint (place_of (window)->selection.start, ==, 9950 * MS);
  g_assert_true (driver_shows (window, "Goroutine 2|compact|+11.0 µs|32.0|ms|level: 3|"));

  SlWake wake = sl_selection_get_wake (sl_window_get_session (window)->selection);

  g_assert_cmpint (wake.time, ==, 9982 * MS);
  driver_click_label (window, "Goroutine 2");
  AWAIT (driver_shows (window, "Stack as it ended the wait||sync.(*Mutex).Unlock|"));
  g_assert_cmpuint (place_of (window)->selection.row, ==, wake.waker);
  g_assert_cmpuint (sl_selection_get_wake (sl_window_get_session (window)->selection).woken, ==, wake.woken);
  driver_do ("key alt+Left");
  AWAIT (place_of (window)->selection.row == wake.woken);
  driver_do ("key alt+Left");
  AWAIT (driver_shows (page, "all of A, 18 brushed in B|"));

  driver_click_label (page, "Copy as Markdown");

  g_autofree char *markdown = read_clipboard ();

  g_assert_true (g_str_has_prefix (markdown, "| Workload | Verdict | Reason | Count A | Count B |"));
  g_assert_nonnull (strstr (markdown, "|\n| get | Slower | tail | 180 | 180 + 1 | 1.21 ms | 4.32 ms |"));

  /* Swapped, B is the other file, whose spans open in a window of its own. */
  driver_click_label (page, "Swap A and B");
  AWAIT (driver_shows (table, "get|Faster|tail|180 + 1|180|") && driver_shows (page, "The brush holds no span of B."));
  driver_do ("key Escape");
  AWAIT (driver_shows (page, "all of A, all of B|"));
  driver_click_label (page, "Show Slowest in B");

  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (window));
  GList *windows = gtk_application_get_windows (application);
  SlWindow *other = windows->data != window ? windows->data : windows->next->data;

  AWAIT (driver_shows (other, "old.trace|") && driver_shows (find_widget (other, SL_TYPE_DETAILS_VIEW), "|1.41 ms|"));
  gtk_window_destroy (GTK_WINDOW (other));
  driver_focus (window);
  driver_do ("key ctrl+r");
  AWAIT (driver_shows (window, "get|Faster|tail|180 + 1|180|"));
  driver_close (window);
}

static void
choose_rows (SlWindow *window, guint position)
{
  gtk_drop_down_set_selected (find_widget (find_widget (window, SL_TYPE_ROWS_CHOOSER), GTK_TYPE_DROP_DOWN), position);
}

static void
test_brush_in_workloads (void)
{
  g_autofree char *path = save_run (TRUE);
  SlWindow *window = driver_open (path, &defaults);
  SlSession *session = sl_window_get_session (window);

  driver_await_timeline (window);
  driver_do ("key alt+3");
  AWAIT (driver_shows (window, "Breakdown|2 slowest, 41 near the median|"));

  gpointer spans = find_widget (window, SL_TYPE_SPAN_PANEL), histogram = find_widget (window, SL_TYPE_PLOT_CHART);

  driver_click_label (spans, "1 Incomplete");
  AWAIT (driver_shows (spans, "At least|Start|Track|3.00|ms|9.997|s|Goroutine 1|"));
  driver_click_label (spans, "1 Incomplete");
  driver_click_label (window, "Slowest 1%");
  AWAIT (driver_shows (window, "Brush|33.3 ms – 33.4 ms of get|") && driver_shows (spans, "2 brushed|"));

  /* The upper left of the heatmap: the slow ones of the first half. */
  drag (find_next (histogram, SL_TYPE_PLOT_CHART), 0.02, 0.02, 0.525, 0.35);
  AWAIT (driver_shows (spans, "10 brushed|Duration|Start|Waited|Track|32.4|ms|4.950|s|31.0|ms|Goroutine 1|"));
  g_assert_nonnull (sl_session_get_ticks (session, session));

  driver_click_label (spans, "4.450");
  driver_do ("key Return");
  AWAIT (place_of (window)->page == SL_PAGE_TIMELINE && place_of (window)->selection.start == 4450 * MS);
  driver_do ("key alt+Left");
  AWAIT (driver_shows (spans, "10 brushed|"));
  driver_do ("key Escape");
  AWAIT (driver_shows (spans, "200 in all|"));
  g_assert_null (sl_session_get_ticks (session, session));

  /* The keyboard alone. */
  gtk_widget_grab_focus (histogram);
  driver_do ("key Left");
  AWAIT (driver_shows (spans, "20 brushed|"));

  choose_rows (window, 1);
  AWAIT (driver_shows (window, "get|latch|200|"));
  driver_click_label (find_widget (window, SL_TYPE_STATS_TABLE), "read");
  AWAIT (driver_shows (find_widget (window, SL_TYPE_BREAKDOWN_PANEL), "(self)|1.20|ms|1.40|ms|"));
  gtk_widget_activate_action (find_widget (window, SL_TYPE_STATS_TABLE), "copy.csv", NULL);

  g_autofree char *csv = read_clipboard ();

  g_assert_nonnull (strstr (csv, "\n\"get\",\"read\",200,240000000,"));

  /* A task is shown by its first region. */
  choose_rows (window, 3);
  AWAIT (driver_shows (window, "By cause|Typical|Slowest|sync.Mutex in main.get, held up by "));
  driver_click_label (spans, "Show on Timeline");
  AWAIT (driver_shows (window, "Task|request · 33.4 ms|"));
  driver_close (window);
}

static void
test_two_ranges (void)
{
  g_autofree char *path = save_run (FALSE);
  SlWindow *window = driver_open (path, &defaults);

  driver_await_timeline (window);
  sl_view_state_set_range (sl_window_get_session (window)->view, (SlRange){ 0, 499 * MS });
  gtk_widget_activate_action (GTK_WIDGET (window), "trace.compare-ranges", NULL);
  AWAIT (driver_shows (window, "get|Slower|mean|190|10|1.21|ms|40.0|ms|"));
  g_assert_true (driver_shows (window, "A lasts 9.50 s and B 499 ms"));
  AWAIT (driver_shows (window, "all of A, all of B|"));
  driver_click_label (window, "Show Slowest in A");
  AWAIT (place_of (window)->page == SL_PAGE_TIMELINE && place_of (window)->selection.start == 700 * MS);
  driver_close (window);
}

static void
test_profiles_and_mistakes (void)
{
  g_autofree char *a = save_text ("a.folded", "main;kept 10\nmain;gone 4\n"),
                  *b = save_text ("b.folded", "main;kept 60\n");
  g_autofree char *trace = save_run (FALSE), *junk = save_text ("junk", "\001\002\003");
  SlWindow *window = driver_open (b, &defaults);

  sl_window_compare_with (window, (const char *[]){ a, NULL });
  AWAIT (driver_shows (window, "Slower|+50|×6.0|×2.2 to ×17|10|60|kept|"));
  g_assert_true (driver_shows (window, "Removed|−4|–|–|4|–|gone|"));
  assert_told (describe_frame (window, "gone"), "gone\nA  4\nB  –\n−4");

  sl_window_compare_with (window, (const char *[]){ trace, NULL });
  AWAIT (driver_shows (window, "A is a trace and B is a profile."));
  g_assert_false (driver_shows (window, "kept"));
  /* Keys would be lost on the hidden table, and GTK 4.8 could keep it for ever. */
  gtk_widget_activate_action (GTK_WIDGET (window), "view.focus-page", NULL);
  g_assert_true (gtk_widget_get_mapped (gtk_window_get_focus (GTK_WINDOW (window))));
  sl_window_compare_with (window, (const char *[]){ junk, NULL });
  AWAIT (driver_shows (window, "junk cannot be compared."));
  driver_close (window);
}

static void
test_runs_value_and_threshold (void)
{
  g_autoptr (GBytes) old_bytes = write_latch_trace (FALSE);
  g_autofree char *old = save_run (FALSE), *again = save_bytes ("again.trace", old_bytes), *new = save_run (TRUE);
  g_autofree char *junk = save_text ("junk", "\001\002\003");
  SlWindow *window = driver_open (new, &defaults);
  SlSession *session = sl_window_get_session (window);

  driver_await_timeline (window);
  sl_window_compare_with (window, (const char *[]){ old, again, NULL });
  AWAIT (driver_shows (window, "A has 2 runs and B has 1.") && driver_shows (window, "|400|200 + 1|"));

  gpointer page = find_widget (window, SL_TYPE_COMPARE_VIEW);

  sl_view_state_set_range (sl_session_get_other (session)->view, (SlRange){ 500 * MS, 10000 * MS });
  AWAIT (driver_shows (page, "Slower. B has a longer tail: 20 of its 200 spans take"));
  AWAIT (driver_shows (page, "Breakdown|first runs: all of A, all of B|"));
  gtk_spin_button_set_value (find_widget (page, GTK_TYPE_SPIN_BUTTON), 1000);
  AWAIT (driver_shows (page, "grew by more than 1000%"));
  gtk_spin_button_set_value (find_widget (page, GTK_TYPE_SPIN_BUTTON), 25);

  g_object_set (session->view, "comparing", &(SlCompareChoice){ 0.25, "lock" }, NULL);
  AWAIT (driver_shows (page, "The total is 0 ns in A and 621 ms in B"));
  assert_told (describe_frame (page, "sync.(*Mutex).Lock"), "sync.(*Mutex).Lock\nA  –\nB  621 ms\n+621 ms");

  gtk_widget_activate_action (GTK_WIDGET (window), "win.add-runs", "i", 1);
  driver_answer ("Add", junk);
  AWAIT (driver_shows (page, "The run junk cannot be compared. This is not a trace"));
  gtk_widget_activate_action (GTK_WIDGET (window), "win.drop-runs", "i", 1);
  AWAIT (driver_shows (page, "A has 2 runs and B has 1."));
  driver_close (window);
}

static void
test_same_names (void)
{
  g_autofree char *a = g_build_filename (g_get_user_data_dir (), "monday", "out", NULL);
  g_autofree char *b = g_build_filename (g_get_user_data_dir (), "friday", "out", NULL);

  g_assert_no_errno (g_mkdir_with_parents (a, 0700));
  g_assert_no_errno (g_mkdir_with_parents (b, 0700));

  g_autofree char *old = save_text ("monday/out/cpu.folded", "main 10\n"),
                  *new = save_text ("friday/out/cpu.folded", "main 60\n");
  SlWindow *window = driver_open (new, &defaults);

  sl_window_compare_with (window, (const char *[]){ old, NULL });
  AWAIT (driver_shows (window, "|A|monday/out/cpu.folded|") && driver_shows (window, "|B|friday/out/cpu.folded|"));
  driver_close (window);
}

int
main (int argc, char **argv)
{
  driver_init (&argc, &argv);
  g_test_add_func ("/compare-window/a-p99-regressed", test_a_p99_regressed);
  g_test_add_func ("/compare-window/brush-in-workloads", test_brush_in_workloads);
  g_test_add_func ("/compare-window/two-ranges", test_two_ranges);
  g_test_add_func ("/compare-window/profiles-and-mistakes", test_profiles_and_mistakes);
  g_test_add_func ("/compare-window/runs-value-and-threshold", test_runs_value_and_threshold);
  g_test_add_func ("/compare-window/same-names", test_same_names);
  return g_test_run ();
}
