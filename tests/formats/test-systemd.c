/* Boots of systemd: simulated ones against their truth, a real one against systemd-analyze, and bad ones. */

#include <glib/gstdio.h>

#include "analysis/details/sl-details.h"
#include "analysis/stats/sl-boot-saving.h"
#include "analysis/stats/sl-boot-stats.h"
#include "io/sl-system-boot.h"
#include "support/answers.h"
#include "support/boot-answers.h"
#include "writers/systemd-simulation.h"

#define MS G_GINT64_CONSTANT (1000000)
#define NONE_SAVED G_MAXUINT

#define MANAGER "UserspaceTimestampMonotonic=1000\nFinishTimestampMonotonic=9000\n"
#define UNIT(name, after, start, active, inactive)                                                                     \
  "Id=" name "\nAfter=" after "\nInactiveExitTimestampMonotonic=" #start "\nActiveEnterTimestampMonotonic=" #active    \
  "\nInactiveEnterTimestampMonotonic=" #inactive "\n"

static SlStore *
open_system (const SimulatedSystem *system, SystemdForm form)
{
  g_autofree char *text = simulated_system_print (system, form);

  return open_text (text);
}

static gint64
get_total (const SlStats *stats, const char *key)
{
  const SlStatsRow *row = sl_stats_find (stats, key);

  return row != NULL ? sl_sum_get (row->durations.total) : 0;
}

static void
check_chain (const SimulatedSystem *system, const SlStats *path)
{
  guint64 chain = 0;

  for (guint unit = system->n_units - 1, last; system->afters[unit] != 0; chain |= (guint64) 1 << (unit = last))
    {
      last = (guint) __builtin_ctzll (system->afters[unit]);
      for (guint other = 0; other < unit; other++)
        last = (system->afters[unit] >> other & 1) && system->ends[other] > system->ends[last] ? other : last;
    }
  for (guint unit = 0; unit + 1 < system->n_units; unit++)
    {
      g_autofree char *name = g_strdup_printf ("u%u.service", unit);

      g_assert_cmpint (get_total (path, name), ==,
                       chain >> unit & 1 ? (system->ends[unit] - system->starts[unit]) * 1000 : 0);
    }
}

/* In every form the path adds up to the boot's length, and each unit has its time. */
static void
test_simulations (void)
{
  for (guint32 seed = 0; seed < 100; seed++)
    {
      SystemdForm form = seed % N_SYSTEMD_FORMS;
      SimulatedSystem system = simulate_system (seed, 2 + seed % 31, NONE_SAVED);
      g_autoptr (SlStore) store = open_system (&system, form);
      g_autoptr (SlBoot) boot = sl_boot_new (store);
      g_autoptr (SlStats) path = sl_boot_stats_names (boot, boot->time), units = compute_stats (store, "unit name");
      gint64 sum = 0, slack = form == AS_DUMP ? 1000 * MS : 0;

      for (guint i = 0; i < path->rows->len; i++)
        sum += sl_sum_get (((const SlStatsRow *) path->rows->pdata[i])->self);
      g_assert_cmpint (boot->time.from, ==, 0);
      g_assert_cmpint (sum, ==, boot->time.to);
      g_assert_cmpint (ABS (sum - ((form != AS_PLOT ? system.firmware : 0) + system.ends[system.n_units - 1]) * 1000),
                       <=, slack);
      g_assert_cmpint (ABS (get_total (units, "u0.service") - (system.ends[0] - system.starts[0]) * 1000), <=, slack);
      g_assert_cmpuint (units->rows->len, ==, system.n_units);
      if (form == AS_SHOW)
        check_chain (&system, path);
      else
        assert_warns (store, form == AS_DUMP ? "whole seconds" : "dependencies are missing");
    }
}

/* The estimate of a saving is what the same boot gains when that unit takes no time. */
static void
test_savings (void)
{
  guint n_limited = 0;

  for (guint32 seed = 0; seed < 30; seed++)
    {
      SimulatedSystem system = simulate_system (seed, 20, NONE_SAVED);
      g_autoptr (SlStore) store = open_system (&system, AS_SHOW);
      g_autoptr (SlBoot) boot = sl_boot_new (store);
      g_autoptr (SlStats) path = sl_boot_stats_names (boot, boot->time);

      for (guint i = 0; i < path->rows->len; i++)
        {
          const SlStatsRow *row = path->rows->pdata[i];

          if (row->category != SL_CATEGORY_PROCESS)
            continue;

          SimulatedSystem faster = simulate_system (seed, 20, (guint) g_ascii_strtoull (row->keys[0] + 1, NULL, 10));
          SlBootSaving saving = sl_boot_estimate_saving (boot, &row, 1);

          g_assert_cmpint (saving.ns, ==, (system.ends[19] - faster.ends[19]) * 1000);
          g_assert_cmpint (saving.limit != NULL, ==, saving.ns < saving.most_ns);
          n_limited += saving.limit != NULL;
        }
    }
  g_assert_cmpuint (n_limited, >, 10);
}

/* The figures are those that `systemd-analyze time` and `blame` printed in that boot. */
static void
test_real_boot (void)
{
  g_autoptr (SlStore) store = open_recording ("debian.boot.zst", NULL);
  g_autoptr (SlStats) phases = compute_stats (store, "phase name"), units = compute_stats (store, "unit name"),
                      path = compute_stats (store, "boot name");

  g_assert_cmpint (get_total (phases, "Firmware") / MS, ==, 2449);
  g_assert_cmpint (get_total (phases, "Loader") / MS, ==, 141);
  g_assert_cmpint (get_total (phases, "Kernel") / MS, ==, 2740);
  g_assert_cmpint (get_total (phases, "Initrd") / MS, ==, 4251);
  g_assert_cmpint (get_total (phases, "Userspace") / MS, ==, 7109);
  g_assert_cmpint (sl_store_get_boot_facts (store)->finished / MS, ==, 22101);
  g_assert_cmpint (get_total (units, "decoy.service") / MS, ==, 6156);
  g_assert_cmpint (get_total (path, "decoy.service"), ==, 0);
  g_assert_cmpint (get_total (path, "slow-keys.service") / MS, ==, 4124);
  g_assert_cmpint (get_total (path, "crypto_kdf108_init") / MS, ==, 517);
}

static void
test_arrows (void)
{
  g_autoptr (SlStore) store = open_recording ("debian.boot.zst", NULL);
  g_autoptr (SlLodTree) lod_tree = build_lod_tree (store);
  g_autoptr (SlStats) units = compute_stats (store, "unit name");
  g_autoptr (SlDetails) details = NULL;
  g_autoptr (GPtrArray) told = g_ptr_array_new_with_free_func (g_free);

  g_assert_true (sl_details_load (lod_tree, &sl_stats_find (units, "slow-keys.service")->longest,
                                  units->query->workload, 1, &details, NULL, NULL));
  SL_VEC_FOREACH (flow, &details->flows)
    g_ptr_array_add (told, g_strconcat (flow->leaves ? "to " : "from ", flow->other.name, NULL));
  g_assert_true (g_ptr_array_find_with_equal_func (told, "from systemd-tmpfiles-setup-dev.service", g_str_equal, NULL));
  g_assert_true (g_ptr_array_find_with_equal_func (told, "to rsyslog.service", g_str_equal, NULL));
}

/* What is saved opens as the same boot, and holds nothing but its times and dependencies. */
static void
test_saved (void)
{
  for (SystemdForm form = 0; form < N_SYSTEMD_FORMS; form++)
    {
      SimulatedSystem system = simulate_system (7, 12, NONE_SAVED);
      g_autoptr (SlStore) store = open_system (&system, form),
                          saved = open_text (sl_store_get_boot_facts (store)->shareable);
      g_autofree char *path = tell_folded (store), *units = tell_stats (store, "unit name");

      assert_told (tell_folded (saved), path);
      assert_stats (saved, "unit name", units);
      g_assert_null (strstr (sl_store_get_boot_facts (store)->shareable, "secret"));
      g_assert_null (strstr (sl_store_get_boot_facts (store)->shareable, "Work"));
    }
}

static void
test_two_boots (void)
{
  SimulatedSystem systems[] = { simulate_system (1, 20, NONE_SAVED), simulate_system (3, 20, NONE_SAVED) };

  for (guint forms = 0; forms < N_SYSTEMD_FORMS * N_SYSTEMD_FORMS; forms++)
    for (guint other = 0; other < 2; other++)
      {
        g_autofree char *a = simulated_system_print (&systems[0], forms / N_SYSTEMD_FORMS),
                        *b = simulated_system_print (&systems[other], forms % N_SYSTEMD_FORMS);
        g_autoptr (GError) error = NULL;
        g_autoptr (SlStore) store = open_texts ((const char *[]){ a, b, NULL }, NULL, &error);

        g_assert_cmpint (store != NULL, ==, other == 0);
        g_assert_true (store != NULL || strstr (error->message, "two different boots") != NULL);
      }
  assert_refused (MANAGER "FinishTimestampMonotonic=9500\n", SL_ERROR_ABSENT, "two different boots");
}

static void
test_bad_boots (void)
{
  static const struct
  {
    const char *text, *path, *warning;
  } cases[] = {
    { "UserspaceTimestampMonotonic=1000\n" UNIT ("a.service", "", 1000, 2000, 0)
          UNIT ("hung.service", "a.service", 2000, 0, 0) UNIT ("b.service", "", 1000, 5000, 0),
      "kernel 1000000 | userspace;a.service 1000000 | userspace;hung.service 3000000", "had not finished" },
    { MANAGER UNIT ("bad.service", "", 1000, 0, 4000) "Result=exit-code\n" UNIT ("multi-user.target", "bad.service",
                                                                                 4000, 4000, 0),
      "kernel 1000000 | userspace;bad.service 3000000", "failed to start are shown until their failure: bad.service" },
    { MANAGER UNIT ("a.service", "b.service", 1000, 2000, 0) UNIT ("b.service", "a.service", 2000, 3000, 0),
      "kernel 1000000 | userspace 6000000 | userspace;a.service 1000000 | userspace;b.service 1000000",
      "default target was not reached" },
    { MANAGER UNIT ("a.service", "b.service", 1000, 2000, 0) UNIT ("b.service", "a.service", 2000, 3000, 0)
          UNIT ("multi-user.target", "b.service", 3000, 3000, 0),
      "kernel 1000000 | userspace;a.service 1000000 | userspace;b.service 1000000", "cycle" },
    { "[    2.000000] h systemd[1]: Starting Old Words...\n[    3.000000] h systemd[1]: Started Old Words.\n[    "
      "3.000000] h systemd[1]: Reached target Multi-User System.\n"
      "[    4.000000] h systemd[1]: Startup finished in 1s (kernel) + 3s (userspace) = 4s.\n",
      "kernel 1000000000 | userspace 1000000000 | userspace;Old Words 1000000000", "beginning is gone" },
    { MANAGER "Virtualization=lxc\nKernelTimestampMonotonic=0\n", "userspace 8000000", "no units here" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (SlStore) store = open_text (cases[i].text);

      assert_told (tell_folded (store), cases[i].path);
      assert_warns (store, cases[i].warning);
    }
}

/* The kernel's log tells an initrd from the kernel, and its other lines are events. */
static void
test_kernel_log (void)
{
  static const char log[] =
      "[    0.000000] Linux version 6.1.0\n[    0.000100] calling  a+0x0/0x1 @ 1\n[    0.000200] disk is slow\n"
      "[    0.000300] initcall a+0x0/0x1 returned 0 after 200 usecs\n[    0.000600] Run /init as init process\n[    "
      "0.001100] systemd[1]: Hello\n";
  g_autoptr (SlStore)
      alone = open_text (log),
      both = open_texts ((const char *[]){ log, MANAGER UNIT ("multi-user.target", "x", 3000, 3000, 0), NULL }, NULL,
                         NULL);

  assert_warns (alone, "Userland, where systemd starts the services, is not covered");
  assert_told (tell_events (alone), "Linux version 6.1.0 1 | Run /init as init process 1 | disk is slow 1");
  assert_told (tell_folded (both), "initrd 400000 | kernel 400000 | kernel;a 200000 | userspace 2000000");
}

/* Gathering */

static void
write_program (const char *name, const char *script)
{
  g_autofree char *text = g_strconcat ("#!/bin/sh\n", script, NULL);
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));
  g_autofree char *path = save_bytes (name, bytes), *folder = g_path_get_dirname (path);

  g_assert_cmpint (g_chmod (path, 0700), ==, 0);
  g_setenv ("PATH", folder, TRUE);
}

static void
write_printer (const char *name, const char *before, const char *text)
{
  g_autofree char *quoted = g_shell_quote (text), *script = g_strdup_printf ("%s\nprintf %%s %s\n", before, quoted);

  write_program (name, script);
}

static void
test_gathering (void)
{
  SimulatedSystem system = simulate_system (5, 10, NONE_SAVED);
  g_autofree char *shown = simulated_system_print (&system, AS_SHOW),
                  *journal = simulated_system_print (&system, AS_JSON_JOURNAL);
  g_autoptr (SlStore) expected = open_text (shown);
  g_autofree char *path = tell_folded (expected);
  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *[]){ SL_PRESENT_BOOT, NULL });
  g_autoptr (GError) missing = NULL, failed = NULL;

  write_program ("dmesg", "exit 1");
  g_assert_null (sl_store_open (inputs, &(SlStoreOptions){ 0 }, NULL, &missing));
  g_assert_nonnull (strstr (missing->message, "systemctl was not found"));
  write_program ("systemctl", "exit 1");
  g_assert_null (sl_store_open (inputs, &(SlStoreOptions){ 0 }, NULL, &failed));
  g_assert_nonnull (strstr (failed->message, "“systemctl show” failed"));

  /* It answers only if the pattern comes as it was written. */
  write_printer ("systemctl", "[ \"$5\" = '*' ] || exit 0", shown);
  write_program ("journalctl", "exit 0");

  g_autoptr (SlStore) unprivileged = open_file (SL_PRESENT_BOOT, NULL);

  assert_told (tell_folded (unprivileged), path);
  assert_warns (unprivileged, "journal could not be read");

  write_printer ("journalctl",
                 "case $1 in --boot=0|--boot=-2) ;; --list-boots) printf '%s\\n' 'IDX BOOT ID FIRST ENTRY' ' -2 "
                 "0123456789abcdef0123456789abcdef Thu 2026-12-31 09:00:01 UTC Thu' '  0 "
                 "0123456789abcdef0123456789abcdee Fri 2027-01-01 07:31:02 UTC Fri'; exit 0;; *) exit 1;; esac",
                 journal);

  g_autoptr (SlStore) whole = open_file (SL_PRESENT_BOOT, NULL), earlier = open_file ("boot:-2", NULL);
  g_autoptr (GArray) boots = sl_system_boot_list_earlier (NULL, NULL);

  assert_told (tell_warnings (whole), "");
  assert_told (tell_folded (whole), path);
  assert_warns (earlier, "dependencies are missing");
  g_assert_cmpuint (boots->len, ==, 1);
  g_assert_cmpint (g_array_index (boots, SlEarlierBoot, 0).number, ==, -2);
  g_assert_cmpstr (g_array_index (boots, SlEarlierBoot, 0).began, ==, "2026-12-31 09:00");
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/systemd/simulations", test_simulations);
  g_test_add_func ("/systemd/savings", test_savings);
  g_test_add_func ("/systemd/real-boot", test_real_boot);
  g_test_add_func ("/systemd/arrows", test_arrows);
  g_test_add_func ("/systemd/saved", test_saved);
  g_test_add_func ("/systemd/two-boots", test_two_boots);
  g_test_add_func ("/systemd/bad-boots", test_bad_boots);
  g_test_add_func ("/systemd/kernel-log", test_kernel_log);
  g_test_add_func ("/systemd/gathering", test_gathering);
  return g_test_run ();
}
