/* What is wrong in a trace, and how its requests and its runtime fared. */

#pragma once

#include "analysis/findings/sl-finding.h"
#include "analysis/survey/sl-runtime-plots.h"

/* The kinds of span and the labels that a store must decode for it. */
guint sl_overview_get_kinds (const SlQuery *query);
GStrv sl_overview_dup_label_keys (const SlQuery *query);

/* How the runtime of one file fared. */
typedef struct
{
  const char *file; /* the store's, or NULL if it has only one */
  SlRange time;
  SlRuntimeFigures figures;
  SlRuntimePlots plots;
  SlSums collections; /* how many, by their names and reasons */
  /* By type, or NULL. */
  SlStacks *allocations;
  SlStacks *exceptions;
} SlRuntime;

/* Immutable and shared. Each of several files is checked by itself, since each has a runtime of its own. */
typedef struct
{
  SlRange time;
  gboolean is_partial;         /* it is only of the trace's beginning */
  gboolean is_live;            /* the rest has yet to be written */
  SlFindings findings;         /* problems first, and then by cost */
  SlStats *requests;           /* by workload */
  gint64 request_ns;           /* 0 if those are no requests, but a thread's slices or a boot's calls */
  SL_VEC (SlRuntime) runtimes; /* one for each subtrace */
} SlOverview;

/* It keeps what it has read of a trace that grows. */
typedef struct _SlOverviewReader SlOverviewReader;

/* The store must have one subtrace, and outlive the reader. */
SlOverviewReader *sl_overview_reader_new (SlStore *store, const SlQuery *query);
void sl_overview_reader_free (SlOverviewReader *self);
/* Reads the segments that have come since the last call. */
SlOverview *sl_overview_reader_read (SlOverviewReader *self, const SlPass *base, GCancellable *cancellable,
                                     GError **error);

/* The query gives the workloads' rule and the time. If @base has a number of segments, the answer is only of those. */
SlOverview *sl_overview_compute (SlStore *store, const SlQuery *query, const SlPass *base, GCancellable *cancellable,
                                 GError **error);
/* Returns a reducer for a pass that is run anyway, after which an overview of the whole trace needs no first pass of
 * its own. It returns NULL if the store could not keep its answer. @workload must outlive it. */
SlReducer *sl_overview_prepare (SlStore *store, const SlRule *workload);
SlOverview *sl_overview_ref (SlOverview *self);
void sl_overview_unref (SlOverview *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlOverview, sl_overview_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlOverviewReader, sl_overview_reader_free)
