/* Searching, marking, pinning and exporting in the real window. */

#include "gui/driver.h"
#include "support/answers.h"
#include "widgets/search/sl-match-list.h"
#include "widgets/timeline/sl-mark-list.h"
#include "widgets/timeline/sl-track-finder.h"
#include "writers/go-simulation.h"
#include "writers/latch-trace.h"

static SlWindow *
open_as (const char *name, GBytes *bytes, const SlStoreOptions *options)
{
  g_autofree char *path = save_bytes (name, bytes);
  SlWindow *window = driver_open (path, options);

  driver_await_timeline (window);
  AWAIT (!sl_session_is_busy (sl_window_get_session (window)));
  return window;
}

static void
search (const char *text)
{
  g_auto (GStrv) words = g_strsplit (text, " ", -1);

  driver_do ("key ctrl+f");
  for (char **word = words; *word != NULL; word++)
    driver_do ("%stype %s", word > words ? "key space " : "", *word);
}

static void
press_for (SlWindow *window, const char *key, const char *text)
{
  driver_do ("key %s", key);
  AWAIT (driver_shows (window, text) && !sl_session_is_busy (sl_window_get_session (window)));
}

static char *
export_as (SlWindow *window, const char *keys, const char *name, const char *message)
{
  g_autofree char *path = g_build_filename (g_get_user_data_dir (), name, NULL);
  char *text = NULL;

  driver_do ("key %s", keys);
  driver_answer ("Export", path);
  AWAIT (driver_shows (window, message));
  driver_focus (window);
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

/* The cache holds only a few of the segments, so most steps go to one that was evicted. */
static void
test_steps (void)
{
  g_autoptr (GBytes) bytes = write_latch_trace (TRUE);
  SlWindow *window = open_as ("latch.trace", bytes, &(SlStoreOptions){ .memory = 60000, .segment_size = 700 });
  SlSession *session = sl_window_get_session (window);
  const SlViewValues *values = sl_view_state_peek (session->view);
  SlStore *store = sl_session_get_store (session);

  search ("latch dur>5ms");
  AWAIT (driver_shows (window, "|20 matches|")
         && driver_shows (find_widget (window, SL_TYPE_MATCH_LIST), "|30.1|ms|latch|Goroutine 1|"));

  guint64 n_decoded = sl_store_get_status (store).n_decoded;

  for (gint64 i = 0; i < 20; i++)
    {
      g_autofree char *count = g_strdup_printf ("|%d of 20|", (int) i + 1);

      press_for (window, i % 2 == 0 ? "Return" : "ctrl+g", count);
      g_assert_cmpint (values->selection.start / 500000000, ==, i);
      g_assert_true (values->view.from <= values->selection.start && values->selection.end <= values->view.to);
      g_assert_cmpstr (sl_selection_get_details (session->selection)->callsite->name, ==, "latch");
    }
  g_assert_cmpuint (sl_store_get_status (store).n_decoded - n_decoded, >=, 10);
  press_for (window, "Return", "|1 of 20|");
  press_for (window, "shift+Return", "|20 of 20|");

  driver_click_label (window, "Only Matches");
  AWAIT (sl_layout_count_hidden (sl_view_state_get_layout (session->view)) > 0);
  g_assert_nonnull (sl_layout_find_line (sl_view_state_get_layout (session->view), SL_NONE, values->selection.row));

  /* More than the list holds at once. */
  search ("/^(read|put)$/");
  AWAIT (driver_shows (window, "|400 matches|"));
  press_for (window, "Escape", "Timeline");
  g_assert_null (values->search);
  g_assert_cmpuint (sl_layout_count_hidden (sl_view_state_get_layout (session->view)), ==, 0);
  driver_do ("key Escape key 0");
  search ("/^(read|put)$/");
  press_for (window, "shift+Return", "|400 of 400|");
  press_for (window, "ctrl+shift+g", "|399 of 400|");

  search ("get /a(/");
  AWAIT (driver_shows (window, "|At character 5 of the query, “/a(/”: "));
  driver_close (window);
}

static void
test_leaving_a_step (void)
{
  g_autoptr (GBytes) bytes = write_latch_trace (TRUE);
  g_autoptr (SlRule) rule = sl_rule_parse ("root", NULL);
  SlWindow *window = open_as ("latch.trace", bytes, &(SlStoreOptions){ 0 });
  SlSession *session = sl_window_get_session (window);

  sl_view_state_set_search (session->view, "latch");
  sl_searcher_step (session->searcher, 1);
  sl_view_state_set_page (session->view, SL_PAGE_WORKLOADS);
  sl_document_set_workload (session->document, rule);
  AWAIT (sl_searcher_peek (session->searcher)->is_done);
  g_assert_cmpint (sl_view_state_peek (session->view)->page, ==, SL_PAGE_WORKLOADS);
  driver_close (window);
}

static void
test_other_views (void)
{
  g_autoptr (GBytes) bytes = write_latch_trace (TRUE);
  SlWindow *window = open_as ("latch.trace", bytes, &(SlStoreOptions){ 0 });

  search ("compaction");
  AWAIT (driver_shows (window, "|No span matches|"));
  driver_click_label (window, "20 Events");
  AWAIT (driver_shows (window, "|20 events|") && driver_shows (window, "message=compaction"));

  search ("latch dur>5ms");
  press_for (window, "alt+3", "|get|20|");
  g_assert_false (driver_shows (window, "|put|"));
  press_for (window, "alt+2", "Only the names in the search apply");

  /* The entries that follow the search do not undo it. */
  sl_view_state_set_search (sl_window_get_session (window)->view, "latch  dur>5ms");
  g_assert_cmpstr (sl_view_state_peek (sl_window_get_session (window)->view)->search, ==, "latch  dur>5ms");

  g_autofree char *spans = export_as (window, "ctrl+shift+e", "spans.csv", "|Spans exported to spans.csv: 20|");

  g_assert_true (g_str_has_prefix (strchr (spans, '\n'), "\n\"latch\","));

  /* Text and charts are strokes. Only icons and dimmed buttons are images. */
  g_autofree char *view_data = export_as (window, "ctrl+e", "flame.svg", "|Exported flame.svg|");

  g_assert_nonnull (strstr (view_data, "<use "));
  g_assert_false (g_regex_match_simple ("<image [^>]*width=\"\\d{4,}\" height=\"\\d{3}", view_data, 0, 0));
  driver_close (window);
}

static void
mark (SlWindow *window, const char *note)
{
  driver_do ("key m");
  AWAIT (find_widget (window, SL_TYPE_MARK_LIST) != NULL
         && gtk_widget_get_mapped (find_widget (window, SL_TYPE_MARK_LIST)));
  driver_do ("type %s", note);
  driver_do ("key Return");
}

static void
test_marks (void)
{
  g_autoptr (GBytes) whole = go_simulate (&(GoSimulation){ 1, 26, 40, 3, 200000, 40000 }, NULL, NULL);
  g_autoptr (GBytes) half = g_bytes_new_from_bytes (whole, 0, g_bytes_get_size (whole) / 2);
  SlWindow *window = open_as ("growing.trace", half, &(SlStoreOptions){ 0 });
  SlSession *session = sl_window_get_session (window);

  search ("track:7");
  press_for (window, "Return", "|1 of ");
  driver_do ("key Escape key p");
  mark (window, "<b>slow");

  SlSpanRef span = sl_view_state_peek (session->view)->selection;
  SlRange view = sl_view_state_peek (session->view)->view;

  g_assert_cmpstr (sl_marks_peek (session->marks)->marks.at[0].note, ==, "<b>slow");

  g_free (save_bytes ("growing.trace", whole));
  driver_do ("key ctrl+r");
  driver_await_timeline (window);
  AWAIT (sl_marks_peek (sl_window_get_session (window)->marks)->marks.len == 1);
  driver_close_keeping_marks (window);

  window = open_as ("renamed.trace", whole, &(SlStoreOptions){ 0 });
  session = sl_window_get_session (window);
  AWAIT (sl_range_equal (sl_view_state_peek (session->view)->view, view));
  g_assert_cmpuint (sl_layout_get_lines (sl_view_state_get_layout (session->view), 0, &(guint){ 0 })->row, ==,
                    span.row);

  driver_do ("key End key 0 key ctrl+m");
  driver_do ("key Return");
  AWAIT (sl_span_ref_equal (&sl_view_state_peek (session->view)->selection, &span));

  /* A second window, whose mark the first has not seen when it adds its own. */
  SlWindow *second = open_as ("copy.trace", whole, &(SlStoreOptions){ 0 });

  mark (second, "second");
  sl_marks_set_note (session->marks, sl_marks_peek (session->marks)->marks.at[0].id, "first");
  g_assert_cmpuint (sl_marks_peek (session->marks)->marks.len, ==, 2);
  gtk_window_destroy (GTK_WINDOW (second));
  driver_focus (window);
  driver_close (window);
}

static void
test_kept_choices (void)
{
  g_autoptr (GBytes) bytes = go_simulate (&(GoSimulation){ 1, 26, 40, 3, 200000, 40000 }, NULL, NULL);
  g_autoptr (SlRule) rule = sl_rule_parse ("regex:^(.)", NULL);
  SlWindow *window = open_as ("server.trace", bytes, &(SlStoreOptions){ 0 });
  SlSession *session = sl_window_get_session (window);

  sl_view_state_sort (session->view, SL_ORDER_LONGEST);
  g_object_set (session->view, "colouring", SL_COLOUR_BY_NAME, NULL);
  sl_document_set_workload (session->document, rule);
  driver_await_timeline (window);
  driver_close_keeping_marks (window);

  window = open_as ("server.trace", bytes, &(SlStoreOptions){ 0 });
  session = sl_window_get_session (window);
  AWAIT (driver_shows (window, "|Longest Span|") && driver_shows (window, "|Name|"));
  g_assert_cmpint (sl_view_state_peek (session->view)->order, ==, SL_ORDER_LONGEST);
  g_assert_cmpint (sl_view_state_peek (session->view)->colouring, ==, SL_COLOUR_BY_NAME);
  AWAIT (sl_session_peek (session)->stats_are_final);
  g_assert_true (sl_rule_equal (sl_session_peek (session)->stats->query->workload, rule));
  driver_close (window);
}

static void
test_newer_marks (void)
{
  g_autoptr (GBytes) bytes = write_latch_trace (FALSE);
  g_autofree char *tile = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, bytes),
                  *folder = sl_bookmark_store_dup_folder (), *after = NULL;
  g_autofree char *path = g_strdup_printf ("%s/%06d-%s.ini", folder, (int) g_bytes_get_size (bytes), tile);

  g_mkdir_with_parents (folder, 0700);
  g_file_set_contents (path, "[Spanlight]\nversion=9\n", -1, NULL);

  SlWindow *window = open_as ("latch.trace", bytes, &(SlStoreOptions){ 0 });

  AWAIT (driver_shows (window, "from a newer version of Spanlight"));
  driver_do ("key plus key m");
  driver_close_keeping_marks (window);
  g_file_get_contents (path, &after, NULL, NULL);
  g_assert_cmpstr (after, ==, "[Spanlight]\nversion=9\n");
  driver_forget_marks ();
}

static void
find_track (SlWindow *window, const char *text)
{
  driver_do ("key ctrl+p");
  AWAIT (find_widget (window, SL_TYPE_TRACK_FINDER) != NULL
         && gtk_widget_get_mapped (find_widget (window, SL_TYPE_TRACK_FINDER)));
  driver_do ("type %s", text);
  driver_do ("key Return");
}

static void
test_find_track (void)
{
  g_autoptr (GBytes) bytes = go_simulate (&(GoSimulation){ 1, 26, 40, 3, 200000, 40000 }, NULL, NULL);
  SlWindow *window = open_as ("server.trace", bytes, &(SlStoreOptions){ 0 });
  SlSession *session = sl_window_get_session (window);
  const SlLayout *layout = sl_view_state_get_layout (session->view);

  find_track (window, "33");
  AWAIT (sl_view_state_get_chosen_row (session->view) != SL_NONE);
  assert_told (sl_layout_describe_row (layout, sl_view_state_get_chosen_row (session->view)), "Goroutine 33");
  driver_do ("key p");
  g_assert_true (sl_layout_is_pinned (layout, sl_view_state_get_chosen_row (session->view)));

  /* This one shares its row with many others. */
  find_track (window, "90");
  AWAIT (driver_shows (window, "|1 of 1|")
         && driver_shows (find_widget (window, SL_TYPE_MATCH_LIST), "|Goroutine 90|"));
  driver_close (window);
}

int
main (int argc, char **argv)
{
  driver_init (&argc, &argv);
  g_test_add_func ("/search-window/steps", test_steps);
  g_test_add_func ("/search-window/other-views", test_other_views);
  g_test_add_func ("/search-window/marks", test_marks);
  g_test_add_func ("/search-window/kept-choices", test_kept_choices);
  g_test_add_func ("/search-window/newer-marks", test_newer_marks);
  g_test_add_func ("/search-window/find-track", test_find_track);
  g_test_add_func ("/search-window/leaving-a-step", test_leaving_a_step);
  return g_test_run ();
}
