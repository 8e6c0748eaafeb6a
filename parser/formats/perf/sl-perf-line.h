/* The two sorts of line in the text of `perf script`, from which -F can remove any field:
 *
 *     COMMAND [PID/]TID [[CPU]] SECONDS.FRACTION: [PERIOD] [EVENT:] [FRAME]
 *         ADDRESS SYMBOL[+0xOFFSET] (LIBRARY) */

#pragma once

#include <glib.h>

/* A part of a line. */
typedef struct
{
  const char *at;
  gsize size;
} PerfText;

#define PERF_ABSENT G_MININT64

typedef struct
{
  PerfText command, event;
  gint64 pid, tid, cpu, period; /* each may be PERF_ABSENT */
  gint64 time;
  const char *rest;  /* after all of those */
  const char *frame; /* the part of that which is a frame, or NULL */
} PerfHeading;

typedef struct
{
  PerfText symbol, library; /* either may be empty */
} PerfFrame;

gboolean perf_parse_heading (const char *line, PerfHeading *heading);
gboolean perf_parse_frame (const char *line, PerfFrame *frame);
