/* Orders records that begin with a time, four times as fast as qsort(). */

#pragma once

#include <glib.h>

/* Returns the records' indexes in their order, each in the lower half of a number. @compare, which must order by time
 * first, is asked only about records whose times are near. Equal ones keep their order. */
guint64 *sl_radix_order (const void *records, gsize record_size, gsize n_records, GCompareFunc compare);
/* The same into @keys. It and @spare have room for @n_records. */
void sl_radix_order_into (const void *records, gsize record_size, gsize n_records, GCompareFunc compare, guint64 *keys,
                          guint64 *spare);
