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
} SlKeptView;

/* What the files held when they were last read. It is replaced by each reading and each change. */
typedef struct
{
  SL_VEC (SlBookmark) marks; /* by time */
  SL_VEC (const char *) pins;
  SlKeptView view;

  /*< private >*/
  GStringChunk *texts;
} SlNotebookPages;

typedef struct _SlNotebook SlNotebook;

/* In the user's data folder. */
char *sl_notebook_dup_folder (void);

/* Waits for the first bytes of @inputs, and reads no file of its own yet. @tick_rate is that of a clock whose rate was
 * guessed or given, by which times are converted; otherwise 0. */
SlNotebook *sl_notebook_new (const char *folder, GPtrArray *inputs, guint64 tick_rate, GCancellable *cancellable,
                             GError **error);
void sl_notebook_free (SlNotebook *self);

const SlNotebookPages *sl_notebook_peek (const SlNotebook *self);

/* All of these fail, and change nothing, if a file cannot be understood or is from a newer version. */
gboolean sl_notebook_read (SlNotebook *self, GError **error);

/* It replaces the mark with that ID, if there is one. */
gboolean sl_notebook_put_mark (SlNotebook *self, const SlBookmark *mark, GError **error);
gboolean sl_notebook_remove_mark (SlNotebook *self, const char *id, GError **error);
gboolean sl_notebook_pin (SlNotebook *self, const char *row, gboolean is_pinned, GError **error);
gboolean sl_notebook_put_view (SlNotebook *self, const SlKeptView *view, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlNotebook, sl_notebook_free)
