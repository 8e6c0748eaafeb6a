/* A search of a whole trace. It keeps a count and coarse bins, and finds its matches again on demand
 * (sl-search-page.h). */

#pragma once

#include "analysis/query/sl-filter-matcher.h"
#include "analysis/query/sl-ticks.h"
#include "analysis/search/sl-match.h"
#include "store/sl-pass.h"

/* A row has one bin for this many of the whole trace's ticks. */
#define SL_TICKS_PER_BIN 2
#define SL_ROW_BINS (SL_N_TICKS / SL_TICKS_PER_BIN)

typedef struct
{
  guint64 words[SL_ROW_BINS / 64];
} SlRowBins;

typedef struct
{
  guint64 count;
  SlRange starts;
  SlRange reach; /* from the first start to the last end */
} SlSegmentHits;

/* Immutable and shared, once it has left its reducer. A match belongs to the segment that draws it. */
typedef struct
{
  SlFilter *filter;
  SlRule *workload;
  guint kinds; /* that are searched */

  guint64 count;
  SlTicks ticks;                   /* where matches start */
  SL_VEC (SlRowBins) rows;         /* the same by row, up to the last that has any */
  SL_VEC (SlSegmentHits) segments; /* by index, as far as the search has come */
  SlSearchPage *first;             /* which would take a segment for each match to find again, if they are few */
} SlSearch;

/* What a search goes through: the kind that it names, or else all that has a name on the timeline. */
guint sl_search_choose_kinds (const SlFilter *filter, const SlFormat *format, gboolean has_regions);

/* @time is that of the trace, as far as it is known. */
SlReducer *sl_search_reducer_new (SlFilter *filter, SlRule *workload, guint kinds, SlRange time);

/* The answer so far. Not while a merge may run. */
SlSearch *sl_search_reducer_copy (SlReducer *reducer);

SlSearch *sl_search_ref (SlSearch *self);
void sl_search_unref (SlSearch *self);

gboolean sl_search_has_row (const SlSearch *self, guint32 row);

static inline gboolean
sl_search_has_bin (const SlSearch *self, guint32 row, guint bin)
{
  return row < self->rows.len && (self->rows.at[row].words[bin / 64] >> bin % 64 & 1);
}

SlRange sl_search_get_bin_time (const SlSearch *self, guint bin);

typedef void (*SlMatchFunc) (const SlSegment *segment, SlKind kind, const SlSpan *span, gpointer data);

/* Calls @func for each match of one segment, in no order. */
gboolean sl_search_visit (const SlSearch *self, const SlSegment *segment, SlMatchFunc func, gpointer data,
                          GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSearch, sl_search_unref)
