/* Small, disorderly boots for property tests: many equal stamps, unbalanced records, rival holders, overlapping
 * siblings and children that outlive their parents. Each knows its own length. */

#pragma once

#include <glib.h>

#include "base/sl-vec.h"

typedef struct
{
  int thread; /* 0 is the loader, 1 the main thread and 2 the init thread */
  int time;
  const char *type;
  const char *text;
} SimulatedRecord;

typedef struct
{
  int pid, ppid, fork, exit;
  const char *exec;
} SimulatedProcess;

typedef struct
{
  SL_VEC (SimulatedRecord) records;    /* by time */
  SL_VEC (SimulatedProcess) processes; /* by fork; the first is rc */
  int kernel_start, init_start, init_end;
  int length;
  GString *text;
} SimulatedBoot;

/* A TSLOG dump at 1 GHz. */
SimulatedBoot simulate_tslog (guint32 seed);
/* Only its text and its length are filled in. */
SimulatedBoot simulate_initcalls (guint32 seed);
void simulated_boot_clear (SimulatedBoot *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SimulatedBoot, simulated_boot_clear)
