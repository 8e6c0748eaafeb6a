/* Labels and fields that cannot be read from the trace again: those of a binary format, or of several files. They are
 * written as in a segment, to the blocks of the temporary file that the segment file then goes on with. */

#pragma once

#include "base/sl-id-map.h"
#include "base/sl-vec.h"
#include "io/sl-block-file.h"
#include "io/text/sl-json-stream.h"

/* A place's offset is the number of its block, above so many bits for the offset in that. */
#define SL_LABEL_BLOCK_BITS 16

/* A zeroed one is not in use. */
typedef struct
{
  SlBlockFile *file;
  SL_VEC (SlBlock) blocks;
  GString *set; /* the one that is being written */

  /*< private >*/
  GString *block;
  SlIdMap recent; /* by the hash of a set, its offset in that block */
  GError *error;
} SlLabelFile;

/* @folder is as for a block file. */
void sl_label_file_init (SlLabelFile *self, const char *folder);
void sl_label_file_clear (SlLabelFile *self);

/* Appends a key or a value to the set. @text may be any bytes. */
void sl_label_file_put (SlLabelFile *self, const void *text, gsize size);
void sl_label_file_put_pair (SlLabelFile *self, const char *key, const char *value);
/* Returns the set's place, or 0 if it is empty, and begins another. */
SlFilePlace sl_label_file_end_set (SlLabelFile *self);
/* Call after the last set. */
gboolean sl_label_file_finish (SlLabelFile *self, GError **error);
