/* What the user keeps with a trace: marks, pins and the last view. docs/marks.md describes the files.
 *
 * A trace is known by its first bytes, so its name may change and it may grow. Each change reads the files anew under a
 * lock and replaces them whole, so several programs lose nothing of each other's. */

#pragma once

#include "base/sl-vec.h"
#include "io/sl-input.h"
#include "model/sl-span.h"

/* Texts are empty where there is none. A row goes by a key that outlasts its number. */
typedef struct
{
  const char *id;
  SlRange time;
  const char *note;
  const char *name; /* of the span that was marked */
  const char *row;
  int lane;
} SlBookmark;

typedef struct
{
  const char *page; /* NULL if no view is kept */
  SlRange view;
  SlRange range; /* empty if none */
  const char *top_row;
  const char *order; /* of the rows */
  const char *colouring;
  const char *workload; /* the rule */
} SlSavedView;

/* What the files held when they were last read. It is replaced by each reading and each change. */
typedef struct
{
  SL_VEC (SlBookmark) marks; /* by time */
  SL_VEC (const char *) pins;
  SlSavedView view;

  /*< private >*/
  GStringChunk *texts;
} SlBookmarks;

typedef struct _SlBookmarkStore SlBookmarkStore;

/* In the user's data folder. */
char *sl_bookmark_store_dup_folder (void);

/* Waits for the first bytes of @inputs, and reads no file of its own yet. @tick_rate is that of a clock whose rate was
 * guessed or given, by which times are converted; otherwise 0. */
SlBookmarkStore *sl_bookmark_store_new (const char *folder, GPtrArray *inputs, guint64 tick_rate,
                                        GCancellable *cancellable, GError **error);
void sl_bookmark_store_free (SlBookmarkStore *self);

const SlBookmarks *sl_bookmark_store_peek (const SlBookmarkStore *self);

/* All of these fail, and change nothing, if a file cannot be understood or is from a newer version. */
gboolean sl_bookmark_store_read (SlBookmarkStore *self, GError **error);

/* It replaces the mark with that ID, if there is one. */
gboolean sl_bookmark_store_put_mark (SlBookmarkStore *self, const SlBookmark *mark, GError **error);
gboolean sl_bookmark_store_remove_mark (SlBookmarkStore *self, const char *id, GError **error);
gboolean sl_bookmark_store_pin (SlBookmarkStore *self, const char *row, gboolean is_pinned, GError **error);
gboolean sl_bookmark_store_put_view (SlBookmarkStore *self, const SlSavedView *view, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlBookmarkStore, sl_bookmark_store_free)
