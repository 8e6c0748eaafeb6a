/* A pass takes every segment through folds, on several threads and in bounded memory, linking those that are not yet
 * linked. Several passes may run at once; they share the store's decoding threads' worth of memory. */

#pragma once

#include "io/sl-cursor.h"
#include "store/sl-store.h"

typedef struct _SlFold SlFold;

struct _SlFold
{
  /* Works out a segment's part of the answer, on any thread and in any order. NULL is an error.
   * The segment stays as it is until the part is freed. */
  gpointer (*map) (SlFold *self, const SlSegment *segment, GError **error);
  /* Adds a part to the answer: one at a time, in the order of the segments. */
  gboolean (*merge) (SlFold *self, gpointer part, GError **error);
  GDestroyNotify free_part;
  /* Forgets the answer so far, because the pass begins again. NULL if parts simply replace earlier ones. */
  void (*restart) (SlFold *self);
  void (*free) (SlFold *self);
  /* Whether the answer depends on spans' ancestors. If segments that were merged turn out to have had one more, the
   * pass begins again when it has gone twice as far. So it does at most three times the work. */
  gboolean uses_ancestors;
  /* Of a segment it needs only the index and the time, so one that is linked is not decoded for its sake. */
  gboolean reads_only_events;
  /* If not NULL, only events and spans that meet this time matter, and the pass's `starts` do not apply.
   * It gets every segment from the first that reaches the time, but for those that hold nothing from before its end. */
  const SlRange *time;

  /* It never looks at spans of these kinds, so a format may save their time. */
  guint ignored_kinds;
  /* The same for their labels. */
  gboolean ignores_labels;

  /* If it has a name, which must tell all that the answer depends on, its answer is kept in the user's cache folder.
   * A later pass then restores it, into an empty fold, and reads nothing for its sake. */
  char *name;
  void (*save) (SlFold *self, GString *out);
  void (*restore) (SlFold *self, SlCursor *in);
  /* What the answer refers to, or NULL. It is kept too, and replaced before the answer is restored. */
  SlBlockFile *blocks;
};

void sl_fold_free (SlFold *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlFold, sl_fold_free)

typedef struct
{
  SlFold **folds;
  guint n_folds;
  /* If not NULL, linked segments are skipped when they count no span that starts in this range. */
  const SlRange *starts;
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
