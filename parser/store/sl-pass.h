/* A pass takes every segment through reducers, on several threads and in bounded memory, linking those that are not yet
 * linked. Several passes may run at once; they share the store's decoding threads' worth of memory. */

#pragma once

#include "io/sl-cursor.h"
#include "store/sl-needs.h"
#include "store/sl-store.h"

typedef struct _SlReducer SlReducer;

struct _SlReducer
{
  SlNeeds needs;
  /* Works out a segment's part of the answer, on any thread and in any order. NULL is an error.
   * The segment stays as it is until the part is freed. */
  gpointer (*map) (SlReducer *self, const SlSegment *segment, GError **error);
  /* Adds a part to the answer: one at a time, in the order of the segments. */
  gboolean (*merge) (SlReducer *self, gpointer part, GError **error);
  GDestroyNotify free_part;
  /* Forgets the answer so far, because the pass begins again. NULL if parts simply replace earlier ones. */
  void (*restart) (SlReducer *self);
  void (*free) (SlReducer *self);

  /* If it has a name, which must tell all that the answer depends on, its answer is kept in the user's cache folder.
   * A later pass then restores it, into an empty reducer, and reads nothing for its sake. */
  char *name;
  void (*save) (SlReducer *self, GString *out);
  void (*restore) (SlReducer *self, SlCursor *in);
  /* What the answer refers to, or NULL. It is kept too, and replaced before the answer is restored. */
  SlBlockFile *blocks;
};

void sl_reducer_free (SlReducer *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlReducer, sl_reducer_free)

typedef struct
{
  SlReducer **reducers;
  guint n_reducers;

  /* Called after each merge and like one, with the share of the trace done, or a negative number if unknown. */
  void (*progress) (double fraction, gpointer data);
  gpointer data;
  /* Its threads give way to all others, such as the one that paints. */
  gboolean is_background;
  /* No thread takes a second segment until the first is merged and told of. */
  gboolean begins_alone;
} SlPass;

/* Blocks until the pass is done. */
gboolean sl_pass_run (const SlPass *pass, SlStore *store, GCancellable *cancellable, GError **error);
