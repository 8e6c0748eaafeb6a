/* What the user keeps with a trace: marks, pins and the last view. docs/marks.md describes the files.
 *
 * A trace is known by its first bytes, so its name may change and it may grow. Each change reads the files anew under a
 * lock and replaces them whole, so several programs lose nothing of each other's. */

#pragma once

#include "bookmarks/sl-bookmarks.h"
#include "io/sl-input.h"

typedef struct _SlBookmarkStore SlBookmarkStore;

/* In the user's data folder. */
char *sl_bookmark_store_dup_folder (void);

/* Waits for the first bytes of @inputs, and reads no file of its own yet. @tick_rate is that of a clock whose rate was
 * guessed or given, by which times are converted; otherwise 0. */
SlBookmarkStore *sl_bookmark_store_new (const char *folder, GPtrArray *inputs, guint64 tick_rate,
                                        GCancellable *cancellable, GError **error);
void sl_bookmark_store_free (SlBookmarkStore *self);
/* For several traces that are opened as one, whose times and rows are not those of any of them alone. */
void sl_bookmark_store_combine (SlBookmarkStore *self);

const SlBookmarks *sl_bookmark_store_peek (const SlBookmarkStore *self);

/* All of these fail, and change nothing, if a file cannot be understood or is from a newer version. */
gboolean sl_bookmark_store_read (SlBookmarkStore *self, GError **error);

/* It replaces the mark with that ID, if there is one. */
gboolean sl_bookmark_store_put_mark (SlBookmarkStore *self, const SlBookmark *mark, GError **error);
gboolean sl_bookmark_store_remove_mark (SlBookmarkStore *self, const char *id, GError **error);
gboolean sl_bookmark_store_pin (SlBookmarkStore *self, const char *row, gboolean is_pinned, GError **error);
gboolean sl_bookmark_store_put_view (SlBookmarkStore *self, const SlSavedView *view, GError **error);

/* Both are of the user's own folder. Where the file cannot be read, the correction is 0. */
gint64 sl_correction_recall (SlInput *input);
gboolean sl_correction_remember (SlInput *input, gint64 ns, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlBookmarkStore, sl_bookmark_store_free)
