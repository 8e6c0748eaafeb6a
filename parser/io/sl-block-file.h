/* A file of independent blocks, which are zstd frames where that pays. Any thread may append or read. */

#pragma once

#include "io/sl-source.h"

typedef struct _SlBlockFile SlBlockFile;

typedef struct
{
  guint64 offset;
  guint32 stored_size; /* the same as its size if it is not compressed */
  guint32 size;
  guint32 checksum;
} SlBlock;

/* A temporary file without a name. It is made when it is first needed: in @folder or, if that is NULL, cannot be
 * written or is nearly full, in the system's temporary folder. */
SlBlockFile *sl_block_file_new (const char *folder);
/* Takes @fd, which begins with what sl_block_file_get_bytes() gave. Nothing can be appended. */
SlBlockFile *sl_block_file_new_for_reading (int fd, guint64 size, const char *folder);
SlBlockFile *sl_block_file_ref (SlBlockFile *self);
void sl_block_file_unref (SlBlockFile *self);

gboolean sl_block_file_append (SlBlockFile *self, const void *bytes, gsize size, SlBlock *block, GError **error);
/* For varints that are nearly random. Coding them by frequency would take twice as long, and save only a tenth. */
gboolean sl_block_file_append_numbers (SlBlockFile *self, const void *bytes, gsize size, SlBlock *block,
                                       GError **error);
/* For bytes that are soon read again, or are already packed. */
gboolean sl_block_file_append_plain (SlBlockFile *self, const void *bytes, gsize size, SlBlock *block, GError **error);
GBytes *sl_block_file_read (SlBlockFile *self, const SlBlock *block, GError **error);

/* The bytes that are free on its disk. It must have a block. */
guint64 sl_block_file_measure_room (SlBlockFile *self);

/* Borrowed. It must have a block. */
int sl_block_file_get_descriptor (SlBlockFile *self);

/* Borrowed. It is NULL while there are none. */
SlSource *sl_block_file_get_bytes (SlBlockFile *self, guint64 *size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlBlockFile, sl_block_file_unref)
