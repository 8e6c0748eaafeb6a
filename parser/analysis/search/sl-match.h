/* The matches of a search, and a way to keep only those that are nearest to one of them. */

#pragma once

#include "model/sl-span-ref.h"

#define SL_SEARCH_PAGE_LENGTH 200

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

SlSearchPage *sl_search_page_copy (const SlSearchPage *self);
void sl_search_page_free (SlSearchPage *self);

typedef struct
{
  SlMatchKey from;
  int direction;
  guint count;
  gint64 bound;       /* no match that starts beyond it can be among the nearest */
  guint64 n_behind;   /* at @from, or on its other side */
  SlSearchPage *page; /* its maker's */
} SlPager;

/* For the nearest after @from, or before it if @count is negative. */
SlPager sl_pager (SlMatchKey from, int count);

/* An SlMatchFunc, whose @data is an SlPager. */
void sl_pager_add (const SlSegment *segment, SlKind kind, const SlSpan *span, gpointer data);

/* Leaves only the nearest in the page, the very nearest first. */
void sl_pager_settle (SlPager *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSearchPage, sl_search_page_free)
