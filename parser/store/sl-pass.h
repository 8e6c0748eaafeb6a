/* A pass takes every segment through reducers, on several threads and in bounded memory, linking those that are not yet
 * linked. Several passes may run at once; they share the store's decoding threads' worth of memory. */

#pragma once

#include "io/sl-cursor.h"
#include "store/sl-reducer.h"
#include "store/sl-store.h"

typedef struct
{
  SlReducer **reducers;
  guint n_reducers;

  /* Called after each merge and like one, with the share of the trace done, or a negative number if unknown. */
  void (*progress) (double fraction, gpointer data);
  gpointer data;
  /* Its threads give way to all others, such as the one that paints. */
  gboolean is_background;
  /* If it is not 0, the pass ends after this many segments, and no answer is kept. */
  guint n_segments;
  /* If it is not NULL, the pass follows a live store to the trace's end, and calls this in place of `progress`.
   * @is_waiting says that it has merged all that there is, and must wait for the writer. */
  void (*follow) (guint n_merged, gboolean is_waiting, gpointer data);
} SlPass;

/* Blocks until the pass is done. */
gboolean sl_pass_run (const SlPass *pass, SlStore *store, GCancellable *cancellable, GError **error);
/* Runs @reducers, leaving out any that are NULL, together with those of @base. A function that answers a question takes
 * such a base, by which its caller follows its progress and adds work of its own. */
gboolean sl_pass_run_with (const SlPass *base, SlReducer *const *reducers, guint n_reducers, SlStore *store,
                           GCancellable *cancellable, GError **error);
