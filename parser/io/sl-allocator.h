/* What glibc's malloc must be told for resident memory to follow the budget. Elsewhere these do nothing. */

#pragma once

#include <stddef.h>

/* For a program, before it starts any thread. */
void sl_allocator_tune (void);
/* For the main thread. Room of @size is kept in its heap. While that is lent, which is until it is kept again, a block
 * of that size comes from there, without a page fault for each 4 kB. */
void sl_allocator_keep_room (size_t size);
void sl_allocator_lend_room (void);
/* Returns free pages to the system. It takes some milliseconds. */
void sl_allocator_trim (void);
