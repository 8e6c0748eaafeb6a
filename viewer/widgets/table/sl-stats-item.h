/* One row of a table of statistics. It outlives the figures that it shows, so that the list keeps its place and its
 * selection while they grow. It emits "changed". */

#pragma once

#include "analysis/stats/sl-stats.h"

/* What a table's rows are drawn against. */
typedef struct
{
  SlRange domain; /* of the histograms */
  gint64 self_ns; /* of all rows */
  gint64 most_self_ns;
} SlStatsScale;

#define SL_TYPE_STATS_ITEM (sl_stats_item_get_type ())
G_DECLARE_FINAL_TYPE (SlStatsItem, sl_stats_item, SL, STATS_ITEM, GObject)

struct _SlStatsItem
{
  GObject parent_instance;
  SlStats *stats;
  const SlStatsRow *row;
  char *key; /* all of the row's, as one */
  SlStatsScale scale;
  gboolean is_ticked;
};

void sl_stats_item_set (SlStatsItem *self, SlStats *stats, const SlStatsRow *row, SlStatsScale scale,
                        gboolean is_ticked);
