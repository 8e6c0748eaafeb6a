/* Walks what lies inside some spans, one segment at a time: their tracks' states, their descendants and their events.
 * Details walks one span with this, and an attribution walks many. */

#pragma once

#include "analysis/query/sl-span-set.h"

/* The members that hold something. */
typedef SL_VEC (const SlMember *) SlHolders;

/* The members spent @ns in @state. @span is NULL for running that helped the collector: that time is taken back from
 * the run, as a negative @ns, and given to SL_STATE_COLLECTOR. */
typedef void (*SlStateFunc) (const SlCallsite *state, const SlSpan *span, gint64 ns, gpointer data);
/* @holders are the members among the event's region and its ancestors. If it has no region, @latest is the last to
 * begin of those that hold its time on its track, from which sl_span_set_next_meeting() leads to the others. */
typedef void (*SlHeldEventFunc) (const SlEvent *event, const SlEventCallsite *callsite, const SlHolders *holders,
                                 const SlMember *latest, gpointer data);

/* A worker helped the collector during this part of a run. */
typedef void (*SlAssistFunc) (const SlSpan *run, const SlSpan *assist, SlRange time, gpointer data);

/* Each such part is told in the segment where the first of the two ends. */
void sl_segment_walk_assists (const SlSegment *segment, SlAssistFunc func, gpointer data);

/* Each state is told in one segment, and an instant counts for each member that holds it. */
void sl_inside_walk_states (const SlSpanSet *set, const SlSegment *segment, SlStateFunc func, gpointer data);
/* Sets @holders to the members among a region and its ancestors. */
void sl_inside_find_holders (const SlSpanSet *set, const SlSegment *segment, guint32 region, SlHolders *holders);
/* Only the events of @roles, which are bits. @track is one to look at even if it has no part in the segment, or NULL.
 * Each set has its own @data. */
gboolean sl_inside_walk_events (const SlSpanSet *const *sets, guint n_sets, SlStore *store, const SlSegment *segment,
                                const SlTrack *track, guint roles, SlHeldEventFunc func, const gpointer *data,
                                GError **error);
