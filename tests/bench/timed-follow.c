/* The real window on files that it opens as one, or on one file that it follows. It goes through its pages, and ends
 * when the last has its answer for the whole. Meanwhile it prints the generations and the bytes that it has come to
 * show, and the time. */

#include "bench/open-window.h"
#include "sl-program.h"
#include "support/widget-tree.h"
#include "widgets/flame/sl-flame-view.h"
#include "widgets/timeline/sl-timeline-view.h"

#define SECONDS_ON_PAGE 15

static const struct
{
  SlPage page;
  const char *answer;
} pages[] = { { SL_PAGE_TIMELINE, "|Nothing selected|" },
              { SL_PAGE_OVERVIEW, "|Copy as Markdown|" },
              { SL_PAGE_FLAME, "|Value|" },
              { SL_PAGE_WORKLOADS, " near the median|" } };

static void
tell_shown (GdkFrameClock *clock, SlWindow *window)
{
  static guint n_told;
  const SlDocumentState *known = sl_session_peek (sl_window_get_session (window));
  SlTimelineView *timeline = find_widget (window, SL_TYPE_TIMELINE_VIEW);

  if (known->frontier <= n_told || known->frontier < known->status.n_segments || timeline == NULL
      || (gtk_widget_get_mapped (GTK_WIDGET (timeline)) && !sl_timeline_view_is_settled (timeline)))
    return;
  if (known->state == SL_FOLLOWING && !sl_view_state_is_at_end (sl_window_get_session (window)->view))
    g_error ("The view has left the newest end.");
  n_told = known->frontier;
  g_print ("%u %" G_GUINT64_FORMAT " %" G_GINT64_FORMAT "\n", known->status.n_units, known->status.n_bytes,
           g_get_monotonic_time ());
}

static gboolean
turn_page (gpointer window)
{
  static guint n_turns;
  SlSession *session = sl_window_get_session (window);

  if (sl_session_peek (session)->state == SL_FOLLOWING)
    sl_view_state_set_page (session->view, pages[++n_turns % G_N_ELEMENTS (pages)].page);
  return G_SOURCE_CONTINUE;
}

static gboolean
has_answer (SlWindow *window, guint page)
{
  g_autofree char *text = collect_text (window);

  return (pages[page].page != SL_PAGE_TIMELINE
          || sl_timeline_view_is_settled (find_widget (window, SL_TYPE_TIMELINE_VIEW)))
         && (pages[page].page != SL_PAGE_FLAME || sl_flame_view_is_settled (find_widget (window, SL_TYPE_FLAME_VIEW)))
         && strstr (text, pages[page].answer) != NULL && strstr (text, "|Looking for problems|") == NULL
         && strstr (text, "is still being written") == NULL && strstr (text, "Up to ") == NULL;
}

int
main (int argc, char **argv)
{
  g_return_val_if_fail (argc >= 2, 2);
  sl_program_init ();

  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *const *) argv + 1);

  if (!sl_input_is_folder (inputs->pdata[0]))
    sl_input_follow (inputs->pdata[0]);

  SlWindow *window = open_window (inputs, pages[0].page);
  SlDocument *document = sl_window_get_session (window)->document;
  SlViewState *view = sl_window_get_session (window)->view;

  g_signal_connect_after (gtk_widget_get_frame_clock (GTK_WIDGET (window)), "after-paint", G_CALLBACK (tell_shown),
                          window);
  g_timeout_add_seconds (SECONDS_ON_PAGE, turn_page, window);
  while (sl_document_peek (document)->state < SL_READ_ALL)
    g_main_context_iteration (NULL, TRUE);
  for (guint i = 0; i < G_N_ELEMENTS (pages) && sl_document_peek (document)->state == SL_READ_ALL; i++)
    for (sl_view_state_set_page (view, pages[i].page); !has_answer (window, i);)
      g_main_context_iteration (NULL, TRUE);
  return sl_document_peek (document)->state != SL_READ_ALL;
}
