/* A file that appears whole or not at all. It is written under another name in its folder, and then renamed. */

#pragma once

#include "io/sl-error.h"

typedef struct _SlOutput SlOutput;

SlOutput *sl_output_new (const char *path, GError **error);
/* Leaves nothing behind, unless it was committed. */
void sl_output_free (SlOutput *self);

GOutputStream *sl_output_get_stream (SlOutput *self);
gboolean sl_output_write (SlOutput *self, const char *text, GError **error);

/* Empties it. */
gboolean sl_output_rewind (SlOutput *self, GError **error);
gboolean sl_output_commit (SlOutput *self, GError **error);
/* If @error is the stream's, makes it one of SL_ERROR_WRITE that names the file. */
void sl_output_explain (SlOutput *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlOutput, sl_output_free)
