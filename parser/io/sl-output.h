/* A file that appears whole or not at all. It is written without a name, so that not even a killed program leaves any
 * of it; or under a hidden one, where the file system cannot do that. */

#pragma once

#include "io/sl-error.h"

typedef struct _SlOutput SlOutput;

#define SL_OUTPUT_DRAFT_PREFIX ".spanlight-"

/* A file that can be given a name later. Returns -1 where the system cannot do that. */
int sl_open_nameless (const char *folder, int mode);

SlOutput *sl_output_new (const char *path, GError **error);
/* For a cache: only the user can read it, and a power cut may damage it. */
SlOutput *sl_output_new_disposable (const char *path, GError **error);
/* The same, but it goes on at the end of @fd, which stays the caller's. Returns NULL unless that is a file from
 * sl_open_nameless() on the same disk. */
SlOutput *sl_output_new_continuing (const char *path, int fd);
/* Leaves nothing behind, unless it was committed. */
void sl_output_free (SlOutput *self);

GOutputStream *sl_output_get_stream (SlOutput *self);
gboolean sl_output_write (SlOutput *self, const char *text, GError **error);

/* Empties it. */
gboolean sl_output_rewind (SlOutput *self, GError **error);
gboolean sl_output_commit (SlOutput *self, GError **error);
/* All of the above, for a file that is one text. */
gboolean sl_output_save_text (const char *path, const char *text, GError **error);

/* If @error is the stream's, makes it one of SL_ERROR_WRITE that names the file. */
void sl_output_explain (SlOutput *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlOutput, sl_output_free)
