/* Lines are paired in the order of the file. What comes of them is sorted by time, and played to the file builder. */

#pragma once

#include "formats/tracing/sl-tracing-index.h"
#include "formats/tracing/sl-tracing-line.h"
#include "formats/tracing/sl-tracing.h"
#include "io/text/sl-timestamp.h"

enum
{
  TRACING_SPAN_TRACK,
  TRACING_THREAD_TRACK,
};

typedef enum
{
  TRACING_SORT_RECORD_SPAN,
  TRACING_SORT_RECORD_CPU_SLICE,
  TRACING_SORT_RECORD_LINE,
} TracingSortRecordType;

/* At one time, parents come before their children, those before turns, and lines last. */
typedef struct
{
  SlSortKey key;
  SlRange time;
  gint64 reach;

  gint64 busy_ns;
  guint64 id;     /* of a span */
  guint64 parent; /* or the span of a turn or a line; 0 for none */
  guint32 callsite;
  guint32 track;
  guint32 tick; /* the callsite of a line's tick, or SL_NONE */
  guint8 type;
  guint8 flags;
  guint8 level;
  guint8 is_log;
} TracingSortRecord;

/* The callsites of one place in a program. */
typedef struct
{
  guint32 callsite;
  guint32 of_verb[TRACING_CLOSE + 1]; /* for its ticks and turns */
  gboolean has_closed;                /* which proves that it is a span's */
} TracingSite;

/* A line, and what has been looked up for it. */
typedef struct
{
  TracingLine line;
  TracingVerb verb;
  SlFilePlace place;
  gint64 time;
  gint64 busy_ns, idle_ns;
  TracingSite site;
  guint32 thread; /* its track */
} TracingStep;

typedef struct
{
  gint64 start;
  SlFilePlace labels;
  guint64 hash;
  guint64 span;
  guint32 callsite;
} TracingCpuSlice;

typedef SL_VEC (TracingCpuSlice) TracingCpuSlices;

typedef struct
{
  SlLoadedTrace *loaded;
  SlJsonStream stream;
  SlSorter *sort_records;
  SlRange time;
  guint64 n_lines[TRACING_CLOSE + 1];

  TracingIndex *index;
  TracingMention own, other; /* the line's span, and one around it */
  GQueue open;
  guint64 n_spans, n_marked;
  SL_VEC (TracingCpuSlices) entered; /* by thread */
  SL_VEC (guint64) just_created;     /* by thread: the span that its last line created, or 0 */

  /* A close that fits no span may be that of one in which record() replaced a value. The log is then read again, and
   * such fields are not compared. */
  SlIdMap *replaced;
  gboolean may_learn;     /* of more such fields */
  gboolean finds_by_time; /* since the first such close */
  guint n_suspects;       /* open spans that such a close seems to belong to */

  SlTally guessed, unclosed, orphaned, stepped, coarse, unlisted, unexited;
} Tracing;

/* sl-tracing-spans.c. These return the ID of the line's span, or 0. */
guint64 tracing_create (Tracing *self, const TracingStep *step);
guint64 tracing_close (Tracing *self, const TracingStep *step);
guint64 tracing_find_current (Tracing *self, const TracingStep *step);
/* Whether a line that says "new", "enter" or "exit" is an event in which the program logged that word. */
gboolean tracing_is_logged_word (Tracing *self, const TracingStep *step);
/* Adds the fields that the suspects had replaced. Returns whether any is new. */
gboolean tracing_learn_replaced (Tracing *self);
/* Gives up those that are open. */
void tracing_end_spans (Tracing *self);

/* sl-tracing-cpu-slices.c */
void tracing_enter (Tracing *self, const TracingStep *step, guint64 span);
guint64 tracing_exit (Tracing *self, const TracingStep *step);
void tracing_end_cpu_slices (Tracing *self);

/* sl-tracing-read.c */
/* Sets @must_repeat if it has learnt of replaced fields. All else that it has found is then of no use. */
gboolean tracing_read_lines (Tracing *tracing, gboolean *must_repeat, GError **error);
gint64 tracing_find_record (SlJsonStream *stream);
