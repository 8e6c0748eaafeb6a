/* Each way in which bytes reach Spanlight. A crash, a warning or a broken invariant is a finding. */

#pragma once

#include "analysis/query/sl-filter.h"
#include "analysis/query/sl-rule.h"
#include "bookmarks/sl-bookmark-store.h"
#include "store/sl-store.h"

typedef struct
{
  const char *name; /* also of its fixtures, which are its seeds, and of its folder of findings */
  void (*run) (const guint8 *data, gsize size);
} FuzzTarget;

/* Up to one without a name. */
extern const FuzzTarget fuzz_targets[];

void fuzz_trace (const guint8 *data, gsize size);
/* The same. Returns whether the input was read to its end, and so reached the questions. */
gboolean fuzz_try_trace (const guint8 *data, gsize size);
/* Statistics, pictures and all else that is asked of a trace. @choice varies the questions; @marks may be NULL. */
gboolean fuzz_examine (SlStore *store, gsize choice, const SlBookmarks *marks);
/* A search, its page and its picture. */
void fuzz_search (SlStore *store, SlFilter *filter, SlRule *workload);
