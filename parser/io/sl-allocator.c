#include "io/sl-allocator.h"

#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#else
#define mallopt(parameter, value) ((void) 0)
#define malloc_trim(pad) ((void) 0)
#endif

#define MAPPING_THRESHOLD (384 * 1024)
#define TRIM_THRESHOLD (2 << 20)
#define MOST_MAPPING_THRESHOLD (32 * 1024 * 1024)

static void *room;

void
sl_allocator_tune (void)
{
  /* Left alone, glibc raises this threshold to 32 MB, and evicted segments then stay in each thread's heap. */
  mallopt (M_MMAP_THRESHOLD, MAPPING_THRESHOLD);
  mallopt (M_TRIM_THRESHOLD, TRIM_THRESHOLD);
}

/* M_TOP_PAD would keep such room too, but in the heap of every thread. M_ARENA_MAX must stay high: a thread that shared
 * this one's heap would put its segments in the room, and the heap would grow by another with each frame. */
void
sl_allocator_keep_room (size_t size)
{
  free (room);
  mallopt (M_MMAP_THRESHOLD, MOST_MAPPING_THRESHOLD);
  room = size < MOST_MAPPING_THRESHOLD / 2 ? malloc (size + TRIM_THRESHOLD) : NULL;
  sl_allocator_tune ();
}

void
sl_allocator_lend_room (void)
{
  mallopt (M_TRIM_THRESHOLD, MOST_MAPPING_THRESHOLD);
  free (room);
  room = NULL;
}

void
sl_allocator_trim (void)
{
  malloc_trim (0);
}
