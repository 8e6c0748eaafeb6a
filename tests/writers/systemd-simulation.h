#pragma once

/* A boot of random units with random dependencies, as each of systemd's programs would print it. */

#include <glib.h>

typedef enum
{
  AS_SHOW,
  AS_PLOT,
  AS_JSON_JOURNAL,
  AS_TEXT_JOURNAL,
  AS_DUMP,
  N_SYSTEMD_FORMS
} SystemdForm;

#define MOST_SIMULATED_UNITS 40

/* Times are in microseconds since the kernel's start, and are whole milliseconds. */
typedef struct
{
  guint n_units; /* they are uN.service, and then graphical.target */
  gint64 firmware, loader, userspace, finish;
  gint64 starts[MOST_SIMULATED_UNITS], ends[MOST_SIMULATED_UNITS];
  guint64 afters[MOST_SIMULATED_UNITS]; /* as bits */
} SimulatedSystem;

/* If @saved is a unit's number, that one takes no time, and all else is the same. */
SimulatedSystem simulate_system (guint32 seed, guint n_units, guint saved);

char *simulated_system_print (const SimulatedSystem *self, SystemdForm form);
