/* timed-search TRACE CLI LOG: the real application, watched from inside. Once it has read the trace, each round prints
 * the seconds of CLI's stats, and the seconds and the count of a search for few spans, for all, for LOG and for a
 * track. LOG is KEY=VALUE, and some event must match it. */

#include "bench/open-window.h"
#include "sl-program.h"

#define N_ROUNDS 5

static void
time_search (SlSession *session, const char *query, gboolean is_for_events)
{
  g_autoptr (GTimer) timer = g_timer_new ();
  const SlSearchResults *found = sl_searcher_peek (session->searcher);

  for (sl_view_state_set_search (session->view, query); !found->is_done || (is_for_events && found->n_events == 0);
       g_main_context_iteration (NULL, TRUE))
    if (found->fault != NULL)
      g_error ("%s", found->fault);
  g_print (" %.2f %" G_GUINT64_FORMAT, g_timer_elapsed (timer, NULL),
           is_for_events ? found->n_events : found->search->count);
  sl_view_state_set_search (session->view, "");
}

static void
time_stats (char *cli, char *trace)
{
  g_autoptr (GTimer) timer = g_timer_new ();
  int status;

  if (!g_spawn_sync (
          NULL,
          (char *[]){ cli, (char[]){ "stats" }, (char[]){ "--by=workload" }, (char[]){ "--no-cache" }, trace, NULL },
          NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, NULL, &status, NULL)
      || status != 0)
    g_error ("%s failed", cli);
  g_print ("%.2f", g_timer_elapsed (timer, NULL));
}

int
main (int argc, char **argv)
{
  g_return_val_if_fail (argc == 4, 2);
  sl_program_init ();

  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *[]){ argv[1], NULL });
  SlSession *session = sl_window_get_session (open_window (inputs, SL_PAGE_TIMELINE));

  while (sl_session_peek (session)->state == SL_READING)
    g_main_context_iteration (NULL, TRUE);
  for (guint round = 0; round < N_ROUNDS; round++)
    {
      time_stats (argv[2], argv[1]);
      time_search (session, "read dur>20ms", FALSE);
      time_search (session, "dur>=0", FALSE);
      time_search (session, argv[3], TRUE);
      time_search (session, "track:23", FALSE);
      g_print ("\n");
    }
  return 0;
}
