/* Most files are unsorted, and none is held in memory:
 *
 *     document ─► sort records ─┬─► sorter ─► pairs ─┐
 *                        └────────────────────┴─► sorter ─► replay ─► file builder */

#pragma once

#include "formats/chrome/sl-chrome-clock.h"
#include "formats/chrome/sl-chrome.h"
#include "formats/common/sl-v8-tree.h"
#include "ingest/sl-segment-file-builder.h"
#include "io/sort/sl-sorter.h"

#define CHROME_THREAD_BITS 20

enum
{
  CHROME_THREAD_TRACK,
  CHROME_TICKING_THREAD_TRACK, /* with room for instants */
  CHROME_ASYNC_TRACK,
  CHROME_COUNTER_TRACK,
  CHROME_EXPORTED_TRACK, /* of another format, whose spans may overlap and are work all the same */
};

typedef enum
{
  CHROME_BEGIN, /* these two are paired before they are played */
  CHROME_END,

  CHROME_SLICE, /* its rank is its end, negated */
  CHROME_UNENDED,
  CHROME_OPEN,    /* the same for a B, which stays on its thread's stack */
  CHROME_UNBEGUN, /* like a slice, but it stands for no event */
  CHROME_CLOSING, /* the event of an end */
  CHROME_SUM,     /* one of clang's totals, which is on no real thread */
  CHROME_INSTANT,
  CHROME_COUNTER,
  CHROME_FURTHER_SERIES,
  CHROME_FLOW_START,
  CHROME_FLOW_STEP,
  CHROME_FLOW_END,
  CHROME_FLOW_END_AHEAD, /* at the next slice, not at the one around it */
  CHROME_SAMPLE,         /* of V8 */
} ChromeRole;

/* What is kept of an event. At one time, slices come first and the longest of them first. */
typedef struct
{
  SlSortKey key;
  guint64 id; /* a hash of an async slice's track, or of a flow; the number of a counter; a sample's stack */
  union
  {
    SlFilePlace end; /* of the event that ends a slice, if that has arguments */
    double value;
    gint64 weight; /* of a sample */
    gint64 cpu_ns;
    guint64 parent; /* of a linked slice, or 0 */
  };
  guint32 callsite;
  guint thread : CHROME_THREAD_BITS;
  guint role : 4;
  guint has_args : 1;
  guint is_async : 1;
  guint flows_in : 1;
  guint flows_out : 1;
  guint is_linked : 1; /* Spanlight exported it, so it has an ID and names its parent */
  guint is_early : 1;  /* it may come before that parent */
  guint is_lifetime : 1;
  guint has_cpu_time : 1;
} ChromeSortRecord;

static inline guint64
chrome_sort_record_get_track (const ChromeSortRecord *self)
{
  return self->is_async ? self->id : (guint64) self->thread + 1;
}

/* A process or a thread. */
typedef struct
{
  const char *id;
  const char *name; /* or NULL */
  gint64 sort_index;
  guint32 process;    /* of a thread */
  const char *labels; /* or NULL */
} ChromeOwner;

typedef struct
{
  SL_VEC (ChromeOwner) list;
  SlIdMap by_hash;
} ChromeOwners;

typedef struct
{
  const char *name;
  guint32 process;
  double greatest; /* magnitude */
  gboolean has_fractions;
} ChromeCounter;

typedef struct
{
  SlV8Tree tree;
  guint32 thread; /* SL_NONE until its Profile event */
  guint trace;
  guint64 offset;               /* of its last event */
  SL_VEC (SlFilePlace) waiting; /* the data of the chunks that came before that */

  /* Its last sample, which is not yet added. */
  gint64 time;
  gint64 gap;    /* before it */
  guint32 stack; /* SL_NONE if there is none, or it is idle */
} ChromeProfile;

typedef struct
{
  SlLoadedTrace *loaded;
  SlJsonStream stream;
  SlSorter *ends; /* begins and ends */
  SlSorter *sort_records;
  ChromeClock *clock;
  guint trace;             /* of those that were joined, the one that is being read */
  ChromeSortRecord source; /* clang's last event, if that began a Source */
  gboolean has_source;
  SlRange time;

  ChromeOwners processes, threads;
  SL_VEC (ChromeCounter) counters;
  SlIdMap counters_by_hash;
  SlIdMap callsites;      /* by hash */
  SL_VEC (guint32) names; /* by callsite, as numbers in the trace's texts */

  SL_VEC (ChromeProfile) profiles;
  SlIdMap profiles_by_key;
  guint64 n_samples;

  SlTally unsampled, eventless, untimed, stray, unplotted, unbegun, unended, unbound;
} Chrome;

/* sl-chrome-records.c */
void chrome_add_event (Chrome *self, const ChromeEvent *event);
void chrome_end_events (Chrome *self);
/* sl-chrome-profiles.c */
/* Takes any event of the phase P. @key tells its profile from all others. */
void chrome_add_profile_event (Chrome *self, const ChromeEvent *event, guint64 key, guint32 thread);
void chrome_end_profiles (Chrome *self);
void chrome_clear_profiles (Chrome *self);
/* sl-chrome-pairs.c */
/* Adds the sort records of a slice. */
void chrome_join (Chrome *self, const ChromeSortRecord *begin, const ChromeSortRecord *end);
gboolean chrome_pair (Chrome *chrome, GError **error);
/* sl-chrome-replay.c */
gboolean chrome_play (Chrome *chrome, SlSegmentFileBuilder *builder, GError **error);
