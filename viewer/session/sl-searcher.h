/* Searches the timeline for the view state's query, and steps from match to match. It emits "changed" when its results
 * do. */

#pragma once

#include "analysis/search/sl-search-page.h"
#include "session/sl-selection.h"

#define SL_TYPE_SEARCHER (sl_searcher_get_type ())
G_DECLARE_FINAL_TYPE (SlSearcher, sl_searcher, SL, SEARCHER, GObject)

typedef struct
{
  SlFilter *filter;    /* NULL if there is no query, or a malformed one */
  char *fault;         /* of the query or the search, or NULL */
  SlRange fault_place; /* in the query's bytes; may be empty */

  SlSearch *search; /* so far, or NULL. Only the timeline starts one */
  guint frontier;   /* the segments that it is done with, of a trace that is still being written; otherwise 0 */
  double fraction;  /* negative if unknown */
  gboolean is_done;
  guint64 n_events; /* that match too. They are counted after the spans */

  SlSearchPage *page; /* or NULL */
  guint current;      /* in the page, or SL_NONE */
} SlSearchResults;

SlSearcher *sl_searcher_new (SlDocument *document, SlViewState *view, SlSelection *selection);
/* The members are replaced before the signal, and must not be kept across it. */
const SlSearchResults *sl_searcher_peek (SlSearcher *self);
/* To the next match, or the previous if @direction is -1. It waits for the search, and goes round at its ends. */
void sl_searcher_step (SlSearcher *self, int direction);
void sl_searcher_turn_page (SlSearcher *self, int direction);
gboolean sl_searcher_is_paging (SlSearcher *self);
/* By its index in the page. */
void sl_searcher_show_match (SlSearcher *self, guint index);
