#pragma once

#include "io/sl-stream.h"

/**
 * sl_spool_new:
 * @stream: (transfer full): the bytes
 * @folder: (nullable): where to keep them, as for sl_block_file_new()
 *
 * Makes a source of a stream. The stream is read once, as far as readers ask, into compressed frames on disk.
 */
SlSource *sl_spool_new (SlStream *stream, const char *folder);
