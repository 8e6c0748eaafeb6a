/* A reducer answers one question about a trace. It works out a part of the answer from each segment, and merges the
 * parts in order. A pass (sl-pass.h) runs it. */

#pragma once

#include "io/sl-block-file.h"
#include "io/sl-cursor.h"
#include "model/sl-segment.h"
#include "store/sl-needs.h"

typedef struct _SlReducer SlReducer;

/* How far a reducer has come. A later pass goes on from there, which is how an answer follows a trace that grows. */
typedef struct
{
  guint first_segment; /* it wants none before this */
  guint next_segment;
  guint revision; /* the store's */
} SlReducerPlace;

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
  void (*clear) (SlReducer *self); /* frees its own members */

  /* If it has a name, which must tell all that the answer depends on, its answer is kept in the user's cache folder.
   * A later pass then restores it, into an empty reducer, and reads nothing for its sake. */
  char *name;
  void (*save) (SlReducer *self, GString *out);
  void (*restore) (SlReducer *self, SlCursor *in);
  /* What the answer refers to, or NULL. It is kept too, and replaced before the answer is restored. */
  SlBlockFile *blocks;

  SlReducerPlace place;
};

static inline void
sl_reducer_free (SlReducer *self)
{
  g_free (self->name);
  g_clear_pointer (&self->blocks, sl_block_file_unref);
  self->clear (self);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlReducer, sl_reducer_free)
