/* The rules of docs/formats/linux-initcall.md, one small log each. */

#include "analysis/details/sl-details.h"
#include "analysis/query/sl-longest.h"
#include "analysis/stats/sl-boot-stats.h"
#include "support/boot-answers.h"

#define BANNER "[    0.000000] Linux version 6.1.0-9 (gcc 12) #1 SMP\n"
#define BOOT                                                                                                           \
  BANNER                                                                                                               \
  "[    0.000010] calling  pci_init+0x0/0x40 @ 1\n"                                                                    \
  "[    0.000011] pci 0000:00:01.0: calling  quirk+0x0/0xe0 @ 1\n"                                                     \
  "[    0.000016] probe of inner returned -517 after 2 usecs\n"                                                        \
  "[    0.000018] probe of 0000:00:01.0 with driver piix returned 0 after 6 usecs\n"                                   \
  "[    0.000020] initcall pci_init+0x0/0x40 returned 0 after 4000 usecs\n"                                            \
  "[    0.000030] Run /init as init process\n"                                                                         \
  "[    0.000040] calling  init_module+0x0/0x1000 [slow] @ 70\n"                                                       \
  "[    0.000050] calling  init_module+0x0/0x1000 [quick] @ 71\n"                                                      \
  "[    0.000060] initcall init_module+0x0/0x1000 [quick] returned -19 after 10 usecs\n"                               \
  "[    0.000090] initcall init_module+0x0/0x1000 [slow] returned 0 after 40 usecs\n"
#define FOLDED_BOOT                                                                                                    \
  "kernel 20000 | kernel;pci_init 4000 | kernel;pci_init;probe 0000:00:01.0 4000 | "                                   \
  "kernel;pci_init;probe 0000:00:01.0;probe inner 2000 | userspace 10000 | userspace;init_module [slow] 50000"

static void
test_whole_boot (void)
{
  g_autoptr (SlStore) store = open_text (BOOT);
  g_assert_cmpstr (sl_store_get_version (store), ==, "6.1.0-9");
  g_assert_cmpint (sl_store_get_status (store).duration, ==, 90000);
  assert_warns (store, "CONFIG_PRINTK_CALLER names them. Such probes: 2.");
  assert_folded (store, FOLDED_BOOT);
  assert_stats (store, "region callsite", "initcall 3 70000 64000 0 | probe 2 8000 6000 0");
  assert_stats (store, "phase name", "Kernel 1 30000 30000 0 | Userspace 1 60000 60000 0");
  assert_stats (store, "region label:returned",
                "-19 (no such device) 1 10000 10000 0 | -517 (deferred) 1 2000 2000 0 | 0 2 60000 54000 0");
}

static void
test_spellings_of_stamps (void)
{
  static const char *const logs[] = {
    "[    0.000000 <    0.000000>] Linux version 6.8\n[    1.000000 <    1.000000>] calling  a+0x0/0x1 @ 1\n"
    "[    1.500000 <    0.500000>] initcall a+0x0/0x1 returned 0 after 29 usecs\n",
    "[Mar 4 10:15] Linux version 6.8\n[  +0.250000] other\n[  +0.750000] calling  a+0x0/0x1 @ 1\n[  +0.100000] other\n"
    "[  +0.400000] initcall a+0x0/0x1 returned 0 after 29 usecs\n",
    "[<    0.000000>] Linux version 6.8\n[<    1.000000>] calling  a+0x0/0x1 @ 1\n"
    "[<    0.500000>] initcall a+0x0/0x1 returned 0 after 29 usecs\n",
    "5,0,0,-;Linux version 6.8\n7,1,1000000,-,caller=T1;calling  a+0x0/0x1 @ 1\n SUBSYSTEM=pci\n"
    "7,2,1500000,-,caller=T1;initcall a+0x0/0x1 returned 0 after 29 usecs\n",
    /* After another driver's unfinished line, and beside a fixup. */
    "[ 0.000000] Linux version 6.8\n[ 1.000000]  sdb1 <calling  a+0x0/0x1 @ 1\n"
    "[ 1.100000] pci 0000:00:01.0: calling  quirk+0x0/0x1 @ 1\n[ 1.500000]  sdb:initcall a+0x0/0x1 returned 0 after 29 "
    "usecs\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (logs); i++)
    {
      g_autoptr (SlStore) store = open_text (logs[i]);

      assert_folded (store, "kernel 1000000000 | kernel;a 500000000");
      assert_told (tell_warnings (store), "");
    }

  g_autoptr (SlStore) dated = open_text ("[Mar 4 10:15] Linux version 6.8\n[  +0.750000] calling  a+0x0/0x1 @ 1\n"
                                         "[Mar 4 10:16] initcall a+0x0/0x1 returned 0 after 29 usecs\n"
                                         "[  +0.100000] sda: calling  b+0x0/0x1 @ 1 eth0: link up\n");

  assert_warns (dated, "Save dmesg without -H. Once, at line 3");
  assert_warns (dated, "cut or damaged, and was skipped. Once, at line 4");
}

static void
test_call_in_pieces (void)
{
  static const char log[] = "[ 0.000000] Linux version 6.1\n[ 1.000000] Run /init as init process\n"
                            "[ 1.500000] probe of sda returned 0 after 1000000 usecs\n";
  g_autoptr (GBytes) bytes = g_bytes_new_static (log, strlen (log));

  for (guint64 size = 0; size < 2; size++)
    {
      g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = size });

      assert_told (tell_stats (store, "boot name auto probe sda"), "probe sda 1 1000000000 1000000000 0");
    }
}

static void
test_as_people_save_it (void)
{
  static const char *const rewrites[][2] = {
    { "\n", "\r\n" },
    { "\n", "\r" },
    { "\\] ", "]\r " },
    { " +", " " },
    { "^", "> " },
    { "^", "<7>" },
    { "^\\[    0\\.(\\d{6})\\]", "2024-05-06T09:08:07,\\1+02:00" },
    { "^", "Jan  5 10:00:01 box kernel: " },
    { "^(?!.*Linux)(.{14})", "[  999.000000] login: \\1" },
    { "^(.{14})", "\\1 box kernel:" },
    { "^(.{14})", "\\1[    T1]" },
    { "^(.{15})(.*)", "\033[32m\\1\033[0m\033[1m\\2\033[0m" },
    { "\\+0x0/0x[0-9a-f]+(?=.*(init|\\]|usecs))", "" },
    { "\\A", "\xef\xbb\xbf$ dmesg\n\n" },
    { "\n\\z", "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rewrites); i++)
    {
      g_autoptr (GRegex) regex = g_regex_new (rewrites[i][0], G_REGEX_MULTILINE, 0, NULL);
      g_autofree char *text = g_regex_replace (regex, BOOT, -1, 0, rewrites[i][1], 0, NULL);
      g_autoptr (SlStore) store = open_text (text);

      g_assert_cmpstr (text, !=, BOOT);
      assert_folded (store, FOLDED_BOOT);
      g_assert_false (sl_store_get_status (store).has_loss);
    }
}

static void
test_threads_and_tracks (void)
{
  g_autoptr (SlStore) store =
      open_text (BANNER "[0.000010][ T1] calling a @ 1\n[0.000015][ T1] probe of mine returned 0 after 2 "
                        "usecs\n[0.000018][ T8] probe of async returned 0 after 6 usecs\n[0.000020][ T1] initcall a "
                        "returned 0 after 10 usecs\n[0.000030][ T1] initcall b returned 0 after 1 usecs\n");
  g_autoptr (SlQuery) query = sl_query_new ();
  g_autoptr (SlReducer) reducer = sl_longest_reducer_new (query, NULL, 9);
  g_autoptr (GString) told = g_string_new (NULL);

  run_reducer (store, reducer);
  for (guint i = 0; i < sl_longest_reducer_peek (reducer)->longest.len; i++)
    {
      const SlListedSpan *span = &sl_longest_reducer_peek (reducer)->longest.at[i];
      g_string_append_printf (told, "%s on %s, ", span->name, span->track);
    }
  g_assert_cmpstr (told->str, ==, "a on pid 1, probe async on probes, probe mine on pid 1, b on initcalls, ");
  /* With no Run, the kernel's phase ends with its last initcall. */
  assert_folded (store, "kernel 19000 | kernel;a 8000 | kernel;a;probe mine 2000 | kernel;b 1000");
}

/* An initcall that another hides for a while is still one call. */
static void
test_pieces (void)
{
  g_autoptr (SlStore) store =
      open_text (BANNER "[0.000000] Run /init as init process\n[0.000020][T2] calling m [m] @ 2\n[0.000030][T2] "
                        "initcall m [m] returned 0 after 1 usecs\n[0.000050][T3] probe of disk returned 0 after 40 "
                        "usecs\n[100.000000][T3] probe of usb returned 0 after 5 usecs\n");
  g_autoptr (SlBoot) boot = sl_boot_new (store);
  g_autoptr (SlStats) names = sl_boot_stats_names (boot, boot->time);
  const SlStatsRow *row = sl_stats_find (names, "probe disk");

  assert_folded (store, "userspace 10000 | userspace;m [m] 10000 | userspace;probe disk 30000");
  g_assert_cmpuint (row->durations.count, ==, 1);
  g_assert_cmpint (row->durations.max, ==, 30000);
  assert_stats (store, "region name auto probe usb", "probe usb 1 5000 5000 0");
  assert_warns (store, "30 quiet seconds");
}

static void
test_without_stamps (void)
{
  static const char *const texts[] = {
    "Linux version 6.1\ncalling a @ 1\nprobe of p returned 0 after 50 usecs\ninitcall a returned 0 after 7 usecs\nRun "
    "/init as init process\ninitcall b [m] returned 0 after 3 usecs\n",
    "[5.000001] h kernel: Linux version 6.1\n[5.000002] h kernel: probe of p returned 0 after 50 usecs\n[5.000003] h "
    "kernel: initcall a returned 0 after 7 usecs\n[5.000004] h kernel: initcall b [m] returned 0 after 3 usecs\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (SlStore) store = open_text (texts[i]);

      assert_folded (store, "kernel;a 7000 | userspace;b [m] 3000");
      g_assert_cmpint (sl_store_get_status (store).duration, ==, 50000);
      assert_warns (store, "printk.time");
    }
}

static void
test_losses (void)
{
  g_autoptr (SlStore) store =
      open_text ("[0.000020] initcall a returned 0 after 5 usecs\n[0.000030] calling lost @ 1\n** 4 printk messages "
                 "dropped **\ninitcall bare returned 0 after 1 usecs\n[0.000040] calling hangs @ 1\n[0.000050] probe "
                 "of p returned 0 after 1 usecs\n[0.000060] initcall hangs+0x0/0x10 retur");
  SlStoreStatus status = sl_store_get_status (store);

  g_assert_true (status.truncated);
  g_assert_cmpuint (status.n_lost_events, ==, 4);
  assert_stats (store, "region name", "a 1 5000 5000 0 | hangs 0 0 0 1 | lost 0 0 0 1 | probe p 1 1000 1000 0");
  assert_warns (store, "lacks its beginning");
  assert_warns (store, "lost is called but never returns");
  assert_warns (store, "no stamp, though others do, and was skipped. Once, at line 4.");
  assert_warns (store, "cut or damaged, and was skipped. Once, at line 7.");
}

static void
test_boots (void)
{
  g_autoptr (SlStore) two = open_text (
      BANNER "[9.000000] initcall old returned 0 after 5 usecs\n** 9 printk messages dropped **\n" BOOT BANNER);

  assert_folded (two, FOLDED_BOOT);
  assert_warns (two, "2 boots");
  g_assert_cmpuint (sl_store_get_status (two).n_lost_events, ==, 0);

  assert_refused (BANNER "[    0.5] Run /init as init process\n", SL_ERROR_ABSENT, "initcall_debug");
  assert_refused ("[  812.000001] usb 1-1: new device\n", SL_ERROR_ABSENT, "ignore_loglevel");
  assert_refused ("[99999999999999999999.000000] initcall a returned 0 after 99999999999999999999 usecs\n",
                  SL_ERROR_LIMIT, "two years");
}

static void
test_stamps_fall (void)
{
  g_autoptr (SlStore) store =
      open_text (BANNER "[5.000000] calling a @ 1\n[5.500000] initcall a returned 0 after 500000 usecs\n"
                        "[1.000000] calling b @ 1\n[1.500000] initcall b returned 0 after 500000 usecs\n");

  assert_warns (store, "times from there on are wrong");
  g_assert_true (sl_store_get_status (store).has_loss);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/initcall/whole-boot", test_whole_boot);
  g_test_add_func ("/initcall/as-people-save-it", test_as_people_save_it);
  g_test_add_func ("/initcall/threads-and-tracks", test_threads_and_tracks);
  g_test_add_func ("/initcall/pieces", test_pieces);
  g_test_add_func ("/initcall/without-stamps", test_without_stamps);
  g_test_add_func ("/initcall/losses", test_losses);
  g_test_add_func ("/initcall/stamps-fall", test_stamps_fall);
  g_test_add_func ("/initcall/boots", test_boots);
  g_test_add_func ("/initcall/spellings-of-stamps", test_spellings_of_stamps);
  g_test_add_func ("/initcall/call-in-pieces", test_call_in_pieces);
  return g_test_run ();
}
