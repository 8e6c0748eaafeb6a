#include "widgets/events/sl-event-tally.h"

#define FIRST_REPORT (200 * G_TIME_SPAN_MILLISECOND)
#define REPORT_INTERVAL G_TIME_SPAN_SECOND

typedef struct
{
  SlEventTally tally;
  SlStore *store;
  SlEventFilter *filter;
  SlReducer *reducer;
  SlJobRun *run;
  SlJobCallback callback;
  gint64 next_report;
} Counting;

static void
counting_free (gpointer data)
{
  Counting *counting = data;

  g_clear_pointer (&counting->tally.rows, g_array_unref);
  sl_reducer_free (counting->reducer);
  sl_store_unref (counting->store);
  sl_event_filter_free (counting->filter);
  g_free (counting);
}

static void
gather (Counting *counting, gboolean is_final)
{
  SlEventTally *tally = &counting->tally;

  g_clear_pointer (&tally->rows, g_array_unref);
  *tally = (SlEventTally){ sl_event_counts_reducer_dup (counting->reducer), 0, is_final };
  for (guint i = 0; i < tally->rows->len; i++)
    tally->total += g_array_index (tally->rows, SlEventCount, i).count;
}

static void
on_progress (double fraction, gpointer data)
{
  Counting *counting = data;

  if (g_get_monotonic_time () < counting->next_report)
    return;
  gather (counting, FALSE);
  sl_job_report (counting->run, counting->callback, &counting->tally);
  counting->next_report = g_get_monotonic_time () + REPORT_INTERVAL;
}

static gboolean
run_counting (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Counting *counting = data;

  counting->run = run;

  gboolean is_done = sl_pass_run (&(SlPass){ &counting->reducer, 1, on_progress, counting, TRUE }, counting->store,
                                  cancellable, error);

  gather (counting, is_done);
  return is_done;
}

void
sl_event_tally_start (SlJob *job, SlStore *store, const SlEventFilter *filter, SlJobCallback callback, gpointer owner)
{
  Counting *counting = g_new (Counting, 1);

  *counting = (Counting){ .store = sl_store_ref (store),
                          .filter = sl_event_filter_copy (filter),
                          .callback = callback,
                          .next_report = g_get_monotonic_time () + FIRST_REPORT };
  counting->reducer = sl_event_counts_reducer_new (store, counting->filter);
  sl_job_start (job, run_counting, callback, owner, counting, counting_free);
}
