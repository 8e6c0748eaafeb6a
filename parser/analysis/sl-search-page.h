/* Some of a search's matches, found again in the segments that have them. Both functions block. */

#pragma once

#include "analysis/sl-instances.h"
#include "analysis/sl-picture.h"
#include "analysis/sl-search.h"

/* Names a match, and orders it among all others: by its start, and the outer first. */
typedef struct
{
  SlSpanRef place;
  guint segment;
  guint32 index;
} SlMatchKey;

/* A key before all matches that start at @time, and after all earlier ones. */
static inline SlMatchKey
sl_match_key_before (gint64 time)
{
  return (SlMatchKey){ { SL_NONE, 0, time, G_MAXINT64 }, 0, 0 };
}

int sl_match_key_compare (const SlMatchKey *a, const SlMatchKey *b);

typedef struct
{
  SlMatchKey key;
  char *name;
  char *track;
  guint64 id;  /* of a task */
  guint flags; /* of being incomplete */
} SlMatch;

typedef struct
{
  SL_VEC (SlMatch) matches; /* in their order */
  guint64 n_before;         /* as far as the search had come */
} SlSearchPage;

/* The nearest after @from, or before it if @count is negative. */
SlSearchPage *sl_search_page_load (const SlSearch *search, SlStore *store, SlMatchKey from, int count,
                                   GCancellable *cancellable, GError **error);
void sl_search_page_free (SlSearchPage *self);

/* How many segments sl_search_take_picture() would need for @time. */
guint sl_search_count_segments (const SlSearch *search, SlRange time);

/* A picture of the matches alone, in full detail. */
SlPicture *sl_search_take_picture (const SlSearch *search, SlStore *store, const SlViewport *viewport,
                                   GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSearchPage, sl_search_page_free)
