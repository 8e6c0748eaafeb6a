/* Where the time of a boot path goes, between two instants. Frames are cut to those, so self times add up to the
 * path's length there.
 *
 * A row's durations are those of its calls, each with all of its pieces on the path. Its total counts an instant once,
 * however deeply the name recurses. Its second key is the title of its category. The most self time comes first. */

#pragma once

#include "analysis/boot/sl-boot.h"
#include "analysis/stats/sl-stats.h"

/* A row for each name. */
SlStats *sl_boot_stats_names (const SlBoot *boot, SlRange window);
/* The frames of one name, in a row for the name of each direct caller. */
SlStats *sl_boot_stats_callers (const SlBoot *boot, SlRange window, const char *name);

/* A row for each stack of names, which hold no pids, in the order of the boot. Its durations are its frames' self
 * times, so the totals add up. */
SlStats *sl_boot_stats_paths (const SlBoot *boot, SlRange window);
/* The same as stacks. */
SlStacks *sl_boot_stats_stacks (const SlBoot *boot, SlRange window, GError **error);

typedef struct
{
  gint64 self_ns[SL_N_CATEGORIES];
  guint present; /* as bits: those that have a frame */
} SlBootTotals;

SlBootTotals sl_boot_sum_categories (const SlBoot *boot, SlRange window);
