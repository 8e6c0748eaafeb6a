#include "writers/boot-simulation.h"

#define N_THREADS 6
#define PICK(random, choices) ((choices)[g_rand_int_range (random, 0, G_N_ELEMENTS (choices))])

typedef struct
{
  SimulatedBoot *boot;
  GRand *random;
  int now;
  const char *awaited; /* the UNWAIT that is due */
} Simulation;

static int
below (Simulation *self, int end)
{
  return g_rand_int_range (self->random, 0, end);
}

static int
put (Simulation *self, int thread, const char *type, const char *text)
{
  self->now += below (self, 3);
  *sl_vec_push (&self->boot->records) = (SimulatedRecord){ thread, self->now, type, text };
  g_string_append_printf (self->boot->text, "0x%x %d %s %s\n", thread, self->now, type, text);
  return self->now;
}

/* The thread that is on the path waits now and then, while the others hold and release. */
static void
run_threads (Simulation *self, int leader)
{
  static const char *const names[] = { "f", "f x", "f y", "g", "_sleep" };
  static const char *const holds[] = { "HOLD a", "RELEASE a", "RELEASE a", "HOLD b c", "RELEASE b c" };
  static const char *const waits[] = { "UNWAIT a", "UNWAIT b c" };

  for (int left = below (self, 80); left > 0 || self->awaited != NULL; left--)
    {
      int thread = leader == 0 || below (self, 3) == 0 ? leader : 3 + below (self, N_THREADS - 3),
          deed = below (self, 10);

      if (deed < 6 || leader == 0)
        put (self, thread, deed % 2 == 0 ? "ENTER" : "EXIT", PICK (self->random, names));
      else if (thread != leader && deed == 6 && below (self, 3) == 0)
        put (self, thread, "THREAD", PICK (self->random, names));
      else if (thread != leader || deed < 8)
        put (self, thread, "EVENT", PICK (self->random, holds));
      else if (self->awaited != NULL)
        put (self, thread, "EVENT", g_steal_pointer (&self->awaited));
      else
        put (self, thread, "EVENT", (self->awaited = PICK (self->random, waits)) + strlen ("UN"));
    }
}

static void
run_processes (Simulation *self)
{
  static const char *const programs[] = { "sed", "sleep", "/sbin/sysctl" };
  SimulatedBoot *boot = self->boot;
  int latest = 0;

  for (int i = 0, count = 1 + below (self, 25); i < count; i++)
    {
      int fork = self->now += 1 + below (self, 8);
      int parent = i == 0 ? 0 : below (self, 2) * below (self, i);
      SimulatedProcess process = { 2 + (i * 7) % 31, i == 0 ? 1 : boot->processes.at[parent].pid, fork,
                                   below (self, 6) == 0 ? 0 : fork + below (self, i == 0 ? 200 : 30),
                                   PICK (self->random, programs) };

      *sl_vec_push (&boot->processes) = process;
      latest = MAX (latest, MAX (process.fork, process.exit));
      g_string_append_printf (boot->text, "%d %d %d %d \"%s\" \"\"\n", process.pid, process.ppid, process.fork,
                              process.exit, process.exec);
    }
  g_assert_nonnull (boot->processes.at);
  boot->length = boot->processes.at[0].exit != 0 ? boot->processes.at[0].exit : latest;
}

SimulatedBoot
simulate_tslog (guint32 seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  SimulatedBoot boot = { .text = g_string_new ("machdep.tsc_freq: 1000000000\n") };
  Simulation self = { &boot, random, (int) (seed % 20) };

  if (seed % 3 != 0)
    run_threads (&self, 0);
  boot.kernel_start = put (&self, 1, "ENTER", "mi_startup");
  run_threads (&self, 1);
  boot.init_start = put (&self, 2, "ENTER", "start_init");
  put (&self, 1, "EXIT", "mi_startup");
  run_threads (&self, 2);
  boot.length = boot.init_end = put (&self, 2, "EXIT", "start_init");
  if (seed % 5 != 0)
    run_processes (&self);
  run_threads (&self, 3);
  return boot;
}

SimulatedBoot
simulate_initcalls (guint32 seed)
{
  static const char *const names[] = { "a", "b", "c+0x0/0x10 [m]", "d [n]" };
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  SimulatedBoot boot = { .text = g_string_new ("[0.000000] Linux version 6.1\n") };
  Simulation self = { &boot, random };

  for (int left = 1 + below (&self, 60); left > 0; left--)
    {
      /* The last record closes a span, so the boot ends with the log. */
      int deed = below (&self, left > 1 ? 16 : 10);

      self.now += below (&self, 4);
      g_string_append_printf (boot.text, seed % 2 == 0 ? "[0.%06d][T%d] " : "[0.%06d] ", self.now, below (&self, 2));
      if (deed < 5)
        g_string_append_printf (boot.text, "probe of %d returned 0 after %d usecs\n", below (&self, 3),
                                below (&self, 15));
      else if (deed < 10)
        g_string_append_printf (boot.text, "initcall %s returned 0 after %d usecs\n", PICK (random, names),
                                below (&self, 9));
      else if (deed < 15)
        g_string_append_printf (boot.text, "calling %s @ %d\n", PICK (random, names), below (&self, 3));
      else
        g_string_append (boot.text, "Run /init as init process\n");
    }
  boot.length = self.now * 1000;
  return boot;
}

void
simulated_boot_clear (SimulatedBoot *self)
{
  sl_vec_clear (&self->records);
  sl_vec_clear (&self->processes);
  g_string_free (self->text, TRUE);
}
