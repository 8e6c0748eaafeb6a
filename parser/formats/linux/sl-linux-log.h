#pragma once

/* The lines of a boot's log that make no span. They become events on a track of their own. */

#include "ingest/sl-loaded-trace.h"

#define LINUX_LOG_TRACK_TYPE                                                                                           \
  {                                                                                                                    \
    .shape = SL_TRACK_FIXED, .has_events = TRUE, .tick_titles = { N_ ("A line of the log") }                           \
  }

typedef struct
{
  gint64 time;
  const char *text;
} LinuxLine;

/* A zeroed one is empty. */
typedef struct
{
  SL_VEC (LinuxLine) lines;
  GStringChunk *texts;
  gsize size;
  gint64 full_at; /* the time of the first line that had no room, or 0 */
} LinuxLog;

void linux_log_clear (LinuxLog *self);

/* @speaker may be NULL. */
void linux_log_add (LinuxLog *self, gint64 time, const char *speaker, const char *message);

/* Adds the lines that lie in the trace's time once @origin is added to theirs. */
void linux_log_write (const LinuxLog *self, SlLoadedTrace *loaded, guint8 track_type, gint64 origin);

/* Reads "[    1.234567] " at the start of a line. Returns what follows, or NULL. */
const char *linux_line_read_stamp (const char *line, gint64 *time);
