/* The same as answers.h, for small NetTrace files. */

#pragma once

#include "analysis/events/sl-event-page.h"
#include "support/answers.h"
#include "writers/net-simulation.h"

#define RUNTIME "Microsoft-Windows-DotNETRuntime"

enum
{
  A_START = 1,
  A_STOP,
  B_START,
  B_STOP,
  LOG,
  FIRST_FREE
};

/* Defines the types of event above, and the threads 1 to 3. */
void net_define_all (NetWriter *w);
/* A writer in which all of those are defined. */
NetWriter *net_begin (guint version);
/* Frees the writer, and opens what it wrote. */
SlStore *net_finish (NetWriter *w);

/* The first event at or after @time. */
SlEventRecord *load_event (SlStore *store, gint64 time);
/* As JSON with single quotes. */
char *tell_fields (const SlFields *fields);
/* @pattern is a regular expression. */
void assert_warnings_match (SlStore *store, const char *pattern);
