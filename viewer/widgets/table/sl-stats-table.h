/* A sortable table of statistics.
 *
 * Signals: "chosen" when the ticks or the selection change; "picked" when the user selects a row; "activated" for
 * Enter or a double click. */

#pragma once

#include <adwaita.h>

#include "widgets/table/sl-stats-columns.h"

#define SL_TYPE_STATS_TABLE (sl_stats_table_get_type ())
G_DECLARE_FINAL_TYPE (SlStatsTable, sl_stats_table, SL, STATS_TABLE, AdwBin)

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

/* Selects the row of @key and scrolls to it. If there is none, or @key is NULL, no row is selected. */
void sl_stats_table_select (SlStatsTable *self, const char *key);
/* Shows only the rows whose keys hold @text, as sl_pattern_for_key() reads it. Returns how many those are. */
guint sl_stats_table_filter (SlStatsTable *self, const char *text);
/* Of all rows. */
gint64 sl_stats_table_get_self_ns (SlStatsTable *self);

/* Rows keep their ticks and their selection by key. @stats may be NULL. */
void sl_stats_table_set_stats (SlStatsTable *self, SlStats *stats);

/* These are borrowed until the statistics change. */
const SlStatsRow *sl_stats_table_get_selected (SlStatsTable *self);
/* SlStatsRow. */
GPtrArray *sl_stats_table_list_ticked (SlStatsTable *self);
/* The same, with the selected one. */
GPtrArray *sl_stats_table_list_chosen (SlStatsTable *self);
