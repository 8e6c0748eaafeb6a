#pragma once

#include "store/link/sl-async-matcher.h"
#include "store/link/sl-link.h"
#include "store/link/sl-open-spans.h"

typedef struct _SlHeldRequest SlHeldRequest;

/* A track that has appeared and not died. */
typedef struct
{
  guint64 id;
  guint64 serial;
  gint64 birth;     /* as far back as its spans without a start may reach */
  SlOpenSpan *nest; /* the innermost open region */
  SlOpenSpan *serial_spans[SL_N_KINDS];
  SlHeldRequest *request; /* NULL until it has had a clue */
  guint32 row;
  gint16 base_depth; /* of its outermost regions */
  guint16 kinds_seen;
  guint8 type;
  guint8 has_slot : 1;
  guint8 has_gap : 1; /* events are missing, so an end without a beginning says nothing of earlier regions */
} SlLiveTrack;

struct _SlLink
{
  const SlTrackType *track_types;
  SlRows *rows;
  SlLateParents *late_parents;
  SlRequestCorrections *corrections;
  SlDiagnostics *diagnostics;

  gboolean has_begun;
  gint64 beginning; /* of the trace, or of its part since a loss */
  guint64 last_serial;
  GHashTable *live;              /* a set of SlLiveTrack, by type and ID */
  SL_VEC (SlLiveTrack *) by_row; /* the latest live track of each row, or NULL */
  GHashTable *tasks;             /* open ones, by ID */
  guint8 task_track_type;
  SlOpenSpans open;
  SlAsyncMatcher *async_matcher;
  gboolean was_covered[2]; /* of the last request with regions, by whether its region was direct */
  GPtrArray *lent_callsites;
  SlLinked result;
};

/* sl-link-edges.c: the rules of pairing */

void sl_link_pair_tasks (SlLink *self);
void sl_link_pair_track (SlLink *self, SlLiveTrack *live, guint32 track);
void sl_link_abandon (SlLink *self, SlLiveTrack *live, guint32 track, gint64 time, gboolean keep_life);

/* sl-link-requests.c */
void sl_held_request_free (SlHeldRequest *self);
void sl_link_follow_requests (SlLink *self, SlLiveTrack *live, guint32 index);
gboolean sl_link_has_open_request (const SlLiveTrack *live);
void sl_link_give_up_request (SlLink *self, SlLiveTrack *live, guint32 track, gint64 time);
