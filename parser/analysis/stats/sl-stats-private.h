#pragma once

#include "analysis/stats/sl-stats.h"

SlStatsRow *sl_stats_row_new (const char *first_key, const char *second_key, gboolean is_rest);
SlStatsRow *sl_stats_row_copy (SlStatsRow *row);
/* Frees all but its keys. */
/* Gives it an empty one if it has none. */
SlVerdictInput *sl_stats_row_get_verdict_input (SlStatsRow *row);
void sl_stats_row_clear (SlStatsRow *row);
void sl_stats_row_free (gpointer data);
int sl_stats_row_compare_keys (const SlStatsRow *a, const SlStatsRow *b);
