/* How the lanes lie within one row, and how high that makes it. */

#include "paint/timeline/sl-layout.h"

#define SERIES_HEIGHT 40
#define PLAIN_HEIGHT 26

SlLaneMetrics
sl_layout_get_metrics (const SlLayout *self, guint32 row)
{
  const SlTrackType *type = sl_layout_get_type (self, row);
  const SlNamedTrack *named = sl_layout_get_row (self, row)->named;

  /* Above a slotted row's regions is its strip of states, and below the boot path are the marks of the selection. */
  if (type->has_events && named != NULL && !type->has_states)
    return (SlLaneMetrics){ SL_TICKS_HEIGHT + SL_ROW_PADDING, SL_LANE_HEIGHT, SL_ROW_PADDING,
                            SL_TICKS_HEIGHT + PLAIN_HEIGHT };
  if (type->has_events)
    return (SlLaneMetrics){ SL_TICKS_HEIGHT + SL_ROW_PADDING + 2 * SL_STRIP_HEIGHT, SL_LANE_HEIGHT, SL_ROW_PADDING,
                            SL_TICKS_HEIGHT + PLAIN_HEIGHT
                                + (type->has_states ? SL_STRIP_HEIGHT + SL_ROW_PADDING : 0) };
  if (type->shape == SL_TRACK_SLOTTED && sl_layout_get_row (self, row)->first_id != 0)
    return (SlLaneMetrics){ SL_ROW_PADDING + 2 * SL_STRIP_HEIGHT, SL_LANE_HEIGHT, SL_ROW_PADDING, PLAIN_HEIGHT };
  if (type->kind == SL_KIND_PHASE)
    return (SlLaneMetrics){ SL_ROW_PADDING, 39, SL_ROW_PADDING, PLAIN_HEIGHT };
  if (type->kind == SL_KIND_PATH)
    return (SlLaneMetrics){ SL_ROW_PADDING + 1, 22, 30, 68 };
  if (sl_kind_is_solitary (type->kind))
    return (SlLaneMetrics){ 2, SL_LANE_HEIGHT, 2, SL_LANE_HEIGHT + 4 };
  return (SlLaneMetrics){ SL_ROW_PADDING, SL_LANE_HEIGHT, SL_ROW_PADDING,
                          named != NULL && named->remark != NULL ? 46 : PLAIN_HEIGHT };
}

int
sl_layout_count_lanes (const SlLayout *self, guint32 row)
{
  const SlRowLoad *load = sl_layout_get_load (self, row);

  return load->n_lanes + (sl_layout_shows_samples (self) ? load->n_sampled_lanes : 0);
}

int
sl_layout_get_lane (const SlLayout *self, guint32 row, int position)
{
  const SlRowLoad *load = sl_layout_get_load (self, row);

  return position >= load->n_lanes && position < sl_layout_count_lanes (self, row)
             ? sl_lane_of (SL_KIND_SAMPLED_CALL, position - load->n_lanes)
             : load->first_lane + position;
}

int
sl_layout_find_lane (const SlLayout *self, guint32 row, int lane)
{
  const SlRowLoad *load = sl_layout_get_load (self, row);

  return sl_lane_get_kind (lane) == SL_KIND_SAMPLED_CALL ? load->n_lanes + lane - sl_lane_of (SL_KIND_SAMPLED_CALL, 0)
                                                         : lane - load->first_lane;
}

float
sl_layout_get_row_height (const SlLayout *self, guint32 row)
{
  SlTrackShape shape = sl_layout_get_type (self, row)->shape;
  int n_lanes = sl_layout_count_lanes (self, row);
  SlLaneMetrics metrics = sl_layout_get_metrics (self, row);

  if (shape == SL_TRACK_GAUGE || shape == SL_TRACK_STATE_COUNTER)
    return SERIES_HEIGHT;
  return MAX (n_lanes > 0 ? metrics.top + (float) n_lanes * metrics.pitch + metrics.bottom : 0, metrics.least_height);
}
