/* The job of finding a stall in a .NET trace, and the list of events, in the real window. */
#include "gui/driver.h"
#include "support/answers.h"
#include "support/widget-tree.h"
#include "widgets/details/sl-details-view.h"
#include "writers/net-simulation.h"

#include "text/sl-humanize.h"
#include "widgets/timeline/sl-longest-list.h"

#define STALL 800000000

static SlWindow *
open_trace (GBytes *bytes)
{
  g_autofree char *path = save_bytes ("app.nettrace", bytes);
  SlWindow *window = driver_open (path, &(SlStoreOptions){ 0 });

  g_bytes_unref (bytes);
  driver_await_timeline (window);
  return window;
}

static GBytes *
simulate (NetTruth *truth)
{
  return net_simulate (&(NetSimulation){ 1, { 6, FALSE, 2000 }, 6, 900000, 100000, NET_FLUSH_BOTH, STALL }, truth);
}

static gboolean
shows_count (SlWindow *window, guint64 n_events)
{
  g_autofree char *text = g_strdup_printf ("|%s event%s|", sl_humanize_count (n_events).text, n_events != 1 ? "s" : "");

  return driver_shows (window, text);
}

static void
test_a_stall (void)
{
  NetTruth truth;
  SlWindow *window = open_trace (simulate (&truth));
  SlSession *session = sl_window_get_session (window);
  const SlViewValues *values = sl_view_state_peek (session->view);
  SlDetailsView *details = find_widget (window, SL_TYPE_DETAILS_VIEW);
  const gint64 start = (gint64) truth.stall_start;

  /* The time in the log. */
  driver_do ("key ctrl+i");
  driver_answer ("Go.To.Time", "2025-06-02T09:30:00.5Z");
  AWAIT (values->cursor == 500000000);
  g_assert_true (values->view.from < values->cursor && values->view.to > values->cursor);
  driver_focus (window);

  /* Or the longest. Jump, make it the range, and keep only the tracks that are active there. */
  driver_do ("key ctrl+l");
  AWAIT (driver_shows (find_widget (window, SL_TYPE_LONGEST_LIST), "|800|ms|Request|"));
  driver_do ("key Return");
  AWAIT (values->selection.start == start && driver_shows (details, "Request|"));
  driver_do ("key r key h");
  g_assert_true (sl_range_equal (values->range, (SlRange){ start, values->selection.end }));
  AWAIT (sl_layout_count_hidden (sl_view_state_get_layout (session->view)) >= 5);
  driver_await_timeline (window);

  /* Where the threads stood, by the names from the trace's end. */
  driver_do ("key alt+2");
  AWAIT (driver_shows (window, "|Parse|Shop|1|100.0%|"));

  /* What came just before. */
  driver_do ("key alt+4");
  AWAIT (shows_count (window, 9) && driver_shows (window, "|GC/Start|"));
  g_assert_false (driver_shows (window, "memory-is-low"));
  driver_click_label (window, "Only in range");
  AWAIT (shows_count (window, truth.n_events) && driver_shows (window, "|Alarm|Shop|Error|message=memory-is-low|"));
  driver_click_label (window, "message=memory-is-low");
  AWAIT (driver_shows (details, "Alarm|Shop/9|") && driver_shows (details, "|Keywords|0x8|"));
  driver_do ("key Down key Down");
  AWAIT (driver_shows (details, "|Stack||Shop.Parse|Shop.Serve|"));

  /* A search leads back to it from anywhere, and it is marked. */
  driver_do ("key alt+1 key 0 key ctrl+f type Request");
  driver_do ("key space type dur>500ms");
  driver_do ("key Return");
  AWAIT (driver_shows (window, "|1 of 1|") && values->selection.start == start);
  driver_do ("key Escape key m sleep 0.3 type stall");
  driver_do ("key Return");
  AWAIT (sl_marks_peek (session->marks)->marks.len == 1
         && g_str_equal (sl_marks_peek (session->marks)->marks.at[0].note, "stall"));
  g_assert_cmpint (sl_marks_peek (session->marks)->marks.at[0].time.from, ==, start);

  /* Save Range writes the segments around it. */
  g_autofree char *path = g_build_filename (g_get_user_data_dir (), "stall.nettrace", NULL);

  driver_do ("key ctrl+s");
  driver_answer ("Save.Range", path);
  AWAIT (driver_shows (window, "|Saved 1 of 9 segments as stall.nettrace. Symbols in the others stay behind.|"));
  driver_focus (window);
  driver_close (window);

  window = driver_open (path, &(SlStoreOptions){ 0 });
  driver_await_timeline (window);
  driver_do ("key alt+6");
  AWAIT (driver_shows (window, "|Format|NetTrace 6|") && driver_shows (window, "|Segments|1|"));
  gtk_widget_activate (gtk_widget_get_parent (find_label (window, "All Details")));
  AWAIT (driver_shows (window, "|Lost events|None|Cut off|No|"));
  g_assert_cmpint (sl_session_peek (sl_window_get_session (window))
                       ->highlights->lists[SL_HIGHLIGHT_REGION]
                       ->longest.at[0]
                       .place.start,
                   ==, start);
  driver_close (window);
}

static void
test_sliding_and_filters (void)
{
  NetTruth truth;
  SlWindow *window = open_trace (simulate (&truth));
  SlSession *session = sl_window_get_session (window);
  const SlViewValues *values = sl_view_state_peek (session->view);

  driver_do ("key alt+4");
  AWAIT (shows_count (window, truth.n_events) && !sl_range_is_empty (values->listed));

  /* Far beyond the events that the list holds at first, it goes on without a step back. */
  for (guint i = 0; i < 50; i++)
    {
      gint64 before = values->listed.from;

      driver_do ("key Next");
      g_assert_cmpint (values->listed.from, >=, before);
    }
  g_assert_cmpint (values->listed.from, >, 2000000);
  driver_do ("key End");
  AWAIT (values->listed.to == sl_session_peek (session)->status.time.to && driver_shows (window, "MethodName=Query"));

  driver_click_label (window, "Keywords");
  driver_do ("type 0x2");
  AWAIT (shows_count (window, 2 * truth.n_queries));
  driver_click_label (window, "All Levels");
  driver_do ("key Down key Down key Return");
  AWAIT (driver_shows (window, "No event matches."));
  driver_click_label (window, "Show All Events");
  AWAIT (shows_count (window, truth.n_events));
  driver_close (window);
}

static void
test_overrides_and_losses (void)
{
  NetWriter *w = net_writer_new (&(NetStyle){ 6 });

  net_writer_add_thread (w, 1, NET_PROCESS, 1);
  net_writer_define (w, 1, &(NetType){ "P", 1, "<b>Log</b>", NULL, 4 });
  for (guint64 time = 0; time < 20; time++)
    NET_EVENT (w, 1, time * 1000, 1, .labels = time == 1 ? "1:0x89 1:2" : NULL);
  NET_EVENT (w, 1, 5019000, 1, .n_lost_before = 12);

  SlWindow *window = open_trace (net_writer_finish (w));

  driver_do ("key alt+4");
  driver_click_label (window, "Error *");
  AWAIT (
      driver_shows (window, "|Level|Error|This event overrides the value of its definition, which is Information.|"));
  g_assert_true (driver_shows (window, "|<b>Log</b>|P/1|"));

  driver_do ("key alt+6");
  gtk_widget_activate (gtk_widget_get_parent (find_label (window, "All Details")));
  AWAIT (driver_shows (window, "|Lost events|12|"));
  driver_do ("key ctrl+l key alt+g");
  AWAIT (driver_shows (window, "|5.00|ms|Events were lost here|"));
  driver_do ("key Escape");
  driver_close (window);
}

static void
test_sample (void)
{
  SlWindow *window = driver_open_sample ("A .NET Shop");

  driver_await_timeline (window);
  driver_do ("key alt+3");
  AWAIT (driver_shows (window, "|checkout|"));
  driver_close (window);
}

int
main (int argc, char **argv)
{
  driver_init (&argc, &argv);
  g_test_add_func ("/events-window/a-stall", test_a_stall);
  g_test_add_func ("/events-window/sliding-and-filters", test_sliding_and_filters);
  g_test_add_func ("/events-window/overrides-and-losses", test_overrides_and_losses);
  g_test_add_func ("/events-window/sample", test_sample);
  return g_test_run ();
}
