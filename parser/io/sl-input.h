/* From what a person names to the bytes of a trace. Inputs are only ever opened for reading. */

#pragma once

#include "io/sl-source.h"

/* Opens a file, a pipe or, for "-", standard input, and unpacks it. @spool_folder is as for sl_spool_new(). */
SlSource *sl_input_open (const char *path, const char *spool_folder, GCancellable *cancellable, GError **error);

/* Takes @source, and returns it or, if it is gzip, zstd or zip data, its content. */
SlSource *sl_input_unpack (SlSource *source, const char *spool_folder, GCancellable *cancellable, GError **error);
