/* Finds and reads the source file that a frame names. The name comes from a stranger. */

#pragma once

#include <gio/gio.h>

#include "model/sl-event.h"

#define SL_MAX_SOURCE_SIZE ((gint64) 4 * 1000 * 1000)

typedef struct
{
  char *path; /* absolute */
  char *text; /* in UTF-8 */
} SlSourceFile;

/* Tries the recorded path, and then each of its endings in each of @folders. It takes only a regular file of text that
 * has the frame's line and its function's name. It may block. */
gboolean sl_source_file_find (SlSourceFile *self, const SlFrame *frame, const char *const *folders, GError **error);
void sl_source_file_clear (SlSourceFile *self);
