#pragma once

#include <gtk/gtk.h>

/* Prints the milliseconds since STARTED_NS of the environment when @widget's present or next frame is on the screen,
 * and ends the process. */
static inline void
stopwatch_stop (GdkFrameClock *clock, gpointer unused)
{
  gdk_display_sync (gdk_display_get_default ());
  g_print ("%" G_GINT64_FORMAT "\n",
           (g_get_real_time () - g_ascii_strtoll (g_getenv ("STARTED_NS"), NULL, 10) / 1000) / 1000);
  _exit (0);
}

static inline void
stopwatch_stop_after_frame (GtkWidget *widget)
{
  g_signal_connect_after (gtk_widget_get_frame_clock (widget), "after-paint", G_CALLBACK (stopwatch_stop), NULL);
}
