/* An unlinked temporary file of independent blocks, which are zstd frames where that pays. Any thread may append or
 * read. */

#pragma once

#include "io/sl-error.h"

typedef struct _SlBlockFile SlBlockFile;

typedef struct
{
  guint64 offset;
  guint32 stored_size; /* the same as its size if it is not compressed */
  guint32 size;
} SlBlock;

/* The file is made in @folder or, if that is NULL or cannot be written, in the system's temporary folder. */
SlBlockFile *sl_block_file_new (const char *folder, GError **error);
void sl_block_file_free (SlBlockFile *self);

gboolean sl_block_file_append (SlBlockFile *self, const void *bytes, gsize size, SlBlock *block, GError **error);
/* For bytes that are soon read again, or are already packed. */
gboolean sl_block_file_append_plain (SlBlockFile *self, const void *bytes, gsize size, SlBlock *block, GError **error);
GBytes *sl_block_file_read (SlBlockFile *self, const SlBlock *block, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlBlockFile, sl_block_file_free)
