/* Memory that another thread has read must be taken back from its core before it can be written, which is slow. */

#pragma once

#include <glib.h>

#define SL_CACHE_LINE ((gsize) 64)

/* The memory @ahead bytes after @at need not exist. Without flags for a newer x86, GCC would only ask to read it. */
static inline void
sl_prefetch_for_writing (const void *at, gsize ahead)
{
#ifdef __x86_64__
  __asm__("prefetchw (%0, %1)" : : "r"(at), "r"(ahead));
#else
  __builtin_prefetch ((const char *) at + ahead, 1);
#endif
}
