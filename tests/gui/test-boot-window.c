#include <unistd.h>

#include "gui/driver.h"
#include "paint/timeline/sl-boot-overlay.h"
#include "support/answers.h"
#include "widgets/boot/sl-boot-panel.h"
#include "widgets/details/sl-details-view.h"

#define MS ((gint64) 1000000)

static const SlStoreOptions defaults;

/* At 1 MHz, a boot of 10 s after 2 s of firmware: 1 s of loader, 2 s of kernel, 3 s of root mount and 4 s of rc. */
static char *
write_kernel (void)
{
  GString *text = g_string_new ("0x0 2000000 ENTER loader\n0x0 3000000 EXIT loader\n"
                                "0xa 3000000 ENTER mi_startup\n0xa 3000000 ENTER SYSINIT cpu\n0xa 3100000 ENTER DELAY\n"
                                "0xa 3700000 EXIT DELAY\n0xa 3700000 ENTER _vprintf\n0xa 3900000 EXIT _vprintf\n"
                                "0xa 4000000 EXIT SYSINIT cpu\n0xa 4000000 ENTER DEVICE_ATTACH <b>kbd\n");

  for (int i = 0; i < 1000; i++)
    g_string_append_printf (text, "0xa %d ENTER DELAY\n0xa %d EXIT DELAY\n", 4000000 + 1000 * i, 4000500 + 1000 * i);
  g_string_append (
      text, "0xa 5000000 EXIT DEVICE_ATTACH <b>kbd\n0xc 4900000 THREAD usbus0\n0xb 5000000 ENTER start_init\n"
            "0xb 5000000 ENTER vfs_mountroot\n0xb 5000000 EVENT WAIT root mount\n0xb 5000000 ENTER _sleep\n"
            "0xc 5100000 ENTER usb_bus_explore\n0xc 5400000 ENTER _sleep\n0xc 7900000 EXIT _sleep\n"
            "0xc 8000000 EXIT usb_bus_explore\n0xc 8000000 EVENT RELEASE root mount\n0xb 8000000 EXIT _sleep\n"
            "0xb 8000000 EVENT UNWAIT root mount\n0xb 8000000 EXIT vfs_mountroot\n0xb 8000000 EXIT start_init\n");
  return g_string_free (text, FALSE);
}

static const char table[] =
    "1 0 3500000 0 \"/sbin/init\" \"dev\"\n16 1 8000000 12000000 \"/bin/sh\" \"/dev/console\"\n"
    "279 16 8500000 11500000 \"\" \"/etc/rc.d/netif\"\n280 279 9000000 10900000 \"/sbin/dhclient\" \"/dev/null\"\n";

static char *
save_text (const char *name, const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));

  return save_bytes (name, bytes);
}

static SlWindow *
open_boot (const SlStoreOptions *options)
{
  g_autofree char *kernel = write_kernel ();
  g_autofree char *first = save_text ("boot.tslog", kernel), *second = save_text ("boot.tslog_user", table);

  return driver_open_files ((const char *const[]){ first, second, NULL }, options);
}

static const SlViewValues *
place_of (SlWindow *window)
{
  return sl_view_state_peek (sl_window_get_session (window)->view);
}

/* At a time in a lane of the phases or of the boot path. Returns what the tooltip would say there. */
static char *
point_at (SlTimelineView *timeline, SlKind kind, int depth, gint64 time)
{
  AWAIT (sl_timeline_view_is_settled (timeline));

  SlScene scene = sl_timeline_view_get_scene (timeline);
  guint n_lines;
  const SlLine *line = sl_layout_get_lines (scene.layout, 0, &n_lines) + (kind == SL_KIND_PATH);
  double x = sl_scene_get_x (&scene, time), y = sl_scene_get_lane_box (&scene, line, sl_lane_of (kind, depth)).y + 8;
  char *words = sl_timeline_describe_point (&scene, x, y);

  driver_point_at (timeline, x, y);
  return words;
}

static void
click_at (SlTimelineView *timeline, SlKind kind, int depth, gint64 time)
{
  g_free (point_at (timeline, kind, depth, time));
  driver_do ("click 1");
}

static void
tick (gpointer panel, const char *name)
{
  AWAIT (find_label (panel, name) != NULL);
  driver_point_at (gtk_widget_get_first_child (gtk_widget_get_parent (find_label (panel, name))), 6, 6);
  driver_do ("click 1");
}

/* Types into the dialog that is about to open, and gives the keyboard back. */
static void
answer_dialog (SlWindow *window, const char *title, const char *text)
{
  driver_do ("search --sync --onlyvisible --name ^%s windowfocus --sync sleep 0.3 key ctrl+a type %s", title, text);
  driver_do ("sleep 0.3 key Return");
  driver_focus (window);
}

static void
export_as (SlWindow *window, const char *name, const char *signature)
{
  g_autofree char *path = g_build_filename (g_get_user_data_dir (), name, NULL),
                  *done = g_strconcat ("Exported ", name, NULL);
  g_autofree char *bytes = NULL;
  gsize size;

  driver_do ("key ctrl+e");
  answer_dialog (window, "Export", path);
  AWAIT (driver_shows (window, done));
  g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
  g_assert_cmpuint (size, >, 10000);
  g_assert_true (g_str_has_prefix (bytes, signature));
}

static void
test_a_ten_second_boot (void)
{
  SlWindow *window = open_boot (&defaults);

  /* Both dumps are one trace, and the bar asks for its rate. */
  driver_await_timeline (window);
  g_assert_true (driver_shows (window, "Tick rate unknown  Times assume 1 GHz.")
                 && driver_shows (window, "FreeBSD boot · 2 files|"));
  driver_click_label (window, "Set Tick Rate…");
  answer_dialog (window, "Set.Tick", "1MHz");
  AWAIT (driver_shows (window, "Self time on the boot path|10.0 s|"));
  g_assert_false (driver_shows (window, "Tick rate unknown"));

  /* One chart from the loader to the end of rc, with a total for each phase. */
  SlTimelineView *timeline = driver_await_timeline (window);
  gpointer panel = find_widget (window, SL_TYPE_BOOT_PANEL), details = find_widget (window, SL_TYPE_DETAILS_VIEW);
  g_assert_true (place_of (window)->view.from > 1500 * MS && place_of (window)->view.from < 2000 * MS
                 && place_of (window)->view.to > 12000 * MS);
  assert_told (point_at (timeline, SL_KIND_PHASE, 0, 2500 * MS), "Loader\n1.00 s");
  assert_told (point_at (timeline, SL_KIND_PHASE, 0, 4000 * MS), "Kernel\n2.00 s");
  assert_told (point_at (timeline, SL_KIND_PHASE, 0, 6000 * MS), "Root mount\n3.00 s");
  assert_told (point_at (timeline, SL_KIND_PHASE, 0, 9000 * MS), "rc\n4.00 s");
  assert_told (point_at (timeline, SL_KIND_PATH, 2, 9000 * MS), "/etc/rc.d/netif\n3.00 s · SYSINIT, rc.d · pid 279");

  /* Under the wait lies the work of the thread waited for, and a key leads to its track. */
  assert_told (point_at (timeline, SL_KIND_PATH, 5, 6000 * MS), "usb_bus_explore\n2.90 s · Function");
  driver_do ("key F9");
  click_at (timeline, SL_KIND_PATH, 3, 6000 * MS);
  AWAIT (driver_shows (details, "WAIT root mount|Boot path · Wait|")
         && driver_shows (details, "Held longest by||usbus0|"));
  driver_do ("key bracketleft");
  AWAIT (driver_shows (details, "usb_bus_explore|Span on usbus0 · Function|"));
  driver_do ("key F9");

  /* Sleeps, busy delays and console output have their own colours. */
  driver_do ("key Escape");
  AWAIT (sl_timeline_view_is_settled (timeline));
  SlScene scene = sl_timeline_view_get_scene (timeline);
  const SlLine *path = sl_layout_find_line (scene.layout, SL_NONE, scene.boot.boot->row);
  const struct
  {
    gint64 time;
    int depth;
    guint32 colour;
  } samples[] = { { 6000 * MS, 6, 0xf9b4cb }, { 3400 * MS, 3, 0xfc9a7c }, { 3800 * MS, 3, 0xfadc7d } };
  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    g_assert_cmphex (
        get_colour_at (timeline, sl_scene_get_x (&scene, samples[i].time),
                       sl_scene_get_lane_box (&scene, path, sl_lane_of (SL_KIND_PATH, samples[i].depth)).y + 2),
        ==, samples[i].colour);

  /* By self time. DELAY's callers tell one long call from a thousand short ones. */
  driver_point_at (panel, 600, 150);
  driver_do ("click --repeat 10 --delay 10 4");
  AWAIT (driver_shows (panel, "_sleep|Sleeping|2.50|s|25.0%|2.50|s|1|2.50|s|"));
  driver_click_label (panel, "DELAY");
  AWAIT (place_of (window)->selection.start == 3100 * MS && place_of (window)->selection.end == 3700 * MS);
  g_assert_true (driver_shows (panel, "DELAY|Spinning|1.10|s|11.0%|1.10|s|1,001|600|ms|"));
  driver_click_label (panel, "Show Callers");
  AWAIT (driver_shows (panel, "Callers of DELAY|")
         && driver_shows (panel, "SYSINIT cpu|600|ms|600|ms|1|DEVICE_ATTACH <b>kbd|500|ms|500|ms|1,000|"));

  tick (panel, "DELAY");
  tick (panel, "/sbin/dhclient");
  AWAIT (driver_shows (panel, "2 rows ticked: saves at most 3.00 s (30.0%)|"));

  /* The selection is shared the other way too. */
  click_at (timeline, SL_KIND_PATH, 3, 10000 * MS);
  AWAIT (driver_shows (panel, "Callers of /sbin/dhclient|")
         && driver_shows (panel, "/etc/rc.d/netif|1.90|s|1.90|s|1|"));

  export_as (window, "chart.svg", "<?xml");
  export_as (window, "chart.png", "\x89PNG");
  export_as (window, "chart.pdf", "%PDF");
  driver_close (window);
}

static void
test_firmware_end_and_range (void)
{
  SlWindow *window = open_boot (&(SlStoreOptions){ .tick_rate = 1000000 });
  SlTimelineView *timeline = driver_await_timeline (window);
  gpointer panel = find_widget (window, SL_TYPE_BOOT_PANEL);

  click_at (timeline, SL_KIND_PHASE, 0, 1900 * MS);
  AWAIT (driver_shows (panel, "boot path|12.0 s|") && driver_shows (panel, "BIOS|Firmware|2.00|s|16.7%|"));
  g_assert_cmpint (place_of (window)->view.from, ==, 0);
  driver_do ("key alt+Left");
  AWAIT (driver_shows (panel, "boot path|10.0 s|") && !driver_shows (panel, "BIOS"));

  /* Dragged down into the chart, the marker snaps to the end of a span. */
  AWAIT (sl_timeline_view_is_settled (timeline));
  SlScene scene = sl_timeline_view_get_scene (timeline);
  SlBox marker = sl_boot_get_marker_box (&scene);
  driver_point_at (timeline, marker.x + marker.width - 42, marker.y + 8); /* clear of the scrollbar */
  driver_do ("mousedown 1");
  g_free (point_at (timeline, SL_KIND_PATH, 3, 11500 * MS));
  g_free (point_at (timeline, SL_KIND_PATH, 3, 10900 * MS));
  driver_do ("mousemove_relative -- -40 0");
  driver_do ("mouseup 1");
  AWAIT (driver_shows (panel, "boot path|8.90 s|"));
  g_assert_true (sl_range_is_empty (place_of (window)->range));

  click_at (timeline, SL_KIND_PATH, 1, 6000 * MS);
  driver_do ("key e");
  AWAIT (driver_shows (panel, "boot path|6.00 s|"));
  driver_do ("key r");
  AWAIT (driver_shows (panel, "boot path|3.00 s, in the range|")
         && driver_shows (panel, "_sleep|Sleeping|2.50|s|83.3%|"));

  /* Reloading keeps the rate and the marker. */
  driver_do ("key Escape key Escape key ctrl+r");
  driver_await_timeline (window);
  AWAIT (driver_shows (window, "boot path|6.00 s|"));
  driver_do ("key alt+3");
  AWAIT (driver_shows (window, "Boot Path|") && driver_shows (window, "/sbin/init|1|4.00|s|"));
  driver_close (window);
}

static void
test_linux_from_a_pipe (void)
{
  static const char log[] =
      "[ 0.500000] calling  pci_init+0x0/0x40 @ 1\n[ 0.700000] probe of 0000:00:01.0 returned -517 after 100000 "
      "usecs\n[ 0.900000] initcall pci_init+0x0/0x40 returned 0 after 396000 usecs\n";
  int ends[2];

  g_assert_cmpint (pipe (ends), ==, 0);
  g_assert_cmpint (write (ends[1], log, strlen (log)), ==, (gssize) strlen (log));
  g_assert_cmpint (dup2 (ends[0], STDIN_FILENO), ==, STDIN_FILENO);
  close (ends[0]);
  close (ends[1]);

  SlWindow *window = driver_open ("-", &defaults);
  SlTimelineView *timeline = driver_await_timeline (window);

  AWAIT (driver_shows (window, "kernel|Unexplained|500|ms|55.6%|"));
  g_assert_true (driver_shows (window, "Standard input|Linux boot · 900 ms|")
                 && driver_shows (window, "lacks its beginning"));
  assert_told (point_at (timeline, SL_KIND_PATH, 2, 650 * MS),
               "probe 0000:00:01.0\n100 ms · Probe\nreturned -517 (deferred) · reported 100,000 µs");
  driver_close (window);
}

static void
test_files_that_are_not_one_trace (void)
{
  g_autofree char *first = save_text ("a.txt", table),
                  *second = save_text ("b.txt", "[    0.000000] Linux version 6.1\n");
  SlWindow *window = driver_open_files ((const char *const[]){ first, second, NULL }, &defaults);
  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (window));

  AWAIT (g_list_length (gtk_application_get_windows (application)) == 2);
  GList *windows = gtk_application_get_windows (application);
  gpointer other = windows->data != window ? windows->data : windows->next->data;

  AWAIT (driver_shows (other, "Cannot Show b.txt|") && driver_shows (other, "initcall_debug"));
  AWAIT (driver_shows (window, "a.txt|BSD boot · 4.00 ms|"));
  gtk_window_destroy (other);
  driver_focus (window);
  driver_close (window);
}

static void
test_samples (void)
{
  static const char *const samples[][2] = { { "A FreeBSD Boot (Simulated)", "simulated-freebsd.zst|FreeBSD boot · " },
                                            { "A Linux Kernel", "Linux boot · 4.07 s|" },
                                            { "A Slow Boot", "debian.boot.zst|Linux boot · " } };

  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    {
      SlWindow *window = driver_open_sample (samples[i][0]);

      driver_await_timeline (window);
      g_assert_true (driver_shows (window, samples[i][1]));
      g_assert_false (sl_session_peek (sl_window_get_session (window))->status.guesses_rate);
      driver_close (window);
    }
}

int
main (int argc, char **argv)
{
  driver_init (&argc, &argv);
  g_test_add_func ("/boot-window/a-ten-second-boot", test_a_ten_second_boot);
  g_test_add_func ("/boot-window/firmware-end-and-range", test_firmware_end_and_range);
  g_test_add_func ("/boot-window/linux-from-a-pipe", test_linux_from_a_pipe);
  g_test_add_func ("/boot-window/files-that-are-not-one-trace", test_files_that_are_not_one_trace);
  g_test_add_func ("/boot-window/samples", test_samples);
  return g_test_run ();
}
