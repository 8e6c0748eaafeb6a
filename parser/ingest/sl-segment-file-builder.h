/* Takes all of a trace in the order of time, lays its spans out in rows and lanes, and cuts it into a segment file's
 * segments. It holds only the spans that are open.
 */

#pragma once

#include "ingest/sl-lane-allocator.h"
#include "ingest/sl-segment-file.h"

typedef struct _SlSegmentFileBuilder SlSegmentFileBuilder;

/* A span that is about to be added. Spans are known by handles, which are good until the clock passes their reach. */
typedef struct
{
  /* Its times, callsite and flags of being incomplete; its busy time or source, if known; its
   * parent's handle; its track, whose type gives its kind. Without a track it lies near its parent or in a slot. */
  SlSpan span;
  gint64 reach;          /* the last end in its tree, if that is after its own */
  guint64 key;           /* by which it can be found, or 0 */
  SlFilePlace labels[2]; /* the second override the first */
  guint32 slots;         /* from sl_segment_file_builder_add_slots() */
  gboolean is_uncounted;
  gboolean is_state;       /* of its track, whatever that one's kind */
  gboolean takes_own_slot; /* though it has a parent */
  const char *slot_name;   /* if that is not its own name */
} SlSpanDraft;

/* @loaded has its time, and gets the segment file. */
SlSegmentFileBuilder *sl_segment_file_builder_new (SlLoadedTrace *loaded, const SlSegmentFileOptions *options);
void sl_segment_file_builder_free (SlSegmentFileBuilder *self);
gboolean sl_segment_file_builder_finish (SlSegmentFileBuilder *self, GError **error);

/* Slots are rows that trees of spans take in turn, by their roots' names. They get the type, group and rank of @model,
 * and take up SL_SLOT_RANKS ranks. */
guint32 sl_segment_file_builder_add_slots (SlSegmentFileBuilder *self, const SlNamedTrack *model);

/* Sets the clock, which never goes back. Returns FALSE if anything has failed, and sl_segment_file_builder_finish()
 * says what. */
gboolean sl_segment_file_builder_advance (SlSegmentFileBuilder *self, gint64 time);

/* It must not be added before its parent, and should not start before the clock. Its ancestors reach as far as it. */
guint32 sl_segment_file_builder_add_span (SlSegmentFileBuilder *self, const SlSpanDraft *draft);
/* The last that was added with @key, or its nearest ancestor with that key whose reach has not passed; or SL_NONE. */
guint32 sl_segment_file_builder_find (SlSegmentFileBuilder *self, guint64 key);
/* Good until the next is added. */
const SlSpan *sl_segment_file_builder_peek (SlSegmentFileBuilder *self, guint32 handle);

/* These happen at the clock's time. An event's @track and @region may be SL_NONE. */
void sl_segment_file_builder_add_event (SlSegmentFileBuilder *self, SlFilePlace place, guint32 callsite, guint32 track,
                                        guint32 region, guint8 level, SlEventRole role);
/* The same for an event whose fields are in the label file. */
void sl_segment_file_builder_add_own_event (SlSegmentFileBuilder *self, SlFilePlace fields, guint32 callsite,
                                            guint32 track, guint32 region, SlEventRole role);
void sl_segment_file_builder_add_tick (SlSegmentFileBuilder *self, guint32 callsite, guint32 track);
void sl_segment_file_builder_add_reading (SlSegmentFileBuilder *self, guint32 gauge, gint64 value);
/* @stack is in the trace's table of samples. */
void sl_segment_file_builder_add_sample (SlSegmentFileBuilder *self, guint32 callsite, guint32 track, guint32 stack,
                                         gint64 weight);
void sl_segment_file_builder_add_flow (SlSegmentFileBuilder *self, const SlFlow *flow);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSegmentFileBuilder, sl_segment_file_builder_free)
