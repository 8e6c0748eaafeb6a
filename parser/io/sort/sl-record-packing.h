/* Packs a block of records to about a third, many times as fast as zstd does. Their size is a multiple of 8.
 *
 * It has a column for each 32-bit word of a record: a width, a base, and each word's distance from that base in so many
 * bytes. Only bytes that were packed here may be unpacked. */

#pragma once

#include <glib.h>

#define SL_MOST_RECORD_SIZE ((gsize) 256)
/* The room that packing may need beyond the records' own size. */
#define SL_PACKING_ROOM (2 * SL_MOST_RECORD_SIZE)

/* Returns the size of what it wrote. There must be a record. */
gsize sl_records_pack (const void *records, gsize record_size, guint32 n_records, guint8 *packed);
/* Returns the number of records. */
guint32 sl_records_unpack (const guint8 *packed, gsize record_size, void *records);
