/* Shares out the instants of one tree of spans: each goes to the deepest that is open, and of those to the latest
 * begun. So the tree's time is counted once, however its spans overlap. */

#pragma once

#include "analysis/stacks/sl-stacks.h"

typedef struct
{
  gint64 start;
  gint64 end; /* G_MAXINT64 while it is not known */
  gint64 own_ns;
  guint32 weight; /* which is given its time */
  guint32 level;  /* how many ancestors it has */
  guint32 times;  /* that its time counts */
  gint32 lane;    /* tells equal siblings apart */
  gboolean is_unended;
} SlActiveSpan;

typedef struct
{
  SlStacks *stacks;
  gint64 now;
  gint64 until;
  SL_VEC (SlActiveSpan) open; /* the strongest claim last. Those under it may have ended */
} SlExclusiveTime;

/* Only time in @window counts. It keeps its memory from one tree to the next, and may be zeroed at first. */
void sl_exclusive_time_begin (SlExclusiveTime *self, SlStacks *stacks, SlRange window);
/* Spans come by their starts, and after all ends that are earlier have been told. */
void sl_exclusive_time_add (SlExclusiveTime *self, const SlActiveSpan *span);
/* Tells the end of a span that it has. Returns FALSE if it does not have it. */
gboolean sl_exclusive_time_update (SlExclusiveTime *self, const SlActiveSpan *span);
/* Lets go of the spans that ended by @time, before which no other will begin or end. */
void sl_exclusive_time_settle (SlExclusiveTime *self, gint64 time);
void sl_exclusive_time_end (SlExclusiveTime *self);
