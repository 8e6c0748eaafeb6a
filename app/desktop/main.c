#include "desktop/sl-application.h"
#include "sl-program.h"

int
main (int argc, char **argv)
{
  sl_program_init ();

  g_autoptr (SlApplication) application = sl_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
