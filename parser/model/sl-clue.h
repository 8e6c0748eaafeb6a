/* Clues are the events from which the link infers the requests that a program did not mark. A format tells them in the
 * order of each track, and parser/store/link/sl-request-tracker.h has the rules. */

#pragma once

#include <glib.h>

typedef enum
{
  SL_CLUE_ARRIVAL,    /* the track reads what may be the end of a request's header */
  SL_CLUE_BEGIN,      /* a request begins for certain */
  SL_CLUE_WORK,       /* the track is inside a request */
  SL_CLUE_ANNOTATION, /* the same, but it only logs or begins a task, which is no work */
  SL_CLUE_TASK,       /* the task that the last clue began */
  SL_CLUE_REGION_BEGIN,
  SL_CLUE_REGION_END,
  SL_CLUE_REPLY,    /* the request has been handled */
  SL_CLUE_CREATION, /* a track that may be a worker's begins, so it is inside no job */
  SL_CLUE_REST,     /* a worker's loop waits for its next job */
  SL_CLUE_WAKE,     /* a wait ends, which may be that one */
  SL_CLUE_LOSS,     /* events are missing */
} SlClueType;

typedef struct
{
  gint64 time;
  guint32 callsite; /* the name that it gives to the request. Of a task, the task's own */
  guint16 rank;     /* the name with the highest wins, and 0 is for the stand-in. Of a rest, where the loop waits */
  guint8 type;
  guint8 is_by_chance : 1; /* most requests leave no such clue. Of a rest, it was found in progress */
  guint8 is_direct : 1;    /* of a region: the handler itself begins or ends it, or code outside the handler does */
  guint8 is_of_loop : 1;
} SlClue;

typedef enum
{
  SL_REQUEST_UNKNOWN, /* nothing has been seen of the track yet */
  SL_REQUEST_NONE,
  SL_REQUEST_RESTING,
  SL_REQUEST_LIKELY,
  SL_REQUEST_OPEN,
} SlRequestPhase;

/* All that a track's clues so far have said. Callsites are indexes into the segment at hand. */
typedef struct
{
  gint64 start;        /* while the phase is unknown, as far back as a request may reach */
  gint64 inner_ns;     /* in the outermost regions that are complete */
  gint64 region_start; /* of the latest of them */
  gint64 region_end;
  guint32 callsite;
  guint32 task; /* the callsite of the first that it began, or 0 */
  guint32 n_regions;
  guint32 n_open_regions;
  guint16 rank;
  guint16 outside_rank; /* the highest of the clues that lie in no region */
  guint16 rest;         /* where its loop waits, or 0 */
  gint16 depth;
  guint8 phase;
  guint8 has_start : 1;
  guint8 is_by_chance : 1;
  guint8 is_direct : 1;
  guint8 is_of_loop : 1;
  guint8 had_regions : 1; /* the track has ever had any */
  guint8 is_shown : 1;    /* an earlier segment has had to say what this request is */
} SlRequestState;

/* What a context tells of one track's requests. */
typedef struct
{
  SlRequestState state; /* as the segment begins */
  gint64 given_up;      /* the time at which the link gave the track up, or G_MAXINT64 */
  guint32 track;
  guint32 presumed; /* the callsite of the request that is open as the segment ends, or 0 if it is no span of its own */
} SlCarriedRequest;
