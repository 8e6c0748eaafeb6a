#include <sys/stat.h>

#include "gui/driver.h"
#include "support/answers.h"
#include "widgets/details/sl-details-view.h"
#include "widgets/table/sl-stats-table.h"
#include "widgets/timeline/sl-minimap.h"
#include "widgets/workloads/sl-rule-chooser.h"
#include "writers/go-simulation.h"

#define MS ((gint64) 1000000)
#define N_REQUESTS 200
#define SLOW 101
#define ODD_NAME "<b>put</b> & \033"

static const SlStoreOptions defaults;

/* Every 10 ms a request of 2 ms, in two workloads by turns. One takes 8 ms, of which it waits 6 for a lock. */
static GBytes *
write_requests (const char *dominant_root)
{
  GoWriter *w = go_writer_new (26, NULL);
  guint64 seq = 0;

  for (guint64 i = 0; i < N_REQUESTS; i++)
    {
      guint64 time = i * 10 * MS, end = time + (i == SLOW ? 8 : 2) * MS;
      const char *name = i % 2 == 0 ? ODD_NAME : "get";

      if (i % 50 == 0)
        {
          go_writer_set_thread (w, 1);
          RUNNING (w, time, 9);
          go_writer_set_thread (w, 0);
          RUNNING (w, time, 7);
          seq = 0;
        }
      if (dominant_root != NULL)
        BEGIN (w, time, dominant_root);
      EVENT (w, time, EV_REGION_BEGIN, 0, go_writer_string (w, name), go_writer_stack (w, "main.serve main.client"));
      BEGIN (w, time + MS / 2, "storage.read");
      if (i == SLOW)
        {
          EVENT (w, time + MS, EV_LOG, 0, go_writer_string (w, "slow"), go_writer_string (w, "cache <miss>"), 0);
          EVENT (w, time + MS, EV_BLOCK, go_writer_string (w, "sync"), 0);
          EVENT (w, time + 7 * MS, EV_START, 7, seq + 2);
          go_writer_set_thread (w, 1);
          EVENT (w, time + 7 * MS, EV_UNBLOCK, 7, seq + 1, 0);
          go_writer_set_thread (w, 0);
        }
      END (w, end - MS / 2, "storage.read");
      END (w, end, name);
      if (dominant_root != NULL)
        END (w, end, dominant_root);
      if (i % 50 == 49)
        go_writer_end_generation (w);
    }
  return go_writer_finish (w);
}

static SlWindow *
open_trace (GBytes *bytes, const SlStoreOptions *options)
{
  g_autofree char *path = save_bytes ("test.trace", bytes);

  g_bytes_unref (bytes);
  return driver_open (path, options);
}

static const SlViewValues *
place_of (SlWindow *window)
{
  return sl_view_state_peek (sl_window_get_session (window)->view);
}

static gint64
view_length (SlWindow *window)
{
  return place_of (window)->view.to - place_of (window)->view.from;
}

/* At a time in a lane of the first row that has regions. */
static void
point_at_span (SlTimelineView *timeline, gint64 time, int lane)
{
  AWAIT (sl_timeline_view_is_settled (timeline));

  SlScene scene = sl_timeline_view_get_scene (timeline);
  guint n_lines;
  const SlLine *line = sl_scene_get_lines (&scene, 0, &n_lines);
  while (line->row == SL_NONE || sl_layout_get_load (scene.layout, line->row)->n_lanes == 0)
    line++;
  driver_point_at (timeline, sl_scene_get_x (&scene, time), sl_scene_get_lane_box (&scene, line, lane).y + 8);
}

static void
test_zoom_select_and_details (void)
{
  const gint64 start = MS * SLOW * 10;
  SlWindow *window = open_trace (write_requests (NULL), &defaults);
  SlTimelineView *timeline = driver_await_timeline (window);
  SlDetailsView *details = find_widget (window, SL_TYPE_DETAILS_VIEW);

  g_assert_true (driver_shows (window, "test.trace|Go 1.26 · 1.99 s|"));
  point_at_span (timeline, start + 4 * MS, 0);
  driver_do ("keydown ctrl click --repeat 10 --delay 20 4 keyup ctrl");
  AWAIT (view_length (window) < 70 * MS);
  g_assert_true (place_of (window)->view.from < start && place_of (window)->view.to > start + 8 * MS);

  point_at_span (timeline, start + 4 * MS, 0);
  driver_do ("click 1");
  AWAIT (driver_shows (details, "get|Span on Goroutine 7|Duration|Self|Start|8.00 ms|1.00 ms|1.010000 s|Where the "
                                "time went||running|on Goroutine 9|75.0%|"));
  g_assert_true (driver_shows (details, "Rank|1 of 100, slowest first|"));
  g_assert_true (driver_shows (details, "Blocked|75.0%|6.00|ms|Running|25.0%|2.00|ms|"));
  g_assert_true (driver_shows (details, "storage.read|87.5%|7.00|ms|"));
  g_assert_true (driver_shows (details, "sync|6.00|ms|Woken by|Goroutine 9|"));
  g_assert_true (driver_shows (details, "main.serve|main.go:10|main.client|main.go:11|"));
  g_assert_true (driver_shows (details, "slow: cache <miss>|+1.00 ms|"));

  /* A link leads to its span, and Back undoes the trip. */
  gint64 length = view_length (window);
  driver_click_label (details, "Goroutine 9");
  AWAIT (driver_shows (details, "Running|State of Goroutine 9|At least|"));
  driver_do ("key alt+Left");
  AWAIT (driver_shows (details, "get|Span on Goroutine 7|"));
  g_assert_cmpint (view_length (window), ==, length);
  driver_close (window);
}

static void
test_keyboard (void)
{
  SlWindow *window = open_trace (write_requests (NULL), &defaults);
  driver_await_timeline (window);
  SlDetailsView *details = find_widget (window, SL_TYPE_DETAILS_VIEW);
  const SlViewValues *values = place_of (window);
  gint64 whole = view_length (window);

  driver_do ("key plus key ctrl+plus");
  g_assert_cmpint (view_length (window), ==, whole / 4);
  gint64 from = values->view.from;
  driver_do ("keydown d sleep 0.2 keyup d");
  AWAIT (values->view.from > from);
  driver_do ("key w sleep 0.3");
  AWAIT (view_length (window) < whole / 4);
  driver_do ("key 0");
  g_assert_cmpint (view_length (window), ==, whole);

  driver_await_timeline (window);
  driver_do ("key Right");
  AWAIT (driver_shows (details, "get|Span on Goroutine 7|Duration|Self|Start|2.00 ms|1.00 ms|0.990000 s|"));
  driver_do ("key Right");
  AWAIT (driver_shows (details, "<b>put</b> & \\x1b|Span on Goroutine 7|"));
  driver_do ("key Down");
  AWAIT (driver_shows (details, "storage.read|Span on Goroutine 7 · workload <b>put</b> & \\x1b|"));
  driver_do ("key period");
  AWAIT (driver_shows (details, "7.00 ms|7.00 ms|1.010500 s|"));
  driver_do ("key Up");
  AWAIT (values->selection.start == 1010 * MS);

  driver_do ("key f key r");
  g_assert_cmpint (view_length (window), ==, 96 * MS / 10);
  g_assert_true (driver_shows (window, "Range|1.0100 – 1.0180 s|"));
  driver_do ("key Escape");
  g_assert_true (values->selection.row == SL_NONE && !sl_range_is_empty (values->range));
  driver_do ("key Escape key F9");
  g_assert_true (sl_range_is_empty (values->range));
  g_assert_false (gtk_widget_get_mapped (GTK_WIDGET (details)));

  /* Reloading keeps the view. */
  driver_do ("key ctrl+r");
  driver_await_timeline (window);
  g_assert_cmpint (view_length (window), ==, 96 * MS / 10);
  driver_close (window);
}

static void
test_range_and_workloads (void)
{
  SlWindow *window = open_trace (write_requests (NULL), &defaults);
  SlTimelineView *timeline = driver_await_timeline (window);

  driver_do ("key alt+3");
  SlStatsTable *table = find_widget (window, SL_TYPE_STATS_TABLE);
  AWAIT (driver_shows (table, "get|100|206|ms|2.00|ms|2.00|ms|2.00|ms|8.00|ms|–|"));
  g_assert_true (driver_shows (window, "2 rows · percentiles of get|"));
  AWAIT (gtk_widget_get_state_flags (gtk_root_get_focus (GTK_ROOT (window))) & GTK_STATE_FLAG_SELECTED);
  driver_do ("key Down key space key Up");
  AWAIT (driver_shows (window, "1 row · percentiles of get|"));

  driver_do ("key Return");
  AWAIT (place_of (window)->page == SL_PAGE_TIMELINE && place_of (window)->selection.start == 1010 * MS);

  /* A drag snaps to the edges of spans, and the figures follow the range. */
  point_at_span (timeline, 1010 * MS - 20000, 0);
  driver_do ("mousedown 1");
  point_at_span (timeline, 1018 * MS + 20000, 0);
  driver_do ("mouseup 1 key alt+3");
  g_assert_true (sl_range_equal (place_of (window)->range, (SlRange){ 1010 * MS, 1018 * MS }));
  AWAIT (driver_shows (table, "get|1|8.00|ms|"));
  g_assert_false (driver_shows (table, "put"));
  driver_close (window);
}

static void
test_rules (void)
{
  SlWindow *window = open_trace (write_requests ("runner"), &defaults);

  driver_await_timeline (window);
  driver_click_label (window, "Workloads");
  AWAIT (driver_shows (window, "runner|200|"));
  driver_click_label (window, "Group by Its Children");
  AWAIT (driver_shows (window, "get|100|206|ms|"));

  SlRuleChooser *chooser = find_widget (window, SL_TYPE_RULE_CHOOSER);
  driver_click_label (chooser, "Children of “runner”");
  AWAIT (driver_shows (chooser, "Outermost Span|runner|"));
  driver_do ("key Tab key Tab type (");
  AWAIT (driver_shows (chooser, "missing terminating )"));
  driver_do ("type s.*e)");
  AWAIT (driver_shows (chooser, "|storage.re|"));
  driver_do ("key Return");
  AWAIT (driver_shows (window, "storage.re|200|206|ms|"));
  driver_close (window);
}

static guint64
count_in_view (SlTimelineView *timeline)
{
  AWAIT (sl_timeline_view_is_settled (timeline));

  SlScene scene = sl_timeline_view_get_scene (timeline);
  g_autoptr (GArray) rows = sl_scene_list_rows (&scene, 0);
  guint64 count = 0;
  for (guint i = 0; i < rows->len; i++)
    SL_VEC_FOREACH (lane, &sl_view_data_get_lod_row (scene.view_data, g_array_index (rows, guint32, i))->lanes)
      SL_VEC_FOREACH (item, &lane->items)
        count += !sl_lane_is_series (lane->id) && item->start >= scene.view.from && item->start < scene.view.to;
  return count;
}

static void
test_scrolling_evicts_and_parses_again (void)
{
  const SlStoreOptions options = { .memory = 1500000, .segment_size = 20000 };
  SlWindow *window =
      open_trace (go_simulate (&(GoSimulation){ 1, 26, 12, 3, 1500000, 200000, 2000 }, NULL, NULL), &options);
  SlTimelineView *timeline = driver_await_timeline (window);
  SlStore *store = sl_lod_tree_get_store (sl_session_peek (sl_window_get_session (window))->lod_tree);
  const SlViewValues *values = place_of (window);

  driver_do ("key 0 key --repeat 6 plus");
  driver_point_at (find_widget (window, SL_TYPE_MINIMAP), 1, 30);
  driver_do ("click 1");
  g_assert_cmpint (values->view.from, ==, 0);
  guint64 n_at_first = count_in_view (timeline);
  g_autoptr (SlSegment) first = sl_store_get_cached_segment (store, 0);
  g_assert_cmpuint (n_at_first, >, 100);
  g_assert_nonnull (first);

  driver_point_at (timeline, 600, 300);
  for (guint i = 0; i < 25; i++)
    {
      driver_do ("keydown shift click --repeat 10 --delay 3 5 keyup shift");
      g_assert_cmpuint (count_in_view (timeline), >, 0);
      g_assert_cmpuint (sl_store_get_status (store).cache_used, <=, options.memory);
    }
  g_assert_cmpint (values->view.from, >, 20 * view_length (window));
  g_assert_null (sl_store_get_cached_segment (store, 0));

  /* The next segment in the direction of travel is read ahead. */
  g_autoptr (SlSegment) ahead = NULL;
  AWAIT (ahead != NULL
         || (ahead = sl_store_get_cached_segment (
                 store, (guint) sl_timeline_view_get_scene (timeline).view_data->segments.to + 1))
                != NULL);

  driver_point_at (find_widget (window, SL_TYPE_MINIMAP), 1, 30);
  driver_do ("click 1");
  g_assert_cmpuint (count_in_view (timeline), ==, n_at_first);
  g_autoptr (SlSegment) again = sl_store_get_cached_segment (store, 0);
  g_assert_true (again != NULL && again != first);

  driver_point_at (timeline, 600, 300);
  driver_do ("click --repeat 3 5");
  AWAIT (sl_timeline_view_get_scene (timeline).scroll > 100);
  driver_close (window);
}

static void
test_states (void)
{
  g_autoptr (GBytes) whole = write_requests (NULL);
  SlWindow *window = driver_open_sample ("An Instrumented Go Server");

  driver_await_timeline (window);
  g_assert_true (driver_shows (window, "kv-server.trace.zst|Go 1.26"));
  driver_close (window);

  window = open_trace (g_bytes_new_static ("<not> a trace", 13), &defaults);
  AWAIT (driver_shows (window, "Cannot Show test.trace|This is not a trace in a format that Spanlight knows."));
  g_free (save_bytes ("test.trace", whole));
  driver_click_label (window, "Try Again");
  driver_await_timeline (window);
  driver_close (window);

  window = open_trace (g_bytes_new_from_bytes (whole, 0, g_bytes_get_size (whole) - 30), &defaults);
  driver_await_timeline (window);
  g_assert_true (driver_shows (window, "The trace is cut off or damaged. Everything after byte"));
  g_assert_cmpuint (
      sl_lod_tree_count_spans (sl_session_peek (sl_window_get_session (window))->lod_tree, SL_KIND_REGION), ==, 300);
  driver_close (window);
}

static void
test_loading_from_a_pipe (void)
{
  g_autoptr (GBytes) bytes = go_simulate (&(GoSimulation){ 2, 26, 12, 3, 900000, 100000, 2000 }, NULL, NULL);
  g_autofree char *path = save_bytes ("piped.trace", bytes);
  g_autofree char *fifo = g_strconcat (path, ".fifo", NULL);

  /* The writer sends half, and the rest when it gets a line. */
  g_assert_cmpint (mkfifo (fifo, 0600), ==, 0);
  g_autoptr (GSubprocess) writer =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDIN_PIPE, NULL, "sh", "-c",
                        "{ head -c 450000 \"$0\"; read -r _; tail -c +450001 \"$0\"; } >\"$1\"", path, fifo, NULL);
  SlWindow *window = driver_open (fifo, &defaults);
  AWAIT (driver_shows (window, "|Following|") && driver_shows (window, "All of this holds up to "));
  driver_do ("key alt+1");
  SlTimelineView *timeline = find_widget (window, SL_TYPE_TIMELINE_VIEW);
  g_assert_cmpuint (count_in_view (timeline), >, 100);

  g_assert_true (g_output_stream_close (g_subprocess_get_stdin_pipe (writer), NULL, NULL));
  driver_await_timeline (window);

  /* What came through it can be read again. */
  sl_document_resume (sl_window_get_session (window)->document);
  sl_document_stop (sl_window_get_session (window)->document);
  driver_click_label (window, "Read the Rest");
  driver_await_timeline (window);
  g_assert_cmpuint (sl_session_peek (sl_window_get_session (window))->status.n_units, ==, 9);
  g_assert_false (driver_shows (window, "Reading stopped"));
  driver_close (window);
}

static void
note_first_figures (SlDocument *document, char **told)
{
  const SlDocumentState *known = sl_document_peek (document);

  if (*told == NULL && known->stats != NULL && known->stats_are_whole && known->state == SL_READING)
    *told = tell_stats_rows (known->stats);
}

static void
test_figures_of_the_command_line (void)
{
  g_autoptr (GBytes) bytes = write_requests (NULL);
  g_autofree char *path = save_bytes ("counted.trace", bytes), *early = NULL;
  g_autoptr (SlQuery) query = parse_query ("region workload");
  const SlStoreOptions narrow = { .kinds = sl_query_get_key_needs (query).kinds, .never_jumps = TRUE };
  g_autoptr (SlStore) command = open_file (path, &narrow);
  g_autofree char *expected = tell_stats (command, "region workload");
  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *[]){ path, NULL });
  g_autoptr (SlDocument) document = sl_document_new (inputs, &defaults, NULL);
  const SlDocumentState *known = sl_document_peek (document);

  g_signal_connect (document, "stats-changed", G_CALLBACK (note_first_figures), &early);
  AWAIT (known->stats_are_final);
  g_assert_cmpstr (early, ==, expected);
  assert_told (tell_stats_rows (known->stats), expected);
  g_assert_cmpuint (sl_stats_find (known->stats, "get")->longest.row, !=, SL_NONE);
}

int
main (int argc, char **argv)
{
  driver_init (&argc, &argv);
  g_test_add_func ("/window/zoom-select-and-details", test_zoom_select_and_details);
  g_test_add_func ("/window/keyboard", test_keyboard);
  g_test_add_func ("/window/range-and-workloads", test_range_and_workloads);
  g_test_add_func ("/window/rules", test_rules);
  g_test_add_func ("/window/scrolling-evicts-and-parses-again", test_scrolling_evicts_and_parses_again);
  g_test_add_func ("/window/empty-unreadable-and-damaged", test_states);
  g_test_add_func ("/window/loading-from-a-pipe", test_loading_from_a_pipe);
  g_test_add_func ("/window/figures-of-the-command-line", test_figures_of_the_command_line);
  return g_test_run ();
}
