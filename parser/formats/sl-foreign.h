/* Files that people may well try to open, in formats that are not read. */

#pragma once

#include <glib.h>

/* So much of a file's beginning is enough to know any of them. */
#define SL_FOREIGN_HEAD_SIZE ((gsize) 64 * 1024)

/* If @head begins such a file, sets an error that names its kind and the way to convert it, and returns TRUE. */
gboolean sl_foreign_refuse (const guint8 *head, gsize size, GError **error);
