/* The real application on a profile, watched from inside. It prints the milliseconds from its start to the flame graph,
 * the median of those that painting it takes, and those to build each of the other two modes. */

#include "desktop/sl-application.h"
#include "desktop/sl-window.h"
#include "sl-program.h"
#include "support/widget-tree.h"
#include "widgets/flame/sl-flame-chart.h"
#include "widgets/flame/sl-flame-view.h"

#include <stdlib.h>

#define N_FRAMES 21

static gint64 since;

static double
take_lap (void)
{
  gint64 before = since;

  since = g_get_monotonic_time ();
  return (double) (since - before) / 1000;
}

static int
compare_times (const void *a, const void *b)
{
  return SL_COMPARE (*(const double *) a, *(const double *) b);
}

static double
time_painting (GtkWidget *chart)
{
  double times[N_FRAMES];

  for (gsize i = 0; i < N_FRAMES; i++)
    {
      g_autoptr (GtkSnapshot) snapshot = gtk_snapshot_new ();

      take_lap ();
      GTK_WIDGET_GET_CLASS (chart)->snapshot (chart, snapshot);
      times[i] = take_lap ();
    }
  qsort (times, N_FRAMES, sizeof *times, compare_times);
  return times[N_FRAMES / 2];
}

static gboolean
move_on (gpointer application)
{
  GtkWindow *window = gtk_application_get_active_window (application);
  SlFlameView *view = window != NULL ? find_widget (window, SL_TYPE_FLAME_VIEW) : NULL;

  if (view == NULL || !sl_flame_view_is_settled (view) || gtk_widget_get_width (GTK_WIDGET (view)) == 0)
    return G_SOURCE_CONTINUE;

  SlSession *session = sl_window_get_session (SL_WINDOW (window));
  SlFlameChoice flame = sl_view_state_peek (session->view)->flame;

  g_print ("%.0f ", take_lap ());
  if (flame.mode == SL_FLAME_HEAVIEST)
    g_print ("%.1f ", time_painting (find_widget (view, SL_TYPE_FLAME_CHART)));
  if (flame.mode++ == SL_FLAME_CALLERS)
    {
      g_print ("%u\n", sl_flame_chart_get_scene (find_widget (view, SL_TYPE_FLAME_CHART)).flame->stacks->weights.len);
      exit (0);
    }
  sl_view_state_set_flame (session->view, flame);
  return G_SOURCE_CONTINUE;
}

int
main (int argc, char **argv)
{
  take_lap ();
  sl_program_init ();

  g_autoptr (SlApplication) application = sl_application_new ();

  g_timeout_add (5, move_on, application);
  return g_application_run (G_APPLICATION (application), argc, argv);
}
