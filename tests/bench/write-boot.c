/* Writes a boot to standard output, for the benchmark.
 *
 *     write-boot full RECORDS PIDS     the costliest TSLOG dump of its size: every record and pid is on the boot path
 *     write-boot tslog|initcall SEED   a small, disorderly one
 *   write-boot journal BYTES              a journal in JSON, in which a service talks before start-up has finished */

#include <stdio.h>

#include "writers/boot-simulation.h"
#include "writers/systemd-simulation.h"

static void
write_full (guint64 n_records, guint64 n_pids)
{
  static const char *const leaves[] = { "DELAY", "_vprintf", "keg_alloc_slab" };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint64 now = 1000000000;
#define PUT(thread, ...)                                                                                               \
  (printf ("0xffffffff8251%s %" G_GUINT64_FORMAT " ", thread, now += (guint64) g_rand_int_range (random, 20, 9000)),   \
   printf (__VA_ARGS__))

  PUT ("db00", "ENTER mi_startup\n");
  for (guint64 left = n_records - 4; left >= 2;)
    {
      int name = g_rand_int_range (random, 0, 3000);

      PUT ("db00", "ENTER SYSINIT init_%d\n", name);
      left -= 2;
      for (gsize i = 0; i < G_N_ELEMENTS (leaves) && left >= 2; i++, left -= 2)
        {
          PUT ("db00", "ENTER %s\n", leaves[i]);
          PUT ("db00", "EXIT %s\n", leaves[i]);
        }
      PUT ("db00", "EXIT SYSINIT init_%d\n", name);
    }
  PUT ("db00", "EXIT mi_startup\n");
  PUT ("e280", "ENTER start_init\n");
  PUT ("e280", "EXIT start_init\n");

  /* rc runs scripts one after another, and each script runs nine tools. */
  printf ("0 0 0 0 \"\" \"\"\n1 0 1000000000 0 \"/sbin/init\" \"dev\"\n");
  for (guint64 pid = 2; pid < n_pids; pid++)
    {
      gboolean is_rc = pid == 2, is_script = pid % 10 == 3;
      guint64 fork = now + pid * 100000, length = is_rc ? n_pids * 100000 : is_script ? 990000 : 80000;

      printf ("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT, pid,
              is_rc       ? 1
              : is_script ? 2
                          : pid - (pid - 3) % 10,
              fork, fork + length);
      printf (is_script ? " \"\" \"/etc/rc.d/script%d\"\n" : " \"/sbin/tool%d\" \"/dev/null\"\n",
              g_rand_int_range (random, 0, 200));
    }
  puts ("machdep.tsc_freq: 2400000000");
}

static void
write_journal (guint64 size)
{
  SimulatedSystem system = simulate_system (1, MOST_SIMULATED_UNITS, G_MAXUINT);
  g_autofree char *text = simulated_system_print (&system, AS_JSON_JOURNAL);
  const char *rest = strchr (text, '\n') + 1;

  printf ("%.*s", (int) (rest - text), text);
  for (guint64 written = 0; written < size;)
    written += (guint64) printf ("{\"__MONOTONIC_TIMESTAMP\":\"%" G_GUINT64_FORMAT
                                 "\",\"_PID\":\"77\",\"_TRANSPORT\":\"stdout\",\"SYSLOG_IDENTIFIER\":\"talker\","
                                 "\"MESSAGE\":\"It has written %" G_GUINT64_FORMAT " bytes by now\"}\n",
                                 written / 1000, written);
  fputs (rest, stdout);
}

int
main (int argc, char **argv)
{
  guint64 first = argc > 2 ? g_ascii_strtoull (argv[2], NULL, 10) : 0;

  if (argc == 4 && g_str_equal (argv[1], "full") && first >= 4)
    write_full (first, g_ascii_strtoull (argv[3], NULL, 10));
  else if (argc == 3 && g_str_equal (argv[1], "journal"))
    write_journal (first);
  else if (argc == 3 && (g_str_equal (argv[1], "tslog") || g_str_equal (argv[1], "initcall")))
    {
      g_auto (SimulatedBoot) boot =
          (g_str_equal (argv[1], "tslog") ? simulate_tslog : simulate_initcalls) ((guint32) first);
      fputs (boot.text->str, stdout);
    }
  else
    {
      fputs ("Usage: write-boot full RECORDS PIDS | tslog SEED | initcall SEED | journal BYTES\n", stderr);
      return 2;
    }
  return ferror (stdout) != 0;
}
