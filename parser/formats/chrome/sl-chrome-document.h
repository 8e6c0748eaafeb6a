/* Finds the events in a file: in an array, under "traceEvents", or on their own, and around whatever else is there. */

#pragma once

#include "base/sl-vec.h"
#include "io/text/sl-json-stream.h"

typedef struct
{
  SlJsonValue object;
  SlJsonValue ph, name, cat, ts, dur, tdur, pid, tid, args;
  SlJsonValue id, id2, scope, bind_id, bp, flow_in, flow_out;
  SlJsonValue spanlight; /* see docs/exporting.md */
} ChromeEvent;

/* Zeroed at first, but for the stream. */
typedef struct
{
  SlJsonStream *stream;
  ChromeEvent event;
  gboolean has_list; /* a "traceEvents" was met, even if empty */
  guint64 list_offset;
  gboolean is_cut;
  /* One for each list so far, as files may have been joined: what clang says of the wall clock, in nanoseconds, or 0.
   */
  SL_VEC (gint64) beginnings;
  SlTally foreign; /* lines that are no JSON */
  SlTally damaged;
  SlTally unread; /* members that hold data of another format */

  /*< private >*/
  gint64 beginning; /* of the present object */
  gboolean is_in_array;
  gboolean is_in_object;
  gboolean is_tallied; /* the present line */
} ChromeDocument;

/* Appends an event's arguments with sl_labels_add_json(). */
void chrome_read_labels (const SlJsonValue *event, GString *labels);
/* Whether it is one of the sums that clang's TimeProfiler.cpp adds at the end, each on a thread that it makes up. */
gboolean chrome_event_is_sum (const ChromeEvent *self);
/* From version 19, clang writes the reading of a header as a b that its e follows at once. */
gboolean chrome_event_is_source (const ChromeEvent *self);

/* Goes to the next object that stands where an event would. Returns FALSE at the end. */
gboolean chrome_document_next (ChromeDocument *self);
void chrome_document_clear (ChromeDocument *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ChromeDocument, chrome_document_clear)
