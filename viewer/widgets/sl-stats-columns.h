/* The columns of a table of SlStatsItem: their cells and their order. */

#pragma once

#include <gtk/gtk.h>

#include "widgets/sl-stats-item.h"

typedef enum
{
  SL_COLUMN_KEY,
  SL_COLUMN_COUNT,
  SL_COLUMN_TOTAL,
  SL_COLUMN_P50,
  SL_COLUMN_P90,
  SL_COLUMN_P99,
  SL_COLUMN_MAX,
  SL_COLUMN_INCOMPLETE,
  SL_COLUMN_HISTOGRAM,
  SL_N_COLUMNS,
} SlColumn;

/* Ticks activate "table.tick" with the row's position. */
void sl_stats_columns_add (GtkColumnView *view, GtkColumnViewColumn **columns);
