/* Finds the events in a file: in an array, under "traceEvents", or on their own, and around whatever else is there. */

#pragma once

#include "io/sl-json-stream.h"

typedef struct
{
  SlJsonValue object;
  SlJsonValue ph, name, cat, ts, dur, pid, tid, args;
  SlJsonValue id, id2, scope, bind_id, bp, flow_in, flow_out;
} ChromeEvent;

/* Zeroed at first, but for the stream. */
typedef struct
{
  SlJsonStream *stream;
  ChromeEvent event;
  gboolean has_list; /* a "traceEvents" was met, even if empty */
  guint64 list_offset;
  gboolean is_cut;
  gint64 beginning; /* what clang says of the wall clock, in nanoseconds; or 0 */
  SlTally foreign;  /* lines that are no JSON */
  SlTally damaged;
  SlTally unread; /* members that hold data of another format */

  /*< private >*/
  gboolean is_in_array;
  gboolean is_in_object;
  gboolean is_tallied; /* the present line */
} ChromeDocument;

/* Goes to the next object that stands where an event would. Returns FALSE at the end. */
gboolean chrome_document_next (ChromeDocument *self);
