/* What glibc's malloc must be told for resident memory to follow the budget. Elsewhere these do nothing. */

#pragma once

#include <stddef.h>

/* For a program, before it starts any thread. */
void sl_allocator_tune (void);
/* Lets this thread's next block of @size come from the heap, without a page fault for each 4 kB. */
void sl_allocator_keep_room (size_t size);
/* Returns free pages to the system. It takes some milliseconds. */
void sl_allocator_trim (void);
