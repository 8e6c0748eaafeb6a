/* A sortable table of statistics, with a tick and a small histogram in each row.
 *
 * Signals: "chosen" when the ticks or the selection change; "activated" for Enter or a double click. */

#pragma once

#include <adwaita.h>

#include "analysis/sl-stats.h"

#define SL_TYPE_STATS_TABLE (sl_stats_table_get_type ())
G_DECLARE_FINAL_TYPE (SlStatsTable, sl_stats_table, SL, STATS_TABLE, AdwBin)

/* Rows keep their ticks by key. Until the user chooses, the greatest are ticked. @stats may be NULL. */
void sl_stats_table_set_stats (SlStatsTable *self, SlStats *stats);

/* These are borrowed until the statistics change. */
const SlStatsRow *sl_stats_table_get_selected (SlStatsTable *self);
/* SlStatsRow: those that are ticked, and the selected one. */
GPtrArray *sl_stats_table_list_chosen (SlStatsTable *self);
