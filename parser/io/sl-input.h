/* From what a person names to the bytes of a trace. Inputs are only ever opened for reading. */

#pragma once

#include "io/sl-recorder.h"

/* A file, a pipe, a server's address (sl-address.h), a boot of this system (sl-system-boot.h) or, for "-", standard
 * input. It is opened at its first use and then stays open, so that what came through a pipe can be read twice. Threads
 * may share it. */
typedef struct _SlInput SlInput;

/* An array of SlInput, one for each of @paths. */
GPtrArray *sl_inputs_new (const char *const *paths);
/* By which they can be opened again. That of an address is its recording's. */
GStrv sl_inputs_dup_paths (const GPtrArray *inputs);
SlInput *sl_input_ref (SlInput *self);
void sl_input_unref (SlInput *self);

/* Before it is opened: a file is then read as it grows, until its writer has finished. */
void sl_input_follow (SlInput *self);
/* Whether that was asked for, or it is an address. */
gboolean sl_input_is_followed (const SlInput *self);
/* Whether it has been opened, though that may still be waiting for its first bytes. */
gboolean sl_input_is_open (const SlInput *self);
/* NULL unless it is an address that has been opened. */
SlRecorder *sl_input_get_recorder (const SlInput *self);

/* That of an address has no password. */
const char *sl_input_get_path (const SlInput *self);
/* For people: the file's name without its folder. */
const char *sl_input_get_name (const SlInput *self);
gboolean sl_input_is_folder (const SlInput *self);
/* A text that changes whenever the file does. It is NULL for a pipe, and until the input is opened. */
const char *sl_input_get_identity (const SlInput *self);
/* Whether writing to @path would overwrite one of @inputs. */
gboolean sl_inputs_include (const GPtrArray *inputs, const char *path);
/* Those that are addresses begin at once, so that they are of the same time. */
gboolean sl_inputs_start_recording (const GPtrArray *inputs, GError **error);
/* Returns a reference to its bytes, unpacked. @spool_folder is as for sl_spool_new(). */
SlSource *sl_input_open (SlInput *self, const char *spool_folder, GCancellable *cancellable, GError **error);

/* Takes @source, and returns it or, if it is gzip, zstd or zip data, its content. */
SlSource *sl_input_unpack (SlSource *source, const char *spool_folder, GCancellable *cancellable, GError **error);
