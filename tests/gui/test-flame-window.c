/* Flame graphs and profiles in the real window. */

#include "gui/driver.h"
#include "support/answers.h"
#include "widgets/flame/sl-flame-chart.h"
#include "widgets/flame/sl-flame-view.h"
#include "widgets/table/sl-top-table.h"
#include "writers/go-writer.h"
#include "writers/pprof-writer.h"

#define WORKLOAD "c41d07be92a6f358"

static SlWindow *
open_bytes_in_window (GBytes *bytes)
{
  g_autofree char *path = save_bytes ("recording", bytes);

  g_bytes_unref (bytes);
  return driver_open (path, &(SlStoreOptions){ 0 });
}

static SlWindow *
open_sample (const char *name)
{
  g_autofree char *path = g_build_filename (g_getenv ("SPANLIGHT_SAMPLES"), name, NULL);

  return driver_open (path, &(SlStoreOptions){ 0 });
}

static SlFlameScene
await_flame (SlWindow *window)
{
  AWAIT (find_widget (window, SL_TYPE_FLAME_VIEW) != NULL
         && sl_flame_view_is_settled (find_widget (window, SL_TYPE_FLAME_VIEW))
         && gtk_widget_get_width (find_widget (window, SL_TYPE_FLAME_CHART)) > 0);
  driver_do ("sleep 0.05");
  return sl_flame_chart_get_scene (find_widget (window, SL_TYPE_FLAME_CHART));
}

static gint64
await_root (SlWindow *window)
{
  return await_flame (window).flame->nodes.at[0].total.value;
}

static SlBox
point_at_frame (SlWindow *window, const char *function)
{
  SlFlameScene scene = await_flame (window);
  SlBox box = sl_flame_scene_get_box (&scene, &scene.flame->nodes.at[sl_flame_find_function (scene.flame, function)]);

  driver_point_at (find_widget (window, SL_TYPE_FLAME_CHART), box.x + box.width / 2, box.y + 8);
  return box;
}

static void
choose (SlWindow *window, const char *present, const char *wanted)
{
  GtkWidget *chooser = gtk_widget_get_ancestor (find_label (window, present), GTK_TYPE_DROP_DOWN);

  driver_click_label (window, present);
  driver_do ("sleep 0.2 key Home");
  for (guint i = 0; !g_str_equal (
           gtk_string_list_get_string (GTK_STRING_LIST (gtk_drop_down_get_model (GTK_DROP_DOWN (chooser))), i), wanted);
       i++)
    driver_do ("key Down");
  driver_do ("key Return");
}

static GBytes *
write_profile (void)
{
  PprofWriter *w = pprof_writer_new (&(PprofStyle){ "samples/count cpu/nanoseconds", .period = 10000000 });

  pprof_writer_sample (w, "main.serve db.scan db.read", (gint64[]){ 50, 500000000 }, "workload.id=" WORKLOAD);
  pprof_writer_sample (w, "main.serve db.scan", (gint64[]){ 10, 100000000 }, "workload.id=" WORKLOAD);
  pprof_writer_sample (w, "main.serve log.<b>write db.read", (gint64[]){ 30, 300000000 }, "workload.id=RAFT");
  pprof_writer_sample (w, "runtime.gc", (gint64[]){ 10, 100000000 }, NULL);
  return pprof_writer_finish (w);
}

static void
test_focus (void)
{
  SlWindow *window = open_bytes_in_window (write_profile ());
  SlBox box = point_at_frame (window, "db.scan");
  SlTopTable *table = find_widget (window, SL_TYPE_TOP_TABLE);

  g_assert_true (driver_shows (table, "|read|db|80|≈ 800|ms|80.0%|≈ 800|ms|80.0%|"));
  g_assert_true (driver_shows (window, "|100 samples, and so an estimate."));
  g_assert_false (driver_shows (window, "|Timeline|"));
  g_assert_cmphex (get_colour_at (find_widget (window, SL_TYPE_FLAME_CHART), box.x + box.width / 2, box.y + 8), ==,
                   sl_palette_get (FALSE, FALSE)->tones[SL_TONE_SPAN][sl_hue_of_name ("db.scan")]);

  /* A double click focuses, the breadcrumb leads out, and Back leads in again. */
  driver_do ("click --repeat 2 --delay 30 1");
  g_assert_cmpint (await_root (window), ==, 600000000);
  g_assert_cmpstr (sl_table_view_get_selected_key (SL_TABLE_VIEW (table)), ==, "db.scan");
  g_assert_true (driver_shows (window, "|Everything|›|main.serve|›|db.scan|"));
  driver_click_label (window, "main.serve");
  g_assert_cmpint (await_root (window), ==, 900000000);
  driver_do ("key alt+Left");
  g_assert_cmpint (await_root (window), ==, 600000000);

  /* By keyboard: the callee, all of its callers, and the leaves. */
  driver_do ("key Down key c");
  g_assert_cmpint (await_root (window), ==, 800000000);
  g_assert_cmpuint (await_flame (window).flame->nodes.at[0].row, ==, 2);
  driver_click_label (window, "Bottom-Up");
  g_assert_cmpint (await_flame (window).flame->nodes.at[1].total.value, ==, 800000000);

  /* A search states its share, and hiding gives a frame's time to its caller. */
  point_at_frame (window, "db.read");
  driver_do ("click 1 key ctrl+f type <B>");
  AWAIT (driver_shows (window, "|Matches: ≈ 300 ms, 30.0%|"));
  driver_do ("key ctrl+a type /(/");
  AWAIT (driver_shows (window, "missing terminating"));
  driver_do ("key Escape");
  AWAIT (await_flame (window).matches == NULL);
  point_at_frame (window, "db.read");
  driver_do ("click 1 key h");
  AWAIT (driver_shows (table, "|scan|db|60|≈ 600|ms|60.0%|") && !driver_shows (table, "|read|"));
  driver_close (window);
}

static void
test_profile_workloads (void)
{
  SlWindow *window = open_bytes_in_window (write_profile ());

  await_flame (window);
  driver_do ("key alt+3");
  AWAIT (driver_shows (window, "|" WORKLOAD "||60|≈ 600|ms|60.0%|RAFT||30|≈ 300|ms|30.0%|(none)||10|"));
  driver_do ("key ctrl+f type \\xC41D07BE92A6F358");
  AWAIT (!driver_shows (window, "|RAFT|"));
  driver_click_label (window, "Show Flame Graph");
  AWAIT (driver_shows (window, "|Everything|›|" WORKLOAD "|"));
  g_assert_cmpint (await_root (window), ==, 600000000);
  driver_close (window);
}

static void
test_block_profile (void)
{
  SlWindow *window = open_sample ("block-go1.15.pb.gz");

  await_flame (window);
  g_assert_true (driver_shows (window, "|manyShort|main|–||–|4.14|s|"));
  driver_click_label (window, "such as 10 ms");
  driver_do ("type 40ms");
  driver_do ("key Return");
  AWAIT (driver_shows (window, "|Raw|Total, corrected|Up to|"));
  g_assert_true (driver_shows (window, "|4.14|s|≥ 40.3|s|44.4|s|"));
  driver_click_label (window, "Show Raw");
  AWAIT (!driver_shows (window, "corrected"));
  driver_close (window);

  /* This one's short waits are whole multiples of the rate. */
  PprofWriter *w = pprof_writer_new (&(PprofStyle){ "contentions/count delay/nanoseconds" });

  pprof_writer_sample (w, "main.wait", (gint64[]){ 100, 400000000 }, NULL);
  window = open_bytes_in_window (pprof_writer_finish (w));
  driver_click_label (window, "such as 10 ms");
  driver_do ("type 40000000");
  driver_click_label (window, "Correct");
  AWAIT (driver_shows (window, "already corrected"));
  g_assert_cmpint (await_root (window), ==, 400000000);
  driver_close (window);
}

static void
test_empty_profile (void)
{
  SlWindow *window = open_bytes_in_window (pprof_writer_finish (pprof_writer_new (&(PprofStyle){ "cpu/nanoseconds" })));

  AWAIT (driver_shows (window, "|The profile has no samples."));
  driver_do ("key Down key Return key c key alt+1 key alt+4 key ctrl+l key alt+6");
  AWAIT (driver_shows (window, "|Records|0|"));
  driver_close (window);
}

/* Two requests of 100 and 300 ms, with 2 and 5 samples, and a system call of 50 ms in the second. */
static GBytes *
write_trace (void)
{
  const guint64 ms = 1000000;
  GoWriter *w = go_writer_new (26, NULL);

  RUNNING (w, 0, 1);
  BEGIN (w, 0, "RAFT");
  END (w, 100 * ms, "RAFT");
  BEGIN (w, 200 * ms, WORKLOAD);
  EVENT (w, 400 * ms, EV_SYSCALL_BEGIN, 1, go_writer_stack (w, "os.Read main.serve"));
  EVENT0 (w, 450 * ms, EV_SYSCALL_END);
  END (w, 500 * ms, WORKLOAD);
  for (guint64 time = 20 * ms; time < 400 * ms; time += 40 * ms + 1)
    go_writer_sample (w, time, 1, go_writer_stack (w, "main.work main.serve"));
  return go_writer_finish (w);
}

static void
test_trace (void)
{
  SlWindow *window = open_bytes_in_window (write_trace ());
  SlSession *session = sl_window_get_session (window);

  driver_await_timeline (window);
  driver_do ("key alt+3");
  AWAIT (driver_shows (window, "|" WORKLOAD "|1|300|ms|≈ 50.0|ms|")
         && driver_shows (window, "|RAFT|1|100|ms|≈ 20.0|ms|"));
  driver_do ("key ctrl+f type 0x" WORKLOAD);
  AWAIT (!driver_shows (window, "|RAFT|"));

  /* The graph follows the range. */
  driver_do ("key alt+2");
  g_assert_cmpint (await_root (window), ==, 100000000);
  sl_view_state_set_range (session->view, (SlRange){ 50000000, 420000000 });
  g_assert_cmpint (await_root (window), ==, 90000000);
  choose (window, "Nothing", "Workload");
  AWAIT (await_flame (window).flame->stacks->is_split);
  g_assert_cmpstr (sl_flame_get_name (await_flame (window).flame, &await_flame (window).flame->nodes.at[1]), ==,
                   WORKLOAD);
  choose (window, "CPU", "Wall Time");
  AWAIT (await_root (window) == 270000000);
  choose (window, "Wall Time", "System Calls");
  AWAIT (await_root (window) == 20000000);

  /* A frame leads to its spans, and Back to the frame. */
  point_at_frame (window, "os.Read");
  driver_do ("click 1 key s");
  AWAIT (driver_shows (window, "|1 span|50.0|ms|Goroutine 1|"));
  driver_do ("key Return");
  AWAIT (sl_view_state_peek (session->view)->page == SL_PAGE_TIMELINE
         && sl_selection_get_details (session->selection) != NULL);
  g_assert_cmpint (sl_view_state_peek (session->view)->selection.start, ==, 400000000);
  driver_focus (window);
  driver_do ("key alt+Left");
  g_assert_cmpstr (await_flame (window).function, ==, "os.Read");
  driver_close (window);
}

static void
test_samples (void)
{
  static const char *const samples[][2] = { { "kv-server-cpu.pb.gz", "|compute|main|" },
                                            { "shop.nettrace.zst", "thread time" },
                                            { "shop.folded.zst", "|Hash|Shop.Program|" },
                                            { "simulated-freebsd.zst", "|DELAY|" } };

  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    {
      SlWindow *window = open_sample (samples[i][0]);

      AWAIT (sl_session_peek (sl_window_get_session (window))->state == SL_READ_ALL);
      driver_do ("key alt+2");
      g_assert_cmpint (await_root (window), >, 0);
      g_assert_true (driver_shows (window, samples[i][1]));
      driver_close (window);
    }
}

int
main (int argc, char **argv)
{
  driver_init (&argc, &argv);
  g_test_add_func ("/flame-window/focus", test_focus);
  g_test_add_func ("/flame-window/profile-workloads", test_profile_workloads);
  g_test_add_func ("/flame-window/block-profile", test_block_profile);
  g_test_add_func ("/flame-window/empty-profile", test_empty_profile);
  g_test_add_func ("/flame-window/trace", test_trace);
  g_test_add_func ("/flame-window/samples", test_samples);
  return g_test_run ();
}
