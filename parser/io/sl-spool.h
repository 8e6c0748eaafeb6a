#pragma once

#include "io/sl-stream.h"

/* Takes @stream, and makes a source of it. The stream is read once, as far as readers ask, into frames on
 * disk. @folder is as for sl_block_file_new(). */
SlSource *sl_spool_new (SlStream *stream, const char *folder);
