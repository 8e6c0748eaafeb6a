/* Where to look for a stall: the longest outermost regions, pauses, and times without any event. */

#pragma once

#include "analysis/query/sl-span-list.h"
#include "store/sl-pass.h"

#define SL_MAX_HIGHLIGHTS SL_MAX_GAPS

typedef enum
{
  SL_HIGHLIGHT_REGION,
  SL_HIGHLIGHT_PAUSE,
  SL_HIGHLIGHT_GAP,
  SL_N_HIGHLIGHT_TYPES
} SlHighlightType;

/* Immutable and shared. */
typedef struct
{
  /* A gap has no row and no callsite. It is incomplete if it lies at a flush, where a ring buffer may have dropped
   * segments. */
  SlSpanList *lists[SL_N_HIGHLIGHT_TYPES];
} SlHighlights;

SlHighlights *sl_highlights_ref (SlHighlights *self);
void sl_highlights_unref (SlHighlights *self);

/* @store must outlive the reducer. */
SlReducer *sl_highlights_reducer_new (SlStore *store);
/* A copy of the answer so far. Not while a merge may run. */
SlHighlights *sl_highlights_reducer_copy (SlReducer *reducer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlHighlights, sl_highlights_unref)
