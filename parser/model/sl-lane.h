/* A row of the timeline has lanes. Each span lies in one, by its kind and its depth. */

#pragma once

#include "model/sl-span.h"

/* A region's lane is its depth. The other kinds that nest have their lanes in blocks below those. */
#define SL_LANE_BLOCK 1000
#define SL_LANE_OF_KIND(kind) (1000 + (int) (kind))
#define SL_LANE_GAUGE 2000         /* and the following ones, by series */
#define SL_LANE_STATE_COUNTER 3000 /* likewise */

static inline int
sl_lane_of (SlKind kind, int depth)
{
  if (kind != SL_KIND_REGION && kind < SL_KIND_PROCESS)
    return SL_LANE_OF_KIND (kind);
  return CLAMP (depth, -SL_MAX_DEPTH, SL_MAX_DEPTH) - (kind == SL_KIND_REGION ? 0 : SL_LANE_BLOCK * (int) kind);
}

/* Whether it is one of a row's lanes by depth. */
static inline gboolean
sl_lane_is_nested (int lane)
{
  return lane <= SL_MAX_DEPTH;
}

static inline SlKind
sl_lane_get_kind (int lane)
{
  return (SlKind) (sl_lane_is_nested (lane) ? (SL_MAX_DEPTH - lane) / SL_LANE_BLOCK : lane - SL_LANE_OF_KIND (0));
}

static inline gboolean
sl_lane_is_series (int lane)
{
  return lane >= SL_LANE_GAUGE;
}
