/* Turns one track's clues into requests. The link runs it to learn what each segment begins with, and it runs again
 * whenever a segment is decoded. So requests do not depend on where segments are cut. */

#pragma once

#include "model/sl-clue.h"

/* A request that has ended. */
typedef struct
{
  SlRequestState state;
  gint64 end;
  gboolean has_end;
  gboolean is_span; /* it is not if a region of the program's own stands for it, or it turned out to be no job */
} SlRequest;

/* For a track of which nothing is known before @time. */
static inline SlRequestState
sl_request_state_new (gint64 time)
{
  return (SlRequestState){ .start = time, .depth = -1 };
}

/* Each of these returns TRUE, and fills in @ended, if a request ends. */
gboolean sl_request_state_take (SlRequestState *self, const SlClue *clue, SlRequest *ended);
/* The track dies, or else is given up. */
gboolean sl_request_state_finish (SlRequestState *self, gint64 time, gboolean dies, SlRequest *ended);

/* Whether the program's own region would stand for the open request, if that ended at @time. */
gboolean sl_request_state_is_covered (const SlRequestState *self, gint64 time);
