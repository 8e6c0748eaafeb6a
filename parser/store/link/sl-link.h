/* The link is the one ordered pass behind the decoders. It pairs the edges that each segment left over with what it
 * holds from earlier ones, gives tracks their rows, and writes what it found as the segment's context.
 *
 * Its work follows the number of edges, not of spans, and its memory follows what is open. It is not thread-safe. */

#pragma once

#include "store/link/sl-late-parents.h"
#include "store/link/sl-requests.h"
#include "store/link/sl-rows.h"

typedef struct _SlLink SlLink;

typedef struct
{
  GBytes *context;
  SlRange starts;   /* of the spans that the segment counts */
  gboolean revises; /* it gave a parent to regions of earlier segments */
  guint64 n_new_tracks;
} SlLinked;

/* Faults go to @diagnostics. Without @rows, tracks get none. All of these must outlive the link. */
SlLink *sl_link_new (const SlTrackType *track_types, SlRows *rows, SlLateParents *late_parents,
                     SlRequestCorrections *corrections, SlDiagnostics *diagnostics);
void sl_link_free (SlLink *self);

/* @start is the time at which the segment begins. */
SlLinked sl_link_add (SlLink *self, const SlSegment *segment, gint64 start);
/* Gives up all that is open at @time, as the context of @empty. What follows is linked like a new trace. */
SlLinked sl_link_close (SlLink *self, const SlSegment *empty, gint64 time);
guint64 sl_link_count_open (const SlLink *self);

/* These two change nothing. */

/* A context for @empty with the spans that are open in @rows, drawn as reaching @time. */
GBytes *sl_link_peek (SlLink *self, const SlSegment *empty, const guint32 *rows, guint n_rows, gint64 time);
/* A context for a segment far ahead, which only guesses at its tracks' rows. Tracks that fit no row get none. */
GBytes *sl_link_guess (SlLink *self, const SlSegment *segment);
