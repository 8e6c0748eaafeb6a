/* What a cohort's spans did: their time by inner span and by state, and what was logged in them. */

#pragma once

#include "analysis/query/sl-span-set.h"
#include "analysis/stacks/sl-stacks.h"
#include "base/sl-sums.h"

#define SL_MAX_MARKS 100000

/* The kinds of span that a store must decode for it. */
#define SL_ANATOMY_KINDS (SL_KIND_BIT (SL_KIND_REGION) | SL_KIND_BIT (SL_KIND_STATE) | SL_KIND_BIT (SL_KIND_GC))

typedef struct
{
  guint64 count;
  gint64 total_ns;
  gboolean is_sampled;
  SlSums by_name;          /* each instant goes to the deepest open region */
  SlSums by_state;         /* which need not cover all of the time */
  SlSums states;           /* the SlState of each of those keys */
  SlSums marks;            /* how many spans hold each log, label or field */
  gboolean has_more_marks; /* than SL_MAX_MARKS, and the later ones are left out */
  SlStacks *stacks;        /* of wall time, each span being a root */
  const char *undercount;  /* why the time of some state is only a lower bound, or NULL */
} SlAnatomy;

/* Fills in one for each of @cohorts, in one pass. The folds of @style are run too. Clear them even if it fails. */
gboolean sl_anatomy_take (SlStore *store, SlCohort *const *cohorts, SlAnatomy *anatomies, guint n_cohorts,
                          const SlPass *style, GCancellable *cancellable, GError **error);
void sl_anatomy_clear (SlAnatomy *self);
