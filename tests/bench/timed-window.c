/* The real application, watched from inside. With STARTED_NS set, it prints the time to its first picture of spans.
 * Otherwise it visits the whole trace from end to end at a zoom that needs every segment decoded, beginning while the
 * trace is still being read, and prints how many segments there are and how many it decoded. */

#include "bench/stopwatch.h"
#include "desktop/sl-application.h"
#include "desktop/sl-window.h"
#include "sl-program.h"
#include "widgets/timeline/sl-timeline-view.h"

static SlWindow *
window_of (gpointer timeline)
{
  return SL_WINDOW (gtk_widget_get_root (timeline));
}

static gboolean
shows_spans (SlTimelineView *timeline)
{
  SlScene scene = sl_timeline_view_get_scene (timeline);
  g_autoptr (GArray) rows = sl_scene_list_rows (&scene, 0);

  for (guint i = 0; scene.view_data != NULL && i < rows->len; i++)
    {
      guint32 row = g_array_index (rows, guint32, i);
      if (sl_view_data_get_lane (scene.view_data, row, 0) != NULL
          && sl_layout_get_load (scene.layout, row)->n_lanes > 0)
        return TRUE;
    }
  return FALSE;
}

static gboolean
move_on (gpointer timeline)
{
  static guint next;
  SlSession *session = sl_window_get_session (window_of (timeline));
  const SlDocumentState *known = sl_session_peek (session);
  SlStore *store = sl_lod_tree_get_store (known->lod_tree);

  if (known->state == SL_READ_STOPPED)
    g_error ("Reading stopped: %s", known->error);
  if (!sl_timeline_view_is_settled (timeline))
    return G_SOURCE_CONTINUE;
  if (next + 1 < sl_lod_tree_get_length (known->lod_tree))
    {
      SlRange time = sl_store_get_segment_time (store, next++);
      if (!sl_range_is_empty (time))
        sl_view_state_set_view (session->view, time);
    }
  else if (known->state == SL_READ_ALL)
    {
      g_print ("%u %" G_GUINT64_FORMAT "\n", next, sl_store_get_status (store).n_decoded);
      exit (0);
    }
  return G_SOURCE_CONTINUE;
}

static gboolean
on_painted (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused)
{
  SlTimelineView *timeline = g_value_get_object (values);

  if (g_getenv ("STARTED_NS") == NULL)
    g_timeout_add (2, move_on, timeline);
  else if (shows_spans (timeline))
    stopwatch_stop_after_frame (GTK_WIDGET (timeline));
  else
    return TRUE;
  return FALSE;
}

static void
watch (GApplication *application)
{
  g_type_class_ref (SL_TYPE_TIMELINE_VIEW);
  g_signal_add_emission_hook (g_signal_lookup ("painted", SL_TYPE_TIMELINE_VIEW), 0, on_painted, NULL, NULL);
}

int
main (int argc, char **argv)
{
  sl_program_init ();

  g_autoptr (SlApplication) application = sl_application_new ();
  g_signal_connect_after (application, "startup", G_CALLBACK (watch), NULL);
  return g_application_run (G_APPLICATION (application), argc, argv);
}
