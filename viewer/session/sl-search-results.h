#pragma once

#include "analysis/search/sl-search-page.h"

/* What the window knows of its search. The members are replaced before the session's "found", and must not be kept
 * across it. */
typedef struct
{
  SlFilter *filter;    /* NULL if there is no query, or a malformed one */
  char *fault;         /* of the query or the search, or NULL */
  SlRange fault_place; /* in the query's bytes; may be empty */

  SlSearch *search; /* so far, or NULL. Only the timeline starts one */
  double fraction;  /* negative if unknown */
  gboolean is_done;
  guint64 n_events; /* that match too. They are counted after the spans */

  SlSearchPage *page; /* or NULL */
  guint current;      /* in the page, or SL_NONE */
} SlSearchResults;
