/* From a server's trace to the cause of its slow requests, in the real window. */

#include "gui/driver.h"
#include "support/answers.h"
#include "support/widget-tree.h"

static const SlViewValues *
place_of (SlWindow *window)
{
  return sl_view_state_peek (sl_window_get_session (window)->view);
}

static const SlCriticalStep *
step_of (SlWindow *window)
{
  return sl_selection_get_step (sl_window_get_session (window)->selection);
}

static guint
count_lines (SlWindow *window)
{
  guint n_lines;

  sl_layout_get_lines (sl_view_state_get_layout (sl_window_get_session (window)->view), 0, &n_lines);
  return n_lines;
}

static void
test_three_clicks (void)
{
  static const char cause[] = "sync.RWMutex in main.(*shop).lookUpPrice, held up by sleep in main.downloadPriceList";
  SlWindow *window = driver_open_sample ("A Slow Request");

  driver_await_timeline (window);

  guint n_lines = count_lines (window);

  driver_click_label (window, "Workloads");
  AWAIT (driver_shows (window, "main.(*shop).quotePrice|inferred|"));
  driver_click_label (window, "main.(*shop).quotePrice");
  AWAIT (driver_shows (window, cause));
  driver_click_label (window, cause);
  AWAIT (driver_shows (window, "Stack of this step||time.Sleep|"));
  g_assert_true (driver_shows (window, "main.downloadPriceList|"));
  g_assert_true (driver_shows (window, "main.(*shop).reloadPrices|"));
  g_assert_cmpuint (count_lines (window), ==, 2);

  /* Along the path, and out of it. */
  const SlCriticalStep *step = step_of (window);

  driver_do ("key bracketleft");
  g_assert_true (step_of (window) == step - 1);
  driver_do ("key bracketright bracketright");
  g_assert_true (step_of (window) == step + 1);
  driver_do ("key Escape");
  g_assert_null (step_of (window));
  g_assert_cmpuint (count_lines (window), ==, n_lines);
  driver_do ("key bracketleft");
  g_assert_true (step_of (window) == step);
  driver_close (window);
}

static void
test_goroutine (void)
{
  SlWindow *window = driver_open_sample ("A Slow Request");
  SlTimelineView *timeline = driver_await_timeline (window);
  SlScene scene = sl_timeline_view_get_scene (timeline);
  guint n_lines;
  const SlLine *line = sl_layout_get_lines (scene.layout, 0, &n_lines);

  while (line->row == SL_NONE
         || !g_str_equal (sl_layout_get_group (scene.layout, line->group)->name, "net/http.(*conn).serve"))
    line++;
  driver_point_at (timeline, 100, sl_scene_get_top (&scene, line) + 10);
  driver_do ("click 1");
  AWAIT (driver_shows (window, "Creation stack||net/http.(*Server).Serve|"));
  g_assert_true (driver_shows (window, "Created by||Goroutine "));
  g_assert_true (driver_shows (window, "Sleeping or idle|"));
  g_assert_cmpuint (place_of (window)->selection.row, ==, line->row);
  driver_close (window);
}

static void
test_jobs (void)
{
  SlWindow *window = driver_open_sample ("A Slow Request");

  driver_await_timeline (window);
  driver_click_label (window, "Workloads");
  AWAIT (driver_shows (window, "main.(*shop).quotePrice|"));
  g_assert_false (driver_shows (window, "main.(*shop).answerQueries|"));

  g_autoptr (SlRule) rule = sl_rule_parse ("job", NULL);

  sl_document_set_workload (sl_window_get_session (window)->document, rule);
  AWAIT (driver_shows (window, "main.(*shop).answerQueries|inferred|"));
  driver_close (window);
}

int
main (int argc, char **argv)
{
  driver_init (&argc, &argv);
  g_test_add_func ("/path-window/three-clicks", test_three_clicks);
  g_test_add_func ("/path-window/goroutine", test_goroutine);
  g_test_add_func ("/path-window/jobs", test_jobs);
  return g_test_run ();
}
