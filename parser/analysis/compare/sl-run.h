/* The figures of one recording, as a comparison needs them. */

#pragma once

#include "analysis/stacks/sl-stack-query.h"
#include "analysis/stats/sl-stats.h"

typedef enum
{
  SL_RUN_OF_SPANS,
  SL_RUN_OF_BOOT,
  SL_RUN_OF_STACKS /* a profile, or a value of a trace */
} SlRunSort;

/* How a file is compared unless a value is chosen. */
SlRunSort sl_run_sort_of (SlStore *store);
/* Fails if two runs of these sorts cannot be compared. */
gboolean sl_run_sorts_check (SlRunSort a, SlRunSort b, GError **error);

/* It does not keep a store open, unless it has stacks. */
typedef struct
{
  SlRunSort sort;
  const SlFormat *format;
  SlStats *stats;   /* its rows; if it is NULL, those are the functions of the stacks */
  SlStacks *stacks; /* or NULL */
  gint64 length;    /* of the time that they cover, or of the boot; 0 if unknown */
  gint64 machine_delay;
  guint64 n_lost_events;
  gboolean has_loss;
  gboolean guesses_rate;
} SlRun;

/* The kinds of span for which a store must be opened, besides the query's. */
#define SL_RUN_KINDS (SL_KIND_BIT (SL_KIND_STATE) | SL_KIND_BIT (SL_KIND_PATH))

/* It borrows all that it points to. */
typedef struct
{
  SlQuery *spans;
  /* With a value, a run is its stacks of the value that has this one's ID. The window is also that of a boot's path. */
  SlStackQuery stacks;
  gboolean wants_spans;    /* even of a boot, which is otherwise its path */
  gboolean shows_firmware; /* on that path */
  gboolean omits_stacks;   /* of that path, which only a flame graph needs */
} SlRunRequest;

/* Only a run of spans takes the reducers of @base through the trace. */
gboolean sl_run_read (SlRun *self, SlStore *store, const SlRunRequest *request, const SlPass *base,
                      GCancellable *cancellable, GError **error);
void sl_run_clear (SlRun *self);

/* The files of a side: @path itself, or those in that folder by name, without hidden ones. */
GStrv sl_run_list_files (const char *path, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlRun, sl_run_clear)
