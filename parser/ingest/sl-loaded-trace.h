/* A trace of an unsegmented format: one that is read in one pass and pairs its own spans, because its pairing depends
 * on all that came before. The format fills this in, and the store cuts it into finished segments.
 *
 * A boot's spans are all in memory. Formats whose traces can be of any size write a segment file
 * (sl-segment-file-builder.h) instead. A track's row is its index plus 1. */

#pragma once

#include "ingest/sl-label-file.h"
#include "ingest/sl-segment-source.h"
#include "io/sl-protobuf-stream.h"
#include "io/text/sl-json-stream.h"
#include "model/sl-boot-facts.h"
#include "model/sl-build-facts.h"
#include "model/sl-profile.h"
#include "model/sl-sample-table.h"
#include "model/sl-segment.h"

typedef enum
{
  SL_WARN_OF_RATE, /* the clock's rate is a guess */
  SL_WARN_OF_LOSS,
  SL_WARN_OF_ODDITY,
  SL_WARN_OF_ROUTINE, /* worth knowing, but true of most healthy traces */
  SL_N_WARNING_LEVELS,
} SlWarningLevel;

typedef struct
{
  gint64 time;
  guint32 track;
  guint32 text; /* a number in the texts */
} SlInstant;

typedef struct
{
  /* What the format says of the trace. Texts are from sl_loaded_trace_keep_text(). All before the losses is kept in the
   * disk cache as it lies in memory. */
  const char *version;
  const char *title;  /* "FreeBSD boot" */
  const char *origin; /* what times are counted from: "Since power-on" */
  SlRange time;
  gint64 duration;   /* as the format defines it */
  gint64 wall_clock; /* of time 0, in nanoseconds since 1970; 0 if unknown */
  guint64 n_lost_events;
  gboolean truncated;
  gboolean uses_given_rate; /* its times depend on the tick rate that the user gave */
  guint64 assumed_rate;     /* that one, or the guess that stands in for it; 0 if the trace states its own */
  SL_VEC (SlRange) losses;
  GPtrArray *warnings[SL_N_WARNING_LEVELS];
  GPtrArray *facts; /* a title, a value, a title and so on */

  /* Where it lies among several traces. The store sets these once it is read, and its segments then have them added. */
  gint64 offset;
  guint32 n_rows_before;
  const char *file;

  SlProfile *profile; /* NULL unless it is one. It then has no tracks and no spans */
  SlBootFacts boot;
  SlBuildFacts build;
  SlSampleTable *samples; /* of those in its segment file */
  SlLabelFile label_file;
  SlSegmentSource *segments; /* if the format sets this, it has all spans and events */
  /* If its labels lie in several files: how many bytes of each count, and the text that follows the last. */
  struct
  {
    SL_VEC (guint64) sizes;
    GString *tail;
  } joined;

  SL_VEC (SlNamedTrack) tracks;
  SL_VEC (SlInstant) instants;
  SL_VEC (SlFlow) flows;
  SlStringPool *texts;

  /* These are given up to the segments, but for the callsites. */
  SlSpans spans[SL_N_KINDS];
  GPtrArray *callsites;
  GPtrArray *labels;

  /*< private >*/
  GHashTable *callsite_indexes;
  GStringChunk *kept;
} SlLoadedTrace;

SlLoadedTrace *sl_loaded_trace_new (void);
void sl_loaded_trace_free (SlLoadedTrace *self);
/* Empties it, for a format that has learnt something late and reads the file again. */
void sl_loaded_trace_reset (SlLoadedTrace *self);
void sl_loaded_trace_drop_spans (SlLoadedTrace *self);

/* Its files as one, which must not outlive it. */
SlSource *sl_loaded_trace_join_sources (const SlLoadedTrace *self, SlSource *const *sources);

/* Returns a text that lives as long as the trace. */
const char *sl_loaded_trace_keep_text (SlLoadedTrace *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void sl_loaded_trace_warn (SlLoadedTrace *self, SlWarningLevel level, const char *format, ...) G_GNUC_PRINTF (3, 4);
/* Something that the trace says of itself, for people. */
void sl_loaded_trace_add_fact (SlLoadedTrace *self, const char *title, const char *value);
/* Warns if @tally has any lines, and says where they are. */
void sl_loaded_trace_warn_of_lines (SlLoadedTrace *self, SlWarningLevel level, const SlLineTally *tally,
                                    const char *message);

typedef struct
{
  const SlTally *tally;
  SlWarningLevel level;
  const char *message;
} SlFault;

/* The same for each of the faults of a JSON text. */
void sl_loaded_trace_warn_of_faults (SlLoadedTrace *self, SlJsonStream *stream, const SlFault *faults, gsize n_faults);

typedef struct
{
  guint64 count;
  SlWarningLevel level;
  const char *message; /* with a %s for the count */
} SlCountedFault;

/* Warns of those that there are. */
void sl_loaded_trace_warn_of_counts (SlLoadedTrace *self, const SlCountedFault *faults, gsize n_faults);

/* Hands over the stream's error, or warns if it was cut or damaged. @file may be NULL. */
gboolean sl_loaded_trace_end_protobuf (SlLoadedTrace *self, SlProtoStream *stream, const char *file, GError **error);

/* Sets its time and duration from the file's own times, whose first becomes 0. Fails if they are too far apart. */
gboolean sl_loaded_trace_set_extent (SlLoadedTrace *self, SlRange time, GError **error);

/* These four return an index. Equal callsites get the same one. */
guint32 sl_loaded_trace_add_track (SlLoadedTrace *self, const SlNamedTrack *track);
guint32 sl_loaded_trace_add_callsite (SlLoadedTrace *self, const SlCallsite *callsite);
guint32 sl_loaded_trace_add_labels (SlLoadedTrace *self, const char *const *keys_and_values);
/* It needs its times, callsite, track, parent and depth. Of flags it has only those of being incomplete.
 * Parents must make no cycle. */
guint32 sl_loaded_trace_add_span (SlLoadedTrace *self, SlKind kind, const SlSpan *span);

/* Gives each span of @kind the first depth below its parent's at which its track is free, for spans that overlap
 * without nesting. They must be in the order of their starts, each after its parent. */
void sl_loaded_trace_pack_lanes (SlLoadedTrace *self, SlKind kind);

/* Appends an SlNamedFlow to @found for each of @flows that leaves or reaches the span at @place. */
void sl_loaded_trace_pick_flows (const SlLoadedTrace *self, const SlFlow *flows, gsize n_flows, const SlFlowEnd *place,
                                 GArray *found);

/* Appends one of its tracks to @segment. */
SlTrack *sl_loaded_trace_lend_track (const SlLoadedTrace *self, guint32 track, SlSegment *segment);

/* Returns the index in @segment of one of its callsites. @lent knows those that are there. */
static inline guint32
sl_loaded_trace_lend_callsite (const SlLoadedTrace *self, guint32 callsite, SlSegment *segment, SlIdMap *lent)
{
  guint32 *index = sl_id_map_put (lent, callsite);

  if (G_UNLIKELY (*index == SL_NONE))
    {
      *index = segment->callsites->len;
      g_ptr_array_add (segment->callsites, sl_callsite_ref (self->callsites->pdata[callsite]));
    }
  return *index;
}

static inline guint32
sl_loaded_trace_row_of (guint32 track)
{
  return track + 1;
}

static inline const SlNamedTrack *
sl_loaded_trace_get_row (const SlLoadedTrace *self, guint32 row)
{
  return &self->tracks.at[row - 1 - self->n_rows_before];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlLoadedTrace, sl_loaded_trace_free)
