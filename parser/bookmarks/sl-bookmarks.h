/* Marks, pins and the last view of one trace. */

#pragma once

#include "base/sl-range.h"
#include "base/sl-vec.h"

/* Texts are empty where there is none. A row goes by a key that outlasts its number. */
typedef struct
{
  const char *id;
  SlRange time;
  const char *note;
  const char *name; /* of the span that was marked */
  const char *row;
  int lane;
} SlBookmark;

typedef struct
{
  const char *page; /* NULL if no view is kept */
  SlRange view;
  SlRange range; /* empty if none */
  const char *top_row;
  const char *order; /* of the rows */
  const char *colouring;
  const char *workload; /* the rule */
  GStrv groups[2];      /* the names of those that were unfolded, and of those that were folded. Each may be NULL */
} SlSavedView;

/* What the files held when they were last read. It is replaced by each reading and each change. */
typedef struct
{
  SL_VEC (SlBookmark) marks; /* by time */
  SL_VEC (const char *) pins;
  SlSavedView view;
  gint64 correction; /* that is added to the trace's clock when it is opened with others */

  /*< private >*/
  GStringChunk *texts;
} SlBookmarks;
