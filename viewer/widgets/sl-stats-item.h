/* One row of a table of statistics. It outlives the figures that it shows, so that the list keeps its place and its
 * selection while they grow. It emits "changed". */

#pragma once

#include "analysis/sl-stats.h"

#define SL_TYPE_STATS_ITEM (sl_stats_item_get_type ())
G_DECLARE_FINAL_TYPE (SlStatsItem, sl_stats_item, SL, STATS_ITEM, GObject)

struct _SlStatsItem
{
  GObject parent_instance;
  SlStats *stats;
  const SlStatsRow *row;
  SlRange domain; /* of the table's histograms */
  gboolean is_ticked;
};

void sl_stats_item_set (SlStatsItem *self, SlStats *stats, const SlStatsRow *row, SlRange domain, gboolean is_ticked);
