/* The rules of docs/formats/tslog.md, one small dump each. A tick is a nanosecond unless a test says otherwise. */

#include "support/boot-answers.h"

#define RATE "machdep.tsc_freq: 1000000000\n"

#define KERNEL                                                                                                         \
  "0x0 100 ENTER loader\n0x0 120 ENTER read\n0x0 150 EXIT read\n0x0 190 EXIT loader\n"                                 \
  "0xa 200 ENTER mi_startup\n0xa 210 ENTER SYSINIT cpu\n0xa 220 ENTER DELAY\n0xa 280 EXIT DELAY\n"                     \
  "0xa 290 EXIT SYSINIT cpu\n0xb 300 ENTER start_init\n0xa 305 EXIT mi_startup\n"                                      \
  "0xb 310 ENTER vfs_mountroot\n0xb 390 EXIT vfs_mountroot\n0xb 400 EXIT start_init\n"
#define TABLE                                                                                                          \
  "0 0 0 0 \"\" \"\"\n1 0 250 0 \"/sbin/init\" \"dev\"\n2 0 260 0 \"\" \"\"\n"                                         \
  "9 1 410 900 \"/bin/sh\" \"/dev/console\"\n10 9 500 700 \"\" \"/etc/rc.d/netif\"\n"                                  \
  "11 10 550 650 \"/sbin/ifconfig\" \"/dev/null\"\n12 0 0 0 \"\" \"\"\n"
#define FOLDED_KERNEL                                                                                                  \
  "BIOS 100 | kernel 10 | kernel;mi_startup 20 | kernel;mi_startup;SYSINIT cpu 20 | "                                  \
  "kernel;mi_startup;SYSINIT cpu;DELAY 60 | kernel;start_init 20 | kernel;start_init;vfs_mountroot 80 | "              \
  "loader 60 | loader;read 30"
#define FOLDED_RC                                                                                                      \
  "1 /sbin/init;9 /etc/rc 290 | 1 /sbin/init;9 /etc/rc;10 /etc/rc.d/netif 100 | "                                      \
  "1 /sbin/init;9 /etc/rc;10 /etc/rc.d/netif;11 /sbin/ifconfig 100"
#define FOLDED_BOOT "1 /sbin/init 10 | " FOLDED_RC " | " FOLDED_KERNEL

static void
test_whole_boot (void)
{
  g_autoptr (SlStore) store = open_text (KERNEL TABLE RATE);
  SlStoreStatus status = sl_store_get_status (store);

  g_assert_cmpstr (sl_store_get_version (store), ==, "FreeBSD");
  g_assert_cmpint (status.duration, ==, 800);
  g_assert_false (status.truncated || status.has_loss || status.guesses_rate);
  assert_folded (store, FOLDED_BOOT);
  assert_stats (
      store, "phase name",
      "Firmware 1 100 100 0 | Kernel 1 110 110 0 | Loader 1 90 90 0 | Root mount 1 100 100 0 | rc 1 500 500 0");
  assert_stats (store, "region name auto mi_startup", "mi_startup 1 105 25 0");
  assert_stats (store, "process name",
                "/etc/rc 1 490 290 0 | /etc/rc.d/netif 1 200 100 0 | /sbin/ifconfig 1 100 100 0 | /sbin/init 0 0 0 1 | "
                "kernel 0 0 0 1");
  assert_warns (store, "never exit");
}

static void
test_as_people_save_it (void)
{
  g_auto (GStrv) lines = g_strsplit (KERNEL TABLE RATE, "\n", -1);
  g_autofree char *crlf = g_strjoinv (" \r\r\n\r\n", lines);
  g_autoptr (GString) late = g_string_new (NULL);

  for (int i = 0; i < 5000; i++)
    g_string_append (late, "uhub0: 8 ports with 8 removable, self powered \xff\n");
  g_string_append (late, "BEGIN\n" KERNEL "END\n" TABLE "META tsc_freq=1000000000 ncpu=1");

  const char *const texts[] = {
    crlf,
    late->str,
    "\xef\xbb\xbf" KERNEL TABLE RATE,
    RATE TABLE KERNEL,
    "debug.tslog: " KERNEL "\ndebug.tslog_user: " TABLE "\n" RATE,
    "debug.tslog = " KERNEL "debug.tslog_user = " TABLE
    "kern.timecounter.tc.ARM MPCore Timecounter.frequency: 1000000000",
  };
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (SlStore) store = open_text (texts[i]);

      assert_folded (store, FOLDED_BOOT);
      g_assert_false (sl_store_get_status (store).has_loss || sl_store_get_status (store).guesses_rate);
    }

  g_autoptr (GBytes) nuls =
      g_bytes_new_static (KERNEL "\0" TABLE "\0\0\n" RATE, sizeof (KERNEL "\0" TABLE "\0\0\n" RATE));
  g_autoptr (SlStore) store = open_bytes (nuls, NULL);
  assert_folded (store, FOLDED_BOOT);
}

static void
test_several_files (void)
{
  g_autoptr (SlStore) store = open_texts ((const char *const[]){ TABLE, RATE, KERNEL, NULL }, NULL, NULL);
  g_autoptr (SlStore) kernel = open_text (KERNEL RATE), table = open_text (TABLE RATE);
  g_autoptr (GError) error = NULL;

  assert_folded (store, FOLDED_BOOT);
  assert_folded (kernel, FOLDED_KERNEL);
  assert_warns (kernel, "debug.tslog_user along with");
  assert_folded (table, FOLDED_RC);

  /* The second boot has no table, and does not get the first one's. */
  g_autoptr (SlStore) two_boots = open_text (KERNEL TABLE KERNEL RATE);

  assert_folded (two_boots, FOLDED_KERNEL);
  g_assert_false (sl_store_get_status (table).truncated);

  g_assert_null (open_texts ((const char *const[]){ KERNEL TABLE, KERNEL, NULL }, NULL, &error));
  g_assert_error (error, SL_ERROR, SL_ERROR_USAGE);
  g_assert_nonnull (strstr (error->message, "file-1 holds a second dump of debug.tslog."));
}

static void
test_tick_rate (void)
{
  const char *const plain[] = { KERNEL, NULL }, *const stated[] = { KERNEL "machdep.tsc_freq: 500000000\n", NULL };
  const SlStoreOptions slow = { .tick_rate = 24000000 };
  g_autoptr (SlStore) guessed = open_text (KERNEL "machdep.tsc_freq: 2.4 GHz\n");
  g_autoptr (SlStore) given = open_texts (plain, &slow, NULL), both = open_texts (stated, &slow, NULL);

  g_assert_true (sl_store_get_status (guessed).guesses_rate);
  assert_warns (guessed, "--tsc-freq");
  assert_stats (guessed, "region name auto DELAY", "DELAY 1 60 60 0");
  /* 11,666.7 and 9,166.7 ns, each rounded. */
  assert_stats (given, "region name auto DELAY", "DELAY 1 2500 2500 0");
  assert_stats (given, "region name auto SYSINIT cpu", "SYSINIT cpu 1 3333 833 0");
  assert_stats (both, "region name auto DELAY", "DELAY 1 120 120 0");
  assert_warns (both, "used instead of --tsc-freq");

  /* A counter that has run for a year: ticks times 10^9 is far past 64 bits. */
  g_autoptr (SlStore) old =
      open_text ("0xa 94608000000000001 ENTER f\n0xa 94608000000000302 EXIT f\ntsc_freq=3000000000\n");
  assert_folded (old, "BIOS 31536000000000000 | kernel;f 101");
  assert_refused ("0xa 18446744073709551615 ENTER f\n", SL_ERROR_LIMIT, "two years");
}

static void
test_stamps (void)
{
  g_autoptr (SlStore) restart = open_text ("0x0 500 ENTER loader\n0x0 600 EXIT loader\n0xa 10 ENTER start_init\n0xa 30 "
                                           "EXIT start_init\n5 1 40 70 \"sh\" \"\"\n6 5 50 0 \"d\" \"\"\n" RATE);
  g_autoptr (SlStore) back = open_text ("0xa 10 ENTER f\n0xb 5 ENTER g\n0xa 8 EXIT f\n0xb 9 EXIT g\n" RATE);

  assert_folded (restart, "1 /sbin/init 10 | 1 /sbin/init;5 /etc/rc 30 | BIOS 500 | kernel;start_init 20 | loader 100");
  assert_stats (restart, "process name", "/etc/rc 1 30 30 0 | d 0 0 0 1");
  assert_warns (restart, "restarted");
  assert_stats (back, "region name", "f 1 0 0 0 | g 1 4 4 0");
  assert_warns (back, "raised to it. Their number is 1");
}

static void
test_pairing (void)
{
  g_autoptr (SlStore) store = open_text (
      "0x1 10 ENTER attach pci\n0x1 12 ENTER attachment\n0x1 14 ENTER early\n0x1 15 EXIT attach p\n0x1 20 EXIT attach\n"
      "0x10 21 ENTER _sleep\n0x10 30 THREAD reused\n0x10 35 EXIT _sleep\n0x1 36 EVENT a file.c 30\n0x1 37 EVENT a "
      "file.c 30\n" RATE);
  g_autofree char *events = tell_events (store);

  assert_stats (store, "region name",
                "_sleep 0 0 0 2 | attach p 0 0 0 1 | attach pci 1 10 10 0 | attachment 0 0 0 1 | early 0 0 0 1");
  g_assert_cmpstr (events, ==, "a file.c 30 2");
}

static void
test_netbsd (void)
{
  g_autoptr (SlStore) store =
      open_text ("0x0 10 ENTER main\n0x2 12 THREAD idle/0\n0x0 20 ENTER config_attach_internal cpu\n0x0 30 EXIT "
                 "config_attach_internal\n0x0 40 EXIT main\n0x1 45 ENTER start_init\n0x1 50 EXIT start_init\n" RATE);

  g_assert_cmpstr (sl_store_get_version (store), ==, "NetBSD");
  assert_folded (
      store, "BIOS 10 | kernel 5 | kernel;main 20 | kernel;main;config_attach_internal cpu 10 | kernel;start_init 5");
  assert_stats (store, "phase name", "Firmware 1 10 10 0 | Kernel 1 35 35 0 | Starting init 1 5 5 0");
}

static void
test_waits (void)
{
  g_autoptr (SlStore) store = open_text (
      "0xa 0 ENTER start_init\n0xc 5 EVENT RELEASE root mount\n0xa 10 EVENT WAIT root mount\n0xa 11 ENTER _sleep\n"
      "0xc 20 EVENT HOLD root mount\n0xc 25 ENTER scan\n0xd 40 THREAD usb\n0xc 45 EVENT RELEASE root mount\n"
      "0xd 50 ENTER explore\n0xd 70 EVENT RELEASE root mount\n0xd 72 EXIT explore\n0xe 75 EVENT RELEASE other\n"
      "0xa 79 EXIT _sleep\n0xa 80 EVENT UNWAIT root mount\n0xa 90 EXIT start_init\n0xc 95 EVENT RELEASE root "
      "mount\n" RATE);
  g_autoptr (SlBoot) boot = sl_boot_new (store);

  /* The last to let go is blamed first, its stack frozen at the release. Before any hold, the waiter sleeps. */
  assert_folded (store,
                 "kernel;start_init 21 | kernel;start_init;THREAD usb 10 | kernel;start_init;THREAD usb;explore 30 | "
                 "kernel;start_init;_sleep 9 | kernel;start_init;kernel 5 | kernel;start_init;kernel;scan 15");
  assert_stats (store, "boot name auto WAIT root mount", "WAIT root mount 1 70 1 0");

  g_assert_cmpuint (boot->blames.len, ==, 2);
  const SlNamedTrack *holder = sl_store_get_named_track (store, boot->blames.at[1].holder_row);
  g_assert_cmpstr (holder->name, ==, "usb");
  g_assert_cmpstr (holder->remark, ==, "held “root mount”");
}

static void
test_processes (void)
{
  g_autoptr (SlStore) store = open_text ("3 1 900 0 \"getty\" \"\"\n70 1 100 800 \"sh\" \"\"\n"
                                         "8 70 200 400 \"\" \"/etc/rc.d/a b\"\n5 8 210 300 \"sed\" \"\"\n4 8 220 290 "
                                         "\"\" \"/dev/null\"\n6 8 230 350 \"so\"rt\" \"x\"\n"
                                         "9 8 380 600 \"sleep\" \"\"\n10 70 450 0 \"daemon\" \"\"\n11 10 460 470 "
                                         "\"worker\" \"\"\n12 70 500 510 \"\" \"\"\n" RATE);

  assert_stats (store, "process name",
                "/etc/rc 2 710 500 0 | /etc/rc.d/a b 2 270 110 0 | daemon 0 0 0 1 | getty 0 0 0 1 | sed 1 90 90 0 | "
                "sleep 1 220 220 0 | so\"rt 1 120 120 0 | worker 1 10 10 0");
  assert_folded (store,
                 "1 /sbin/init;70 /etc/rc 490 | 1 /sbin/init;70 /etc/rc;12 /etc/rc 10 | 1 /sbin/init;70 /etc/rc;8 "
                 "/etc/rc.d/a b 40 | 1 /sbin/init;70 /etc/rc;8 /etc/rc.d/a b;5 sed 90 | 1 /sbin/init;70 /etc/rc;8 "
                 "/etc/rc.d/a b;6 so\"rt 50 | 1 /sbin/init;70 /etc/rc;8 /etc/rc.d/a b;9 sleep 20");
}

static void
test_cycles (void)
{
  g_autoptr (SlStore) store = open_text ("1 6 10 0 \"init\" \"\"\n5 1 20 90 \"sh\" \"\"\n6 5 30 40 \"\" \"\"\n7 7 50 "
                                         "60 \"\" \"\"\n8 9 50 60 \"\" \"\"\n9 8 55 58 \"x\" \"\"\n" RATE);

  assert_folded (store, "1 /sbin/init;5 /etc/rc 60 | 1 /sbin/init;5 /etc/rc;6 /etc/rc 10");
  assert_stats (
      store, "process path",
      "init 0 0 0 1 | init;/etc/rc 1 70 60 0 | init;/etc/rc;/etc/rc 1 10 10 0 | kernel 2 20 17 0 | kernel;x 1 3 3 0");
  assert_warns (store, "Pid 1 is its own ancestor, and is taken to have no parent. Such cycles in the table: 3.");
}

static void
test_unfinished (void)
{
  g_autoptr (SlStore) cut = open_text ("0xa 10 ENTER mi_startup\n0xa 20 ENTER f\n0xa 30 ENTER g\n0xc 35 ENTER late\n5 "
                                       "1 100 0 \"sh\" \"\"\n6 5 110 150 \"a\" \"\"\n7 5 170 0 \"b\" \"\"\n" RATE);

  g_assert_true (sl_store_get_status (cut).truncated);
  assert_folded (cut, "1 /sbin/init 70 | 1 /sbin/init;5 /etc/rc 30 | 1 /sbin/init;5 /etc/rc;6 a 40 | BIOS 10 | "
                      "kernel;mi_startup 10 | kernel;mi_startup;f 10");
  assert_stats (cut, "phase name auto Not recorded", "Not recorded 1 70 70 0");
  assert_warns (cut, "/sbin/init includes the part of the kernel's that was not recorded");
  assert_warns (cut, "rc never exits");

  g_autoptr (GString) text = g_string_new (KERNEL RATE);
  for (int i = 10; i < 262144; i++)
    g_string_append_printf (text, "0xc %d %s _sleep\n", 500 + i, i % 2 == 0 ? "ENTER" : "EXIT");

  g_autoptr (SlStore) full = open_text (text->str);
  g_assert_false (sl_store_get_status (full).truncated);
  assert_folded (full, FOLDED_KERNEL);
  assert_warns (full, "buffer was full");
}

static void
test_damage (void)
{
  g_autoptr (SlStore) mangled = open_text ("0xa 10 ENTER start_init\n0xa 1uhub0: ready\n5 ENTER f\n0xa 30 EXIT "
                                           "start_init\n0xa 99999999999999999999999 ENTER g\nlogin:\n" RATE);
  g_autoptr (SlStore) twice = open_text (
      "0xa 7000 ENTER mi_startup\n0xa 9000 ENTER old\n0 0 0 0 \"\" \"\"\n77 1 5 6 \"old\" \"\"\n" KERNEL TABLE RATE);

  assert_warns (mangled, "no record, and was skipped. 3 times, first at line 2.");
  assert_folded (twice, FOLDED_BOOT);
  assert_warns (twice, "2 dumps");
  assert_refused ("---<<BOOT>>---\nsysctl: unknown oid 'debug.tslog'\n", SL_ERROR_ABSENT, "options TSLOG");
  assert_refused ("0 0 0 0 \"\" \"\"\n", SL_ERROR_ABSENT, "options TSLOG");
}

/* Neither a search of the stack nor recursion could finish these. */
static void
test_depth (void)
{
  enum
  {
    DEPTH = 100000
  };
  g_autoptr (GString) text = g_string_new (RATE);

  for (int i = 1; i <= DEPTH; i++)
    g_string_append_printf (text, "0xa %d ENTER f %d\n0xa %d EXIT f x\n", i, i % 2, i);
  for (int i = 1; i <= DEPTH; i++)
    g_string_append_printf (text, "%d %d %d %d \"\" \"\"\n", i + 1, i, DEPTH + i, 4 * DEPTH - i);

  g_autoptr (SlStore) store = open_text (text->str);
  g_autoptr (SlBoot) boot = sl_boot_new (store);

  assert_stats (store, "region name", "f 0 0 0 0 50000 | f 1 0 0 0 50000 | f x 0 0 0 100000");
  g_assert_cmpint (boot->time.to, ==, 4 * DEPTH - 1);
  assert_warns (store, "more than 1,000 deep");

  g_string_assign (text, RATE "0xa 0 ENTER start_init\n");
  for (int i = 0; i < 1000; i++)
    g_string_append (text, "0xb 0 ENTER deep\n");
  for (int i = 1; i < 3000; i++)
    g_string_append_printf (text, "0xa %d EVENT WAIT x\n0xb %d EVENT RELEASE x\n0xa %d EVENT UNWAIT x\n", 3 * i,
                            3 * i + 1, 3 * i + 2);
  assert_refused (text->str, SL_ERROR_LIMIT, "pieces");
}

static void
test_waits_in_slices_and_in_waits (void)
{
  g_autoptr (SlStore) store = open_text (
      "0x1 0 ENTER start_init\n0x2 0 THREAD cam\n0x3 0 THREAD geom\n0x2 0 ENTER scan\n0x3 0 ENTER taste\n"
      "0x1 10 EVENT WAIT root\n0x2 50 EVENT WAIT events\n0x1 110 EVENT UNWAIT root\n0x1 111 EVENT WAIT root\n"
      "0x3 150 EVENT RELEASE events\n0x2 150 EVENT UNWAIT events\n0x2 200 EVENT RELEASE root\n"
      "0x1 200 EVENT UNWAIT root\n0x1 200 EXIT start_init\nmachdep.tsc_freq: 1000000000\n");

  assert_folded (store, "kernel;start_init 11 | kernel;start_init;THREAD cam;scan 90 | "
                        "kernel;start_init;THREAD cam;scan;THREAD geom;taste 99");
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/tslog/whole-boot", test_whole_boot);
  g_test_add_func ("/tslog/as-people-save-it", test_as_people_save_it);
  g_test_add_func ("/tslog/several-files", test_several_files);
  g_test_add_func ("/tslog/tick-rate", test_tick_rate);
  g_test_add_func ("/tslog/stamps", test_stamps);
  g_test_add_func ("/tslog/pairing", test_pairing);
  g_test_add_func ("/tslog/netbsd", test_netbsd);
  g_test_add_func ("/tslog/waits", test_waits);
  g_test_add_func ("/tslog/processes", test_processes);
  g_test_add_func ("/tslog/cycles", test_cycles);
  g_test_add_func ("/tslog/unfinished", test_unfinished);
  g_test_add_func ("/tslog/damage", test_damage);
  g_test_add_func ("/tslog/depth", test_depth);
  g_test_add_func ("/tslog/waits-in-slices-and-in-waits", test_waits_in_slices_and_in_waits);
  return g_test_run ();
}
