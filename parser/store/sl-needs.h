/* What a reducer needs of a trace. A pass saves whatever work none of its reducers needs, so a need that is left out
 * gives a wrong answer. No reducer therefore lists its own: each takes them from its query, or takes one of the
 * constants. */

#pragma once

#include "model/sl-span.h"

typedef struct
{
  /* Of the spans that it looks at, as bits. With none it reads only events, and needs of a segment only its index and
   * its time. */
  guint kinds;
  gboolean labels;
  /* Whether the answer depends on regions' ancestors. If segments that were merged turn out to have had one more, the
   * pass begins again when it has gone twice as far. So it does at most three times the work. */
  gboolean ancestors;
  /* Only the spans that start in it matter, and only in the segments that count them. */
  SlRange starts;
  /* Only events and spans that meet it matter. It gets every segment from the first that reaches this time, but for
   * those that hold nothing from before its end. */
  SlRange time;
  /* Whether it reads the names in spans' stacks, which some formats know only once all is linked. */
  gboolean symbols;
  /* If there are any, it gets only the segments whose own events meet one of these times. */
  const SlRange *parts;
  guint n_parts;
  /* Whether it looks at sampled calls. There are none until the names in stacks are known. */
  gboolean sampled_calls;
  /* Whether it calls sl_segment_get_detail(). */
  gboolean details;
  /* Whether it looks at the gaps between a segment's events. */
  gboolean gaps;
} SlNeeds;

#define SL_NEEDS_ALL ((SlNeeds){ SL_KINDS_ALL, TRUE, TRUE, SL_RANGE_ALL, SL_RANGE_ALL })
#define SL_NEEDS_EVENTS ((SlNeeds){ 0, FALSE, FALSE, SL_RANGE_ALL, SL_RANGE_ALL })

/* Only their times and callsites. */
static inline SlNeeds
sl_needs_of_kinds (guint kinds)
{
  return (SlNeeds){ kinds, FALSE, FALSE, SL_RANGE_ALL, SL_RANGE_ALL };
}

static inline SlNeeds
sl_needs_during (SlNeeds self, SlRange time)
{
  self.time = time;
  return self;
}
