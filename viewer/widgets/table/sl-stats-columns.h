/* The columns of a table of SlStatsItem: their cells and their order. */

#pragma once

#include <gtk/gtk.h>

#include "text/sl-table.h"
#include "widgets/table/sl-stats-item.h"

typedef enum
{
  SL_COLUMN_NONE,
  SL_COLUMN_KEY,
  SL_COLUMN_TICKED_KEY,
  SL_COLUMN_INNER_KEY, /* of a query with two levels */
  SL_COLUMN_KIND,      /* the second key */
  SL_COLUMN_COUNT,
  SL_COLUMN_CALLS,
  SL_COLUMN_SELF,
  SL_COLUMN_SHARE, /* of all rows' self time */
  SL_COLUMN_BAR,   /* of self time */
  SL_COLUMN_TOTAL,
  SL_COLUMN_CPU,
  SL_COLUMN_BUSY,
  SL_COLUMN_P50,
  SL_COLUMN_P90,
  SL_COLUMN_P99,
  SL_COLUMN_MAX,
  SL_COLUMN_LONGEST,
  SL_COLUMN_INCOMPLETE,
  SL_COLUMN_HISTOGRAM,
  SL_N_COLUMNS,
} SlColumn;

/* Appends a column to @view, which keeps it. Ticks activate "table.tick" with the row's position. */
GtkColumnViewColumn *sl_stats_columns_append (GtkColumnView *view, SlColumn column);

/* The same column and its cells for a table that is copied. */
SlTableColumn sl_stats_column_describe (SlColumn column, const char *title);
void sl_stats_column_fill (SlColumn column, const SlStatsItem *item, SlCell *cell);
