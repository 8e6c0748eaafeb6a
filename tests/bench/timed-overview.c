/* The real application, watched from inside. It prints the milliseconds from STARTED_NS to the first frame that shows
 * the text in AWAITED. */

#include "bench/stopwatch.h"
#include "desktop/sl-application.h"
#include "sl-program.h"
#include "support/widget-tree.h"

static void
look (GdkFrameClock *clock, GtkWindow *window)
{
  g_autofree char *text = collect_text (window);

  if (strstr (text, g_getenv ("AWAITED")) != NULL)
    stopwatch_stop (clock, NULL);
}

static void
watch (GtkApplication *application)
{
  GtkWindow *window = gtk_application_get_windows (application)->data;

  g_signal_connect_after (gtk_widget_get_frame_clock (GTK_WIDGET (window)), "after-paint", G_CALLBACK (look), window);
}

int
main (int argc, char **argv)
{
  sl_program_init ();

  g_autoptr (SlApplication) application = sl_application_new ();

  g_signal_connect_after (application, "activate", G_CALLBACK (watch), NULL);
  return g_application_run (G_APPLICATION (application), argc, argv);
}
