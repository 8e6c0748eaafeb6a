/* Pairs beginnings with ends inside one segment, for every format, and lists what is left over for the link.
 *
 * A format gives one track at a time, each in its own order. There are three ways to pair:
 *
 *   nested  regions: an end closes the innermost open one of its callsite
 *   serial  states, lifetimes, collections: one at a time, so an end closes whatever is open
 *   keyed   tasks: by ID
 *
 * A format whose spans wander between tracks instead gives async tracks and async spans, in any order, and leaves all
 * pairing to the link. It cannot mix the two ways.
 *
 * Functions that return a span lend it until the next call, to fill in its stack, labels or ID. */

#pragma once

#include "model/sl-segment.h"

typedef struct _SlBuilder SlBuilder;

/* @kinds are those that somebody will look at, and @label_keys likewise, or NULL for all. They must outlive the
 * builder. */
SlBuilder *sl_builder_new (guint kinds, const char *const *label_keys);
void sl_builder_free (SlBuilder *self);

void sl_builder_start (SlBuilder *self, SlSegment *segment);
void sl_builder_finish (SlBuilder *self);

/* A format leaves out the other kinds. */
guint sl_builder_get_kinds (const SlBuilder *self);
gboolean sl_builder_wants_label (const SlBuilder *self, const char *key, gsize size);

/* Leaves some of its kinds out until the next call. A format still adds their callsites, unless they come after all
 * others. */
void sl_builder_skip (SlBuilder *self, guint kinds);
guint sl_builder_get_skipped (const SlBuilder *self);
/* Adds kinds without which this segment's regions would be wrong, whether they are skipped or not wanted at all. */
void sl_builder_require (SlBuilder *self, guint kinds);
/* Says whether anybody will look at the gaps between events, until the next call. */
void sl_builder_want_gaps (SlBuilder *self, gboolean wants_gaps);
/* Both return an index for a span; equals get the same one. */
guint32 sl_builder_callsite (SlBuilder *self, const SlCallsite *callsite);
/* The same without the search, for one that the format knows to be new and never asks for again. */
guint32 sl_builder_add_callsite (SlBuilder *self, const SlCallsite *callsite);
/* @text is a key, a NUL, a value, a NUL and so on. */
guint32 sl_builder_labels (SlBuilder *self, const char *text, gsize size);
void sl_builder_diagnose (SlBuilder *self, const SlDiagnosticType *type, guint64 count, gint64 time);
/* Says that the segment has events from @from to @to. */
void sl_builder_cover (SlBuilder *self, gint64 from, gint64 to);
/* Says how many workers can run at once. */
void sl_builder_count_processors (SlBuilder *self, guint n_processors);
/* Says that the segment holds no log, which saves reading its events for one. */
void sl_builder_lack_logs (SlBuilder *self);

/* All that follows is on this track. Returns its index. */
guint32 sl_builder_track (SlBuilder *self, guint8 type, guint64 id);
/* Tells the time of a slotted track's first event here, and whether that is its birth. */
void sl_builder_appear (SlBuilder *self, gint64 time, gboolean is_born);
/* Gives up what is open, because events are missing. */
void sl_builder_abandon (SlBuilder *self, gint64 time);
/* The track ends, and gives up what is open. */
void sl_builder_die (SlBuilder *self, gint64 time);
void sl_builder_sample (SlBuilder *self, guint32 track, guint8 series, gint64 time, gint64 value);

void sl_builder_add_clue (SlBuilder *self, SlClue clue);
/* Tells where the track stood that ended @wait, or that created this track if @wait is its first state. */
void sl_builder_add_wake (SlBuilder *self, const SlSpan *wait, guint32 stack);

SlSpan *sl_builder_begin_nested (SlBuilder *self, guint32 callsite, gint64 time);
void sl_builder_end_nested (SlBuilder *self, guint32 callsite, gint64 time);

SlSpan *sl_builder_begin_serial (SlBuilder *self, SlKind kind, guint32 callsite, gint64 time);
/* Returns the open span. If there is none, one of @callsite began at some time before @time. */
SlSpan *sl_builder_continue_serial (SlBuilder *self, SlKind kind, guint32 callsite, gint64 time);
SlSpan *sl_builder_end_serial (SlBuilder *self, SlKind kind, guint32 callsite, gint64 time);

/* Tasks come in any order within each of three rounds: beginnings, ends, parents. All lie on one track.
 * Beginning fails if @id has begun before. */
SlSpan *sl_builder_begin_task (SlBuilder *self, guint64 id, guint32 callsite, gint64 time);
/* @track is the ID of the one that ends it. */
void sl_builder_end_task (SlBuilder *self, guint64 id, guint64 track, gint64 time);
/* The format must not make a cycle. */
void sl_builder_set_task_parent (SlBuilder *self, guint64 id, guint64 parent_id);
/* Returns the index of the task @id if it may be open at @time, or SL_NONE. Any later track may ask. */
guint32 sl_builder_find_task (SlBuilder *self, guint64 id, gint64 time);

/* Returns its index. @title is a callsite, or 0. */
guint32 sl_builder_add_async_track (SlBuilder *self, guint8 type, guint64 id, guint32 title, gint64 time);

SlSpan *sl_builder_add_instant (SlBuilder *self, guint32 track, guint32 callsite, gint64 time);
/* @edge has no span or callsite yet. Returns the span of a beginning, or NULL. */
SlSpan *sl_builder_add_async_edge (SlBuilder *self, const SlAsyncEdge *edge, guint32 callsite);
/* One writer's must come in its own order. */
void sl_builder_number (SlBuilder *self, const SlNumbering *numbering);
/* Takes the symbol's name. */
void sl_builder_symbol (SlBuilder *self, const SlSymbol *symbol);
/* Keeps the longest gaps between @times, which are those of all events that it covers, in any order. It does nothing
 * unless they are wanted. */
void sl_builder_find_gaps (SlBuilder *self, const gint64 *times, guint n_times);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlBuilder, sl_builder_free)
