/* The real window on Workloads. For the two greatest rows in turn, for the first again and for a brush, it prints a
 * line: the milliseconds until the list of spans is there, until Breakdown has figures and until those are final, and
 * the seconds of CPU until then. The last line is the milliseconds until a range has its figures.
 * The first line includes reading the trace. */

#include <time.h>

#include "bench/open-window.h"
#include "sl-program.h"
#include "support/widget-tree.h"

static gint64 start;
static clock_t start_cpu;

static void
await_text (SlWindow *window, const char *text)
{
  for (;; g_main_context_iteration (NULL, TRUE))
    {
      g_autofree char *shown = collect_text (window);

      if (strstr (shown, text) != NULL)
        break;
    }
  g_print ("%.0f ", (double) (g_get_monotonic_time () - start) / 1000);
}

static void
await_row (SlWindow *window, const char *list)
{
  await_text (window, list);
  await_text (window, "|Mean duration|");
  await_text (window, " near the median|");
  g_print ("%.2f\n", (double) (clock () - start_cpu) / CLOCKS_PER_SEC);
  start = g_get_monotonic_time ();
  start_cpu = clock ();
}

static void
choose_row (SlSession *session, guint index, SlBrush brush)
{
  const GPtrArray *rows = sl_session_peek (session)->stats->rows;

  sl_view_state_set_row (session->view, ((const SlStatsRow *) rows->pdata[index % rows->len])->keys[0], brush);
}

int
main (int argc, char **argv)
{
  g_return_val_if_fail (argc == 2, 2);
  start = g_get_monotonic_time ();
  sl_program_init ();

  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *[]){ argv[1], NULL });
  SlWindow *window = open_window (inputs, SL_PAGE_WORKLOADS);
  SlSession *session = sl_window_get_session (window);

  await_row (window, " in all|");
  choose_row (session, 1, SL_NO_BRUSH);
  await_row (window, " in all|");
  choose_row (session, 0, SL_NO_BRUSH);
  await_row (window, " in all|");

  const SlDurations *durations = &((const SlStatsRow *) sl_session_peek (session)->stats->rows->pdata[0])->durations;

  choose_row (session, 0, (SlBrush){ { sl_durations_percentile (durations, 90), durations->max }, SL_RANGE_ALL });
  await_row (window, " brushed|");
  SlRange time = sl_session_peek (session)->status.time;

  sl_view_state_set_range (session->view, (SlRange){ time.from + (time.to - time.from) / 2, time.to });
  while (sl_range_equal (sl_document_get_query (session->document)->starts, SL_RANGE_ALL)
         || !sl_session_peek (session)->stats_are_final)
    g_main_context_iteration (NULL, TRUE);
  g_print ("%.0f\n", (double) (g_get_monotonic_time () - start) / 1000);
  return 0;
}
