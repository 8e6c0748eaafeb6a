/* Names a row in a way that holds for another reading of its trace: its first track's ID, how many earlier rows are
 * like it, its type and its own name, with slashes between. */

#pragma once

#include "paint/timeline/sl-layout.h"

/* Empty if there is no such row. */
char *sl_row_key_new (const SlLayout *layout, guint32 row);

/* SL_NONE if there is no such row, or none yet. */
guint32 sl_row_key_find (const SlLayout *layout, const char *key);
