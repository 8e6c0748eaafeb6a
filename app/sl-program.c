#include "sl-program.h"

#include <glib/gi18n.h>
#include <locale.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "config.h"

void
sl_program_init (void)
{
  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);

#ifdef __GLIBC__
  /* Left alone, glibc raises this threshold to 32 MB, and evicted segments then stay in each thread's heap. */
  mallopt (M_MMAP_THRESHOLD, 384 * 1024);
  mallopt (M_TRIM_THRESHOLD, 2 * 1024 * 1024);
  /* Jobs move from thread to thread, and each further heap would keep its own high-water mark. */
  mallopt (M_ARENA_MAX, 2);
#endif
}
