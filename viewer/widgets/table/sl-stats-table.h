/* A table of statistics, whose rows can be ticked.
 *
 * Signals: "chosen" when the ticks or the selection change. */

#pragma once

#include "analysis/stats/sl-stats.h"
#include "widgets/table/sl-table-view.h"

#define SL_TYPE_STATS_TABLE (sl_stats_table_get_type ())
G_DECLARE_FINAL_TYPE (SlStatsTable, sl_stats_table, SL, STATS_TABLE, SlTableView)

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
  SL_COLUMN_FAILED,
  SL_COLUMN_HISTOGRAM,
  SL_N_COLUMNS,
} SlColumn;

typedef struct
{
  SlColumn columns[SL_N_COLUMNS]; /* the first is a key */
  SlColumn order;                 /* at first, descending */
  guint n_ticked;                 /* of the first rows, until the user chooses */
  gboolean needs_selection;
} SlTableStyle;

/* Call this once, first. @style must outlive the table. */
void sl_stats_table_setup (SlStatsTable *self, const SlTableStyle *style);
void sl_stats_table_show_column (SlStatsTable *self, SlColumn column, gboolean is_shown);
/* Rows keep their ticks and their selection by key. @stats may be NULL. */
void sl_stats_table_set_stats (SlStatsTable *self, SlStats *stats);
/* As for any table, but these emit "chosen". */
void sl_stats_table_select (SlStatsTable *self, const char *key);
guint sl_stats_table_filter (SlStatsTable *self, const char *text);

/* Of all rows. */
gint64 sl_stats_table_get_self_ns (SlStatsTable *self);
/* These are borrowed until the statistics change. */
const SlStatsRow *sl_stats_table_get_selected (SlStatsTable *self);
/* SlStatsRow: those that are ticked, and @other, which may be NULL. */
GPtrArray *sl_stats_table_list_ticked (SlStatsTable *self, const SlStatsRow *other);
