/* From what a person names to the bytes of a trace. Inputs are only ever opened for reading. */

#pragma once

#include "io/sl-source.h"

/* A file, a pipe, a boot of this system (sl-system-boot.h) or, for "-", standard input. It is opened at its first use
 * and then stays open, so that what came through a pipe can be read twice. Threads may share it. */
typedef struct _SlInput SlInput;

/* An array of SlInput, one for each of @paths. */
GPtrArray *sl_inputs_new (const char *const *paths);
GStrv sl_inputs_dup_paths (const GPtrArray *inputs);
SlInput *sl_input_ref (SlInput *self);
void sl_input_unref (SlInput *self);

const char *sl_input_get_path (const SlInput *self);
/* For people: the file's name without its folder. */
const char *sl_input_get_name (const SlInput *self);
gboolean sl_input_is_folder (const SlInput *self);
/* A text that changes whenever the file does. It is NULL for a pipe, and until the input is opened. */
const char *sl_input_get_identity (const SlInput *self);
/* Whether writing to @path would overwrite one of @inputs. */
gboolean sl_inputs_include (const GPtrArray *inputs, const char *path);
/* Returns a reference to its bytes, unpacked. @spool_folder is as for sl_spool_new(). */
SlSource *sl_input_open (SlInput *self, const char *spool_folder, GCancellable *cancellable, GError **error);

/* Takes @source, and returns it or, if it is gzip, zstd or zip data, its content. */
SlSource *sl_input_unpack (SlSource *source, const char *spool_folder, GCancellable *cancellable, GError **error);
