#include "writers/systemd-simulation.h"

#define LONG "%" G_GINT64_FORMAT

SimulatedSystem
simulate_system (guint32 seed, guint n_units, guint saved)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  SimulatedSystem self = { n_units };

  self.loader = seed % 2 * (gint64) g_rand_int_range (random, 1, 500) * 1000;
  self.firmware = seed % 2 * (self.loader + (gint64) g_rand_int_range (random, 1, 5000) * 1000);
  self.userspace = (gint64) g_rand_int_range (random, 1000, 3000) * 1000;
  for (guint unit = 0; unit < n_units; unit++)
    {
      gint64 ready = self.userspace, duration = (gint64) g_rand_int_range (random, 1, 2000) * 1000;

      for (guint other = 0; other < unit; other++)
        if (g_rand_int_range (random, 0, 3) == 0 || (other == 0 && unit + 1 == n_units))
          {
            self.afters[unit] |= (guint64) 1 << other;
            ready = MAX (ready, self.ends[other]);
          }
      self.starts[unit] = ready + (gint64) g_rand_int_range (random, 1, 20) * 1000;
      self.ends[unit] = self.starts[unit] + (unit == saved || unit + 1 == n_units ? 0 : duration);
      self.finish = MAX (self.finish, self.ends[unit] + 1000);
    }
  return self;
}

static char *
dup_name (const SimulatedSystem *self, guint unit)
{
  return unit + 1 == self->n_units ? g_strdup ("graphical.target") : g_strdup_printf ("u%u.service", unit);
}

static void
print_afters (const SimulatedSystem *self, guint unit, const char *before, const char *after, GString *out)
{
  for (guint other = 0; other < unit; other++)
    if (self->afters[unit] >> other & 1)
      g_string_append_printf (out, "%su%u.service%s", before, other, after);
}

static void
print_date (GString *out, const char *key, gint64 time)
{
  g_string_append_printf (out, "%s: Fri 2027-01-01 07:%02d:%02d CET\n", key, (int) (time / 60000000),
                          (int) (time / 1000000 % 60));
}

static void
print_unit (const SimulatedSystem *self, guint unit, SystemdForm form, GString *out)
{
  g_autofree char *name = dup_name (self, unit);
  gint64 start = self->starts[unit], end = self->ends[unit];

  if (form == AS_PLOT)
    g_string_append_printf (out,
                            "%s{\"name\":\"%s\",\"activating\":" LONG ",\"time\":" LONG ",\"deactivated\":" LONG "}%s",
                            unit == 0 ? "[" : ",", name, start, end - start, self->finish,
                            unit + 1 == self->n_units ? "]\n\n3 Units listed.\n" : "");
  else if (form == AS_SHOW)
    {
      g_string_append_printf (out, "Environment=TOKEN=secret\nId=%s\nAfter=", name);
      print_afters (self, unit, "", " ", out);
      g_string_append_printf (
          out, "\nInactiveExitTimestampMonotonic=" LONG "\nActiveEnterTimestampMonotonic=" LONG "\n\n", start, end);
    }
  else
    {
      g_string_append_printf (out, "-> Unit %s:\n", name);
      print_date (out, "\tInactive Exit Timestamp", start);
      print_date (out, "\tActive Enter Timestamp", end);
      print_afters (self, unit, "\tAfter: ", " (origin-file)\n", out);
    }
}

static void
print_entry (GString *out, SystemdForm form, gint64 time, gboolean is_of_kernel, const char *message)
{
  /* The journal reads each line a little late. */
  if (form == AS_JSON_JOURNAL)
    g_string_append_printf (out,
                            "{\"__MONOTONIC_TIMESTAMP\":\"" LONG
                            "\",\"__REALTIME_TIMESTAMP\":\"900\",\"_SOURCE_REALTIME_TIMESTAMP\":\"200\",\"_PID\":\"1\","
                            "\"SYSLOG_IDENTIFIER\":\"%s\",\"MESSAGE\":\"%s\"}\n",
                            time + 700, is_of_kernel ? "kernel" : "systemd", message);
  else
    g_string_append_printf (out, "[%5d.%06d] host %s: %s\n", (int) (time / 1000000), (int) (time % 1000000),
                            is_of_kernel ? "kernel" : "systemd[1]", message);
}

static void
print_journal (const SimulatedSystem *self, SystemdForm form, GString *out)
{
  g_autofree char *early = g_strdup_printf (LONG "ms (firmware) + " LONG "ms (loader) + ",
                                            (self->firmware - self->loader) / 1000, self->loader / 1000);
  g_autofree char *finish = g_strdup_printf ("Startup finished in %s" LONG "ms (kernel) + " LONG "ms (userspace) = 9s.",
                                             self->firmware > 0 ? early : "", self->userspace / 1000,
                                             (self->finish - self->userspace) / 1000);

  print_entry (out, form, 0, TRUE, "Linux version 6.1.0");
  for (gint64 time = self->userspace; time < self->finish; time += 1000)
    for (guint unit = 0; unit < self->n_units; unit++)
      for (int is_end = unit + 1 == self->n_units; is_end < 2; is_end++)
        if ((is_end ? self->ends : self->starts)[unit] == time)
          {
            g_autofree char *name = dup_name (self, unit);
            g_autofree char *message = g_strdup_printf ("%s %s - Work%s",
                                                        unit + 1 == self->n_units ? "Reached target"
                                                        : is_end                  ? "Finished"
                                                                                  : "Starting",
                                                        name, is_end ? "." : "...");

            print_entry (out, form, time, FALSE, message);
          }
  print_entry (out, form, self->finish, FALSE, finish);
}

char *
simulated_system_print (const SimulatedSystem *self, SystemdForm form)
{
  GString *out = g_string_new (NULL);

  if (form == AS_SHOW)
    g_string_printf (out,
                     "FirmwareTimestampMonotonic=" LONG "\nLoaderTimestampMonotonic=" LONG
                     "\nUserspaceTimestampMonotonic=" LONG "\nFinishTimestampMonotonic=" LONG "\n",
                     self->firmware, self->loader, self->userspace, self->finish);
  if (form == AS_DUMP)
    {
      g_string_printf (out, "Timestamp firmware: " LONG "ms\nTimestamp loader: " LONG "ms\n", self->firmware / 1000,
                       self->loader / 1000);
      print_date (out, "Timestamp kernel", 0);
      print_date (out, "Timestamp userspace", self->userspace);
      print_date (out, "Timestamp finish", self->finish);
    }
  if (form == AS_JSON_JOURNAL || form == AS_TEXT_JOURNAL)
    print_journal (self, form, out);
  else
    for (guint unit = 0; unit < self->n_units; unit++)
      print_unit (self, unit, form, out);
  return g_string_free (out, FALSE);
}
