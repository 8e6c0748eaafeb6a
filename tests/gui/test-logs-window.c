/* Rust logs and Chrome traces, in the real window. */

#include "gui/driver.h"
#include "support/log-answers.h"
#include "widgets/details/sl-details-view.h"

static SlWindow *
open_sample (const char *title)
{
  SlWindow *window = driver_open_sample (title);

  driver_await_timeline (window);
  return window;
}

static void
select_first (const char *query)
{
  driver_do ("key alt+1 key ctrl+f key ctrl+a type %s", query);
  driver_do ("key Return");
}

static void
test_rust_sample (void)
{
  SlWindow *window = open_sample ("A Rust Image Service");
  SlDetailsView *details = find_widget (window, SL_TYPE_DETAILS_VIEW);

  driver_do ("key alt+3");
  AWAIT (driver_shows (window, "|GET /album|87|") && driver_shows (window, "|POST /upload|35|"));
  driver_do ("key alt+4");
  AWAIT (driver_shows (window, "|7,391 events|"));
  select_first ("db.query");
  AWAIT (driver_shows (details, "|Busy|") && driver_shows (details, "|Idle|"));
  driver_close (window);
}

static void
test_clang_sample (void)
{
  SlWindow *window = open_sample ("A Compilation");

  select_first ("/^Source/");
  AWAIT (driver_shows (window, "|1 of 124|") && driver_shows (find_widget (window, SL_TYPE_DETAILS_VIEW), "|detail|"));
  driver_do ("key Escape key alt+6");
  AWAIT (driver_shows (window, "|Format|Chrome|"));
  driver_close (window);
}

static void
test_following_a_flow (void)
{
  char *text = requote ("[{'ph':'X','name':'send','ts':0,'dur':40},{'ph':'s','name':'mail','id':1,'ts':20},{'ph':'X','"
                        "name':'take','ts':60,'dur':40,'tid':1},{'ph':'f','name':'mail','id':1,'ts':50,'tid':1}]");
  g_autoptr (GBytes) bytes = g_bytes_new_take (text, strlen (text));
  g_autofree char *path = save_bytes ("flow.json", bytes);
  SlWindow *window = driver_open (path, &(SlStoreOptions){ 0 });

  driver_await_timeline (window);

  SlDetailsView *details = find_widget (window, SL_TYPE_DETAILS_VIEW);
  const SlViewValues *values = sl_view_state_peek (sl_window_get_session (window)->view);

  select_first ("send");
  AWAIT (driver_shows (details, "|Flows|") && driver_shows (details, "|take|"));
  driver_click_label (details, "take");
  AWAIT (values->selection.start == 60000 && driver_shows (details, "|send|"));
  driver_close (window);
}

int
main (int argc, char **argv)
{
  driver_init (&argc, &argv);
  g_test_add_func ("/logs-window/rust-sample", test_rust_sample);
  g_test_add_func ("/logs-window/clang-sample", test_clang_sample);
  g_test_add_func ("/logs-window/following-a-flow", test_following_a_flow);
  return g_test_run ();
}
