/* Some of a search's matches, found again in the segments that have them. Both functions block. */

#pragma once

#include "analysis/search/sl-search.h"
#include "analysis/timeline/sl-view-data.h"

/* The nearest after @from, or before it if @count is negative. */
SlSearchPage *sl_search_page_load (const SlSearch *search, SlStore *store, SlMatchKey from, int count,
                                   GCancellable *cancellable, GError **error);

/* How many segments sl_search_load_view_data() would need for @time. */
guint sl_search_count_segments (const SlSearch *search, SlRange time);

/* View data of the matches alone, in full detail. */
SlViewData *sl_search_load_view_data (const SlSearch *search, SlStore *store, const SlViewport *viewport,
                                      GCancellable *cancellable, GError **error);
