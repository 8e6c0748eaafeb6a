/* Writes a boot's two leading tracks: its phases, and its boot path.
 *
 * On the path every instant has exactly one stack. A format says what the stack is and then how long it lasts, and
 * time only moves forward, so the stacks add up to the boot's length whatever the trace holds. A frame that stays from
 * one stack to the next is one span. */

#pragma once

#include "ingest/sl-loaded-trace.h"

/* Formats follow a thread, a tree of processes or a nest of probes no deeper than this. */
#define SL_PATH_MAX_NESTING 1000

/* The first two of a boot format's track types. */
enum
{
  SL_PATH_PHASE_TRACK,
  SL_PATH_TRACK,
  SL_PATH_N_TRACKS
};

#define SL_PATH_TRACK_TYPES                                                                                            \
  [SL_PATH_PHASE_TRACK] = { .shape = SL_TRACK_FIXED, .kind = SL_KIND_PHASE }, [SL_PATH_TRACK] = {                      \
    .shape = SL_TRACK_FIXED, .kind = SL_KIND_PATH                                                                      \
  }

#define SL_PATH_KINDS (SL_KIND_BIT (SL_KIND_PHASE) | SL_KIND_BIT (SL_KIND_PATH))

typedef struct
{
  guint32 call; /* a small number: the same for all pieces of one call, and for no other */
  /* Its key is the frame in a folded stack, after the pid if its source is a process. One with an empty key is drawn,
   * but left out of those. */
  guint32 callsite;
  guint32 labels;
  /* Where it can be seen off the path; SL_NONE if nowhere. */
  guint32 source_track;
  int source_depth;
} SlPathFrame;

typedef struct
{
  gint64 now;
  gboolean is_cut; /* set by the format when it leaves out frames that are too deep */

  /*< private >*/
  SlLoadedTrace *loaded;
  guint32 tracks[SL_PATH_N_TRACKS];
  gint64 phase_start;
  guint32 n_sources; /* regions and processes */
  guint32 n_calls;
  gboolean is_full;
  SL_VEC (guint32) stack;
} SlPath;

/* The trace must have all of its other spans by now. */
void sl_path_init (SlPath *self, SlLoadedTrace *loaded, gint64 start);
/* Must be called. It fails if the path has more pieces than any boot could need. */
gboolean sl_path_finish (SlPath *self, GError **error);

/* The frame for a span of the trace, and one for something that is no span. */
SlPathFrame sl_path_frame_of (const SlPath *self, SlKind kind, guint32 index);
SlPathFrame sl_path_frame_new (SlPath *self, const SlCallsite *callsite);

gboolean sl_path_has (const SlPath *self, guint level, const SlPathFrame *frame);
/* Puts @frame at @level, on top of those below. If it is there already, those above it stay too. */
void sl_path_enter (SlPath *self, guint level, const SlPathFrame *frame);
/* The first @depth frames are the stack until @time. Stacks that last no time should not be entered. */
void sl_path_run (SlPath *self, guint depth, gint64 time);

/* Names the time from the last phase's end up to @time, if there is any. @name is translated where it is shown. */
void sl_path_end_phase (SlPath *self, const char *name, SlCategory category, gint64 time);
