/* A trace of a whole format: one that is read in one pass and pairs its own spans, because its pairing depends on all
 * that came before. The format fills this in, and the store cuts it into finished segments.
 *
 * A boot's spans are all in memory. Formats whose traces can be of any size write an archive
 * (sl-segment-file-builder.h) instead. A track's row is its index plus 1. */

#pragma once

#include "io/sl-json-stream.h"
#include "model/sl-profile.h"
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

typedef struct _SlArchive SlArchive;

typedef struct
{
  /* What the format says of the trace. Texts are from sl_whole_keep_text(). */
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

  SlProfile *profile; /* NULL unless it is one. It then has no tracks and no spans */
  SlArchive *archive; /* if not NULL, it has all spans and events */

  SL_VEC (SlNamedTrack) tracks;
  SL_VEC (SlInstant) instants;
  SlNames *texts;

  /* These are given up to the segments, but for the callsites of an archive. */
  SlSpans spans[SL_N_KINDS];
  GPtrArray *callsites;
  GPtrArray *labels;

  /*< private >*/
  GHashTable *callsite_indexes;
  GStringChunk *kept;
} SlWhole;

SlWhole *sl_whole_new (void);
void sl_whole_free (SlWhole *self);
/* Empties it, for a format that has learnt something late and reads the file again. */
void sl_whole_reset (SlWhole *self);
void sl_whole_drop_spans (SlWhole *self);

/* Returns a text that lives as long as the trace. */
const char *sl_whole_keep_text (SlWhole *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void sl_whole_warn (SlWhole *self, SlWarningLevel level, const char *format, ...) G_GNUC_PRINTF (3, 4);
/* Something that the trace says of itself, for people. */
void sl_whole_add_fact (SlWhole *self, const char *title, const char *value);
/* Warns if @tally has any lines, and says where they are. */
void sl_whole_warn_of_lines (SlWhole *self, SlWarningLevel level, const SlLineTally *tally, const char *message);

typedef struct
{
  const SlTally *tally;
  SlWarningLevel level;
  const char *message;
} SlFault;

/* The same for each of the faults of a JSON text. */
void sl_whole_warn_of_faults (SlWhole *self, SlJsonStream *stream, const SlFault *faults, gsize n_faults);

/* Sets its time and duration from the file's own times, whose first becomes 0. Fails if they are too far apart. */
gboolean sl_whole_set_extent (SlWhole *self, SlRange time, GError **error);

/* These four return an index. Equal callsites get the same one. */
guint32 sl_whole_add_track (SlWhole *self, const SlNamedTrack *track);
guint32 sl_whole_add_callsite (SlWhole *self, const SlCallsite *callsite);
guint32 sl_whole_add_labels (SlWhole *self, const char *const *keys_and_values);
/* It needs its times, callsite, track, parent and depth. Of flags it has only those of being incomplete.
 * Parents must make no cycle. */
guint32 sl_whole_add_span (SlWhole *self, SlKind kind, const SlSpan *span);

/* Gives each span of @kind the first depth below its parent's at which its track is free, for spans that overlap
 * without nesting. They must be in the order of their starts, each after its parent. */
void sl_whole_pack_lanes (SlWhole *self, SlKind kind);

/* Appends one of its tracks to @segment. */
SlTrack *sl_whole_lend_track (const SlWhole *self, guint32 track, SlSegment *segment);

/* Returns the index in @segment of one of its callsites. @lent knows those that are there. */
static inline guint32
sl_whole_lend_callsite (const SlWhole *self, guint32 callsite, SlSegment *segment, SlIdMap *lent)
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
sl_whole_row_of (guint32 track)
{
  return track + 1;
}

static inline const SlNamedTrack *
sl_whole_get_row (const SlWhole *self, guint32 row)
{
  return &self->tracks.at[row - 1];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlWhole, sl_whole_free)
