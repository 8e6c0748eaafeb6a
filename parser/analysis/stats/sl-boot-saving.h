#pragma once

/* What a boot would gain if some of the names on its path took no time. */

#include "analysis/boot/sl-boot.h"
#include "analysis/stats/sl-stats.h"

typedef struct
{
  gint64 most_ns; /* their time on the path */

  /* Where the boot's dependencies are known, every unit is taken to start as much earlier as the last that it waits
   * for, and to take as long as it did. */
  gboolean is_modelled;
  gint64 ns;
  const char *limit; /* the longest unit that the boot would then wait for instead, or NULL */
} SlBootSaving;

/* @rows are from sl_boot_stats_names(). */
SlBootSaving sl_boot_estimate_saving (const SlBoot *boot, const SlStatsRow *const *rows, guint n_rows);
