#include "sl-program.h"

#include <libintl.h>
#include <locale.h>

#include "config.h"
#include "io/sl-allocator.h"

void
sl_program_init (void)
{
  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  sl_allocator_tune ();
}
