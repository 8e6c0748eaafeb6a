/* All that one pass over a trace can tell of its runtime and its requests. Findings and plots are made from it. */

#pragma once

#include "analysis/path/sl-causes.h"
#include "analysis/query/sl-rule.h"
#include "analysis/survey/sl-time-bins.h"
#include "analysis/survey/sl-utilisation.h"
#include "base/sl-sums.h"
#include "store/sl-reducer.h"

/* Of the label that tells why a collection began. A survey reads no other. */
#define SL_COLLECTION_REASON_KEY "Reason"

/* A wait for a processor is long from this on. */
#define SL_LONG_DELAY_NS ((gint64) 1000 * 1000)
/* So is any other span. */
#define SL_LONG_SPAN_NS ((gint64) 50 * 1000 * 1000)
/* And so is a pause. */
#define SL_LONG_PAUSE_NS ((gint64) 10 * 1000 * 1000)
/* A silence is made of ticks, each of which lasts two to the power of this many nanoseconds. */
#define SL_TICK_SHIFT 23

#define SL_DELAY_BITS 6
#define SL_N_DELAY_BUCKETS (36 << SL_DELAY_BITS)

/* A span that may be a finding's evidence. Its stack has not been read. */
typedef struct
{
  SlSpanRef span;
  guint64 id; /* for its stack */
  guint32 stack;
  guint32 origin;
  guint32 name; /* a number in the survey's names: of a wait its reason, and else its own */
  guint16 traits;
  guint16 flags;
} SlNotedSpan;

typedef SL_VEC (SlNotedSpan) SlNotedSpans;

typedef struct
{
  gint64 time;
  double value;
  guint32 name; /* both are numbers in the survey's names */
  guint32 unit;
  SlReadingKind kind;
} SlNotedReading;

typedef struct
{
  gint64 pause_ns; /* the longest of the collector's */
  guint64 n_pauses;
  guint64 n_first_workers; /* that are alive as the window begins */
  guint64 n_ticks;         /* in which anything happened */
  guint32 delays[SL_N_DELAY_BUCKETS];
} SlSurveyTotals;

/* Its lists are bounded, and a full one takes no more. */
typedef struct
{
  SlTimeBins bins;
  SlSurveyTotals totals;
  SlStringPool *names;
  SlCollectorEdges collector;
  SlSums collections; /* how many, by their names and reasons */
  SlNotedSpans unended_waits;
  SlNotedSpans long_waits; /* that ended. Of those with one stack in one segment, only the longest */
  SlNotedSpans long_pauses;
  SlNotedSpans long_runs; /* and waits for a processor */
  SlNotedSpans long_requests;
  SL_VEC (SlRange) silences;
  SL_VEC (SlNotedReading) readings;
} SlSurvey;

/* Only what lies in @window counts, which does not begin before 0. @store and @workload must outlive the reducer. */
SlReducer *sl_survey_reducer_new (SlStore *store, const SlRule *workload, SlRange window);
/* It lives as long as the reducer. */
const SlSurvey *sl_survey_reducer_get (SlReducer *reducer);

/* Whether a region is a request: a complete piece of work at which a workload begins. */
static inline gboolean
sl_region_is_request (const SlSegment *segment, guint32 index, SlResolver *workloads)
{
  const SlSpan *span = &segment->spans[SL_KIND_REGION].at[index];

  return !(span->flags & SL_SPAN_INCOMPLETE) && sl_resolver_begins (workloads, index)
         && segment->track_types[segment->tracks.at[span->track].type].work == SL_WORK_OF_TREES;
}

/* SlFrame, leaf first. */
GArray *sl_noted_span_read_stack (const SlNotedSpan *self, SlStore *store, GError **error);
