/* A source for a file that is still being written. A read waits for its bytes until the file is finished. */

#pragma once

#include "io/sl-source.h"

/* Takes @fd, which is open only for reading. The file is finished once it has stood still for a while and no process
 * has it open for writing. @path is only watched for the file being moved or replaced. */
SlSource *sl_growing_file_new_following (int fd, const char *path);

/* Takes @fd. This process writes the file, and says when it is finished. */
SlSource *sl_growing_file_new (int fd);
/* @damage says why it ends early, or is NULL. If the file is empty, reading then fails with that message. */
void sl_growing_file_finish (SlSource *source, const char *damage);
